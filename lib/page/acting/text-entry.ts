// Puts a value into a text field or an editor, leaves it as a person would, and sees what the page kept.
import { withLineFeeds } from "../../core/text.ts";
import { isEditingHost, isNativeField } from "../dom/roles.ts";
import { focusedElement, matches } from "../dom/tree.ts";
import { withoutSpareLine } from "../editors/blocks.ts";
import { collapse, isCodeEditor, selectedWhole } from "../editors/code.ts";
import { selectAllCode } from "../editors/commands.ts";
import { RichFill } from "../editors/rich-fill.ts";
import type { Keys } from "../editors/rich-writer.ts";
import { isSameText } from "../editors/spaces.ts";
import { isTerminal } from "../editors/surface.ts";
import { type FieldText, needsPaste, putText, shownText } from "../editors/text.ts";
import { Refusal } from "../protocol.ts";
import { capacityOf, hasNextBox } from "./boxes.ts";
import { focusText } from "./focus.ts";
import { isReformatted } from "./formatting.ts";
import { leave, SUGGESTS } from "./leaving.ts";
import { untilQuiet } from "./settle.ts";
import type { Typing } from "./typing.ts";

/**
 * - `insert`: at once, from the driver. `paste`: at once, in the page. `boxes`: key by key, from box to box.
 * - `steps`: as rich text asks for it.
 * - `probe`: the first character as a key, which shows whether a mask wants the others that way too.
 */
export type Route = "insert" | "paste" | "probe" | "boxes" | "steps";

/**
 * - `reformatted`: as after a phone number's mask. `respaced`: a rich text editor changed the white space.
 * - `taken`: the page moved the value out of the field, and shows it, as a tag or a new item.
 * - `offering`: equal, but the field offers options, and may yet drop the text if none is picked.
 */
export type TextCheck = "equal" | "reformatted" | "respaced" | "taken" | "offering" | "different";

const LONGEST_MASKED = 40;
/** Masks are for numbers, dates and codes. Text such as an address has none. */
const WORD = /[A-Z][a-z]{3}|[a-z]{5}/;

export class TextEntry {
  readonly route: Route;
  /** What is to be entered. */
  readonly text: string;
  readonly #isCode: boolean;
  readonly #typing: Typing;
  readonly #rich?: RichFill;
  #keys?: Keys;
  /** What the field held while it was left, or what a code editor gave. */
  #kept?: FieldText;
  /** What a code editor drew when it was read. */
  #drawn?: string;
  #isTaken = false;
  #isOffering = false;

  /** Focuses the field and selects its text. */
  constructor(private readonly field: HTMLElement, private readonly value: string) {
    if (isTerminal(field)) {
      throw new Refusal("not_actionable", "a terminal holds no value. Click it, and use browser_type.");
    }
    const text = field instanceof HTMLHeadingElement ? onlyLine(value) : value;
    this.#typing = focusText(field, true);
    this.#isCode = isCodeEditor(field);
    const mayBeMasked = field instanceof HTMLInputElement && /^(text|tel)$/.test(field.type) &&
      value.length <= LONGEST_MASKED && /^[ -~]*\d[ -~]*$/.test(value) && !WORD.test(value) &&
      !matches(field, SUGGESTS);
    if (!this.#isCode && isEditingHost(field)) this.#rich = new RichFill(field, withLineFeeds(text));
    this.route = this.#rich
      ? "steps"
      : this.#isCode || needsPaste(field, text)
      ? "paste"
      : hasNextBox(field) && value.length > capacityOf(field)!
      ? "boxes"
      : mayBeMasked
      ? "probe"
      : "insert";
    this.text = this.route === "boxes" ? withoutSeparators(value) : text;
  }

  /** A code editor has a selection of its own, which the browser's does not cover. */
  async select(): Promise<void> {
    if (!this.#isCode || await selectAllCode(this.field)) return;
    throw new Refusal("not_actionable", "the editor takes keys as Vim's commands. Press i, then fill it.");
  }

  /** What the driver is to type next into rich text. Undefined once the value is in. */
  async nextKeys(): Promise<string | undefined> {
    return (await (this.#keys ??= this.#rich!.keys()).next()).value ?? undefined;
  }

  /** The block that holds the end of the value, where a block editor made several. */
  get lastBlock(): Element | undefined {
    return this.#rich?.lastBlock;
  }

  paste(): void {
    putText(this.field, withLineFeeds(this.value));
  }

  /** Reads a code editor whole, once it is quiet and while it still has the focus. */
  async readPasted(): Promise<void> {
    const { field } = this;
    await untilQuiet();
    if (!this.#isCode || field !== focusedElement()) return;
    const whole = await selectedWhole(field);
    collapse(field);
    this.#kept = whole === undefined ? undefined : { text: whole };
    this.#drawn = shownText(field).text;
  }

  /** Whether a code editor has since come to draw what the value does not hold, as when a later field resets it. */
  #isOverwritten(): boolean {
    if (this.#drawn === undefined) return false;
    const { text } = shownText(this.field);
    if (text === this.#drawn || !this.field.checkVisibility()) return false;
    const bare = (one: string) => one.replace(/\s/g, "");
    const value = bare(this.value);
    return !bare(text) || text.split("\n").some((line) => !value.includes(bare(line)));
  }

  async leave(value: string, willSubmit: boolean): Promise<void> {
    if (this.#isCode || this.route === "boxes") return;
    const left = await leave(this.field, willSubmit);
    this.#isTaken = left?.taken === value;
    this.#isOffering = left?.isOffering === true;
    this.#kept = left?.kept === undefined ? undefined : { text: left.kept };
  }

  /** `field` is the one that was filled, or what has taken its place. */
  check(field: Element, value: string): TextCheck {
    if (this.#isTaken) return "taken";
    if (this.#isOverwritten()) return "different";
    if (this.route === "boxes") {
      const joined = this.#typing.fields.map((box) => shownText(box).text).join("");
      return joined === withoutSeparators(value) ? "equal" : "different";
    }
    const spread = this.#rich?.spread;
    const texts = spread !== undefined
      ? [{ text: spread }]
      : this.#isCode
      ? [this.#kept ?? shownText(field)]
      : [this.#kept ?? [], shownText(field)].flat();
    const given = field instanceof HTMLHeadingElement ? onlyLine(value) : value;
    const checks = texts.map((kept) => compare(field, given, kept, this.#isCode));
    if (checks.includes("different")) return "different";
    return this.#isOffering && checks[0] === "equal" ? "offering" : checks[0]!;
  }
}

/** A block editor would make paragraphs of a heading that is given a line break. */
function onlyLine(value: string): string {
  if (!/[\r\n]/.test(value.trim())) return value.replace(/[\r\n]/g, "");
  throw new Refusal("not_actionable", "a heading holds one line. Fill it with one, and type the rest.");
}

function withoutSeparators(value: string): string {
  return value.replace(/[\s()/.-]/g, "");
}

function compare(field: Element, value: string, { text, isDrawn }: FieldText, isCode: boolean): TextCheck {
  const given = withLineFeeds(value);
  // Blank lines at either end leave nothing to see.
  if (text === (isDrawn ? given.replace(/^\n+|\n+$/g, "") : given)) return "equal";
  if (isCode) return "different";
  if (field instanceof HTMLInputElement) return isReformatted(given, text) ? "reformatted" : "different";
  if (isNativeField(field)) return text === given.trim() ? "respaced" : "different";
  if (isSameText(withoutSpareLine(field, text, given), given)) return "equal";
  const words = (text: string) => text.trim().replace(/\s+/g, " ");
  return words(text) === words(given) ? "respaced" : "different";
}
