// What all editors honour: shortcuts, and copy and paste events. The events carry their own data, so the system's
// clipboard is never touched.
import { nextTask } from "../dom/timing.ts";
import { contains, focusedElement } from "../dom/tree.ts";
import { signal, SIGNALS } from "../probe/signals.ts";
import { Refusal } from "../protocol.ts";

const KEY_CODES = {
  ...{ a: 65, c: 67, z: 90, Backspace: 8, PageUp: 33, PageDown: 34, End: 35, Home: 36 },
  ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 },
};
export type Key = keyof typeof KEY_CODES;

const BUBBLING = { bubbles: true, cancelable: true, composed: true };
const isMac = () => /^(Mac|iP)/.test(navigator.platform);

/** True if the editor took the event. */
function send(input: Element, event: Event): boolean {
  const focused = focusedElement();
  if (!focused || !contains(input, focused)) {
    throw new Refusal("focus_lost", "the page moved the focus away from the editor.");
  }
  signal(SIGNALS.input);
  return !input.dispatchEvent(event);
}

export function pressIn(input: Element, key: Key, { shiftKey = false, isShortcut = false } = {}): boolean {
  const init = {
    ...BUBBLING,
    key,
    code: key.length === 1 ? `Key${key.toUpperCase()}` : key,
    keyCode: KEY_CODES[key],
    shiftKey,
    [isMac() ? "metaKey" : "ctrlKey"]: isShortcut,
  };
  const isTaken = send(input, new KeyboardEvent("keydown", init));
  input.dispatchEvent(new KeyboardEvent("keyup", init));
  return isTaken;
}

export function goToEdge(input: Element, edge: "start" | "end", shiftKey = false): boolean {
  const keys = isMac() ? ["ArrowUp", "ArrowDown"] as const : ["Home", "End"] as const;
  return pressIn(input, keys[edge === "start" ? 0 : 1], { shiftKey, isShortcut: true });
}

/** False if it cannot be done safely. Under a Vim keymap, Ctrl+A adds one to a number. */
export async function selectAllCode(input: Element): Promise<boolean> {
  if (goToEdge(input, "start") && goToEdge(input, "end", true)) await nextTask();
  // Other editors leave Ctrl+C to the browser.
  else if (!isMac() && pressIn(input, "c", { isShortcut: true })) return false;
  else await selectAll(input);
  return true;
}

export async function selectAll(input: Element): Promise<void> {
  if (!pressIn(input, "a", { isShortcut: true })) {
    if (input instanceof HTMLTextAreaElement) input.select();
    else if ((input as HTMLElement).isContentEditable) getSelection()!.selectAllChildren(input);
    announceSelection();
  }
  await nextTask();
}

/** Editors read the selection in this event, which the browser sends only later. */
export function announceSelection(): void {
  document.dispatchEvent(new Event("selectionchange"));
}

export function copyFrom(input: Element): DataTransfer {
  const clipboardData = new DataTransfer();
  send(input, new ClipboardEvent("copy", { ...BUBBLING, clipboardData }));
  return clipboardData;
}

/** The selection, or undefined if the editor does not give it. With none, many editors give the caret's line. */
export async function copiedText(input: Element): Promise<string | undefined> {
  await nextTask();
  if ((input as HTMLElement).isContentEditable && getSelection()?.type === "Caret") return "";
  const data = copyFrom(input);
  // Others put the text into their input, for the browser to copy.
  const { value, selectionStart, selectionEnd } = input as Partial<HTMLTextAreaElement>;
  const text = data.types.includes("text/plain")
    ? data.getData("text/plain")
    : value?.slice(selectionStart, selectionEnd) || undefined;
  return text?.replaceAll("\r\n", "\n");
}

/** True if the editor took it. */
export function pasteInto(input: Element, text: string, html?: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  if (html) clipboardData.setData("text/html", html);
  if (send(input, new ClipboardEvent("paste", { ...BUBBLING, clipboardData }))) return true;
  // Some editors have the browser paste into a hidden part of theirs.
  if (!(input as HTMLElement).isContentEditable || input !== focusedElement()) return false;
  // Others wait for the event that the browser sends next, and keep plain text best.
  clipboardData.clearData("text/html");
  const init = { ...BUBBLING, inputType: "insertFromPaste", dataTransfer: clipboardData };
  return send(input, new InputEvent("beforeinput", init));
}

/** What Backspace does, without the key, which a page may take for a command of its own. */
export function deleteBackward(input: Element): void {
  const event = new InputEvent("beforeinput", { ...BUBBLING, inputType: "deleteContentBackward" });
  if (!send(input, event)) document.execCommand("delete");
}
