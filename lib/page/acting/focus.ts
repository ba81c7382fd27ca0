// Where keys go.
import { isNativeField, roleOf, takesText } from "../dom/roles.ts";
import { isSecretField } from "../dom/secrets.ts";
import { contains, focusedElement } from "../dom/tree.ts";
import { elementOf, entryOf, handleOf } from "../identity/handles.ts";
import { type Begun, Refusal } from "../protocol.ts";
import { linesFor } from "./aim.ts";
import { guardKeys } from "./guard.ts";
import { beginAction } from "./watch.ts";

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
  const known = willPress && !takesText(element) && entryOf(element);
  if (known) elementOf(known.handle);
  return {
    handle: handleOf(element),
    role: roleOf(element),
    takesText: takesText(element),
    isSecret: isSecretField(element),
    maxLength: Number(element.getAttribute("maxlength")) || undefined,
  };
}

/** Focuses the field, with its text selected or the caret at its end, and holds keys to it. */
export function focusField(handle: number, selectAll: boolean): Begun {
  const field = elementOf(handle) as HTMLInputElement;
  const late = beginAction("keys", field);
  const hadFocus = field === focusedElement();
  takeFocus(field);
  if (!isNativeField(field)) {
    if (selectAll || !hadFocus) getSelection()?.selectAllChildren(field);
    if (!selectAll && !hadFocus) getSelection()?.collapseToEnd();
  } else if (selectAll || !hadFocus) {
    field.select();
    if (!selectAll) getSelection()?.modify("move", "forward", "documentboundary");
  }
  guardKeys(field);
  return { late };
}

export function takeFocus(field: HTMLElement): void {
  field.focus({ preventScroll: true });
  const focused = focusedElement();
  if (focused && contains(field, focused)) return;
  throw new Refusal("not_actionable", "the field did not keep the focus.", focused ? linesFor(focused) : []);
}
