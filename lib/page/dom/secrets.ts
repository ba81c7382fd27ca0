import { mayPrintSecret } from "../../policy/printed.ts";
import { credentialSpans, type Span, spansOver, withRedacted } from "../../policy/redaction.ts";
import { kindNamed, namesSecret, type SecretKind } from "../../policy/secret-words.ts";
import { type FoundSecret, Secrets } from "../../policy/secrets.ts";
import { visibleText } from "../../view/escape.ts";
import { on } from "../probe/signals.ts";
import { heldSpans, hideWhereAlone, watchForEchoes } from "./echoes.ts";
import { labelsOf } from "./labels.ts";
import { untilMutation } from "./mutations.ts";
import { newlyPrinted, noteChange } from "./printed.ts";
import { foreignVersion, offerForReview, reviewed } from "./review.ts";
import { standingQuery } from "./tree.ts";

type TextField = HTMLInputElement | HTMLTextAreaElement;

const SECRET_AUTOCOMPLETE = /(?:^|\s)(?:(?:current|new)-password|one-time-code|cc-[a-z-]+)(?:\s|$)/i;
/** Hidden in their field, but too ordinary to be hunted in other text: a month, a year, a name. */
const ORDINARY_VALUE = /cc-(?:exp|type|name|given|family|additional)/i;

/** A field that says it is for these is not for a secret, whatever its label mentions. */
const FOR_NO_SECRET =
  "[type=email],[type=search],[type=url],[type=date],[autocomplete=username],[autocomplete=email],[name=name]";

/** A field with a list of its own claims to be for a new password only to keep the browser's suggestions away. */
const AVOIDS_AUTOFILL = "[autocomplete=new-password]:is([role=combobox],[aria-autocomplete=list])";

/** Once secret, always secret: a "show password" button only changes the type. */
const marked = new WeakSet<Element>();
/** Those that the site itself made for secrets, as opposed to those that only hold one or stand after the word. */
const meantForSecrets = new WeakSet<Element>();
const typedInto = new WeakSet<Element>();
/** True for a field that was seen empty, until it gets input, as from a password manager. */
const isUntouched = new WeakMap<Element, boolean>();
const lastValues = new WeakMap<Element, string>();
const known = new Set<string>();
let unreported: FoundSecret[] = [];
let lastSpreadState = "";
const secrets = new Secrets();

export let copiesLearned = 0;

/** Whether the page prints a key for an authenticator app, which it may also show as a QR code. */
export let showsSeed = false;

/** Text as a reply would show it. Searches match only this, or they could be used to guess the rest. */
export function asShown(text: string): string {
  const visible = visibleText(text);
  return withRedacted(visible, secretSpans(visible));
}

/** Secrets go first, since a cut could leave a part that is too short to be recognized. */
export function cutShown(text: string, longest: number): string {
  return text.length > longest ? asShown(text).slice(0, longest) : text;
}

export function secretSpans(text: string, isJoined = false): Span[] {
  offerForReview(text, isJoined);
  return secrets.spansIn(text).concat(heldSpans(text));
}

/** Where texts that were run together hold copies of known values. */
export function copySpans(joined: string): Span[] {
  offerForReview(joined, true);
  return secrets.copiesIn(joined);
}

/** Grows whenever there is more to hide. 0 while neither the agent nor the server knows a secret. */
export function knowledgeOfSecrets(): number {
  return secrets.version + foreignVersion;
}

