// Whether an element is still the one that the model saw. Surfaces reuse and rebuild their nodes, so a live handle
// proves little: what counts is the text around the element. Any change refuses, unless it is known to be harmless.
import { diffTexts, type Place, readAlike, type Replacement, type Text, wordingOf } from "./texts.ts";
import type { Tickers } from "./tickers.ts";
import {
  differsOnlyInNumbers,
  editBetween,
  hasLetters,
  identifiersIn,
  isRecount,
  isStep,
  nameBeforeCount,
  wordsOf,
} from "./words.ts";

export interface Context {
  role: string;
  name: Text;
  /** The row, list item or card that holds the element. */
  row?: Row;
  /** The address and the headings over a row. The model's own actions may change them freely. */
  scope: Text[];
  /** What a control outside any row acts on: the address, the headings, and the text of its dialog, form or pane. */
  record: Text[];
  /** The record is a dialog's, so all that it says is part of the question. */
  isAsked?: boolean;
  /** For a tab, the names of all the tabs in its strip. */
  tabs?: string[];
}

export interface Row {
  place: Place;
  texts: Text[];
  listSize: number;
  /** How many other rows read the same, and what else differs between them. */
  twins: number;
  tiebreak: string;
}

/** `press` may move on to another record, and so may `submit` from a field. `set` only sets a value or a state. */
export type Use = "press" | "submit" | "set";

/** One action of the model's, as the author of the changes that were traced to it. */
export interface Author {
  /** How each target was used, by its index entry. */
  targets: Map<object, Use>;
  /** The rows that it acted in, with their lists as they were before. */
  rows: Map<Place, { siblings: string[][]; listSize: number }>;
  /** False while its changes have not reached the model, as between the steps of a batch. */
  isReported: boolean;
}

/** What a surface can tell about an element as it is now. It is asked only when something has changed. */
export interface Layout {
  /** The texts of the other rows of its list, or the names of the controls beside it. */
  siblings(): string[][];
  comesAfterElement(text: Text): boolean;
  /** Whether the text is in the smallest block that holds both the element and some text. */
  isBesideElement(text: Text): boolean;
  authorOf(text: Text): Author | undefined;
  /** The action in answer to which the surface set this value. */
  prompterOf?(text: Text): Author | undefined;
}

/** What is known of an index. */
export interface Seen {
  context: Context;
  /** Places that the element's own action writes its result to. */
  outputs?: Set<Place>;
}

/** `unsure`: the same if some text keeps changing by itself. `ended`: its own action moved on to another record. */
export type Match = "same" | "unsure" | "changed" | "ended";

/** A toast or a message under a field may go. More than that is a record being taken away. */
const MOST_PASSING_TEXTS = 2;
const LEAST_BAR_TEXTS = 4;
const SEVERITY: Match[] = ["same", "unsure", "changed", "ended"];

export function isUnchanged(seen: Context, now: Context): boolean {
  return seen.role === now.role && seen.name.text === now.name.text && readAlike(seen.scope, now.scope) &&
    readAlike(seen.record, now.record) && readAlike(seen.row?.texts ?? [], now.row?.texts ?? []) &&
    (!seen.row?.twins || (now.row!.twins >= seen.row.twins && now.row!.tiebreak === seen.row.tiebreak));
}

/** One comparison of what was seen with what is there now. */
export class Comparison {
  /** Places to add to the entry's outputs, if it matches. */
  readonly outputs: Place[] = [];
  /** Text has gone with nothing in its place yet, so what was seen must be kept to notice a successor. */
  hasGap = false;

  constructor(
    private readonly seen: Seen,
    private readonly now: Context,
    private readonly layout: Layout,
    private readonly tickers: Tickers,
    /** The element is not the node that was seen, so nothing but its context vouches for it. */
    private readonly isRebuilt: boolean,
  ) {}

  match(): Match {
    if (this.seen.context.role !== this.now.role || !this.seen.context.row !== !this.now.row) {
      return "changed";
    }
    const isRecounted = this.#isRecountedTab();
    const isOwnRow = this.now.row?.place === this.now.name.place;
    return worstOf([
      isRecounted ? "same" : this.#name(),
      isRecounted && isOwnRow ? "same" : this.#row(),
      this.#scope(),
      this.#record(),
    ]);
  }

