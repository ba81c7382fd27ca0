import { Buffer } from "node:buffer";
import { decode } from "fast-png";

/** How many pixels of a reply's PNG are clearly red. */
export function countRed({ data: base64 }) {
  const { data, channels } = decode(Buffer.from(base64, "base64"));
  let count = 0;
  for (let at = 0; at < data.length; at += channels) if (data[at] - data[at + 1] > 100) count++;
  return count;
}
