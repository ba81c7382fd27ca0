import { sizeOf } from "../../view/render.ts";
import type { Control, DomLine } from "../dom/describe.ts";
import { isPreformatted, type Look } from "../dom/visibility.ts";

/** An endless run of inline content is still cut into lines, so that a walk can stop at its budget. */
const LONGEST_LINE = 3_000;

const MOST_SHAPES = 100;
const SHAPES_OF_A_KIND = 3;

/** The cells of a heat map or the points of a chart would crowd the page out of its view. */
function withFewShapes(parts: DomLine["parts"]): DomLine["parts"] {
  if (parts.length <= MOST_SHAPES) return parts;
  const shapes = parts.filter((part) =>
    typeof part !== "string" && !part.name && part.element instanceof SVGElement
  );
  const surplus = new Set<unknown>(
    Map.groupBy(shapes as Control[], ({ hint }) => hint).values().flatMap((like) =>
      like.slice(SHAPES_OF_A_KIND)
    ),
  );
  if (shapes.length <= MOST_SHAPES || !surplus.size) return parts;
  return [...parts.filter((part) => !surplus.has(part)), { role: `(${surplus.size} more such shapes)` }];
}

/** Collects text and controls into lines, collapsing white space as CSS does. */
export class LineBuffer {
  /** Characters in the finished lines. */
  size = 0;
  /** The block that new lines belong to. */
  place: Element = document.documentElement;
  /** Stands before the next line only. `indent` stands before the others. */
  lead?: string;
  indent = "";
  isInBar = false;
  /** Whether to leave out a table row that has only the bars between its cells. */
  dropsEmptyRows = false;
  /** Whether preformatted text keeps its blank lines. */
  keepsBlankLines = false;
  #lines: DomLine[] = [];
  #parts: DomLine["parts"] = [];
  #partsSize = 0;
  #text = "";

  /** Kept apart, since reading the end of a joined string makes the engine copy all of it. */
  #last = "";
  #isVerbatim = false;

  get lastCharacter(): string {
    return this.#last;
  }

  /** Text of the page, whose line breaks count only where its style keeps them. */
  write(text: string, look: Look, keepLines: boolean): void {
    const isPlain = !/[\t\n\r\f\u00a0]| {2}/.test(text);
    const mayIndent = text[0] === " " && (this.#last === "" || this.#last === " ");
    if ((!isPlain || mayIndent) && isPreformatted(look.style)) {
      // White space between the items of a grid is not drawn.
      if (/flex|grid/.test(look.display) && !text.trim()) return;
      for (const [position, line] of text.split(/\r?\n/).entries()) {
        if (position) keepLines ? this.#breakLine() : this.space();
        this.append(line);
        this.#isVerbatim = true;
      }
      return;
    }
    const spaced = isPlain ? text : text.replace(/[ \t\n\r\f\u00a0]+/g, " ");
    if (spaced[0] === " " && this.#partsSize + this.#text.length > LONGEST_LINE) this.endLine();
    this.append(spaced[0] === " " && this.#last === " " ? spaced.slice(1) : spaced);
  }

  /** Lines that keep their indentation. */
  writeLines(lines: string[]): void {
    this.endLine();
    for (const line of lines) {
      this.append(line);
      this.#isVerbatim = true;
      this.#breakLine();
    }
  }

  #breakLine(): void {
    const isBlank = this.keepsBlankLines && !this.#parts.length && !this.#text.trim();
    this.endLine();
    if (isBlank) this.#push({ parts: [""], place: this.place });
  }

  /** Closing markup, which may not follow a space. */
  enclose(closing: string): void {
    const ended = this.#text.trim() || this.#parts.length ? undefined : this.#lines.at(-1)?.parts;
    if (typeof ended?.at(-1) === "string") return void (ended[ended.length - 1] += closing);
    const isSpaced = this.#last === " ";
    this.#text = this.#text.trimEnd();
    this.append(isSpaced ? `${closing} ` : closing);
  }

  append(text: string): void {
    this.#text += text;
    this.#last = text[text.length - 1] ?? this.#last;
  }

  space(): void {
    if (this.#text && this.#last !== " ") this.append(" ");
  }

  add(control: Control): void {
    if (this.#partsSize > LONGEST_LINE) this.endLine();
    this.#endText();
    this.#parts.push(control);
    this.#partsSize += 16 + (control.name?.length ?? 0);
  }

  endLine(): void {
    if (!this.#text && !this.#parts.length) return;
    const isEmptyRow = !this.#parts.length && !this.#isVerbatim && /^[| ]*$/.test(this.#text);
    if (isEmptyRow && this.dropsEmptyRows) this.#text = "";
    this.#endText();
    if (this.#parts.length) {
      const { place, isInBar } = this;
      this.#push({
        lead: (this.lead ?? this.indent) || undefined,
        parts: withFewShapes(this.#parts),
        place,
        isInBar,
      });
      this.lead = undefined;
    }
    this.#parts = [];
    this.#partsSize = 0;
  }

  /** A whole line in noracu's own words. */
  rule(lead: string): void {
    this.endLine();
    this.#push({ lead, parts: [], place: this.place });
  }

  take(): DomLine[] {
    const lines = this.#lines;
    this.#lines = [];
    this.size = 0;
    return lines;
  }

  #push(line: DomLine): void {
    this.#lines.push(line);
    this.size += sizeOf(line);
  }

  #endText(): void {
    const text = this.#isVerbatim && !this.#parts.length ? this.#text.trimEnd() : this.#text.trim();
    if (text) this.#parts.push(text);
    this.#partsSize += text.length;
    this.#text = this.#last = "";
    this.#isVerbatim = false;
  }
}
