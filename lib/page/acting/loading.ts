import { poll, within } from "../../core/deadline.ts";
import { on, signal, SIGNALS } from "../probe/signals.ts";
import { movesContent } from "./animations.ts";
import { Activity, Budget } from "./quiet.ts";
import { watcher } from "./watcher.ts";

export interface Loaded {
  /** False when it should be asked again. */
  isParsed: boolean;
  isBusy: boolean;
  /** It came as an app's empty frame, and more is on its way. */
  isShell?: boolean;
}

const PARSE_MS = 400;
/** The load event also waits for every picture and advert, which a view can do without. */
const LOAD_MS = 700;
const WORK_MS = 1_300;
const EMPTY_PAGE_MS = 3_000;
/** Frameworks hold back a part that has loaded for up to 300 ms, so that placeholders do not flicker. */
const STEADY_MS = 400;
const LOOK_MS = 25;
/** An app's empty frame says a word or two, such as "Loading". */
const LONGEST_SHELL_TEXT = 40;
const CONTENT = "input:not([type=hidden]),textarea,select,canvas,iframe";

/** Waits for a new document to be worth reading. It answers often while parsing, so as not to seem hung. */
export async function untilLoaded(): Promise<Loaded> {
  const started = performance.now();
  const isParsed = await reached(hasRunItsScripts, PARSE_MS);
  if (!isParsed || performance.now() - started > PARSE_MS) return { isParsed: false, isBusy: true };
  await reached(() => document.readyState === "complete", LOAD_MS);
  const wasBare = isBare();
  const activity = new Activity();
  activity.ignoreCurrent();
  const isQuiet = await activity.untilQuiet(new Budget(WORK_MS), { mayHurry: !watcher.isInUserBrowser });
  return {
    isParsed: true,
    isBusy: !isQuiet,
    isShell: wasBare && (signal(SIGNALS.isConversing) || awaitsScript()),
  };
}

/** Waits for a shell's content, which comes in parts and by ways that the probe cannot follow. */
export async function untilFilled(): Promise<void> {
  // Counting looks leaves out the time in which scripts hold the thread.
  let [lastSize, steadyLooks] = [0, 0];
  const isAwaiting = () => (isBare() && signal(SIGNALS.isConversing)) || awaitsScript();
  const isSteady = () => {
    const size = document.getElementsByTagName("*").length;
    [lastSize, steadyLooks] = [size, size === lastSize ? steadyLooks + 1 : 0];
    return (steadyLooks * LOOK_MS > STEADY_MS && !isAwaiting()) || undefined;
  };
  await poll(isSteady, { timeoutMs: EMPTY_PAGE_MS, everyMs: LOOK_MS });
}

function isBare(): boolean {
  return !saysMoreThan(LONGEST_SHELL_TEXT) && !document.querySelector(CONTENT);
}

/** A module that has only just arrived may import others before it draws anything. */
function awaitsScript(): boolean {
  return isBare() && !document.querySelector("a[href],button") &&
    document.querySelector("script[type=module]") !== null &&
    performance.getEntriesByType("resource")
      .some(({ name, startTime, duration }) =>
        /\.m?js\b/.test(name) && performance.now() - startTime - duration < LOAD_MS
      );
}

function saysMoreThan(length: number): boolean {
  return Boolean(document.getElementsByTagName("*")[300]) ||
    (document.body?.innerText.trim().length ?? 0) > length;
}

/** Gives an app that has drawn nothing yet, or lacks its styles, a little longer. Ends the load's tracing. */
export async function untilDrawn(isBusy: boolean, isFetchingScripts: boolean): Promise<boolean> {
  const isLoading = () => isFetchingScripts || document.readyState !== "complete";
  const lacksStyles = () =>
    [...document.querySelectorAll<HTMLLinkElement>("link[rel=stylesheet]")].some((link) => !link.sheet);
  const isDrawn = () =>
    !(saysMoreThan(0) ? isLoading() && lacksStyles() : isLoading() || signal(SIGNALS.hasTimers)) || undefined;
  await poll(isDrawn, { timeoutMs: EMPTY_PAGE_MS, everyMs: LOOK_MS });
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
