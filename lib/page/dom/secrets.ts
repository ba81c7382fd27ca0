import { namesSecret, Secrets } from "../../policy/secrets.ts";
import { visibleText } from "../../view/escape.ts";
import { on } from "../probe/signals.ts";
import { labelsOf } from "./labels.ts";
import { untilMutation } from "./mutations.ts";
import { queryAll } from "./tree.ts";

type TextField = HTMLInputElement | HTMLTextAreaElement;

const SECRET_AUTOCOMPLETE = /(?:^|\s)(?:(?:current|new)-password|one-time-code|cc-[a-z-]+)(?:\s|$)/i;
/** Hidden in their field, but too ordinary to be hunted in other text: a month, a year, a name. */
const ORDINARY_VALUE = /cc-(?:exp|type|name|given|family|additional)/i;

/** Once secret, always secret: a "show password" button only changes the type. */
const marked = new WeakSet<Element>();
const known = new Set<string>();
let unreported: string[] = [];
const secrets = new Secrets();

/** Text as a reply would show it. Searches match only this, or they could be used to guess the rest. */
export const asShown = (text: string) => secrets.redact(visibleText(text));
export const secretSpans = secrets.spansIn;

/** For texts that were run together. False only if none would be redacted, however they are parted. */
export function mayHoldSecret(joined: string): boolean {
  return known.size > 0 || /\/\\?\/[^\s/?#"<>]+@/.test(joined) || secretSpans(joined).length > 0;
}

export function isSecretField(element: Element): boolean {
  if (marked.has(element)) return true;
  const tag = element.localName;
  if (element.hasAttribute("contenteditable") && isNamedSecret(element)) return true;
  if (tag !== "input" && tag !== "textarea" && tag !== "select") return false;
  const { type, value } = element as TextField;
  if (/^(hidden|checkbox|radio|submit|button|reset|image|file|range)$/.test(type)) return false;
  const isSecret = type === "password" ||
    SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") ||
    (tag !== "select" &&
      (isNamedSecret(element) || isCodeBox(element) || (value !== "" && isLabelledSecret(element)) ||
        (value.length > 5 && known.has(value))));
  if (isSecret) marked.add(element);
  return isSecret;
}

const isNamedSecret = untilMutation((field: Element) =>
  ["name", "id", "aria-label", "placeholder"].some((name) => namesSecret(field.getAttribute(name) ?? ""))
);

/** Known without a reading, since its copy may be read first. A text area's own text would be part of its label's. */
const isLabelledSecret = untilMutation((field: Element) =>
  field.localName === "input" && labelsOf(field).some((label) => namesSecret(label.textContent!.trim()))
);

/** One of the boxes that take a code a character each. Usually only the first says what they are for. */
const isCodeBox = untilMutation((field: Element): boolean => {
  if (field.getAttribute("maxlength") !== "1") return false;
  const groups = [field.parentElement, field.parentElement?.parentElement].map((
    group,
  ) => [...group?.querySelectorAll("input[maxlength='1']") ?? []]);
  return groups.some((boxes) =>
    (boxes.length >= 4 && boxes.length <= 8) ||
    boxes[0]?.matches("[autocomplete=one-time-code],[type=password]")
  );
});

/** For a field that is secret by its label, by the text before it, or because CSS draws it as dots. */
export function markIfSecret(field: Element, label: string): void {
  const drawnAsDots = /disc|circle|square/.test(
    getComputedStyle(field).getPropertyValue("-webkit-text-security"),
  );
  const before = label ? undefined : field.previousSibling?.textContent?.trim() ||
    (field.previousElementSibling ?? field.parentElement?.previousElementSibling)?.textContent;
  if (drawnAsDots || namesSecret(label) || (before && before.length < 60 && namesSecret(before))) {
    marked.add(field);
  }
}

export function markSecret(field: Element): void {
  marked.add(field);
}

export function isWorthHunting(field: Element): boolean {
  return field.localName !== "select" && !ORDINARY_VALUE.test(field.getAttribute("autocomplete") ?? "");
}

const allFields = untilMutation<void, TextField[]>(() =>
  queryAll("input:not([type=checkbox],[type=radio]),textarea,select,[contenteditable]")
);

/** The values that secret fields hold or held, each once, so that the server can hide their copies. */
export function takeNewSecrets(): string[] {
  takeInSecrets();
  const taken = unreported;
  unreported = [];
  return taken;
}

export function takeInSecrets(): void {
  for (const field of allFields()) if (isSecretField(field)) remember(field);
}

function remember(field: TextField): void {
  const value = field.value ?? field.textContent;
  if (!value || known.has(value) || !isWorthHunting(field)) return;
  known.add(value);
  secrets.add(value);
  unreported.push(value);
}

export function trackSecretFields(): void {
  new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (oldValue?.toLowerCase() === "password") marked.add(target as Element);
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  for (const name of ["focusin", "change"]) {
    on(globalThis, name, (event) => {
      const [field] = event.composedPath();
      if (field instanceof Element && isSecretField(field) && name === "change") remember(field as TextField);
    });
  }
}
