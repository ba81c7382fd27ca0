// Hides the credentials in a request's or a response's headers and body.
import { isCredentialName, REDACTED } from "./redaction.ts";
import { namesSecret } from "./secret-words.ts";

/** In a header or a field, one such word makes a credential: `X-Hub-Signature`, `github_token`, `newPassword`. */
const CREDENTIAL_WORD =
  / (?:(?:api|access|secret|private|auth|session|signing|encryption|subscription|license) keys?|\w*(?:token|secret|password|passwd|cookie|apikey|nonce|csrf|xsrf)s?|authori[sz]ation|authentication|credentials?|signature|jwt|bearer|session id|recovery codes|backup codes) /;
/** Such a name tells about a credential, and holds none. */
const DESCRIPTION =
  / (?:type|count|expires|expires in|expires at|expiry|endpoint|url|required|length|policy) $/;

/** The rest of a text is dropped unread, which bounds the time that a hostile one can take. */
const LONGEST_TEXT = 60_000;

/** Credentials that are known by their form, wherever they stand. */
const SELF_EVIDENT =
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?<=\b(?:Bearer|Basic) )(?=[a-z]*[^a-z ])[\w.~+/=-]{12,}|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*/g;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?`;
/** A name before its value, in JSON, a script, a query, a form or an attribute. */
const NAME = /(?<![\w%.[\]-])([\w%.[\]-]{2,80})\\?["']?[ \t]*[:=][ \t]*/g;
const VALUE = new RegExp(String.raw`\\"[^"]*\\"|${QUOTED}|\[[^\]]*\]?|\{[^}]*\}?|[^&\r\n<>;,}]*`, "y");
const ELEMENT = /(<(?:[\w-]+:)?([\w.-]{2,80})(?:\s[^<>]{0,500})?>)(<!\[CDATA\[[^]*?\]\]>|[^<]+)/g;
const FIELD_TAG = /<(?:input|meta)\b[^<>]*>/gi;
const FORM_PART = /(; name="([^"\r\n]*)"[^\r\n]*\r\n(?:[^\r\n]+\r\n)*\r\n)[^]*?(?=\r\n--|$)/g;

export function namesCredential(name: string): boolean {
  const words = ` ${
    name.replace(/%5[bd]/gi, " ").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().replace(/[^a-z\d]+/g, " ")
      .trim()
  } `;
  if (DESCRIPTION.test(words)) return false;
  return isCredentialName(name) || CREDENTIAL_WORD.test(words) ||
    /^ x .*(?:auth|key) $| (?:session|sid|pass) $/.test(words) ||
    namesSecret(words);
}

export function redactHeader(name: string, value: string): string {
  // These only name what a request may carry.
  const isHidden = namesCredential(name) && !/^access-control-/i.test(name);
  return isHidden ? REDACTED : value.replace(SELF_EVIDENT, REDACTED);
}

/** For JSON, forms, multipart forms, XML, HTML and scripts. It goes by the text, since the stated type is often wrong. */
export function redactBody(body: string): string {
  return redactJson(body) ?? redactText(body);
}

function redactJson(text: string): string | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const { rawJSON } = JSON as unknown as { rawJSON(source: string): unknown };
  function revive(this: Record<string, unknown>, key: string, value: unknown, context?: { source?: string }) {
    const label = key === "value"
      ? this.name ?? this.key
      : key === "code" && "state" in this
      ? "authcode"
      : key;
    const isEmpty = value === null || value === "" || typeof value === "boolean";
    if (!isEmpty && typeof label === "string" && namesCredential(label)) return REDACTED;
    // A long number would lose digits.
    if (typeof value === "number") return rawJSON(context!.source!);
    return typeof value === "string" ? redactBody(value) : value;
  }
  try {
    return JSON.stringify(JSON.parse(text, revive));
  } catch {
    return undefined;
  }
}

function redactText(text: string): string {
  const hideAfter = (whole: string, lead: string, name: string) =>
    namesCredential(name) ? lead + REDACTED : whole;
  return redactPairs(
    text.slice(0, LONGEST_TEXT).replace(SELF_EVIDENT, REDACTED).replace(FORM_PART, hideAfter).replace(
      ELEMENT,
      hideAfter,
    )
      .replace(FIELD_TAG, redactTag),
  );
}

function redactTag(tag: string): string {
  const names = [...tag.matchAll(/\s(?:name|id)=["']?([^"'\s>]+)/gi)].map(([, name]) => name!);
  const isHidden = /\stype=["']?(?:hidden|password)/i.test(tag) || names.some(namesCredential);
  return isHidden
    ? tag.replace(/(\s(?:value|content)=)(?:"[^"]*"|'[^']*'|[^\s>]+)/gi, `$1"${REDACTED}"`)
    : tag;
}

function redactPairs(text: string): string {
  // A sign-in's `code` is a credential, where any other is an error's or a product's.
  const isSignIn = /\b(?:grant_type|state)=/.test(text);
  let result = "";
  let done = 0;
  for (const { 0: lead, 1: name, index } of text.matchAll(NAME)) {
    if (index < done) continue;
    const start = VALUE.lastIndex = index + lead.length;
    const isCredential = namesCredential(name!) || (isSignIn && name === "code");
    // A form's field may hold JSON or another form.
    if (!isCredential && !/^%7B|^%5B/i.test(text.slice(start, start + 3))) continue;
    const [value] = VALUE.exec(text)!;
    const inner = isCredential ? undefined : new URLSearchParams(`v=${value}`).get("v")!;
    if (!value) continue;
    const quote = /^\\?["']/.exec(value)?.[0] ?? "";
    result += text.slice(done, start) + (inner === undefined ? quote + REDACTED + quote : redactBody(inner));
    done = start + value.length;
  }
  return result + text.slice(done);
}
