// The reader beside stock Tesseract (whole page, line boxes), on the same screens in the same run.
import { decode as decodePng, init } from "@jsquash/png/decode.js";
import { decode, encode } from "fast-png";
import { createOCREngine } from "tesseract-wasm";
import { assetPath } from "../../lib/core/assets.ts";
import { quantile } from "../../lib/ocr/raster.ts";
import { ScreenReader } from "../../lib/ocr/reader.ts";
import { lacksData, skipNotice } from "../conformance/data.js";
import { DEVELOPMENT, publicScreens, render } from "../ocr/screens.js";
import { launchChromium } from "../rigs/phone/chromium.js";

if (lacksData("phone-screens")) {
  console.log(skipNotice("phone-screens"));
  Deno.exit();
}

const ROUNDS = 5;
const asset = (name: string) => Deno.readFileSync(assetPath(`ocr/${name}`));
const images = publicScreens().map(({ image }) => image);
/** The same pixels in other bytes, so that each must be decoded and searched again. */
const recoded = images.map((image) => encode(decode(image)));
const browser = await launchChromium();
const { image: warmUp } = await render(browser, DEVELOPMENT[0]!);
await browser.close();

console.warn = () => {};
await init(asset("png.wasm"));
const stock = await createOCREngine({ wasmBinary: asset("tesseract.wasm") });
stock.loadModel(asset("eng.traineddata"));
async function readStock(image: Uint8Array) {
  stock.loadImage(await decodePng(image.slice().buffer));
  stock.getTextBoxes("line");
}
await readStock(warmUp);

const totals = new Map<string, number[]>();
async function time(name: string, round: number, work: () => Promise<unknown>) {
  const started = performance.now();
  await work();
  const rounds = totals.get(name) ?? totals.set(name, Array(ROUNDS).fill(0)).get(name)!;
  rounds[round]! += performance.now() - started;
}

for (let round = 0; round < ROUNDS; round++) {
  const [reader, alone] = [new ScreenReader(), new ScreenReader(undefined, 1)];
  await Promise.all([reader.read(warmUp), alone.read(warmUp)]);
  for (const [position, image] of images.entries()) {
    await time("stock Tesseract", round, () => readStock(image));
    await time("full read", round, () => reader.read(image));
    await time("full read, one thread", round, () => alone.read(image));
    await time("unchanged, same bytes", round, () => reader.read(image));
    await time("unchanged, other bytes", round, () => reader.read(recoded[position]!));
  }
  await Promise.all([reader.close(), alone.close()]);
}

const baseline = quantile(totals.get("stock Tesseract")!, 0.5);
console.log(
  `OCR: total over ${images.length} screens, median of ${ROUNDS}, ${navigator.hardwareConcurrency} cores`,
);
console.table(Object.fromEntries([...totals].map(([name, rounds]) => {
  const ms = quantile(rounds, 0.5);
  return [name, { ms: Math.round(ms), "of stock": Number((ms / baseline).toFixed(3)) }];
})));
