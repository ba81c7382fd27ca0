import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { capture, scratchFolder } from "../cli/command.js";
import { CLOSED_BROWSER, connectBrowser } from "../support/browser.js";
import { assertEventually } from "../support/processes.js";
import { html, startSite } from "../support/site.js";

async function startScreen() {
  const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [number] = await once(server.stdout, "data");
  return {
    DISPLAY: `:${parseInt(number)}`,
    [Symbol.asyncDispose]: () => (server.kill(), once(server, "close")),
  };
}

// Only a browser with a window takes links from the system.
Deno.test("a link from outside is neither loaded nor shown, and the pages' own tabs are", {
  ignore: !existsSync("/usr/bin/Xvfb"),
}, async () => {
  await using screen = await startScreen();
  await using site = startSite();
  using scratch = scratchFolder();
  const env = { DISPLAY: screen.DISPLAY, NORACU_HEADLESS: "0", NORACU_LOG: `${scratch.path}/log` };
  await using noracu = await connectBrowser({ env });
  const link = (name, more = "") =>
    `<a href="${site.route(`/${name}`, () => html(name))}#part" rel="noreferrer" ${more}>${name}</a>`;
  const frame = site.page(link("framed")).replace("127.0.0.1", "localhost");
  await noracu.ok("browser_navigate", { url: frame });
  const url = site.page(
    `${link("popup", "target=_blank")} ${link("beside")} <iframe src="${frame}"></iframe>`,
  );
  const view = await noracu.ok("browser_navigate", { url });

  // A second start on the same profile hands its address to the first, as Launch Services does.
  const mail = site.route("/sign-in-link", () => html("Signed in"));
  const words = ["--no-sandbox", `--user-data-dir=${noracu.home}/browser-profile`, mail];
  await capture(CLOSED_BROWSER.NORACU_CHROMIUM, words, {
    env: { ...CLOSED_BROWSER, DISPLAY: screen.DISPLAY },
  });
  await assertEventually(
    () => Deno.readTextFileSync(env.NORACU_LOG).includes("closed a tab"),
    "it was closed",
  );

  for (const [name, button] of [["beside", "middle"], ["framed", "middle"], ["popup", "left"]]) {
    await noracu.ok("browser_click", { element_index: view.index(`link "${name}"`), button });
    await assertEventually(async () => (await noracu.ok("browser_tabs")).text.includes(`/${name}`), name);
  }
  const tabs = (await noracu.ok("browser_tabs")).lacks("sign-in-link");
  assert.equal(tabs.body.match(/^tab \d+/gm).length, 4, tabs.text);
  assert(!site.requests.some((request) => request.includes("sign-in-link")));
  assert(!Deno.readTextFileSync(env.NORACU_LOG).includes("sign-in-link"));
});
