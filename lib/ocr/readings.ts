import type { Cutout } from "./cutout.ts";
import type { Located } from "./locate.ts";
import { heightOf, widthOf } from "./raster.ts";
import type { Transcript } from "./transcript.ts";

/** A label. `x` and `y` are its centre; all four measures are shares of the image, from 0 to 1. */
export interface Reading {
  text: string;
  x: number;
  y: number;
  width: number;
  height: number;
  /** From 0 to 1. */
  confidence: number;
}

type Candidate = Cutout & Transcript;

/** The labels that are text and not icons, in reading order. */
export function readingsOf(
  { width, height, cutouts, isCjk }: Located,
  transcripts: Transcript[],
): Reading[] {
  const candidates = cutouts.map((cutout, position) => ({ ...cutout, ...transcripts[position]! }));
  const readings = candidates.filter((one) => isCjk ? isCjkText(one) : isText(one, candidates)).map(
    ({ box, text, confidence, icons }) => {
      const left = box.left + widthOf(box) * icons[0];
      const right = box.right - widthOf(box) * icons[1];
      return {
        text,
        x: rounded((left + right) / 2 / width),
        y: rounded((box.top + box.bottom) / 2 / height),
        width: rounded((right - left) / width),
        height: rounded(heightOf(box) / height),
        confidence: Math.round(confidence * 100) / 100,
      };
    },
  );
  return inRows(readings).flat();
}

/** Readings that stand side by side, each row from left to right. */
export function inRows<R extends Reading>(readings: R[]): R[][] {
  const rows: R[][] = [];
  for (const reading of readings.toSorted((a, b) => a.y - b.y)) {
    const first = rows.at(-1)?.[0];
    if (first && reading.y - first.y < Math.max(first.height, reading.height) / 2) rows.at(-1)!.push(reading);
    else rows.push([reading]);
  }
  return rows.map((row) => row.sort((a, b) => a.x - b.x));
}

/** Tesseract reads something into any icon. The shorter a reading, the more it has to prove. */
function isText(candidate: Candidate, all: Candidate[]): boolean {
  const { text, confidence, shape } = candidate;
  const characters = text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
  const length = [...text.replaceAll(" ", "")].length;
  if (!characters || length < shape.letters * 0.5) return false;
  // A single mark cannot be three letters.
  if (length > shape.letters * 1.5 + 0.6 && confidence < 0.9) return false;
  if (characters >= 4) return confidence >= (characters >= 8 ? 0.3 : 0.45);
  if (length > 1) {
    return confidence >=
      (/^[\d\p{Sc}%.,:+-]+$/u.test(text) || length === shape.letters && /^\p{Lu}\p{Ll}+$/u.test(text)
        ? 0.6
        : 0.8);
  }
  if (shape.aspect > (/\d/.test(text) ? 0.84 : 1.4) || confidence < 0.7) return false;
  const isLike = (other: Candidate) => Math.abs(other.size - candidate.size) <= candidate.size * 0.15;
  // A lone letter is a logo, unless it is one of a set such as keys or weekdays.
  const company = all.filter((other) =>
    other.confidence >= 0.8 && /^\p{L}$/u.test(other.text) && isLike(other) &&
    other.box.top < candidate.box.bottom && other.box.bottom > candidate.box.top
  );
  if (/\p{L}/u.test(text)) return new Set(company.map((other) => other.text)).size >= 3;
  return confidence >= 0.85 ||
    all.some((other) =>
      other !== candidate && other.confidence >= 0.85 && /^\d+$/.test(other.text) && isLike(other)
    );
}

/** A lone Chinese character cannot be told from an icon. */
function isCjkText({ text, confidence, shape: { aspect } }: Candidate): boolean {
  const characters = text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
  if (/^\d+$/.test(text)) return confidence >= 0.8 && aspect < text.length * 0.84;
  return characters >= 2 && aspect >= 1.3 && text.length >= aspect * 0.5 &&
    confidence >= (/^\d+%$/.test(text) ? 0.3 : 0.5);
}

function rounded(share: number): number {
  return Math.round(share * 10_000) / 10_000;
}
