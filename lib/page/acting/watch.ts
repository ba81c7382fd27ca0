// Follows one action from just before its input until the page is quiet, and judges what it did.
import { type Change, isReordered, lineKey } from "../../loop/diff.ts";
import { sizeOf } from "../../view/render.ts";
import { describe, type DomLine } from "../dom/describe.ts";
import { flushMutations } from "../dom/mutations.ts";
import { focusedElement, syncWithProbe } from "../dom/tree.ts";
import { prepareCarry } from "../identity/carry.ts";
import { publish } from "../identity/handles.ts";
import { on, signal, SIGNALS } from "../probe/signals.ts";
import type { PageLine } from "../protocol.ts";
import {
  ambientTest,
  byItself,
  hasCausedMutation,
  marks,
  startAttribution,
  stopAttribution,
} from "./attribution.ts";
import {
  type Baseline,
  hasScrolled,
  offScreenChanges,
  placesOf,
  reread,
  type Rereading,
  screenSize,
  takeBaseline,
} from "./baseline.ts";
import { changesBetween, controlsOf, publishChanges, renumbered } from "./changes.ts";
import { type Gesture, hasEffect, isIdleTick, type Outset, outsetNow } from "./evidence.ts";
import { ignoreCurrentActivity, movesContent, Patience, untilQuiet } from "./quiet.ts";

export interface Settled {
  /** Whether something changed that the action explains. */
  isVerified: boolean;
  isBusy: boolean;
  /** So much changed that a new view says it better than `changes`. */
  needsView: boolean;
  /** The page is leaving, and not because of the action. */
  leavesByItself?: boolean;
  changes: PageLine[];
}

interface Action extends Outset {
  carries: (() => void)[];
}

const SETTLE_MS = 3_000;
const GRACE_MS = 300;
const MOST_LATE_LINES = 12;

/** The page as the model was last told of it. */
let told: Baseline | undefined;
let action: Action | undefined;

export function listenForToggles(): void {
  on(globalThis, "beforetoggle", () => action && (action.toggled = true));
}

/** Takes the page as it is now for known. Values and hover styles change unnoticed, which `isExact` allows for. */
export function forgetChanges(isExact = false, justRead?: Baseline): void {
  if (action) return;
  flushMutations();
  // A second reading keeps the first one's idea of what is on screen.
  const isShifted = told && told.skipped.size > 0 && ("overflowed" in told || hasScrolled(told));
  if (isExact || !told || isShifted || marks.size || told.screen !== screenSize()) {
    told = justRead ?? takeBaseline();
  }
  marks.clear();
}

/** What changed by itself since the model was last told. */
export function lateChanges(most = MOST_LATE_LINES): PageLine[] {
  if (action || (told && !marks.size)) return [];
  const before = told;
  if (!before) return forgetChanges(), [];
  const after = reread(before);
  const isAmbient = ambientTest(placesOf(before, after));
  const changes = changesBetween(before.lines, after.lines)
    .filter((change) => !isNoise(change, isAmbient));
  const lines = publishChanges(
    [...changes, ...asChanges(offScreenChanges(before))].slice(0, most),
  );
  if (changes.length > most) lines.push({ lead: "(and more: take a snapshot)", parts: [] });
  told = after.overflowed ? takeBaseline() : after;
  marks.clear();
  return lines;
}

/** Starts an action, or adds a target to the one under way. Returns the changes that came before it. */
export function beginAction(gesture: Gesture, target?: Element): PageLine[] {
  const late = lateChanges();
  if (!action) {
    // A press takes its own reading as the button goes down.
    forgetChanges(gesture === "keys" || gesture === "hover");
    action = { ...outsetNow(gesture, told!), carries: [] };
    ignoreCurrentActivity();
    startAttribution();
  }
  carryIndexes();
  signal(SIGNALS.input);
  if (target) {
    action.carries = [prepareCarry(target, controlsOf(told!.lines).map((control) => control.element))];
  }
  return late;
}

/** Called as the button goes down, so that tooltips and hover styles are not taken for the click's effect. */
export function restartAction(): void {
  if (!action) return;
  flushMutations();
  // What is fading in under the pointer would otherwise arrive just after the press.
  for (const animation of document.getAnimations()) {
    if (animation instanceof CSSTransition && movesContent(animation)) animation.finish();
  }
  Object.assign(action, outsetNow(action.gesture, reread(told!)));
  marks.clear();
  ignoreCurrentActivity();
  startAttribution();
}

