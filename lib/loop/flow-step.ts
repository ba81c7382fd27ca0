// A surface's link to the flow that is being recorded or replayed. It follows the call, so no handler passes it on.
import { AsyncLocalStorage } from "node:async_hooks";
import { ToolError } from "../core/errors.ts";
import type { Chord } from "../core/keys.ts";
import { comparable, Fit, fitter } from "./match.ts";

/** A target as a call gives it. */
export interface GivenTarget {
  element_index?: number;
  selector?: string;
  text?: string;
  label?: string;
  near?: string;
  x?: number;
  y?: number;
}

export interface KeptTarget extends Omit<GivenTarget, "element_index"> {
  /** The words are only a part of the element's name. */
  isPartial?: boolean;
  /** `near` is one of the texts around the element, and no part of one. */
  isNearWhole?: boolean;
}

/** What a surface tells the recorder, before it sends input. */
export interface Recording {
  /** The arguments by which this call's tool can name an element. */
  takes: Record<"text" | "label" | "near" | "selector", boolean>;
  /** `kept` is undefined when nothing picks the element alone. */
  noteTarget(given: GivenTarget, kept: KeptTarget | undefined): void;
  noteApp(name: string): void;
  /** The key that the call presses goes into a secret field. */
  noteSecretKey(chord: Chord): void;
}

export interface StepContext {
  recording?: Recording;
  /** A target's words must be the element's whole name. */
  needsWholeNames?: boolean;
  needsWholeNear?: boolean;
  /** How long an action waits for the work that it started, where that is longer than usual. */
  settleMs?: number;
}

export const flowStep = new AsyncLocalStorage<StepContext>();

/** A form's colon or asterisk is no part of a name. */
export function isWholeName(words: string, names: string[]): boolean {
  const bare = (text: string) => comparable(text).replace(/(?<=\S)(?: ?[:*])+$/, "");
  return names.some((name) => bare(name) === bare(words));
}

/** In a replay, "Invoice 7" must not stand for "Invoice 7 (copy)". */
export function requireWholeName(words: string, names: string[]): void {
  if (!flowStep.getStore()?.needsWholeNames || isWholeName(words, names)) return;
  throw new ToolError(
    "element_not_found",
    'those words are only part of the nearest element\'s name. Give all of it, or mark the step "partial": true.',
    { details: [{ parts: names.filter(Boolean).slice(0, 1) }] },
  );
}

/** A step that was recorded in the row of "Ann" must not act in that of "Ann Smith". */
export function requireWholeNear(near: string | undefined, around: () => string[]): void {
  if (near === undefined || !flowStep.getStore()?.needsWholeNear || isWholeName(near, around())) return;
  throw new ToolError(
    "element_not_found",
    'near is only part of a text beside the nearest element. Give all of it, or remove the step\'s "whole_near".',
  );
}

/**
 * The values of `near` to try for an element, best first. A control in a row keeps its row's text even while it has
 * no namesake, since on other data the one row may be another.
 */
export function nearChoices(name: string, row: string[], section: string[]): (string | undefined)[] {
  const usable = (texts: string[]) =>
    texts.filter((text) => /[\p{L}\p{N}]/u.test(text) && text.length <= 200 && !isWholeName(name, [text]));
  // A text that begins with a number is often a position, a count or a time.
  const isWorded = (text: string) => /^\P{N}*\p{L}/u.test(text);
  const inRow = usable(row).toSorted((a, b) => Number(isWorded(b)) - Number(isWorded(a))).slice(0, 6);
  // A name that holds the row's title, as "Select Invoice 7" does, needs no more.
  const title = row.find(isWorded);
  const isTitle = title !== undefined && fitter(title)(name) >= Fit.Words;
  if (inRow.length && !isTitle) return inRow;
  return [undefined, ...inRow, ...usable(section).slice(0, 6)];
}
