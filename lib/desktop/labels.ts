// Indexes for text that OCR has read. Pixels give no handles, so a label's words and its spot must tell.
import type { Context } from "../loop/identity.ts";
import type { IndexCounter } from "../loop/indexes.ts";
import { PolledAuthors } from "../loop/polling.ts";
import { newAuthor, Registry, type Resolution, type Surface } from "../loop/registry.ts";
import { type Text, wordingOf } from "../loop/texts.ts";
import { hasLetters } from "../loop/words.ts";
import type { Reading } from "../ocr/reader.ts";
import type { Point } from "./native/geometry.ts";

export interface Label extends Reading {
  /** `app`: an icon's name, identified without its neighbours. `bar`: status bar text, which identifies no other label. */
  kind?: "heading" | "app" | "bar";
  windowId?: number;
}

/** What a call did. It decides which changes are the model's own. */
export interface LabelInput {
  touched?: Point;
  typed?: boolean;
  scrolled?: boolean;
}

interface Anchor<L> {
  label: L;
  /** It was one of several labels that read the same, so its row is what it stands for. */
  isRepeated: boolean;
}

/** In a label's heights. Wider than a line, to take in both lines of a cell beside its button. */
const ROW_REACH = 1.3;
const MOST_SPOTS = 400;

export class LabelIndexes<L extends Label> {
  #registry: Registry<L, Anchor<L>>;
  #authors = new PolledAuthors();
  /** The labels that were shown last, with their indexes. */
  #shown = new Map<L, number>();
  /** The latest label at each spot, so that text which replaces it has the same place. */
  #spots: { label: L; place: number }[] = [];
  #places = new WeakMap<L, number>();
  #lastPlace = 0;

  constructor(counter: IndexCounter) {
    this.#registry = new Registry(() => counter.next());
  }

  seenAs(index: number): L | undefined {
    return this.#registry.entry(index)?.anchor.label;
  }

  /** For a label of the screen that was shown last. */
  indexOf(label: L): number {
    return this.#shown.get(label)!;
  }

  find(index: number, labels: L[]): Resolution<L> {
    return this.#registry.resolve(this.#surfaceOf(labels), this.#registry.entry(index)!);
  }

  /** Makes `labels` the screen that the model knows, handing on the index of each label that stayed what it was. */
  show(
    labels: L[],
    input: LabelInput = {},
  ): { added: [L, number][]; removed: [L, number][]; hasMoved: boolean } {
    const earlier = this.#shown;
    if (input.touched || input.typed || input.scrolled) this.#noteInput([...earlier.keys()], labels, input);
    const surface = this.#surfaceOf(labels, input.scrolled);
    this.#shown = new Map(labels.map((label) => [label, this.#registry.show(surface, label).id]));
    this.#registry.tickers.noteReply();
    const onlyIn = (own: Map<L, number>, other: Map<L, number>) => {
      const indexes = new Set(other.values());
      return [...own].filter(([label, index]) => !indexes.has(index) && label.kind !== "bar");
    };
    const hasMoved = earlier.entries().some(([label, index]) =>
      !isAtSameSpot(label, this.seenAs(index) ?? label)
    );
    return { added: onlyIn(this.#shown, earlier), removed: onlyIn(earlier, this.#shown), hasMoved };
  }

  /** A tap that changes words outside its own row may have led to another page, and the phone has no address to tell. */
  #noteInput(before: L[], after: L[], { touched, typed, scrolled }: LabelInput): void {
    const author = newAuthor(false);
    const target = touched && before.find((label) => isAtSameSpot(label, { ...label, ...touched }));
    const row = touched ? before.filter((label) => isInRow(label, { ...label, ...touched })) : [];
    const surface = this.#surfaceOf(before);
    for (const label of typed ? before : target ? [target] : row.slice(0, 1)) {
      this.#registry.noteTarget(
        surface,
        author,
        label,
        typed ? "set" : "press",
        row,
      );
    }
    const onlyIn = (own: L[], other: L[]) =>
      own.filter((label) => !other.some((one) => one.text === label.text && isAtSameSpot(one, label)));
    const changed = [...onlyIn(before, after), ...onlyIn(after, before)].filter((label) =>
      typed || scrolled || !hasLetters(label.text) || isInRow(label, { ...label, ...touched })
    );
    this.#authors.note(author, changed.map((label) => this.#textOf(label)));
  }

