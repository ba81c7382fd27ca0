// A code editor keeps its text in a model of its own and draws only a part. It is read by selecting and copying.
import { isEditingHost } from "../dom/roles.ts";
import { nextTask } from "../dom/timing.ts";
import { focusedElement } from "../dom/tree.ts";
import { isPreformatted } from "../dom/visibility.ts";
import {
  announceSelection,
  copiedText,
  copyFrom,
  goToEdge,
  type Key,
  pressIn,
  selectAllCode,
} from "./commands.ts";
import { isTerminal, surfaceOf } from "./surface.ts";

export interface Span {
  start: number;
  end: number;
}

const MOST_ROUNDS = 40;
/** Further than this many lines, the caret goes by pages. */
const FAR_LINES = 60;
const TRIAL_PAGES = 3;
const KEYS_IN_TASK = 50;
const graphemes = new Intl.Segmenter();
const answers = new WeakMap<Element, boolean>();

/** Whether it is worth giving the element the focus to ask `isCodeEditor`. */
export function mayBeCodeEditor(field: Element): boolean {
  if (surfaceOf(field)) return !isTerminal(field);
  return isEditingHost(field) && isPreformatted(getComputedStyle(field)) &&
    field.childElementCount > 0 && !field.querySelector(":scope > :not(div)");
}

/** For a field that has the focus. An editor of rich text would copy HTML too, or leave copying to the browser. */
export function isCodeEditor(field: Element): boolean {
  if (!mayBeCodeEditor(field)) return false;
  if (!isEditingHost(field)) return true;
  announceSelection();
  const isCode = copyFrom(field).types.join() === "text/plain";
  answers.set(field, isCode);
  return isCode;
}

/** One that is built like a code editor counts only once `isCodeEditor` has said that it is none. */
export function isRichText(field: Element): boolean {
  return isEditingHost(field) && (!mayBeCodeEditor(field) || answers.get(field) === false);
}

/** Leaves all of it selected. Undefined if the editor copies nothing. */
export async function selectedWhole(input: Element): Promise<string | undefined> {
  const text = await selectAllCode(input) ? await copiedText(input) : undefined;
  // An empty editor copies its one line.
  return text === "\n" ? "" : text;
}

/** The whole text, with the selection and the focus put back. Undefined if it is no code editor, or copies nothing. */
export async function readCode(input: Element): Promise<string | undefined> {
  if (!mayBeCodeEditor(input)) return undefined;
  const focused = focusedElement() as HTMLElement | undefined;
  (input as HTMLElement).focus({ preventScroll: true });
  try {
    return focusedElement() === input && isCodeEditor(input) ? await readInPlace(input) : undefined;
  } finally {
    if (focused) focused.focus({ preventScroll: true });
    else (input as HTMLElement).blur();
  }
}

/** The same for an editor that has the focus. */
export async function readInPlace(input: Element): Promise<string | undefined> {
  const selected = await copiedText(input) ?? "";
  const [before, after] = [await copiedUpTo(input, "start"), await copiedUpTo(input, "end")];
  // Away from either end the two parts are the whole, and the caret need not travel back.
  const isInside = isSeveralLines(before) && isSeveralLines(after);
  const text = isInside ? before + after : await selectedWhole(input);
  if (isInside) pressIn(input, arrowTo(input, "start"));
  const anchor = after === text && before !== text ? 0 : before.length;
  const isBack = text && (isInside || await moveCaret(input, text, anchor)) &&
    await extend(input, text, anchor, headOf(text, anchor, selected));
  if (!isBack) collapse(input);
  return text;
}

/** Extends the selection from its anchor to one end of the text. */
async function copiedUpTo(input: Element, edge: "start" | "end"): Promise<string> {
  return goToEdge(input, edge, true) && await copiedText(input) || "";
}

/** Anything shorter may be the caret's line, which editors copy when nothing is selected. */
const isSeveralLines = (copied: string) => copied.slice(0, -1).includes("\n");

function arrowTo(input: Element, edge: "start" | "end"): Key {
  return getComputedStyle(input).direction === "rtl" === (edge === "start") ? "ArrowRight" : "ArrowLeft";
}

