// Fills rich text. A revision of its text is made as an edit, which keeps formatting. Any other value replaces all.
import { sleep } from "../../core/deadline.ts";
import { withoutScripts } from "../../view/raised.ts";
import { focusText } from "../acting/focus.ts";
import { untilQuiet } from "../acting/settle.ts";
import { focusedElement, matches } from "../dom/tree.ts";
import { Refusal } from "../protocol.ts";
import { editingHosts, isOneBlock, STYLED_BLOCKS } from "./blocks.ts";
import type { Span } from "./code.ts";
import { announceSelection, deleteBackward, pressIn } from "./commands.ts";
import { MOST_STEPS, planEdit, tooManyPlaces } from "./edit-plan.ts";
import { FlatText } from "./flat-text.ts";
import { hasObjects } from "./objects.ts";
import { applied, isRevision, type Rewrite, rewritesOf } from "./rewrites.ts";
import { selectAllRich, SELECTION_THROTTLE_MS, selectRange } from "./selection.ts";
import { keepSpaces, withLastingSpaces } from "./spaces.ts";
import { STAND_IN, unaltered } from "./stand-ins.ts";
import { type PasteForm, putText } from "./text.ts";

/** Yields what the driver is to type over the selection. For an empty text, it presses Backspace. */
export type Keys<Result = void> = AsyncGenerator<string, Result>;

const FORMATTING =
  `${STYLED_BLOCKS},a,b,strong,i,em,u,s,del,mark,code,sub,sup,font,span[style*=font],span[style*=color]`;
/** Typing line by line is given up after this, so that the call can still answer. */
const MOST_TYPING_MS = 25_000;
const MOST_UNDOS = 8;

export class RichFill {
  readonly #old: string;
  /** In a block editor, the blocks that are no part of the value. */
  readonly #others?: Set<Element>;
  readonly #revision?: Rewrite[];
  /** The blocks that the editor made of the value. */
  #blocks?: HTMLElement[];
  #hasMovedCaret = false;

