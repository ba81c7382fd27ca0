// The elements that have mutated since the model was last told of the page.
import type { Touch, TouchKind } from "../dom/touches.ts";
import { closest } from "../dom/tree.ts";

interface Mark {
  /** No action had a part in it. */
  isAmbient: boolean;
  kind: TouchKind;
}

export const MOST_MARKS = 500;
const RECENT_MS = 5_000;

export class Marks {
  readonly all = new Map<Element, Mark>();
  /** How often each element has changed by itself. It is kept when the marks are cleared. */
  #ownChanges = new WeakMap<Element, { count: number; at: number }>();

  add({ element, kind }: Touch, isAmbient: boolean): void {
    const earlier = this.all.get(element);
    if (!earlier && this.all.size >= MOST_MARKS) return;
    this.all.set(element, {
      isAmbient: isAmbient && (earlier?.isAmbient ?? true),
      kind: earlier && earlier.kind !== "other" && earlier.kind !== "styled" ? earlier.kind : kind,
    });
  }

  noteOwnChange(element: Element): void {
    this.#ownChanges.set(element, { count: this.ownChangesOf(element) + 1, at: performance.now() });
  }

  /** How many times the element has changed by itself without a long pause. */
  ownChangesOf(element: Element): number {
    const known = this.#ownChanges.get(element);
    return known && performance.now() - known.at < RECENT_MS ? known.count : 0;
  }

  hasAddition(): boolean {
    return this.all.values().some(({ kind }) => kind === "added");
  }

  /** A test for the places of lines: did nothing touch this one but something that keeps changing by itself? */
  restlessAmong(places: Set<Element>): (place: Element) => boolean {
    const inside = new Map<Element, boolean>();
    for (const [element, { isAmbient }] of this.all) {
      const place = closest(element, (ancestor) => places.has(ancestor));
      if (!place) continue;
      const isRestless = isAmbient && closest(element, (one) => this.ownChangesOf(one) >= 2) !== undefined;
      inside.set(place, isRestless && (inside.get(place) ?? true));
    }
    return (place) => inside.get(place) ?? false;
  }
}
