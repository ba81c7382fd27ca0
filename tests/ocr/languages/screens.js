// Phone screens in other languages, as iPhone Mirroring shows them, and the models that read them.
import { gunzipSync } from "node:zlib";
import { render } from "../screens.js";
import { WORDS } from "./words.js";

const packageFile = (path) => Deno.readFileSync(new URL(`node_modules/${path}`, import.meta.url));

/** A phone of 393 points fills 310 points of the Mirroring window, on a Retina display. */
const MIRRORED = { viewport: { width: 393, height: 852 }, scale: 2 * 310 / 393 };
/** Of VP9's 0 to 63. The compression of the real stream is not known. */
const QUANTIZER = 36;
const LAYOUTS = ["settings", "home", "chat", "form"];

export async function writeModel(language, path) {
  const packed = packageFile(`@tesseract.js-data/${language}/4.0.0_best_int/${language}.traineddata.gz`);
  await Deno.writeFile(path, gunzipSync(packed));
}

function japaneseFaces() {
  return [400, 700].map((weight) => {
    const font = packageFile(`@fontsource/noto-sans-jp/files/noto-sans-jp-japanese-${weight}-normal.woff2`);
    return `@font-face{font-family:Japanese;font-weight:${weight};src:url(data:font/woff2;base64,${font.toBase64()})}`;
  }).join("") + "body{font-family:Inter,Japanese!important}";
}

/** Each layout in each of the four themes. */
export async function* screensIn(browser, language, isHeldOut) {
  const words = Object.fromEntries(
    Object.entries(WORDS[language]).map((
      [name, all],
    ) => [name, all.filter((_, at) => at % 2 === Number(isHeldOut))]),
  );
  const css = language === "jpn" ? japaneseFaces() : "";
  // WebCodecs needs a secure context. The page is answered here, and no request leaves.
  const codec = await browser.newPage();
  await codec.route("**", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await codec.goto("http://localhost/");
  for (const layout of LAYOUTS) {
    for (let theme = 0; theme < 4; theme++) {
      const seed = (isHeldOut ? 900 : 100) + theme;
      const { image, labels } = await render(browser, {
        font: "Inter",
        layout,
        seed,
        words,
        css,
        ...MIRRORED,
      });
      yield {
        labels,
        image: Uint8Array.fromBase64(await codec.evaluate(asVideoFrame, [image.toBase64(), QUANTIZER])),
      };
    }
  }
  await codec.close();
}

/** Runs in a page. */
async function asVideoFrame([png, quantizer]) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
  const config = { codec: "vp09.00.40.08", width: bitmap.width & ~1, height: bitmap.height & ~1 };
  const canvas = Object.assign(document.createElement("canvas"), {
    width: config.width,
    height: config.height,
  });
  const context = canvas.getContext("2d");
  context.drawImage(bitmap, 0, 0);
  const decoder = new VideoDecoder({ output: (frame) => context.drawImage(frame, 0, 0), error() {} });
  decoder.configure(config);
  const encoder = new VideoEncoder({ output: (chunk) => decoder.decode(chunk), error() {} });
  encoder.configure({ ...config, bitrateMode: "quantizer", latencyMode: "realtime" });
  encoder.encode(new VideoFrame(canvas, { timestamp: 0 }), { keyFrame: true, vp9: { quantizer } });
  // Only what the decoder gives may be read.
  context.clearRect(0, 0, config.width, config.height);
  await encoder.flush();
  await decoder.flush();
  return canvas.toDataURL().split(",")[1];
}
