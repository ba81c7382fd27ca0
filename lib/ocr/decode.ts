import decodeJpeg, { init as initJpeg } from "@jsquash/jpeg/decode.js";
import { decode as decodePng, init as initPng } from "@jsquash/png/decode.js";
import { decode as decodeAnyJpeg } from "jpeg-js";
import { assetPath } from "../core/assets.ts";
import { formatOf, OcrError } from "./formats.ts";
import type { Box, Gray } from "./raster.ts";

export interface Decoded extends Gray {
  /** The part that is not transparent. */
  opaque: Box;
}

/** libjpeg paints over what it lost, which would read as a screen with less on it. Cameras leave a few spare bytes. */
const LOST_DATA = /premature end|bad (huffman|arithmetic)|instead of RST|\d{3} extraneous/i;

type Rgba = { width: number; height: number; data: Uint8Array | Uint8ClampedArray };

const wasm = (name: string) => Deno.readFileSync(assetPath(`ocr/${name}.wasm`));
let pngReady: Promise<unknown> | undefined;

const DECODERS = {
  async png(file: ArrayBuffer) {
    await (pngReady ??= initPng(wasm("png")));
    return decodePng(file);
  },
  /** Started anew each time, because it gives up on a bad file by ending its runtime. */
  async jpg(file: ArrayBuffer) {
    let warnings = "";
    await initJpeg({ wasmBinary: wasm("jpeg").buffer, printErr: (line: string) => warnings += line });
    const image = await decodeJpeg(file, { preserveOrientation: true }).catch((error) => {
      // CMYK, which only the slower decoder converts.
      if (!warnings.includes("color conversion")) throw error;
      return decodeAnyJpeg(file, { useTArray: true, tolerantDecoding: false, maxMemoryUsageInMB: 2_000 });
    });
    if (LOST_DATA.test(warnings)) throw new Error(warnings);
    return image;
  },
};

export async function decode(bytes: Uint8Array): Promise<Decoded> {
  const image = await DECODERS[formatOf(bytes)](bytes.slice().buffer).catch((cause) => {
    throw new OcrError("the image is damaged or cut short", { cause });
  });
  return toGray(image);
}

function toGray({ width, height, data: rgba }: Rgba): Decoded {
  const data = new Uint8Array(width * height);
  const opaque = { left: width, top: height, right: 0, bottom: 0 };
  let seeThrough = false;
  for (let y = 0; y < height; y++) {
    let [first, last] = [width, -1];
    for (let x = 0, at = y * width; x < width; x++, at++) {
      data[at] = (rgba[at * 4]! * 77 + rgba[at * 4 + 1]! * 150 + rgba[at * 4 + 2]! * 29) >> 8;
      if (rgba[at * 4 + 3]! < 255) seeThrough = true;
      if (rgba[at * 4 + 3]! < 240) continue;
      if (last < 0) first = x;
      last = x;
    }
    if (last < 0) continue;
    opaque.left = Math.min(opaque.left, first);
    opaque.right = Math.max(opaque.right, last + 1);
    opaque.top = Math.min(opaque.top, y);
    opaque.bottom = y + 1;
  }
  if (seeThrough) flatten(data, rgba);
  return { width, height, data, opaque };
}

/** Text on nothing can be of any shade, so the ground becomes the opposite of what is drawn. */
function flatten(data: Uint8Array, rgba: Rgba["data"]): void {
  let [lightness, coverage] = [0, 0];
  for (let at = 0; at < data.length; at++) {
    lightness += data[at]! * rgba[at * 4 + 3]!;
    coverage += rgba[at * 4 + 3]!;
  }
  const ground = lightness > coverage * 150 ? 0 : 255;
  for (let at = 0; at < data.length; at++) data[at] = ground + (data[at]! - ground) * rgba[at * 4 + 3]! / 255;
}
