// Whole jobs by shell commands, beside @playwright/cli. Each command is a process of its own, as for a coding agent.
import assert from "node:assert/strict";
import { capture, scratchFolder } from "../cli/command.js";
import { CLOSED_BROWSER } from "../support/browser.js";
import { NORACU, ROOT, serverEnv } from "../support/client.js";
import { startSite } from "../support/site.js";
import { servePages } from "./browser/pages.js";
import { compare, median, publishRows } from "./browser/report.js";

const ROUNDS = 5;
const TODOS = ["Buy milk", "Walk dog", "Pay rent"];

await using site = startSite();
using home = scratchFolder();
const pages = servePages(site);
const env = serverEnv(home.path, { ...CLOSED_BROWSER, HOME: home.path, NO_UPDATE_NOTIFIER: "1" });
const launchOptions = { executablePath: CLOSED_BROWSER.NORACU_CHROMIUM, chromiumSandbox: false };
await Deno.writeTextFile(
  `${home.path}/peer.json`,
  JSON.stringify({ browser: { browserName: "chromium", isolated: true, launchOptions } }),
);

async function run(program: string, ...words: string[]): Promise<string> {
  const { code, stdout, stderr } = await capture(program, words, { clearEnv: true, env, cwd: home.path });
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

const ours = (tool: string, args: object) =>
  run(NORACU, "call", "--session", "bench", `browser_${tool}`, JSON.stringify(args));
const theirs = (...words: string[]) =>
  run("node", `${ROOT}tests/bench/peers/node_modules/@playwright/cli/playwright-cli.js`, ...words);

/** Both sides send one command for each step, though noracu could chain them. Each looks before and after. */
const SIDES = {
  noracu: {
    open: (url: string) => ours("navigate", { url }),
    visit: (url: string) => ours("navigate", { url }),
    fill: (selector: string, value: string, submit = false) => ours("fill", { selector, value, submit }),
    close: () => run(NORACU, "session", "stop", "bench"),
  },
  "@playwright/cli": {
    open: (url: string) => theirs("open", url, "--config", "peer.json"),
    visit: (url: string) => theirs("goto", url),
    async fill(selector: string, value: string, submit = false) {
      const reply = await theirs("fill", selector, value, ...submit ? ["--submit"] : []);
      // Its view is in a file, which the reply names.
      const [, file] = /\]\((\S+\.yml)\)/.exec(reply) ?? [];
      return file ? await Deno.readTextFile(`${home.path}/${file}`) : reply;
    },
    close: () => theirs("close"),
  },
};
type Side = typeof SIDES.noracu;

async function signIn(side: Side, begin: Side["visit"]) {
  await begin(pages.signIn);
  await side.fill("#user", "ash");
  assert.match(await side.fill("#password", "correct horse", true), /Welcome back, ash/);
}

async function addTodos(side: Side) {
  await side.visit(pages.todo);
  for (const todo of TODOS) assert.match(await side.fill("#new-todo", todo, true), new RegExp(todo));
}

const JOBS = {
  "Shell: start a browser and sign in": (side: Side) => signIn(side, side.open),
  "Shell: sign in": (side: Side) => signIn(side, side.visit),
  "Shell: todo list": addTodos,
};
const samples: Record<string, Record<string, number[]>> = {};
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, side] of Object.entries(SIDES)) {
    for (const [title, job] of Object.entries(JOBS)) {
      const started = performance.now();
      await job(side);
      ((samples[title] ??= {})[name] ??= []).push(performance.now() - started);
    }
    await side.visit(pages.reset);
    await side.close();
  }
}
publishRows(
  "shell",
  Object.entries(samples).map(([title, bySide]) =>
    compare(
      title,
      "ms",
      Object.fromEntries(Object.entries(bySide).map(([name, all]) => [name, median(all)])),
      0.5,
    )
  ),
);
