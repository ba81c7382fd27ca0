import { Secrets } from "../../policy/secrets.ts";
import { on } from "../probe/signals.ts";
import { untilMutation } from "./mutations.ts";
import { queryAll } from "./tree.ts";

type TextField = HTMLInputElement | HTMLTextAreaElement;

const SECRET_AUTOCOMPLETE = /(?:^|\s)(?:(?:current|new)-password|one-time-code|cc-[a-z-]+)(?:\s|$)/i;
const SECRET_NAME = new RegExp(
  "(?:^| )(?:pass ?(?:word|code|phrase)|passwd|pwd|pin|t?otp|2fa|mfa|cv[cv]2?|csc|" +
    "(?:one time|verification|security|authentication|sms) code|(?:credit )?card ?(?:number|no|num)|cc ?(?:number|num))" +
    "(?! (?:hint|length|strength|policy|code))(?: |$)",
);
/** Hidden in their field, but too ordinary to be hunted in other text: a month, a year, a name. */
const ORDINARY_VALUE = /cc-(?:exp|type|name|given|family|additional)/i;

/** Once secret, always secret: a "show password" button only changes the type. */
const marked = new WeakSet<Element>();
const known = new Set<string>();
let unreported: string[] = [];
const secrets = new Secrets();

/** Text as a reply would show it. Searches match only this, or they could be used to guess the rest. */
export const asShown = secrets.redact;

export function isSecretField(element: Element): boolean {
  if (marked.has(element)) return true;
  const tag = element.localName;
  if (tag !== "input" && tag !== "textarea" && tag !== "select") return false;
  const { type, value } = element as TextField;
  if (/^(hidden|checkbox|radio|submit|button|reset|image|file|range)$/.test(type)) return false;
  const isSecret = type === "password" ||
    SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") ||
    (tag === "input" && (isNamedSecret(element) || (value.length > 5 && known.has(value))));
  if (isSecret) marked.add(element);
  return isSecret;
}

const isNamedSecret = untilMutation((field: Element) => {
  const words = ["name", "id", "aria-label", "placeholder"].map((name) => field.getAttribute(name) ?? "")
    .filter((text) => text.length < 40).join(" ").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase()
    .replace(/[^a-z\d]+/g, " ");
  return SECRET_NAME.test(words);
});

/** For a field that is secret by its label or because CSS draws it as dots. */
export function markIfSecret(field: Element, label: string, style: CSSStyleDeclaration): void {
  const drawnAsDots = /disc|circle|square/.test(style.getPropertyValue("-webkit-text-security"));
  if (
    drawnAsDots || (label.length < 40 && SECRET_NAME.test(label.toLowerCase().replace(/[^a-z\d]+/g, " ")))
  ) {
    marked.add(field);
  }
}

export function isWorthHunting(field: Element): boolean {
  return field.localName !== "select" && !ORDINARY_VALUE.test(field.getAttribute("autocomplete") ?? "");
}

const allFields = untilMutation<void, TextField[]>(() =>
  queryAll("input:not([type=checkbox],[type=radio]),textarea,select")
);

export function secretFields(): TextField[] {
  return allFields().filter(isSecretField);
}

/** The values that secret fields hold or held, each once, so that the server can hide their copies. */
export function takeNewSecrets(): string[] {
  for (const field of secretFields()) remember(field);
  const taken = unreported;
  unreported = [];
  return taken;
}

function remember(field: TextField): void {
  if (!field.value || known.has(field.value) || !isWorthHunting(field)) return;
  known.add(field.value);
  secrets.add(field.value);
  unreported.push(field.value);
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