  #surfaceOf(labels: L[], hasScrolled = false): Surface<L, Anchor<L>> {
    const texts = new Map(labels.map((label) => [label, this.#textOf(label)]));
    const around = (label: L, isWanted: (other: L) => boolean) =>
      labels.filter((other) => other.kind !== "bar" && other.windowId === label.windowId && isWanted(other))
        .map((other) => texts.get(other)!);
    const rowOf = (label: L) => around(label, (other) => isInRow(label, other));
    const namesakesOf = (label: L) => labels.filter((other) => other !== label && other.text === label.text);
    const labelAt = ({ place }: Text) => labels.find((label) => texts.get(label)!.place === place);

    const contextOf = (label: L, { isRepeated }: Anchor<L>): Context => {
      const name = { text: label.text, place: texts.get(label)!.place };
      if (label.kind === "app" || label.kind === "bar") {
        return { role: label.kind, name, scope: [], record: [] };
      }
      const above = around(label, (other) => other.y < label.y && !isInRow(label, other));
      const row = rowOf(label);
      const twins = namesakesOf(label).filter((other) => wordingOf(rowOf(other)) === wordingOf(row)).length;
      return {
        role: "text",
        name,
        row: { place: row[0]!.place, texts: row, listSize: namesakesOf(label).length, twins, tiebreak: "" },
        scope: isRepeated && row.length > 1 ? above.filter(({ kind }) => kind === "heading") : [],
        record: isRepeated && row.length > 1 ? [] : above,
      };
    };
    return {
      placeOf: (label) => `${texts.get(label)!.place} ${label.text}`,
      anchorOf: (label, earlier) => ({
        label,
        isRepeated: earlier?.isRepeated ?? namesakesOf(label).length > 0,
      }),
      elementAt: ({ label: seen }) => {
        const alike = labels.filter((label) =>
          label.text === seen.text && label.windowId === seen.windowId && hasSameWidth(seen, label)
        );
        return alike.find((label) => isAtSameSpot(seen, label)) ??
          (hasScrolled && alike.length === 1 && this.#shown.has(seen) ? alike[0] : undefined);
      },
      contextOf,
      layoutOf: (label) => ({
        siblings: () => namesakesOf(label).map((other) => rowOf(other).map(({ text }) => text)),
        comesAfterElement: (text) => (labelAt(text)?.y ?? 0) > label.y,
        isBesideElement: () => true,
        authorOf: this.#authors.authorOf,
      }),
      // A label that has moved by itself may be moving still.
      candidatesFor: () => [],
    };
  }

  #textOf(label: L): Text {
    if (!this.#places.has(label)) {
      const known = this.#spots.find((spot) => isAtSameSpot(spot.label, label));
      this.#places.set(label, known?.place ?? ++this.#lastPlace);
      if (known) known.label = label;
      else this.#spots = [{ label, place: this.#lastPlace }, ...this.#spots.slice(0, MOST_SPOTS)];
    }
    // I, l and the bar are one shape in the system font, and are read now as one, now as another.
    const text = label.text.replace(/[I|]/g, "l");
    return { text, place: this.#places.get(label)!, kind: label.kind === "heading" ? "heading" : undefined };
  }
}

export function isAtSameSpot(a: Reading, b: Reading): boolean {
  return Math.abs(a.y - b.y) < Math.max(a.height, b.height) / 2 &&
    Math.abs(a.x - b.x) < Math.max(a.width, b.width) / 2;
}

export function isInRow(a: Reading, b: Reading): boolean {
  return Math.abs(a.y - b.y) < Math.max(a.height, b.height) * ROW_REACH;
}

/** A title and the back button that it turns into can share their words and nearly their spot, but not their size. */
function hasSameWidth(seen: Reading, now: Reading): boolean {
  return Math.abs(seen.width - now.width) < seen.width * 0.15 + 0.005;
}
