// All the state of one action in one document, from just before its input until the page is quiet.
import type { Gesture } from "../../loop/evidence.ts";
import type { Author } from "../../loop/identity.ts";
import { focusedElement } from "../dom/tree.ts";
import { signal, SIGNALS } from "../probe/signals.ts";
import { Appearance } from "./appearance.ts";
import { Attribution, type Subject } from "./attribution.ts";
import { type Baseline, controlsOf } from "./baseline.ts";
import { Guard } from "./guard.ts";
import { Activity } from "./quiet.ts";
import type { Typing } from "./typing.ts";

export class Action {
  readonly guard = new Guard();
  readonly activity = new Activity();
  appearance = new Appearance();
  attribution!: Attribution;
  /** The page as the input found it. For a press, it is read after whatever the pointer's arrival changed. */
  start!: { reading: Baseline; url: string; focus?: Element; selection: string };
  target?: Element;
  typing?: Typing;
  /** The last form that it submitted, which the page may yet have kept from being sent. */
  submission?: Event;
  /** The fields whose values it set. */
  readonly fields = new Set<Element>();
  /** No frame sees what another was doing when it posted a message, so the server puts these two together. */
  readonly frames = { hasReached: false, hasTakenMessage: false };
  #choices = new Map<HTMLSelectElement, string>();

  constructor(readonly gesture: Gesture, readonly author: Author, reading: Baseline) {
    this.restart(reading);
  }

  /** The selects that the page set in answer to the input, as a toolbar follows the selection. */
  selectsThatFollowed(): HTMLSelectElement[] {
    return [...this.#choices].flatMap(([select, value]) =>
      select.value !== value && this.attribution.originOfSubject(select) === "input" ? [select] : []
    );
  }

  /** Nothing that happened before now is an effect. */
  restart(reading: Baseline): void {
    const selects = controlsOf(reading.lines).map(({ element }) => element)
      .filter((one) => one instanceof HTMLSelectElement);
    this.#choices = new Map(selects.map((select) => [select, select.value]));
    this.start = { reading, url: urlNow(), focus: focusedElement(), selection: selectionNow() };
    this.attribution = new Attribution(signal(SIGNALS.isLate), () => stateOf(reading));
    this.appearance = new Appearance();
    for (const { effect, playState } of this.activity.ignoreCurrent()) {
      const { target } = (effect ?? {}) as Partial<KeyframeEffect>;
      if (playState === "running" && target) {
        this.attribution.note({ element: target, isSlight: true }, "self");
      }
    }
  }
}

function stateOf({ lines, offsets }: Baseline): Map<Subject, unknown[]> {
  const fields = controlsOf(lines).map(({ element }) => element).filter((one) =>
    "value" in one || "paused" in one
  );
  return new Map<Subject, unknown[]>([
    ["url", [location.href]],
    ["scroll", [...offsets.keys()].flatMap((box) => [box.scrollLeft, box.scrollTop])],
    ["focus", [focusedElement(), selectionNow()]],
    ...fields.map((field): [Element, unknown[]] => {
      const { value, checked, indeterminate, paused, selectedOptions } = field as
        & HTMLInputElement
        & HTMLMediaElement
        & Pick<HTMLSelectElement, "selectedOptions">;
      return [field, [value, checked, indeterminate, paused, selectedOptions?.length]];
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

/** A link to a bare `#` goes nowhere. */
export function urlNow(): string {
  return location.href.replace(/#$/, "");
}
