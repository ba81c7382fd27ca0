import type { Cutout } from "./cutout.ts";
import { type Gray, quantile } from "./raster.ts";

/** The height at which the English model reads, so that Tesseract does not scale a second time. */
const HEIGHT = 36;
/** In label sizes. */
const SPACE = { narrowest: 0.27, widest: 0.7 };

/** How a label is drawn for the recognizer, whose time follows the strip's width. */
export interface StripStyle {
  /** The strip's height, for a model that reads at another. */
  height?: number;
  /** The height of the tall letters in the strip. */
  size: number;
  /** Width relative to height. */
  squeeze: number;
  margin: number;
  /** How much the gaps between words are widened, without which Tesseract drops spaces. */
  stretch: number;
}

/** A label as the recognizer wants it: black on white, at one size. */
export function stripOf(
  original: Cutout,
  { height = HEIGHT, size, squeeze, margin, stretch }: StripStyle,
): Gray {
  const cutout = { ...original, ...withWiderSpaces(original, stretch) };
  const scaleY = Math.min(size / cutout.size, (height - 2) / cutout.height);
  const scaleX = scaleY * squeeze;
  const width = Math.ceil(cutout.width * scaleX) + margin * 2;
  const wanted = (height + size) / 2 - 1 - cutout.baseline * scaleY;
  const top = Math.max(1, Math.min(wanted, height - 1 - cutout.height * scaleY));

  const wide = resampleRows(cutout.data, cutout.height, width, scaleX, margin);
  const tall = resampleRows(wide, width, height, scaleY, top);
  const data = new Uint8Array(tall.length);
  for (let at = 0; at < data.length; at++) data[at] = 255.5 - Math.min(255, tall[at]!);
  return { width, height, data };
}

function withWiderSpaces(cutout: Cutout, stretch: number) {
  const { width, height, data, size } = cutout;
  const gaps = gapsOf(cutout);
  // Small print is set loose, and its letters must not be pulled apart.
  const usual = gaps.length >= 5 ? quantile(gaps.map(({ length }) => length), 0.4) : 0;
  const columns = [...Array(width).keys()];
  for (const { middle, length } of gaps.toReversed()) {
    const extra = Math.round(Math.min(length * stretch, size * SPACE.widest) - length);
    if (extra > 0 && length > Math.max(3, size * SPACE.narrowest, usual * 1.6)) {
      columns.splice(middle, 0, ...Array(extra).fill(-1));
    }
  }
  const wider = new Float32Array(columns.length * height);
  columns.forEach((from, to) => {
    for (let y = 0; from >= 0 && y < height; y++) wider[y * columns.length + to] = data[y * width + from]!;
  });
  return { width: columns.length, data: wider };
}

/** The cutout in parts, cut in each gap of more than `gap` label sizes. They keep the whole one's `shape`. */
export function partsOf(cutout: Cutout, gap: number): Cutout[] {
  const { width, height, data, size } = cutout;
  const cuts = [
    0,
    ...gapsOf(cutout).filter(({ length }) => length > size * gap).map(({ middle }) => middle),
    width,
  ];
  return cuts.slice(1).map((right, position) => {
    const left = cuts[position]!;
    const part = new Uint8Array((right - left) * height);
    for (let y = 0; y < height; y++) {
      part.set(data.subarray(y * width + left, y * width + right), y * (right - left));
    }
    return { ...cutout, width: right - left, data: part };
  });
}

/** The runs of blank columns between ink. */
function gapsOf({ width, height, data }: Gray): { middle: number; length: number }[] {
  const gaps = [];
  for (let x = 0, length = 0; x < width; x++) {
    let darkest = 0;
    for (let y = 0; y < height; y++) darkest = Math.max(darkest, data[y * width + x]!);
    if (darkest >= 128 && length > 0 && length < x) gaps.push({ middle: x - (length >> 1), length });
    length = darkest < 128 ? length + 1 : 0;
  }
  return gaps;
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
