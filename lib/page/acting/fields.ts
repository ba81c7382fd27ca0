// Gets a control ready for a value, and reads the value back.
import { attempt } from "../../core/attempt.ts";
import { withLineFeeds } from "../../core/text.ts";
import { segmentsOf } from "../dom/date-segments.ts";
import { isReadOnly } from "../dom/describe.ts";
import { controlOf } from "../dom/labels.ts";
import { CHECKABLE_ROLES, isControl, isEditingHost, isNativeField, roleOf, takesText } from "../dom/roles.ts";
import { isSecretField, isWorthHunting } from "../dom/secrets.ts";
import { isChecked } from "../dom/ticks.ts";
import { focusedElement, shadowOf } from "../dom/tree.ts";
import { textFieldOf, wholeText } from "../editors/text.ts";
import { elementOf, handleOf } from "../identity/handles.ts";
import { Refusal } from "../protocol.ts";
import { bestByText } from "../reading/locate.ts";
import { RANKS } from "../reading/ranks.ts";
import { isShown } from "../reading/targets.ts";
import { aim, linesFor, requireEnabled } from "./aim.ts";
import { holdsChoice } from "./choice.ts";
import { isChooser, standInFor, suggests } from "./choosers.ts";
import { beginKeys, takeFocus } from "./focus.ts";
import { radiosIn } from "./radio-groups.ts";
import { untilQuiet } from "./settle.ts";
import { isDrawnSlider, requireInRange, stateOf, stepBefore } from "./slider.ts";
import { type Route, type TextCheck, TextEntry } from "./text-entry.ts";
import { digitsFor, directValue, hasPicker, optionsFor, toChecked } from "./values.ts";
import { watcher } from "./watcher.ts";

/**
 * - `text`: typed over the selection. `editor`: the same where the page keeps the text itself.
 * - `toggle`: clicked. `choice`: clicked open, and then its option is. `direct`: set without input, since the
 *   control's picker belongs to the system. `segments`: typed part by part. `ready`: already as wanted.
 */
export type FillMethod = "text" | "editor" | "toggle" | "choice" | "slider" | "segments" | "direct" | "ready";

export interface FillPlan {
  method: FillMethod;
  /** The field itself, where the target was its label or wrapper. */
  handle: number;
  isSecret: boolean;
  /** What that field is to hold, where it is not the value that was given. */
  value?: string;
  /** What is set by script, before any input. */
  preset?: string;
  /** For text. */
  entry?: { route: Route; text: string };
  /** For a date in segments: the handle of each, with its digits. */
  segments?: [number, string][];
  /** Typing may bring up options. */
  suggests?: boolean;
}

export type ReadBack = TextCheck;

const filled = new Map<number, Element>();
const entries = new Map<number, TextEntry>();

/** Checks that the control can take the value, and scrolls to it. One that is typed into also gets the focus. */
export async function readyField(target: number, value: string): Promise<FillPlan> {
  const named = elementOf(target);
  if (radiosIn(named).length) {
    return { ...await readyField(handleOf(radioFor(named, value)), "true"), value: "true" };
  }
  const field = fieldOf(named);
  const handle = field === named ? target : handleOf(field);
  requireEnabled(field);
  const method = methodFor(field, value);
  const isText = method === "text" || method === "editor";
  if (!isText && method !== "choice") requireWritable(field);
  const segments = method === "segments"
    ? digitsFor(field, value).map(([one, digits]): [number, string] => [handleOf(one), digits])
    : undefined;
  if (field !== focusedElement() && method !== "ready" && method !== "choice") {
    await aim(segments?.[0]?.[0] ?? handle);
  }
  if (filled.size > 200) [filled, entries].forEach((known) => known.clear());
  filled.set(handle, elementOf(handle));
  entries.delete(handle);
  const plan = { method, handle, isSecret: isSecretField(field) && isWorthHunting(field) };
  if (method === "ready") watcher.begin("keys", field, true);
  if (segments) return { ...plan, segments };
  if (method === "slider") return { ...plan, preset: stepBefore(field, value) };
  if (!isText) return method === "direct" ? { ...plan, preset: value } : plan;

  const entry = new TextEntry(elementOf(handle) as HTMLElement, value);
  // Some fields are read-only until they have the focus, to keep a browser from filling them in.
  if (isReadOnly(field)) await untilQuiet();
  requireWritable(field);
  entries.set(handle, entry);
  await entry.select();
  const { route, text } = entry;
  return {
    ...plan,
    entry: { route, text },
    // A code editor's hidden input also says that it suggests.
    suggests: method === "text" && route !== "paste" && value !== "" && suggests(field),
  };
}

function radioFor(group: Element, value: string): Element {
  const radios = radiosIn(group).filter((radio) => isShown(radio));
  const best = bestByText(radios, value, RANKS.caption);
  if (best.length === 1) return best[0]!;
  throw best.length
    ? new Refusal("ambiguous_target", "value fits several of the group's radios.", best.flatMap(linesFor))
    : new Refusal("element_not_found", "the group has no such radio.", radios.slice(0, 30).flatMap(linesFor));
}

function requireWritable(field: Element): void {
  if (isReadOnly(field)) throw new Refusal("not_actionable", "the field is read-only.", linesFor(field));
}

