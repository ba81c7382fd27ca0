// Finds one phrase in a field, an editor or the page, selects it, and checks what became of it.
import { sleep } from "../../core/deadline.ts";
import { escapePattern } from "../../core/text.ts";
import { withoutScripts } from "../../view/raised.ts";
import { linesFor, requireEnabled } from "../acting/aim.ts";
import { beginKeys, focusText } from "../acting/focus.ts";
import { leave } from "../acting/leaving.ts";
import { untilQuiet } from "../acting/settle.ts";
import { isReadOnly } from "../dom/describe.ts";
import { isEditingHost, isNativeField } from "../dom/roles.ts";
import { secretSpans } from "../dom/secrets.ts";
import { closest, contains, focusedElement, lineage, queryAll } from "../dom/tree.ts";
import { elementOf, handleOf } from "../identity/handles.ts";
import { type PageLine, Refusal } from "../protocol.ts";
import { isShown } from "../reading/targets.ts";
import { withoutSpareLine } from "./blocks.ts";
import { isCodeEditor, isRichText, mayBeCodeEditor, readInPlace, selectSpan, type Span } from "./code.ts";
import { planEdit } from "./edit-plan.ts";
import { FlatText } from "./flat-text.ts";
import { applied, type Rewrite, withSpacingOf } from "./rewrites.ts";
import { rangeToReplace, SELECTION_THROTTLE_MS, selectRange } from "./selection.ts";
import { keepSpaces, withLastingSpaces } from "./spaces.ts";
import { repairOf } from "./stand-ins.ts";
import { inputOf, isTerminal } from "./surface.ts";
import { holdsSecret, needsPaste, putText, shownText, textFieldOf, wholeText } from "./text.ts";

export interface Edit {
  find: string;
  replace?: string;
  caret?: "before" | "after";
}

export interface Selected {
  /** What is to replace the selection, and whether `pasteEdit` has to put it in. Absent if nothing is. */
  entry?: { text: string; isPasted: boolean };
  isSelected: boolean;
  /** Another part of the phrase is to be rewritten after this one. */
  hasMore?: boolean;
}

interface Match extends Span {
  holder: Element;
  isField: boolean;
  text: string;
  /** The edit, without the escapes of a view where the text has none. */
  edit: Edit;
}

const MOST_LISTED = 6;
/** Reading a code editor whole takes the focus and some time, and a notebook has one for each cell. */
const MOST_READ_WHOLE = 3;
const CONTEXT_CHARS = 40;

/** The edit under way. `rewrites` are still to be made, from the last, and `now` is the text after the others. */
let current: Match & {
  rewrites: Rewrite[];
  steps: number;
  now: string;
  last?: { step: Rewrite; before: string };
  entry: string;
  isCode: boolean;
  kept?: string;
  restoreSpaces?: () => void;
};

/** Finds the phrase, changing nothing. Returns the handle of what holds it. */
export async function findPhrase(root: number | undefined, given: Edit, isNamed: boolean): Promise<number> {
  const scope = root === undefined ? document.body : elementOf(root);
  const matches = await matchesIn(scope, given);
  // Each block of a document, or cell of a notebook, may be an editor of its own.
  if (!matches.length && !isNamed && isEditingHost(scope)) {
    matches.push(...(await matchesIn(document.body, given)).filter(({ holder }) => isEditingHost(holder)));
  }
  if (!matches.length) {
    const field = textFieldOf(scope);
    throw field
      ? new Refusal(
        "element_not_found",
        "this field does not hold find. Name another, or browser_read it.",
        linesFor(field),
      )
      : new Refusal(
        "element_not_found",
        "the text does not hold find. browser_read gives it as it is. Among many code editors, name one.",
      );
  }
  if (matches.length > 1) {
    throw new Refusal(
      "ambiguous_target",
      `find occurs ${matches.length} times. Give more of the text around it.`,
      matches.slice(0, MOST_LISTED).map((one) => contextOf("in: ", one.text, one)),
    );
  }
  const match = await inInnerEditor(matches[0]!) ?? matches[0]!;
  const { edit } = match;
  if (edit.replace !== undefined || edit.caret) {
    if (!match.isField) {
      throw new Refusal("not_actionable", "that text cannot be edited. It can only be selected.");
    }
    requireEnabled(match.holder);
    if (isReadOnly(match.holder)) {
      throw new Refusal("not_actionable", "the field is read-only.", linesFor(match.holder));
    }
  }
  if (match.holder instanceof HTMLInputElement && match.holder.selectionStart === null) {
    throw new Refusal("not_actionable", "no part of such a field can be selected. Use browser_fill.");
  }
  const replace = edit.replace === undefined ? undefined : replacementFor(match, edit.replace);
  const rewrites = replace === undefined ? [] : planEdit(match.holder, match.text, match, replace);
  current = {
    ...match,
    edit: { ...edit, replace },
    rewrites,
    steps: rewrites.length,
    now: match.text,
    entry: "",
    isCode: false,
  };
  if (replace !== undefined) current.restoreSpaces = keepSpaces(match.holder, match.text, match, replace);
  return handleOf(match.holder);
}

