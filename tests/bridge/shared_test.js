// The browser suites, run a second time through the extension. docs/own-browser.md says why some cases differ.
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
    "controls that only act like",
    // These two would take a third of the whole run.
    "huge and deep pages",
    "no picture passes the limits",
  ],
);

function adapted(title, run) {
  return async (given) => {
    await run(given);
    // Here a size belongs to the window, and would outlast the tab.
    if (title.includes("resized")) await given.noracu.ok("browser_tabs", FULL_SIZE);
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
