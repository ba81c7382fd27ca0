// Readings of the part of the page that is watched for changes: all of a small page, else the screen.
import { sizeOf } from "../../view/render.ts";
import { overlaps, pageScroller, viewportBox } from "../dom/boxes.ts";
import type { Control, DomLine } from "../dom/describe.ts";
import { fragmentCount } from "../dom/fragments.ts";
import { closest, contains, lineage } from "../dom/tree.ts";
import { isOffScreen, isSeen, type Look, lookOf } from "../dom/visibility.ts";
import { drawnAtSpots, offScreenTest } from "../reading/screen.ts";
import { viewLinesOf, ViewWriter } from "../reading/view-writer.ts";
import { Walk, type WalkOptions } from "../reading/walk.ts";
import { Marks } from "./marks.ts";

export interface Baseline {
  lines: DomLine[];
  size: number;
  /** The size of the screen that it was read on. */
  screen: string;
  fragmentCount: number;
  /** Blocks that were off screen, and so were not read. */
  skipped: Set<Element>;
  /** Where the page and its scrolling boxes stood. */
  offsets: Map<Element, [left: number, top: number]>;
}

export interface Rereading extends Baseline {
  /** So much is new that the reading was given up. */
  overflowed: boolean;
  /** Where unread blocks went away or were rebuilt with other text: what stands there now, or else the body. */
  rebuilt: Element[];
}

const SMALL_PAGE = 800;
const MOST_CHARS = 40_000;
const MOST_GROWTH = 16_000;
const MOST_OFF_SCREEN = 20;
const MOST_INNER = 200;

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
  const read = new Set(gone.length ? before.lines.flatMap((line) => [...lineage(line.place)]) : []);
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
    rebuilt: textOf(gone) === textOf(standIns) ? [] : standIns.length ? standIns : [document.documentElement],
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
  const boxes = [pageScroller(), ...scrollers];
  return {
    size,
    lines,
    screen: screenSize(),
    fragmentCount: fragmentCount(),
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

/** Whether other blocks may be on screen than those that were read. A second reading keeps the first one's choice. */
export function hasShifted(reading: Baseline): boolean {
  const { skipped, size } = reading;
  if (!skipped.size) return false;
  if (hasScrolled(reading)) return true;
  if (!("overflowed" in reading)) return false;
  // Each second reading also takes in what was added off screen, and so grows.
  return size > MOST_GROWTH / 2 || skipped.size > MOST_INNER || !skipped.isDisjointFrom(drawnAtSpots()) ||
    skipped.values().some((block) => overlaps(block.getBoundingClientRect(), viewportBox()));
}

/** Lines for what mutated inside the unread blocks. With no earlier reading, only what is there now is known. */
export function offScreenChanges(
  { skipped }: Baseline,
  marks: Marks,
  counts = (_: Element) => true,
): DomLine[] {
  if (!skipped.size) return [];
  const blocks = new Map<Element, "+" | "~">();
  const losses: DomLine[] = [];
  for (const [element, { isAmbient, kind }] of marks.all) {
    if (isAmbient || kind === "other" || blocks.size >= MOST_OFF_SCREEN) continue;
    if (!element.isConnected || !counts(element)) continue;
    if (!closest(element, (ancestor) => skipped.has(ancestor))) {
      // A class on a menu's item can bring its submenu in from beyond the edge of the screen.
      const inner = kind === "styled"
        ? Iterator.from(element.getElementsByTagName("*")).take(MOST_INNER)
        : [];
      for (const one of inner) if (skipped.has(one) && hasComeOnScreen(lookOf(one))) blocks.set(one, "+");
      continue;
    }
    let look = lookOf(element);
    if (kind === "emptied" && look && !losses.length) {
      losses.push({ mark: "-", lead: "(content off screen)", parts: [], place: element });
    }
    if (kind === "emptied" || (kind === "styled" && !hasComeOnScreen(look))) continue;
    while (look && (look.isInline || look.display === "table-cell")) look = look.parent;
    const block = look?.element;
    if (block && !blocks.keys().some((other) => contains(other, block))) {
      blocks.set(block, kind !== "content" && block === element ? "+" : "~");
    }
  }
  return losses.concat(
    [...blocks].flatMap(([block, mark]) => viewLinesOf([block], 600).map((line) => ({ ...line, mark }))),
  );
}

/** An element that is out of the flow is on screen by its own style, and not because the page has shifted. */
function hasComeOnScreen(look?: Look): boolean {
  return look !== undefined && isSeen(look) && !isOffScreen(look) &&
    /fixed|absolute/.test(look.style.position);
}

/** Undefined if the blocks hold more than `chars`. */
export function linesOf(blocks: Element[], chars: number): DomLine[] | undefined {
  const walk = new Walk(blocks.filter((block) => block !== document.documentElement), new ViewWriter());
  walk.advance(chars);
  return walk.isDone ? walk.take() : undefined;
}

export function controlsOf(lines: DomLine[]): (Control & { element: Element })[] {
  return lines.flatMap((line) =>
    line.parts.filter((part) => typeof part !== "string" && part.element)
  ) as (Control & { element: Element })[];
}

export function placesOf(...readings: Baseline[]): Set<Element> {
  return new Set(readings.flatMap((reading) => reading.lines.map((line) => line.place)));
}
