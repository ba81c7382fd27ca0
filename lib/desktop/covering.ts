// Keeps known secrets out of pictures of the Mac and the phone, as far as OCR can find them.
import { Buffer } from "node:buffer";
import { IMAGE_LIMITS } from "../core/content.ts";
import type { Reading } from "../ocr/reader.ts";
import type { Secrets } from "../policy/secrets.ts";
import { reveals } from "./likeness.ts";

const GREY = 0x88;

/** Also where OCR has a letter of it wrong. */
export function showsSecret(label: Reading, secrets: Secrets): boolean {
  return secrets.redact(label.text) !== label.text || secrets.hunted().some((value) => reveals(label, value));
}

/** The JPEG, in base64, with those labels painted over. */
export async function covered(base64: string, labels: Reading[]): Promise<string> {
  if (!labels.length) return base64;
  const { decode, encode } = await import("jpeg-js");
  const image = decode(Buffer.from(base64, "base64"), { useTArray: true });
  for (const { x, y, width, height } of labels) {
    // Half a letter's height more on each side, for what OCR left out of its box.
    const margin = height * image.height / 2;
    const bounds = (centre: number, size: number, side: number) =>
      [-1, 1].map((sign) =>
        Math.round(Math.min(side, Math.max(0, centre * side + sign * (size * side / 2 + margin))))
      );
    const [[left, right], [top, bottom]] = [bounds(x, width, image.width), bounds(y, height, image.height)];
    for (let row = top!; row < bottom!; row++) {
      image.data.fill(GREY, 4 * (row * image.width + left!), 4 * (row * image.width + right!));
    }
  }
  for (let quality = 80;; quality -= 20) {
    const result = Buffer.from(encode(image, quality).data).toString("base64");
    if (result.length <= IMAGE_LIMITS.bytes || quality === 20) return result;
  }
}
