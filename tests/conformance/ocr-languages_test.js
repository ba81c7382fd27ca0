import assert from "node:assert/strict";
import { test } from "node:test";
import { ScreenReader } from "../../lib/ocr/reader.ts";
import { labelsFitting } from "../../lib/phone/matching.ts";
import { screensIn, writeModel } from "../ocr/languages/screens.js";
import { missed } from "../ocr/screens.js";
import { launchChromium } from "../rigs/phone/chromium.js";

/** Whether a `text` target finds the label, and among its finds is the one in that place. */
const isFound = (label, readings) =>
  labelsFitting(label.text, readings).some((one) => !missed([label], [{ ...one, text: label.text }]).length);

for (const language of ["deu", "fra", "jpn"]) {
  test(`OCR of held-out ${language} screens, as Mirroring shows them`, async () => {
    const model = await Deno.makeTempFile();
    await writeModel(language, model);
    const scores = [model, undefined].map((path) => ({
      reader: new ScreenReader(path),
      exact: 0,
      found: 0,
      lost: [],
    }));
    let all = 0;
    await using browser = await launchChromium();
    for await (const { image, labels } of screensIn(browser, language, true)) {
      all += labels.length;
      for (const score of scores) {
        const readings = await score.reader.read(image);
        score.exact += labels.length - missed(labels, readings).length;
        const lost = labels.filter((label) => !isFound(label, readings)).map(({ text }) => text);
        score.found += labels.length - lost.length;
        score.lost.push(...lost);
      }
    }
    await Promise.all([...scores.map(({ reader }) => reader.close()), Deno.remove(model)]);
    const [own, builtIn] = scores;
    for (const [name, { exact, found }] of [["its own", own], ["the built-in", builtIn]]) {
      console.log(`${language}, ${name} model: of ${all} labels, ${exact} exact and ${found} found by text`);
    }
    console.log(`not found with its own: ${[...new Set(own.lost)].join(" | ")}`);
    assert(own.exact >= all * 0.9, "under 90% with its own model");
    assert(language === "jpn" || builtIn.found >= all * 0.85, "under 85% found with the built-in model");
  });
}