/** The other end of the selection that has this anchor and copies as `selected`. */
function headOf(text: string, anchor: number, selected: string): number {
  const line = text.slice(text.slice(0, anchor).lastIndexOf("\n") + 1).split("\n", 1)[0];
  // A line that was copied for want of a selection must not become one, or the next key would replace it.
  if (selected === line || selected === `${line}\n`) return anchor;
  if (text.startsWith(selected, anchor)) return anchor + selected.length;
  return text.endsWith(selected, anchor) ? anchor - selected.length : anchor;
}

/** Puts the caret at the end, so that the next key does not replace everything. */
export function collapse(input: Element): void {
  if (goToEdge(input, "end")) return;
  if (input instanceof HTMLTextAreaElement) input.selectionStart = input.selectionEnd;
  else if (isEditingHost(input)) getSelection()?.collapseToEnd();
}

/** Selects a part of `text`, which is the editor's whole text. False if the editor's keys do not lead there. */
export async function selectSpan(input: Element, text: string, { start, end }: Span): Promise<boolean> {
  return await moveCaret(input, text, start) && await extend(input, text, start, end);
}

async function moveCaret(input: Element, text: string, goal: number): Promise<boolean> {
  const isNearEnd = goal > text.length / 2;
  return goToEdge(input, isNearEnd ? "end" : "start") &&
    await travel(input, text, isNearEnd ? text.length : 0, goal, false, () => caretIn(input, text));
}

/** Measures the caret's offset by selecting what lies before it. */
async function caretIn(input: Element, text: string): Promise<number> {
  const before = await copiedUpTo(input, "start");
  if (!isSeveralLines(before)) {
    const isAtStart = await copiedUpTo(input, "end") === text;
    goToEdge(input, "start", true);
    if (isAtStart) return 0;
  }
  pressIn(input, arrowTo(input, "end"));
  return before.length;
}

function extend(input: Element, text: string, anchor: number, head: number): Promise<boolean> {
  return travel(input, text, anchor, head, true, async () => {
    const selected = await copiedText(input) ?? "";
    const isForward = head > anchor ? text.startsWith(selected, anchor) : !text.endsWith(selected, anchor);
    return anchor + (isForward ? selected.length : -selected.length);
  });
}

/** Moves the caret by keys. Wrapped lines, folds and soft tabs make their steps uneven, so each round is measured. */
async function travel(
  input: Element,
  text: string,
  from: number,
  goal: number,
  shiftKey: boolean,
  measure: () => Promise<number>,
): Promise<boolean> {
  let at = from;
  let linesInPage = 0;
  let most = Infinity;
  let isMirrored = false;
  for (let round = 0; round < MOST_ROUNDS && at !== goal; round++) {
    const isForward = at < goal;
    const between = text.slice(Math.min(at, goal), Math.max(at, goal));
    const lines = lineCount(between);
    const isFar = lines > Math.max(FAR_LINES, linesInPage);
    const [keys, steps]: [[Key, Key], number] = isFar
      ? [["PageUp", "PageDown"], linesInPage ? lines / linesInPage : TRIAL_PAGES]
      : lines > 1
      ? [["ArrowUp", "ArrowDown"], lines - 1]
      : [isMirrored ? ["ArrowRight", "ArrowLeft"] : ["ArrowLeft", "ArrowRight"], graphemeCount(between)];
    const presses = Math.max(1, Math.floor(Math.min(steps, most)));
    for (let left = presses; left; left--) {
      pressIn(input, keys[Number(isForward)]!, { shiftKey });
      if (left % KEYS_IN_TASK === 0) await nextTask();
    }

    const reached = await measure();
    const moved = text.slice(Math.min(at, reached), Math.max(at, reached));
    if (isFar) linesInPage = lineCount(moved) / presses || Infinity;
    if (lines <= 1 && (reached === at || reached > at !== isForward)) isMirrored = !isMirrored;
    most = reached < goal === isForward ? Infinity : presses / 2;
    at = reached;
  }
  return at === goal;
}

const lineCount = (text: string) => text.split("\n").length - 1;
const graphemeCount = (text: string) => [...graphemes.segment(text)].length;
