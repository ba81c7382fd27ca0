// Text that replies keep from the model: what it typed, and what a paste brought in place of that.
import { isAtSameSpot } from "../desktop/labels.ts";
import { reveals, skeleton } from "../desktop/likeness.ts";
import type { Reading } from "../ocr/reader.ts";
import { freshLabels, type PhoneLabel } from "./labels.ts";
import { hasAppeared, resembles } from "./matching.ts";

export interface TypedText {
  text: string;
  /** The screen right before the first key. */
  before: PhoneLabel[];
  isPaste: boolean;
  /** An app's name is no secret, and the model must see what Spotlight lists for it. */
  mayShow: boolean;
}

/** `isStray`: it came with a paste but is not the text, so it may be the phone's older clipboard. */
type Hidden = { label: PhoneLabel; isStray: boolean };

const MOST_REMEMBERED = 200;

export class WithheldText {
  #secrets: string[] = [];
  #hidden: Hidden[] = [];
  /** Text can land after its call has answered or failed, so it is looked for until the next input. */
  #pending?: TypedText & { hidden: Hidden[] };

  watchFor(entry: TypedText): void {
    this.stopWatching();
    this.#pending = { ...entry, hidden: [] };
  }

  stopWatching(): void {
    this.#hidden = this.#all().slice(-MOST_REMEMBERED);
    this.#pending = undefined;
  }

  /** Takes every screen that is read. */
  notice(labels: PhoneLabel[]): void {
    if (!this.#pending) return;
    const { text, before, isPaste, mayShow } = this.#pending;
    const isStray = isPaste && !hasAppeared(text, before, labels);
    this.#pending.hidden = freshLabels(before, labels)
      .filter((label) => !label.icon && (isStray || !mayShow && resembles(label, text)))
      .map((label) => ({ label, isStray }));
  }

  /** Hides a secret on all later screens, also where OCR misreads a letter of it. */
  addSecret(text: string): void {
    this.#secrets = [...this.#secrets, text].slice(-MOST_REMEMBERED);
  }

  /** The model asked to read these. Secrets stay hidden. */
  release(labels: PhoneLabel[]): void {
    const isKept = (hidden: Hidden) => !labels.some((label) => covers(hidden, label));
    if (this.#pending?.hidden.every(isKept) === false) this.stopWatching();
    this.#hidden = this.#hidden.filter(isKept);
  }

  has(label: PhoneLabel): boolean {
    return this.isSecret(label) || this.#all().some((hidden) => covers(hidden, label));
  }

  isSecret = (label: Reading): boolean => this.#secrets.some((secret) => reveals(label, secret));

  #all(): Hidden[] {
    return [...this.#hidden, ...this.#pending?.hidden ?? []];
  }
}

/** Typed text stays hidden at its position, even if edited. Stray pasted text stays hidden wherever it moves. */
function covers({ label: hidden, isStray }: Hidden, label: PhoneLabel): boolean {
  return isAtSameSpot(hidden, label) && resembles(label, hidden.text) ||
    isStray && skeleton(label.text) === skeleton(hidden.text);
}
