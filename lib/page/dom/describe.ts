import type { Item, Line } from "../../core/content.ts";
import { FlatText } from "../editors/flat-text.ts";
import { surfaceOf } from "../editors/surface.ts";
import { clueTo, columnHeaderOf } from "./clues.ts";
import { withoutHeld } from "./echoes.ts";
import { forNow } from "./mutations.ts";
import { accessibleName, collapse } from "./names.ts";
import { CHECKABLE_ROLES, isControl, isEditingHost, isNativeField, roleOf, takesText } from "./roles.ts";
import { cutShown, isMeantForSecrets, isSecretField, markFor, markIfSecret } from "./secrets.ts";
import { isChecked } from "./ticks.ts";
import { closest, focusedElement, isText, matches, standingQuery } from "./tree.ts";
import { lookOf, visibilityOfText } from "./visibility.ts";

/** An item that still knows its element. Without one it is shown with no index. */
export interface Control extends Omit<Item, "index"> {
  element?: Element;
  takesSecret?: true;
}

/** What the element itself adds to its context. */
export interface Identity {
  role: string;
  name: string;
}

export interface DomLine extends Line<Control> {
  /** The block that the line belongs to. */
  place: Element;
  /** It is in the site's header, menus or footer. */
  isInBar?: boolean;
}

const OPTIONS_SHOWN = 12;
/** Far more of an editor's text than a view shows as its value. */
const LONGEST_READ = 2_000;
const MEDIA_ROLES = new Set(["iframe", "canvas", "video", "audio", "img"]);

/** An action asks several times for the name of each control around it. */
const nameOf = forNow((element: Element) =>
  // An editor may end its name with the line that the caret is in.
  surfaceOf(element) ? accessibleName(element).replace(/ \d+$/, "") : accessibleName(element)
);

export function identify(element: Element, role = roleOf(element)): Identity {
  if (isControl(element, role) || MEDIA_ROLES.has(role)) return { role, name: nameOf(element) };
  // Anything else is known by its text, unless it is a container, whose text is free to change.
  return { role: "text", name: accessibleName(element, !isContainer(element)) };
}

function isContainer(element: Element): boolean {
  return element.childElementCount >= 12 || isScroller(element);
}

export function isScroller(element: Element): boolean {
  return !isControl(element) && /auto|scroll/.test(getComputedStyle(element).overflowY) &&
    element.scrollHeight > element.clientHeight;
}

export function describe(element: Element, role = roleOf(element)): Control {
  const identity = identify(element, role);
  const { name } = identity;
  const control: Control = { element, role: role === "heading" ? role : identity.role, name };
  if (role !== "link" && role !== "button") control.value = valueOf(element, role, name);
  else if (role === "button" && element.ariaHasPopup === "listbox") {
    control.value = captionBeyond(element, name);
  }
  control.states = statesOf(element, role);
  control.hint = hintOf(element, role, name);
  // An icon says more about a button than the header of its column does.
  if (!name && (isNativeField(element) || CHECKABLE_ROLES.has(role) || role === "button" && !control.hint)) {
    control.name = columnHeaderOf(element);
  }
  if (takesText(element) && isMeantForSecrets(element) && !isReadOnly(element)) control.takesSecret = true;
  for (const key of ["name", "value", "hint"] as const) control[key] = withoutHeld(control[key]);
  return control;
}

export function textOfField(element: Element): string {
  if (isNativeField(element)) return element.value;
  // An empty editor still holds a line break, and browsers keep typed spaces as no-break ones.
  const text = (element as HTMLElement).innerText.replace(/\n+$/, "").replaceAll("\u00a0", " ");
  return element.querySelector("p") ? text.replaceAll("\n\n", "\n") : text;
}

function valueOf(element: Element, role: string, name: string): string | undefined {
  if (CHECKABLE_ROLES.has(role)) return undefined;
  if (takesText(element)) markIfSecret(element, name);
  if (isSecretField(element)) return textOfField(element) ? markFor(element) : undefined;
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  }
  if (element instanceof HTMLInputElement && element.files) {
    return [...element.files].map((file) => file.name).join(", ") || undefined;
  }
  // An editor's hidden input holds at most the text around the caret.
  if (surfaceOf(element)) return undefined;
  if (isNativeField(element)) return element.value || undefined;
  if (isEditingHost(element)) return new FlatText(element, { most: LONGEST_READ }).text || undefined;
  if (role === "textbox" || role === "combobox") {
    const text = element instanceof HTMLElement ? withoutConcealed(element, textOfField(element)) : "";
    // The space around a drawn choice is only its markup's.
    return (role === "combobox" ? text.trim() : text) || undefined;
  }
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undefined;
}

