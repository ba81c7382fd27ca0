import { type DomLine } from "../dom/describe.ts";
import { shownText } from "../dom/fragments.ts";
import { collapse } from "../dom/names.ts";
import { boxOf, isTransparent, type Look, lookAt, lookOf, visibilityOfText } from "../dom/visibility.ts";
import { childrenOf, isElement, isText, shadowOf } from "../dom/tree.ts";
import { Refusal } from "../protocol.ts";
import type { LineBuffer } from "./line-buffer.ts";

/** Turns what a walk meets into lines. */
export interface Writer {
  readonly out: LineBuffer;
  /** Returns whether to go inside. Only then is `close` called. */
  open(look: Look): boolean;
  close(look: Look): void;
  /** A short cut for a span around one text. False if this one needs `open` after all. */
  openPlain?(look: Look): boolean;
  closePlain?(look: Look): void;
  /** False while text is already told some other way, such as by a control's name. */
  readonly wantsText: boolean;
  text(text: string, look: Look): void;
  /** Whether the next block would start a line of its own, so that leaving it out breaks no row. */
  readonly isBetweenLines: boolean;
}

export interface WalkOptions {
  /** Picks blocks to leave out, with all that is in them. */
  skip?: {
    test(look: Look): boolean;
    /** Told of each block left out. `like` is its look, or that of a neighbour that lies the same way. */
    note(element: Element, like: Look): void;
  };
  /** Elements that are read elsewhere. */
  omit?: ReadonlySet<Element>;
}

/** In a long list, two blocks this far apart that are both left out stand for all between them. */
const STRIDE = 128;

interface Level {
  look: Look;
  children: Node[];
  next: number;
}

/** Their children are fallbacks or sources, and are not drawn. */
const OPAQUE = new Set(
  "iframe frame canvas video audio object embed textarea select progress meter noscript defs symbol title desc"
    .split(" "),
);

/** Reads the visible content of some elements in order. It can stop at any size and go on later. */
export class Walk {
  /** Characters that are laid out but that no person could read. */
  concealed = 0;
  visited = 0;
  /** Asked about a transparent block that is not wholly on screen, which may only be waiting to be scrolled to. */
  pauseAt?: (element: Element) => boolean;
  #levels: Level[] = [];
  #nextRoot = 0;
  #known = new Map<Element, Look | undefined>();

  constructor(
    private readonly roots: Element[],
    private readonly writer: Writer,
    private readonly options: WalkOptions = {},
  ) {}

  get isDone(): boolean {
    return !this.#levels.length && this.#nextRoot >= this.roots.length;
  }

  /** Reads on until `chars` characters are ready, the end is reached or `pauseAt` says so. */
  advance(chars = Infinity): void {
    const { writer } = this;
    while (writer.out.size < chars && !this.isDone) {
      const level = this.#levels[this.#levels.length - 1];
      if (!level) {
        const look = lookOf(this.roots[this.#nextRoot]!, this.#known);
        if (look && this.#shouldPause(look)) return;
        this.#nextRoot++;
        writer.out.endLine();
        if (look && !this.options.omit?.has(look.element)) this.#enter(look);
      } else if (level.next === level.children.length) {
        this.#levels.pop();
        writer.close(level.look);
      } else {
        const node = level.children[level.next]!;
        const isOmitted = this.options.omit?.has(node as Element);
        const look = isElement(node) && !isOmitted ? lookAt(node, level.look) : undefined;
        if (look && this.#shouldPause(look)) return;
        level.next++;
        if (isOmitted || (look && this.#skips(look, level))) writer.isBetweenLines && writer.out.endLine();
        else if (look) this.#enter(look);
        else if (isText(node)) this.#readText(node, level.look);
      }
    }
    if (this.isDone) writer.out.endLine();
  }

  take(): DomLine[] {
    return this.writer.out.take();
  }

  get size(): number {
    return this.writer.out.size;
  }

  /** Call before going on after the page has had time to scroll or change. */
  refresh(): void {
    this.#known.clear();
    const gone = this.roots[this.#nextRoot]?.isConnected === false ||
      this.#levels.some(({ look, children, next }) =>
        !look.element.isConnected ||
        (next < children.length && children.slice(next).every((child) => !child.isConnected))
      );
    if (gone) {
      throw new Refusal(
        "cursor_expired",
        "the page has changed since that reply. Read again without a cursor.",
      );
    }
    for (const level of this.#levels) level.look = lookOf(level.look.element, this.#known) ?? level.look;
  }

  #shouldPause(look: Look): boolean {
    return this.pauseAt !== undefined && isTransparent(look) &&
      !(look.parent && isTransparent(look.parent)) &&
      boxOf(look).height > 8 &&
      (boxOf(look).top < 0 || boxOf(look).bottom > innerHeight || look.element.getAnimations().length > 0) &&
      this.pauseAt(look.element);
  }

  #skips(look: Look, level: Level): boolean {
    const { skip, omit } = this.options;
    if (!skip || look.isInline || !this.writer.isBetweenLines || !skip.test(look)) return false;
    skip.note(look.element, look);
    const isAbove = (one: Look) => boxOf(one).top < one.outer.screen.top;
    while (level.next + 2 * STRIDE < level.children.length) {
      const run = level.children.slice(level.next, level.next + STRIDE);
      const blocks = run.filter(isElement);
      const far = blocks.length ? lookAt(blocks.at(-1)!, level.look) : undefined;
      const hasText = blocks.length < STRIDE && run.some((node) => isText(node) && /\S/.test(node.data));
      if (!far || hasText || isAbove(far) !== isAbove(look) || !skip.test(far)) break;
      for (const block of blocks) if (!omit?.has(block)) skip.note(block, look);
      level.next += STRIDE;
    }
    return true;
  }

  #enter(look: Look): void {
    const { element } = look;
    this.visited++;
    // However it is styled, it parts no words.
    if (element.localName === "wbr") return;
    // Most elements of a long page only style a word, and need none of a block's bookkeeping.
    const only = look.display === "inline" && element.localName === "span" ? element.firstChild : null;
    if (only && isText(only) && !only.nextSibling && isBare(element) && this.writer.openPlain?.(look)) {
      this.#readText(only, look);
      return this.writer.closePlain!(look);
    }
    if (!this.writer.open(look)) return;
    this.#levels.push({ look, children: OPAQUE.has(element.localName) ? [] : childrenOf(element), next: 0 });
  }

  #readText(node: Text, look: Look): void {
    if (!this.writer.wantsText) return;
    const text = shownText(node);
    const sight = /\S/.test(text) ? visibilityOfText(node, look) : "seen";
    if (sight === "seen") this.writer.text(text, look);
    else if (sight === "concealed") this.concealed += collapse(text).length;
  }
}

/** Whether it has nothing but a class: no role, handler or editing of its own, and no shadow root. */
function isBare(element: Element): boolean {
  const names = element.getAttributeNames();
  return (!names.length || (names.length === 1 && names[0] === "class")) && !shadowOf(element);
}
