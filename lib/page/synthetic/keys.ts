// Key events, and what the browser would do about them if they were real.
import { type Chord, NAMED_KEYS, needsShift } from "../../core/keys.ts";
import { keyFor } from "../../core/us-keyboard.ts";
import { scroll } from "../acting/scroll.ts";
import { takesText } from "../dom/roles.ts";
import { nextTask } from "../dom/timing.ts";
import { focusedElement, matches, queryAll } from "../dom/tree.ts";
import { handleOf } from "../identity/handles.ts";
import { activate } from "./activation.ts";
import { announceValue, edit } from "./editing.ts";
import { BUBBLING, fire, fireKey, modifierFlags } from "./events.ts";
import { announceChange, moveFocus, radiosWith } from "./focus.ts";
import { needRealInput } from "./reports.ts";

const BUTTONS = "button,summary,input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])";
/** Which way each key goes, and how far: in text, and in pages of scrolling. */
const MOVES: Record<string, [step: 1 | -1, inText: string, pages: number]> = {
  ArrowLeft: [-1, "character", 0.06],
  ArrowRight: [1, "character", 0.06],
  ArrowUp: [-1, "line", 0.06],
  ArrowDown: [1, "line", 0.06],
  Home: [-1, "lineboundary", 1e4],
  End: [1, "lineboundary", 1e4],
  PageUp: [-1, "documentboundary", 0.9],
  PageDown: [1, "documentboundary", 0.9],
};

export async function type(text: string): Promise<void> {
  for (const key of text) await press({ modifiers: [], key: key === " " ? "Space" : key });
}

/** Many filters and counters listen for a key's release rather than for input. */
export function insert(text: string): void {
  edit("insertText", text);
  fireKey(
    focusedElement() ?? document.body,
    new KeyboardEvent("keyup", { ...BUBBLING, key: "Unidentified" }),
  );
}

export async function press({ modifiers, key: name }: Chord): Promise<void> {
  const flags = modifierFlags(!modifiers.length && needsShift(name) ? ["Shift"] : modifiers);
  const isNamed = NAMED_KEYS.includes(name);
  const key = name === "Space"
    ? " "
    : !isNamed && flags.shiftKey
    ? keyFor(name, true)?.key ?? name.toUpperCase()
    : name;
  const isCommand = flags.metaKey || flags.ctrlKey;
  const send = (type: string, init: KeyboardEventInit) =>
    fireKey(
      focusedElement() ?? document.body,
      new KeyboardEvent(type, { ...BUBBLING, view: window, ...flags, ...init }),
    );
  const own = { key, ...placeOf(name) };

  for (const held of modifiers) send("keydown", { key: held, ...placeOf(held) });
  let isLeft = send("keydown", own);
  if (isLeft && !isCommand && (!isNamed || name === "Space" || name === "Enter")) {
    const charCode = name === "Enter" ? 13 : key.codePointAt(0);
    isLeft = send("keypress", { ...own, charCode, keyCode: charCode });
  }
  if (isLeft) await doDefault(name, key, flags);
  // Frameworks draw between one event and the next.
  await nextTask();
  const pressed = focusedElement();
  const isToggle = pressed && matches(pressed, `${BUTTONS},input:is([type=checkbox],[type=radio])`);
  if (send("keyup", own) && isLeft && name === "Space" && isToggle) activate(pressed, flags);
  for (const held of modifiers.toReversed()) {
    send("keyup", { ...modifierFlags([]), key: held, ...placeOf(held) });
  }
}

function placeOf(name: string): KeyboardEventInit {
  const { code = "", keyCode = 0 } = keyFor(name) ?? {};
  return { code, keyCode };
}