  /** "Inbox" and "Inbox (3)" are one tab, unless the strip has had a second one that starts so. */
  #isRecountedTab(): boolean {
    const both = [this.seen.context, this.now];
    const stem = this.now.tabs && !this.isRebuilt && nameBeforeCount(both[0]!.name.text, this.now.name.text);
    return !!stem && both.every(({ tabs }) => tabs?.filter((name) => name.startsWith(stem)).length === 1);
  }

  #name(): Match {
    const [old, now] = [this.seen.context.name, this.now.name];
    if (old.text === now.text) return "same";
    const author = this.layout.authorOf(now);
    if (!author) {
      return differsOnlyInNumbers(old.text, now.text) ? this.#tick({ old: [old], now: [now] }) : "changed";
    }
    const use = author.targets.get(this.seen);
    if (!use) return isRecount(old.text, now.text) && !this.now.row ? "same" : "changed";
    if (this.#isOutput({ old: [old], now: [now] })) return "same";
    const { row } = this.seen.context;
    const wasSiblings = (row ? author.rows.get(row.place) : author.rows.get(old.place))?.siblings
      .some((texts) => String(texts) === now.text);
    const isKnownByRow = row?.texts.some(({ kind }) => kind !== "caption") && !row.twins;
    return isKnownByRow || (!wasSiblings && (use === "set" || isOtherState(old.text, now.text)))
      ? "same"
      : "ended";
  }

  #row(): Match {
    const [old, now] = [this.seen.context.row, this.now.row];
    if (!old || !now) return "same";
    if (this.#isPartOfPane(old, now)) return "same";
    const { replaced, added, removed } = diffTexts(old.texts, now.texts);
    const [gained, lost] = [added, removed].map((texts) => texts.filter(({ kind }) => kind !== "caption"));
    if (gained!.length && lost!.length) replaced.push({ old: lost!, now: gained! });
    const authorOf = ({ now }: Replacement) =>
      now.map((text) => this.layout.authorOf(text)).find((one) => one?.rows.has(old.place));
    const author = [...replaced, { old: [], now: [...added, ...removed] }].map(authorOf).find(Boolean);

    const others = replaced.filter((one) => !authorOf(one) && !this.#isNeighboursCaption(one, old));
    const ticks = worstOf(others.map((one) => this.#tick(one)));
    if (others.length && !isStillTold(old, now, this.layout.siblings())) return "changed";
    if (author) return this.#rowGoesOn(old, now, author) ? ticks : "changed";

    // With a twin gone, this node may have taken its place.
    const hasLostTwin = now.twins < old.twins && now.listSize < old.listSize;
    if (
      old.twins && (hasLostTwin || (now.twins && old.tiebreak !== now.tiebreak && !this.#isFilledIn(now)))
    ) {
      return "changed";
    }
    if (replaced.length || (!gained!.length && !lost!.length)) return ticks;
    const isOnlyAmended = !this.isRebuilt && now.listSize === old.listSize && leadOf(old) === leadOf(now) &&
      !this.layout.siblings().some((texts) => texts.join("\n") === wordingOf(old.texts));
    return isOnlyAmended ? "same" : "changed";
  }

  /** Whether the latest change to this very row was a value that the model set, as in an editable cell. */
  #isFilledIn({ place, tiebreak, listSize }: Row): boolean {
    const author = this.isRebuilt ? undefined : this.layout.authorOf({ place, text: tiebreak });
    return author?.rows.get(place)?.listSize === listSize &&
      author.targets.values().every((use) => use === "set");
  }

  /** A bar or panel only looks like a row of a list. While it starts the same, the record speaks for it. */
  #isPartOfPane(old: Row, now: Row): boolean {
    const { record } = this.seen.context;
    if (this.isRebuilt || !record.length || old.twins || old.texts.length < LEAST_BAR_TEXTS) return false;
    return old.texts[0]!.text === now.texts[0]?.text && leadOf(old) === leadOf(now) &&
      old.texts.every(({ kind, place }) => kind === "caption" || record.some((one) => one.place === place));
  }

  /** A row's first text may be its title, even if it is a button. */
  #isNeighboursCaption({ old, now }: Replacement, { texts }: Row): boolean {
    return [...old, ...now].every(({ kind }) => kind === "caption") && !old.includes(texts[0]!) &&
      texts.some(({ kind }) => kind !== "caption");
  }

  /** Whether a row that the model acted in has changed in place, and has not become another. */
  #rowGoesOn(old: Row, now: Row, { rows, targets }: Author): boolean {
    const { siblings, listSize } = rows.get(old.place)!;
    if (now.listSize < listSize) return false;
    const isSet = targets.values().every((use) => use !== "press");
    // The element's own caption is judged as its name.
    const names = [this.seen.context.name.text, this.now.name.text];
    const [before, after] = [old, now].map(({ texts }) =>
      texts.filter(({ kind, text }) =>
        !(isSet && kind === "value") && !(kind === "caption" && names.includes(text))
      )
        .map(({ text }) => text)
    );
    if (String(before) === String(after) || (isSet && old.twins)) return !this.isRebuilt || !old.twins;
    return rowContinues({ row: before!, siblings }, { row: after!, siblings: this.layout.siblings() });
  }

  #scope(): Match {
    const { replaced } = diffTexts(this.seen.context.scope, this.now.scope);
    return worstOf(replaced.map((one) => {
      const [old, now] = [wordingOf(one.old), wordingOf(one.now)];
      if (one.old[0]!.kind === "heading" && isRecount(old, now)) return "same";
      if (!this.isRebuilt && this.#authorOf(one)) return "same";
      return differsOnlyInNumbers(old, now) ? this.#tick(one) : "changed";
    }));
  }

  #record(): Match {
    const [before, after] = [this.seen.context.record, this.now.record];
    const { replaced, added, removed } = diffRecords(before, after);
    const isLasting = ({ place, kind }: Text) =>
      !this.tickers.isFromFeed(place) && kind !== "status" && kind !== "value";
    const lost = removed.filter((text) => isLasting(text) && !this.layout.authorOf(text));
    if (lost.length > MOST_PASSING_TEXTS || lost.some(({ kind }) => kind === "heading")) return "changed";
    const news = this.now.isAsked
      ? added.filter((text) => isLasting(text) && !this.layout.authorOf(text))
      : [];
    if (news.length > MOST_PASSING_TEXTS) return "changed";
    this.hasGap = lost.length > 0;
    if (added.length <= MOST_PASSING_TEXTS) {
      const own = added.filter((text) => this.layout.authorOf(text)?.targets.has(this.seen));
      this.outputs.push(...own.map(({ place }) => place));
    }

    const byAuthor = Map.groupBy(
      replaced.filter(({ old }) => !old.every(({ place }) => this.tickers.isFromFeed(place))),
      (one) => this.#authorOf(one),
    );
    return worstOf(Array.from(byAuthor, ([author, changes]) => {
      if (!author) return this.#ticks(changes);
      const use = author.targets.get(this.seen);
      const rest = changes.filter((one) =>
        use ? !this.#isOutput(one) : !isStep(wordingOf(one.old), wordingOf(one.now))
      );
      if (this.isRebuilt && rest.some(({ now }) => now[0]!.kind !== "value")) return "changed";
      // The model chose this record with another control, but the address says which page an index is from.
      if (!use) return changes.some(({ now }) => now[0]!.kind === "address") ? "changed" : "same";
      return this.#movesOn(rest, use, author) ? "ended" : "same";
    }));
  }

  /** Whether the element's own action replaced its record, as Approve does in a queue. */
  #movesOn(changes: Replacement[], use: Use, { isReported }: Author): boolean {
    if (use === "set" || !changes.length) return false;
    const texts = changes.flatMap(({ now }) => now);
    // What follows a search field is its results.
    if (use === "submit") return texts.some((text) => !text.kind && !this.layout.comesAfterElement(text));
    const first = texts.find(({ kind }) => kind !== "address");
    if (first && hasLetters(first.text) && this.seen.context.name.text.includes(first.text)) return false;
    const isMessage = isReported && texts.length === 1 && changes[0]!.old.length === 1 && !first?.kind &&
      this.layout.comesAfterElement(texts[0]!);
    return !isMessage;
  }

  /** A declared status, a count that went up or down by one, or a place where such a result has stood before. */
  #isOutput({ old, now }: Replacement): boolean {
    const isOutput = now.every(({ kind }) => kind === "status") ||
      old.every(({ place }) => this.seen.outputs?.has(place)) ||
      (now[0]!.kind !== "address" && isStep(wordingOf(old), wordingOf(now)));
    if (isOutput) this.outputs.push(...now.map(({ place }) => place));
    return isOutput;
  }

  /** Records that rotate also keep changing, so a heading, or several texts beside the element, never tick. */
  #ticks(changes: Replacement[]): Match {
    const beside = changes.filter(({ now }) => this.layout.isBesideElement(now[0]!));
    const isRotating = beside.some(({ old, now }) => {
      const { hasWords, keptAtStart, keptAtEnd } = editBetween(wordingOf(old), wordingOf(now));
      if (old[0]!.kind === "heading") return hasWords || !isRecount(wordingOf(old), wordingOf(now));
      return hasWords && beside.length > 1 && keptAtStart + keptAtEnd === 0;
    });
    return isRotating ? "changed" : worstOf(changes.map((one) => this.#tick(one)));
  }

  #tick({ old, now }: Replacement): Match {
    if (old.length !== 1 || now.length !== 1 || old[0]!.place !== now[0]!.place) return "changed";
    const { place, text } = now[0]!;
    this.tickers.note(place, old[0]!.text, text);
    return ({ yes: "same", maybe: "unsure", no: "changed" } as const)[
      this.tickers.isTick(place, old[0]!.text, text)
    ];
  }

  #authorOf({ now }: Replacement): Author | undefined {
    const authors = now.map((text) => this.layout.authorOf(text) ?? this.#otherPrompterOf(text));
    return authors.every(Boolean)
      ? authors.find((one) => one!.targets.has(this.seen)) ?? authors[0]
      : undefined;
  }

  /** A value that follows from the element's own action may be the next record's. */
  #otherPrompterOf(text: Text): Author | undefined {
    const author = this.layout.prompterOf?.(text);
    return author?.targets.has(this.seen) ? undefined : author;
  }
}

