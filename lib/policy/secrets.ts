import { escapePattern } from "../core/text.ts";
import { credentialSpans, type Span, withRedacted } from "./redaction.ts";

/** Below this, hiding a value wherever it occurs would garble ordinary text and so give it away. */
const SHORTEST = 3;
const MOST_REMEMBERED = 200;

/** Values of secret fields, remembered so that no reply repeats one, wherever a surface copies it. */
export class Secrets {
  #values = new Set<string>();
  #pattern?: RegExp;

  add(value: string): void {
    const secret = value.trim();
    if (secret.length < SHORTEST || this.#values.has(secret)) return;
    this.#values.add(secret);
    if (this.#values.size > MOST_REMEMBERED) this.#values.delete(this.#values.values().next().value!);
    const longestFirst = [...this.#values].sort((a, b) => b.length - a.length);
    this.#pattern = new RegExp(longestFirst.map(patternFor).join("|"), "gi");
  }

  /** Where the text holds remembered values and URL credentials. */
  spansIn = (text: string): Span[] => {
    const spans = credentialSpans(text);
    for (let match; (match = this.#pattern?.exec(text));) {
      spans.push([match.index, match.index + match[0].length]);
      // Another secret may begin inside this one.
      this.#pattern!.lastIndex = match.index + 1;
    }
    return spans;
  };

  redact = (text: string): string => withRedacted(text, this.spansIn(text));
}

function patternFor(secret: string): string {
  // Pages regroup card numbers and codes, and a short number also occurs inside longer ones.
  if (/^[\d -]+$/.test(secret) && /\d{3}/.test(secret)) {
    return `(?<!\\d)${[...secret.replace(/\D/g, "")].join("(?:[+-]|\\s+)?")}(?!\\d)`;
  }
  const whole = secret.toWellFormed();
  const asHtml = secret.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const spellings = new Set([
    secret,
    secret.replace(/\s+/g, " "),
    encodeURI(whole),
    encodeURIComponent(whole),
    new URLSearchParams({ v: whole }).toString().slice(2),
    JSON.stringify(secret).slice(1, -1),
    asHtml,
    // As in a Markdown table.
    secret.replaceAll("|", "\\|"),
    asHtml.replaceAll('"', "&quot;"),
  ]);
  const any = [...spellings].map(escapePattern).join("|");
  return secret.length < 6 && /^\w+$/.test(secret) ? `\\b(?:${any})\\b` : any;
}

const SECRET_WORDS = new RegExp(
  "(?:^| )(?:pass ?(?:word|code|phrase)|passwd|pwd|t?otp|2fa|mfa|cv[cv]|csc|" +
    "(?:one time|\\d digit|verification|security|authentication|authenticator|sms|recovery|backup) code|" +
    "(?:credit|debit|payment) card(?! (?:holder|name|type))|card ?(?:number|no|num|#)|cc ?(?:number|num))" +
    "(?! (?:hint|length|strength|policy|reset))(?: |$)",
);
const PIN = /^(?:(?:enter|your|new|current|confirm|card|\d digit) )*pin(?: number)?$/;

/** Whether a field's label, name or question asks for a secret. */
export function namesSecret(label: string): boolean {
  const words = label.slice(0, 80).replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase()
    .replace(/(?<=[a-z])\d+\b/g, "").replace(/[^a-z\d#]+/g, " ").trim();
  return !/^(?:search|filter|find)\b/.test(words) && (SECRET_WORDS.test(words) || PIN.test(words));
}
