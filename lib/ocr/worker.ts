// The entry of an OCR thread. All work on pixels happens here, so that the server goes on answering.
import { Buffer } from "node:buffer";
import { messageOf } from "../core/errors.ts";
import type { Cutout } from "./cutout.ts";
import { decode, type Decoded } from "./decode.ts";
import { OcrError } from "./formats.ts";
import { locate } from "./locate.ts";
import { type Model, readModel } from "./model.ts";
import { shrink } from "./raster.ts";
import { Recognizer } from "./recognizer.ts";

// Tesseract prints, and standard output belongs to the protocol.
console.log = console.warn = console.error = () => {};

const SKETCH_WIDTH = 240;
let model: Model | undefined;
let recognizer: Promise<Recognizer> | undefined;
let latest: { bytes: Uint8Array; image: Decoded } | undefined;

/** An image is often sketched first and read next. */
async function decoded(bytes: Uint8Array): Promise<Decoded> {
  if (!latest || Buffer.compare(latest.bytes, bytes)) latest = { bytes, image: await decode(bytes) };
  return latest.image;
}

const jobs = {
  locate: async ({ bytes, path }: { bytes: Uint8Array; path?: string }) =>
    locate(await decoded(bytes), path !== undefined && (model ??= readModel(path)).isCjk),
  async sketch(bytes: Uint8Array) {
    const image = await decoded(bytes);
    const { width, height, data } = shrink(image, Math.floor(image.width / SKETCH_WIDTH));
    const { left, top, right, bottom } = image.opaque;
    const opaque = {
      left: left / image.width,
      top: top / image.height,
      right: right / image.width,
      bottom: bottom / image.height,
    };
    return { width, height, data, opaque };
  },
  async load(path: string | undefined) {
    await (recognizer ??= Recognizer.start(model ?? readModel(path)));
  },
  recognize: async (cutout: Cutout) => (await recognizer!).read(cutout),
};

export type Jobs = typeof jobs;
export type Answer = { id: number; result?: unknown; failure?: { message: string; expected: boolean } };

addEventListener("message", async ({ data: { id, job, input } }) => {
  let answer: Answer;
  try {
    answer = { id, result: await jobs[job as keyof Jobs](input) };
  } catch (error) {
    answer = { id, failure: { message: messageOf(error), expected: error instanceof OcrError } };
  }
  postMessage(answer);
});
