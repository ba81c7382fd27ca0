import { type Box, type Gray, heightOf, widthOf } from "./raster.ts";
import { findRegions, LEVEL_STEP, type Region, type Steps } from "./regions.ts";

/** A patch of ink that stands out from what is right around it: a letter, some joined letters, an icon. */
export interface Mark extends Box {
  light: boolean;
  /** How far the ink and its ground are from the ink's extreme, 0 to 255. */
  ink: number;
  ground: number;
  /** The mean length of its horizontal runs. */
  stroke: number;
  /** The share of its box that is ink. */
  fill: number;
  /** How many strokes a row of it crosses, on average. */
  crossings: number;
  isChevron: boolean;
  /** Whether its edges are sharp, as those of print are and those of clouds are not. A dot is too small to judge. */
  isSharp: boolean;
}

/** Placeholder text, the faintest that is meant to be read, is about 55 from its ground. */
const LEAST_CONTRAST_CUTS = 3;
/** The steepest edge as a share of the contrast, times the height. It does not change with the image's scale. */
const LEAST_SHARPNESS = 3.2;
const LEAST_STEEPNESS = 0.15;
export const SMALLEST_LETTER = 5;

/** Takes each region at the cut halfway between its ink and its own ground, so no threshold is global. */
export function findMarks(image: Gray, steps: Steps): Mark[] {
  const marks: Mark[] = [];
  const taken = new Set<Region>();
  const regions = findRegions(steps);
  for (const region of regions) {
    let last = region;
    while (last.parent && !swallows(last.parent, region)) last = last.parent;
    const next = last === region ? undefined : region.parent;
    // A faint stroke goes by the stronger one that it is about to join.
    const halfway = ((next ?? region).firstCut + last.cut + 1) >> 1;
    if (region.cut < halfway || last.cut - region.firstCut + 1 < LEAST_CONTRAST_CUTS) continue;
    if (next) taken.add(next);
    if (region.cut > halfway && taken.has(region)) continue;

    const height = heightOf(region);
    if (height > image.height * 0.9 && widthOf(region) > image.width * 0.9) continue;
    const { left, top, right, bottom, light, area, runs } = region;
    const ink = (region.firstCut - 0.5) * LEVEL_STEP;
    const ground = (last.cut + 0.5) * LEVEL_STEP;
    const steepness = steepestEdge(image, region) / (ground - ink);
    const isSharp = steepness * height >= LEAST_SHARPNESS;
    if (!isSharp && steepness < LEAST_STEEPNESS) continue;
    const fill = area / height / widthOf(region);
    const crossings = runs / height;
    const isChevron = crossings < 1.15 && fill < 0.55 && pointsSideways(image, region);
    marks.push({
      left,
      top,
      right,
      bottom,
      light,
      ink,
      ground,
      stroke: area / runs,
      fill,
      crossings,
      isChevron,
      isSharp,
    });
  }
  return marks;
}

/** Whether a region has run into its background. Running into the next letter does not count. */
function swallows(outer: Region, region: Region): boolean {
  const height = heightOf(region);
  return heightOf(outer) > height * 1.9 + 6 || widthOf(outer) > widthOf(region) + height * 14 + 40;
}

/** Looks along three rows only. */
function steepestEdge({ width, data }: Gray, box: Box): number {
  let steepest = 0;
  for (const share of [0.25, 0.5, 0.75]) {
    const row = Math.floor(box.top + heightOf(box) * share) * width;
    for (let x = Math.max(1, box.left - 1); x <= Math.min(width - 1, box.right + 1); x++) {
      steepest = Math.max(steepest, Math.abs(data[row + x]! - data[row + x - 1]!));
    }
  }
  return steepest;
}

function pointsSideways({ width, data }: Gray, region: Region): boolean {
  const aspect = widthOf(region) / heightOf(region);
  if (aspect < 0.42 || aspect > 0.9 || heightOf(region) < 7) return false;
  const [top, middle, bottom] = [0.12, 0.5, 0.88].map((share) => {
    const row = Math.floor(region.top + heightOf(region) * share) * width;
    const shades = [...data.subarray(row + region.left, row + region.right)].map((shade) =>
      region.light ? 255 - shade : shade
    );
    const inked = shades.flatMap((shade, x) => shade < region.cut * LEVEL_STEP ? [x] : []);
    return (inked[0]! + inked.at(-1)!) / 2 / widthOf(region);
  }) as [number, number, number];
  return Math.abs(top - bottom) < 0.2 && Math.abs((top + bottom) / 2 - middle) > 0.48;
}

function isLetterSized(mark: Mark): boolean {
  return mark.isSharp && heightOf(mark) >= SMALLEST_LETTER && widthOf(mark) < heightOf(mark) * 14;
}

/**
 * The marks that may be letters, from left to right. That leaves out holes, such as that of an "o", and whatever
 * holds other marks: buttons, badges, tiles and outlines.
 */
export function possibleLetters(marks: Mark[]): Mark[] {
  const sorted = marks.filter(isLetterSized).sort((a, b) => a.left - b.left);
  const dropped = new Set<Mark>();
  sorted.forEach((outer, position) => {
    for (let next = position + 1; next < sorted.length && sorted[next]!.left < outer.right; next++) {
      const inner = sorted[next]!;
      const margin = Math.min(inner.top - outer.top, outer.bottom - inner.bottom, outer.right - inner.right);
      if (margin < 0) continue;
      if (isHole(inner, outer) || isShading(inner, outer)) dropped.add(inner);
      else if (holds(outer, inner, Math.min(margin, inner.left - outer.left))) dropped.add(outer);
    }
  });
  return sorted.filter((mark) => !dropped.has(mark));
}

/** Whatever shows through a letter is a hole. On something solid, such as a badge, only a plain blob is. */
function isHole(inner: Mark, outer: Mark): boolean {
  if (
    inner.light === outer.light ||
    heightOf(outer) > heightOf(inner) * (widthOf(outer) > heightOf(outer) * 3 ? 3 : 9)
  ) return false;
  // A hole shows the ground. A letter within its own shadow goes beyond it.
  if (outer.fill < 0.6 && 256 - inner.ink > outer.ground + 24) return false;
  const isBlob = inner.crossings < 1.15 && inner.fill > (outer.fill < 0.66 ? 0.45 : 0.7);
  const isBar = widthOf(inner) < heightOf(inner) * 0.42;
  return outer.fill < 0.6 && inner.fill > 0.45 || isBlob && (outer.fill < 0.66 || !isBar);
}

/** A stronger patch of a stroke's own ink, as sharpening and compression leave. */
function isShading(inner: Mark, outer: Mark): boolean {
  return inner.light === outer.light && inner.ink >= outer.ink && heightOf(outer) < heightOf(inner) * 9 &&
    outer.fill < 0.7 && inner.ground < (outer.ink + outer.ground) / 2 &&
    outer.stroke < heightOf(outer) * 0.5;
}

/** Something solid or an outline, with room around what it holds. */
export function holds(outer: Mark, inner: Mark, margin: number): boolean {
  return margin >= Math.max(2, heightOf(outer) * 0.12) && (outer.fill >= 0.6 || inner.light === outer.light);
}
