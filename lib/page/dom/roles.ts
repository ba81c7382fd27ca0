import { PDF_TYPE } from "../protocol.ts";

/** Roles that get an index. */
const CONTROL_ROLES = new Set(
  ("button link checkbox radio switch textbox searchbox combobox slider spinbutton option tab treeitem " +
    "menuitem menuitemcheckbox menuitemradio").split(" "),
);

const INPUT_ROLES: Record<string, string> = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  file: "file",
  color: "color",
  date: "date",
  time: "time",
  month: "month",
  week: "week",
  "datetime-local": "datetime",
};

const TAG_ROLES = new Map(Object.entries({
  button: "button",
  summary: "button",
  option: "option",
  textarea: "textbox",
  iframe: "iframe",
  frame: "iframe",
  canvas: "canvas",
  video: "video",
  audio: "audio",
  img: "img",
  progress: "progressbar",
  meter: "meter",
  dialog: "dialog",
  table: "table",
  tr: "row",
  td: "cell",
  th: "columnheader",
  ul: "list",
  ol: "list",
  li: "listitem",
  article: "article",
  nav: "navigation",
  main: "main",
  form: "form",
  fieldset: "group",
  output: "status",
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, "heading"])),
}));

/** The ARIA role, with a plainer word where ARIA has none. Empty for an element without one. */
export function roleOf(element: Element): string {
  const native = nativeRole(element);
  const stated = element.getAttribute("role")?.trim().split(/\s/, 1)[0]?.toLowerCase();
  if (native === "iframe" || (!stated && native !== "listitem")) return native;
  // Any other word could hide a real control, or put the page's own text where a role stands.
  if (stated && CONTROL_ROLES.has(stated)) return wrapsNativeBox(element, stated) ? "" : stated;
  if (isControlRole(native)) return native;
  // Some menus give the entry that opens a submenu no role of its own.
  const opensSubmenu = element.hasAttribute("aria-haspopup") && element.parentElement?.role === "menu";
  return opensSubmenu ? "menuitem" : stated || native;
}

/** Of a checkbox inside a checkbox, the real one is the one that takes the focus. */
function wrapsNativeBox(element: Element, role: string): boolean {
  return /^(checkbox|radio|switch)$/.test(role) && !element.hasAttribute("tabindex") &&
    element.localName !== "button" &&
    element.querySelector(":scope > input:is([type=checkbox],[type=radio]):not([tabindex='-1'],[hidden])")
        ?.checkVisibility() === true;
}

function nativeRole(element: Element): string {
  const tag = element.localName;
  if (tag === "a" || tag === "area") return element.hasAttribute("href") ? "link" : "";
  if (tag === "input") return INPUT_ROLES[(element as HTMLInputElement).type] ?? "textbox";
  if (tag === "select") return (element as HTMLSelectElement).multiple ? "listbox" : "combobox";
  if (tag === "embed" || tag === "object") return showsDocument(element) ? "iframe" : "";
  const role = TAG_ROLES.get(tag) ?? "";
  return /^(|heading|cell|listitem)$/.test(role) && isEditingHost(element) ? "textbox" : role;
}

/** Whether the browser shows it in a frame. A PDF's own document may consist of such an element. */
function showsDocument(element: Element): boolean {
  const { type, src, data, contentWindow } = element as HTMLEmbedElement & HTMLObjectElement;
  return document.contentType !== PDF_TYPE &&
    (Boolean(contentWindow) || type === PDF_TYPE || /\.pdf($|[?#])|^blob:/i.test(src ?? data) ||
      (element.localName === "embed" && (/html|svg/.test(type) || /\.(x?html?|svg)($|[?#])/i.test(src))));
}

function isControlRole(role: string): boolean {
  return CONTROL_ROLES.has(role) || /^(file|color|date|time|month|week|datetime)$/.test(role);
}

export function isControl(element: Element, role = roleOf(element)): boolean {
  return role !== "" && (isControlRole(role) || element.localName === "select");
}

export function isEditingHost(element: Element): boolean {
  if (element === document.body && document.designMode === "on") return true;
  return element.hasAttribute("contenteditable") && (element as HTMLElement).isContentEditable &&
    !element.parentElement?.isContentEditable;
}

export type NativeField = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export function isNativeField(element: Element): element is NativeField {
  const tag = element.localName;
  return tag === "input" || tag === "textarea" || tag === "select";
}

/** A select whose options are drawn in the page. */
export function isListBox(element: Element | null): boolean {
  return element instanceof HTMLSelectElement && (element.multiple || element.size > 1);
}

const TYPED_INPUTS = new Set(["text", "search", "email", "url", "tel", "password", "number"]);

/** Whether keys that reach the element become its text. */
export function takesText(element: Element): boolean {
  if (element.localName === "input") return TYPED_INPUTS.has((element as HTMLInputElement).type);
  return element.localName === "textarea" || (element as HTMLElement).isContentEditable === true ||
    Boolean((element as { editContext?: unknown }).editContext);
}

export const CHECKABLE_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
export const DIALOG_ROLES = new Set(["dialog", "alertdialog"]);
export const CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);

/** Finds everything that `isControl` can accept, and a little more. */
export const CONTROL_SELECTOR = "a[href],button,input,select,textarea,summary,[role],[contenteditable]";