async function matchesIn(scope: Element, given: Edit): Promise<Match[]> {
  return (await textsIn(scope, given.find)).flatMap(([holder, isField, text]): Match[] => {
    // A block of a document narrows the search to itself.
    const flat = holder !== scope && isRichText(holder) && contains(holder, scope) && new FlatText(holder);
    const isInScope = ({ start, end }: Span) =>
      !flat || contains(scope, flat.rangeOf(start, end)?.startContainer ?? holder);
    const edit = text.includes(given.find) ? given : withoutEscapes(given);
    return spansOf(edit.find, text).filter(isInScope).map((span) => ({
      ...span,
      holder,
      isField,
      text,
      edit,
    }));
  });
}

/** An open cell or caption is an editor of its own, which closes if the outer one gets the focus. */
async function inInnerEditor({ holder, start, end, edit }: Match): Promise<Match | undefined> {
  const range = isEditingHost(holder) && holder.querySelector("[contenteditable]") &&
    new FlatText(holder).rangeOf(start, end);
  const inner = range && closest(range.commonAncestorContainer, isEditingHost);
  return inner && inner !== holder ? (await matchesIn(inner, edit))[0] : undefined;
}

/** A view puts a backslash before what looks like an index. */
function withoutEscapes(edit: Edit): Edit {
  const [find, replace] = [edit.find, edit.replace].map((text) => text?.replace(/\\(?=\[\d+\])/g, ""));
  return find === edit.find ? edit : { ...edit, find: find!, replace };
}

function replacementFor({ text, start, end, edit }: Match, replace: string): string {
  const respaced = withSpacingOf(text.slice(start, end), edit.find, replace);
  if (respaced !== undefined) return respaced;
  throw new Refusal(
    "element_not_found",
    "the text has other white space than find, such as tabs. browser_read with format text gives it as it is.",
  );
}

async function textsIn(
  root: Element,
  phrase: string,
): Promise<[holder: Element, isField: boolean, text: string][]> {
  const own = textFieldOf(root) ?? closest(root, isEditingHost) ?? lineage(root).map(inputOf).find(Boolean);
  // Whether a guess is found would give a secret away.
  if (own && holdsSecret(own)) {
    throw new Refusal("not_actionable", "a secret field is set whole, with browser_fill.");
  }
  if (own && isTerminal(own)) throw new Refusal("not_actionable", "a terminal's text cannot be edited.");
  const fields = own ? [own] : queryAll("input,textarea,[contenteditable],[role=textbox]")
    .filter((one) =>
      contains(root, one) && textFieldOf(one) === one && !holdsSecret(one) && !isTerminal(one)
    );
  // An editor's text takes in that of the editors inside it.
  const isInner = (one: Element) =>
    !own && isEditingHost(one) && closest(one, (outer) => outer !== one && isEditingHost(outer));
  const shown = fields.filter((one) => isShown(one) && !isInner(one));
  let editors = shown.filter(mayBeCodeEditor);
  if (editors.length > MOST_READ_WHOLE) {
    editors = editors.filter((one) => spansOf(phrase, shownText(one).text).length).slice(0, MOST_READ_WHOLE);
  }
  const texts: [Element, boolean, string][] = [];
  for (const field of shown) {
    texts.push([field, true, (editors.includes(field) ? await wholeText(field) : shownText(field)).text]);
  }
  return own ? texts : [...texts, [root, false, proseOf(root).text]];
}

function proseOf(root: Element): FlatText {
  return new FlatText(root, { omits: (element) => isEditingHost(element) || inputOf(element) });
}

/** Exact matches, or else those that differ in white space, as in a phrase taken from a view. None is in a secret. */
function spansOf(phrase: string, text: string): Span[] {
  const secrets = secretSpans(text);
  const search = (pattern: string) =>
    text.matchAll(new RegExp(`(?=(${pattern}))`, "g"))
      .map(({ index, 1: found }) => ({ start: index, end: index + found!.length }))
      .filter(({ start, end }) => !secrets.some(([from, to]) => from < end && start < to)).toArray();
  const exact = search(escapePattern(phrase));
  return exact.length || !phrase.trim()
    ? exact
    : search(phrase.trim().split(/\s+/).map(escapePattern).join("\\s+"));
}

/** Cuts at white space only, so that a secret stays whole and is recognized. */
function contextOf(
  lead: string,
  text: string,
  { start, end }: Span,
  middle = text.slice(start, end),
): PageLine {
  const reach = 10 * CONTEXT_CHARS;
  const cut = (part: string, isWhole: boolean) => {
    const words = part.split(/(?<=\s)|(?=\s)/).slice(0, isWhole ? undefined : -1);
    let length = 0;
    return words.filter((word) => (length += word.length) - word.length < CONTEXT_CHARS).join("");
  };
  const reversed = (part: string) => [...part].reverse().join("");
  const before = reversed(cut(reversed(text.slice(Math.max(0, start - reach), start)), start <= reach));
  const after = cut(text.slice(end, end + reach), end + reach >= text.length);
  const [from, to] = [start - before.length, end + after.length];
  const isSafe = !secretSpans(text).some((span) => span[0] < to && from < span[1]);
  return { lead, parts: [isSafe ? (before + middle + after).trim() : middle] };
}

