/**
 * When is an element still the one that the model saw? Lists reuse and rebuild their nodes, so a live handle
 * proves little: what counts is what the element and its row say.
 */
export interface Fingerprint {
  role: string;
  name: string;
  /** The heading or dialog text over the element. */
  section: string;
  /** The texts of the row, list item or card around it, in order, without field values. Empty outside one. */
  row: string[];
  /** How many other rows say the same, times aside. */
  twins: number;
  /** Whatever else differs between twins, such as field values. Ignored for a row without twins. */
  tiebreak: string;
}

const UNIT = String
  .raw`(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|mo|months?|y|years?)`;
const SPAN = String.raw`(?:(?:about |over |almost |less than )?(?:\d+ ?|an? |a few )${UNIT},? ?)+`;
const TIME = new RegExp(
  String
    .raw`\b\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[ap]\.?m\b\.?)?(?!\d)|(?<=\dT)\d\d:\d\d:\d\d(?:\.\d+)?` +
    String.raw`|\b${SPAN}(?:ago|left|remaining)\b|\bin ${SPAN}\b|\b(?:just now|moments ago|yesterday)\b`,
  "gi",
);
const TIME_CLUE = /\d:\d|ago|left|remaining|\bin [\da]|now|yesterday/i;

/** Replaces clocks and relative times, which change while everything stays the same. */
export function withoutTimes(text: string): string {
  return TIME_CLUE.test(text) ? text.replace(TIME, "⏲") : text;
}

/** Equal for rows that are twins. */
export function rowKey(row: string[]): string {
  return withoutTimes(row.join("\n"));
}

/** Equal for fingerprints that match, given equal `twins`. */
export function fingerprintKey({ role, name, section, row, twins, tiebreak }: Fingerprint): string {
  const said = `${name}\n${row.join("\n")}`;
  // Between twins, a time may be all that differs: think of booking slots.
  return `${role}\n${withoutCounts(section)}\n${twins ? `${said}\n${tiebreak}` : withoutTimes(said)}`;
}

/** Whether the same live node still stands for the same thing. */
export function isSame(seen: Fingerprint, now: Fingerprint): boolean {
  // With a twin gone, this node may have taken its place.
  return now.twins >= seen.twins && fingerprintKey(seen) === fingerprintKey({ ...now, twins: seen.twins }) &&
    (now.twins === seen.twins || seen.row.join("\n") === now.row.join("\n"));
}

/** The one candidate that can stand for a rebuilt node, if there is exactly one. */
export function soleMatch<T>(
  seen: Fingerprint,
  candidates: T[],
  printOf: (candidate: T) => Fingerprint,
): T | undefined {
  if (seen.twins) return undefined;
  const key = fingerprintKey(seen);
  const matches = candidates.filter((candidate) =>
    fingerprintKey({ ...printOf(candidate), twins: 0 }) === key
  );
  return matches.length === 1 ? matches[0] : undefined;
}

/** A row and the other rows of its list, at one moment. */
export interface RowAmong {
  row: string[];
  siblings: string[][];
}

/**
 * Whether a row that an action changed in place is still the same row: its leading identifier stays, and the
 * words that stay still tell it from every sibling, before and after.
 */
export function rowContinues(before: RowAmong, after: RowAmong): boolean {
  const now = new Set(wordsOf(after.row));
  const kept = wordsOf(before.row).filter((word) => now.has(word));
  const earlier = before.siblings.map((sibling) => new Set(wordsOf(sibling)));
  const later = after.siblings.map((sibling) => new Set(wordsOf(sibling)));
  if ([...earlier, ...later].some((sibling) => kept.every((word) => sibling.has(word)))) return false;

  const isCommon = (word: string) => earlier.length > 0 && earlier.every((sibling) => sibling.has(word));
  const identifier =
    before.row.map((text) => namingWords(leadingPhrase(text)).filter((word) => !isCommon(word)))
      .find((words) => words.length) ?? (before.row.length > 1 ? wordsOf(before.row).slice(0, 1) : []);
  return identifier.every((word) => now.has(word));
}

/** "Play" to "Pause" and "Count: 1" to "Count: 2" are one thing. "Delete Ann" to "Delete Bob" is not. */
export function captionContinues(before: string, after: string): boolean {
  return before.split(" ", 1)[0] !== after.split(" ", 1)[0] ||
    rowContinues({ row: [before], siblings: [] }, { row: [after], siblings: [] });
}

/** Whether times moved as a clock's do. From one booking slot to the next is a jump. */
export function movedLikeClock(seen: string[], now: string[]): boolean {
  const minutesIn = (row: string[]) =>
    row.join("\n").matchAll(/(?<![\d:])(\d{1,2}):(\d\d)(?![\d:])/g).map(([, hours, minutes]) =>
      Number(hours) % 12 * 60 + Number(minutes)
    ).toArray();
  const later = minutesIn(now);
  return minutesIn(seen).every((minutes, position) =>
    Math.abs(((later[position] ?? minutes) - minutes + 1080) % 720 - 360) <= 10
  );
}

/** What follows a name after a comma, a dash or a bracket is about it, and may be a status. */
function leadingPhrase(text: string): string {
  return /^.*?\p{L}.*?(?=[,(|·]|: | [-–—] |$)/su.exec(text)?.[0] ?? text;
}

const WORD = /#?\p{N}+(?:[.,]\p{N}+)*(?![\p{L}\p{N}])|[\p{L}\p{N}]+/gu;
const COUNT_WORD = /(?:^|[^\p{L}])(?:x|qty|quantity|count|total|amount|likes?|votes?|score|clicked)\s+$/iu;

function wordsOf(row: string[]): string[] {
  return withoutTimes(row.join("\n")).match(WORD) ?? [];
}

/** The words of a text without its quantities. "Invoice 7", "#7" and "1007" name things; "× 7" and "$7.50" do not. */
function namingWords(source: string): string[] {
  const text = withoutTimes(source);
  return text.matchAll(WORD).filter(({ 0: word, index }) => {
    if (/^x\d+$|^\d+x$/i.test(word)) return false;
    if (!/^[\d.,]+$/.test(word)) return true;
    const before = text.slice(Math.max(0, index - 12), index);
    if (/[.,]/.test(word) || /\p{Sc}\s*$/u.test(before) || COUNT_WORD.test(before)) return false;
    return word.length > 3 || /\p{L}[-_\s]+$/u.test(before);
  }).map((match) => match[0]).toArray();
}

const COUNT = /\(\d+\)|\b\d+ ?%|(?<=: )\d{1,3}$|(?<=^|[:(,·–—-] ?)\d{1,3} \p{L}+/gmu;

/** Masks times and counts. "Cart: 1 item" and "Cart: 2 items" are one heading; "Pay $5.00?" and "Pay $900.00?" are not. */
export function withoutCounts(text: string): string {
  return /\d/.test(text) ? withoutTimes(text).replace(COUNT, "#") : text;
}
