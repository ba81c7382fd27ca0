import assert from "node:assert/strict";
import { test } from "node:test";
import { ScreenReader } from "../../lib/ocr/reader.ts";
import { DEVELOPMENT, HELD_OUT, missed, publicScreens, render } from "../ocr/screens.js";
import { launchChromium } from "../rigs/phone/chromium.js";
import { lacksData } from "./data.js";

const skip = lacksData("phone-screens");

async function score(name, screens, { labelsAreComplete }) {
  const reader = new ScreenReader();
  let [all, extras] = [0, 0];
  const misses = [];
  for await (const { image, labels } of screens) {
    const readings = await reader.read(image);
    all += labels.length;
    misses.push(...missed(labels, readings).map(({ text }) => text));
    extras += missed(readings, labels).length;
  }
  await reader.close();
  const right = all - misses.length;
  const wrong = labelsAreComplete ? `; ${extras} wrong or made-up readings` : "";
  console.log(`${name}: ${right} of ${all} labels (${(right / all * 100).toFixed(1)}%)${wrong}`);
  if (misses.length) console.log(`missed: ${misses.join(" | ")}`);
  assert(right >= all * 0.95, "under 95%");
}

async function* rendered(screens) {
  await using browser = await launchChromium();
  for (const screen of screens) yield await render(browser, screen);
}

test(
  "OCR on real iPhone screens",
  { skip },
  () => score("public", publicScreens(), { labelsAreComplete: false }),
);
test("OCR on the screens it was developed on", () =>
  score("development", rendered(DEVELOPMENT), { labelsAreComplete: true }));
test("OCR on other fonts, colours and layouts", () =>
  score("held out", rendered(HELD_OUT), { labelsAreComplete: true }));

async function* redrawn(scale, encoding) {
  await using browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 2_200, height: 4_700 } });
  for (const { image, labels } of publicScreens()) {
    await page.setContent(`<img width="${700 * scale}" src="data:image/png;base64,${image.toBase64()}">`);
    yield { labels, image: await page.locator("img").screenshot(encoding) };
  }
}

for (
  const [name, ...form] of [["half size", 0.5], ["0.8 size", 0.8], ["3 times the size", 3], ["JPEG 70", 1, {
    type: "jpeg",
    quality: 70,
  }]]
) {
  test(
    `OCR on the real screens at ${name}`,
    { skip },
    () => score(name, redrawn(...form), { labelsAreComplete: false }),
  );
}
