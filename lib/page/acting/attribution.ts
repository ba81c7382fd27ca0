// Tells the mutations that an action caused from those that were happening anyway.
import { onMutations } from "../dom/mutations.ts";
import { isElement, lineage, parentOf } from "../dom/tree.ts";
import { signal, SIGNALS } from "../probe/signals.ts";

export interface Mark {
  isAmbient: boolean;
  /** The probe traced it to the action. */
  isCertain: boolean;
  /** `added` for a new element, `content` for one whose text changed or was shown, `other` for the rest. */
  kind: "added" | "content" | "other";
}

const MOST_MARKS = 500;
const RESTLESS_FOR_MS = 5_000;

/** Elements that mutated since the last reading. */
export const marks = new Map<Element, Mark>();
const idleChanges = new WeakMap<Element, { count: number; at: number }>();
let isActing = false;
let causedCount = 0;
let wake = () => {};

export function startAttribution(): void {
  isActing = true;
  causedCount = 0;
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

/** Whether an element has been changing by itself. */
export function isRestless(element: Element): boolean {
  const changes = idleChanges.get(element);
  return changes !== undefined && changes.count >= 2 && performance.now() - changes.at < RESTLESS_FOR_MS;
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
    if (verdict === "idle" && !counted.has(target)) {
      counted.add(target);
      idleChanges.set(target, { count: (idleChanges.get(target)?.count ?? 0) + 1, at: performance.now() });
    }
    const isAmbient = verdict === "ambient" || (verdict !== "caused" && isRestless(target));
    if (!isAmbient) causedCount++;
    markRecord(record, target, isAmbient, verdict === "caused");
  }
  if (causedCount > before) wake();
});

function markRecord(
  { type, attributeName, addedNodes, removedNodes }: MutationRecord,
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
      kind: earlier && earlier.kind !== "other" ? earlier.kind : kind,
    });
  };
  if (type === "characterData") return mark(target, "content");
  if (type === "attributes") {
    return mark(target, attributeName === "hidden" || attributeName === "open" ? "added" : "other");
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
