// Changes that leave no mutation. Where the probe came late, one is the action's only if it was seen to happen
// in a task of the action's, so each such task is looked at before and after.
import { focusedElement } from "../dom/tree.ts";
import { on, signal, SIGNALS } from "../probe/signals.ts";

/** A field or a player, by its element, or a part of the page's own state. */
type Subject = Element | "url" | "scroll" | "focus";

const traced = new Set<Subject>();
let isLate = false;
let watched = { controls: [] as Element[], scrollers: [] as Element[] };
/** Something else may move the focus on from where the action put it. */
let leftFocusOn: Element | undefined;
let before: Map<Subject, unknown[]> | undefined;

export function isProbeLate(): boolean {
  return isLate;
}

export function watchStateOf(controls: Element[], scrollers: Element[]): void {
  watched = { controls: controls.filter((control) => "value" in control || "paused" in control), scrollers };
}

export function startTracing(): void {
  isLate = signal(SIGNALS.isLate);
  traced.clear();
  before = undefined;
}

export function noteTraced(subject: Subject): void {
  traced.add(subject);
}

export function isTraced(subject: Subject): boolean {
  return !isLate || (traced.has(subject) && (subject !== "focus" || leftFocusOn === focusedElement()));
}

export function listenToTasks(): void {
  on(globalThis, SIGNALS.resumed, () => before = stateNow());
  on(globalThis, SIGNALS.paused, () => {
    for (const [subject, now] of before ? stateNow() : []) {
      if (now.every((part, position) => part === before!.get(subject)?.[position])) continue;
      traced.add(subject);
      if (subject === "focus") leftFocusOn = focusedElement();
    }
    before = undefined;
  });
}

function stateNow(): Map<Subject, unknown[]> {
  return new Map<Subject, unknown[]>([
    ["url", [location.href]],
    ["scroll", watched.scrollers.flatMap((box) => [box.scrollLeft, box.scrollTop])],
    ["focus", [focusedElement(), selectionNow()]],
    ...watched.controls.map((control): [Element, unknown[]] => {
      const { value, checked, indeterminate, paused, selectedOptions } = control as
        & HTMLInputElement
        & HTMLMediaElement
        & Pick<HTMLSelectElement, "selectedOptions">;
      return [control, [value, checked, indeterminate, paused, selectedOptions?.length]];
    }),
  ]);
}

/** Tells whether the caret or the selection has moved, without holding the selected text. */
export function selectionNow(): string {
  const { selectionStart, selectionEnd } = (focusedElement() ?? {}) as Partial<HTMLInputElement>;
  const selection = getSelection();
  return [selectionStart, selectionEnd, selection?.anchorOffset, selection?.focusOffset, selection?.type]
    .join();
}