/** For texts that were run together. False only if none would be redacted, however they are parted. */
export function mayHoldSecret(joined: string): boolean {
  return knowledgeOfSecrets() > 0 || /\/\\?\/[^\s/?#"<>]+@/.test(joined) || mayPrintSecret(joined) ||
    credentialSpans(joined).length > 0;
}

export function isSecretField(element: Element): boolean {
  if (marked.has(element)) return true;
  const tag = element.localName;
  if (element.hasAttribute("contenteditable") && kindByAttribute(element)) return true;
  if (tag !== "input" && tag !== "textarea" && tag !== "select") return false;
  const { type, value } = element as TextField;
  if (/^(hidden|checkbox|radio|submit|button|reset|image|file|range)$/.test(type)) return false;
  const isMeant = type === "password" ||
    (SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") &&
      !element.matches(AVOIDS_AUTOFILL)) ||
    (tag !== "select" && !element.matches(FOR_NO_SECRET) &&
      (kindByAttribute(element) || isCodeBox(element) || (value !== "" && kindByLabel(element))));
  if (isMeant) markMeant(element);
  // A page may show a password by putting it into another field.
  else if (tag !== "select" && known.has(value) && secrets.copiesIn(value).length) marked.add(element);
  return marked.has(element);
}

/** Whether a secret may be filled in by name. Text near a field does not count, since anyone may have written it. */
export function isMeantForSecrets(field: Element): boolean {
  return isSecretField(field) && meantForSecrets.has(field) && isWorthHunting(field);
}

/** What a reply shows for the value of a secret field. */
export function markFor(field: Element): string {
  remember(field as TextField);
  return secrets.markOf((field as TextField).value ?? "");
}

function markMeant(field: Element): void {
  marked.add(field);
  meantForSecrets.add(field);
}

const kindByAttribute = untilMutation((field: Element) =>
  firstKind(["aria-label", "placeholder", "name", "id"].map((name) => field.getAttribute(name) ?? ""))
);

/** Known without a reading, since its copy may be read first. A text area's own text would be part of its label's. */
const kindByLabel = untilMutation((field: Element) =>
  firstKind(
    labelsOf(field).filter((label) => field.localName === "input" || !label.contains(field)).map((label) =>
      label.textContent!.trim()
    ),
  )
);

function firstKind(labels: string[]): SecretKind | undefined {
  return labels.values().map((label) => label ? kindNamed(label) : undefined).find(Boolean);
}

/** One of the boxes that take a code a character each. Usually only the first says what they are for. */
function isCodeBox(field: Element): boolean {
  return field.getAttribute("maxlength") === "1" && codeBoxesOf(field).length > 0;
}

export const codeBoxesOf = untilMutation((field: Element): HTMLInputElement[] => {
  const groups = [field.parentElement, field.parentElement?.parentElement].map((
    group,
  ) => [...group?.querySelectorAll<HTMLInputElement>("input[maxlength='1']") ?? []]);
  return groups.findLast((boxes) =>
    (boxes.length >= 4 && boxes.length <= 8) ||
    boxes[0]?.matches("[autocomplete=one-time-code],[type=password]")
  ) ?? [];
});

/** For a field that is secret by its label, by the text before it, or because CSS draws it as dots. */
export function markIfSecret(field: Element, label: string): void {
  const drawnAsDots = /disc|circle|square/.test(
    getComputedStyle(field).getPropertyValue("-webkit-text-security"),
  );
  const before = label ? undefined : field.previousSibling?.textContent?.trim() ||
    (field.previousElementSibling ?? field.parentElement?.previousElementSibling)?.textContent;
  if (field.matches(FOR_NO_SECRET) && !drawnAsDots) return;
  if (drawnAsDots || namesSecret(label)) markMeant(field);
  else if (before && before.length < 60 && namesSecret(before)) marked.add(field);
}

export function markSecret(field: Element): void {
  marked.add(field);
}

export function isWorthHunting(field: Element): boolean {
  return field.localName !== "select" && !ORDINARY_VALUE.test(field.getAttribute("autocomplete") ?? "");
}

const allFields = standingQuery<TextField>(
  "input:not([type=checkbox],[type=radio]),textarea,select,[contenteditable]",
);

/** The secrets that the page holds or held, each once, so that the server can hide their copies. */
export function takeNewSecrets(): FoundSecret[] {
  takeInSecrets();
  const taken = unreported;
  unreported = [];
  return taken;
}

export function takeInSecrets(): void {
  for (const field of allFields()) {
    if (isSecretField(field)) remember(field);
    else if (field.value && lastValues.get(field) !== field.value && isPagesOwn(field)) {
      lastValues.set(field, field.value);
      noteChange(field);
    }
  }
  if (knowledgeOfSecrets()) markSpreadCopies();
  for (const value of newlyPrinted((field) => isPagesOwn(field) && !marked.has(field) ? field.value : "")) {
    rememberPrinted(value);
    if (secrets.isOrdinary(value)) hideWhereAlone(value);
  }
}

/** A page may show a secret in a row of fields, a part in each. */
function markSpreadCopies(): void {
  const fields = allFields().filter(({ value, type }) => value && /^(text|textarea|tel|number)$/.test(type));
  const values = fields.map(({ value }) => value);
  const state = [knowledgeOfSecrets(), ...values].join("\n");
  if (state === lastSpreadState) return;
  lastSpreadState = state;
  for (const [at, spans] of spansOver(values, copySpans)) {
    if (spans.length > secrets.copiesIn(values[at]!).length) marked.add(fields[at]!);
  }
}

/** Takes in secrets that this origin has held. */
export function learnSecrets(told: FoundSecret[]): void {
  for (const { value, name } of told) {
    if (name) secrets.addPrinted(value, undefined, name);
    secrets.add(value, { isTelling: true });
  }
}

/** Takes in the places of copies in a review. Returns whether any was unknown. */
export function learnCopies(id: number, spans: Span[]): boolean {
  const { version } = secrets;
  learnSecrets(
    reviewed(id, spans).map(([copy, mark]) => ({
      // Where a short copy has line breaks, they part texts, and are not the secret's.
      value: copy.length < 300 ? copy.replaceAll("\n", "") : copy,
      name: mark?.match(/secret-\d+/)?.[0],
    })),
  );
  copiesLearned += secrets.version - version;
  return secrets.version !== version;
}

/** The short or common values in secret fields, which the server cannot hunt in all text. */
export function heldValues(): string[] {
  return known.size
    ? allFields().filter((field) => marked.has(field) && isWorthHunting(field)).map(({ value }) =>
      value?.trim()
    )
      .filter((value) => value && secrets.isOrdinary(value))
    : [];
}

function isPagesOwn(field: TextField): boolean {
  return !typedInto.has(field) && /^(text|textarea|password|url)$/.test(field.type);
}

function remember(field: TextField): void {
  const value = field.value ?? field.textContent;
  if (!value) isUntouched.set(field, true);
  if (!value || known.has(value) || !isWorthHunting(field)) return;
  // A password in a field that can be edited may be the person's, which their browser filled in.
  const isIssued = field.readOnly || field.disabled || isGenerated(field) ||
    /key|token|recovery|access/.test(kindByLabel(field) ?? kindByAttribute(field) ?? "");
  if (isIssued && isPagesOwn(field) && !/^[*•●]+$/.test(value)) return rememberPrinted(value);
  known.add(value);
  secrets.add(value, { field: field.name });
  unreported.push({ value, field: field.name });
}

/** A page that makes up a password puts it into an empty field, and shows it in plain text. */
function isGenerated(field: TextField): boolean {
  if (!isUntouched.get(field)) return false;
  const holders = allFields().filter(({ value }) => value === field.value);
  return holders.some(({ type }) => type === "text") &&
    holders.every((holder) =>
      isPagesOwn(holder) && !holder.matches(":autofill,[autocomplete~=current-password]")
    );
}

export function rememberPrinted(value: string): void {
  if (known.has(value)) return;
  const name = `~${crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36)}`;
  known.add(value);
  secrets.addPrinted(value, undefined, name);
  unreported.push({ value, name });
  showsSeed ||= /^[a-z2-7]{16,}=*$/i.test(value.replaceAll(" ", ""));
}

export function trackSecretFields(): void {
  new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (oldValue?.toLowerCase() === "password") markMeant(target as Element);
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  for (const name of ["focusin", "input", "change"]) {
    on(globalThis, name, (event) => {
      const [field] = event.composedPath();
      if (!(field instanceof Element)) return;
      if (name === "input" && (event.isTrusted || event instanceof InputEvent)) typedInto.add(field);
      if (name === "input") isUntouched.set(field, false);
      if (!isSecretField(field)) return;
      if (name === "change") remember(field as TextField);
      const isOrdinary = name === "input" && field instanceof HTMLInputElement &&
        secrets.isOrdinary(field.value);
      if (isOrdinary && isWorthHunting(field)) watchForEchoes(field);
    });
  }
}
