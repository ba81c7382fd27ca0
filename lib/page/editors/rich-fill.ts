// Fills rich text. A revision of its text is made as an edit, which keeps formatting. Any other value replaces all.
import { sleep } from "../../core/deadline.ts";
import { withoutScripts } from "../../view/raised.ts";
import { focusText } from "../acting/focus.ts";
import { untilQuiet } from "../acting/settle.ts";
import { focusedElement } from "../dom/tree.ts";
import { Refusal } from "../protocol.ts";
import { editingHosts, isOneBlock, STYLED_BLOCKS } from "./blocks.ts";
import type { Span } from "./code.ts";
import { announceSelection } from "./commands.ts";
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

export class RichFill {
  readonly #old: string;
  /** In a block editor, the blocks that are no part of the value. */
  readonly #others?: Set<Element>;
  readonly #revision?: Rewrite[];
  #hasMovedCaret = false;

  /** Changes nothing, and refuses what would lose formatting or take too long. */
  constructor(private readonly field: HTMLElement, private readonly value: string) {
    this.#old = new FlatText(field).text;
    const isFormatted = field.querySelector(FORMATTING) !== null || hasObjects(field);
    if (isFormatted && isRevision(this.#old, value)) this.#revision = this.#planRevision();
    else if (value.includes("\n") && isOneBlock(field)) {
      this.#others = new Set(editingHosts().filter((host) => host !== field));
      if (!this.#isLong()) return;
      throw new Refusal(
        "not_actionable",
        "too many lines are empty or hold marks for one block. Fill several.",
      );
    }
  }

  /** The text of the blocks that the value was spread over. */
  get spread(): string | undefined {
    return this.#others && this.#text();
  }

  async *keys(): Keys {
    const { field, value } = this;
    if (this.#revision) {
      const restoreSpaces = keepSpaces(field, this.#old, { start: 0, end: this.#old.length }, value);
      if (yield* this.#rewrite(this.#revision, this.#old)) restoreSpaces();
    } else yield* this.#replaceAll();
    // What is typed next goes on from the end.
    if (this.#hasMovedCaret) await this.#select({ start: value.length, end: value.length }, value);
  }

  async *#replaceAll(): Keys {
    const { field, value } = this;
    const isOneLine = !value.includes("\n");
    // A line that replaces a line keeps its style, as a title would.
    if (value && isOneLine && !this.#old.includes("\n") && !hasObjects(field)) await selectAllRich(field);
    else yield* this.#clear();
    if (!value) return;
    // A block gives way to those that a paste makes, so it gets one try.
    if (isOneLine || this.#others) return void (yield* this.#enter());

    // Plain text goes in faster, but is the likelier to be taken for markup.
    const forms: PasteForm[] = this.#isLong() ? ["text", "html"] : ["html"];
    for (const form of forms) {
      await this.#paste(value, form);
      const text = this.#text();
      if (isSameText(text, value) || !field.isConnected || (focusedElement() ?? field) !== field) return;
      // A page that cuts text off, or takes it as an attachment, would do so again.
      if (form === forms[0] && isCutOff(text, value)) return;
      focusText(field, false);
      yield* this.#clear();
    }
    if (yield* this.#enter()) return;
    yield* this.#clear();
    await this.#paste(value);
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

  #isLong(): boolean {
    return this.#steps().length > MOST_STEPS;
  }

  /** Enters the value over the selection. False if stand-ins may be left. */
  async *#enter(): Keys<boolean> {
    const steps = this.#steps();
    const { text } = steps.pop()!;
    if (text.includes("\n")) await this.#paste(text);
    else yield withLastingSpaces(text);
    return yield* this.#rewrite(steps, text);
  }

  /** Makes the steps, from the last, while the text before each is as expected. */
  async *#rewrite(steps: Rewrite[], text: string): Keys<boolean> {
    const giveUpAt = performance.now() + MOST_TYPING_MS;
    for (const step of steps.toReversed()) {
      if (performance.now() > giveUpAt || !await this.#select(step, text)) return false;
      if (step.text.includes("\n")) {
        await sleep(SELECTION_THROTTLE_MS);
        await this.#paste(step.text);
      } else yield withLastingSpaces(step.text);
      [text, this.#hasMovedCaret] = [applied(text, step), true];
    }
    return true;
  }

  async #select({ start, end }: Span, expected: string): Promise<boolean> {
    await untilQuiet(SELECTION_THROTTLE_MS);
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

  /** Deletes all, and the style of the first block, which the new text would take on. */
  async *#clear(): Keys {
    const { field } = this;
    const isStyled = async () => (await untilQuiet(), field.querySelector(STYLED_BLOCKS) !== null);
    // In an empty block, Backspace would go on to the one before.
    if (!this.#text() && !hasObjects(field) && !await isStyled()) return await selectAllRich(field);
    await selectAllRich(field);
    yield "";
    if (await isStyled()) yield "";
    if (await isStyled()) yield* this.#joinToPlainLine();
    // An editor may notice typing only at a caret that it has been told of.
    announceSelection();
  }

  /** Some editors drop the style of a line only when it is joined to another. */
  async *#joinToPlainLine(): Keys {
    const lines = `${STAND_IN}\n${STAND_IN}`;
    await this.#paste(lines);
    // The first line is emptied, and then the second is drawn up into it.
    const backspaces = [{ start: 1, end: 1, text: "" }, { start: 0, end: 1, text: "" }];
    if (this.field.firstElementChild?.matches(STYLED_BLOCKS)) yield* this.#rewrite(backspaces, lines);
    await selectAllRich(this.field);
    yield "";
    await untilQuiet();
  }

  async #paste(text: string, form: PasteForm = "html"): Promise<void> {
    putText(this.field, text, form);
    await untilQuiet();
  }

  #hosts(): HTMLElement[] {
    return this.#others ? editingHosts().filter((host) => !this.#others!.has(host)) : [this.field];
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