async function doDefault(name: string, key: string, flags: EventModifierInit): Promise<unknown> {
  const focused = focusedElement() ?? document.body;
  const isText = takesText(focused);
  if (MOVES[name]) return move(focused, name, flags);
  if (name === "Backspace" || name === "Delete") {
    if (isText && (flags.altKey || flags.ctrlKey || flags.metaKey)) {
      const reach = flags.metaKey ? "lineboundary" : "word";
      getSelection()?.modify("extend", name === "Delete" ? "forward" : "backward", reach);
    }
    return edit(name === "Delete" ? "deleteContentForward" : "deleteContentBackward");
  }
  if (flags.metaKey || flags.ctrlKey) return command(name, flags);
  if (name === "Tab") return moveFocus(flags.shiftKey ? -1 : 1);
  if (name === "Enter") return enter(focused, flags);
  if (name === "Escape") return escape();
  if (name !== "Space" && NAMED_KEYS.includes(name)) return;
  if (isText) return edit("insertText", key);
  if (focused instanceof HTMLSelectElement) return needRealInput("picker");
  if (name === "Space" && !matches(focused, `${BUTTONS},input`)) {
    await move(focused, flags.shiftKey ? "PageUp" : "PageDown", {});
  }
}

function command(name: string, { shiftKey }: EventModifierInit): void {
  if (name === "a") {
    document.execCommand("selectAll");
    // Editors read the selection in this event, which the browser would send only after the next key.
    document.dispatchEvent(new Event("selectionchange"));
  } else if (name === "z") edit(shiftKey ? "historyRedo" : "historyUndo");
  else if (name === "c" || name === "x") needRealInput("clipboard");
}

function enter(focused: Element, flags: EventModifierInit): void {
  if (matches(focused, `${BUTTONS},a[href],area[href]`)) return activate(focused, flags);
  if (!(focused instanceof HTMLInputElement)) {
    return edit(
      focused instanceof HTMLTextAreaElement || flags.shiftKey ? "insertLineBreak" : "insertParagraph",
    );
  }
  announceChange(focused);
  const { form } = focused;
  if (!form) return;
  const controls = [...(focused.getRootNode() as Document).querySelectorAll<HTMLInputElement>("button,input")]
    .filter((control) => control.form === form);
  const button = controls.find(({ type }) => type === "submit" || type === "image");
  // HTML's rule: the first submit button is clicked, and without one only a form of one field is sent.
  if (button) button.disabled || activate(button, {});
  else if (controls.filter(takesText).length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
}

function escape(): void {
  const popover = queryAll<HTMLElement>(":popover-open:not([popover=manual])").at(-1);
  if (popover) return popover.hidePopover();
  const dialog = queryAll<HTMLDialogElement>("dialog:modal:not([closedby=none])").at(-1);
  if (dialog && fire(dialog, new Event("cancel", { cancelable: true }))) dialog.close();
}

async function move(focused: Element, name: string, flags: EventModifierInit): Promise<unknown> {
  const [step, inText, pages] = MOVES[name]!;
  const isAcross = inText === "character";
  const isArrow = name.startsWith("Arrow");
  if (focused instanceof HTMLSelectElement) {
    const options = [...focused.options].filter((option) => !matches(option, ":disabled") && !option.hidden);
    const position = options.findLastIndex((option) => option.selected) + step;
    const next = isArrow ? options[position] : options.at(step < 0 ? 0 : -1);
    if (!next || next.selected) return;
    focused.selectedIndex = next.index;
    return announceValue(focused);
  }
  if (focused instanceof HTMLInputElement) {
    const { type, value } = focused;
    if (type === "radio" && isArrow) {
      const group = radiosWith(focused);
      const next = group.at((group.indexOf(focused) + step) % group.length)!;
      next.focus();
      return activate(next, {});
    }
    if (!focused.readOnly && (type === "range" || (type === "number" && inText === "line"))) {
      const sign = isAcross || inText === "lineboundary" ? step : -step;
      if (inText === "lineboundary") focused.value = String(sign * Number.MAX_SAFE_INTEGER);
      else if (focused.step === "any") focused.value = String(Number(value) + sign);
      else focused.stepUp(sign * (isArrow ? 1 : 10));
      return focused.value !== value && announceValue(focused);
    }
  }
  if (takesText(focused)) {
    const far = isAcross ? "lineboundary" : "documentboundary";
    const reach = flags.metaKey ? far : isAcross && (flags.altKey || flags.ctrlKey) ? "word" : inText;
    return getSelection()?.modify(
      flags.shiftKey ? "extend" : "move",
      step < 0 ? "backward" : "forward",
      reach,
    );
  }
  const direction = isAcross ? step < 0 ? "left" : "right" : step < 0 ? "up" : "down";
  await scroll(direction, pages, focused === document.body ? undefined : handleOf(focused));
}
