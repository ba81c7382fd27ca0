// Waits for the work that an action or a page load started, and for nothing else.
import { nextTask } from "../dom/timing.ts";
import { signal, SIGNALS } from "../probe/signals.ts";
import { allAnimations, durationOf, movesContent, skipToEnd } from "./animations.ts";

const SCROLL_QUIET_MS = 70;
/** Changes that last less than this are not reported. */
const MOMENT_MS = 60;
/** The most animation time that one wait skips. A longer one, or a chain, may be a countdown or cover for other work. */
const MOST_SKIPPED_MS = 500;
/** Some script elements never load. One that is still on its way after this is waited for by the server. */
const SCRIPT_MS = 1_000;

/** A limit on waiting. Time under a dialog, when no script runs, is not counted. */
export class Budget {
  constructor(public leftMs: number) {}

  async spend(work: Promise<void>, mostMs = 100): Promise<void> {
    const started = performance.now();
    await work;
    this.leftMs -= Math.min(performance.now() - started, mostMs + 400);
  }
}

export interface WaitOptions {
  /** Whether an animation that the wait began with counts. */
  isOwn?(animation: Animation): boolean;
  /** Elements near which animations may have begun. */
  touched?(): Iterable<Element>;
  /** Called while the page shows what may not last. */
  glance?(): void;
  mayHurry?: boolean;
  /** Also waits for timers of up to a few seconds. */
  isThorough?: boolean;
}

/** What is moving in the page, beside what was moving already. */
export class Activity {
  wake = () => {};
  #lastScroll = -Infinity;
  #earlier = new WeakSet<Animation>();
  /** The scripts that the action has added and that have not run yet, with the time to give each up. */
  #scripts = new Map<Element, number>();

  /** Returns the animations that it leaves out from now on. */
  ignoreCurrent(): Animation[] {
    const animations = document.getAnimations();
    this.#earlier = new WeakSet(animations);
    this.#lastScroll = -Infinity;
    return animations;
  }

  noteScroll(isOver: boolean): void {
    this.#lastScroll = isOver ? -Infinity : performance.now();
    this.wake();
  }

  /** A script's request is over some time before it runs, so only its element tells when its work has begun. */
  noteAdded(node: Node): void {
    if (!(node instanceof HTMLScriptElement) || !node.src) return;
    this.#scripts.set(node, performance.now() + SCRIPT_MS);
    for (const name of ["load", "error"]) {
      node.addEventListener(name, () => (this.#scripts.delete(node), this.wake()));
    }
  }

  /** Until something happens, or `ms` at most. */
  async wait(budget: Budget, ms: number): Promise<void> {
    const limit = Math.min(ms, budget.leftMs);
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(this.wake = () => resolve(), limit);
    addEventListener(SIGNALS.progress, this.wake, { once: true });
    await budget.spend(promise.then(nextTask), limit);
    removeEventListener(SIGNALS.progress, this.wake);
    clearTimeout(timer);
  }

  newAnimations(touched: Iterable<Element> = []): Animation[] {
    return allAnimations(touched).filter((animation) => !this.#earlier.has(animation));
  }

  /** Resolves to false when the budget runs out first. */
  async untilQuiet(
    budget: Budget,
    { isOwn = () => true, touched, glance, mayHurry, isThorough }: WaitOptions = {},
  ): Promise<boolean> {
    const started = performance.now();
    const hurrier = new Hurrier();
    let hasGlanced = false;
    while (true) {
      const isLoading = this.#scripts.values().some((giveUpAt) => performance.now() < giveUpAt);
      const isWorking = await hasWork(isThorough) || isLoading;
      const animations = this.newAnimations(touched?.()).filter((one) => movesContent(one) && isOwn(one));
      const isMoving = performance.now() - this.#lastScroll < SCROLL_QUIET_MS || animations.length > 0;
      if (!isMoving && !isWorking) return true;
      if (budget.leftMs <= 0) return false;

      const isProlonged = performance.now() - started > MOMENT_MS;
      const isSkipping = mayHurry && !isWorking && hurrier.takes(animations, isProlonged);
      if (isSkipping || (isProlonged && !hasGlanced)) glance?.();
      hasGlanced = isProlonged;
      if (isSkipping) await budget.spend(skipToEnd(animations));
      else await this.wait(budget, isMoving ? 16 : isProlonged ? 100 : MOMENT_MS);
    }
  }
}

/** Work often hands over to the next piece through a task or two. */
async function hasWork(isThorough = false): Promise<boolean> {
  const question = isThorough ? SIGNALS.hasTimers : SIGNALS.isBusy;
  await nextTask();
  if (!signal(question)) await nextTask();
  return signal(question);
}

/** Decides which animations of one wait may be skipped. */
class Hurrier {
  #leftMs = MOST_SKIPPED_MS;

  /** A transition shows most at its ends, but keyframes may show something only midway. */
  takes(animations: Animation[], hasBeenSeen: boolean): boolean {
    const isSkippable = (one: Animation) =>
      durationOf(one) <= this.#leftMs && (hasBeenSeen || one instanceof CSSTransition);
    if (!animations.length || !animations.every(isSkippable)) return false;
    this.#leftMs -= Math.max(...animations.map(durationOf));
    return true;
  }
}
