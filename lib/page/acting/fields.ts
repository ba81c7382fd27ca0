// Gets a control ready for a value, and reads the value back.
import { isChecked, isReadOnly, textOfField } from "../dom/describe.ts";
import { CHECKABLE_ROLES, isControl, isEditingHost, isNativeField, roleOf, takesText } from "../dom/roles.ts";
import { isSecretField, isWorthHunting } from "../dom/secrets.ts";
import { focusedElement, shadowOf } from "../dom/tree.ts";
import { elementOf, handleOf } from "../identity/handles.ts";
import { Refusal } from "../protocol.ts";
import { isShown } from "../reading/search.ts";
import { aim, linesFor, requireEnabled } from "./aim.ts";
import { holdsChoice, isChooser } from "./choice.ts";
import { beginKeys, focusField, takeFocus } from "./focus.ts";
import { directValue, hasPicker, optionsFor, toChecked } from "./values.ts";
import { watcher } from "./watcher.ts";

/**
 * - `text`: typed over the selection. `editor`: the same after a real select-all, which editors listen for.
 * - `toggle`: clicked. `choice`: clicked open, and then its option is. `direct`: set without input, since the
 *   control's picker belongs to the system. `ready`: already as wanted.
 */
export type FillMethod = "text" | "editor" | "toggle" | "choice" | "direct" | "ready";

export interface FillPlan {
  method: FillMethod;
  /** The field itself, where the target was its label or wrapper. */
  handle: number;
  isSecret: boolean;
}

/** `reformatted` has the same letters and digits, as after a phone number's mask. */
export type ReadBack = "equal" | "reformatted" | "different";

const filled = new Map<number, Element>();

/** Checks that the control can take the value, and scrolls to it. One that is typed into also gets the focus. */
export async function readyField(target: number, value: string): Promise<FillPlan> {
  const field = fieldOf(elementOf(target));
  const handle = field === elementOf(target) ? target : handleOf(field);
  requireEnabled(field);
  const method = methodFor(field, value);
  if (isReadOnly(field) && method !== "choice") {
    throw new Refusal("not_actionable", "the field is read-only.", linesFor(field));
  }
  if (field !== focusedElement() && method !== "ready") await aim(handle);
  if (filled.size > 200) filled.clear();
  filled.set(handle, elementOf(handle));
  if (method === "text" || method === "editor") focusField(handle, true);
  else if (method === "ready") watcher.begin("keys", field, true);
  return { method, handle, isSecret: isSecretField(field) && isWorthHunting(field) };
}

function fieldOf(element: Element): Element {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (isNativeField(element) || isEditingHost(element) || CHECKABLE_ROLES.has(roleOf(element))) {
    return element;
  }
  const inner = [
    ...(shadowOf(element) ?? element).querySelectorAll("input,textarea,select,[contenteditable]"),
  ]
    .filter((candidate) => isControl(candidate) && isShown(candidate));
  return inner.length === 1 ? inner[0]! : element;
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
  if (field instanceof HTMLSelectElement) return optionsFor(field, value), "direct";
  if (field instanceof HTMLInputElement && field.type === "number" && !Number.isFinite(Number(value))) {
    throw new Refusal("invalid_arguments", "value must be a number, such as 1234.5, for this field.");
  }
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

/** Fires the `change` that would otherwise wait for the next action. A blur would close the field's suggestions. */
export function commitField(handle: number): void {
  const field = filled.get(handle);
  if (!field || !isNativeField(field) || field !== focusedElement()) return;
  const { value } = field;
  field.dispatchEvent(new Event("change", { bubbles: true }));
  const swallowRepeat = (event: Event) =>
    event.target === field && event.isTrusted && field.value === value && event.stopImmediatePropagation();
  const root = field.getRootNode() === document ? globalThis : field.getRootNode();
  root.addEventListener("change", swallowRepeat, { capture: true, once: true });
}

export function focusToSubmit(handle: number): void {
  const known = filled.get(handle);
  const field = (known?.isConnected ? known : elementOf(handle)) as HTMLElement;
  takeFocus(field);
  // Enter may well move the focus before its key is released.
  beginKeys(field);
}

export function readBack(handle: number, value: string): ReadBack {
  const known = filled.get(handle);
  const field = known?.isConnected ? known : currentOrNone(handle) ?? known;
  if (!field) return "different";
  const verdict = (isEqual: boolean) => isEqual ? "equal" : "different";
  if (CHECKABLE_ROLES.has(roleOf(field)) || field.hasAttribute("aria-pressed")) {
    return verdict(isChecked(field) === toChecked(value));
  }
  if (field instanceof HTMLSelectElement) {
    const wanted = optionsFor(field, value);
    return verdict(
      wanted.length === field.selectedOptions.length && wanted.every((option) => option.selected),
    );
  }
  if (hasPicker(field)) {
    return verdict(field.value === directValue(field, value));
  }
  if (isChooser(field)) return verdict(holdsChoice(field, value));

  // Editors turn line breaks into blocks, whose number of breaks is theirs to choose.
  const tidy = (text: string) =>
    isNativeField(field) ? text.replace(/\r\n?/g, "\n") : text.replace(/\s*\n\s*/g, "\n").trim();
  const letters = (text: string) => text.trim().replace(/(?!^-)[^\p{L}\p{N}.,]/gu, "").toLowerCase();
  const actual = textOfField(field);
  return tidy(actual) === tidy(value)
    ? "equal"
    : letters(actual) === letters(value)
    ? "reformatted"
    : "different";
}

function currentOrNone(handle: number): Element | undefined {
  try {
    return elementOf(handle);
  } catch {
    return undefined;
  }
}
