// The last check, made in the same task as the input itself: a page can change between aiming and the event.
import { flushMutations } from "../dom/mutations.ts";
import type { Point } from "../protocol.ts";

export interface GuardResult {
  /** Whether some input got through before any was stopped. */
  passed: boolean;
  stopped: boolean;
  /** The element moved away between press and release, so no click came of it. */
  slipped: boolean;
  /** The press moved on to another record, which a click would then act on. */
  isSpent: boolean;
}

export const POINTER_EVENTS = "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu"
  .split(" ");
export const KEY_EVENTS = ["keydown", "keypress", "beforeinput", "keyup"];
export const GUARDED_EVENTS = [...POINTER_EVENTS, ...KEY_EVENTS];
/** If the server never comes back, the person gets their page back. */
const GUARD_MS = 5_000;

/** An action may take several steps. Once one of them has been stopped, so are the rest. */
export class Guard implements GuardResult {
  passed = false;
  stopped = false;
  slipped = false;
  isSpent = false;
  /** Where the press landed, and where its element then stood. */
  press?: { element: Element; point: Point; corner: Point };
  #events: string[] = [];
  #allows = (_: Event) => true;
  #expires = 0;

  arm(events: string[], allows: (event: Event) => boolean): void {
    if (performance.now() > this.#expires) this.stopped = false;
    [this.#events, this.#allows, this.#expires] = [events, allows, performance.now() + GUARD_MS];
  }

  admits(event: Event): boolean {
    if (!this.#events.includes(event.type) || performance.now() > this.#expires) return true;
    flushMutations();
    this.stopped ||= !this.#allows(event);
    this.#expires = performance.now() + GUARD_MS;
    this.passed ||= !this.stopped;
    return !this.stopped && !(this.isSpent && event.type.endsWith("click"));
  }

  disarm(): GuardResult {
    this.#events = [];
    return { passed: this.passed, stopped: this.stopped, slipped: this.slipped, isSpent: this.isSpent };
  }
}
