// The moves that change rich text as its editor expects them: select, type, paste, clear and undo.
import { sleep } from "../../core/deadline.ts";
import { withoutScripts } from "../../view/raised.ts";
import { focusText } from "../acting/focus.ts";
import { untilQuiet } from "../acting/settle.ts";
import { focusedElement, matches } from "../dom/tree.ts";
import { STYLED_BLOCKS } from "./blocks.ts";
import { announceSelection, deleteBackward, pressIn } from "./commands.ts";
import { FlatText } from "./flat-text.ts";
import { hasObjects } from "./objects.ts";
import { applied, type Rewrite } from "./rewrites.ts";
import { rangeToReplace, selectAllRich, SELECTION_THROTTLE_MS, selectRange } from "./selection.ts";
import { isSameText, withLastingSpaces } from "./spaces.ts";
import { repairOf, STAND_IN } from "./stand-ins.ts";
import { type PasteForm, putText } from "./text.ts";

/** Yields what the driver is to type over the selection. For an empty text, it presses Backspace. */
export type Keys<Result = void> = AsyncGenerator<string, Result>;

/** Steps are given up after this, so that the call can still answer. */
const MOST_TYPING_MS = 25_000;
const MOST_UNDOS = 8;
/** As of a list within a quote. */
const MOST_STYLES = 2;

export class RichWriter {
  /** The blocks that a block editor has made in the field's place. */
  blocks?: HTMLElement[];
  hasMovedCaret = false;

  constructor(private readonly field: HTMLElement) {}

  text(): string {
    return this.#hosts().map((host) => new FlatText(host).text).join("\n");
  }

  /** Replaces the selection: one line by typing, and several by a paste. */
  async *put(text: string, form: PasteForm = "html", limitMs?: number): Keys {
    const isPasted = text.includes("\n");
    if (isPasted) putText(this.field, text, form);
    else yield withLastingSpaces(text);
    await untilQuiet(isPasted ? undefined : limitMs);
  }

  /** Makes the steps, from the last, while the text before each is as expected. */
  async *rewrite(steps: Rewrite[], text: string): Keys {
    const giveUpAt = performance.now() + MOST_TYPING_MS;
    await untilQuiet(SELECTION_THROTTLE_MS);
    for (const step of steps.toReversed()) {
      if (performance.now() > giveUpAt || !await this.#select(step, text)) return;
      if (step.text.includes("\n")) await sleep(SELECTION_THROTTLE_MS);
      yield* this.put(step.text, "html", SELECTION_THROTTLE_MS);
      this.hasMovedCaret = true;
      const repair = repairOf(step, text, step.meant ? this.text() : text);
      if (repair) return yield* this.rewrite([repair], this.text());
      text = applied(text, step);
    }
  }

  /** Deletes all, and the style of the first block. An empty field gets no Backspace, which could reach beyond it. */
  async *clear(): Keys {
    const { field } = this;
    await selectAllRich(field);
    if (!this.text() && !hasObjects(field)) return;
    yield* this.put("");
    for (let left = MOST_STYLES; left && this.isStyled(); left--) yield* this.#dropStyle();
    // An editor may notice typing only at a caret that it has been told of.
    announceSelection();
  }

  /** Brings back the old text after the editor took none of the new one. */
  async undo(): Promise<void> {
    const isBlank = () => !this.text().replaceAll(STAND_IN, "").trim();
    for (let left = MOST_UNDOS; left && isBlank() && this.field === focusedElement(); left--) {
      if (!pressIn(this.field, "z", { isShortcut: true })) document.execCommand("undo");
      await untilQuiet();
    }
    this.hasMovedCaret = true;
  }

  /** What is typed next goes on from there. */
  async goToEnd(): Promise<void> {
    const host = this.#hosts().at(-1)!;
    await untilQuiet(SELECTION_THROTTLE_MS);
    if (!host.isConnected || !this.#hosts().includes(focusedElement() as HTMLElement)) return;
    focusText(host, false);
    const flat = new FlatText(host);
    const end = flat.rangeOf(flat.text.length, flat.text.length);
    if (end) await selectRange(end, SELECTION_THROTTLE_MS);
    else getSelection()!.collapseToEnd();
  }

  isStyled(): boolean {
    return !matches(this.field, "ul,ol") && this.field.querySelector(STYLED_BLOCKS) !== null;
  }

  async #select(step: Rewrite, expected: string): Promise<boolean> {
    const { start, end } = step;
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
        const range = rangeToReplace(new FlatText(host), {
          ...step,
          start: start - offset,
          end: end - offset,
        });
        return range !== undefined && await selectRange(range, SELECTION_THROTTLE_MS);
      }
      offset += text.length + 1;
    }
    return false;
  }

  /** Editors drop a line's style at a Backspace before its text, or else when it is joined to another line. */
  async *#dropStyle(): Keys {
    const backspaceAt = (start: number, end = start) => ({ start, end, text: "" });
    announceSelection();
    yield* this.put(STAND_IN);
    yield* this.rewrite([backspaceAt(0)], STAND_IN);
    if (this.isStyled()) {
      const lines = `${STAND_IN}\n${STAND_IN}`;
      await selectAllRich(this.field);
      yield* this.put(lines);
      const isFirstStyled = this.field.firstElementChild?.matches(STYLED_BLOCKS);
      if (isFirstStyled && this.text().includes(lines)) {
        yield* this.rewrite([backspaceAt(1), backspaceAt(0, 1)], lines);
      }
    }
    await selectAllRich(this.field);
    if (this.text()) yield* this.put("");
    // The browser itself drops it only in an empty field.
    if (this.isStyled() && this.field === focusedElement()) deleteBackward(this.field);
  }

  #hosts(): HTMLElement[] {
    return this.blocks ?? [this.field];
  }
}
