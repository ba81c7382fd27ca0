// Whether a field's text is the value that it was given, but for its formatting.

/** Masks add these, and drop them where they only part the characters of a number or code. */
const SEPARATORS = /[\s()/.\-‐-―]/gu;
/** A sign, the whole part with any grouping, and a fraction. A lone point or comma begins the fraction. */
const NUMBER = /^([-−]?)\p{Sc}?(\d+|\d{1,3}(?:([,. '])\d{3})+)(?:(?!\3\d)[.,](\d+))?\s?\p{Sc}?$/u;

const isNegative = (text: string) => /^[^\p{L}\d]*[-−]/u.test(text);

/** A phone number may also gain its country's code. */
export function isReformatted(given: string, kept: string): boolean {
  // A mask shows the places that are still empty.
  if (kept.includes("_") && !given.includes("_")) return false;
  if (/^\d{7,}$/.test(given) && new RegExp(`^\\+\\d{1,3}${given}$`).test(kept.replace(SEPARATORS, ""))) {
    return true;
  }
  const [, sign, whole, , fraction = ""] = NUMBER.exec(given.trim().replace(/^([-−]?)(?=[.,]\d)/, "$10")) ??
    [];
  if (whole) return isSameNumber(Boolean(sign), whole.replace(/\D/g, ""), fraction, kept);
  if (isNegative(given) !== isNegative(kept)) return false;
  const letters = (text: string) => text.replace(/[^\p{L}\p{M}\p{N}]/gu, "").toLowerCase();
  if (letters(given) !== letters(kept)) return false;
  const isCode = !/\p{L}{5}|@/u.test(given) && /\d/.test(given);
  // Points that move make another address or version.
  const parts = (text: string) => text.match(/[\p{L}\p{N}]+/gu)?.join(" ").toLowerCase();
  if (given.includes(".") && kept.includes(".") && parts(given) !== parts(kept)) return false;
  const needed = isCode ? given.replace(SEPARATORS, "") : given.trim().replace(/\s+/g, " ");
  return isSubsequence(needed.toLowerCase(), kept.toLowerCase().replace(/\s/g, " "));
}

/** 1250.5 may show as 1,250.50 or 1.250,50 €, but 1250 not as 12.50. Digits alone may also be a phone number or a date. */
function isSameNumber(isBelowZero: boolean, whole: string, fraction: string, kept: string): boolean {
  if (isBelowZero !== isNegative(kept)) return false;
  const body = /\d(.*\d)?/.exec(kept)?.[0] ?? "";
  const [, head = body, mark, tail = ""] = /^(.*)([.,])(\d+)$/.exec(body) ?? [];
  const digits = (text: string) => text.replace(/[^\p{L}\d]/gu, "");
  const isDecimal = mark !== undefined && !head.includes(mark);
  const trimmed = (text: string) => text.replace(/0+$/, "");
  if (isDecimal && digits(head) === whole && trimmed(tail) === trimmed(fraction)) {
    // 12.000 for 12 could as well be twelve thousand.
    return tail.length !== 3 || fraction !== "";
  }
  // A month or an hour is padded to two digits.
  if (kept.trim() === `0${whole}` && whole.length === 1) return !fraction;
  return !trimmed(fraction) && digits(body) === whole && (!isDecimal || tail.length === 3);
}

function isSubsequence(part: string, whole: string): boolean {
  let from = 0;
  return [...part].every((character) => (from = whole.indexOf(character, from) + 1) > 0);
}
