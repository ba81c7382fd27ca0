// Waits for the work that an action started, and for nothing else.
import { within } from "../../core/deadline.ts";
import { nextTask } from "../dom/timing.ts";
import { allRoots } from "../dom/tree.ts";
import { on, signal, SIGNALS } from "../probe/signals.ts";
import { marks, onCausedMutation } from "./attribution.ts";

/** Fading a colour changes nothing that a view holds. */
const COSMETIC =
  /color|shadow|outline|background|border|filter|fill|stroke|decoration|^(computed)?offset$|easing|composite/i;
const SCROLL_QUIET_MS = 70;
/** What shows for less than this, no person saw either. */
const MOMENT_MS = 60;
/** The most time that one wait skips. A longer animation, or a chain of them, may be a countdown or cover for other work. */
const FLOURISH_MS = 500;

let wake = () => {};
let lastScroll = -Infinity;
let earlierAnimations = new WeakSet<Animation>();

export function listenForActivity(): void {
  onCausedMutation(() => wake());
  on(globalThis, SIGNALS.progress, () => wake());
  on(globalThis, "scrollend", () => (lastScroll = -Infinity, wake()));
  on(globalThis, "scroll", () => {
    lastScroll = performance.now();
    wake();
  });
}

export function ignoreCurrentActivity(): void {
  earlierAnimations = new WeakSet(document.getAnimations());
  lastScroll = -Infinity;
}

/** A limit on waiting. Time under a dialog, when no script runs, is not counted. */
export class Patience {
  constructor(public leftMs: number) {}

  async spend(work: Promise<void>, mostMs = 100): Promise<void> {
    const started = performance.now();
    await work;
    this.leftMs -= Math.min(performance.now() - started, mostMs + 400);
  }

  /** Until something happens, or `ms` at most. */
  wait(ms: number): Promise<void> {
    const limit = Math.min(ms, this.leftMs);
    let timer: ReturnType<typeof setTimeout>;
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
      timer = setTimeout(resolve, limit);
    });
    return this.spend(woken.then(() => (clearTimeout(timer), nextTask())), limit);
  }
}

/** Resolves to false when patience runs out first. `glance` is called while the page shows what may not last. */
export async function untilQuiet(patience: Patience, glance = () => {}): Promise<boolean> {
  const started = performance.now();
  let hasGlanced = false;
  let skippableMs = FLOURISH_MS;
  while (true) {
    // Work often hands over to the next piece through a task or two.
    await nextTask();
    if (!signal(SIGNALS.isBusy)) await nextTask();
    const animations = newAnimations();
    const isMoving = performance.now() - lastScroll < SCROLL_QUIET_MS || animations.length > 0;
    const isWorking = signal(SIGNALS.isBusy);
    if (!isMoving && !isWorking) return true;
    if (patience.leftMs <= 0) return false;
    const isProlonged = performance.now() - started > MOMENT_MS;
    // A transition shows most at its ends, but keyframes may show something only midway.
    const isSkippable = !isWorking && animations.length > 0 &&
      animations.every((one) =>
        lengthOf(one) <= skippableMs && (isProlonged || one instanceof CSSTransition)
      );
    if (isSkippable || (isProlonged && !hasGlanced)) glance();
    hasGlanced = isProlonged;
    if (isSkippable) skippableMs -= Math.max(...animations.map(lengthOf));
    if (isSkippable) await patience.spend(skipToEnd(animations));
    else await patience.wait(isMoving ? 16 : isProlonged ? 200 : MOMENT_MS);
  }
}

function lengthOf({ effect, playbackRate }: Animation): number {
  return Number(effect!.getComputedTiming().endTime) / Math.abs(playbackRate);
}

/** With nothing else under way, the page comes to the same state as by waiting. It hears of it with its next frame. */
async function skipToEnd(animations: Animation[]): Promise<void> {
  for (const animation of animations) animation.finish();
  // On a busy machine that frame can be late, and a hidden tab draws none.
  await within(new Promise(requestAnimationFrame), FLOURISH_MS, () => {});
  await nextTask();
}

function newAnimations(): Animation[] {
  const touched = allRoots().length > 200
    ? [document, ...new Set(marks.keys().map((element) => element.getRootNode()))]
    : allRoots();
  return touched.flatMap((root) => (root as Document).getAnimations?.() ?? [])
    .filter((animation) => !earlierAnimations.has(animation) && movesContent(animation));
}

/** Whether a running animation will end, and may show, hide or move something worth reading. */
export function movesContent(animation: Animation): boolean {
  const effect = animation.effect as KeyframeEffect | null;
  const target = effect?.target;
  if (!target || effect.pseudoElement || animation.playState !== "running") return false;
  // A long one is a countdown bar or a toast's whole life.
  const { endTime } = effect.getComputedTiming();
  if (typeof endTime !== "number" || endTime > 2_500 || marks.get(target)?.isAmbient) return false;
  const holdsContent = /\S/.test(target.textContent!) || target.querySelector("input,button,slot") !== null;
  return holdsContent &&
    effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => !COSMETIC.test(name)));
}
