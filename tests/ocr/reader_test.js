import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import * as fc from "fast-check";
import { decode, encode } from "fast-png";
import { OcrError, ScreenReader } from "../../lib/ocr/reader.ts";
import { fontFaces, launchChromium } from "../rigs/phone/chromium.js";
import { NORACU, ROOT, serverEnv } from "../support/client.js";
import { DEVELOPMENT, missed, render } from "./screens.js";

const FORM = { font: "Inter", layout: "form", seed: 4 };
const CARET = '<span style="margin-left:1px;border-left:2px solid #007aff"></span>';
const reader = new ScreenReader();
let browser, folder, form;

before(async () => {
  [browser, folder] = await Promise.all([launchChromium(), Deno.makeTempDir()]);
  form = await render(browser, FORM);
});
after(() => Promise.all([reader.close(), browser.close(), Deno.remove(folder, { recursive: true })]));

async function cli(bytes, { flags = [], env, name = "a screen.png" } = {}) {
  if (bytes) await Deno.writeFile(`${folder}/${name}`, bytes);
  const args = ["ocr", `${folder}/${name}`, ...flags];
  const { code, stdout, stderr } = await new Deno.Command(NORACU, { args, env: serverEnv(folder, env) })
    .output();
  return { code, out: new TextDecoder().decode(stdout), error: new TextDecoder().decode(stderr) };
}

/** The screen's pixels, each turned from `[r, g, b]` into the samples of another kind of PNG. */
function recoded(png, options, samplesOf) {
  const { width, height, data, channels } = decode(png);
  const samples = new (options.depth === 16 ? Uint16Array : Uint8Array)(width * height * options.channels);
  for (let at = 0; at < width * height; at++) {
    samples.set(samplesOf(data.subarray(at * channels, at * channels + 3)), at * options.channels);
  }
  return encode({ width, height, data: samples, ...options }, { zlib: { level: 1 } });
}

test("each kind of interface is read as separate labels in their places, without its icons", async () => {
  let [all, misses, extras] = [0, [], []];
  for (const screen of DEVELOPMENT.filter(({ font }) => font === "Inter")) {
    const { image, labels } = await render(browser, screen);
    const readings = await reader.read(image);
    all += labels.length;
    misses = [...misses, ...missed(labels, readings)];
    extras = [...extras, ...missed(readings, labels)];
  }
  assert(misses.length <= all * 0.05, `missed ${misses.map(({ text }) => text)}`);
  assert(extras.length <= all * 0.05, `made up ${extras.map(({ text }) => text)}`);
});

test("PNG and JPEG read alike however they were saved", async () => {
  const gray = ([r, g, b]) => Math.round(r * 0.3 + g * 0.59 + b * 0.11);
  const palette = Array.from({ length: 256 }, (_, entry) => Array(3).fill(255 - entry));
  const variants = {
    "16 bits": recoded(form.image, { depth: 16, channels: 3 }, (rgb) => [...rgb].map((value) => value * 257)),
    "gray": recoded(form.image, { depth: 8, channels: 1 }, (rgb) => [gray(rgb)]),
    "palette": recoded(form.image, { depth: 8, channels: 1, palette }, (rgb) => [255 - gray(rgb)]),
    "black ink on nothing": recoded(form.image, { depth: 8, channels: 2 }, (rgb) => [0, 255 - gray(rgb)]),
    "white ink on nothing": recoded(
      form.image,
      { depth: 8, channels: 4 },
      (rgb) => [255, 255, 255, 255 - gray(rgb)],
    ),
    "three times the size": (await render(browser, { ...FORM, scale: 6 })).image,
    "JPEG": (await render(browser, FORM, { type: "jpeg", quality: 60 })).image,
  };
  for (const [name, bytes] of Object.entries(variants)) {
    assert.deepEqual(missed(form.labels, await reader.read(bytes)), [], name);
  }
});

test("CMYK, progressive, interlaced and turned files read as plain ones do", async () => {
  for (const name of ["cmyk.jpg", "progressive.jpg", "interlaced.png", "turned.jpg"]) {
    const readings = await reader.read(Deno.readFileSync(`${ROOT}tests/ocr/saved/${name}`));
    assert.deepEqual(readings.map(({ text }) => text), ["Send money"], name);
  }
});