/** An editor or a caption can hold styled text that nobody sees. */
function withoutConcealed(editor: Element, text: string): string {
  let shown = text;
  for (const part of [...editor.querySelectorAll("[style],[color],[class]")].slice(0, 40)) {
    const look = lookOf(part);
    for (const child of look ? part.childNodes : []) {
      if (isText(child) && child.data.trim() && visibilityOfText(child, look!) === "concealed") {
        shown = shown.replace(collapse(child.data), "");
      }
    }
  }
  return shown;
}

export function isDisabled(element: Element): boolean {
  return closest(element, (ancestor) => ancestor.getAttribute("aria-disabled") === "true") !== undefined ||
    closest(element, (ancestor) => ancestor.localName !== "fieldset" && matches(ancestor, ":disabled")) !==
      undefined;
}

const inertParts = standingQuery("[inert]");

/** A modal dialog escapes the inertness of what is around it. */
function isInert(element: Element): boolean {
  if (!inertParts().length) return false;
  const root = element.getRootNode();
  const holder = Element.prototype.closest.call(element, "[inert],:modal");
  if (holder) return holder.hasAttribute("inert");
  return root instanceof ShadowRoot && isInert(root.host);
}

export function isReadOnly(element: Element): boolean {
  return (element as HTMLInputElement).readOnly === true || element.getAttribute("aria-readonly") === "true";
}

function statesOf(element: Element, role: string): string[] | undefined {
  const states: string[] = [];
  // Most controls have none of these attributes, and one call tells so.
  const names = element.getAttributeNames();
  const stated = (name: string) => names.includes(name) ? element.getAttribute(name) : null;
  const isTrue = (name: string) => stated(name) === "true";
  // A menu that works by styles alone has a checkbox for its button.
  if (CHECKABLE_ROLES.has(role) || (role === "button" && (element as HTMLInputElement).checked)) {
    const checked = isChecked(element);
    if (checked) states.push(checked === "mixed" ? "mixed" : "checked");
  }
  if (isTrue("aria-pressed")) states.push("pressed");
  if (isTrue("aria-selected")) states.push("selected");
  if ((stated("aria-current") ?? "false") !== "false") states.push("current");
  const expanded = element.localName === "summary"
    ? String(element.parentElement?.hasAttribute("open"))
    : stated("aria-expanded");
  if (expanded) states.push(expanded === "true" ? "expanded" : "collapsed");
  else if (role === "menuitem" && /^(true|menu)$/.test(stated("aria-haspopup") ?? "")) {
    if (element.parentElement?.role !== "menubar") states.push("submenu");
  }
  if (isInert(element)) states.push("inert");
  if (isTrue("aria-disabled") || (role !== "link" && matches(element, ":disabled"))) states.push("disabled");
  if (role !== "link" && role !== "button") {
    if (isReadOnly(element)) states.push("readonly");
    if (element.hasAttribute("required") || isTrue("aria-required")) states.push("required");
    if (isTrue("aria-invalid") || matches(element, ":user-invalid")) states.push("invalid");
    if (takesText(element) && element === focusedElement()) states.push("focused");
    if (element instanceof HTMLMediaElement && !element.paused) states.push("playing");
  }
  return states.length ? states : undefined;
}

function hintOf(element: Element, role: string, name: string): string | undefined {
  if (element instanceof HTMLSelectElement) return isSecretField(element) ? undefined : optionsOf(element);
  if (isNativeField(element)) {
    if (matches(element, ":user-invalid") && !isSecretField(element)) return element.validationMessage;
    const placeholder = element.getAttribute("placeholder")?.trim();
    if (placeholder && placeholder.length > 1 && !element.value && !name.includes(placeholder)) {
      return cutShown(placeholder, 80);
    }
  }
  if (role === "slider") {
    const bound = (end: string) => element.getAttribute(end) ?? element.getAttribute(`aria-value${end}`);
    return `${bound("min") ?? 0} to ${bound("max") ?? 100}`;
  }
  if (isNativeField(element)) return undefined;
  if (!name) return takesText(element) || role === "combobox" ? undefined : clueTo(element);
  // A person goes by the caption, which a label may contradict.
  const hasCaption = role === "link" || (role === "button" && element.ariaHasPopup !== "listbox");
  return hasCaption && element.hasAttribute("aria-label") ? captionBeyond(element, name) : undefined;
}

/** What a control shows, unless its name says that too. */
function captionBeyond(element: Element, name: string): string | undefined {
  const caption = element instanceof HTMLElement ? collapse(element.innerText) : "";
  const isNews = /[\p{L}\p{N}]/u.test(caption) && !name.toLowerCase().includes(caption.toLowerCase());
  return isNews && cutShown(collapse(withoutConcealed(element, caption)), 80) || undefined;
}

function optionsOf({ options }: HTMLSelectElement): string {
  const labels = Iterator.from(options).filter((option) => !option.hidden).take(OPTIONS_SHOWN).map((option) =>
    option.label
  ).toArray();
  return labels.join(" | ") +
    (options.length > OPTIONS_SHOWN ? ` | +${options.length - OPTIONS_SHOWN} more` : "");
}
