import { within } from "../../core/deadline.ts";
import { nextTask } from "../dom/timing.ts";
import { allRoots } from "../dom/tree.ts";

/** Fading a colour changes nothing that a view holds. */
const COSMETIC =
  /color|shadow|outline|background|border|filter|fill|stroke|decoration|^(computed)?offset$|easing|composite/i;
/** A longer one is a countdown bar or a toast's whole life. */
const LONGEST_MS = 2_500;
const MOST_ROOTS = 200;
const FRAME_PATIENCE_MS = 500;

/** On a page of many shadow roots, only those around `touched` are asked. */
export function allAnimations(touched: Iterable<Element>): Animation[] {
  const roots = allRoots().length > MOST_ROOTS
    ? [document, ...new Set(Iterator.from(touched).map((element) => element.getRootNode()))]
    : allRoots();
  return roots.flatMap((root) => (root as Document).getAnimations?.() ?? []);
}

export function endsSoon({ effect, playState }: Animation): boolean {
  const { endTime } = effect?.getComputedTiming() ?? {};
  return playState === "running" && typeof endTime === "number" && endTime <= LONGEST_MS;
}

/** Whether a running animation will end, and may show, hide or move something worth reading. */
export function movesContent(animation: Animation): boolean {
  const effect = animation.effect as KeyframeEffect | null;
  const target = effect?.target;
  if (!target || effect.pseudoElement || !endsSoon(animation)) return false;
  const holdsContent = /\S/.test(target.textContent!) || target.querySelector("input,button,slot") !== null;
  return holdsContent &&
    effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => !COSMETIC.test(name)));
}

export function durationOf({ effect, playbackRate }: Animation): number {
  return Number(effect!.getComputedTiming().endTime) / Math.abs(playbackRate);
}

export function finishTransitions(): void {
  for (const animation of document.getAnimations()) {
    if (animation instanceof CSSTransition && movesContent(animation)) animation.finish();
  }
}

/** With nothing else under way, the page comes to the same state as by waiting. It hears of it with its next frame. */
export async function skipToEnd(animations: Animation[]): Promise<void> {
  for (const animation of animations) animation.finish();
  // On a busy machine that frame can be late, and a hidden tab draws none.
  await within(new Promise(requestAnimationFrame), FRAME_PATIENCE_MS, () => {});
  await nextTask();
}