function fieldOf(element: Element): Element {
  const labelled = controlOf(element);
  if (labelled) return fieldOf(labelled);
  if (segmentsOf(element).length) return element;
  const chooser = standInFor(element) ?? element;
  if (isChooser(chooser)) return chooser;
  if (isNativeField(element) || isEditingHost(element) || CHECKABLE_ROLES.has(roleOf(element))) {
    return element;
  }
  const inner = [
    ...(shadowOf(element) ?? element).querySelectorAll("input,textarea,select,[contenteditable]"),
  ]
    .filter((candidate) => isControl(candidate) && isShown(candidate));
  return inner.length === 1 ? inner[0]! : textFieldOf(element) ?? element;
}

function methodFor(field: Element, value: string): FillMethod {
  const role = roleOf(field);
  if (CHECKABLE_ROLES.has(role) || field.hasAttribute("aria-pressed")) {
    const wanted = toChecked(value);
    if (isChecked(field) === wanted) return "ready";
    if (role === "radio" && !wanted) {
      throw new Refusal("not_actionable", "a radio is cleared by choosing another one.");
    }
    return "toggle";
  }
  if (field instanceof HTMLSelectElement) {
    if (!optionsFor(field, value).some((option) => option.matches(":disabled"))) return "direct";
    throw new Refusal("not_actionable", "that option is disabled.");
  }
  if (field instanceof HTMLInputElement && field.type === "number" && !Number.isFinite(Number(value))) {
    throw new Refusal("invalid_arguments", "value must be a number, such as 1234.5, for this field.");
  }
  if (segmentsOf(field).length) return "segments";
  if (isDrawnSlider(field)) return requireInRange(field, value), "slider";
  if (hasPicker(field)) return directValue(field, value), "direct";
  if (isChooser(field)) return "choice";
  if (takesText(field)) return isNativeField(field) ? "text" : "editor";
  const advice = role === "file" ? "Use browser_upload." : "Click it instead.";
  throw new Refusal("not_actionable", `the element takes no value. ${advice}`, linesFor(field));
}

export function setDirectly(handle: number, value: string): void {
  const field = elementOf(handle) as HTMLInputElement | HTMLSelectElement;
  watcher.begin("keys", field, true);
  field.focus({ preventScroll: true });
  if (field instanceof HTMLSelectElement) {
    const chosen = optionsFor(field, value);
    if (!field.multiple) chosen[0]!.selected = true;
    else for (const option of field.options) option.selected = chosen.includes(option);
  } else field.value = directValue(field, value);
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

export function pasteValue(handle: number): void {
  entries.get(handle)!.paste();
}

export async function readPasted(handle: number): Promise<void> {
  await entries.get(handle)!.readPasted();
}

export function nextKeys(handle: number): Promise<string | undefined> {
  return entries.get(handle)!.nextKeys();
}

export function selectValue(handle: number): void {
  const field = filled.get(handle) as HTMLInputElement;
  if (field === focusedElement()) field.select();
}

export async function leaveField(handle: number, value: string, willSubmit: boolean): Promise<void> {
  await entries.get(handle)?.leave(value, willSubmit);
}

export function focusToSubmit(handle: number): void {
  const known = entries.get(handle)?.lastBlock ?? filled.get(handle);
  const whole = known?.isConnected ? known : elementOf(handle);
  const field = (segmentsOf(whole).at(-1) ?? whole) as HTMLElement;
  takeFocus(field);
  // Enter may well move the focus before its key is released.
  beginKeys(field);
}

export async function hasLineBreakAfter(handle: number, value: string): Promise<boolean> {
  const [field, given] = [filled.get(handle), withLineFeeds(value)];
  if (!field?.isConnected || field instanceof HTMLInputElement) return false;
  const { text } = await wholeText(field);
  return text.startsWith(given) && /^\n\s*$/.test(text.slice(given.length));
}

/** A block editor may put a new block in the place of one that gets several lines, and focus it. */
function successorOf(editor?: Element): Element | undefined {
  const focused = focusedElement();
  const isLike = editor?.hasAttribute("contenteditable") && focused && isEditingHost(focused) &&
    focused.localName === editor.localName && focused.ariaLabel === editor.ariaLabel;
  return isLike ? focused : undefined;
}

export function readBack(handle: number, value: string): ReadBack {
  const known = filled.get(handle);
  const field = known?.isConnected ? known : attempt(() => elementOf(handle)) ?? successorOf(known) ?? known;
  if (!field) return "different";
  const verdict = (isEqual: boolean) => isEqual ? "equal" : "different";
  const isChosen = holdsChoice(field, value);
  if (isChosen !== undefined) return verdict(isChosen);
  if (entries.has(handle)) return entries.get(handle)!.check(field, value);
  if (CHECKABLE_ROLES.has(roleOf(field)) || field.hasAttribute("aria-pressed")) {
    return verdict(isChecked(field) === toChecked(value));
  }
  if (field instanceof HTMLSelectElement) {
    // A select that serves as a menu may have dropped the option by now.
    const wanted = attempt(() => optionsFor(field, value));
    return verdict(
      wanted?.length === field.selectedOptions.length && wanted.every((option) => option.selected),
    );
  }
  if (hasPicker(field)) {
    return verdict(field.value === directValue(field, value));
  }
  if (segmentsOf(field).length) {
    return verdict(
      digitsFor(field, value).every(([segment, digits]) => stateOf(segment).now === Number(digits)),
    );
  }
  return verdict(Math.abs(stateOf(field).now - Number(value)) < 1e-9);
}