export function carryIndexes(): void {
  flushMutations();
  for (const carry of action?.carries ?? []) carry();
}

export function abandonAction(): void {
  carryIndexes();
  action = undefined;
  stopAttribution();
}

/** Waits for the action's work. If `patient` and nothing has changed by then, it watches a little longer. */
export async function settle(patient: boolean, limitMs = SETTLE_MS): Promise<Settled> {
  const current = action ?? (beginAction("keys"), action!);
  const patience = new Patience(limitMs);
  let grace: Patience | undefined;
  let glimpse: PageLine[] = [];
  // What shows while the work lasts, such as "Copied!", may be all the effect that there is.
  const takeGlimpse = () => {
    flushMutations();
    if (glimpse.length || !hasCausedMutation()) return;
    const now = reread(told!);
    const shown = hasEffect(current, now)
      ? changesBetween(current.start.lines, now.lines).filter(({ mark }) => mark !== "-")
      : [];
    glimpse = publish(
      shown.slice(0, 3).map(({ line }) => ({ ...line, lead: "(for a moment) " })),
      () => undefined,
    );
  };
  while (true) {
    const isQuiet = await untilQuiet(patience, takeGlimpse);
    if (action !== current) return { isVerified: false, isBusy: false, needsView: false, changes: [] };
    flushMutations();
    syncWithProbe();
    const after = reread(told!);
    const isVerified = hasEffect(current, after);
    grace ??= new Patience(patient ? GRACE_MS : 0);
    const leavesByItself = byItself.navigated && byItself.isLeaving;
    if (isVerified || glimpse.length || leavesByItself || !isQuiet || grace.leftMs <= 0) {
      const { needsView, changes } = report(current, after);
      const brief = isVerified ? [] : glimpse;
      return {
        isVerified: isVerified || brief.length > 0,
        isBusy: !isQuiet,
        leavesByItself,
        needsView,
        changes: [...brief, ...changes],
      };
    }
    const leftBefore = grace.leftMs;
    await grace.wait(GRACE_MS);
    patience.leftMs -= leftBefore - grace.leftMs;
  }
}

function report({ gesture, focus, start }: Action, after: Rereading): Pick<Settled, "needsView" | "changes"> {
  const before = told!;
  abandonAction();
  const isAmbient = ambientTest(placesOf(before, after));
  const all = changesBetween(before.lines, after.lines);
  const changes = all.filter((change) => !isNoise(change, isAmbient));
  if (marks.size) changes.push(...renumbered(after.lines, changes), ...asChanges(offScreenChanges(before)));

  const focused = focusedElement();
  const isFocusNews = gesture === "keys" && focused && focused !== focus &&
    !controlsOf(changes.map(({ line }) => line))
      .some((control) => control.element === focused);
  if (isFocusNews) {
    changes.push({
      mark: "~",
      line: { parts: [{ ...describe(focused), states: ["focused"] }], place: focused },
    });
  }

  const sizeOfAll = (marksWanted: string) =>
    changes.reduce((sum, { mark, line }) => sum + (marksWanted.includes(mark) ? sizeOf(line) : 0), 0);
  const isMostlyGone = sizeOfAll("-") > Math.max(600, before.size * 0.6);
  const isShuffled = !all.length && isReordered(before.lines, after.lines);
  const hasLeftScreen = before.skipped.size > 0 && hasScrolled(start, innerHeight / 3);
  const needsView = after.overflowed || isMostlyGone || isShuffled || hasLeftScreen ||
    sizeOfAll("+~") > 7_000;
  const lines = needsView ? [] : publishChanges(changes);
  if (after.changedOffScreen && !needsView) {
    lines.push({ mark: "~", lead: "(content off screen)", parts: [] });
  }
  told = after;
  marks.clear();
  return { needsView, changes: lines };
}

/** A clock, or a number that runs on by itself. */
function isNoise(change: Change<DomLine>, isAmbient: (place: Element) => boolean): boolean {
  const { line, was } = change;
  const withoutDigits = (one: DomLine) => lineKey(one).replace(/[\d.,]+/g, "");
  return was !== undefined &&
    (isIdleTick(change) || (isAmbient(line.place) && withoutDigits(was) === withoutDigits(line)));
}

function asChanges(lines: DomLine[]): Change<DomLine>[] {
  return lines.map((line) => ({ mark: line.mark!, line }));
}
