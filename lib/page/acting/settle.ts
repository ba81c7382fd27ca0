// Waits for the work of the action under way, and says what came of it.
import { type Observation, showsEffect } from "../../loop/evidence.ts";
import { flushMutations } from "../dom/mutations.ts";
import { nextFrame } from "../dom/timing.ts";
import { syncWithProbe } from "../dom/tree.ts";
import { publish } from "../identity/handles.ts";
import { signal, SIGNALS } from "../probe/signals.ts";
import type { PageLine } from "../protocol.ts";
import type { Action } from "./action.ts";
import { endsSoon } from "./animations.ts";
import type { Restyling } from "./appearance.ts";
import { reread, type Rereading } from "./baseline.ts";
import { changesBetween } from "./changes.ts";
import type { GuardResult } from "./guard.ts";
import { observe } from "./observations.ts";
import { Budget, type WaitOptions } from "./quiet.ts";
import { actionReport, type Report } from "./report.ts";
import { watcher } from "./watcher.ts";

export interface SettleOptions {
  /** Watches a little longer if nothing has changed by the time that the page is quiet. */
  isPatient?: boolean;
  /** More input follows before the model sees a reply, so longer timers are waited for too. */
  isInBatch?: boolean;
  limitMs?: number;
}

export interface Settled extends Report, GuardResult, Pick<Action, "frames"> {
  observations: Observation[];
  isBusy: boolean;
  /** The page is leaving, or opened a window, and not because of the action. */
  leavesByItself: boolean;
  /** What had changed before the action. */
  earlier: PageLine[];
  failures: PageLine[];
}

const SETTLE_MS = 3_000;
const GRACE_MS = 300;
/** A ripple or a pressed look is gone within this time. */
const LASTING_MS = 900;
const PAUSE_MS = 1_500;

/** Lets the work of one step of an action finish before the next step. */
export async function pause(): Promise<void> {
  await nextFrame();
  await untilQuiet();
}

/** The same, for a step that need not be drawn first. */
export async function untilQuiet(limitMs = PAUSE_MS): Promise<void> {
  if (watcher.action) {
    await watcher.action.activity.untilQuiet(new Budget(limitMs), waitOptions(watcher.action));
  }
}

export async function settle({ isPatient, isInBatch, limitMs = SETTLE_MS }: SettleOptions): Promise<Settled> {
  const action = watcher.action ?? watcher.begin("keys");
  const guarded = action.guard.disarm();
  const budget = new Budget(limitMs);
  const grace = new Budget(isPatient && !guarded.stopped ? GRACE_MS : 0);
  const brief: PageLine[] = [];
  const options = {
    ...waitOptions(action),
    isThorough: isInBatch,
    glance: () => brief.length || brief.push(...glimpse(action)),
  };
  let isLasting = false;
  if (isInBatch && action.fields.size && await action.activity.untilQuiet(budget, options)) {
    flushMutations();
    if (isEditUnanswered(action)) signal(SIGNALS.awaitPolls);
  }
  while (true) {
    const isQuiet = await action.activity.untilQuiet(budget, options);
    const { after, observations, restylings } = look(action);
    const hasEffect = showsEffect(observations, action.gesture);
    if (hasEffect && restylings.length && isQuiet && !isLasting) {
      isLasting = true;
      await untilRested(action, new Budget(Math.min(LASTING_MS, budget.leftMs)));
      continue;
    }
    const { leavesByItself } = action.attribution;
    if (
      hasEffect || brief.length || leavesByItself || !isQuiet || grace.leftMs <= 0 ||
      watcher.action !== action
    ) {
      if (!hasEffect && brief.length) observations.push({ kind: "content", origin: "input", isBrief: true });
      const { changes, needsView } = finish(action, after, restylings, !isInBatch);
      return {
        ...guarded,
        observations: distinct(observations),
        frames: action.frames,
        isBusy: !isQuiet,
        leavesByItself,
        needsView,
        changes: hasEffect ? changes : [...brief, ...changes],
        earlier: watcher.takeUnreported(),
        failures: watcher.takeFailures(),
      };
    }
    const leftBefore = grace.leftMs;
    await action.activity.wait(grace, GRACE_MS);
    budget.leftMs -= leftBefore - grace.leftMs;
  }
}

/** A form with a button reads its fields when that is pressed. Any other field may be read by a poll. */
function isEditUnanswered({ fields, attribution }: Action): boolean {
  const isSubmitted = (field: Element) =>
    (field as HTMLInputElement).form?.querySelector("button:not([type]), [type=submit], [type=image]");
  return !attribution.hasMutation && !fields.values().every(isSubmitted);
}

function waitOptions({ attribution }: Action): WaitOptions {
  return {
    isOwn: ({ effect }) =>
      watcher.marks.all.get((effect as KeyframeEffect).target!)?.isAmbient !== true ||
      attribution.originAround((effect as KeyframeEffect).target!) === "input",
    touched: () => watcher.marks.all.keys(),
    mayHurry: !watcher.isInUserBrowser,
  };
}

/** Appearance is looked at only when the view's text shows no effect. */
function look(action: Action): { after: Rereading; observations: Observation[]; restylings: Restyling[] } {
  flushMutations();
  syncWithProbe();
  const after = reread(watcher.told!);
  const observations = observe(action, watcher.told!, after, watcher.marks);
  const restylings = showsEffect(observations, action.gesture) || action.gesture === "hover"
    ? []
    : action.appearance.changes((element) => action.attribution.originAround(element));
  for (const { origin } of restylings) observations.push({ kind: "appearance", origin });
  return { after, observations, restylings: restylings.filter(({ origin }) => origin === "input") };
}

/** What shows while the work lasts, such as "Copied!", may be all the effect that there is. */
function glimpse(action: Action): PageLine[] {
  flushMutations();
  if (!action.attribution.hasMutation) return [];
  const now = reread(watcher.told!);
  if (!showsEffect(observe(action, watcher.told!, now, watcher.marks), action.gesture)) return [];
  const shown = changesBetween(action.start.reading.lines, now.lines).filter(({ mark }) => mark !== "-");
  return publish(
    shown.slice(0, 3).map(({ line }) => ({ ...line, lead: "(for a moment) " })),
    () => undefined,
  );
}

async function untilRested({ activity }: Action, budget: Budget): Promise<void> {
  await activity.untilQuiet(budget, { isThorough: true });
  const isPassing = (animation: Animation) =>
    endsSoon(animation) && !(animation instanceof CSSTransition &&
      !/^(opacity|transform|scale)$/.test(animation.transitionProperty));
  while (budget.leftMs > 0 && activity.newAnimations().some(isPassing)) await activity.wait(budget, 30);
}

function finish(action: Action, after: Rereading, restylings: Restyling[], isReported: boolean): Report {
  if (watcher.action !== action) return { changes: [], needsView: false };
  action.author.isReported = isReported;
  watcher.end();
  const report = actionReport(action, watcher.told!, after, watcher.marks, restylings);
  watcher.told = after;
  watcher.marks.all.clear();
  return report;
}

function distinct(observations: Observation[]): Observation[] {
  return [...new Map(observations.map((one) => [`${one.kind} ${one.origin} ${one.isBrief}`, one])).values()];
}
