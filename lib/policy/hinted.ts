// Finds secrets that no label names outright, by weighing their shape, how the page sets them out, and their caption.
import {
  type Caption,
  captionOf,
  isOpenLabel,
  linesAfter,
  linesBefore,
  type Setting,
  wordFinder,
} from "./captions.ts";
import { hasHint } from "./hint-words.ts";
import { linkSecrets, type LinkUse } from "./links.ts";
import { hasPlainForm } from "./plain-forms.ts";
import { LABEL_REACH } from "./printed.ts";
import type { Span } from "./redaction.ts";
import { mentionsIn, namesSecret } from "./secret-words.ts";
import { isGenerated, type Shape, shapeOf, SHORTEST_LONG } from "./shapes.ts";

/** What the text alone does not tell. */
export interface Layout {
  isHeading(line: string): boolean;
  settingOf(value: string): Setting;
  /** It has an element to itself. */
  isAlone(value: string): boolean;
  /** How strongly its markup, or the press that brought it up, says that it is a secret. Below 0, that it is an id. */
  signsOf(value: string): number;
}

/** What the page does with a value. */
export interface Usage {
  isReadOnly(value: string): boolean;
  /** It is part of a file, a listing or a terminal's output. */
  isInSource(value: string): boolean;
  /** Some link has it in its path. */
  isLinked(value: string): boolean;
}

type Place = "handedOut" | "apart" | "running";

/** Any two strong signs hide a value, as does one with a weak one, or three weak ones. */
const WEIGHTS: Record<Shape | Place | Exclude<Caption, "open">, number> = {
  token: 2,
  either: 1,
  id: 0,
  short: 0,
  faint: -1,
  handedOut: 2,
  apart: 1,
  running: -1,
  labelled: 2,
  coded: 2,
  named: 2,
  near: 1,
  none: 0,
  likelyOpen: 0,
};
const ENOUGH = 3;
/** More values of one length, with no word of secrets, are a column of ids. */
const MOST_UNCAPTIONED = 4;

/** A column with so many short values in a row that are no secrets holds none. */
const MOST_JUDGED = 50;

export const SHORTEST_HINTED = 6;

const CANDIDATE = new RegExp(
  [
    String.raw`(?<![\w+/=.~-])(?:\w{1,40}=)?[a-z]{2,10}:\/\/[^\s"'<>]*[\w/=-]`,
    // A password has punctuation, so only a line of its own shows where it ends.
    String.raw`(?<=\n)(?=[^\s:=]{0,31}[!#$%&*?@^])[^\s:=]{8,32}(?=\n|$)`,
    String.raw`(?<=\n)[a-z]{3,9}(?:-[a-z]{3,9}){2,}(?=\s|$)`,
    String.raw`(?<![\w+/.~-])(?:(?:[A-Za-z\d]{4} ){3,}[A-Za-z\d]{4}(?![\w-])` +
    String.raw`|(?=[\w+/.~-]{0,24}?(?:\d|[a-zA-Z][A-Z]))[\w+/~-][\w+/.~-]{4,}[\w+/~-](?:==?(?![\w"']))?)`,
  ].join("|"),
  "g",
);
const SEED = /^(?:[A-Z2-7]{16,}|[a-z2-7]{16,})=*$/;
const FULL_LINE = /(?:^|\n)(?![\da-f]+\n)[A-Za-z\d+/]{60,76}\n$/;

/** For texts that were run together. False only if no value in them is long enough to be hidden without words. */
export function mayHoldToken(joined: string): boolean {
  return /(?<![\w+/-])[\w+/-]{16}/.test(joined);
}