  /** Changes nothing, and refuses what would lose formatting or take too long. */
  constructor(private readonly field: HTMLElement, private readonly value: string) {
    this.#old = new FlatText(field).text;
    const isFormatted = field.querySelector(FORMATTING) !== null || hasObjects(field);
    if (isFormatted && isRevision(this.#old, value)) this.#revision = this.#planRevision();
    else if (value.includes("\n") && isOneBlock(field)) {
      this.#others = new Set(editingHosts().filter((host) => host !== field));
      if (this.#steps().length <= MOST_STEPS) return;
      throw new Refusal(
        "not_actionable",
        "too many lines are empty or hold marks for one block. Fill several.",
      );
    }
  }

  /** The text of the blocks that the value was spread over, if it was. */
  get spread(): string | undefined {
    return this.#blocks && this.#text();
  }

  get lastBlock(): HTMLElement | undefined {
    return this.#blocks?.at(-1);
  }

  async *keys(): Keys {
    const { field, value } = this;
    if (this.#revision) {
      const restoreSpaces = keepSpaces(field, this.#old, { start: 0, end: this.#old.length }, value);
      if (yield* this.#rewrite(this.#revision, this.#old)) restoreSpaces();
    } else yield* this.#replaceAll();
    if (this.#revision || this.#hasMovedCaret) await this.#goToEnd();
  }

  async *#replaceAll(): Keys {
    const { field, value } = this;
    if (!value) return yield* this.#clear();
    const isCleared = this.#needsClearing();
    if (isCleared) yield* this.#clear();
    else await selectAllRich(field);
    // A block gives way to those that the editor makes, so it gets one try.
    if (this.#others || (!/[\p{L}\p{N}]{2}/u.test(value) && isOneBlock(field))) {
      return void (yield* this.#enter());
    }
    if (yield* this.#tryWhole()) {
      if (isCleared && !this.#text() && !hasObjects(field)) await this.#undo();
      return;
    }
    yield* this.#clear();
    if (yield* this.#enter()) return;
    yield* this.#clear();
    yield* this.#put(value);
  }

  /** New text would take the style of the first block, and an editor may miss typing that joins blocks. */
  #needsClearing(): boolean {
    const { field } = this;
    if (this.#others) return true;
    // A line that replaces a line keeps its style, as a title would, and code stays in its block.
    const isCode = field.querySelector("pre")?.textContent === field.textContent;
    if (isCode) return false;
    if (this.value.includes("\n")) return this.#isStyled();
    const isPartial = (part: Element) => part.localName === "a" || part.textContent !== field.textContent;
    return this.#old.includes("\n") || hasObjects(field) ||
      field.querySelectorAll(FORMATTING).values().some(isPartial);
  }

  /** Enters the value at once. False if the editor altered it in a way that stand-ins may prevent. */
  async *#tryWhole(): Keys<boolean> {
    const { field, value } = this;
    const { length } = this.#steps();
    // Plain text goes in faster, but is the likelier to be taken for markup.
    const forms: PasteForm[] = length > MOST_STEPS ? ["text", "html"] : ["html"];
    for (const form of forms) {
      if (form !== forms[0]) yield* this.#clear();
      const before = this.#text();
      yield* this.#put(value, form);
      const text = this.#text();
      if (isSameText(text, value) || !field.isConnected || (focusedElement() ?? field) !== field) return true;
      // A page that refuses text, cuts it off, or takes it as an attachment, would do so again.
      const isRefused = (text === before || isCutOff(text, value)) &&
        /[\p{L}\p{N}]/u.test(value.slice(text.length));
      if (length === 1 || (form === forms[0] && isRefused)) return true;
      focusText(field, false);
    }
    return false;
  }

  /** Brings back the old text after the editor took none of the new one. */
  async #undo(): Promise<void> {
    for (
      let left = MOST_UNDOS;
      left && this.#text() !== this.#old && this.field === focusedElement();
      left--
    ) {
      if (!pressIn(this.field, "z", { isShortcut: true })) document.execCommand("undo");
      await untilQuiet();
    }
    this.#hasMovedCaret = true;
  }

  /** What is typed next goes on from there. */
  async #goToEnd(): Promise<void> {
    const host = this.lastBlock ?? this.field;
    await untilQuiet(SELECTION_THROTTLE_MS);
    if (!host.isConnected || !this.#hosts().includes(focusedElement() as HTMLElement)) return;
    focusText(host, false);
    const flat = new FlatText(host);
    const end = flat.rangeOf(flat.text.length, flat.text.length);
    if (end) await selectRange(end, SELECTION_THROTTLE_MS);
    else getSelection()!.collapseToEnd();
  }

  #planRevision(): Rewrite[] {
    const [old, { field, value }] = [this.#old, this];
    try {
      if (!rewritesOf(old, value, 0)) throw tooManyPlaces();
      return planEdit(field, old, { start: 0, end: old.length }, value);
    } catch (error) {
      if (error instanceof Refusal) {
        error.message += ' To replace all, formatting too, fill it with "" first.';
      }
      throw error;
    }
  }

  #steps(): Rewrite[] {
    return unaltered({ start: 0, end: 0, text: this.value });
  }

  /** Enters the value over the selection. False if stand-ins may be left. */
  async *#enter(): Keys<boolean> {
    const steps = this.#steps();
    const { text } = steps.pop()!;
    yield* this.#put(text);
    const made = this.#others && editingHosts().filter((host) => !this.#others!.has(host));
    if (made?.length && !this.#text().includes("\n")) this.#blocks = made;
    return yield* this.#rewrite(steps, text);
  }

  /** Makes the steps, from the last, while the text before each is as expected. */
  async *#rewrite(steps: Rewrite[], text: string): Keys<boolean> {
    const giveUpAt = performance.now() + MOST_TYPING_MS;
    await untilQuiet(SELECTION_THROTTLE_MS);
    for (const step of steps.toReversed()) {
      if (performance.now() > giveUpAt || !await this.#select(step, text)) return false;
      if (step.text.includes("\n")) await sleep(SELECTION_THROTTLE_MS);
      yield* this.#put(step.text, "html", SELECTION_THROTTLE_MS);
      [text, this.#hasMovedCaret] = [applied(text, step), true];
    }
    return true;
  }

  async #select({ start, end }: Span, expected: string): Promise<boolean> {
    let offset = 0;
    for (const host of this.#hosts()) {
      const { text } = new FlatText(host);
      const held = expected.slice(offset, end);
      if (
        !isSameText(withoutScripts(text.slice(0, held.length)), withoutScripts(held.slice(0, text.length)))
      ) {
        return false;
      }
      if (end <= offset + text.length) {
        const hadFocus = host === focusedElement();
        focusText(host, false);
        if (!hadFocus) await untilQuiet(SELECTION_THROTTLE_MS);
        const range = new FlatText(host).rangeOf(start - offset, end - offset);
        return range !== undefined && await selectRange(range, SELECTION_THROTTLE_MS);
      }
      offset += text.length + 1;
    }
    return false;
  }

  /** Deletes all, and the style of the first block. An empty field gets no Backspace, which could reach beyond it. */
  async *#clear(): Keys {
    const { field } = this;
    await selectAllRich(field);
    if (!this.#text() && !hasObjects(field)) return;
    yield* this.#put("");
    if (this.#isStyled()) yield* this.#dropStyle();
    // An editor may notice typing only at a caret that it has been told of.
    announceSelection();
  }

  /** Editors drop a line's style at a Backspace before its text, or else when it is joined to another line. */
  async *#dropStyle(): Keys {
    const backspaceAt = (start: number, end = start) => ({ start, end, text: "" });
    announceSelection();
    yield* this.#put(STAND_IN);
    yield* this.#rewrite([backspaceAt(0)], STAND_IN);
    if (this.#isStyled()) {
      const lines = `${STAND_IN}\n${STAND_IN}`;
      await selectAllRich(this.field);
      yield* this.#put(lines);
      const isFirstStyled = this.field.firstElementChild?.matches(STYLED_BLOCKS);
      if (isFirstStyled && this.#text().includes(lines)) {
        yield* this.#rewrite([backspaceAt(1), backspaceAt(0, 1)], lines);
      }
    }
    await selectAllRich(this.field);
    if (this.#text()) yield* this.#put("");
    // The browser itself drops it only in an empty field.
    if (this.#isStyled() && this.field === focusedElement()) deleteBackward(this.field);
  }

  #isStyled(): boolean {
    return !matches(this.field, "ul,ol") && this.field.querySelector(STYLED_BLOCKS) !== null;
  }

  /** Replaces the selection: one line by typing, and several by a paste. */
  async *#put(text: string, form: PasteForm = "html", limitMs?: number): Keys {
    const isPasted = text.includes("\n");
    if (isPasted) putText(this.field, text, form);
    else yield withLastingSpaces(text);
    await untilQuiet(isPasted ? undefined : limitMs);
  }

  #hosts(): HTMLElement[] {
    return this.#blocks ?? [this.field];
  }

  #text(): string {
    return this.#hosts().map((host) => new FlatText(host).text).join("\n");
  }
}

/** Where spaces collapse, a no-break space reads as a plain one. */
export function isSameText(read: string, given: string): boolean {
  return read === given.replace(/\u00a0/g, (space, at) => read[at] === " " ? " " : space);
}

function isCutOff(read: string, given: string): boolean {
  return read.trim().length < given.trim().length && given.trim().startsWith(read.trim());
}
