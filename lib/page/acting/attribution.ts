// Tells the mutations that an action caused from those that were happening anyway.
import { onMutations } from "../dom/mutations.ts";
import { isRestless, noteOwnChange } from "../dom/restless.ts";
import { isElement, lineage, parentOf } from "../dom/tree.ts";
import { on, signal, SIGNALS } from "../probe/signals.ts";

export interface Mark {
  isAmbient: boolean;
  /** The probe traced it to the action. */
  isCertain: boolean;
  /** `added`: new or newly shown. `content`: its text changed. `emptied`: it lost some. `styled`: perhaps shown. */
  kind: "added" | "content" | "emptied" | "styled" | "other";
}

const MOST_MARKS = 500;

/** Elements that mutated since the last reading. */
export const marks = new Map<Element, Mark>();
let isActing = false;
let causedCount = 0;
let wake = () => {};

export function startAttribution(): void {
  isActing = true;
  causedCount = 0;
  byItself.scrolled = byItself.navigated = false;
  for (const { effect, playState } of document.getAnimations()) {
    if (playState === "running" && effect?.getComputedTiming().endTime === Infinity) {
      markAmbient((effect as KeyframeEffect).target);
    }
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
  on(globalThis, SIGNALS.ambientScroll, () => byItself.scrolled = true);
  on(globalThis, SIGNALS.ambientValue, (event) => markAmbient(event.composedPath()[0]!));
  const { navigation } = globalThis as { navigation?: EventTarget };
  if (!navigation) return;
  on<Event & { destination: { sameDocument: boolean }; sourceElement?: Element }>(
    navigation,
    "navigate",
    ({ destination, sourceElement }) => {
      byItself.isLeaving = !destination.sameDocument;
      // A form is sent in a task of its own, which the probe never sees begin.
      byItself.navigated = isActing && signal(sourceElement ? SIGNALS.isAmbient : SIGNALS.mayBeAmbient);
      wake();
    },
  );
}

function markAmbient(target: EventTarget | null | undefined): void {
  if (target instanceof Element && !marks.has(target)) {
    marks.set(target, { isAmbient: true, isCertain: false, kind: "other" });
  }
}

onMutations((records) => {
  const verdict = !isActing
    ? "idle"
    : signal(SIGNALS.isCaused)
    ? "caused"
    : signal(SIGNALS.isAmbient)
    ? "ambient"
    : "unknown";
  const before = causedCount;
  const counted = new Set<Element>();
  for (const record of records.slice(0, MOST_MARKS)) {
    const target = isElement(record.target)
      ? record.target
      : parentOf(record.target) ?? (record.target as ShadowRoot).host;
    if (!target) continue;
    if ((verdict === "idle" || verdict === "ambient") && !counted.has(target)) {
      counted.add(target);
      noteOwnChange(target);
    }
    const isAmbient = verdict === "ambient" || (verdict !== "caused" && isRestless(target));
    if (!isAmbient) causedCount++;
    markRecord(record, target, isAmbient, verdict === "caused");
  }
  if (causedCount > before) wake();
});

function markRecord(
  { type, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord,
  target: Element,
  isAmbient: boolean,
  isCertain: boolean,
): void {
  const mark = (element: Element, kind: Mark["kind"]) => {
    const earlier = marks.get(element);
    if (!earlier && marks.size >= MOST_MARKS) return;
    marks.set(element, {
      isAmbient: isAmbient && (earlier?.isAmbient ?? true),
      isCertain: isCertain || (earlier?.isCertain ?? false),
      kind: earlier && earlier.kind !== "other" && earlier.kind !== "styled" ? earlier.kind : kind,
    });
  };
  if (type === "characterData") return mark(target, "content");
  if (type === "attributes") {
    const isShown = attributeName === "hidden" || attributeName === "open" ||
      looksRevealed(oldValue ?? "", target.getAttribute(attributeName!) ?? "");
    return mark(
      target,
      isShown ? "added" : attributeName === "class" || attributeName === "style" ? "styled" : "other",
    );
  }

  const [added, removed] = [addedNodes, removedNodes].map((nodes) =>
    Array.prototype.slice.call(nodes, 0, 50)
  ) as [Node[], Node[]];
  const textOf = (nodes: Node[]) => nodes.map((node) => node.textContent).join("");
  const isRerender = added.length > 0 && removed.length > 0 && textOf(added) === textOf(removed);
  for (const node of [...removed, ...added]) {
    if (isElement(node)) mark(node, isRerender || !node.isConnected ? "other" : "added");
    else mark(target, isRerender ? "other" : "content");
  }
  if (!added.length && /\S/.test(textOf(removed))) mark(target, "emptied");
}

/** How it looked before is unknown off screen, so this goes by the usual names. */
function looksRevealed(before: string, after: string): boolean {
  const [hiding, showing] = [
    /display: ?none|hidden|\b(?:hide|d-none|invisible)\b/,
    /\b(?:is-)?(?:show|shown|visible|open|on|error|invalid)\b/,
  ];
  return (hiding.test(before) && !hiding.test(after)) || (showing.test(after) && !showing.test(before));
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
