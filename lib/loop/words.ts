// Compares two wordings of a text by its words and numbers, in any language.

/** The part of a text that a change replaced, between the tokens that stayed at its start and its end. */
export interface Edit {
  keptAtStart: number;
  keptAtEnd: number;
  lost: string[];
  gained: string[];
  /** False when nothing but numbers and signs changed. */
  hasWords: boolean;
}

const NUMBER = /\p{N}+(?:[.,:]\p{N}+)*/gu;
const TOKEN = new RegExp(String.raw`${NUMBER.source}|[\p{L}\p{M}]+|\S`, "gu");
const COUNT_AT_END = / ?\(\d{1,3}\+?\)$| [-–—] \d{1,3} [\p{L} ]+$/u;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
let segmenter: Intl.Segmenter | undefined;

function tokensOf(text: string): string[] {
  return (text.match(TOKEN) ?? []).flatMap((token) => {
    if (!UNSPACED_SCRIPT.test(token)) return token;
    segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
    return Array.from(segmenter.segment(token), ({ segment }) => segment);
  });
}

/** Words and numbers, without signs. */
export function wordsOf(text: string): string[] {
  return tokensOf(text).filter((token) => /[\p{L}\p{N}]/u.test(token));
}

export function hasLetters(text: string): boolean {
  return /\p{L}/u.test(text);
}

export function editBetween(before: string, after: string): Edit {
  const [old, now] = [tokensOf(before), tokensOf(after)];
  const most = Math.min(old.length, now.length);
  let [keptAtStart, keptAtEnd] = [0, 0];
  while (keptAtStart < most && old[keptAtStart] === now[keptAtStart]) keptAtStart++;
  while (keptAtStart + keptAtEnd < most && old.at(-1 - keptAtEnd) === now.at(-1 - keptAtEnd)) keptAtEnd++;
  const [lost, gained] = [old, now].map((tokens) => tokens.slice(keptAtStart, tokens.length - keptAtEnd));
  const hasWords = lost!.filter(hasLetters).join() !== gained!.filter(hasLetters).join();
  return { keptAtStart, keptAtEnd, lost: lost!, gained: gained!, hasWords };
}

export function differsOnlyInNumbers(before: string, after: string): boolean {
  return before.replace(NUMBER, "0") === after.replace(NUMBER, "0");
}

/** The numbers that name something, judged by their position: "Invoice 7", "#7" and "1007", but not "× 7" or "$7.50". */
export function identifiersIn(text: string): string[] {
  return text.matchAll(NUMBER).filter(({ 0: number, index }) => {
    const before = text.slice(Math.max(0, index - 4), index);
    if (/[.,:]/.test(number) || /\p{Sc}\s*$/u.test(before)) return false;
    return number.length > 3 || /[\p{L}#№][-_\s]*$/u.test(before);
  }).map(([number]) => number).toArray();
}

/** Whether only amounts changed, and perhaps a word's ending with them: "1 item, $3" to "2 items, $6". */
export function isRecount(before: string, after: string): boolean {
  const named = identifiersIn(before).filter((number) => Number(number) !== 0);
  if (!named.every((number) => identifiersIn(after).includes(number))) return false;
  const [old, now] = [before, after].map((text) => tokensOf(text).filter(hasLetters));
  const numbersDiffer = String(before.match(NUMBER)) !== String(after.match(NUMBER));
  return numbersDiffer && old!.length === now!.length &&
    old!.every((word, position) => isInflected(word, now![position]!));
}

/** A recount in which some number went up or down by one. */
export function isStep(before: string, after: string): boolean {
  const later = after.match(NUMBER) ?? [];
  return isRecount(before, after) &&
    (before.match(NUMBER) ?? []).some((number, position) =>
      Math.abs(Number(number) - Number(later[position])) === 1
    );
}

/** The name that stays when a count after it comes, goes or changes. In "Invoice 7" the number is part of the name. */
export function nameBeforeCount(before: string, after: string): string | undefined {
  const [old, now] = [before, after].map((name) => name.replace(COUNT_AT_END, ""));
  return before !== after && old === now ? now : undefined;
}

function isInflected(a: string, b: string): boolean {
  const stem = Math.max(3, Math.max(a.length, b.length) - 2);
  return a === b || a.slice(0, stem) === b.slice(0, stem);
}

/** Whether a time moved on by a minute or two, to the minute that it now is. */
export function followsWallClock(before: string, after: string, now = new Date()): boolean {
  const { lost, gained } = editBetween(before, after);
  const [was, is] = [lost, gained].map((tokens) => /^(\d\d?):(\d\d)(?::\d\d)?$/.exec(tokens.join(" ")));
  if (!was || !is) return false;
  const step = (Number(is[1]) - Number(was[1])) * 60 + Number(is[2]) - Number(was[2]);
  return step >= 0 && step <= 2 && (now.getMinutes() - Number(is[2]) + 60) % 60 <= 1;
}