/** `labelled` are the secrets that their labels gave away. */
export function hintedSpans(text: string, labelled: Span[], layout: Layout, usage: Usage): Span[] {
  const spans: Span[] = [];
  const uncaptioned: Span[] = [];
  const labelledEnds = new Set(labelled.map(([, end]) => end));
  const hasWordsNear = wordFinder(text);
  // Pages are full of short values, and none is hidden in running text or without words.
  const mayBeCode = (span: Span, value: string) =>
    layout.isAlone(value)
      ? hasWordsNear(span[0]) || layout.signsOf(value) > 0
      : standsApart(text, span, false) && hasWordsNear(span[0]);
  const judgedByColumn = new Map<string | undefined, number>();
  let last: Span | undefined;
  for (const { 0: value, index } of text.matchAll(CANDIDATE)) {
    const span: Span = [index, index + value.length];
    if (last && index < last[1]) continue;
    if (value.includes("://")) {
      for (const [from, to] of linkSecrets(value, () => useOfLink(text, span, layout, usage))) {
        const { isAddress, isLink } = layout.settingOf(value.slice(from, to));
        if (!isAddress && !isLink) spans.push([index + from, index + to]);
      }
    } else if (labelledEnds.has(span[1])) {
      for (const line of linesAlike(text, span)) spans.push(last = line);
    } else if (continuesLine(text, span)) {
      // The lines of a wrapped value share its fate.
      if (last?.[1] === index - 1) spans.push(last = span);
    } else {
      const isNearLast = last !== undefined && index - last[1] <= LABEL_REACH;
      if (value.length < SHORTEST_LONG && !isNearLast) {
        const column = columnAt(text, index);
        const judged = judgedByColumn.get(column) ?? 0;
        if (column) judgedByColumn.set(column, judged + 1);
        if (judged > MOST_JUDGED || !mayBeCode(span, value)) continue;
      }
      const shape = shapeOf(value);
      if (!shape || hasPlainForm(text, index)) continue;
      const caption =
        shape !== "faint" && (isSeed(text, span) || (isNearLast && follows(text, last!, span, layout)))
          ? "named"
          : captionIfSecret(text, span, shape, layout, usage);
      if (caption === "none" && layout.signsOf(value) < WEIGHTS.named) {
        uncaptioned.push(span);
      } else if (caption) {
        judgedByColumn.delete(columnAt(text, index));
        for (const line of linesAlike(text, span)) spans.push(last = line);
      }
    }
  }
  const alike = Map.groupBy(uncaptioned, ([start, end]) => end - start).values();
  return spans.concat(
    ...alike.filter((group) =>
      new Set(group.map(([start, end]) => text.slice(start, end))).size <= MOST_UNCAPTIONED
    ),
  );
}

function captionIfSecret(
  text: string,
  span: Span,
  shape: Shape,
  layout: Layout,
  usage: Usage,
): Caption | undefined {
  const value = text.slice(span[0], span[1]);
  const setting = layout.settingOf(value);
  const { isAddress, isOffered } = setting;
  const isAlone = layout.isAlone(value);
  // Forms lock many a field that holds a word.
  const place = setting.isCopied || (usage.isReadOnly(value) && shape !== "faint")
    ? "handedOut"
    : standsApart(text, span, isOffered)
    ? "apart"
    : "running";
  const signs = layout.signsOf(value);
  const marked = Math.max(signs, setting.isIssued ? 1 : 0);
  // Many keys have the form of a record's id, so in a box any word of secrets decides. Commits and UUIDs need more.
  const mayBeKey = shape === "id" && isOffered && !/[\da-f-]{36}/i.test(value);
  const isEnough = (place: Place, caption: Caption) =>
    caption !== "open" &&
    WEIGHTS[mayBeKey && caption === "near" ? "either" : shape] + WEIGHTS[place] + WEIGHTS[caption] + marked >=
      ENOUGH;
  if (isAddress || !isEnough(isAlone && place === "running" ? "apart" : place, "named")) return undefined;
  const caption = captionOf(
    text,
    span,
    setting,
    value.length < SHORTEST_LONG && standsInRun(text, span),
    (line) => layout.isHeading(line),
  );
  if (caption === "likelyOpen" && marked < WEIGHTS.named) return undefined;
  const isLabelled = caption === "labelled" || caption === "coded";
  if (shape === "faint" && (!isLabelled || hasHint(value, "copy") || namesSecret(value))) return undefined;
  // An element of its own sets a value apart under its label, unless the page knows a record by it.
  const isSetOff = place === "running" && isLabelled && isAlone && !usage.isLinked(value);
  if (!isEnough(isSetOff ? "apart" : place, caption)) return undefined;
  const isNamed = caption === "labelled" || caption === "named";
  if (!isNamed && (usage.isLinked(value) || (signs < 0 && !isLabelled))) return undefined;
  // A page may set a lone secret in an editor's font, or in a text area.
  if ((isNamed || isLabelled) && text[span[0] - 1] === "\n" && place !== "running") return caption;
  return !usage.isInSource(value) || isEnough("running", caption) ? caption : undefined;
}

