// Finds secrets in text by what stands before them. The vaguer the label, the more a value must look like a secret.
import { hasPlainForm } from "./plain-forms.ts";
import { isRandom, UUID } from "./random.ts";
import type { Span } from "./redaction.ts";
import { mayMentionSecret, type Mention, mentionsIn, type SecretKind } from "./secret-words.ts";

/** How far after its label a secret is looked for. */
export const LABEL_REACH = 400;
const MOST_LINES_BETWEEN = 4;

/** Between a label and its value: a colon, an equals sign, "is", a bracket, or just space. */
const JOINT = new RegExp(
  String
    .raw`^(?: ?\([^()\n]{1,30}\)(?=\s*[:：\n]))?["'\]*]*\s*(?:(?:is|es|ist|lautet|est|é|è|(?:[a-z ]{0,12}(?:set|changed) )?to|は|为|是)(?![a-z]))?` +
    String.raw`\s*(?:=>|[:：=|(（—-](?!-))?\s*["'“«「\x60*]*(?:(?:Bearer|Basic) )?`,
  "i",
);
const GROUPS = String.raw`(?:[A-Za-z\d]{4} ){3,}[A-Za-z\d]{4}(?![\w-])`;
const WORD = String.raw`[\w+/=~-](?:[\w+/=~-]|[.:|$](?=[\w+/]))*`;
const VALUE = new RegExp(`${GROUPS}|${WORD}`, "g");
const KEY_AT_START = new RegExp(`^(?:${GROUPS}|${WORD})`);
const PASSWORD_AT_START = new RegExp(String.raw`^(?:${GROUPS}|[^\s"'\x60<>]*[^\s"'\x60<>.,;)”»」。\\])`);
const CODE_AT_START = new RegExp(String.raw`^(?:\d{3,4}(?: \d{3,4})+(?!\w)|${GROUPS}|${WORD})`);
const QUOTED = /^(["'`])((?:(?!\1)\S){1,200})\1/;
const DIGITS_AT_START = { pin: /^\d{3,8}(?![\w/-]|[.,:]\d)/, card: /^\d(?:[ -]?\d){12,18}(?!\d)/ };
const TYPED_CODE = /^[A-Z\d]{2,12}(?:-[A-Z\d]{3,8})*$/;
/** "The token check broke in …" */
const CITED_COMMIT = / (?:in|by|since|from|after|before) [\da-f]{40}$/;
const RECOVERY_CODE = /^(?:[a-z\d]{4,8}(?:-[a-z\d]{4,8})+|[a-z\d]{8,32}|\d{4} \d{4}(?: \d{4})?)$/i;
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)+[\w+/=]{40}(?:[\w+/=\s]|\\n)*(?:-----END [A-Z ]+-----)?/g;
const AUTHORIZATION = /\b(?:Bearer|Basic|[Aa]uthorization: token) ([\w+/=.~-]{16,})/g;
const JSON_WEB_TOKEN = /\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}/g;

