import assert from "node:assert/strict";
import { findBrowser } from "../../lib/browser/chromium/locate.ts";
import { connect, ROOT } from "./client.js";
import { startSite } from "./site.js";

export const CHROMIUM = findBrowser({ chromium: Deno.env.get("NORACU_CHROMIUM") || undefined });

/** Settings that keep the browser on loopback. */
export const CLOSED_BROWSER = {
  NORACU_LAYERS: "browser",
  NORACU_CHROMIUM: `${ROOT}tests/support/closed-chromium.sh`,
  TEST_CHROMIUM: CHROMIUM,
};

export function connectBrowser(options = {}) {
  return connect({ ...options, env: { ...CLOSED_BROWSER, ...options.env } });
}

const suitesByFile = new Map();
let collected;

/**
 * Runs cases in order against one server and one site. Each gets `noracu`, `site`, and `open(html)`, which
 * navigates to a new page that `site.run` can reach.
 */
export function browserSuite(name, cases, options) {
  if (collected) return void collected.push({ name, cases, options });
  Deno.test(name, async (test) => {
    await using site = startSite();
    await using noracu = await connectBrowser(options);
    await runCases(test, cases, { noracu, site });
  });
}

/** `given` is what each case gets. Its `afterEach` runs however the case ends. */
export async function runCases(test, cases, given) {
  const open = (body) => given.noracu.ok("browser_navigate", { url: given.site.remotePage(body) });
  const only = Deno.env.get("CASE");
  for (const [title, run] of Object.entries(cases)) {
    if (only && !title.includes(only)) continue;
    // In the place of a case, a text says why it is skipped.
    if (typeof run === "string") await test.step({ name: `${title} (${run})`, ignore: true, fn() {} });
    else await test.step(title, () => run({ open, ...given }).finally(given.afterEach));
  }
}

/** The suites of some files in tests/browser, for another driver to run. */
export async function sharedSuites(files) {
  for (const file of files.filter((file) => !suitesByFile.has(file))) {
    suitesByFile.set(file, collected = []);
    await import(`../browser/${file}_test.js`);
  }
  collected = undefined;
  return files.flatMap((file) => suitesByFile.get(file));
}

/** `skipped` gives, for each reason, the starts of the titles. One that matches no case is a mistake. */
export function skipping(suites, skipped) {
  requireTitles(suites, Object.values(skipped).flat());
  const reasonFor = (title) =>
    Object.keys(skipped).find((reason) => skipped[reason].some((start) => title.startsWith(start)));
  return withReasons(suites, reasonFor);
}

/** Skips all cases but those whose titles start so. */
export function keeping(suites, starts, reason) {
  requireTitles(suites, starts);
  return withReasons(suites, (title) => starts.some((start) => title.startsWith(start)) ? undefined : reason);
}

function withReasons(suites, reasonFor) {
  const mark = ([title, run]) => [title, typeof run === "string" ? run : reasonFor(title) ?? run];
  return suites.map((suite) => ({
    ...suite,
    cases: Object.fromEntries(Object.entries(suite.cases).map(mark)),
  }));
}

function requireTitles(suites, starts) {
  const titles = suites.flatMap(({ cases }) => Object.keys(cases));
  for (const start of starts) {
    assert(titles.some((title) => title.startsWith(start)), `no case starts with "${start}"`);
  }
}

export function times(count, make) {
  return Array.from({ length: count }, (_, position) => make(position + 1)).join("");
}

/** A field's value, put together from as many replies as it takes. */
export async function exactValue(noracu, target, max_chars = 40_000) {
  let reply = await noracu.ok("browser_read", { ...target, format: "text", max_chars });
  let value = reply.body;
  while (reply.cursor) {
    if (!/\ncut: the last line goes on.*\nmore: .*$/.test(reply.text)) value += "\n";
    reply = await noracu.ok("browser_read", { cursor: reply.cursor, max_chars });
    value += reply.body;
  }
  return value;
}
