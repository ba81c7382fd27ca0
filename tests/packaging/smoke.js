// `make smoke`: uses a built noracu as a newcomer would. The argument is its path, or that of a tarball with one.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { copyFileSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ASSETS } from "../../scripts/assets.ts";
import { PACKAGE_NAME, VERSION } from "../../scripts/layout.ts";
import { capture, scratchFolder } from "../cli/command.js";
import { CHROMIUM, CLOSED_BROWSER } from "../support/browser.js";
import { Reply, ROOT } from "../support/client.js";
import { startSite } from "../support/site.js";
import { refusingProxy } from "./offline.js";

const FORM = `<body style="font: 28px sans-serif"><label>Guest <input></label>
  <button onclick="result.textContent = 'Table booked for ' + document.querySelector('input').value">Book</button>
  <p id="result"></p>`;

async function programIn(path, scratch) {
  if (!path.endsWith(".tar.gz")) return path;
  const folder = join(scratch, "un packed");
  mkdirSync(folder);
  assert.equal((await capture("tar", ["-xzf", path, "-C", folder])).code, 0);
  const [top] = readdirSync(folder);
  return ["bin/noracu", "noracu"].map((name) => join(folder, top, name)).find(existsSync);
}

/** On Linux, an empty folder covers the checkout, unless the program itself is there. */
function withoutCheckout(program) {
  if (Deno.build.os !== "linux" || Deno.realPathSync(program).startsWith(ROOT)) return [program];
  return ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', ROOT, program];
}

Deno.test("a built noracu works with an empty home, no cache and only loopback", async (test) => {
  if (Deno.build.os === "linux") {
    const routed = Deno.networkInterfaces().filter(({ name }) => name !== "lo");
    assert.deepEqual(routed, [], "run this through tests/packaging/loopback.sh");
  }
  using scratch = scratchFolder();
  using proxy = await refusingProxy();
  const program = await programIn(resolve(Deno.args[0] || `dist/${PACKAGE_NAME}.tar.gz`), scratch.path);
  const [command, ...lead] = withoutCheckout(program);
  const [home, browser] = [join(scratch.path, "home"), join(scratch.path, "chromium")];
  mkdirSync(home);
  copyFileSync(CLOSED_BROWSER.NORACU_CHROMIUM, browser);
  const env = {
    HOME: home,
    PATH: "/usr/bin:/bin",
    NORACU_HEADLESS: "1",
    NORACU_CHROMIUM: browser,
    TEST_CHROMIUM: CHROMIUM,
    // Chromium would send its own requests there too, and on Linux the namespace already stops everything.
    ...Deno.build.os !== "linux" && proxy.env,
  };
  const attempt = (...args) => capture(command, [...lead, ...args], { env, clearEnv: true, cwd: home });
  async function noracu(...args) {
    const { code, stdout, stderr } = await attempt(...args);
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  }
  const ownCommand = async () => JSON.parse(await noracu("config", "cursor")).mcpServers.noracu.command;
  const doctor = async () => JSON.parse((await attempt("doctor", "--json")).stdout).checks;

  await test.step("version, entry and doctor", async () => {
    assert.equal(await noracu("--version"), `noracu ${VERSION}\n`);
    assert.equal(Deno.realPathSync(await ownCommand()), Deno.realPathSync(program));
    const checks = await doctor();
    const passed = checks.filter(({ status }) => status === "ok").map(({ name }) => name);
    const needed = ["browser", "home folder", ...Deno.build.os === "darwin" ? ["helper", "engine"] : []];
    assert(needed.every((name) => passed.includes(name)), JSON.stringify(checks, null, 2));
  });

  await test.step("a job in the browser, with every layer loaded", async () => {
    await using site = startSite();
    const client = new Client({ name: "noracu-smoke", version: "0" });
    const layers = { NORACU_LAYERS: "mac,browser,phone" };
    await client.connect(
      new StdioClientTransport({ command, args: lead, cwd: home, env: { ...env, ...layers } }),
    );
    await using _closing = { [Symbol.asyncDispose]: () => client.close() };
    const call = async (name, args) => new Reply(await client.callTool({ name, arguments: args }));

    const view = await call("browser_navigate", { url: site.remotePage(FORM) });
    (await call("browser_fill", { element_index: view.index('textbox "Guest"'), value: "Marble" }))
      .has("delivered_verified");
    (await call("browser_click", { element_index: view.index('button "Book"') }))
      .has("delivered_verified", "Table booked for Marble");
    for (const format of ["png", "jpeg"]) {
      const { images: [{ data }] } = await call("browser_screenshot", { format });
      Deno.writeFileSync(join(scratch.path, `page.${format}`), Buffer.from(data, "base64"));
    }
  });

  await test.step("OCR of that page, in both formats", async () => {
    for (const format of ["png", "jpeg"]) {
      assert.match(await noracu("ocr", join(scratch.path, `page.${format}`)), /Table booked for Marble/);
    }
  });

  await test.step("the extension is written out, and Chrome's host starts this noracu", async () => {
    await noracu("extension", "install", "chrome");
    const folder = join(home, ".noracu/extension/chrome");
    const embedded = Object.keys(ASSETS).filter((name) => dirname(name) === "extension").map((name) =>
      basename(name)
    );
    assert.deepEqual(readdirSync(folder).sort(), [...embedded, "manifest.json"].sort());
    const { status, detail } = (await doctor()).find(({ name }) => name === "chrome_host");
    assert.deepEqual([status, detail], ["ok", `Chrome starts ${await ownCommand()}`]);
  });

  assert.deepEqual(proxy.asked, []);
});
