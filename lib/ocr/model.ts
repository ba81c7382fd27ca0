import { Buffer } from "node:buffer";
import { assetPath } from "../core/assets.ts";
import { OcrError } from "./formats.ts";

export interface Model {
  path: string;
  bytes: Uint8Array;
  /** It reads Chinese characters, whose labels are found and read by rules of their own. */
  isCjk: boolean;
}

export function readModel(path = assetPath("ocr/eng.traineddata")): Model {
  try {
    const bytes = Deno.readFileSync(path);
    // A model lists its characters, one at the start of each line.
    return { path, bytes, isCjk: Buffer.from(bytes.buffer).includes("\n日 ") };
  } catch (cause) {
    throw unusableModel(path, cause);
  }
}

export function unusableModel(path: string, cause: unknown): OcrError {
  return new OcrError(`${path} cannot be loaded as a .traineddata model`, { cause });
}
