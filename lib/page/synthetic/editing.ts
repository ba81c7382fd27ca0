// Edits go through the browser's own editor, so that limits, undo and frameworks see what they would from a person.
import { admits } from "../acting/events.ts";
import { isReadOnly } from "../dom/describe.ts";
import { takesText } from "../dom/roles.ts";
import { focusedElement } from "../dom/tree.ts";
import { BUBBLING, fire } from "./events.ts";
import { noteEdit } from "./focus.ts";

interface EditContext extends EventTarget {
  selectionStart: number;
  selectionEnd: number;
  updateText(start: number, end: number, text: string): void;
  updateSelection(start: number, end: number): void;
}
declare const TextUpdateEvent: new (type: string, init: object) => Event;

const COMMANDS = {
  insertText: "insertText",
  insertLineBreak: "insertLineBreak",
  insertParagraph: "insertParagraph",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
  historyUndo: "undo",
  historyRedo: "redo",
};

export function edit(inputType: keyof typeof COMMANDS, data?: string): void {
  const field = focusedElement() ?? document.body;
  const announcement = new InputEvent("beforeinput", { ...BUBBLING, inputType, data });
  // The guard is still asked, so that it knows if the focus has been taken away.
  if (!takesText(field) || isReadOnly(field)) return void admits(announcement);
  // Editors such as Lexical and Slate make the change themselves, and cancel this.
  if (!fire(field, announcement)) return;
  const { editContext } = field as { editContext?: EditContext };
  if (editContext) return data === undefined ? undefined : updateText(editContext, data);
  noteEdit(field);
  if (document.execCommand(COMMANDS[inputType], false, data) || data === undefined) return;
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  // React watches `value` in the page's world only, so it takes a change from here for the person's.
  if (field.selectionStart === null) field.value += data;
  else field.setRangeText(data, field.selectionStart, field.selectionEnd!, "end");
  fire(field, new InputEvent("input", { bubbles: true, composed: true, inputType, data }));
}

/** An `EditContext` takes text in place of the DOM, and no editing command reaches it. */
function updateText(context: EditContext, text: string): void {
  const [updateRangeStart, updateRangeEnd] = [context.selectionStart, context.selectionEnd].sort((a, b) =>
    a - b
  ) as [number, number];
  const caret = updateRangeStart + text.length;
  context.updateText(updateRangeStart, updateRangeEnd, text);
  context.updateSelection(caret, caret);
  const init = { text, updateRangeStart, updateRangeEnd, selectionStart: caret, selectionEnd: caret };
  fire(context, new TextUpdateEvent("textupdate", init));
}

/** For a control whose value a key or the pointer has stepped. */
export function announceValue(control: Element): void {
  fire(control, new Event("input", { bubbles: true, composed: true }));
  fire(control, new Event("change", { bubbles: true }));
}
