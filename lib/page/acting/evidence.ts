// Whether anything happened that the action explains.
import { type Change, isReordered, isTick, lineKey } from "../../loop/diff.ts";
import type { DomLine } from "../dom/describe.ts";
import { focusedElement } from "../dom/tree.ts";
import { byItself, hasCausedMutation, marks } from "./attribution.ts";
import { type Baseline, hasScrolled, offScreenChanges, placesOf, type Rereading } from "./baseline.ts";
import { changesBetween, controlsOf } from "./changes.ts";
import { creditTest, doubt, isTouched } from "./credit.ts";
import { isProbeLate, isTraced, selectionNow, watchStateOf } from "./traces.ts";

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
  watchStateOf(controlsOf(start.lines).map((control) => control.element), [...start.offsets.keys()]);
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
  if (urlNow() !== url && !byItself.navigated && isTraced("url")) return true;
  // A drag scrolls to its own far end, and a log that grows by itself also scrolls by itself.
  const isFeed = !hasCausedMutation() && marks.values().some((mark) => mark.kind === "added");
  const isScroll = gesture !== "drag" && !byItself.scrolled && !isFeed && isTraced("scroll");
  if (isScroll && hasScrolled(start)) return true;
  const hasMoved = focusedElement() !== focus || selectionNow() !== selection;
  if (gesture === "keys" && hasMoved && isTraced("focus")) return true;

  const changes = changesBetween(start.lines, after.lines);
  const altered = changes.flatMap(alteredFields);
  if (altered.some(({ element, subject }) => !marks.get(element)?.isAmbient && isTraced(subject))) {
    return true;
  }
  if (!hasCausedMutation() && !toggled && gesture !== "hover") return false;

  if (isProbeLate()) { for (const { element } of altered) doubt(element); }
  const isOwn = creditTest(placesOf(start, after), !isProbeLate() || gesture === "hover");
  const own = changes.filter((change) => isOwn(change.line.place));
  if (own.some((change) => !isIdleTick(change) && !isBlur(change))) return true;
  const steady = (lines: DomLine[]) => lines.filter((line) => isOwn(line.place));
  if (!own.length && isReordered(steady(start.lines), steady(after.lines))) return true;
  if (!hasCausedMutation()) return false;
  const isGoneByAction = (block: Element) => !block.isConnected && isOwn(block);
  return (after.changedOffScreen && start.skipped.values().some(isGoneByAction)) ||
    offScreenChanges(start, isTouched).length > 0;
}

/** A button that sets a time changes nothing else, so a tick does count when the action itself made it. */
export function isIdleTick(change: Change<DomLine>): boolean {
  return isTick(change) &&
    !marks.entries().some(([element, mark]) => mark.isCertain && change.line.place.contains(element));
}

/** Any press takes the focus from a field. */
function isBlur({ line, was }: Change<DomLine>): boolean {
  const unfocused = (part: DomLine["parts"][number]) =>
    typeof part === "string"
      ? part
      : { ...part, states: part.states?.filter((state) => state !== "focused") };
  return was !== undefined && lineKey({ ...was, parts: was.parts.map(unfocused) }) === lineKey(line);
}

/** Values, checks and focus change without any mutation. */
function alteredFields({ line, was }: Change<DomLine>): { element: Element; subject: Element | "focus" }[] {
  const before = new Map(controlsOf(was ? [was] : []).map((control) => [control.element, control]));
  const stateOf = ({ value, states }: { value?: string; states?: string[] }) =>
    lineKey({
      parts: [{ role: "", value, states: states?.filter((state) => /checked|mixed|playing/.test(state)) }],
    });
  return controlsOf([line]).flatMap((control) => {
    const { element, states } = control;
    const old = before.get(element);
    if (!old) return [];
    if (stateOf(old) !== stateOf(control)) return { element, subject: element };
    return states?.includes("focused") && !old.states?.includes("focused")
      ? { element, subject: "focus" }
      : [];
  });
}

/** A link to a bare `#` goes nowhere. */
function urlNow(): string {
  return location.href.replace(/#$/, "");
}