function worstOf(matches: Match[]): Match {
  return SEVERITY.findLast((match) => matches.includes(match)) ?? "same";
}

/** All controls of a pane share its texts, so one diff serves them all. */
const recordDiffs = new WeakMap<Text[], { after: Text[]; diff: ReturnType<typeof diffTexts> }>();

function diffRecords(before: Text[], after: Text[]): ReturnType<typeof diffTexts> {
  let known = recordDiffs.get(before);
  if (known?.after !== after) {
    // A cursor or a highlight cuts the same text into other pieces.
    const [old, now] = [before, after].map((texts) => wordingOf(texts).replace(/\s/g, ""));
    recordDiffs.set(before, known = { after, diff: diffTexts(before, old === now ? before : after) });
  }
  return known.diff;
}

/** "Play" to "Pause" and "Follow" to "Unfollow" are one control. "Delete Ann" to "Delete Bob" is not. */
function isOtherState(before: string, after: string): boolean {
  const { lost, gained } = editBetween(before, after);
  const [old, now] = [lost, gained].map((tokens) => tokens.join("").toLowerCase());
  const keepsWords = wordsOf(before).some((word) => wordsOf(after).includes(word));
  return !keepsWords || (hasLetters(old! + now!) && (old!.includes(now!) || now!.includes(old!))) || !old;
}

