// Puts a PDF page's runs of text together as a person reads them, which is not always as they are drawn.
import type { PDFPageProxy } from "pdfjs-dist";

type Item = Awaited<ReturnType<PDFPageProxy["getTextContent"]>>["items"][number];
type TextItem = Extract<Item, { str: string }>;

/** A tagged PDF states its reading order in such a tree. */
interface Tag {
  id?: string;
  children?: Tag[];
}

interface Run extends TextItem {
  /** Its place in the order of drawing. */
  position: number;
  /** Its place in the reading order. Untagged text stays after what was drawn before it. */
  rank: number;
}

export function joinRuns(items: Item[], tree: Tag | null): string {
  const runs = runsOf(items, new Map(idsIn(tree ?? {}).map((id, rank) => [id, rank])));
  return withoutShadows(runs).sort((a, b) => a.rank - b.rank)
    .map((run, at, all) => (at ? gapBetween(all[at - 1]!, run) : "") + run.str).join("");
}

function gapBetween(before: Run, run: Run): string {
  if (before.position + 1 === run.position) return before.hasEOL ? "\n" : isExponent(before, run) ? "^" : "";
  if (Math.abs(yOf(run) - yOf(before)) > sizeOf(before) / 2) return "\n";
  return isExponent(before, run) ? "^" : /\s$/.test(before.str) || /^\s/.test(run.str) ? "" : " ";
}

function idsIn({ id, children = [] }: Tag): string[] {
  return id ? [id] : children.flatMap(idsIn);
}

function runsOf(items: Item[], ranks: Map<string, number>): Run[] {
  let rank = -1;
  return items.flatMap((item) => {
    if ("str" in item) return { ...item, rank, position: 0 };
    rank = ranks.get(item.id) ?? rank;
    return [];
  });
}

/** A shadow or a false bold is the same text drawn again at almost the same place. */
function withoutShadows(runs: Run[]): Run[] {
  const kept: Run[] = [];
  for (const run of runs) {
    // An empty run only ends the line that was drawn before it.
    const twin = !run.str ? kept.at(-1) : run.str.trim() &&
      kept.slice(-3).find((one) =>
        one.str === run.str && Math.abs(xOf(one) - xOf(run)) < Math.min(run.width / 2, sizeOf(run) / 4) &&
        Math.abs(yOf(one) - yOf(run)) < sizeOf(run) / 4
      );
    if (twin) twin.hasEOL ||= run.hasEOL;
    else if (run.str) kept.push({ ...run, position: kept.length });
  }
  return kept;
}

/** 10³ must not read as 103. */
function isExponent(base: Run, run: Run): boolean {
  const rise = (yOf(run) - yOf(base)) / sizeOf(base);
  return /\d$/.test(base.str) && /^\d/.test(run.str) && sizeOf(run) < 0.9 * sizeOf(base) && rise > 0.2 &&
    rise < 0.7;
}

const xOf = ({ transform }: Run): number => transform[4];
const yOf = ({ transform }: Run): number => transform[5];
const sizeOf = ({ transform }: Run): number => Math.hypot(transform[2], transform[3]);
