// The whole text of any field or editor, and how text gets in unaltered.
import { isControl, isEditingHost, isNativeField, takesText } from "../dom/roles.ts";
import { isSecretField, markIfSecret } from "../dom/secrets.ts";
import { accessibleName } from "../dom/names.ts";
import { closest, matches, shadowOf } from "../dom/tree.ts";
import { isPreformatted } from "../dom/visibility.ts";
import { elementOf } from "../identity/handles.ts";
import { signal, SIGNALS } from "../probe/signals.ts";
import { readableText } from "../reading/search.ts";
import { isShown } from "../reading/targets.ts";
import { readCode } from "./code.ts";
import { pasteInto, pressIn } from "./commands.ts";
import { drawnLines, FlatText } from "./flat-text.ts";
import { hasObjects } from "./objects.ts";
import { inputOf, surfaceOf } from "./surface.ts";

export interface FieldText {
  text: string;
  /** The editor gave only what it draws, which may not be all. */
  isDrawn?: boolean;
  /** Rich text holds pictures or marks, which filling it with `text` would drop. */
  hasObjects?: boolean;
}

/** Rich text editors differ in the form whose white space they keep. */
export type PasteForm = "text" | "html";

/** The browser lays a field out again for each line that is typed into it. */
const MOST_TYPED_LINES = 50;

/** The text field or editor that an element is, draws, or wraps with nothing else. */
export function textFieldOf(element: Element): Element | undefined {
  if (isNativeField(element)) return takesText(element) ? element : undefined;
  if (takesText(element)) {
    return isEditingHost(element) || !(element as HTMLElement).isContentEditable ? element : undefined;
  }
  if (isControl(element)) return undefined;
  // One line of an editor must not stand for all of it.
  const surface = closest(element, inputOf);
  if (surface) return element.clientHeight >= surface.clientHeight / 2 ? inputOf(surface) : undefined;
  const inner = [
    ...(shadowOf(element) ?? element).querySelectorAll("textarea,[contenteditable],[role=textbox]"),
  ]
    .filter((one) => (surfaceOf(one) || isEditingHost(one)) && isShown(one));
  const [only] = inner;
  if (inner.length !== 1) return undefined;
  // Beside the editor's own text there may be only line numbers.
  const own = readableText(surfaceOf(only!) ?? only!, 2_000);
  const words = (text: string) => text.replace(/\P{L}/gu, "").slice(0, 500);
  return words(readableText(element, 20_000)) === words(own) ? only : undefined;
}

export function holdsSecret(field: Element): boolean {
  markIfSecret(field, accessibleName(field));
  return isSecretField(field);
}

/** For anything but a code editor, this is all of the text. */
export function shownText(field: Element): FieldText {
  const surface = surfaceOf(field);
  if (surface) return { text: drawnLines(surface).join("\n"), isDrawn: true };
  return { text: isNativeField(field) ? field.value : new FlatText(field).text };
}

export async function wholeText(field: Element): Promise<FieldText> {
  const text = await readCode(field);
  if (text) return { text };
  const shown = shownText(field);
  if (text === undefined) {
    return { ...shown, hasObjects: isEditingHost(field) && hasObjects(field) };
  }
  // An editor that is kept from hearing keys copies nothing, as an empty one does.
  return isEditingHost(field) && shown.text.trim() ? { ...shown, isDrawn: true } : { text };
}

/** Undefined if the element is no field, or one whose value may not be shown. `mustBeCode` takes only a code editor. */
export async function readField(handle: number, mustBeCode = false): Promise<FieldText | undefined> {
  const field = textFieldOf(elementOf(handle));
  if (!field || !isShown(field) || holdsSecret(field)) return undefined;
  if (!mustBeCode || surfaceOf(field)) return await wholeText(field);
  const text = await readCode(field);
  return text ? { text } : undefined;
}

/** Whether `putText` is needed, because input from the driver would be slow or be taken for typing. */
export function needsPaste(field: Element, text: string): boolean {
  if (field instanceof HTMLInputElement) return false;
  return text.split("\n").length > (field instanceof HTMLTextAreaElement ? MOST_TYPED_LINES : 1);
}

/** Replaces the selection as a paste would: no indentation is added, no bracket closed and no completion taken. */
export function putText(field: Element, text: string, form: PasteForm = "text"): void {
  if (!text) return void (pressIn(field, "Backspace") || document.execCommand("delete"));
  if (field instanceof HTMLTextAreaElement && !surfaceOf(field)) return putInTextArea(field, text);
  const isPlain = form === "text" || isInCode(getSelection()?.anchorNode ?? field);
  if (pasteInto(field, text, isPlain ? undefined : pastedHtml(field, text))) return;
  if (!closest(field, isEditingHost)) return putInTextArea(field, text);
  // The browser would put blocks inside a heading.
  const isInHeading = closest(
    getSelection()?.anchorNode ?? field,
    (one) => one instanceof HTMLHeadingElement,
  );
  if (isInHeading) document.execCommand("insertText", false, text);
  else document.execCommand("insertHTML", false, htmlOf(text, matches(field, "ul,ol") ? "li" : "div"));
}

export const isInCode = (node: Node) => closest(node, (one) => one.localName === "pre") !== undefined;

function putInTextArea(field: Element, whole: string): void {
  if (!(field instanceof HTMLTextAreaElement)) return;
  const { maxLength, value, selectionStart, selectionEnd } = field;
  const room = maxLength < 0 ? Infinity : maxLength - value.length + selectionEnd - selectionStart;
  const data = whole.slice(0, Math.max(0, room));
  const init = { bubbles: true, composed: true, inputType: "insertFromPaste", data };
  signal(SIGNALS.input);
  if (!field.dispatchEvent(new InputEvent("beforeinput", { ...init, cancelable: true }))) return;
  field.setRangeText(data, selectionStart, selectionEnd, "end");
  field.dispatchEvent(new InputEvent("input", init));
  field.dispatchEvent(new KeyboardEvent("keyup", { bubbles: true, composed: true, key: "Unidentified" }));
}

function pastedHtml(field: Element, text: string): string {
  const lasting = isPreformatted(getComputedStyle(field)) ? text : text.replace(/^ | $| (?= )/gm, "\u00a0");
  const html = htmlOf(lasting, "p");
  // Lines that are added to those of one paragraph, as in an address, stay in it.
  const paragraph = closest(getSelection()?.anchorNode ?? field, (one) => one.localName === "p");
  const hasLines = paragraph && getSelection()!.isCollapsed && new FlatText(paragraph).text.includes("\n");
  if (hasLines) return html.replace(/<\/p><p[^>]*>/g, "<br>");
  // An editor may take paragraphs with no attribute for plain text. That joins old text well, but loses empty lines.
  return field.textContent.trim() ? html : html.replaceAll("<p>", '<p style="">');
}

function htmlOf(text: string, tag: string): string {
  return text.split("\n").map((line) => {
    const block = document.createElement(tag);
    block.append(line || document.createElement("br"));
    if (/^\s|\s$|\s\s|\t/.test(line)) block.style.whiteSpace = "pre-wrap";
    return block.outerHTML;
  }).join("");
}
