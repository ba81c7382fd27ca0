// Scrolls through a virtual grid, which draws only the rows and columns in sight, and collects them.
import { nextFrame, nextTask } from "../dom/timing.ts";
import { closest, contains } from "../dom/tree.ts";
import { CellReader } from "./cells.ts";
import { type Cells, Layout, numberIn, rowsOf } from "./rows.ts";

/** No virtual grid draws more. */
const MOST_DRAWN = 1_000;
/** How long a grid may take to draw rows: those that it says it has, and those that it only has room for. */
const PATIENCE_MS = { promised: 3_000, possible: 400 };
/** Grids spread the drawing of new cells over this many frames. */
const DRAWING_FRAMES = 5;
/** The most space between two rows that follow each other, in pixels. */
const LARGEST_GAP = 16;
/** Sorts a head or a foot without a number before or after the numbered rows. */
const AFTER_ALL = 1e9;

interface Drawn {
  element: Element;
  /** Where it lies in the scroller's content. */
  top: number;
  bottom: number;
}

export class Sweep {
  /** By stated row number, or else by place. */
  readonly rows = new Map<number, Cells>();
  readonly #start: { element: Element; left: number; top: number }[];
  #reader = new CellReader();

  private constructor(
    private readonly table: Element,
    private readonly down: Element,
    private readonly across?: Element,
  ) {
    this.#start = [down, across ?? down].map((element) => ({
      element,
      left: element.scrollLeft,
      top: element.scrollTop,
    }));
  }

  /** Undefined for a table that has drawn all that it has. */
  static of(table: Element, rows: Element[]): Sweep | undefined {
    if (!rows.length || rows.length > MOST_DRAWN) return undefined;
    // The first and last rows may be a head and a foot outside the scroller, and some may be pinned.
    const samples = [0.5, 0.75, 0.25].map((share) => rows[Math.floor(rows.length * share)]!);
    const scrollerOf = (test: (element: Element) => boolean) =>
      samples.map((row) => closest(row, (element) => element !== row && test(element))).find(Boolean);
    const inner = scrollerOf((element) =>
      element.scrollHeight > element.clientHeight + 1 &&
      /auto|scroll/.test(getComputedStyle(element).overflowY) &&
      element !== document.documentElement
    );
    const across = table.querySelector("[aria-colindex]")
      ? scrollerOf((element) =>
        contains(table, element) && element.scrollWidth > element.clientWidth + 1 &&
        /auto|scroll|hidden/.test(getComputedStyle(element).overflowX)
      )
      : undefined;

    const stated = numberIn(table, "aria-rowcount");
    const numbers = new Set(rows.map((row, at) => numberIn(row, "aria-rowindex") || -1 - at));
    const drawn = rows.filter((row) => row.textContent!.trim())
      .reduce((sum, row) => sum + row.getBoundingClientRect().height, 0);
    const room = inner ? inner.scrollHeight : table.getBoundingClientRect().height;
    const lacksRows = stated < 0 || stated > numbers.size ||
      (room > 1.5 * drawn && room > (inner ? 0 : innerHeight));
    return lacksRows || across ? new Sweep(table, inner ?? document.scrollingElement!, across) : undefined;
  }

  /** Yields after each wait, so that the caller can answer or stop. */
  async *run(): AsyncGenerator<void> {
    const { across } = this;
    try {
      const direction = across && getComputedStyle(across).direction === "rtl" ? -1 : 1;
      for (let left = 0;; left += across!.clientWidth * 0.8) {
        across?.scrollTo({ left: left * direction, behavior: "instant" });
        yield* this.#sweepDown();
        if (!across || this.#hasAllColumns() || left + across.clientWidth >= across.scrollWidth) return;
      }
    } finally {
      for (const { element, left, top } of this.#start) element.scrollTo({ left, top, behavior: "instant" });
    }
  }

  #hasAllColumns(): boolean {
    const stated = numberIn(this.table, "aria-colcount");
    return stated > 0 &&
      this.rows.values().every((cells) => cells.filter((cell) => cell !== undefined).length >= stated);
  }

  async *#sweepDown(): AsyncGenerator<void> {
    const { down, table } = this;
    const stated = numberIn(table, "aria-rowcount");
    const taken = new Set<number>();
    down.scrollTo({ top: 0, behavior: "instant" });
    if (!contains(table, down)) table.scrollIntoView({ block: "start", behavior: "instant" });
    for (let frames = 0; frames < DRAWING_FRAMES; frames++) await nextFrame();
    this.#take(this.#drawnRows().filter(({ element }) => this.#staysInPlace(element)), taken);
    const untaken = (from: number) =>
      this.#drawnRows().filter(({ element, top, bottom }) =>
        (top + bottom) / 2 > from && !taken.has(numberIn(element, "aria-rowindex")) &&
        !this.#staysInPlace(element)
      );
    /** Every row above this has been taken. */
    let reached: number | undefined = untaken(-Infinity)[0]?.top;
    let last: string | undefined;
    while (reached !== undefined) {
      this.#scrollTo(reached - LARGEST_GAP);
      const isPromised = stated < 0 ? !this.#isAtEnd() : taken.size < stated;
      const giveUpAt = performance.now() + PATIENCE_MS[isPromised ? "promised" : "possible"];
      let run: Drawn[] = [];
      for (let looks = 0; !run.length && performance.now() < giveUpAt; looks++) {
        yield;
        await (looks ? nextFrame() : nextTask());
        reached = this.#bottomOf(last, reached);
        run = unbroken(untaken(reached), reached, looks < DRAWING_FRAMES ? this.#fullWidths() : undefined);
      }
      // Past a gap or an empty row, whatever is in sight is next.
      if (!run.length) run = untaken(reached);
      this.#take(run, taken);
      [reached, last] = [run.at(-1)?.bottom, landmarkOf(run)];
    }
  }

  /** A grid that estimates the height of undrawn rows shifts the drawn ones, so a row is found again by its text. */
  #bottomOf(text: string | undefined, expected: number): number {
    if (text === undefined) return expected;
    const [only, second] = this.#drawnRows().filter(({ element }) => element.textContent === text);
    return only && !second ? only.bottom : expected;
  }

  #isAtEnd(): boolean {
    return this.down.scrollTop + this.down.clientHeight >= this.down.scrollHeight - 1;
  }

  /** For each container of rows, the most cells that one of them has. */
  #fullWidths(): Map<Element | null, number> {
    const groups = Map.groupBy(rowsOf(this.table), (row) => row.parentElement);
    return new Map(groups.entries().map(([parent, rows]) => [parent, Math.max(...rows.map(widthOf))]));
  }

  /** Most grids draw on the event, which the browser would hold back until its next frame. */
  #scrollTo(top: number): void {
    this.down.scrollTo({ top, behavior: "instant" });
    (this.down === document.scrollingElement ? document : this.down).dispatchEvent(new Event("scroll"));
  }

  /** From the top down. Spacers, and rows whose data is still on its way, are left out. */
  #drawnRows(): Drawn[] {
    const { down } = this;
    const origin = (down === document.scrollingElement ? 0 : down.getBoundingClientRect().top) -
      down.scrollTop;
    const isReady = (row: Element) =>
      row.getAttribute("aria-busy") !== "true" &&
      (row.textContent!.trim() || row.querySelector("input,img,select"));
    return rowsOf(this.table).filter(isReady).map((element) => {
      const drawn = getComputedStyle(element).display === "contents"
        ? element.firstElementChild ?? element
        : element;
      const { top, bottom } = drawn.getBoundingClientRect();
      return { element, top: top - origin, bottom: bottom - origin };
    }).sort((a, b) => a.top - b.top);
  }

  #staysInPlace(row: Element): boolean {
    const isSticky = (element: Element) => getComputedStyle(element).position === "sticky";
    return !contains(this.down, row) || row.closest("thead,tfoot") !== null ||
      (!row.hasAttribute("aria-rowindex") && isSticky(row));
  }

  /** A grid with pinned columns draws a row in several parts. */
  #take(drawn: Drawn[], taken: Set<number>): void {
    const layout = new Layout();
    const isNumbered = drawn.some(({ element }) => element.hasAttribute("aria-rowindex"));
    const places = new Map<number, number>();
    for (const { element, top } of drawn) {
      if (!places.has(top)) places.set(top, taken.size + 1);
      const isFoot = element.closest("tfoot") !== null ||
        this.down.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING;
      const number = numberIn(element, "aria-rowindex") ||
        (isFoot ? AFTER_ALL + places.size : isNumbered ? places.size - AFTER_ALL : places.get(top)!);
      const known = this.rows.get(number) ?? [];
      const cells = layout.place(element, this.#reader);
      if (taken.has(number) && !element.querySelector("[aria-colindex]")) {
        if (places.get(top) === number) known.push(...cells);
      } else cells.forEach((cell, column) => known[column] = cell ?? known[column]);
      this.rows.set(number, known);
      taken.add(number);
    }
    this.#reader.forgetLooks();
  }
}

/** The rows that follow one another from `top` on, up to one that has fewer cells than `widths` says it will. */
function unbroken(rows: Drawn[], top: number, widths?: Map<Element | null, number>): Drawn[] {
  let end = top;
  const first = rows.find((row) => {
    const isBreak = row.top > end + LARGEST_GAP ||
      widthOf(row.element) < (widths?.get(row.element.parentElement) ?? 0);
    end = Math.max(end, row.bottom);
    return isBreak;
  });
  return first ? rows.filter((row) => row.top < first.top) : rows;
}

/** The text of the last row, where rows have no numbers and their texts tell them apart. */
function landmarkOf(run: Drawn[]): string | undefined {
  if (run.length < 2 || run[0]!.element.hasAttribute("aria-rowindex")) return undefined;
  const texts = run.map(({ element }) => element.textContent);
  return new Set(texts).size === texts.length ? texts.at(-1) : undefined;
}

function widthOf(row: Element): number {
  return row.querySelectorAll("[aria-colindex]").length;
}
