// What the words around a value say about whether it is a secret.
import { hasHint, isPublicKey, mayHint, saysShownOnce } from "./hint-words.ts";
import { LABEL_REACH } from "./printed.ts";
import { isRandom } from "./random.ts";
import type { Span } from "./redaction.ts";
import { mayMentionSecret, mentionsIn, spacedOut } from "./secret-words.ts";
import { hasCommitForm, SHORTEST_LONG } from "./shapes.ts";

/** How a page presents a value. */
export interface Setting {
  /** The page itself is known by it. */
  isAddress: boolean;
  /** It is the text of a link, and part of that link's target. */
  isLink: boolean;
  /** It fills a field or a code box, or stands beside a copy control. */
  isOffered: boolean;
  /** It has a copy control, or a click selects all of it. */
  isCopied: boolean;
  /** A control that makes or uncovers secrets stands beside it. */
  isIssued: boolean;
  isListed: boolean;
  /** The names of that field and that control. */
  names: string;
}

/**
 * - `open`: its label says that it only identifies, or is public.
 * - `likelyOpen`: the line before says so, which may be about something else.
 * - `labelled`: its own label is a word for a secret.
 * - `coded`: its label calls it a code or a key, of no kind that is known to be public.
 * - `named`: the heading over it is a word for a secret, or a sentence announces one.
 * - `near`: a secret is spoken of nearby.
 */
export type Caption = "open" | "likelyOpen" | "labelled" | "coded" | "named" | "near" | "none";

