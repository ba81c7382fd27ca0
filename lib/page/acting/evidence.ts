// Whether anything happened that the action explains.
import { type Change, isReordered, isTick, lineKey } from "../../view/diff.ts";
import type { DomLine } from "../dom/describe.ts";
import { focusedElement } from "../dom/tree.ts";
import { ambientTest, byItself, hasCausedMutation, marks } from "./attribution.ts";
import { type Baseline, hasScrolled, offScreenChanges, placesOf, type Rereading } from "./baseline.ts";
import { changesBetween, controlsOf } from "./changes.ts";

/** What else counts as an effect: a key may move the focus, and a hover may change only styles. */
export type Gesture = "pointer" | "drag" | "hover" | "keys";

/** The page when the input began. */
export interface Outset {
  gesture: Gesture;
  /** For a press, it is read after whatever the pointer's arrival changed. */
  start: Baseline;
  url: string;
  focus?: Element;
  selection: string;
  toggled: boolean;
}

export function outsetNow(gesture: Gesture, start: Baseline): Outset {
  return {
    gesture,
    start,
    url: urlNow(),
    focus: focusedElement(),
    selection: selectionNow(),
    toggled: false,
  };
}

export function hasEffect(
  { gesture, start, url, focus, selection, toggled }: Outset,
  after: Rereading,
): boolean {
  if (urlNow() !== url && !byItself.navigated) return true;
  // A drag scrolls to its own far end, and a log that grows by itself also scrolls by itself.
  const isFeed = !hasCausedMutation() && marks.values().some((mark) => mark.kind === "added");
  if (gesture !== "drag" && !byItself.scrolled && !isFeed && hasScrolled(start)) return true;
  if (gesture === "keys" && (focusedElement() !== focus || selectionNow() !== selection)) return true;
  const isCaused = hasCausedMutation();
  if (isCaused && (after.changedOffScreen || offScreenChanges(start).length)) return true;

  const isAmbient = ambientTest(placesOf(start, after));
  const changes = changesBetween(start.lines, after.lines);
  if (isCaused || toggled || gesture === "hover") {
    const own = changes.filter((change) => !isAmbient(change.line.place));
    if (own.some((change) => !isIdleTick(change))) return true;
    const steady = (lines: DomLine[]) => lines.filter((line) => !isAmbient(line.place));
    if (!own.length && isReordered(steady(start.lines), steady(after.lines))) return true;
  }
  return changes.some(changesField);
}

/** A button that sets a time changes nothing else, so a tick does count when the action itself made it. */
export function isIdleTick(change: Change<DomLine>): boolean {
  return isTick(change) &&
    !marks.entries().some(([element, mark]) => mark.isCertain && change.line.place.contains(element));
}

/** Values, checks and focus change without any mutation. */
function changesField({ line, was }: Change<DomLine>): boolean {
  const before = new Map(controlsOf(was ? [was] : []).map((control) => [control.element, control]));
  const stateOf = ({ value, states }: { value?: string; states?: string[] }) =>
    lineKey({
      parts: [{ role: "", value, states: states?.filter((state) => /checked|mixed|playing/.test(state)) }],
    });
  return controlsOf([line]).some((control) => {
    const old = before.get(control.element);
    if (!old || marks.get(control.element)?.isAmbient) return false;
    return stateOf(old) !== stateOf(control) ||
      (control.states?.includes("focused") && !old.states?.includes("focused"));
  });
}

/** A link to a bare `#` goes nowhere. */
function urlNow(): string {
  return location.href.replace(/#$/, "");
}

/** Tells whether the caret or the selection has moved, without holding the selected text. */
function selectionNow(): string {
  const { selectionStart, selectionEnd } = (focusedElement() ?? {}) as Partial<HTMLInputElement>;
  const selection = getSelection();
  return [selectionStart, selectionEnd, selection?.anchorOffset, selection?.focusOffset, selection?.type]
    .join();
}
