// The visible text of an element as one string, with the way back from an offset to the DOM.
import { parseColour } from "../dom/colours.ts";
import { withScripts } from "../dom/raised-text.ts";
import { isControl } from "../dom/roles.ts";
import { childrenOf, closest, isElement, isText, matches } from "../dom/tree.ts";
import { boxOf, isTransparent, type Look, lookAt, lookOf, visibilityOfText } from "../dom/visibility.ts";

/** A run of the string that stands letter for letter in a text node, from `offset` on, or an empty line's place. */
interface Run {
  start: number;
  end: number;
  node: Node;
  offset: number;
}

const NO_TEXT = new Set(["textarea", "select", "script", "style", "noscript", "iframe", "canvas"]);
const PLACEHOLDER = "[contenteditable=false][aria-hidden=true]";

export class FlatText {
  text = "";
  /** Each block that has text of its own, with where that begins and ends. */
  readonly blocks = new Map<Look, { start: number; end: number }>();
  #runs: Run[] = [];
  #isInLine = false;
  /** Line breaks and a collapsed space count only if more follows. */
  #breaks = 0;
  #space?: Pick<Run, "node" | "offset">;

  /** Reading stops at the first node after `most` characters. */
  constructor(
    root: Element,
    private readonly options: {
      omits?(element: Element): unknown;
      most?: number;
      hasWholeLines?: boolean;
      keepsNoBreakSpaces?: boolean;
    } = {},
  ) {
    const look = lookOf(root);
    if (look) this.#visit(look, look);
    this.text += "\n".repeat(Math.max(0, this.#breaks - 1));
  }

  /** Undefined if the stretch is nothing but breaks between blocks. */
  rangeOf(start: number, end: number): Range | undefined {
    // A caret belongs to the text before it, whose formatting typing would continue.
    const last = this.#runs.find((run) => run.start < end && end <= run.end) ??
      this.#runs.findLast((run) => run.start === end);
    const first = start === end ? last : this.#runs.find((run) => run.start <= start && start < run.end) ??
      this.#runs.find((run) => run.end === start);
    if (!first || !last) return undefined;
    const range = document.createRange();
    range.setStart(first.node, first.offset + start - first.start);
    range.setEnd(last.node, last.offset + end - last.start);
    return aroundAtoms(range);
  }

  #visit(look: Look, block: Look): void {
    for (const child of childrenOf(look.element)) {
      if (this.text.length > (this.options.most ?? Infinity)) return;
      if (isText(child)) this.#readText(child, look, block);
      if (!isElement(child) || NO_TEXT.has(child.localName) || this.options.omits?.(child)) continue;
      if (holdsCaret(child)) this.#openLine(child);
      const inner = !matches(child, PLACEHOLDER) && lookAt(child, look);
      if (!inner) continue;
      if (child.localName === "br") this.#openLine(child), this.#endLine();
      else if (inner.isInline) this.#visit(inner, block);
      else this.#visitBlock(inner);
    }
  }

  #visitBlock(block: Look): void {
    const before = [this.#isInLine, this.#breaks, this.#space] as const;
    const { length } = this.text;
    this.#endLine();
    this.#visit(block, block);
    const { element } = block;
    const isEmptyCell = element instanceof HTMLTableCellElement && !element.firstChild &&
      element.isContentEditable;
    if (isEmptyCell) this.#openLine(element, 0);
    this.#endLine();
    // What is out of the flow and shows no text, such as a caption for screen readers, parts no line.
    if (this.text.length === length && /absolute|fixed/.test(block.style.position)) {
      [this.#isInLine, this.#breaks, this.#space] = before;
    }
  }

  #readText(node: Text, look: Look, block: Look): void {
    if (
      /\S/.test(node.data) && visibilityOfText(node, look) !== "seen" && !this.#isScrolledAside(look, block)
    ) return;
    const { whiteSpace } = look.style;
    const keepsSpaces = /^(pre$|pre-wrap|preserve|break-spaces)/.test(whiteSpace);
    const keepsBreaks = keepsSpaces || whiteSpace === "pre-line";
    // Editors keep a caret's place with a byte order mark.
    const pieces = keepsSpaces ? /\n|[^\n\ufeff]+/g : /[ \t\r\n]|[^ \t\r\n\ufeff]+(?: [^ \t\r\n\ufeff]+)*/g;
    for (const { 0: piece, index: offset } of withScripts(node.data, look).matchAll(pieces)) {
      if (piece === "\n" && keepsBreaks) this.#openLine(node, offset), this.#endLine();
      else if (!keepsSpaces && /^[ \t\r\n]/.test(piece)) {
        if (this.#isInLine) this.#space ??= { node, offset };
      } else {
        if (this.#space) this.#add(" ", this.#space, block);
        // Where spaces collapse, browsers keep typed ones as no-break spaces.
        const isExact = keepsSpaces || this.options.keepsNoBreakSpaces;
        this.#add(isExact ? piece : piece.replaceAll("\u00a0", " "), { node, offset }, block);
      }
    }
    if (keepsBreaks && node.data.endsWith("\ufeff")) this.#openLine(node, node.length);
  }

  /** A part of a line that a code editor has scrolled out sideways, which the line would be misread without. */
  #isScrolledAside(look: Look, block: Look): boolean {
    if (!this.options.hasWholeLines || look === block || look.style.visibility !== "visible") return false;
    const [box, { reach }] = [boxOf(look), look.inner];
    return !isTransparent(look) && box.height > 8 && box.top < reach.bottom && box.bottom > reach.top &&
      (box.right < reach.left + 2 || box.left > reach.right - 2);
  }

  #add(piece: string, place: Pick<Run, "node" | "offset">, block: Look): void {
    const start = this.text.length + this.#breaks;
    this.text += "\n".repeat(this.#breaks) + piece;
    const end = this.text.length;
    this.#runs.push({ ...place, start, end });
    this.blocks.set(block, { start: this.blocks.get(block)?.start ?? start, end });
    [this.#isInLine, this.#breaks, this.#space] = [true, 0, undefined];
  }

  /** Makes the line count though it has no text yet. Its caret stands at that offset, or else before the node. */
  #openLine(at: ChildNode, offset?: number): void {
    if (this.#isInLine) return;
    const place = offset === undefined ? { node: at.parentNode!, offset: indexOf(at) } : { node: at, offset };
    const start = this.text.length + this.#breaks;
    this.#runs.push({ ...place, start, end: start });
    this.#isInLine = true;
  }

  #endLine(): void {
    if (this.#isInLine) this.#breaks++;
    [this.#isInLine, this.#space] = [false, undefined];
  }
}

const indexOf = (node: ChildNode) => [...node.parentNode!.childNodes].indexOf(node);

/** An edge at the edge of a part that takes no caret, such as a mention, goes beside it. A range within one stays. */
function aroundAtoms(range: Range): Range {
  const { startContainer, startOffset, endContainer, endOffset, collapsed } = range;
  const isAtom = (one: Element) =>
    matches(one, "[contenteditable=false]") && one.parentElement?.isContentEditable &&
    getComputedStyle(one).display.startsWith("inline");
  const [first, last] = [closest(startContainer, isAtom), closest(endContainer, isAtom)];
  if (first === last && !collapsed) return range;
  const beside = (atom: Element | undefined, node: Node, offset: number): [Node, number] => {
    if (!atom) return [node, offset];
    const before = document.createRange();
    before.setStart(atom, 0);
    before.setEnd(node, offset);
    const side = ["", atom.textContent.trim()].indexOf(String(before).trim());
    return side < 0 ? [node, offset] : [atom.parentNode!, indexOf(atom) + side];
  };
  range.setStart(...beside(first, startContainer, startOffset));
  range.setEnd(...beside(last, endContainer, endOffset));
  return range;
}

/** An editor may keep an empty line open with a picture that has no width. */
function holdsCaret(element: Element): boolean {
  return element instanceof HTMLImageElement && !element.width && element.isContentEditable &&
    element.checkVisibility();
}

/** The lines that an editor draws, from the top down. It reuses their elements in any order. */
export function drawnLines(surface: Element): string[] {
  const { text, blocks } = new FlatText(surface, {
    omits: (element) => isControl(element),
    hasWholeLines: true,
  });
  const rows = blocks.entries().map(([look, { start, end }]) => ({
    look,
    box: boxOf(look),
    text: text.slice(start, end).replaceAll("\u00a0", " ").replaceAll("\u200b", ""),
  })).filter(({ look, text }) => !isLineNumber(look, text) && !isCaret(look, text)).toArray()
    .sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left);
  const pitch = rows.reduce((least, { box }) => Math.min(least, box.height || least), Infinity);
  const isMixed = !rows.every(({ look }) => isOnRed(look));
  return rows.flatMap(({ look, box, text }, position) => {
    const gap = position ? Math.round((box.top - rows[position - 1]!.box.bottom) / pitch) : 0;
    const lines = text.split("\n").map((line) => isMixed && isOnRed(look) ? `~~${line}~~` : line);
    return [...Array<string>(Math.max(0, Math.min(gap, 100))).fill(""), ...lines];
  });
}

/** An inline diff draws the lines that were removed among the editor's own, in a red block. */
function isOnRed({ parent }: Look): boolean {
  const [red, green, blue, alpha] = parseColour(parent?.style.backgroundColor ?? "transparent");
  return alpha > 0 && red - Math.max(green, blue) > 15 && Math.abs(green - blue) < 30;
}

const isLineNumber = ({ style }: Look, text: string) =>
  /^\s*\d+$/.test(text) && /right|end/.test(style.textAlign);
const isCaret = (look: Look, text: string) => !text.trim() && boxOf(look).width < 4;
