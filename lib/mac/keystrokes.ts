// Putting text into a field by physical input: keystrokes, or a paste where those would go wrong.
import { ToolError } from "../core/errors.ts";
import { type Call, type Result, withNotes } from "../core/tool.ts";
import { ClipboardLoan } from "../desktop/clipboard.ts";
import { awaitIdlePerson, requireFrontmost } from "../desktop/guards.ts";
import { sendInput } from "../desktop/input.ts";
import { Keyboard, strokeSteps, textPieces } from "../desktop/keyboard.ts";
import type { App, InputStep } from "../desktop/native/helper-protocol.ts";
import { Action } from "./action.ts";
import { goalOf, type TextEntry } from "./fields.ts";
import { focusOn } from "./focus.ts";
import type { Mac } from "./mac.ts";
import { requireNoMenu } from "./menus.ts";
import { paste, PASTE_TERMS } from "./pasting.ts";
import { keyTarget } from "./reach.ts";

/** More keystrokes than this would not fit in a call. */
const MOST_KEYS = 1_500;
const MOST_PASTES = 20;
/** The stop file, cancellation and the person's activity are checked between batches. */
const BATCH_KEYS = 100;
/** Control characters and AppKit's function keys. As keystrokes they would act, past the guards of `mac_key`. */
const KEY_CHARACTERS = /[^\P{Cc}\t\n]|[\uf700-\uf747]/u;

/** Types into the element with that index, else at the app's focus. */
export async function typeKeys(
  mac: Mac,
  call: Call,
  app: App,
  index: number | undefined,
  entry: TextEntry,
): Promise<Result> {
  const { desktop } = mac;
  const { text, replace } = entry;
  if (KEY_CHARACTERS.test(text)) {
    throw new ToolError("invalid_arguments", "text holds a control character. Press such keys with mac_key.");
  }
  // Each is typed or pasted whole. Return and Tab are runs of their own where they are to be pressed.
  const runs = (entry.pressesKeys ? text.split(/([\t\n])/) : [text]).filter(Boolean);
  const isLong = textPieces(text).length > MOST_KEYS;
  if (isLong && runs.length > MOST_PASTES * 2) throw tooLong();

  const readyForKeys = async () => keyTarget(mac, await awaitIdlePerson(desktop, call), `pid:${app.pid}`);
  const snapshot = index === undefined ? await readyForKeys() : await focusOn(mac, call, index);
  const field = snapshot.focus;
  await requireNoMenu(mac, snapshot);
  entry.requireFit?.(snapshot);
  if (field?.isSecure) mac.services.secrets.add(text);
  // In a list, selecting all and typing would delete every item.
  if (replace && !field?.takesText) {
    throw new ToolError("not_actionable", "replace needs the focus to be in a text field.");
  }
  const keyboard = await Keyboard.current(desktop);
  // No input method runs in a secure field.
  const prefersPaste = isLong || (keyboard.composes && !field?.isSecure);
  if (prefersPaste && runs.length > MOST_PASTES * 2) throw tooLong();
  const isPasted = (run: string) => /[\t\n]/.test(run) ? !entry.pressesKeys : prefersPaste;
  if (entry.requireFit && runs.some(isPasted)) {
    throw new ToolError(
      "not_actionable",
      "the secret would have to be pasted here, and never goes on the clipboard.",
    );
  }
  if (runs.some(isPasted)) await ClipboardLoan.setAside(desktop, PASTE_TERMS);
  const goal = await goalOf(mac, snapshot, field, entry);

  const keys: InputStep[][] = [];
  const sendKeys = async () => {
    for (let isFirst = true; keys.length; isFirst = false) {
      if (!isFirst) await requireFrontmost(desktop, await awaitIdlePerson(desktop, call), app);
      await sendInput(desktop, call, keys.splice(0, BATCH_KEYS).flat(), { frontmostPid: app.pid });
    }
  };
  if (replace) keys.push(strokeSteps(keyboard.stroke({ modifiers: ["Meta"], key: "a" })));
  if (replace && !text) keys.push(strokeSteps(keyboard.stroke({ modifiers: [], key: "Backspace" })));
  const notes = new Set<string>();
  for (const run of runs) {
    if (!isPasted(run)) keys.push(...textPieces(run));
    else {
      await sendKeys();
      for (const note of await paste(mac, call, await readyForKeys(), run)) notes.add(note);
    }
  }
  await sendKeys();
  const result = await new Action(mac, call, snapshot, field).report(goal);
  return withNotes(result, notes);
}

function tooLong(): ToolError {
  return new ToolError("invalid_arguments", "text has too many lines for keystrokes. Use mac_paste.");
}
