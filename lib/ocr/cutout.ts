import { createHash } from "node:crypto";
import { lettersOf, partedAt, regularity, type TextLine, WORD_GAP } from "./labels.ts";
import { type Box, type Gray, heightOf, quantile, union, widthOf } from "./raster.ts";

/** One label's ink, 0 to 255, lifted off its background. */
export interface Cutout extends Gray {
  /** Equal for labels with equal pixels, wherever they stand. */
  key: string;
  /** Where the label is in the image. */
  box: Box;
  /** The row of the cutout on which the letters stand, and their height above it. */
  baseline: number;
  size: number;
  shape: LabelShape;
}

/** What the marks say about a label before it is read, to check the reading against. */
export interface LabelShape {
  /** About how many characters it has, and how many it has at least. */
  letters: number;
  columns: number;
  /** The gaps that can only be spaces. */
  spaces: number;
  /** Width over height. */
  aspect: number;
  /** Several letters of a like weight on one baseline. */
  regular: boolean;
  /** Its first mark is as tall as any, and some letter is shorter. */
  opensTall: boolean;
  opensSmall: boolean;
  closesSmall: boolean;
  /** From the label's left to its second word, as a share of its width. */
  secondWord: number;
  /** From the end of its last word but one to its right. */
  lastWord: number;
}

/** In label sizes. */
export const CERTAIN_SPACE = 0.36;

export function cutoutOf(image: Gray, label: TextLine): Cutout {
  const fringe = Math.ceil(label.size / 16);
  const left = Math.max(0, label.left - fringe);
  const top = Math.max(0, label.top - fringe);
  const width = Math.min(image.width, label.right + fringe) - left;
  const height = Math.min(image.height, label.bottom + fringe) - top;
  const data = new Uint8Array(width * height);
  const flip = label.light ? 255 : 0;
  const letters = lettersOf(label.marks);
  const fullInk = quantile(letters.map((mark) => mark.ink), 0.3);
  const usualGround = quantile(letters.map((mark) => mark.ground), 0.5);
  for (const mark of label.marks) {
    // On a wallpaper each letter has its own ground. That of a small mark may be just the letter beside it.
    const isSmall = heightOf(mark) < label.size * 0.6 && widthOf(mark) < label.size;
    const ground = (isSmall ? usualGround : (mark.ground + usualGround) / 2) - 8;
    const gain = 255 / Math.max(24, ground - Math.max(fullInk, mark.ink - 48));
    const [from, to] = [Math.max(left, mark.left - fringe), Math.min(left + width, mark.right + fringe)];
    for (let y = Math.max(top, mark.top - fringe); y < Math.min(top + height, mark.bottom + fringe); y++) {
      for (let x = from; x < to; x++) {
        const amount = (ground - (image.data[y * image.width + x]! ^ flip)) * gain;
        data[(y - top) * width + x - left] = Math.max(0, Math.min(255, amount));
      }
    }
  }
  const key = `${width} ${createHash("sha1").update(data).digest("base64")}`;
  const box = union([label]);
  return {
    key,
    box,
    width,
    height,
    data,
    baseline: label.baseline - top,
    size: label.size,
    shape: shapeOf(label),
  };
}

function shapeOf(label: TextLine): LabelShape {
  const columns = partedAt(label.marks, -1).map(union);
  const isSmall = (box: Box) => heightOf(box) < label.size * 0.62;
  const words = partedAt(label.marks, label.size * WORD_GAP).map(union);
  return {
    letters: Math.max(columns.length, Math.round(widthOf(label) / label.size / 1.3)),
    columns: columns.filter((box) => !isSmall(box) || box.bottom > label.baseline - label.size / 2).length,
    spaces: partedAt(label.marks, Math.max(3, label.size * CERTAIN_SPACE)).length - 1,
    aspect: widthOf(label) / heightOf(label),
    regular: regularity(label) >= 0.6,
    opensTall: heightOf(columns[0]!) >= label.size * 0.9 &&
      columns.some((box) => !isSmall(box) && heightOf(box) < label.size * 0.85),
    opensSmall: isSmall(columns[0]!),
    closesSmall: isSmall(columns.at(-1)!) || isSmall(label.marks.at(-1)!),
    secondWord: words[1] ? (words[1].left - label.left) / widthOf(label) : 0,
    lastWord: words[1] ? (label.right - words.at(-2)!.right) / widthOf(label) : 0,
  };
}
