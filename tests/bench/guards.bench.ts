// What the network rules cost a page load: the same Chromium with no rules, with the rules, and inside noracu.
import { ChromiumProcess } from "../../lib/browser/chromium/process.ts";
import { loadPlaywright } from "../../lib/browser/chromium/playwright.ts";
import { guardRequests } from "../../lib/browser/chromium/request-guard.ts";
import { switchesFor } from "../../lib/browser/chromium/switches.ts";
import { sleep } from "../../lib/core/deadline.ts";
import { Reach } from "../../lib/policy/reach.ts";
import { readSettings } from "../../lib/policy/settings.ts";
import { CLOSED_BROWSER, connectBrowser, times } from "../support/browser.js";
import { startSite } from "../support/site.js";
import { servePages } from "./browser/pages.js";
import { median, publishTable } from "./browser/report.js";

const ROUNDS = 21;
const TARGET = 1.2;
const LOAD_TIME = `new Promise((done) => (function look() {
  const ms = performance.getEntriesByType("navigation")[0].loadEventStart;
  ms ? done(ms) : setTimeout(look, 20) })())`;

await using site = startSite();
const pages = servePages(site);
site.route("/piece.js", async (_, url) => {
  const latency = Number(url.searchParams.get("latency"));
  if (latency) await sleep(latency);
  return new Response("window.pieces = (window.pieces ?? 0) + 1", {
    headers: { "content-type": "text/javascript" },
  });
});
const scripted = (latency) =>
  site.page(
    times(60, (n) => `<script src="/piece.js?n=${n}&latency=${latency}"></script>`) +
      times(500, (n) => `<p>Line ${n}</p>`),
  );

async function startChromium(hasRules) {
  Deno.env.set("TEST_CHROMIUM", CLOSED_BROWSER.TEST_CHROMIUM);
  const settings = readSettings({});
  const profile = await Deno.makeTempDir();
  const chromium = new ChromiumProcess(CLOSED_BROWSER.NORACU_CHROMIUM, [
    ...switchesFor(settings, true).filter((name) => hasRules || !name.startsWith("--host-resolver-rules")),
    `--user-data-dir=${profile}`,
  ]);
  const browser = await loadPlaywright().chromium.connectOverCDP(chromium);
  const [context] = browser.contexts();
  const page = await context.newPage();
  await page.setViewportSize({ width: 1280, height: 720 });
  if (hasRules) {
    const options = { reach: new Reach(settings), isOwn: true };
    await guardRequests(await browser.newBrowserCDPSession(), context, options, async () => {});
  }
  return {
    visit: async (url) => (await page.goto(url), page.evaluate(LOAD_TIME)),
    [Symbol.asyncDispose]: () => chromium.close().then(() => Deno.remove(profile, { recursive: true })),
  };
}

await using unguarded = await startChromium(false);
await using guarded = await startChromium(true);
await using noracu = await connectBrowser({ env: { NORACU_ALLOW_EVAL: "1" } });
async function visitInNoracu(url) {
  await noracu.ok("browser_navigate", { url });
  return Number((await noracu.ok("browser_evaluate", { js: LOAD_TIME })).body);
}

const lines = [
  "| Page | No rules, ms | With the rules | Ratio | Target | All of noracu |",
  "|---|--:|--:|--:|---|--:|",
];
const loads = {
  "Documentation, medium": pages.medium,
  "Documentation, large": pages.large,
  "Swagger UI": pages.swagger,
  "TodoMVC in React": pages.todo,
  "60 scripts, 20 ms away": scripted(20),
  "60 scripts, no latency": scripted(0),
};
for (const [name, address] of Object.entries(loads)) {
  // Under a public name every rule is in force.
  const url = address.replace("127.0.0.1", "shop.test");
  const samples = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [side, visit] of [unguarded.visit, guarded.visit, visitInNoracu].entries()) {
      samples[side].push(await visit(`${url}?${round}`));
      await visit(pages.reset.replace("127.0.0.1", "shop.test"));
      await sleep(50);
    }
  }
  const [bare, ruled, whole] = samples.map(median);
  const verdict = `${TARGET} ${ruled <= TARGET * bare ? "met" : "**missed**"}`;
  const cells = [
    name,
    Math.round(bare),
    Math.round(ruled),
    (ruled / bare).toFixed(2),
    verdict,
    Math.round(whole),
  ];
  lines.push(`| ${cells.join(" | ")} |`);
  console.log(lines.at(-1));
}
publishTable("guards", lines);
