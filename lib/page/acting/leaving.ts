// Many pages take, tidy or undo a value only when its field loses the focus.
import type { DomLine } from "../dom/describe.ts";
import { DIALOG_ROLES, isNativeField, roleOf } from "../dom/roles.ts";
import { closest, contains, focusedElement, matches } from "../dom/tree.ts";
import { surfaceOf } from "../editors/surface.ts";
import { shownText } from "../editors/text.ts";
import { signal, SIGNALS } from "../probe/signals.ts";
import { controlsOf, reread } from "./baseline.ts";
import { changesBetween } from "./changes.ts";
import { HAS_LIST, isExpanded, listsOf, offersNothing } from "./choosers.ts";
import { openedWithFocus } from "./events.ts";
import { untilQuiet } from "./settle.ts";
import { watcher } from "./watcher.ts";

export interface Left {
  /** What the field held while it did not have the focus. */
  kept?: string;
  /** The value, if the page moved it out of the field and shows it elsewhere. */
  taken?: string;
  /** It was not left, since that would close what it offers. */
  isOffering?: boolean;
}

export const SUGGESTS = `[role=combobox],[list],[aria-autocomplete=inline],${HAS_LIST}`;
const DATE = /^(?:\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2\d{4})(?: |$)/;
/** In pixels. */
const DROP_DOWN_GAP = 12;

/** Takes the focus from a field and gives it back. It stays if leaving would undo what the model came for. */
export async function leave(element: Element, willSubmit = false): Promise<Left | undefined> {
  // A frame's body that lost the focus would not get it back.
  if (surfaceOf(element) || element === document.body) return undefined;
  const field = element as HTMLInputElement;
  await untilQuiet();
  if (field !== focusedElement()) return undefined;
  // A calendar offers nothing that a typed date has not said.
  const isDate = field.ariaHasPopup === "dialog"
    ? /\d/.test(field.value)
    : DATE.test(field.value) && !matches(field, SUGGESTS);
  const offers = isDate ? [] : newLines().filter((line) => isOffer(line, field));
  // Suggestions would close, and a field that opened for one edit would go.
  const stays = isPassing(field) || offers.length > 0 || (!isDate && matches(field, SUGGESTS));
  if (stays && willSubmit) return undefined;
  const hasDropDown = offers.some((line) => isInDropDown(line, field));
  const hasList = isExpanded(field) && listsOf(field).length > 0 && !offersNothing(field);
  const staying = { isOffering: field instanceof HTMLInputElement && (hasDropDown || hasList) };
  // A page may also close its suggestions on `change`, which comes anyway when one is picked.
  if (hasDropDown) return staying;
  const textNow = () => shownText(field).text;
  const [entered, { selectionStart, selectionEnd }] = [textNow(), field];
  signal(SIGNALS.input);
  if (isNativeField(field)) announceChange(field);
  if (stays) return staying;
  field.blur();
  await untilQuiet();

  const kept = field.isConnected ? textNow() : undefined;
  const isEmptied = entered !== "" && !(field.checkVisibility() && kept);
  const isShown = isEmptied &&
    newLines().some(({ parts }) => parts.some((part) => wordsOf(part)?.includes(entered)));
  const left = { kept, taken: isShown ? entered : undefined };
  if (focusedElement()) return left;
  signal(SIGNALS.input);
  field.focus({ preventScroll: true });
  if (field !== focusedElement() || !isNativeField(field)) return left;
  // Some fields empty themselves whenever they get the focus, and some select their text.
  if (kept && !field.value) document.execCommand("insertText", false, kept);
  if (selectionStart === null) return left;
  if (field.value === entered) field.setSelectionRange(selectionStart, selectionEnd);
  else field.setSelectionRange(field.value.length, field.value.length);
  return left;
}

/** Whether the field opened for one edit, and would go if it were left. */
export function isPassing(field: Element): boolean {
  return openedWithFocus.has(field) && !closest(field, (one) => DIALOG_ROLES.has(roleOf(one)));
}

/** The lines that the action has added or reworded so far. */
function newLines(): DomLine[] {
  const { action, told } = watcher;
  if (!action || !watcher.marks.all.size) return [];
  return changesBetween(action.start.reading.lines, reread(told!).lines)
    .flatMap(({ mark, line, was }) => mark === "-" || (was && saysTheSame(was, line)) ? [] : line);
}

function saysTheSame(a: DomLine, b: DomLine): boolean {
  return String(a.parts.map(wordsOf)) === String(b.parts.map(wordsOf));
}

function wordsOf(part: DomLine["parts"][number]): string | undefined {
  return typeof part === "string" ? part : part.name;
}

/** Whether a new line is one that the model may want to pick. */
function isOffer(line: DomLine, field: Element): boolean {
  const known = new Set(controlsOf(watcher.action!.start.reading.lines).map(({ element }) => element));
  return !contains(line.place, field) && !contains(field, line.place) &&
    (controlsOf([line]).some(({ element }) => !known.has(element)) || floatAround(line, field) !== undefined);
}

function floatAround({ place }: DomLine, field: Element): Element | undefined {
  return closest(
    place,
    (block) => !contains(block, field) && /absolute|fixed/.test(getComputedStyle(block).position),
  );
}

function isInDropDown(line: DomLine, field: Element): boolean {
  const [list, box] = [floatAround(line, field), field].map((one) => one?.getBoundingClientRect());
  return list !== undefined && controlsOf([line]).length > 0 &&
    Math.abs(list.left - box!.left) < DROP_DOWN_GAP &&
    Math.min(Math.abs(list.top - box!.bottom), Math.abs(box!.top - list.bottom)) < DROP_DOWN_GAP;
}

/** Fires `change` once, whether or not the browser would when the field is left. */
function announceChange(field: Element & { value: string }): void {
  const { value } = field;
  field.dispatchEvent(new Event("change", { bubbles: true }));
  const swallowRepeat = (event: Event) =>
    event.target === field && event.isTrusted && field.value === value && event.stopImmediatePropagation();
  const root = field.getRootNode() === document ? globalThis : field.getRootNode();
  root.addEventListener("change", swallowRepeat, { capture: true, once: true });
}
