// The same calls in noracu's Chromium and in the person's Chrome, taking turns so that load falls on both alike.
import { sleep } from "../../lib/core/deadline.ts";
import { connectBrowser, times } from "../support/browser.js";
import { connectOwnBrowser, wish } from "../support/own-browser.js";
import { startSite } from "../support/site.js";
import { median, publishTable } from "./browser/report.js";

const ROUNDS = 60;
/** A model takes seconds between calls, by when the rules for new tabs have lapsed. */
const PAUSED = { rounds: 11, ms: 3_200 };

await using site = startSite();
await using chromium = await connectBrowser();
await using own = await connectOwnBrowser();
await wish(own.person, { action: "grant", site: site.url("") });
await own.noracu.ok("browser_tabs", { action: "resize", width: 1280, height: 720 });
await own.person.popup.close();

const PAGE = `<p><input aria-label="Note"> <button onclick="out.textContent = 'Click ' + ++n">Go</button></p>
  <p id="out"></p><script>n = 0</script>${times(100, (n) => `<p>Row ${n} <a href="#${n}">More</a></p>`)}`;
const FRAMED = `<iframe height="40" src="${site.page("Advert", "ads.test")}"></iframe>${PAGE}`;
const click = (view) => ["browser_click", { element_index: view.index('button "Go"') }];
const CALLS = {
  "Click and its report": [PAGE, click],
  "The same, after a pause": [PAGE, click, PAUSED],
  "The same, beside a frame without a grant": [FRAMED, click],
  "Fill": [
    PAGE,
    (view, round) => ["browser_fill", { element_index: view.index("textbox"), value: `Note ${round}` }],
  ],
  "Snapshot": [PAGE, () => ["browser_snapshot", {}]],
  "Screenshot": [PAGE, () => ["browser_screenshot", {}]],
};

const lines = ["| Call | noracu's Chromium, ms | Your Chrome, ms | Ratio |", "|---|--:|--:|--:|"];
for (const [name, [page, callFor, { rounds, ms } = { rounds: ROUNDS, ms: 0 }]] of Object.entries(CALLS)) {
  const url = site.page(page);
  const sides = [];
  for (const noracu of [chromium, own.noracu]) {
    sides.push({ noracu, view: await noracu.ok("browser_navigate", { url }), samples: [] });
  }
  for (let round = 0; round < rounds; round++) {
    await sleep(ms);
    for (const { noracu, view, samples } of sides) {
      samples.push((await noracu.ok(...callFor(view, round))).ms);
    }
  }
  const [ours, theirs] = sides.map(({ samples }) => median(samples));
  lines.push(`| ${name} | ${ours.toFixed(1)} | ${theirs.toFixed(1)} | ${(theirs / ours).toFixed(2)} |`);
  console.log(lines.at(-1));
}
publishTable("own-browser", lines);
