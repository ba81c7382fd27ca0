// Finds secrets that no label names outright, by their shape, how the page sets them out, and the words around them.
import { hasHint, saysShownOnce } from "./hint-words.ts";
import { LABEL_REACH, NO_SECRET } from "./printed.ts";
import { isRandom, UUID } from "./random.ts";
import type { Span } from "./redaction.ts";
import { type Mention, mentionsIn } from "./secret-words.ts";

/** What the text alone does not tell. */
export interface Layout {
  isHeading(line: string): boolean;
  settingOf(value: string): Setting;
}

export interface Setting {
  /** The page itself is known by it, or links to what is. */
  isAddress: boolean;
  /** It fills a field or a code box, or stands beside a copy control. */
  isOffered: boolean;
  isListed: boolean;
  /** The names of that field and that control. */
  names: string;
}

export const SHORTEST_HINTED = 16;
const MOST_LINES = 4;
/** A longer line is a sentence. */
const LONGEST_LABEL = 40;
const FEWEST_CODES = 5;

const CANDIDATE = new RegExp(
  String.raw`(?<![\w+/=.~-])(?:(?:\w+=)?[a-z]{2,10}:\/\/[^\s"'<>]*[\w/=-]` +
    String.raw`|(?:[A-Za-z\d]{4} ){3,}[A-Za-z\d]{4}(?![\w-])|[\w+/=~-][\w+/=.~-]{14,}[\w+/=~-])`,
  "g",
);
const SEED = /^(?:[A-Z2-7]{16,}|[a-z2-7]{16,})=*$/;
/** Digests, public keys and files. */
const PUBLIC_FORMAT = /^(?:sha\d|0x|pk_|AAAA|MI[GI])|\.[a-z]{2,4}$/;
/** A segment of a path or a parameter's value, and the word before it. */
const LINK_PART = /(?<=([\w.-]*)[/=#?]{1,2})[\w.~+%-]{6,}(?:=+(?![\w%]))?(?![\w.~+%=-])/g;
const PURPOSE_IN_LINK = /(?:^|[._-])(?:(?:web)?hooks?|invit[a-z]*|join|reset|secret)(?:$|[._-])|token$/i;
/** Programs have hooks too, with names that are cased like a short code. */
const HOOKS = /hooks?$/i;
/** Too short to read as random, but cased as no word or name is. */
const SHORT_CODE = /^(?=.*[a-z])(?=.*(?:[a-z\d][A-Z]{2}|[a-zA-Z]\d+[a-zA-Z]))[A-Za-z\d]{6,12}$/;
const CODE_LIST = new RegExp(String.raw`(?<=\n)(?:[A-Za-z\d-]{8,24}(?:\n|$)){${FEWEST_CODES},}`, "g");

/** `labelled` are the secrets that their labels gave away. */
export function hintedSpans(text: string, labelled: Span[], layout: Layout): Span[] {
  const spans = listedCodes(text);
  const labelledAt = new Set(labelled.map(([start]) => start));
  let last: Span | undefined;
  for (const { 0: value, index } of text.matchAll(CANDIDATE)) {
    const span: Span = [index, index + value.length];
    if (value.includes("://")) spans.push(...linkSecrets(text, span, layout));
    else if (labelledAt.has(index)) last = span;
    else if (
      isRandom(value) &&
      (isSeed(text, span) || isHandedOut(text, span, layout) || (last && follows(text, last, span, layout)))
    ) spans.push(last = span);
  }
  return spans;
}

/** An authenticator's key has a format, though one that needs the subject to confirm it. */
function isSeed(text: string, [start, end]: Span): boolean {
  const value = text.slice(start, end).replaceAll(" ", "");
  return SEED.test(value) && !isLikeId(value) && !isOpenLabel(linesBefore(text, start)[0] ?? "") &&
    hasHint(text.slice(Math.max(0, start - LABEL_REACH), end + LABEL_REACH), "authentication");
}

/** A value that is set apart, where the nearest words that say anything of it suggest a secret. */
function isHandedOut(text: string, [start, end]: Span, layout: Layout): boolean {
  const value = text.slice(start, end);
  // A name may end in a few random characters.
  const isName = value.replace(/^(?:[a-z]+[_.-])+/, "").length < SHORTEST_HINTED;
  if (isName || NO_SECRET.test(value) || PUBLIC_FORMAT.test(value)) return false;
  const { isAddress, isOffered, names } = layout.settingOf(value);
  const after = linesAfter(text, end);
  const isAlone = text[start - 1] === "\n" && !after[0]!.trim();
  if (isAddress || !(isOffered || isAlone) || isOpenLabel(names)) return false;
  const before = linesBefore(text, start);
  const telling = before.find((line) => isOpenLabel(line) || suggestsSecret(line) || saysShownOnce(line));
  if (telling !== undefined && isOpenLabel(telling)) return false;
  if (namesCredential(names) || [...before, ...after].some(saysShownOnce)) return true;
  if (telling === undefined) return false;
  // A commit's message may speak of a token, and an id may follow any key.
  if (isLikeId(value)) {
    return isOffered && layout.isHeading(telling) &&
      (namesCredential(telling) || hasHint(telling, "paste") || hasHint(before.join("\n"), "authentication"));
  }
  return isOffered || layout.isHeading(telling) || (telling === before[0] && namesCredential(telling));
}

/** The next line of a wrapped secret, or the next entry in a list of them, which is too far from the heading. */
function follows(text: string, [lastStart, lastEnd]: Span, [start, end]: Span, layout: Layout): boolean {
  const [last, value] = [text.slice(lastStart, lastEnd), text.slice(start, end)];
  if (start === lastEnd + 1 && /^[A-Za-z\d+/]{60,76}\n[A-Za-z\d+/]+=*$/.test(text.slice(lastStart, end))) {
    return !isLikeId(value);
  }
  return start - lastEnd < LABEL_REACH && value.length === last.length &&
    layout.settingOf(last).isListed && layout.settingOf(value).isListed &&
    !isOpenLabel(linesBefore(text, start)[0] ?? "");
}

/** The random parts of a link that lets in whoever has it. */
function linkSecrets(text: string, [start, end]: Span, layout: Layout): Span[] {
  const link = text.slice(start, end);
  const path = link.indexOf("/", link.indexOf("://") + 3);
  const parts = [...link.matchAll(LINK_PART)].filter(({ 0: part, 1: lead, index }) => {
    if (path < 0 || index < path || NO_SECRET.test(part)) return false;
    const isLabelledId = link[index - 1] === "/" && hasHint(lead!, "identifier");
    const isGenerated = PURPOSE_IN_LINK.test(lead!)
      ? (isRandom(part) || SHORT_CODE.test(part)) && (part.length >= SHORTEST_HINTED || !HOOKS.test(lead!))
      : part.length >= SHORTEST_HINTED && !isLabelledId && isRandom(part);
    return isGenerated && !layout.settingOf(part).isAddress;
  });
  const isAll = parts.length > 0 && isCalledSecret(text, [start, end], layout);
  return parts.filter(({ 1: lead }) => isAll || PURPOSE_IN_LINK.test(lead!))
    .map(({ 0: part, index }) => [start + index, start + index + part.length]);
}

/** In running text, words that merely stand near a link do not count. */
function isCalledSecret(text: string, [start, end]: Span, layout: Layout): boolean {
  const { isOffered, names } = layout.settingOf(text.slice(start, end));
  const before = linesBefore(text, start);
  if (!isOffered) {
    const isInLine = text[start - 1] !== "\n";
    return before.slice(0, 2).some((line, at) =>
      hasHint(line, "purpose") && (hasHint(line, "link") || (at === 0 && isInLine))
    );
  }
  const caption = hasHint(before.join("\n"), "link") ? before : before.slice(0, 1);
  return hasHint([names, ...caption].join("\n"), "purpose") ||
    mentionsIn([...before, ...linesAfter(text, end)].join("\n")).some(({ kind }) => /token|key/.test(kind));
}

/** Random codes of one length, a line each, under words about credentials. */
function listedCodes(text: string): Span[] {
  return [...text.matchAll(CODE_LIST)].flatMap(({ 0: list, index }) => {
    const lines = [...list.matchAll(/.+/g)];
    const { length } = lines[lines.length >> 1]![0];
    const codes = lines.filter(([code]) => code.length === length);
    if (codes.length < FEWEST_CODES || 2 * codes.filter(([code]) => isRandom(code)).length < codes.length) {
      return [];
    }
    const telling = linesBefore(text, index + codes[0]!.index)
      .find((line) => isOpenLabel(line) || hasHint(line, "credential", "authentication"));
    return telling && !isOpenLabel(telling)
      ? codes.map(({ index: at }): Span => [index + at, index + at + length])
      : [];
  });
}

/** Nearest first, from the value's own line back to an earlier value, which the lines before that are about. */
function linesBefore(text: string, start: number): string[] {
  const lines: string[] = [];
  const reach = text.slice(Math.max(0, start - LABEL_REACH), start);
  for (let end = reach.length; end > 0 && lines.length < MOST_LINES;) {
    const from = reach.lastIndexOf("\n", end - 1);
    const line = reach.slice(from + 1, end);
    if (line.length >= SHORTEST_HINTED && line.match(CANDIDATE)?.some(isRandom)) break;
    if (/\p{L}/u.test(line)) lines.push(line);
    end = from;
  }
  return lines;
}

/** The rest of the value's line, and the next two. */
function linesAfter(text: string, end: number): string[] {
  return text.slice(end, end + LABEL_REACH).split("\n", 3);
}

function isLikeId(value: string): boolean {
  return UUID.test(value) || /^[\da-f]+$/i.test(value);
}

function namesCredential(line: string): boolean {
  // "token-service" is a name.
  const isNamed = ({ kind, end }: Mention) =>
    kind === "token" ? !/^[_-]\w/.test(line.slice(end)) : /password|key|recovery/.test(kind);
  return mentionsIn(line).some(isNamed) ||
    hasHint(line, "credential");
}

function suggestsSecret(line: string): boolean {
  return namesCredential(line) || (hasHint(line, "key", "paste") && !hasHint(line, "public"));
}

/** A label for what only identifies or is public, or a sentence that ends in one. */
function isOpenLabel(line: string): boolean {
  const label = line.length > LONGEST_LABEL
    ? line.slice(-LONGEST_LABEL).trim().split(" ").slice(-2).join(" ")
    : line;
  return (hasHint(label, "identifier") || (hasHint(label, "public") && hasHint(label, "key"))) &&
    mentionsIn(label).next().done!;
}
