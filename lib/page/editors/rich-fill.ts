// Fills rich text. A revision of its text is made as an edit, which keeps formatting. Any other value replaces all.
import { attempt } from "../../core/attempt.ts";
import { focusText } from "../acting/focus.ts";
import { focusedElement } from "../dom/tree.ts";
import { Refusal } from "../protocol.ts";
import { editingHosts, FORMATTING, isOneBlock } from "./blocks.ts";
import { MOST_STEPS, planEdit, tooManyPlaces } from "./edit-plan.ts";
import { hasObjects, OBJECTS } from "./objects.ts";
import { isRevision, type Rewrite, rewritesOf } from "./rewrites.ts";
import { type Keys, RichWriter } from "./rich-writer.ts";
import { selectAllRich } from "./selection.ts";
import { isSameText, keepSpaces } from "./spaces.ts";
import { unaltered } from "./stand-ins.ts";
import type { PasteForm } from "./text.ts";

export class RichFill {
  readonly #old: string;
  /** In a block editor, the blocks that are no part of the value. */
  readonly #others?: Set<Element>;
  readonly #revision?: Rewrite[];
  readonly #writer: RichWriter;

  /** Changes nothing, and refuses what would lose formatting or take too long. */
  constructor(private readonly field: HTMLElement, private readonly value: string) {
    this.#writer = new RichWriter(field);
    this.#old = this.#writer.text();
    const isFormatted = field.querySelector(FORMATTING) !== null || hasObjects(field);
    if (isFormatted && isRevision(this.#old, value)) this.#revision = this.#planRevision(this.#old);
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
    return this.#writer.blocks && this.#writer.text();
  }

  get lastBlock(): HTMLElement | undefined {
    return this.#writer.blocks?.at(-1);
  }

  async *keys(): Keys {
    if (this.#revision) yield* this.#revise(this.#revision);
    else yield* this.#replaceAll();
    if (this.#revision || this.#writer.hasMovedCaret) await this.#writer.goToEnd();
  }

  async *#revise(steps: Rewrite[]): Keys {
    const [{ field, value }, old, writer] = [this, this.#old, this.#writer];
    const restoreSpaces = keepSpaces(field, old, { start: 0, end: old.length }, value);
    const objects = () => field.querySelectorAll(OBJECTS).length;
    const before = objects();
    yield* writer.rewrite(steps, old);
    // Under a limit on length, words may fit only once others have gone. Signs that became pictures are not repeated.
    if (this.#differs() && objects() === before) {
      yield* writer.rewrite(attempt(() => this.#planRevision(writer.text())) ?? [], writer.text());
    }
    restoreSpaces();
  }

  async *#replaceAll(): Keys {
    const { field, value } = this;
    if (!value) return yield* this.#writer.clear();
    let isCleared = this.#needsClearing();
    if (isCleared) yield* this.#writer.clear();
    else await selectAllRich(field);
    // A block gives way to those that the editor makes, so it gets one try.
    if (this.#others) return yield* this.#enter();
    if (this.#steps().length === 1) yield* this.#writer.put(value);
    else if (!value.includes("\n") || !(yield* this.#tryPasting())) {
      yield* this.#enter();
      // What the editor makes of the value is better than a stand-in.
      if (field.isConnected && this.#differs()) {
        isCleared = true;
        yield* this.#writer.clear();
        yield* this.#writer.put(value);
      }
    }
    if (isCleared && this.#old.trim() && !this.#writer.text() && !hasObjects(field)) {
      await this.#writer.undo();
    }
  }

  /** Whether the text differs from the value in more than its white space. */
  #differs(): boolean {
    return this.#writer.text().replace(/\s/g, "") !== this.value.replace(/\s/g, "");
  }

  /** New text would take the style of the first block, and an editor may miss typing that joins blocks. */
  #needsClearing(): boolean {
    const { field } = this;
    if (this.#others) return true;
    // A line that replaces a line keeps its style, as a title would, and code stays in its block.
    const isCode = field.querySelector("pre")?.textContent === field.textContent;
    if (isCode) return false;
    if (this.value.includes("\n")) return this.#writer.isStyled();
    const isPartial = (part: Element) => part.localName === "a" || part.textContent !== field.textContent;
    return this.#old.includes("\n") || hasObjects(field) ||
      field.querySelectorAll(FORMATTING).values().some(isPartial);
  }

  /** False, with the field emptied, if the editor altered the paste in a way that stand-ins may prevent. */
  async *#tryPasting(): Keys<boolean> {
    const { field, value } = this;
    // Plain text goes in faster, but is the likelier to be taken for markup.
    const forms: PasteForm[] = this.#steps().length > MOST_STEPS ? ["text", "html"] : ["html"];
    for (const form of forms) {
      const before = this.#writer.text();
      yield* this.#writer.put(value, form);
      const text = this.#writer.text();
      if (isSameText(text, value) || !field.isConnected || (focusedElement() ?? field) !== field) return true;
      // A page that refuses text, cuts it off, or takes it as an attachment, would do so again.
      if (form === forms[0] && (text === before || isCutOff(text, value))) return true;
      focusText(field, false);
      yield* this.#writer.clear();
    }
    return false;
  }

  #planRevision(old: string): Rewrite[] {
    const { field, value } = this;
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

  /** Enters the value over the selection, by way of stand-ins. */
  async *#enter(): Keys {
    const steps = this.#steps();
    const { text } = steps.pop()!;
    yield* this.#writer.put(text);
    const made = this.#others && editingHosts().filter((host) => !this.#others!.has(host));
    if (made?.length && !this.#writer.text().includes("\n")) this.#writer.blocks = made;
    yield* this.#writer.rewrite(steps, text);
  }
}

function isCutOff(read: string, given: string): boolean {
  return read.trim().length < given.trim().length && given.trim().startsWith(read.trim());
}
