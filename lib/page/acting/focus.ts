// Where keys go.
import { isControl, isNativeField, roleOf, takesText } from "../dom/roles.ts";
import { isSecretField } from "../dom/secrets.ts";
import { closest, contains, focusedElement, matches } from "../dom/tree.ts";
import { isPainted, surfaceOf } from "../editors/surface.ts";
import { elementOf, handleOf, lastHandleOf } from "../identity/handles.ts";
import { Refusal } from "../protocol.ts";
import { linesFor } from "./aim.ts";
import { capacityOf } from "./boxes.ts";
import { KEY_EVENTS } from "./guard.ts";
import { type KeyProgress, Typing } from "./typing.ts";
import { watcher } from "./watcher.ts";

export interface Focus {
  handle?: number;
  role?: string;
  takesText: boolean;
  /** It is no field, but reads the keys itself, as a canvas or a grid does. */
  takesKeys?: boolean;
  isSecret: boolean;
  isPainted?: boolean;
  maxLength?: number;
}

const KEYED_ROLES = new Set(["canvas", "grid", "treegrid", "application"]);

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
    takesKeys: !isControl(element) && closest(element, (one) => KEYED_ROLES.has(roleOf(one))) !== undefined,
    isSecret: isSecretField(element),
    isPainted: isPainted(element),
    maxLength: capacityOf(element) ?? (Number(element.getAttribute("maxlength")) || undefined),
  };
}

/** Focuses the field, with its text selected or the caret at its end, and holds keys to it. */
export function focusText(field: HTMLElement, selectAll: boolean): Typing {
  const action = watcher.begin("keys", field, true);
  const hadFocus = field === focusedElement();
  takeFocus(field);
  if (field.isContentEditable) {
    if (selectAll || !hadFocus) getSelection()?.selectAllChildren(blankBlockOf(field) ?? field);
    if (!selectAll && !hadFocus) getSelection()?.collapseToEnd();
  } else if (isNativeField(field) && !surfaceOf(field) && (selectAll || !hadFocus)) {
    (field as HTMLInputElement).select();
    if (!selectAll) getSelection()?.modify("move", "forward", "documentboundary");
  }
  return action.typing = new Typing(action.guard, field, selectAll);
}

/** An editor may watch only the block that holds the caret, and miss text that goes in from around it. */
function blankBlockOf(editor: HTMLElement): Element | undefined {
  const block = editor.childElementCount === 1 && !editor.textContent ? editor.firstElementChild : undefined;
  return block instanceof HTMLElement && block.isContentEditable && matches(block, "p,div")
    ? block
    : undefined;
}

export function focusField(handle: number): void {
  focusText(elementOf(handle) as HTMLElement, false);
}

export async function keyProgress(sent: number, left: number): Promise<KeyProgress> {
  return await watcher.action?.typing?.progress(sent, left) ?? { room: 0, isMasked: false };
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
