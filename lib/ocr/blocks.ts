// From marks to labels in Chinese and Japanese. A character there is several strokes in a square, with no baseline
// and no spaces, so a label is a band of strokes and is cut out whole.
import { partedAt, sameInk, type TextLine } from "./labels.ts";
import { holds, type Mark, SMALLEST_LETTER } from "./marks.ts";
import { heightOf, overlapX, overlapY, quantile, shareInside, union, widthOf } from "./raster.ts";

/** In heights of a label's tallest stroke, which is most of a character's. */
const BAND = 1.4;
/** In label heights. A comma leaves two thirds of its square empty, and a narrow kana a third on each side. */
const LABEL_GAP = 0.95;
const ICON_GAP = 0.5;
/** Of a stroke that starts a label, in pixels. */
const TALLEST = 160;
const THICKEST = 24;

export function findBlocks(marks: Mark[]): TextLine[] {
  const free = new Set(withoutFrames(marks).sort((a, b) => heightOf(b) - heightOf(a)));
  const blocks: Mark[][] = [];
  for (const seed of free) {
    if (heightOf(seed) < SMALLEST_LETTER * 1.5) break;
    // A patch of wallpaper or a tile would gather all that stands beside it.
    if (
      !seed.isSharp || heightOf(seed) > TALLEST ||
      seed.stroke > THICKEST && seed.stroke > heightOf(seed) * 0.3
    ) continue;
    const block = grown(seed, free);
    for (const mark of block) free.delete(mark);
    blocks.push(...withoutEndIcons(block.sort((a, b) => a.left - b.left)));
  }
  const lines = blocks.map(lineOf);
  // The gaps between strokes are marks too, of the opposite shade.
  return lines.filter((line) =>
    !lines.some((other) =>
      other.size > line.size && other.size < line.size * 4 && shareInside(line, other) > 0.6
    )
  );
}

/** Without buttons, tiles and fields. The frame of a character such as 図 is square and thin. */
function withoutFrames(marks: Mark[]): Mark[] {
  const isFrame = (outer: Mark) =>
    (outer.fill >= 0.6 || widthOf(outer) > heightOf(outer) * 2) && marks.some((inner) => {
      if (inner.top <= outer.top || inner.bottom >= outer.bottom || heightOf(inner) < SMALLEST_LETTER * 1.5) {
        return false;
      }
      const sides = [
        inner.top - outer.top,
        outer.bottom - inner.bottom,
        inner.left - outer.left,
        outer.right - inner.right,
      ];
      return holds(outer, inner, Math.min(...sides)) &&
        (outer.fill >= 0.75 || Math.min(...sides) > heightOf(outer) * 0.2);
    });
  return marks.filter((mark) => heightOf(mark) < SMALLEST_LETTER * 4 || !isFrame(mark));
}

function grown(seed: Mark, free: Set<Mark>): Mark[] {
  const block = [seed];
  const level = [...free].filter((mark) =>
    mark !== seed && mark.light === seed.light && overlapY(mark, seed) > -heightOf(seed) * 0.2 &&
    sameInk(seed, mark) &&
    widthOf(mark) < heightOf(seed) * 12
  ).sort((a, b) => overlapX(b, seed) - overlapX(a, seed));
  let box = union(block);
  for (const mark of level) {
    const wider = union([box, mark]);
    if (heightOf(wider) > heightOf(seed) * BAND || -overlapX(box, mark) > heightOf(box) * LABEL_GAP) continue;
    block.push(mark);
    box = wider;
  }
  return block;
}

function withoutEndIcons(marks: Mark[]): Mark[][] {
  const size = heightOf(union(marks));
  const parts = partedAt(marks, size * ICON_GAP);
  const isIcon = (part?: Mark[]) => parts.length > 1 && widthOf(union(part!)) < size * 1.3;
  const last = isIcon(parts.at(-1)) && parts.at(-1)!.every(({ isChevron }) => isChevron)
    ? [parts.pop()!]
    : [];
  const first = isIcon(parts[0]) ? [parts.shift()!] : [];
  return [...first, parts.flat(), ...last];
}

/** One mark stands for the whole band, so that strokes too faint to be marks are cut out with the rest. */
function lineOf(marks: Mark[]): TextLine {
  const box = union(marks);
  const tall = marks.filter((mark) => heightOf(mark) >= Math.max(...marks.map(heightOf)) / 2);
  const ink = quantile(tall.map((mark) => mark.ink), 0.3);
  const ground = quantile(tall.map((mark) => mark.ground), 0.5);
  const band = { ...tall[0]!, ...box, ink, ground };
  return { ...box, marks: [band], light: band.light, baseline: box.bottom, size: heightOf(box) };
}
