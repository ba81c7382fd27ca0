// Screens made of text alone, for the rules that judge one against another.
import { Area } from "../../lib/phone/area.ts";
import { labelsOf } from "../../lib/phone/labels.ts";

const [WIDTH, HEIGHT] = [326, 720];
const WHOLE = { left: 0, top: 0, right: 1, bottom: 1 };

/** Each line is `[text, y, { x, size }]`, where `x` is its centre, and each letter is drawn as a block of its own shade. */
export function screenOf(lines, takenAt = 0) {
  const data = new Uint8Array(WIDTH * HEIGHT).fill(255);
  const readings = lines.map(([text, y, { x, size = 11, drawn = text } = {}]) => {
    const [pitch, top] = [Math.round(size * 0.6), Math.round(y * HEIGHT - size / 2)];
    const width = text.length * pitch;
    const left = x ? Math.round(x * WIDTH - width / 2) : 30;
    for (let at = 0; at < drawn.length * pitch * size; at++) {
      const column = Math.floor(at / size);
      data[(top + at % size) * WIDTH + left + column] = drawn.charCodeAt(column / pitch) * 67 % 200;
    }
    return { text, x: (left + width / 2) / WIDTH, y, width: width / WIDTH, height: size / HEIGHT };
  });
  const frame = { x: 0, y: 0, width: WIDTH, height: HEIGHT };
  const picture = { frame, takenAt, sketch: { ...frame, data, opaque: WHOLE }, area: new Area(frame, WHOLE) };
  return { ...picture, labels: labelsOf(readings, picture), restless: new Set(), running: [], rested: [] };
}