function leadOf({ texts }: Row): string | undefined {
  return texts.find(({ kind }) => kind !== "caption")?.text;
}

/** Whether the words that stayed in a row still tell it from its siblings, and the numbers that name it are among them. */
function isStillTold(old: Row, now: Row, siblings: string[][]): boolean {
  const later = wordsOf(wordingOf(now.texts));
  const kept = wordsOf(wordingOf(old.texts)).filter((word) => later.includes(word));
  return kept.length > 0 && !siblings.some((texts) => holdsAll(texts, kept)) &&
    identifiersIn(leadingPhrase(leadOf(old) ?? "")).every((number) => later.includes(number));
}

function holdsAll(texts: string[], words: string[]): boolean {
  const held = wordsOf(texts.join("\n"));
  return words.every((word) => held.includes(word));
}

/** A row and the other rows of its list, at one moment. */
export interface RowInList {
  row: string[];
  siblings: string[][];
}

/** Whether a changed row is the same row: its leading identifier stays, and the words that stay tell it from every sibling. */
export function rowContinues(before: RowInList, after: RowInList): boolean {
  const now = wordsOf(after.row.join("\n"));
  const all = wordsOf(before.row.join("\n"));
  const kept = all.filter((word) => now.includes(word));
  if ([...before.siblings, ...after.siblings].some((sibling) => holdsAll(sibling, kept))) return false;

  const isCommon = (word: string) =>
    before.siblings.length > 0 && before.siblings.every((sibling) => holdsAll(sibling, [word]));
  const namingWords = (text: string) =>
    [...wordsOf(text).filter(hasLetters), ...identifiersIn(text)].filter((word) => !isCommon(word));
  const identifier =
    before.row.map((text) => namingWords(leadingPhrase(text))).find((words) => words.length) ??
      (before.row.length > 1 ? all.slice(0, 1) : []);
  return identifier.every((word) => now.includes(word));
}

/** What follows a name after a comma, a dash or a bracket is about it, and may be a status. */
function leadingPhrase(text: string): string {
  return /^.*?\p{L}.*?(?=[,(|·、（：]|: | [-–—] |$)/su.exec(text)?.[0] ?? text;
}
