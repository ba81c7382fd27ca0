import { findBlocks } from "./blocks.ts";
import { type Cutout, cutoutOf } from "./cutout.ts";
import { findLabels, regularity, type TextLine } from "./labels.ts";
import { findMarks } from "./marks.ts";
import { type Gray, heightOf, quantile, shrink, widthOf } from "./raster.ts";
import { stepsOf } from "./regions.ts";

/** A 5K display is read at its full size. Past these, an image is shrunk so that time and memory stay bounded. */
const MOST_PIXELS = 16_000_000;
const MOST_STEPS = 2_500_000;
/** Several times what a display full of small print has. Only grain and foliage come near. */
const MOST_MARKS = 60_000;

export interface Located {
  /** The size of the image that the boxes refer to. */
  width: number;
  height: number;
  cutouts: Cutout[];
  /** See `Model`. */
  isCjk: boolean;
}

/** Finds everything that may be a label. */
export function locate(original: Gray, isCjk = false): Located {
  for (let factor = Math.ceil(Math.sqrt(original.data.length / MOST_PIXELS));; factor++) {
    const image = shrink(original, factor);
    const steps = stepsOf(image, MOST_STEPS);
    const marks = steps && findMarks(image, steps);
    if (!marks || marks.length > MOST_MARKS) continue;
    const labels = isCjk ? findBlocks(marks) : withoutPictures(findLabels(marks));
    const cutouts = labels.map((label) => cutoutOf(image, label));
    return { width: image.width, height: image.height, cutouts, isCjk };
  }
}

/** Spares the recognizer what is neither a word nor one character: specks, and wide shapes larger than the text. */
function withoutPictures(labels: TextLine[]): TextLine[] {
  const sizes = labels.filter((label) => regularity(label) >= 0.6).map((label) => label.size);
  if (!sizes.length) return labels;
  const usual = quantile(sizes, 0.5);
  return labels.filter((label) =>
    regularity(label) >= 0.5 ||
    heightOf(label) > usual * 0.5 && (heightOf(label) < usual * 1.7 || widthOf(label) < heightOf(label) * 0.9)
  );
}
