// Putting text into a native field through accessibility, which works in the background.
import { type Call, type Result, withNotes } from "../core/tool.ts";
import { isVerified } from "../loop/evidence.ts";
import { Action } from "./action.ts";
import { goalOf, type TextEntry } from "./fields.ts";
import { prepareWith, selectToEnd } from "./focus.ts";
import type { FoundElement, Mac } from "./mac.ts";
import type { Node } from "./view/nodes.ts";

const NOTES = {
  secure: "a secure field cannot be read back",
  ignored: "the field does not show that text. If it is unchanged, use mac_type with mechanism physical",
  echo:
    "the field shows the text, but its app may not have been told. If not, use mac_type with mechanism physical",
  editing: "some apps take a field's text only once it is left, as by Tab",
};

/**
 * Undefined when the field offers no way, and then nothing was written. With `leaves`, the focus goes back to
 * where it was, which ends the editing and hands the app the text.
 */
export async function write(
  mac: Mac,
  call: Call,
  { snapshot, node }: FoundElement,
  entry: TextEntry,
  leaves = false,
): Promise<Result | undefined> {
  const { ref, role, focused } = node.ax;
  // Setting the value of a one-line field does not notify the app. An edit in the focused field does.
  const needsEditor = !entry.replace || (role !== "AXTextArea" && node.isTextInput && !node.isSecure);
  const goal = await goalOf(mac, snapshot, node, entry);
  const action = new Action(mac, call, snapshot, node);
  const isEdited = needsEditor && await openEditor(mac, call, node, entry) &&
    await action.act(ref, { set: "AXSelectedText", to: entry.text });
  if (!isEdited) {
    // Apps report success for writes to what cannot be written.
    const canReplace = entry.replace && (await settableOf(mac, node)).includes("AXValue");
    if (!canReplace || !await action.act(ref, { set: "AXValue", to: entry.text })) return undefined;
  }
  if (leaves && needsEditor && !focused) await leave(mac, call, action, node, snapshot.focus);

  const isEcho = needsEditor && !isEdited;
  let isShown = false;
  let isEditing = false;
  const result = await action.report({
    ...goal,
    async shows(after, explains) {
      isEditing = after.node(ref)?.ax.focused === true;
      isShown = await goal.shows!(after, explains);
      return isShown && !isEcho;
    },
  });
  const note = node.isSecure
    ? NOTES.secure
    : isVerified(result.outcome)
    ? leaves && isEdited && isEditing && NOTES.editing
    : result.outcome?.delivery === "delivered_unverified" && (isShown ? NOTES.echo : NOTES.ignored);
  return withNotes(result, note ? [note] : []);
}

async function settableOf({ desktop }: Mac, { ax: { ref } }: Node): Promise<string[]> {
  return (await desktop.engine("inspect", { ref })).settable;
}

/** Focuses the field, with all of its text selected or the caret at its end. A caret that it had stays. */
async function openEditor(mac: Mac, call: Call, node: Node, { replace }: TextEntry): Promise<boolean> {
  const { ref, focused } = node.ax;
  const offers = async (...names: string[]) => {
    const settable = await settableOf(mac, node);
    return names.every((name) => settable.includes(name));
  };
  if (!focused) {
    // Taking the focus selects all of a field, and any later text would replace that unless the caret can be moved.
    if (node.isSecure || (!replace && !await offers("AXSelectedText", "AXSelectedTextRange"))) return false;
    if (!await prepareWith(mac, call, ref, { set: "AXFocused", to: true })) return false;
  }
  if ((focused || replace) && !await offers("AXSelectedText")) return false;
  return (focused && !replace) || await selectToEnd(mac, call, node, replace ? 0 : undefined);
}

async function leave(mac: Mac, call: Call, action: Action, field: Node, earlier?: Node): Promise<void> {
  // Focusing an element of another window would not end the editing in this one.
  const back = earlier?.chain.at(-1) === field.chain.at(-1) ? earlier : undefined;
  if (!back || !await action.act(back.ax.ref, { set: "AXFocused", to: true })) {
    await action.act(field.ax.ref, { set: "AXFocused", to: false });
  } else if (back.isTextInput && back.ax.role !== "AXTextArea" && !back.isSecure) {
    // It is all selected now, and the next text would replace that.
    await selectToEnd(mac, call, back);
  }
}
