// Where keys go.
import { isNativeField, roleOf, takesText } from "../dom/roles.ts";
import { isSecretField, markSecret } from "../dom/secrets.ts";
import { contains, focusedElement } from "../dom/tree.ts";
import { elementOf, handleOf, lastHandleOf } from "../identity/handles.ts";
import { Refusal } from "../protocol.ts";
import { linesFor } from "./aim.ts";
import { Guard, KEY_EVENTS } from "./guard.ts";
import { watcher } from "./watcher.ts";

export interface Focus {
  handle?: number;
  role?: string;
  takesText: boolean;
  isSecret: boolean;
  maxLength?: number;
}

/** With `willPress`, a focused control must still be the one that the model was shown. */
export function describeFocus(willPress = false): Focus {
  const element = focusedElement();
  if (!element) return { takesText: false, isSecret: false };
  const known = willPress && !takesText(element) && lastHandleOf(element);
  if (known) elementOf(known);
  return {
    handle: handleOf(element),
    role: roleOf(element),
    takesText: takesText(element),
    isSecret: isSecretField(element),
    maxLength: Number(element.getAttribute("maxlength")) || undefined,
  };
}

/** Focuses the field, with its text selected or the caret at its end, and holds keys to it. */
export function focusField(handle: number, selectAll: boolean): void {
  const field = elementOf(handle) as HTMLInputElement;
  const { guard } = watcher.begin("keys", field, true);
  const hadFocus = field === focusedElement();
  takeFocus(field);
  if (!isNativeField(field)) {
    if (selectAll || !hadFocus) getSelection()?.selectAllChildren(field);
    if (!selectAll && !hadFocus) getSelection()?.collapseToEnd();
  } else if (selectAll || !hadFocus) {
    field.select();
    if (!selectAll) getSelection()?.modify("move", "forward", "documentboundary");
  }
  guardKeys(guard, field);
}

/** Lets text through only into the field, or on from it once it is full, as the boxes of a code are. */
function guardKeys(guard: Guard, field: Element): void {
  let current = field;
  guard.arm(KEY_EVENTS, (event) => {
    const focused = focusedElement();
    if (event.type === "keyup" || (focused && contains(current, focused))) return true;
    const { maxLength, value } = current as HTMLInputElement;
    if (focused?.localName !== current.localName) return false;
    const isRebuilt = !current.isConnected &&
      ["id", "name", "type"].every((name) => focused.getAttribute(name) === current.getAttribute(name));
    const isNextBox = (maxLength > 0 ? value.length >= maxLength : value?.length === 1) &&
      current.parentElement?.parentElement?.contains(focused);
    if (!isRebuilt && !isNextBox) return false;
    if (isSecretField(current)) markSecret(focused);
    current = focused;
    return true;
  });
}

/** For keys that may go wherever the focus is. */
export function beginKeys(target?: Element): void {
  watcher.begin("keys", target).guard.arm(KEY_EVENTS, () => true);
}

export function takeFocus(field: HTMLElement): void {
  field.focus({ preventScroll: true });
  const focused = focusedElement();
  if (focused && contains(field, focused)) return;
  throw new Refusal("not_actionable", "the field did not keep the focus.", focused ? linesFor(focused) : []);
}
