// What changed in the page during an action, and whose doing each change was. The server judges.
import { type Change, isReordered, lineKey } from "../../loop/diff.ts";
import type { Observation } from "../../loop/evidence.ts";
import type { Control, DomLine } from "../dom/describe.ts";
import { roleOf } from "../dom/roles.ts";
import { closest, focusedElement } from "../dom/tree.ts";
import { type Action, selectionNow, urlNow } from "./action.ts";
import {
  type Baseline,
  controlsOf,
  hasScrolled,
  offScreenChanges,
  placesOf,
  type Rereading,
} from "./baseline.ts";
import { changesBetween } from "./changes.ts";
import type { Marks } from "./marks.ts";

/** `told` is the page before the pointer arrived. */
export function observe(action: Action, told: Baseline, after: Rereading, marks: Marks): Observation[] {
  const { attribution, start } = action;
  const seen = observeLines(action, told, after, marks);
  if (urlNow() !== start.url) seen.push({ kind: "window", origin: attribution.originOfSubject("url") });
  if (hasScrolled(start.reading)) {
    // A log that grows by itself also scrolls by itself.
    const isFeed = !attribution.hasMutation && marks.hasAddition();
    seen.push({ kind: "scroll", origin: isFeed ? "self" : attribution.originOfSubject("scroll") });
  }
  if (focusedElement() !== start.focus || selectionNow() !== start.selection) {
    const kind = selectionNow() !== start.selection && selectedText() ? "selection" : "focus";
    seen.push({ kind, origin: attribution.originOfSubject("focus") });
  }
  return seen;
}

function observeLines(action: Action, told: Baseline, after: Rereading, marks: Marks): Observation[] {
  const { attribution, gesture, start: { reading } } = action;
  const changes = changesBetween(reading.lines, after.lines);
  const originAt = attribution.originsAmong(placesOf(reading, after));
  // Only a hover changes the page through styles alone.
  const originOf = (place: Element) => originAt(place) ?? (gesture === "hover" ? "input" : "unknown");
  const earlier = told === reading ? undefined : new Set(told.lines.map(lineKey));

  const seen = changes.flatMap((change): Observation[] => {
    const { mark, line, was } = change;
    const fields = alteredFields(change).map((subject): Observation => ({
      kind: "content",
      origin: attribution.originOfSubject(subject),
    }));
    if (was && withoutFieldState(was) === withoutFieldState(line)) return fields;
    const cameWithPointer = mark === "-" && earlier?.has(lineKey(line)) === false &&
      !controlsOf([line]).length;
    const isTooltip = cameWithPointer || closest(line.place, (one) => roleOf(one) === "tooltip");
    return [...fields, { kind: isTooltip ? "tooltip" : "content", origin: originOf(line.place) }];
  });
  if (!attribution.hasMutation || seen.some(({ kind, origin }) => kind === "content" && origin === "input")) {
    return seen;
  }

  const own = (lines: DomLine[]) => lines.filter((line) => originAt(line.place) === "input");
  const isTraced = (element: Element) => attribution.originAround(element) === "input";
  const isSorted = !own(changes.map(({ line }) => line)).length &&
    isReordered(own(reading.lines), own(after.lines));
  const isChangedOffScreen = (after.rebuilt.length > 0 &&
    reading.skipped.values().some((block) => !block.isConnected && isTraced(block))) ||
    offScreenChanges(reading, marks, isTraced).length > 0;
  return isSorted || isChangedOffScreen ? [...seen, { kind: "content", origin: "input" }] : seen;
}

/** States that change without a mutation. Leaving a field also changes whether it counts as invalid. */
const FIELD_STATES = /^(checked|mixed|playing|focused|invalid)$/;

function isField({ element }: Control): boolean {
  return element !== undefined &&
    ("validity" in element && element.localName !== "button" || "paused" in element);
}

function withoutFieldState(line: DomLine): string {
  const parts = line.parts.map((part) => {
    if (typeof part === "string") return part;
    const states = part.states?.filter((state) =>
      !(isField(part) ? FIELD_STATES.test(state) : state === "focused")
    );
    const hint = part.element?.localName === "select" ? part.hint : undefined;
    return { ...part, states, hint, value: isField(part) ? undefined : part.value };
  });
  return lineKey({ ...line, parts });
}

export function alteredFields({ line, was }: Change<DomLine>): (Element | "focus")[] {
  const before = new Map(controlsOf(was ? [was] : []).map((control) => [control.element, control]));
  const stateOf = ({ value, states = [] }: Control) =>
    `${value} ${states.filter((state) => /checked|mixed|playing/.test(state))}`;
  return controlsOf([line]).flatMap((control): (Element | "focus")[] => {
    const old = before.get(control.element);
    if (old && isField(control) && stateOf(old) !== stateOf(control)) return [control.element];
    return old && control.states?.includes("focused") && !old.states?.includes("focused") ? ["focus"] : [];
  });
}

/** The selection, in a field or in the page. */
export function selectedText(): string {
  const { selectionStart, selectionEnd, value } = (focusedElement() ?? {}) as Partial<HTMLInputElement>;
  const text = typeof selectionStart === "number"
    ? value!.slice(selectionStart, selectionEnd!)
    : String(getSelection());
  return text.trim();
}
