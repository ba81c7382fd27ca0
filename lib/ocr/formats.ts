import { imageMeta } from "image-meta";

export const MOST_PIXELS = 50_000_000;

/** An image or a model that cannot be used. The message says why, and holds nothing from the image. */
export class OcrError extends Error {}

/** Judges an image by its header alone, so that a refusal costs nothing. */
export function formatOf(bytes: Uint8Array): "png" | "jpg" {
  let meta: ReturnType<typeof imageMeta>;
  try {
    meta = imageMeta(bytes);
  } catch {
    throw new OcrError("this is not a PNG or JPEG image");
  }
  const { type, width = 0, height = 0 } = meta;
  if (type !== "png" && type !== "jpg") {
    throw new OcrError(`this is not a PNG or JPEG image but ${type?.toUpperCase()}; convert it first`);
  }
  if (width * height > MOST_PIXELS) {
    throw new OcrError(`the image is ${width}×${height}, over the limit of ${MOST_PIXELS / 1e6} megapixels`);
  }
  return type;
}
