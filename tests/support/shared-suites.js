// Runs suites that were written for noracu's own Chromium through the extension.
import { runCases } from "./browser.js";
import { eventually, installedHome, startOwnBrowser, wish, withoutDoubt } from "./own-browser.js";
import { startSite } from "./site.js";

const FULL_SIZE = { action: "resize", width: 1280, height: 720 };
const HOSTS = ["127.0.0.1", "localhost", "b.test", "c.test", "d.test", "hung.test"];

function adapted(title, run) {
  if (typeof run === "string") return run;
  return async (given) => {
    try {
      await run(given);
    } finally {
      // Here a size belongs to the window, and would outlast the tab.
      if (title.includes("resized")) await given.noracu.ok("browser_tabs", FULL_SIZE);
    }
  };
}

export async function runInOwnBrowser(test, suites, { likeSafari = false } = {}) {
  await using site = startSite();
  await using home = await installedHome({ likeSafari });
  await using person = await startOwnBrowser(home);
  // Without the debugger, where a case answers a dialog, it is the person who does.
  const answerDialogs = (noracu) =>
    person.dialogs.length &&
    Promise.all(person.dialogs.splice(0).map((dialog) => dialog.accept().catch(() => {})))
      .then(() => eventually(async () => !(await noracu.ok("browser_tabs")).text.includes("dialog open")));

  for (const group of Map.groupBy(suites, ({ options }) => JSON.stringify(options)).values()) {
    if (group.every(({ cases }) => Object.values(cases).every((run) => typeof run === "string"))) {
      for (const { name, cases } of group) await test.step(name, (step) => runCases(step, cases, {}));
      continue;
    }
    await using server = await home.serve(group[0].options);
    await server.ok("browser_launch", { browser: "chrome" });
    for (const host of HOSTS) await wish(person, { action: "grant", site: site.url("", host) });
    await server.ok("browser_tabs", FULL_SIZE);
    const noracu = {
      ...(likeSafari ? withoutDoubt(server) : server),
      // A case may start a server of its own.
      async fails(code, name, args) {
        const host = /^(?:http:\/\/)?(127\.0\.0\.1:\d+)/.exec(args?.url)?.[1];
        if (host) await wish(person, { action: "grant", site: `http://${host}` });
        return server.fails(code, name, args);
      },
      call: async (name, ...rest) => {
        const reply = await server.call(name, ...rest);
        if (likeSafari && name === "browser_dialog") await answerDialogs(server);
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
}
