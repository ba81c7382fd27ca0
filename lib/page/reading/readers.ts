// Readings that stop at a budget and go on under a cursor.
import { poll } from "../../core/deadline.ts";
import type { DomLine } from "../dom/describe.ts";
import { nextFrame } from "../dom/timing.ts";
import { publish } from "../identity/handles.ts";
import { type Chunk, PDF_TYPE, Refusal } from "../protocol.ts";
import type { Walk } from "./walk.ts";

export interface ReadJob {
  /** Read one after the other. A string is a line in noracu's own words. */
  parts: (Walk | string)[];
  /** Keeps some of the lines. */
  filter?(lines: DomLine[]): DomLine[];
  /** Elements that were read before the first of the parts. */
  visited?: number;
  /** A file gets no remark on hidden text. */
  isForFile?: boolean;
}

const MOST_READERS = 20;
/** How long one call may spend scrolling to content that fades in. */
const REVEAL_BUDGET_MS = 3_000;
const readers = new Map<number, ReadJob>();
let lastReader = 0;

export function readOn(reader: number, chars: number): Promise<Chunk> {
  const reading = readers.get(reader);
  if (!reading) throw new Refusal("cursor_expired", "that cursor is too old. Read again without one.");
  readers.delete(reader);
  return read(reading, chars);
}

export async function read(reading: ReadJob, chars: number): Promise<Chunk> {
  const { parts, filter = (lines) => lines } = reading;
  const revealer = new Revealer();
  const lines: DomLine[] = [];
  let concealed = 0;
  let size = 0;
  while (parts.length && size < chars && !revealer.isOutOfTime) {
    const part = parts[0]!;
    if (typeof part === "string") {
      lines.push({ lead: part, parts: [], place: document.documentElement });
      parts.shift();
      continue;
    }
    part.pauseAt = revealer.wants;
    part.refresh();
    part.advance(chars - size);
    const walked = part.size;
    const taken = part.take();
    const kept = filter(taken);
    size += kept === taken ? walked : kept.length * 30;
    for (const line of kept) lines.push(line);
    concealed += part.concealed;
    reading.visited = (reading.visited ?? 0) + part.visited;
    part.concealed = part.visited = 0;
    if (part.isDone) parts.shift();
    // Any wait would drop the names that the walk has just worked out.
    if (revealer.hasWork) await revealer.reveal();
  }
  // Handles are taken before scrolling back, which a virtual list would answer by reusing its nodes.
  const chunk = chunkOf(lines, reading.isForFile ? 0 : concealed, parts.length ? reading : undefined);
  revealer.restoreScroll();
  return chunk;
}

export function chunkOf(lines: DomLine[], concealed: number, unread?: ReadJob): Chunk {
  const published = publish(lines);
  if (concealed) published.push({ lead: `(${concealed} hidden characters left out)`, parts: [] });
  if (document.contentType === PDF_TYPE) {
    published.push({ lead: "(a PDF: browser_read gives its text)", parts: [] });
  }
  if (!unread) return { lines: published };
  readers.set(++lastReader, unread);
  if (readers.size > MOST_READERS) readers.delete(readers.keys().next().value!);
  const share = (unread.visited ?? 0) / document.getElementsByTagName("*").length;
  const percent = Math.min(99, Math.max(1, Math.round(100 * (1 - share))));
  return { lines: published, more: { reader: lastReader, about: `up to ${percent}% of the page is left` } };
}

const tried = new WeakSet<Element>();

/** Scrolls to transparent blocks as a reader would. Only what really appears is then read. */
class Revealer {
  #wanted?: Element;
  #failures = 0;
  #started = performance.now();
  #scrolled = new Map<Element, [left: number, top: number]>();

  get isOutOfTime(): boolean {
    return this.#scrolled.size > 0 && performance.now() - this.#started > REVEAL_BUDGET_MS;
  }

  get hasWork(): boolean {
    return this.#wanted !== undefined;
  }

  wants = (element: Element): boolean => {
    const isInFlow = /static|relative/.test(getComputedStyle(element).position);
    if (tried.has(element) || this.#failures >= 3 || !isInFlow || !element.textContent!.trim()) return false;
    this.#wanted = element;
    return true;
  };

  async reveal(): Promise<void> {
    const element = this.#wanted!;
    this.#wanted = undefined;
    tried.add(element);
    for (let above = element.parentElement; above; above = above.parentElement) {
      if (!this.#scrolled.has(above)) this.#scrolled.set(above, [above.scrollLeft, above.scrollTop]);
    }
    element.scrollIntoView({ block: "center", behavior: "instant" });
    await nextFrame();
    const shows = () => Number(getComputedStyle(element).opacity) > 0.15 || undefined;
    const appeared = await poll(shows, { timeoutMs: 150, everyMs: 15 }) ??
      (element.getAnimations().length ? await poll(shows, { timeoutMs: 800, everyMs: 15 }) : undefined);
    this.#failures = appeared ? 0 : this.#failures + 1;
  }

  restoreScroll(): void {
    for (const [element, [left, top]] of this.#scrolled) element.scrollTo({ left, top, behavior: "instant" });
  }
}
