// The browser suites, run a second time through the extension. docs/own-browser.md says why some cases differ.
import { NOTICES } from "../../lib/page/synthetic/notices.ts";
import { runCases, sharedSuites } from "../support/browser.js";
import { eventually, installedHome, startOwnBrowser, withoutDoubt } from "../support/own-browser.js";
import { startSite } from "../support/site.js";

const FULL_SIZE = { action: "resize", width: 1280, height: 720 };
const HOSTS = ["127.0.0.1", "localhost", "b.test", "c.test", "d.test", "hung.test"];
const suites = await sharedSuites(
  ["views", "identity", "fields", "outcomes", "frames", "interruptions", "pointer", "secrets", "todomvc"],
  // tests/extension tests what this driver does instead, but for dialogs on loading and leaving.
  [
    "input is trusted",
    "a dialog is reported at once",
    "an armed answer serves",
    "a dialog during loading",
    "leaving a page with unsaved work",
    "a download is kept",
    "a load that fails",
    "logs are filtered",
    // These two would take a third of the whole run.
    "huge and deep pages",
    "no picture passes the limits",
  ],
);

/** These cases need the agent in the page before its first script, which an extension cannot promise. */
const NEED_HEAD_START = [
  "controls that only act like",
  "no tool lets a planted",
  "a secret cannot be",
  "screenshots mask",
  "a poll is no effect",
  "a counter",
  "a feed from another tab",
];

/** Holds the page's parser until the extension's scripts are in. */
function gate(site) {
  const { promise, resolve } = Promise.withResolvers();
  const ready = site.page(() => (resolve(), new Response()));
  const held = site.page(() =>
    promise.then(() => new Response("", { headers: { "content-type": "text/javascript" } }))
  );
  return `<script>(async () => {
    while (dispatchEvent(new Event("${NOTICES.isPresent}", { cancelable: true }))) await fetch("/slow?ms=10");
    fetch("${ready}") })()</script><script src="${held}"></script>`;
}

function adapted(title, run) {
  return async (given) => {
    const { noracu, site } = given;
    const gated = (body) => given.open(gate(site) + body);
    await run(NEED_HEAD_START.some((start) => title.startsWith(start)) ? { ...given, open: gated } : given);
    // Here a size belongs to the window, and would outlast the tab.
    if (title.includes("resized")) await noracu.ok("browser_tabs", FULL_SIZE);
  };
}

Deno.test("the browser suites hold in the person's browser", async (test) => {
  await using site = startSite();
  await using home = await installedHome();
  await using person = await startOwnBrowser(home);
  // Where a case answers a dialog, it is the person who does.
  const answerDialogs = (noracu) =>
    person.dialogs.length &&
    Promise.all(person.dialogs.splice(0).map((dialog) => dialog.accept().catch(() => {})))
      .then(() => eventually(async () => !(await noracu.ok("browser_tabs")).text.includes("dialog open")));

  let isGranted = false;
  for (const group of Map.groupBy(suites, ({ options }) => JSON.stringify(options)).values()) {
    await using server = await home.serve(group[0].options);
    await server.ok("browser_launch", { browser: "chrome" });
    if (!isGranted) await person.grant(server, ...HOSTS.map((host) => site.url("/", host)));
    isGranted = true;
    await server.ok("browser_tabs", FULL_SIZE);
    const noracu = {
      ...withoutDoubt(server),
      call: async (name, ...rest) => {
        const reply = await server.call(name, ...rest);
        if (name === "browser_dialog") await answerDialogs(server);
        return reply;
      },
    };
    for (const { name, cases: all } of group) {
      const cases = Object.fromEntries(
        Object.entries(all).map(([title, run]) => [title, adapted(title, run)]),
      );
      await test.step(
        name,
        (step) => runCases(step, cases, { noracu, site, afterEach: () => answerDialogs(server) }),
      );
    }
  }
});
