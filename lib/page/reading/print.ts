// Prepares the page for printing, and puts it back.
import { redactUrls, type Span, spansWithin, withRedacted } from "../../policy/redaction.ts";
import { describe } from "../dom/describe.ts";
import { echoHolders } from "../dom/echoes.ts";
import { holderOf } from "../dom/fragments.ts";
import { unobserved } from "../dom/mutations.ts";
import { isNativeField, roleOf } from "../dom/roles.ts";
import { isSecretField } from "../dom/secrets.ts";
import { allRoots, isText, parentOf, queryAll } from "../dom/tree.ts";
import { elementOf, handleOf } from "../identity/handles.ts";
import { qrCodes } from "./picture.ts";

/** Something that reaches the PDF: a text, a field's value or a link's address. */
interface Piece {
  node: Text | Element;
  text: string;
  start: number;
}

/** An element's wrappers must neither clip it nor leave room for what is hidden. */
const AS_WRAPPER = "visibility:hidden; position:static; overflow:visible; height:auto; min-height:0; " +
  "max-height:none; transform:none; contain:none; margin:0; padding:0; border:0; grid-template:none";
const AS_WHOLE =
  "visibility:visible; position:relative; inset:auto; overflow:visible; max-height:none; transform:none";
/** If the server never comes back, the page is put back all the same. */
const LIFETIME_MS = 45_000;

let pieces: Piece[] = [];
const undo: (() => void)[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;

/** All text that printing could write. The server finds the secrets in it, since it knows other pages' too. */
export function printedText(): { text: string; frames: number[] } {
  pieces = [];
  const parts: string[] = [];
  let start = 0;
  let holder: Element | null = null;
  const add = (node: Piece["node"], text: string, within: Element | null) => {
    // Neighbours in one block read as one word, as highlighted code does.
    if (!within || within !== holder) start += (parts.push("\n"), 1);
    holder = within;
    pieces.push({ node, text, start });
    start += (parts.push(text), text.length);
  };
  for (const root of allRoots()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode as Text;
      if (!/^(script|style|title|textarea)$/.test(node.parentElement?.localName ?? "")) {
        add(node, node.data, holderOf(node));
      }
    }
  }
  for (const element of queryAll("a[href],input,textarea,select")) {
    if (!isNativeField(element)) add(element, String((element as HTMLAnchorElement).href), null);
    else if (holdsSecret(element)) hide(element);
    else add(element, element.value, null);
  }
  for (const editor of queryAll("[contenteditable]")) if (holdsSecret(editor)) hide(editor);
  [...qrCodes(), ...echoHolders()].forEach(hide);
  const frames = queryAll("iframe,frame,object,embed").filter((frame) =>
    (frame.localName.endsWith("frame") || roleOf(frame) === "iframe") && frame.checkVisibility()
  );
  return { text: parts.join(""), frames: frames.map((frame) => handleOf(frame)) };
}

/** Describing a field is what finds those that only the text before them gives away. */
function holdsSecret(field: Element): boolean {
  return describe(field).value !== undefined && isSecretField(field);
}

/** `spans` are places in the latest `printedText`. */
export function withholdFromPrint(spans: Span[]): void {
  for (const { node, text, start } of spans.length ? pieces : []) {
    const own = spansWithin(spans, start, text.length);
    if (!own.length) continue;
    const element = isText(node) ? parentOf(node)! : node;
    // An editor would take a changed text for the person's edit.
    if (isNativeField(element) || (element as HTMLElement).isContentEditable) hide(element);
    else if (isText(node)) replace(() => node.data, (data) => node.data = data, withRedacted(text, own));
    else {
      const shown = redactUrls(withRedacted(text, own));
      replace(() => node.getAttribute("href")!, (href) => node.setAttribute("href", href), shown);
    }
  }
  pieces = [];
}

export function hideFromPrint(handle: number): void {
  hide(elementOf(handle));
}

/** Leaves the rest of the document off the paper. */
export function printOnly(handle: number): void {
  const target = elementOf(handle);
  styleForPrint(
    target,
    (self) => [[self, AS_WHOLE + (target.localName === "iframe" ? "" : "; height:auto")]],
  );
  for (let inner = target; inner !== document.documentElement;) {
    const outer = inner.parentElement ?? (inner.getRootNode() as ShadowRoot).host;
    styleForPrint(inner, (self) => [[self.replace(/:nth-child\(\d+\)$/, ":not($&)"), "display:none"]]);
    styleForPrint(outer, (self) => [[self, AS_WRAPPER]]);
    inner = outer;
  }
}

export function restoreAfterPrint(): void {
  clearTimeout(timer);
  for (const step of undo.splice(0).reverse()) step();
}

/** What is not painted is not in the PDF. */
function hide(element: Element): void {
  styleForPrint(element, (self) => [[`${self}, ${self} *`, "visibility:hidden; transition:none"]]);
}

function replace(read: () => string, write: (text: string) => void, shown: string): void {
  const before = read();
  unobserved(() => write(shown));
  // The page may have written something newer meanwhile.
  addUndo(() => read() === shown && unobserved(() => write(before)));
}

/** An adopted sheet changes no node, and nothing on screen. A layer's important rules outrank the page's. */
function styleForPrint(element: Element, rulesFor: (selector: string) => [string, string][]): void {
  const root = element.getRootNode() as Document | ShadowRoot;
  const rules = rulesFor(selectorOf(element)).map(([selector, style]) =>
    `${selector} { ${style.replaceAll(";", " !important;")} !important }`
  );
  const sheet = new CSSStyleSheet({ media: "print" });
  sheet.replaceSync(`@layer noracu { ${rules.join("\n")} }`);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  addUndo(() => root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet));
}

function selectorOf(element: Element): string {
  if (element === document.documentElement) return ":root";
  const position = [...element.parentNode!.children].indexOf(element) + 1;
  return `${element.parentElement ? selectorOf(element.parentElement) : ":host"} > :nth-child(${position})`;
}

function addUndo(step: () => void): void {
  if (!undo.length) timer = setTimeout(restoreAfterPrint, LIFETIME_MS);
  undo.push(step);
}