const MOST_LINES = 6;
const STRETCH = 2_000;
/** A longer line is a sentence. */
const LONGEST_LABEL = 40;
/** A label is what stands between the last of these and the value. */
const CLAUSE_END = /[,;·•](?=.*\p{L})|[.!?] (?=.*\p{L})/u;
/** A cell after its column's heading. */
const CELL = / \| \S/;
/** A record's number, with its type in front. */
const NUMBERED = /^[A-Z]{2,4}-[A-Z\d]{4,10}$/;
/** What follows these says whose a thing is, or what it is for. */
const NOUN_END = / (?:for|of|de|für|voor|para|pour|per|dla|для) |[(（]/;
const SENTENCE = /(?:\S+ ){4}\S|[\u3040-\u9fff]{9}/;
/** These end a name in markup and say only how its value is drawn. */
const DRAWN_AS = /(?: (?:value|val|text|box|display|field|input|output|result|container|wrap(?:per)?|row))+$/;

/** Tells whether words of secrets may stand within reach of a position. It reads each stretch of the text once. */
export function wordFinder(text: string): (position: number) => boolean {
  const stretches: boolean[] = [];
  const has = (at: number) => {
    const stretch = text.slice(Math.max(0, at * STRETCH - LABEL_REACH), (at + 1) * STRETCH + LABEL_REACH);
    return mayMentionSecret(stretch) || mayHint(stretch);
  };
  return (position) => {
    const at = Math.floor(position / STRETCH);
    return stretches[at] ??= has(at);
  };
}

/** A run is of lines that are made alike. */
export function captionOf(
  text: string,
  [start, end]: Span,
  { names, isOffered, isCopied, isLink }: Setting,
  isInRun: boolean,
  isHeading: (line: string) => boolean,
): Caption {
  const value = text.slice(start, end);
  const [isShort, isCommit] = [value.length < SHORTEST_LONG, hasCommitForm(value)];
  // Under "Tokens", a lone short value is a token's name or no token at all.
  const speaks = (line: string) =>
    isShort
      ? speaksOfCode(line) ||
        (hasHint(line, "plural")
          ? (isInRun || isCopied) && !hasHint(line, "record")
          : !isCommit && speaksOfToken(line))
      : speaksOfSecret(line);
  const lines = linesBefore(text, start);
  const after = linesAfter(text, end);
  const isInLine = lines.length > 0 && text.endsWith(lines[0]!, start);
  const label = lines[0]?.split(CLAUSE_END).at(-1) ?? "";
  const isVague = hasHint(label, "vague");
  // Other cells are about other things, unless the row is a name and its value.
  const before = lines.filter((line, at) => !CELL.test(line) || (isVague && at === 1));
  const heading = before.find(isHeading) ?? "";
  const hasOwnLabel = !isVague && (isInLine || isHeading(label) || /[:：]\s*$/.test(label));
  if ([names, label, ...isVague ? lines.slice(1, 2) : []].some(isOpenLabel)) {
    return (hasOwnLabel && /\p{L}/u.test(label)) || isOpenLabel(names) ? "open" : "likelyOpen";
  }
  if (isPublicKey(heading) && mentionsIn(label).next().done) return "open";
  const announces = (line: string) =>
    line.length <= 2 * LONGEST_LABEL && hasHint(line, "made") && speaks(line);
  const isLabelled = speaks(names) ||
    (!CELL.test(label) && (announces(label) || (label.length <= LONGEST_LABEL && isName(label, speaks))));
  // A link's text is its record's id, unless its own label says otherwise. A plural heads a list of records.
  if (isLink) {
    const isMeant = !isShort || /[:：|]\s*$/.test(label);
    return isLabelled && isMeant && !hasHint(label, "credential") ? "labelled" : "open";
  }
  if (isLabelled) return "labelled";
  // A commit's message may be about anything.
  const isOfCommit = isCommit && [...lines, ...after].some((line) => hasHint(line, "commit"));
  const isHeaded = !isOfCommit && isName(heading, speaks);
  const asksToCopy = (line = "") => /[.!。]\s*$/.test(line) && hasHint(line, "copy") && speaks(line);
  if (!hasOwnLabel && (isHeaded || before.some(announces) || asksToCopy(before[0]))) {
    return "named";
  }
  // A new secret is often labelled with the name that it was given.
  const mayBeMeant = !hasOwnLabel || (isOffered && !isShort);
  if (mayBeMeant && [...before, ...after].some(saysShownOnce)) return "named";
  const telling = before.find((line) => speaks(line) || (line === heading && isOpenLabel(line)));
  // A sentence announces the value if it ends in a colon, or if the value is a password on the next line.
  const isAnnounced = telling !== undefined && telling === lines[0] &&
    (/(?:\S+ \S+ \S+ ?:|：)[ [("“«「]*$/.test(telling.trim().slice(-LONGEST_LABEL)) ||
      (isShort && !isCommit && !isInLine && SENTENCE.test(telling)));
  if (isAnnounced && !isOpenLabel(telling)) return "named";
  if (isOfCommit) return "none";
  const labels = isCommit ? [] : [names, ...hasOwnLabel ? [label] : before.slice(0, 2)];
  const code = labels.find((line) => line.length <= LONGEST_LABEL && callsCode(line));
  // Tables and forms call any record's number its code, but do not write it in mixed case.
  const isPlain = (line: string) => hasHint(line, "bare") || line.endsWith(" | ");
  if (code && !NUMBERED.test(value) && (!isPlain(code) || /^(?=.*[a-z]).*[A-Z]/.test(value))) return "coded";
  if (telling !== undefined) return isOpenLabel(telling) ? "none" : "near";
  const remarks = hasOwnLabel || isCommit
    ? []
    : [...before.slice(0, 1), ...after].filter((line) => SENTENCE.test(line));
  return code || remarks.some((line) => speaks(line) || (hasHint(line, "code") && !isOpenCode(line)))
    ? "near"
    : "none";
}

/** From -1, for an id or a class that names an id, to 2. Markup is in English whatever the page's language. */
export function weightOfName(name: string): number {
  const words = spacedOut(name).toLowerCase().replace(/[^a-z]+/g, " ").trim().replace(DRAWN_AS, "");
  if (/(?:^| )(?:id|uuid|sha|hash)$/.test(words)) return -1;
  if (words.endsWith("s") || hasHint(words, "bare") || isOpenLabel(words)) return 0;
  return isName(words, (part) => !mentionsIn(part).next().done) ? 2 : callsCode(words) ? 1 : 0;
}

/** Whether pressing a control of that name makes or uncovers a secret. */
export function issuesSecret(name: string): boolean {
  if (name.length > LONGEST_LABEL || isOpenLabel(name) || hasHint(name, "record")) return false;
  return hasHint(name, "issue") || (!hasHint(name, "credential") && !mentionsIn(name).next().done);
}

/** Nearest first, from the value's own line back to an earlier value, which the lines before that are about. */
export function linesBefore(text: string, start: number): string[] {
  const lines: string[] = [];
  for (const line of text.slice(Math.max(0, start - LABEL_REACH), start).split("\n").reverse()) {
    if (lines.length === MOST_LINES || line.match(/[\w+/=-]{16,}/g)?.some(isRandom)) break;
    if (/[\p{L}#]/u.test(line)) lines.push(line);
  }
  return lines;
}

/** The rest of the value's line, and the next two. */
export function linesAfter(text: string, end: number): string[] {
  return text.slice(end, end + LABEL_REACH).split("\n", 3);
}

/** A label for what only identifies or is public, or a sentence that leads up to one. */
export function isOpenLabel(line: string): boolean {
  if (SENTENCE.test(line) && /[.!。]\s*$/.test(line)) return false;
  const label = line.length > LONGEST_LABEL
    ? line.slice(-LONGEST_LABEL).trim().split(" ").slice(-2).join(" ")
    : line;
  // An account key is a key, and a key's id is an id.
  const isOpen = /(?<![a-z])key\W*$/i.test(label)
    ? isPublicKey(label)
    : hasHint(label, "identifier") || isPublicKey(label) ||
      (hasHint(label, "codeLabel") && hasHint(label, "code") && hasHint(label, "record"));
  return isOpen && mentionsIn(label).next().done!;
}

/** Codes that let someone in have endless names, so it is the other ones that are listed. */
function callsCode(label: string): boolean {
  return [label, label.split(NOUN_END, 1)[0]!].some((words) => hasHint(words, "codeLabel")) &&
    !CELL.test(label) && !isOpenLabel(label) && !isOpenCode(label);
}

/** A record's code, or a one-time code, which is sent to be read. */
function isOpenCode(line: string): boolean {
  return hasHint(line, "record") || mentionsIn(line).some(({ kind }) => kind === "code");
}

function speaksOfSecret(line: string): boolean {
  return speaksOfToken(line) || mentionsIn(line).some(({ kind }) => /password|recovery|access/.test(kind)) ||
    hasHint(line, "credential", "licence") || (hasHint(line, "key", "paste") && !hasHint(line, "public")) ||
    (hasHint(line, "invitation") && !hasHint(line, "link"));
}

function speaksOfToken(line: string): boolean {
  // "token-service" is a name.
  return mentionsIn(line).some(({ kind, end }) =>
    kind === "key" || (kind === "token" && !/^[_-]\w/.test(line.slice(end, end + 2)))
  );
}

/** The secrets that are short enough to type. A short "key" is that of an issue or a record. */
function speaksOfCode(line: string): boolean {
  return mentionsIn(line).some(({ kind }) => /password|recovery|access/.test(kind)) ||
    hasHint(line, "invitation");
}

/** "Upload key", "Invite code" and "Token for the feed" name one. "Fix the token refresh" and "Key figures" do not. */
function isName(line: string, speaks: (words: string) => boolean): boolean {
  if (!speaks(line) || /\.\s*$/.test(line)) return false;
  const [first] = mentionsIn(line);
  const rest = line.slice(first?.end);
  if (
    first &&
    (/^\P{L}*(?:(?:is|ist|es|est|é|è|は|是)\P{L}*)?$/u.test(rest) ||
      (first.start === 0 && first.kind === "key"))
  ) return true;
  // Many languages put the adjective last.
  if (first?.start === 0 && first.kind === "password" && /^ \p{L}+[\s|]*$/u.test(rest)) {
    return !hasHint(rest, "identifier");
  }
  const words = line.split(NOUN_END, 1)[0]!.match(/[\p{L}_-]+/gu) ?? [];
  if (words.length > 1 && hasHint(words.at(-1)!, "vague") && !speaks(words.at(-1)!)) words.pop();
  return speaks(words.at(-1) ?? "") || (speaks(words.slice(-2).join(" ")) && !speaks(words.at(-2) ?? ""));
}