test("labels survive shadows, bands, frames and a caret, and short ones keep their form", async () => {
  const page = await browser.newPage({ viewport: { width: 393, height: 360 }, deviceScaleFactor: 1.78 });
  await page.setContent(
    `<style>${fontFaces("Inter")}body{margin:0;font:17px Inter}p{margin:0;padding:4px 12px}</style>
    <p style="color:#fff;font-size:12px;background:#c9d6e8;text-shadow:0 1px 4px #0008">Photos
    <p style="color:#c7c7cc">Placeholder text <span style="float:right;color:#34c759">Call</span>
    <p style="background:#1c1c1e;color:#ff453a">Delete Account
    <p style="margin:12px;padding:30px;box-shadow:0 2px 8px #0006"><span style="padding:4px 10px;background:#ffd60a">Add</span>
    <p>11<p>1 of 3<p>Kitchen${CARET}<p>go,${CARET}`,
  );
  await page.evaluate(() => document.fonts.ready);
  const texts = (await reader.read(await page.screenshot())).map(({ text }) => text);
  assert.deepEqual(texts, [
    "Photos",
    "Placeholder text",
    "Call",
    "Delete Account",
    "Add",
    "11",
    "1 of 3",
    "Kitchen",
    "go,",
  ]);
});

test("a label that changed is read anew, and the others stay as they were", async () => {
  const page = await browser.newPage({ viewport: { width: 300, height: 200 }, deviceScaleFactor: 2 });
  const texts = [];
  for (const amount of ["$5.00", "$6.00", "$5.00"]) {
    await page.setContent(`<body style="font:18px sans-serif"><p>Send money<p>Pay ${amount}`);
    texts.push((await reader.read(await page.screenshot())).map(({ text }) => text).join());
  }
  assert.deepEqual(texts, ["Send money,Pay $5.00", "Send money,Pay $6.00", "Send money,Pay $5.00"]);
});

test("the caller's thread goes on during a read", async () => {
  const { image } = await render(browser, { font: "Roboto", layout: "desktop", seed: 3 });
  let ticks = 0;
  const timer = setInterval(() => ticks++, 1);
  await reader.read(image);
  clearInterval(timer);
  assert(ticks > 20, `only ${ticks} timers ran`);
});

test("any small picture gives readings inside it, and a cut or altered file only a refusal", async () => {
  const picture = fc.tuple(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 1, max: 40 })).chain((
    [width, height],
  ) =>
    fc.uint8Array({ minLength: width * height, maxLength: width * height })
      .map((data) => encode({ width, height, data, channels: 1 }))
  );
  await fc.assert(
    fc.asyncProperty(picture, fc.nat(), async (png, place) => {
      for (const { x, y } of await reader.read(png)) assert(x > 0 && x < 1 && y > 0 && y < 1);
      await reader.read(png.slice(0, place % png.length)).catch((error) =>
        assert(error instanceof OcrError, error)
      );
    }),
    { seed: 6, numRuns: 40 },
  );
  assert.deepEqual(missed(form.labels, await reader.read(form.image)), []);
});

test("noracu ocr prints rows of text, or JSON with places", async () => {
  const { out, error } = await cli(form.image, { flags: ["--json"] });
  const readings = JSON.parse(out);
  assert.equal(error, "");
  assert.deepEqual(missed(form.labels, readings), []);
  assert.deepEqual(Object.keys(readings[0]), ["text", "x", "y", "width", "height", "confidence"]);
  const env = { NORACU_OCR_MODEL: `${ROOT}build/app/assets/ocr/eng.traineddata` };
  assert.equal((await cli(form.image, { env })).out, form.labels.map(({ text }) => `${text}\n`).join(""));
  const blank = await cli(encode({ width: 1, height: 1, data: new Uint8Array(1), channels: 1 }));
  assert.deepEqual(blank, { code: 0, out: "", error: "noracu: no text was found\n" });
});

test("noracu ocr says why it cannot read something", async () => {
  const huge = form.image.slice();
  new DataView(huge.buffer).setUint32(16, 10_000);
  new DataView(huge.buffer).setUint32(20, 5_001);
  const { image: jpeg } = await render(browser, FORM, { type: "jpeg" });
  const text = (source) => new TextEncoder().encode(source);
  const cases = [
    [/over the limit of 50 megapixels/, huge],
    [/not a PNG or JPEG image but GIF/, text("GIF89a\x01\0\x01\0")],
    [/not a PNG or JPEG/, text("%PDF-1.4")],
    [/not a PNG or JPEG/, text("")],
    [/damaged or cut short/, form.image.slice(0, 2_000)],
    [/damaged or cut short/, jpeg.slice(0, jpeg.length / 2)],
    [/damaged or cut short/, Uint8Array.from(jpeg).fill(0, jpeg.length >> 1, (jpeg.length >> 1) + 3_000)],
    [/no such file/, undefined, { name: "absent.png" }],
    [/not a file/, undefined, { name: "" }],
    [/cannot be loaded as a .traineddata/, form.image, { env: { NORACU_OCR_MODEL: `${ROOT}LICENSE` } }],
    [/write noracu ocr <image>/, form.image, { flags: ["--xml"] }],
  ];
  for (const [reason, bytes, options] of cases) {
    const { code, out, error } = await cli(bytes, options);
    assert.match(error, reason);
    assert.deepEqual([code, out, error.trim().split("\n").length], [2, "", 1]);
  }
});
