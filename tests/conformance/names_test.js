// The accessible-name cases of web-platform-tests (BSD-3-Clause), beside the library that was the alternative.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { loadPlaywright } from "../../lib/browser/chromium/playwright.ts";
import { script } from "../../scripts/assets.ts";
import { CLOSED_BROWSER } from "../support/browser.js";
import { ROOT } from "../support/client.js";
import { startSite } from "../support/site.js";
import { dataFolder, lacksData } from "./data.js";

const DATA = dataFolder("wpt-accname");

/** Every miss must have its reason here. */
const REASONS = [
  [/^Hidden button/, "hidden controls are never listed, so naming does not check for them"],
  [
    /in turn references text element/,
    "the case's link refers to an id that does not exist, so its own text is used",
  ],
  [/nbsp char/, "no-break spaces are trimmed from a name's ends, where a reply could not show them"],
  [/in turn references itself/, "an element that a reference has spoken for is not visited again"],
];

Deno.test("accessible names match web-platform-tests", { ignore: lacksData("wpt-accname") }, async () => {
  await using site = startSite();
  site.folder("/wpt/", DATA);
  const bundle = await Deno.makeTempFile({ suffix: ".js" });
  await script(`${ROOT}tests/conformance/names-in-page.js`)(bundle);
  await using browser = await loadPlaywright().chromium.launch({
    executablePath: CLOSED_BROWSER.NORACU_CHROMIUM,
    env: { ...Deno.env.toObject(), ...CLOSED_BROWSER },
  });
  const page = await browser.newPage();
  // Some cases build their shadow roots inside the harness's own set-up call.
  await page.addInitScript(
    "var setup = (run) => run?.call?.(); var AriaUtils = { verifyLabelsBySelector() {} }",
  );

  const cases = [];
  for (const file of readdirSync(DATA, { recursive: true }).filter((name) => name.endsWith(".html"))) {
    await page.goto(site.url(`/wpt/${file}`));
    await page.addScriptTag({ path: bundle });
    cases.push(
      ...await page.$$eval("[data-expectedlabel]", (elements) =>
        elements.map((element) => ({
          title: element.dataset.testname,
          expected: element.dataset.expectedlabel,
          noracu: namers.noracu(element),
          library: namers.library(element),
        }))),
    );
  }
  await Deno.remove(bundle);

  const missesOf = (namer) => cases.filter((one) => one[namer] !== one.expected);
  const misses = missesOf("noracu").map((miss) => ({
    ...miss,
    reason: REASONS.find(([title]) => title.test(miss.title))?.[1],
  }));
  for (const { title, reason } of misses) console.log(`missed: ${title} (${reason})`);
  console.log(
    `noracu ${cases.length - misses.length} of ${cases.length}; dom-accessibility-api ${
      cases.length - missesOf("library").length
    }`,
  );
  assert.deepEqual(misses.filter((miss) => !miss.reason), []);
  assert(cases.length > 300 && misses.length <= 0.05 * cases.length);
});
