// Whether what changed on the screen can be put down to the input.
import { isAtSameSpot } from "../desktop/labels.ts";
import { diffLines } from "../loop/diff.ts";
import type { Observation } from "../loop/evidence.ts";
import { originOfChange } from "../loop/polling.ts";
import { TICK_MS } from "../loop/tickers.ts";
import { differsOnlyInNumbers } from "../loop/words.ts";
import type { Box } from "../ocr/raster.ts";
import type { Spot } from "./area.ts";
import { boxOf, freshLabels, type PhoneLabel, type Screen } from "./labels.ts";
import { type Cells, cellsOf, differences, isRedrawn, shareOfWindow } from "./motion.ts";

/** The screen right before input. */
export interface Baseline extends Screen {
  /** What was moving by itself: a video, a spinner. */
  restless: Cells;
  /** Numbers that were seen to change with no input: a download's progress, a price. */
  running: PhoneLabel[];
  /** Labels that were seen to stay as they are for `TICK_MS`. */
  rested: PhoneLabel[];
}

/** Shares of the window. */
const ROW_REACH = 0.03;
/** A menu or a message that a tap opens starts this near it. */
const NEAR = 0.07;
const MUCH = 0.35;

/** What OCR makes of a caret that touches a letter, and blinks. */
const CARET = /^[|lI]+|[|lI]+$/g;

/** What two screens with no input between them tell of the labels of the later one. */
export function leftAlone(earlier: Screen | undefined, now: Screen): Pick<Baseline, "running" | "rested"> {
  if (!earlier) return { running: [], rested: [] };
  const fresh = freshLabels(earlier.labels, now.labels);
  return {
    running: fresh.filter((label) => earlier.labels.some((old) => isRecount(old, label))),
    rested: now.takenAt - earlier.takenAt < TICK_MS
      ? []
      : now.labels.filter((label) => !fresh.includes(label)),
  };
}

/**
 * What the input may have changed. The status bar, restless parts and a banner that came or went meanwhile are left
 * out, and so is another reading of the same pixels. After a touch, a change is traced to it only if it is near the
 * touch, covers much of the screen, or repeats the touched label, as a keypad's display does. Pixels alone count
 * only once they have come to rest. `isPending` says that a number may yet prove to run by itself.
 */
export function observe(
  before: Baseline,
  after: Screen,
  isMoving: boolean,
  touched?: Spot,
): { observations: Observation[]; isPending: boolean } {
  const ignored = before.restless.union(bannerCells(before, after, touched));
  const pressed = touched && before.labels.find((label) => isAtSameSpot(label, { ...label, ...touched }));
  const changes = textChanges(before.labels, after.labels).filter(({ line, was }) =>
    cellsOf(boxOf(line.label)).isDisjointFrom(ignored) &&
    [line, was ?? line].some(({ label }) => isRedrawn(before, after, boxOf(label)))
  ).map(({ line: { label }, was }) => {
    const origin = originOfChange({
      before: was?.label.text,
      after: label.text,
      isAtTarget: touched !== undefined && Math.abs(label.y - touched.y) <= ROW_REACH,
      isRestless: before.running.some((counter) => isRecount(counter, label)),
      hasRested: !was || !isRecount(was.label, label) || before.rested.includes(was.label),
    });
    return { label, origin };
  });

  // A progress bar moves beside its number.
  const running = changes.filter(({ origin }) => origin === "self").map(({ label }) =>
    cellsOf(rowAround(label))
  );
  const cells = differences(before, after, running.reduce((all, row) => all.union(row), ignored));
  const isAnywhere = !touched || shareOfWindow(cells) >= MUCH;
  const isTraced = ({ y, text }: PhoneLabel) =>
    isAnywhere || Math.abs(y - touched.y) <= NEAR || (!!pressed && text.includes(pressed.text));
  const observations = changes.map(({ label, origin }): Observation => ({
    kind: "content",
    origin: origin === "self" ? origin : isTraced(label) ? "input" : "unknown",
  }));
  const traced = changes.filter((_, position) => observations[position]!.origin === "input");
  if (
    !traced.length && cells.size && !isMoving &&
    (isAnywhere || !cells.isDisjointFrom(cellsOf(rowAround(touched))))
  ) {
    observations.push({ kind: "appearance", origin: "input" });
  }
  return { observations, isPending: traced.length > 0 && traced.every(({ origin }) => origin === "pending") };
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
function isRecount(a: PhoneLabel, b: PhoneLabel): boolean {
  return isAtSameSpot(a, b) && /\d/.test(a.text) && differsOnlyInNumbers(a.text, b.text);
}

function textChanges(before: PhoneLabel[], after: PhoneLabel[]) {
  const lines = (labels: PhoneLabel[]) =>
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