/** Selects what `findPhrase` found, or the last part of it that is still to change, or puts the caret there. */
export async function selectPhrase(handle: number): Promise<Selected> {
  const { holder, isField, start, end, rewrites, edit: { caret } } = current;
  // Once it has begun, stopping would leave half an edit, and each step checks the text before it.
  if (current.now === current.text && elementOf(handle) !== holder) throw changed();
  await repairLastStep();
  const rewrite = rewrites.pop();
  if (isField) focusText(holder as HTMLElement, false);
  else beginKeys();
  current.isCode = isField && isCodeEditor(holder);
  const span = { start: caret === "after" ? end : start, end: caret === "before" ? start : end };
  const isSelected = await select(rewrite ?? span);
  if (!isSelected || !rewrite) return { isSelected };
  const text = current.entry = rewrite.text;
  current.last = { step: rewrite, before: current.now };
  current.now = applied(current.now, rewrite);
  return {
    isSelected,
    entry: {
      text: isRichText(holder) ? withLastingSpaces(text) : text,
      isPasted: current.isCode || needsPaste(holder, text),
    },
    hasMore: rewrites.length > 0,
  };
}

async function repairLastStep(): Promise<void> {
  const { holder, last, rewrites } = current;
  if (!last?.step.meant) return;
  await untilQuiet(SELECTION_THROTTLE_MS);
  const now = shownText(holder).text;
  const repair = repairOf(last.step, last.before, now);
  if (!repair) return;
  rewrites.splice(0, Infinity, repair);
  current.now = now;
}

const changed = () => new Refusal("element_no_longer_valid", "the text changed meanwhile. Read it again.");

async function select(span: Span): Promise<boolean> {
  const { holder, isField, isCode, text } = current;
  if (isCode) return await selectSpan(holder, text, span);
  if (isNativeField(holder)) {
    if (holder.value !== text) throw changed();
    holder.scrollIntoView({ block: "nearest", behavior: "instant" });
    (holder as HTMLInputElement).setSelectionRange(span.start, span.end);
    return true;
  }
  // Between steps only the editor is waited for, since each one may set off an autosave.
  const limitMs = current.now === text ? undefined : SELECTION_THROTTLE_MS;
  // An editor that has just been given the focus may first put its own last selection back.
  await untilQuiet(limitMs);
  const flat = isField ? new FlatText(holder) : proseOf(holder);
  if (withoutScripts(flat.text.slice(0, span.end)) !== withoutScripts(current.now.slice(0, span.end))) {
    throw changed();
  }
  const range = rangeToReplace(flat, span);
  return range !== undefined && await selectRange(range, limitMs);
}

export async function pasteEdit(): Promise<void> {
  const { holder, entry, isCode } = current;
  if (!isCode && !isNativeField(holder)) await sleep(SELECTION_THROTTLE_MS);
  putText(holder, entry, isCode ? "text" : "html");
  await untilQuiet();
  if (isCode) current.kept = await readInPlace(holder);
}

export async function leaveEdited(): Promise<void> {
  if (current.isCode) return;
  current.restoreSpaces?.();
  const { holder, start, edit: { replace = "" }, steps } = current;
  // What is typed next goes on from the new words, wherever the last step was.
  const end = steps > 1 && new FlatText(holder).rangeOf(start + replace.length, start + replace.length);
  if (end && holder === focusedElement()) await selectRange(end, SELECTION_THROTTLE_MS);
  await leave(holder);
}

/** Whether the whole text is now as the edit meant it, and the line that shows the place. */
export function checkEdit(): { isAsMeant: boolean; line: PageLine } {
  const { holder, text, start, end, kept, isCode, edit: { replace, caret } } = current;
  if (replace === undefined) {
    const middle = text.slice(start, end);
    const line = caret
      ? contextOf("caret at ‸: ", text, current, caret === "before" ? `‸${middle}` : `${middle}‸`)
      : { lead: "selected: ", parts: [middle] };
    return { isAsMeant: true, line };
  }
  const now = isCode ? kept ?? text : shownText(holder).text;
  const meant = applied(text, { start, end, text: replace });
  const plain = (one: string) => isCode || isNativeField(holder) ? one : one.replaceAll("\u00a0", " ");
  const span = { start: Math.min(start, now.length), end: Math.min(start + replace.length, now.length) };
  return {
    isAsMeant: withoutSpareLine(holder, plain(now), plain(meant)) === plain(meant),
    line: contextOf("now: ", now, span),
  };
}
