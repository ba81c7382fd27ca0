import type { Cutout } from "./cutout.ts";
import type { Gray } from "./raster.ts";

/** The height at which the English model reads, so that Tesseract does not scale a second time. */
const HEIGHT = 36;
/** In label sizes. */
const SPACE = { narrowest: 0.27, widest: 0.7 };

/** How a label is drawn for the recognizer, whose time follows the strip's width. */
export interface Setting {
  /** The height of the tall letters in the strip. */
  size: number;
  /** Width relative to height. */
  squeeze: number;
  margin: number;
  /** How much the gaps between words are widened, without which Tesseract drops spaces. */
  stretch: number;
}

/** A label as the recognizer wants it: black on white, at one size. */
export function stripOf(original: Cutout, { size, squeeze, margin, stretch }: Setting): Gray {
  const cutout = { ...original, ...withWiderSpaces(original, stretch) };
  const scaleY = Math.min(size / cutout.size, (HEIGHT - 2) / cutout.height);
  const scaleX = scaleY * squeeze;
  const width = Math.ceil(cutout.width * scaleX) + margin * 2;
  const wanted = (HEIGHT + size) / 2 - 1 - cutout.baseline * scaleY;
  const top = Math.max(1, Math.min(wanted, HEIGHT - 1 - cutout.height * scaleY));

  const wide = resampleRows(cutout.data, cutout.height, width, scaleX, margin);
  const tall = resampleRows(wide, width, HEIGHT, scaleY, top);
  const data = new Uint8Array(tall.length);
  for (let at = 0; at < data.length; at++) data[at] = 255.5 - Math.min(255, tall[at]!);
  return { width, height: HEIGHT, data };
}

function withWiderSpaces({ width, height, data, size }: Cutout, stretch: number) {
  const columns: number[] = [];
  let blank = 0;
  for (let x = 0; x < width; x++) {
    let darkest = 0;
    for (let y = 0; y < height; y++) darkest = Math.max(darkest, data[y * width + x]!);
    if (darkest < 128) blank++;
    else {
      const extra = blank > size * SPACE.narrowest && blank < x
        ? Math.min(blank * stretch, size * SPACE.widest) - blank
        : 0;
      if (extra > 0) columns.splice(-(blank >> 1) || columns.length, 0, ...Array(Math.round(extra)).fill(-1));
      blank = 0;
    }
    columns.push(x);
  }
  const wider = new Float32Array(columns.length * height);
  columns.forEach((from, to) => {
    for (let y = 0; from >= 0 && y < height; y++) wider[y * columns.length + to] = data[y * width + from]!;
  });
  return { width: columns.length, data: wider };
}

/** Scales each row with a triangle filter and writes it as a column, so that two passes scale both ways. */
function resampleRows(
  source: Float32Array,
  rows: number,
  newLength: number,
  scale: number,
  offset: number,
): Float32Array {
  const length = source.length / rows;
  const result = new Float32Array(newLength * rows);
  const radius = Math.max(1, 0.8 / scale);
  for (let to = 0; to < newLength; to++) {
    const centre = (to + 0.5 - offset) / scale - 0.5;
    const [first, last] = [Math.ceil(centre - radius), Math.floor(centre + radius)];
    let total = 0;
    for (let from = first; from <= last; from++) total += 1 - Math.abs(from - centre) / radius;
    for (let from = Math.max(0, first); from <= Math.min(length - 1, last); from++) {
      const weight = (1 - Math.abs(from - centre) / radius) / total;
      for (let row = 0; row < rows; row++) result[to * rows + row]! += source[row * length + from]! * weight;
    }
  }
  return result;
}
