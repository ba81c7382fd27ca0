// Whether what changed on the screen can be put down to the input.
import { type Change, diffLines, isTick } from "../view/diff.ts";
import type { Spot } from "./area.ts";
import { isAtSameSpot, type Label, type Screen } from "./labels.ts";
import { type Cells, cellsOf, differences, shareOfWindow } from "./motion.ts";

/** The screen right before input. */
export interface Baseline extends Screen {
  /** What was moving by itself: a video, a spinner. */
  restless: Cells;
}

/** Shares of the window. */
const ROW_REACH = 0.03;
const MUCH = 0.35;

/** What OCR makes of a caret that touches a letter, and blinks. */
const CARET = /^[|lI]+|[|lI]+$/g;

/**
 * Ticking clocks, the status bar, restless parts and a banner that came or went meanwhile do not count. Pixels
 * alone count only once they have come to rest, and in the row that was touched or over much of the screen.
 */
export function effectOn(
  before: Baseline,
  after: Screen,
  isMoving: boolean,
  touched?: Spot,
): "text" | "picture" | undefined {
  const { banner } = after.area;
  const ignored = touched && touched.y < banner
    ? before.restless
    : before.restless.union(cellsOf({ left: 0, top: 0, right: 1, bottom: banner }));
  const changes = textChanges(before.labels, after.labels);
  const ticking = changes.filter(isTick).flatMap(({ line, was }) => [line, was!]);
  const counts = (change: Change<{ label: Label; parts: string[] }>) =>
    !isTick(change) && cellsUnder(change.line.label).isDisjointFrom(ignored);
  if (changes.some(counts)) return "text";
  const clocks = ticking.reduce((cells, { label }) => cells.union(cellsUnder(label)), ignored);
  const cells = differences(before, after, clocks);
  const row = touched &&
    cellsOf({ left: 0, top: touched.y - ROW_REACH, right: 1, bottom: touched.y + ROW_REACH });
  const isExplained = !row || !cells.isDisjointFrom(row) || shareOfWindow(cells) >= MUCH;
  return cells.size && isExplained && !isMoving ? "picture" : undefined;
}

export function cellsUnder({ x, y, width, height }: Label): Cells {
  return cellsOf({ left: x - width / 2, top: y - height / 2, right: x + width / 2, bottom: y + height / 2 });
}

/** The labels of `after` that `before` did not have at their spots. */
export function freshLabels(before: Screen, after: Screen): Label[] {
  return after.labels.filter((label) =>
    !label.inStatusBar && !before.labels.some((old) => old.text === label.text && isAtSameSpot(old, label))
  );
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
