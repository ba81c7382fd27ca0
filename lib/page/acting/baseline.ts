// Readings of the part of the page that is watched for changes: all of a small page, else the screen.
import { sizeOf } from "../../view/render.ts";
import type { DomLine } from "../dom/describe.ts";
import { isOffScreen, isSeen, type Look, lookOf } from "../dom/visibility.ts";
import { closest, contains } from "../dom/tree.ts";
import { offScreenTest } from "../reading/screen.ts";
import { ViewWriter } from "../reading/view-writer.ts";
import { Walk, type WalkOptions } from "../reading/walk.ts";
import { marks } from "./attribution.ts";
import { controlsOf } from "./changes.ts";

export interface Baseline {
  lines: DomLine[];
  size: number;
  /** The size of the screen that it was read on. */
  screen: string;
  /** Blocks that were off screen, and so were not read. */
  skipped: Set<Element>;
  /** Where the page and its scrolling boxes stood. */
  offsets: Map<Element, [left: number, top: number]>;
}

export interface Rereading extends Baseline {
  /** So much is new that the reading was given up. */
  overflowed: boolean;
  /** Whether blocks off screen went away or were rebuilt with other text. */
  changedOffScreen: boolean;
}

const SMALL_PAGE = 800;
const MOST_CHARS = 40_000;
const MOST_GROWTH = 16_000;
const MOST_OFF_SCREEN = 20;

export function takeBaseline(): Baseline {
  const skipped = new Set<Element>();
  const skip = { test: offScreenTest(), note: (block: Element) => skipped.add(block) };
  return { ...readWatched(MOST_CHARS, isSmall() ? {} : { skip }), skipped };
}

/** From a view's own reading of the screen, where that is all that would be watched. */
export function baselineFrom(lines: DomLine[], skipped: Element[]): Baseline | undefined {
  const size = lines.reduce((sum, line) => sum + sizeOf(line), 0);
  return isSmall() ? undefined : { ...asReading(lines, size), skipped: new Set(skipped) };
}

function isSmall(): boolean {
  return !document.getElementsByTagName("*")[SMALL_PAGE];
}

/** Reads the same part of the page again, with whatever is new in it, so that a shift is no change. */
export function reread(before: Baseline): Rereading {
  const gone = before.skipped.values().filter((block) => !block.isConnected).toArray();
  const read = new Set(gone.length ? before.lines.map((line) => line.place) : []);
  const standIns: Element[] = [];
  // Where unread blocks were rebuilt, their successors are not news.
  const skip = {
    test: (look: Look) => !read.has(look.element) && isOffScreen(look),
    note: (block: Element) => standIns.push(block),
  };
  const limit = before.size >= MOST_CHARS ? MOST_CHARS : before.size + MOST_GROWTH;
  const after = readWatched(limit, { omit: before.skipped, skip: gone.length ? skip : undefined });
  const textOf = (blocks: Element[]) => blocks.map((block) => block.textContent).join("");
  return {
    ...after,
    skipped: gone.length ? before.skipped.difference(new Set(gone)).union(new Set(standIns)) : before.skipped,
    overflowed: after.size >= limit && before.size < MOST_CHARS,
    changedOffScreen: gone.length > 0 && textOf(gone) !== textOf(standIns),
  };
}

function readWatched(chars: number, options: WalkOptions): Omit<Baseline, "skipped"> {
  const walk = new Walk([document.documentElement], new ViewWriter(), options);
  walk.advance(chars);
  const { size } = walk;
  return asReading(walk.take(), size);
}

function asReading(lines: DomLine[], size: number): Omit<Baseline, "skipped"> {
  const scrollers = controlsOf(lines).filter((control) => control.role === "scrollable").map((control) =>
    control.element
  );
  const boxes = [document.scrollingElement ?? document.documentElement, ...scrollers];
  return {
    size,
    lines,
    screen: screenSize(),
    offsets: new Map(boxes.map((box) => [box, [box.scrollLeft, box.scrollTop]])),
  };
}

export function screenSize(): string {
  return `${innerWidth}x${innerHeight}`;
}

export function hasScrolled({ offsets }: Baseline, least = 1): boolean {
  return offsets.entries().some(([box, [left, top]]) =>
    box.isConnected && Math.abs(box.scrollLeft - left) + Math.abs(box.scrollTop - top) >= least
  );
}

/** Lines for what mutated inside the unread blocks. With no earlier reading, only what is there now is known. */
export function offScreenChanges({ skipped }: Baseline, counts = (_: Element) => true): DomLine[] {
  if (!skipped.size) return [];
  const blocks = new Map<Element, "+" | "~">();
  const losses: DomLine[] = [];
  for (const [element, { isAmbient, kind }] of marks) {
    if (isAmbient || kind === "other" || blocks.size >= MOST_OFF_SCREEN) continue;
    if (!element.isConnected || !closest(element, (ancestor) => skipped.has(ancestor)) || !counts(element)) {
      continue;
    }
    let look = lookOf(element);
    if (kind === "emptied" && look && !losses.length) {
      losses.push({ mark: "-", lead: "(content off screen)", parts: [], place: element });
    }
    // A restyled element is news if it has come onto the screen from where nothing was.
    if (
      kind === "emptied" ||
      (kind === "styled" && !(look && isSeen(look) && !isOffScreen(look) && look.style.position === "fixed"))
    ) continue;
    while (look && (look.isInline || look.display === "table-cell")) look = look.parent;
    const block = look?.element;
    if (block && !blocks.keys().some((other) => contains(other, block))) {
      blocks.set(block, kind !== "content" && block === element ? "+" : "~");
    }
  }
  return losses.concat([...blocks].flatMap(([block, mark]) => {
    const walk = new Walk([block], new ViewWriter());
    walk.advance(600);
    return walk.take().map((line) => ({ ...line, mark }));
  }));
}

export function placesOf(...readings: Baseline[]): Set<Element> {
  return new Set(readings.flatMap((reading) => reading.lines.map((line) => line.place)));
}
