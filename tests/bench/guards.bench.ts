// What the network rules cost a page load: the same pages in noracu, and in the same Chromium with no rules.
import { loadPlaywright } from "../../lib/browser/chromium/playwright.ts";
import { switchesFor } from "../../lib/browser/chromium/switches.ts";
import { readSettings } from "../../lib/policy/settings.ts";
import { CLOSED_BROWSER, connectBrowser, times } from "../support/browser.js";
import { startSite } from "../support/site.js";
import { median, publishTable } from "./browser/report.js";

await using site = startSite();
site.route(
  "/piece.js",
  () =>
    new Response("window.pieces = (window.pieces ?? 0) + 1", {
      headers: { "content-type": "text/javascript" },
    }),
);
let loaded = Promise.withResolvers();
site.route("/loaded", (_, url) => new Response(void loaded.resolve(Number(url.searchParams.get("ms")))));
site.route(
  "/shop",
  `${times(60, (n) => `<script src="/piece.js?${n}"></script>`)}${times(500, (n) => `<p>Line ${n}</p>`)}
  <script>onload = () => pieces == 60 && fetch("/loaded?ms=" + performance.now())</script>`,
);

await using noracu = await connectBrowser();
await using browser = await loadPlaywright().chromium.launch({
  executablePath: CLOSED_BROWSER.NORACU_CHROMIUM,
  env: { ...Deno.env.toObject(), ...CLOSED_BROWSER },
  args: switchesFor(readSettings({}), true).filter((name) => !name.startsWith("--host-resolver-rules")),
});
const page = await browser.newPage();
const visitors = [(url) => noracu.ok("browser_navigate", { url }), (url) => page.goto(url)];

const lines = [
  "| Page with 60 scripts | Guarded, ms | Unguarded, ms | Ratio | Target |",
  "|---|--:|--:|--:|---|",
];
for (
  const [name, host] of [["Local", "127.0.0.1"], ["Under a public name", "shop.test"], [
    "Local, after a public page",
    "127.0.0.1",
  ]]
) {
  const samples = [[], []];
  for (let round = 0; round < 31; round++) {
    for (const [side, visit] of visitors.entries()) {
      loaded = Promise.withResolvers();
      await visit(site.url(`/shop?${round}`, host));
      samples[side].push(await loaded.promise);
    }
  }
  const [guarded, bare] = samples.map(median);
  lines.push(
    `| ${name} | ${Math.round(guarded)} | ${Math.round(bare)} | ${(guarded / bare).toFixed(2)} | 1.1 ${
      guarded <= 1.1 * bare ? "met" : "**missed**"
    } |`,
  );
}
console.log(lines.join("\n"));
publishTable("guards", lines);
