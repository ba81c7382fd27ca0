// What a value's own characters say about whether it is a secret.
import { NO_SECRET } from "./printed.ts";
import { isRandom } from "./random.ts";

/**
 * - `token`: longer than ids are, grouped like a licence key, or marked as a secret key by `sk` in front.
 * - `either`: as common for keys as for ids and digests.
 * - `id`: the form of a commit, a UUID, or a record's id with its type in front.
 * - `short`: a code or a generated password, but also many a name.
 * - `faint`: reads as words, as a short code may by chance, and as a passphrase does.
 */
export type Shape = "token" | "either" | "id" | "short" | "faint";

export const SHORTEST_LONG = 16;
/** Firestore's ids, Nano IDs, CUIDs, ULIDs and KSUIDs have 20 to 27 characters. */
const SHORTEST_TOKEN = 28;
/** As in `shop_live_`. */
const LONGEST_PREFIX = 12;

/** Digests, public keys, decentralized ids, files and paths. */
const PUBLIC_FORMAT = /^(?:sha\d|0x|pk_|AAAA|MI[GI]|z6Mk)|\.[a-z]{2,4}\d?$|(?:^|\/)[a-z][a-z_.-]{2,}\/.*\//;
const WORDS_IN_FRONT = /^_*(?:[a-z]{1,20}\d?[_.-])+/;
const HOLDS_UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
/** Short parts in small letters, one of which is a word. */
const SLUG = /^(?=.*(?<![a-z\d])[a-z]{3,}(?![a-z\d]))[a-z\d]{1,20}(?:[/_.-][a-z\d]{1,20})+$/;
/** Groups of one length, perhaps after a product's name. */
const LICENCE_KEY =
  /^(?:[A-Z][A-Za-z\d]{1,11}-){0,2}?((?:[A-Z\d]{4}-){2,}[A-Z\d]{4}|(?:[A-Z\d]{5,8}-){2,}[A-Z\d]{5,8})$/;
const DIGEST_LENGTHS = [56, 64, 96, 128];
/** Anything but a word with a serial number. */
const FAINT =
  /^(?:(?![a-z]*\d{3,}$)[a-z\d]{6,15}|[a-z]{3,9}(?:-[a-z]{3,9}){2,}(?:-\d+)?|[a-z\d]{3,6}(?:[ -][a-z\d]{3,6})+)$/i;
/** Runs of letters that no word has. */
const UNSPOKEN = /[^aeiouy\d]{5}|^[^aeiouy\d]{4}|q[^u\d]|[jvx][^aeiouycpt\d]|[^aeiouyn\d][xq]/i;
/** Words, then perhaps a number: "ash1984", "McKay", "getUser2". */
const NAME = /^(?:[a-z]+|[A-Z]+|[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*)?(?:\d*[a-z]?|\d{3,}[A-Z])$/;

/** Undefined for a value that was not generated, or is of a public format. */
export function shapeOf(value: string): Shape | undefined {
  if (NO_SECRET.test(value)) return undefined;
  const groups = LICENCE_KEY.exec(value)?.[1]?.split("-");
  if (groups?.some((group) => /\D/.test(group))) {
    const joined = groups.join("");
    return !isRandom(joined) && !UNSPOKEN.test(joined) ? "short" : groups.length > 3 ? "token" : "either";
  }
  return generatedShape(value) ?? (FAINT.test(value) ? "faint" : undefined);
}

export function isGenerated(value: string): boolean {
  return (shapeOf(value) ?? "faint") !== "faint";
}

/** A commit's hash, whole or cut short. */
export function hasCommitForm(value: string): boolean {
  return /^(?:[\da-f]{7,12}|[\da-f]{40})$/.test(value);
}

function generatedShape(value: string): Shape | undefined {
  if (value.length < SHORTEST_LONG) {
    return (isShortCode(value) || isUnspoken(value)) && !/^[a-z]{2,}_/.test(value) ? "short" : undefined;
  }
  if (PUBLIC_FORMAT.test(value)) return undefined;
  if (!isRandom(value)) return /^[A-Z\d-]+$/.test(value) && isUnspoken(value) ? "short" : undefined;
  if (/[!#$%&*?@^]/.test(value)) return "short";
  if (HOLDS_UUID.test(value)) return "id";
  if (/^sk[_-]\w{20}/.test(value)) return "token";
  const isPrefixed = /^[a-z]{2,}[_-]/.test(value);
  const body = value.replace(WORDS_IN_FRONT, "");
  // A name may end in a few random characters.
  if (body.length < SHORTEST_LONG || SLUG.test(value)) return undefined;
  // Caches name their entries by a digest.
  if (value.length - body.length > LONGEST_PREFIX && /^[\da-f]+$/.test(body)) return undefined;
  if (/^[\da-f -]+$/i.test(body)) {
    const { length } = body.replaceAll(" ", "");
    if (/^\w{41,}$/.test(body) && !DIGEST_LENGTHS.includes(length)) return "token";
    // Commits have 40 digits, and MongoDB's ids 24.
    return !isPrefixed && (length === 40 || length === 24) ? "id" : "either";
  }
  if (readsAsWords(body)) return undefined;
  if (body.length >= SHORTEST_TOKEN) return "token";
  return !isPrefixed && /[a-z]/.test(body) && /[A-Z]/.test(body) ? "either" : "id";
}

/** Too short to read as random for certain, but made as no word or name is. */
export function isShortCode(value: string): boolean {
  if (/^(?=.*\d)(?=.*[a-f])[\da-f]{8,}$/.test(value)) return true;
  if (/^(?=.*[a-z])(?=.*[A-Z]).*\w[!#$%&*?@^]+\w/.test(value) && !readsAsWords(value)) return true;
  const parts = value.split(/[^A-Za-z\d]+/);
  return !readsAsWords(value) && parts.some((part) => part.length >= 4 && !NAME.test(part));
}

/** Names such as "phpMyAdmin" and "html2canvas" are half words, and seldom change between letters and digits. */
function readsAsWords(value: string): boolean {
  const words = value.match(/[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}/g)
    ?.filter((word) => /[aeiouy]/i.test(word) && !/[^aeiouy]{4}|[jq][^aeiou]/i.test(word));
  const changes = value.match(/\d(?=[a-z])|[a-z](?=\d)/gi)?.length ?? 0;
  const { length } = value.replace(/[\W_]/g, "");
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.length ?? 0;
  return (words?.join("").length ?? 0) >= length / 2 && changes <= Math.max(2, length / 6) &&
    pieces <= Math.max(4, length / 3);
}

/** Without digits between its letters, a code still has runs that no word has, or changes case as no name does. */
function isUnspoken(value: string): boolean {
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  return /^[A-Za-z]+\d*$|^[A-Z\d][A-Z\d-]+$/.test(value) &&
    (pieces.some((piece) => piece.length > 4 && UNSPOKEN.test(piece)) ||
      (/[a-z]/.test(value) && pieces.filter((piece) => piece.length < 3).length > 2));
}
