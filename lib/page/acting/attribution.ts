// Tells the mutations that an action caused from those that were happening anyway.
import { onMutations } from "../dom/mutations.ts";
import { isRestless, noteOwnChange } from "../dom/restless.ts";
import { touchesOf, type TouchKind } from "../dom/touches.ts";
import { isElement, lineage, parentOf } from "../dom/tree.ts";
import { on, signal, SIGNALS } from "../probe/signals.ts";
import { credit, doubt, doubtTheRest, forgetCredit, isTouched } from "./credit.ts";
import { isProbeLate, listenToTasks, noteTraced, startTracing } from "./traces.ts";

export interface Mark {
  isAmbient: boolean;
  /** The probe traced it to the action. */
  isCertain: boolean;
  kind: TouchKind;
}

const MOST_MARKS = 500;

/** Elements that mutated since the last reading. */
export const marks = new Map<Element, Mark>();
let isActing = false;
let causedCount = 0;
/** The action sent a form or stepped through the history, which the browser does in a task of its own. */
let expectsNavigation = false;
let wake = () => {};

export function startAttribution(): void {
  isActing = true;
  causedCount = 0;
  expectsNavigation = byItself.scrolled = byItself.navigated = false;
  forgetCredit();
  startTracing();
  for (const { effect, playState } of document.getAnimations()) {
    const { target } = (effect ?? {}) as Partial<KeyframeEffect>;
    if (playState !== "running" || !target) continue;
    if (effect!.getComputedTiming().endTime === Infinity) markAmbient(target);
    else if (isProbeLate()) doubt(target);
  }
  signal(SIGNALS.begin);
}

export function stopAttribution(): void {
  isActing = false;
  signal(SIGNALS.end);
}

export function hasCausedMutation(): boolean {
  return causedCount > 0;
}

export function onCausedMutation(listener: () => void): void {
  wake = listener;
}

/** What the page has done by itself during the action. */
export const byItself = { scrolled: false, navigated: false, isLeaving: false };

export function listenForOwnDoings(): void {
  listenToTasks();
  on(globalThis, SIGNALS.scrolling, () => isOwn() ? noteTraced("scroll") : byItself.scrolled = true);
  on(globalThis, SIGNALS.settingValue, (event) => withTarget(event, isOwn() ? noteTraced : markAmbient));
  on(globalThis, "beforetoggle", (event) => isActing && withTarget(event, isOwn() ? credit : doubt));
  on(
    globalThis,
    SIGNALS.isTouched,
    (event) => withTarget(event, (one) => isTouched(one) && event.preventDefault()),
  );
  for (const name of ["formdata", SIGNALS.traversing]) {
    on(globalThis, name, () => expectsNavigation ||= isActing && isOwn());
  }
  const { navigation } = globalThis as { navigation?: EventTarget };
  if (!navigation) return;
  on<
    Event & { destination: { sameDocument: boolean }; navigationType: string; sourceElement?: Element | null }
  >(
    navigation,
    "navigate",
    ({ destination, navigationType, sourceElement }) => {
      const isExpected = expectsNavigation && (navigationType === "traverse" || sourceElement !== null);
      byItself.isLeaving = !destination.sameDocument;
      byItself.navigated = !isActing || !(isExpected || isOwn());
      if (!byItself.navigated) noteTraced("url");
      wake();
    },
  );
}

function withTarget(event: Event, use: (target: Element) => unknown): void {
  const [target] = event.composedPath();
  if (target instanceof Element) use(target);
}

/** Whose doing the running task is, as far as the probe knows. */
function verdictNow(): "caused" | "ambient" | "unknown" {
  if (signal(SIGNALS.isCaused)) return "caused";
  if (signal(SIGNALS.isAmbient)) return "ambient";
  // A script may reach into another frame of its origin. The window of any other origin has no prototype.
  const isNeighbours = isProbeLate() &&
    [parent, ...Array.from<Window>(frames)].some((other) =>
      other !== self && Object.getPrototypeOf(other) && signal(SIGNALS.isCaused, other)
    );
  return isNeighbours ? "caused" : "unknown";
}

/** An early probe knows all of the page's own work, so what is left is the action's. A late one does not. */
function isOwn(verdict = verdictNow()): boolean {
  return verdict === "caused" || (verdict === "unknown" && !isProbeLate());
}

function markAmbient(target: Element): void {
  doubt(target);
  if (!marks.has(target)) marks.set(target, { isAmbient: true, isCertain: false, kind: "other" });
}

onMutations((records) => {
  const verdict = isActing ? verdictNow() : "ambient";
  const before = causedCount;
  const counted = new Set<Element>();
  for (const record of records.slice(0, MOST_MARKS)) {
    const target = isElement(record.target)
      ? record.target
      : parentOf(record.target) ?? (record.target as ShadowRoot).host;
    if (!target) continue;
    if (verdict === "ambient" && !counted.has(target)) {
      counted.add(target);
      noteOwnChange(target);
    }
    const isAmbient = verdict === "ambient" || (verdict !== "caused" && isRestless(target));
    const isEvidence = !isAmbient && isOwn(verdict);
    if (isEvidence) causedCount++;
    for (const { element, kind, isSlight } of touchesOf(record, target)) {
      mark(element, { isAmbient, isCertain: verdict === "caused", kind });
      if (isEvidence) credit(element, isSlight, record.type === "attributes");
      else if (isActing) doubt(element, record.type === "attributes");
    }
  }
  if (isActing && records.length > MOST_MARKS && !isOwn(verdict)) doubtTheRest();
  if (causedCount > before) wake();
});

function mark(element: Element, { isAmbient, isCertain, kind }: Mark): void {
  const earlier = marks.get(element);
  if (!earlier && marks.size >= MOST_MARKS) return;
  marks.set(element, {
    isAmbient: isAmbient && (earlier?.isAmbient ?? true),
    isCertain: isCertain || (earlier?.isCertain ?? false),
    kind: earlier && earlier.kind !== "other" && earlier.kind !== "styled" ? earlier.kind : kind,
  });
}

/** A test for the places of lines: did only ambient mutations touch this one? */
export function ambientTest(places: Set<Element>): (place: Element) => boolean {
  const inside = new Map<Element, boolean>();
  for (const [element, { isAmbient }] of marks) {
    const place = lineage(element).find((ancestor) => places.has(ancestor));
    if (place) inside.set(place, isAmbient && (inside.get(place) ?? true));
  }
  return (place) =>
    inside.get(place) ?? marks.get(lineage(place).find((ancestor) => marks.has(ancestor))!)?.isAmbient ??
      false;
}
