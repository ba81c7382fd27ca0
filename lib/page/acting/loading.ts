import { poll, within } from "../../core/deadline.ts";
import { on, signal, SIGNALS } from "../probe/signals.ts";
import { movesContent } from "./animations.ts";
import { Activity, Budget } from "./quiet.ts";
import { watcher } from "./watcher.ts";

export interface Loaded {
  /** False when it should be asked again. */
  isParsed: boolean;
  isBusy: boolean;
}

const PARSE_MS = 400;
/** The load event also waits for every picture and advert, which a view can do without. */
const LOAD_MS = 700;
const WORK_MS = 1_300;
const EMPTY_PAGE_MS = 3_000;

/** Waits for a new document to be worth reading. It answers often while parsing, so as not to seem hung. */
export async function untilLoaded(): Promise<Loaded> {
  const started = performance.now();
  const isParsed = await reached(hasRunItsScripts, PARSE_MS);
  if (!isParsed || performance.now() - started > PARSE_MS) return { isParsed: false, isBusy: true };
  await reached(() => document.readyState === "complete", LOAD_MS);
  const activity = new Activity();
  activity.ignoreCurrent();
  const isQuiet = await activity.untilQuiet(new Budget(WORK_MS), { mayHurry: !watcher.isInUserBrowser });
  return { isParsed: true, isBusy: !isQuiet };
}

/** Gives an app that has drawn nothing yet, or lacks its styles, a little longer. Ends the load's tracing. */
export async function untilDrawn(isBusy: boolean, isFetchingScripts: boolean): Promise<boolean> {
  const isLoading = () => isFetchingScripts || document.readyState !== "complete";
  const lacksStyles = () =>
    [...document.querySelectorAll<HTMLLinkElement>("link[rel=stylesheet]")].some((link) => !link.sheet);
  const isEmpty = () => !document.getElementsByTagName("*")[300] && !document.body?.innerText.trim();
  const isDrawn = () =>
    !(isEmpty() ? isLoading() || signal(SIGNALS.hasTimers) : isLoading() && lacksStyles()) || undefined;
  await poll(isDrawn, { timeoutMs: EMPTY_PAGE_MS, everyMs: 25 });
  const isFadingIn = (animation: Animation) =>
    movesContent(animation) &&
    Number(getComputedStyle((animation.effect as KeyframeEffect).target!).opacity) < 0.15;
  await poll(() => !document.getAnimations().some(isFadingIn) || undefined, {
    timeoutMs: LOAD_MS,
    everyMs: 15,
  });
  const isStillBusy = isBusy && signal(SIGNALS.isBusy);
  signal(SIGNALS.end);
  return isStillBusy;
}

/** Deferred scripts and modules, which often draw the whole page, run after parsing and before this. */
function hasRunItsScripts(): boolean {
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return document.readyState === "complete" ||
    (timing ? timing.domContentLoadedEventStart > 0 : document.readyState !== "loading");
}

function reached(isThere: () => boolean, ms: number): Promise<boolean> {
  if (isThere()) return Promise.resolve(true);
  const arrival = new Promise<boolean>((resolve) => {
    for (const name of ["readystatechange", "DOMContentLoaded"]) {
      on(document, name, () => isThere() && resolve(true));
    }
  });
  return within(arrival, ms, () => false);
}