const PHRASE_WORD = String.raw`(?:\d\d?\.?\s?)?[a-z]{3,8}`;
/** On one line, or else in rows. Its words may be numbered. */
const PHRASE = new RegExp(
  String.raw`(?<=^|\n)(?:(?:${PHRASE_WORD} ){11,23}|(?:${PHRASE_WORD}\s){11,23})${PHRASE_WORD}(?=\n|$)`,
);
/** Many languages put the adjective last: "Contraseña temporal:". */
const ADJECTIVE = /^ \p{L}{3,15}(?= ?[:：])/u;
/** What follows these is a method or a product, whose name may look like a password. */
const METHOD = /^ (?:hash|algorithm|enc(?:od|rypt)|polic|manager|scheme|stor(?:e|age))/i;
const POSSESSIVE = /^\s*(?:your|ihre?|deine?|votre|su|tu|seu|sua|il tuo|uw|je|twój|ваш)\s/i;
/** Addresses, dates, versions, code, and what stands in for a secret in instructions. */
export const NO_SECRET =
  /:\/\/|^0x[\da-f]{40}$|^[~$[{%]|^\/(?:[a-z]{2,12}\/|(?![a-z\d+/]{23,}=*$))|@[\w-]+\.[a-z]{2,}$|^\d{1,4}[./-]\d\d?[./-]\d|x{4}|[*•●…]{3}|your|example|^[\w.]+[([]|^[a-z_]{2,}\.[a-z_]{2,}\.[\w.]+$|^[a-z_]\w*(?:\.[a-z_]{2,}\d?)+$/i;
/** A label for something that only identifies. */
const IDENTIFIER = new RegExp(
  String
    .raw`(?:(?<![a-z])(?:ids?|u?uid|commit|parent|tree|sha-?\d*|md5|hash|checksum|digest|fingerprint|revision|version|name|order|invoice|` +
    String.raw`reference|number|no|serial|public key|publishable key|site key)|#|名)[\s:：=|("'.#]*$`,
  "i",
);

/** Where the text prints secrets. Lines count: a label may stand on the line before its value. */
export function printedSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const mention of mentionsIn(text)) {
    const listed = mention.kind === "recovery" ? listedCodes(text, mention) : [];
    const one = listed.length ? undefined : labelledValue(text, mention) ?? announcedValue(text, mention);
    spans.push(...listed, ...[one, phraseAfter(text, mention)].filter((span) => span !== undefined));
  }
  if (!/Bearer |Basic |: token |eyJ|-----BEGIN/.test(text)) return spans;
  for (const { 0: whole, 1: value, index } of text.matchAll(AUTHORIZATION)) {
    if (isRandom(value!)) spans.push([index + whole.length - value!.length, index + whole.length]);
  }
  for (const format of [JSON_WEB_TOKEN, PRIVATE_KEY]) {
    for (const { 0: key, index } of text.matchAll(format)) spans.push([index, index + key.trimEnd().length]);
  }
  return spans;
}

/** For texts that were run together. False only if `printedSpans` would find nothing, however they are parted. */
export function mayPrintSecret(joined: string): boolean {
  return mayMentionSecret(joined) || /Bearer |Basic |eyJ/.test(joined);
}

/** The value right after its label: `API key: …`, `PASSWORD=…`, or a heading and the line under it. */
function labelledValue(text: string, { kind, start, end }: Mention): Span | undefined {
  const after = text.slice(end, end + 80);
  const mayFollow = kind === "password" && JOINT.exec(after)![0] === " " && !METHOD.test(after);
  const word = mayFollow ? ADJECTIVE.exec(after)?.[0] ?? "" : "";
  const adjective = IDENTIFIER.test(word) ? "" : word;
  const joint = JOINT.exec(after.slice(adjective.length))![0];
  const from = end + adjective.length + joint.length;
  const rest = text.slice(from, from + 4_000);
  if (!joint && !/[^\0-\u2e7f]/.test(text[end - 1]!)) return undefined;
  // A one-time code is sent to be read, and is worth nothing minutes later.
  if (kind === "code") return undefined;
  if (kind === "pin" || kind === "card") {
    const digits = DIGITS_AT_START[kind].exec(rest)?.[0];
    const isVerb = text.slice(start, end).toLowerCase() === "pin" && text[end - 1] !== "N" && !joint.trim();
    return digits && !isVerb ? [from, from + digits.length] : undefined;
  }
  if (kind === "setting") return generatedValue(rest, from);
  const form = kind === "password" ? PASSWORD_AT_START : kind === "access" ? CODE_AT_START : KEY_AT_START;
  const found = form.exec(rest)?.[0];
  // In an address or a form's body, the next parameter follows.
  const head = joint === "=" ? found?.replace(/&[\w%.[\]-]+=.*/, "") : found;
  // Between quotes, punctuation does not end a value.
  const quoted = QUOTED.exec(joint.slice(-1) + rest)?.[2];
  const value = quoted && (head?.length ?? 0) < 8 ? quoted : head;
  if (!value || value.length < (kind === "access" ? 4 : 6) || NO_SECRET.test(value)) return undefined;
  const isStated = /[:：=(（]|[a-zéèは为是]/i.test(joint);
  const lead = text.slice(text.lastIndexOf("\n", start) + 1, start);
  // "Fix token" and "Reset password" in a list of commits are no labels.
  const isLabel = isStated || !/\p{L}/u.test(lead) || POSSESSIVE.test(lead);
  const span: Span = [from, from + Math.max(value.length, quoted?.length ?? 0)];
  if (adjective) return couldBe(kind, value, false, false) && !hasPlainForm(text, from) ? span : undefined;
  // A label may have a word or two in front, as "Guest password" has, if a code then ends its line.
  const isSetOut = /^(?:\S+ )?\S* ?$/.test(lead) && /^ ?(?:\n|$)/.test(rest.slice(value.length));
  if ((isStated || isSetOut) && isTypedCode(kind, value, isStated)) return span;
  if (kind === "access") return undefined;
  if (!isLabel && kind === "token" && /[\n|]/.test(joint)) return undefined;
  // The line under a commit's message may begin with its author, whose name is shorter than a key.
  const mayBeName = value.length < 16 &&
    (kind === "key" || /^(?: \p{L}+){2}/u.test(rest.slice(value.length)));
  if (!isLabel && joint.includes("\n") && mayBeName) return undefined;
  return isRandom(value) || (!value.includes(" ") && couldBe(kind, value, isLabel, isStated))
    ? span
    : undefined;
}

/** A code that is made to be typed, which is too short to read as random. */
function isTypedCode(kind: SecretKind, value: string, isStated: boolean): boolean {
  if (kind === "access" && /^(?=.*\d)[a-z\d -]+$/i.test(value)) return true;
  if (!TYPED_CODE.test(value)) return false;
  if (kind === "token") return isStated && isRandom(value.replaceAll("-", ""));
  if (!/\d/.test(value)) return isStated && (kind === "access" || /[^AEIOUY-]{4}/.test(value));
  // After a key, these are its algorithm or a one-time code: "AES-256", "482913".
  return kind !== "key" || !/^[A-Z]*-?\d+$/.test(value);
}

function phraseAfter(text: string, { kind, end }: Mention): Span | undefined {
  if (kind !== "recovery") return undefined;
  const from = end + JOINT.exec(text.slice(end, end + 80))![0].length;
  const phrase = PHRASE.exec(text.slice(from, from + 2 * LABEL_REACH));
  return phrase && phrase.index < LABEL_REACH
    ? [from + phrase.index, from + phrase.index + phrase[0].length]
    : undefined;
}

/** Long, and of every sort of character, as no hash, id or name is. One full of punctuation may hold spaces too. */
function generatedValue(text: string, from: number): Span | undefined {
  const line = /^[^\n"']*/.exec(text)![0].trimEnd();
  const isJumble = new Set(line.match(/[^\p{L}\d\s]/gu)).size >= 8 &&
    line.split(" ").length < 2 + line.length / 16;
  const value = isJumble ? line : KEY_AT_START.exec(text)?.[0] ?? "";
  const isMixed = [/\d/, /[A-Z]/, /[a-z]/].every((sort) => sort.test(value));
  return value.length >= 24 && isMixed &&
      (isJumble ? !/[a-z]{8}/.test(value) : isRandom(value) && !NO_SECRET.test(value))
    ? [from, from + value.length]
    : undefined;
}

/** For a value that is not random, as one that a person chose. */
function couldBe(kind: SecretKind, value: string, isLabel: boolean, isStated: boolean): boolean {
  // By chance, small letters may fall as they do in words. A name this long has joints.
  if (isStated && /^(?:[a-z]{24,}|(?=.*\d[a-z])[a-z\d]{16,})$/.test(value)) return true;
  if (kind === "token" || !/\p{L}/u.test(value)) return false;
  if (kind !== "password") return isLabel && /\d/.test(value) && value.length >= (isStated ? 8 : 14);
  if (!isLabel) return [/\d/, /\p{Lu}/u, /\p{Ll}/u].every((sort) => sort.test(value));
  return /\d/.test(value) || (isStated && /[!#-&*+?@^]./.test(value));
}

/** A random-looking value some way after a sentence or a label that speaks of a secret: "Copy your new token now." */
function announcedValue(text: string, { kind, start, end }: Mention): Span | undefined {
  if (!/password|key|token|recovery/.test(kind)) return undefined;
  const after = text.slice(end, end + LABEL_REACH + 4_000);
  const restOfLine = after.split("\n", 1)[0]!;
  const isSentence = /[.:!。：！](?:\s|$)|[。：]/.test(restOfLine);
  const isLabel = kind !== "token" && !/\p{L}/u.test(restOfLine) &&
    start - text.lastIndexOf("\n", start) < 40;
  if (!isSentence && !isLabel) return undefined;
  for (const { 0: value, index } of after.matchAll(VALUE)) {
    const between = after.slice(0, index);
    if (index > LABEL_REACH || between.split("\n").length > MOST_LINES_BETWEEN + 1) break;
    // A password is shorter, so the sentence must lead straight to it.
    const isStated = kind === "password" && !METHOD.test(between) &&
      /^[^\n.]{0,40}[:：]\s*$/.test(between) &&
      /[a-z]/.test(value) && /[A-Z]/.test(value);
    if (value.length < (isStated ? 8 : 16) || !isRandom(value) || UUID.test(value) || NO_SECRET.test(value)) {
      continue;
    }
    if (IDENTIFIER.test(between.slice(-30)) || /^sha\d|^pk_|^AAAA/i.test(value)) continue;
    if (CITED_COMMIT.test(between + value) || hasPlainForm(after, index)) continue;
    // On a later line it must stand alone, or it belongs to what that line says.
    const lead = between.slice(between.lastIndexOf("\n") + 1);
    if (between.includes("\n") && /\p{L}/u.test(lead)) continue;
    return [end + index, end + index + value.length];
  }
}

/** The codes under a heading such as "Recovery codes": two or more of one shape. */
function listedCodes(text: string, { end }: Mention): Span[] {
  const codes: Span[] = [];
  const after = text.slice(end, end + 3 * LABEL_REACH);
  for (const { 0: code, index } of after.matchAll(/\b\d{4} \d{4}(?: \d{4}(?! \d))?\b|[\w-]{8,}/g)) {
    const last = codes.at(-1);
    if (last ? /\p{L}{3}/u.test(text.slice(last[1], end + index)) : index > LABEL_REACH) {
      if (codes.length !== 1) break;
      codes.pop();
    }
    if (!RECOVERY_CODE.test(code) || /^[A-Z][a-z]+$/.test(code)) continue;
    const [from, to] = codes.at(-1) ?? [];
    const isLikeLast = from !== undefined && to! - from === code.length;
    if (!isLikeLast && codes.length > 1) break;
    if (!isLikeLast) codes.length = 0;
    codes.push([end + index, end + index + code.length]);
  }
  const values = codes.map((span) => text.slice(span[0], span[1]));
  return values.length > 1 && values.some((code) => /\d|^[A-Z-]+$/.test(code) || values.length > 4)
    ? codes
    : [];
}
