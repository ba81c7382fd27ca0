// Whether what changed on the screen can be put down to the input.
import type { Box } from "../ocr/raster.ts";
import { diffLines, isTick } from "../loop/diff.ts";
import type { Spot } from "./area.ts";
import { boxOf, freshLabels, isAtSameSpot, type Label, type Screen } from "./labels.ts";
import { type Cells, cellsOf, differences, isRedrawn, shareOfWindow } from "./motion.ts";

/** The screen right before input. */
export interface Baseline extends Screen {
  /** What was moving by itself: a video, a spinner. */
  restless: Cells;
  /** Numbers that were seen to change with no input: a download's progress, a price. */
  running: Label[];
  /** Labels that were seen to stay as they are for `COUNTER_PERIOD_MS`. */
  rested: Label[];
}

/** `number`: only a number changed, away from the touch, and it is not known whether it does so by itself. */
export type Evidence = "text" | "number" | "picture" | undefined;

/** Most counters move at least once in this time. */
export const COUNTER_PERIOD_MS = 1_100;

/** Shares of the window. */
const ROW_REACH = 0.03;
const MUCH = 0.35;

/** What OCR makes of a caret that touches a letter, and blinks. */
const CARET = /^[|lI]+|[|lI]+$/g;

/** What two screens with no input between them tell of the labels of the later one. */
export function leftAlone(earlier: Screen | undefined, now: Screen): Pick<Baseline, "running" | "rested"> {
  if (!earlier) return { running: [], rested: [] };
  const fresh = freshLabels(earlier.labels, now.labels);
  return {
    running: fresh.filter((label) => earlier.labels.some((old) => isRecount(old, label))),
    rested: now.takenAt - earlier.takenAt < COUNTER_PERIOD_MS
      ? []
      : now.labels.filter((label) => !fresh.includes(label)),
  };
}

/**
 * Clocks, running numbers, the status bar, restless parts and a banner that came or went meanwhile do not count, nor
 * does another reading of the same pixels. Pixels alone count only once they have come to rest, and in the row that
 * was touched or over much of the screen.
 */
export function effectOn(before: Baseline, after: Screen, isMoving: boolean, touched?: Spot): Evidence {
  const ignored = before.restless.union(bannerCells(before, after, touched));
  const changes = textChanges(before.labels, after.labels);
  const isOwnMotion = (change: typeof changes[number]) =>
    isTick(change) || before.running.some((label) => isRecount(label, change.line.label));
  const explained = changes.filter((change) => {
    const boxes = [change.line, ...change.was ? [change.was] : []].map(({ label }) => boxOf(label));
    return !isOwnMotion(change) && cellsOf(boxes[0]!).isDisjointFrom(ignored) &&
      boxes.some((box) => isRedrawn(before, after, box));
  });
  const isInDoubt = ({ line: { label }, was }: typeof changes[number]) =>
    was && isRecount(was.label, label) && !before.rested.includes(was.label) && !isInRow(label, touched);
  if (explained.length) return explained.every(isInDoubt) ? "number" : "text";

  // A progress bar moves beside its number.
  const counters = changes.filter(isOwnMotion).flatMap((change) =>
    isTick(change) ? [boxOf(change.line.label), boxOf(change.was!.label)] : [rowAround(change.line.label)]
  );
  const cells = differences(before, after, counters.reduce((all, box) => all.union(cellsOf(box)), ignored));
  const isNear = !touched || !cells.isDisjointFrom(cellsOf(rowAround(touched))) ||
    shareOfWindow(cells) >= MUCH;
  return cells.size && isNear && !isMoving ? "picture" : undefined;
}

export function isInRow(label: Label, touched?: Spot): boolean {
  return touched !== undefined && Math.abs(label.y - touched.y) <= ROW_REACH;
}

/** Where a notification may be, unless the touch was there. A long one shows by its top that it is there. */
function bannerCells(before: Screen, after: Screen, touched?: Spot): Cells {
  const { banner, longBanner } = after.area;
  const above = (bottom: number) => cellsOf({ left: 0, top: 0, right: 1, bottom });
  if (touched && touched.y < banner) return new Set();
  const mayBeLong = !(touched && touched.y < longBanner) &&
    !differences(before, after).isDisjointFrom(above(banner - ROW_REACH * 2));
  return above(mayBeLong ? longBanner : banner);
}

function rowAround({ y }: Spot): Box {
  return { left: 0, top: y - ROW_REACH, right: 1, bottom: y + ROW_REACH };
}

/** The same words at the same spot, whatever their numbers. */
function isRecount(a: Label, b: Label): boolean {
  const words = ({ text }: Label) => text.replace(/\d[\d.,]*/g, "0");
  return isAtSameSpot(a, b) && /\d/.test(a.text) && words(a) === words(b);
}

function textChanges(before: Label[], after: Label[]) {
  const lines = (labels: Label[]) =>
    labels.filter(({ inStatusBar }) => !inStatusBar).map((label) => ({
      label,
      parts: [label.text.replace(CARET, "")],
    }));
  return diffLines(
    lines(before),
    lines(after),
    ({ label }) => before.find((old) => isAtSameSpot(old, label)),
  );
}