/** The value and the lines around it that are just as long, since a code in a list may read as a word by chance. */
function linesAlike(text: string, span: Span): Span[] {
  const length = span[1] - span[0];
  const isCode = (start: number) =>
    text[start - 1] === "\n" && (text[start + length] ?? "\n") === "\n" &&
    /^(?![A-Z][a-z]+$)[\w+/=-]+$/.test(text.slice(start, start + length));
  if (!isCode(span[0])) return [span];
  let start = span[0];
  while (isCode(start - length - 1)) start -= length + 1;
  const lines: Span[] = [];
  for (; isCode(start); start += length + 1) lines.push([start, start + length]);
  // A label may be as long as its value.
  return lines.filter(([from, to]) => isGenerated(text.slice(from, to))).length > 1 ? lines : [span];
}

/** One of at least three lines that are made alike. */
function standsInRun(text: string, [start, end]: Span): boolean {
  const reach = 2 * (end - start) + 3;
  const from = Math.max(0, start - reach);
  return linesAlike(text.slice(from, end + reach), [start - from, end - from]).length > 2;
}

/** Base64 is wrapped at 64 or 76 characters. */
function continuesLine(text: string, [start, end]: Span): boolean {
  return text[start - 1] === "\n" && FULL_LINE.test(text.slice(Math.max(0, start - 78), start)) &&
    /^[A-Za-z\d+/]+=*$/.test(text.slice(start, end));
}

/** It follows nothing or a label, and ends its line. In a box, it needs only one of these, or none if it is long. */
function standsApart(text: string, [start, end]: Span, isBoxed: boolean): boolean {
  const begins = /(?:^|\n|[|=]) ?$|[:：] ?[[("“«「]?$/.test(text.slice(Math.max(0, start - 3), start));
  const ends = /^[\])"”»」]?[.。]? ?(?:\n|$)/.test(text.slice(end, end + 5));
  return isBoxed ? begins || ends || end - start >= SHORTEST_LONG : begins && ends;
}

/** An authenticator's key has a format, though one that needs the subject to confirm it. */
function isSeed(text: string, [start, end]: Span): boolean {
  const value = text.slice(start, end).replaceAll(" ", "");
  return SEED.test(value) && /[g-z]/i.test(value) && !isOpenLabel(linesBefore(text, start)[0] ?? "") &&
    hasHint(text.slice(Math.max(0, start - LABEL_REACH), end + LABEL_REACH), "authentication");
}

/** The heading that stands before a cell's value. */
function columnAt(text: string, start: number): string | undefined {
  return text.endsWith(" | ", start)
    ? /\n.+$/.exec(text.slice(Math.max(0, start - 70), start))?.[0]
    : undefined;
}

/** The next entry in a list of secrets, which is too far from the heading. */
function follows(text: string, [lastStart, lastEnd]: Span, [start, end]: Span, layout: Layout): boolean {
  const [last, value] = [text.slice(lastStart, lastEnd), text.slice(start, end)];

  if (value.length !== last.length || isOpenLabel(linesBefore(text, start)[0] ?? "")) return false;
  const column = columnAt(text, start);
  if (column) return text.endsWith(column, lastStart);
  const [one, other] = [layout.settingOf(last), layout.settingOf(value)];
  return (one.isListed && other.isListed) ||
    (one.isOffered && other.isOffered && one.names === other.names && shapeOf(value) === "either");
}

/** In running text, words that merely stand near a link do not count. */
function useOfLink(text: string, [start, end]: Span, layout: Layout, usage: Usage): LinkUse {
  const link = text.slice(start, end);
  const { isCopied, isOffered, names } = layout.settingOf(link);
  const before = linesBefore(text, start).slice(0, isOffered ? 4 : 2);
  if (!isOffered) {
    const isInLine = text[start - 1] !== "\n";
    const isCalled = (line: string, at: number) =>
      hasHint(line, "purpose", "invitation") && (hasHint(line, "link") || (at === 0 && isInLine));
    return before.some(isCalled) ? "secret" : "plain";
  }
  const caption = hasHint(before.join("\n"), "link") ? before : before.slice(0, 1);
  if (
    hasHint([names, ...caption].join("\n"), "purpose", "invitation") ||
    mentionsIn([...before, ...linesAfter(text, end)].join("\n")).some(({ kind }) => /token|key/.test(kind))
  ) return "secret";
  return (isCopied || usage.isReadOnly(link)) && !hasHint(before[0] ?? "", "public") ? "offered" : "plain";
}
