// Cuts an image at a ladder of lightness levels. At each level the connected darker and lighter regions are
// found, and each is linked to the region that swallows it one level on.
import type { Box, Gray } from "./raster.ts";

export const LEVEL_STEP = 16;
const LEVELS = 256 / LEVEL_STEP;

export interface Region extends Box {
  /** Lighter than what surrounds it. */
  light: boolean;
  /** How many cuts from its own extreme (black for a dark region) this one was made. */
  cut: number;
  /** The first cut at which any part of it showed. */
  firstCut: number;
  area: number;
  /** The number of horizontal runs, which with `area` gives the thickness of its strokes. */
  runs: number;
  parent?: Region;
}

/** The places where a row passes from one level to another. Flat areas, most of a screen, have none. */
export interface Steps {
  width: number;
  /** Where each row's steps begin, and where the last row's end. */
  rows: Int32Array;
  x: Int32Array;
  level: Uint8Array;
}

/** Undefined when the image has more than `most` steps, as a large photograph does. */
export function stepsOf({ width, height, data }: Gray, most: number): Steps | undefined {
  const room = Math.min(most, width * height) + width;
  const steps = {
    width,
    rows: new Int32Array(height + 1),
    x: new Int32Array(room),
    level: new Uint8Array(room),
  };
  let count = 0;
  for (let y = 0; y < height; y++) {
    let current = -1;
    for (let x = 0, at = y * width; x < width; x++, at++) {
      const level = data[at]! >> 4;
      if (level === current) continue;
      steps.x[count] = x;
      steps.level[count++] = current = level;
    }
    if (count > most) return undefined;
    steps.rows[y + 1] = count;
  }
  return steps;
}

/** One cut: each row as runs that are dark and light in turn. */
interface Cut {
  rows: Int32Array;
  start: Int32Array;
  light: Uint8Array;
  /** Leads from a run to the first run of its region. */
  root: Int32Array;
}

export function findRegions(steps: Steps): Region[] {
  const size = steps.rows.at(-1)!;
  const [even, odd] = [0, 1].map((): Cut => ({
    rows: new Int32Array(steps.rows.length),
    start: new Int32Array(size),
    light: new Uint8Array(size),
    root: new Int32Array(size),
  })) as [Cut, Cut];
  const all: Region[] = [];
  let below = new Map<number, Region>();
  for (let level = 1; level < LEVELS; level++) {
    const [cut, previous] = level % 2 ? [odd, even] : [even, odd];
    join(steps, level, cut);
    const regions = measure(cut, level, steps.width);
    // Dark regions grow as the level rises, and light ones shrink.
    for (const [run, region] of below) {
      if (!region.light) region.parent = regions.get(rootAt(cut, previous.start[run]!, region.top));
    }
    for (const [run, region] of regions) {
      if (region.light && level > 1) region.parent = below.get(rootAt(previous, cut.start[run]!, region.top));
      all.push(region);
    }
    below = regions;
  }
  all.sort((a, b) => a.cut - b.cut);
  for (const { parent, firstCut } of all) if (parent) parent.firstCut = Math.min(parent.firstCut, firstCut);
  return all;
}

/** Splits the rows into runs at one level, and joins each with those of its kind that it touches above. */
function join(steps: Steps, level: number, { rows, start, light, root }: Cut): void {
  const find = (run: number) => {
    while (root[run] !== run) run = root[run] = root[root[run]!]!;
    return run;
  };
  let count = 0;
  for (let y = 0; y + 1 < rows.length; y++) {
    const first = count;
    let current = -1;
    for (let step = steps.rows[y]!, end = steps.rows[y + 1]!; step < end; step++) {
      const isLight = steps.level[step]! >= level ? 1 : 0;
      if (isLight === current) continue;
      start[count] = steps.x[step]!;
      light[count] = current = isLight;
      root[count] = count++;
    }
    rows[y + 1] = count;
    if (!y) continue;
    let above = rows[y - 1]!;
    for (let run = first; run < count; run++) {
      const end = run + 1 < count ? start[run + 1]! : steps.width;
      while (above + 1 < first && start[above + 1]! < start[run]!) above++;
      for (let other = above; other < first && start[other]! <= end; other++) {
        if (light[other] !== light[run]) continue;
        const a = find(other);
        const b = find(run);
        if (a < b) root[b] = a;
        else root[a] = b;
      }
    }
  }
  for (let run = 0; run < count; run++) root[run] = root[root[run]!]!;
}

/** The regions of a cut, by their first runs. */
function measure({ rows, start, light, root }: Cut, level: number, width: number): Map<number, Region> {
  const regions = new Map<number, Region>();
  for (let y = 0; y + 1 < rows.length; y++) {
    for (let run = rows[y]!, last = rows[y + 1]! - 1; run <= last; run++) {
      const left = start[run]!;
      const right = run < last ? start[run + 1]! : width;
      if (root[run] === run) {
        const cut = light[run] ? LEVELS - level : level;
        regions.set(run, {
          left,
          top: y,
          right,
          bottom: y + 1,
          light: light[run] === 1,
          cut,
          firstCut: cut,
          area: right - left,
          runs: 1,
          parent: undefined,
        });
        continue;
      }
      const region = regions.get(root[run]!)!;
      if (left < region.left) region.left = left;
      if (right > region.right) region.right = right;
      region.bottom = y + 1;
      region.area += right - left;
      region.runs++;
    }
  }
  return regions;
}

function rootAt({ rows, start, root }: Cut, x: number, y: number): number {
  let low = rows[y]!;
  let high = rows[y + 1]! - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (start[middle]! <= x) low = middle;
    else high = middle - 1;
  }
  return root[low]!;
}
