import { Buffer } from "node:buffer";
import { decode } from "fast-png";

/** How many pixels of a reply's PNG are clearly red. */
export function countRed(image) {
  return countPixels(image, (red, green) => red - green > 100);
}

export function countPixels({ data: base64 }, test) {
  const { data, channels } = decode(Buffer.from(base64, "base64"));
  let count = 0;
  for (let at = 0; at < data.length; at += channels) if (test(data[at], data[at + 1])) count++;
  return count;
}
