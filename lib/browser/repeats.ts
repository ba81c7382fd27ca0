// Leaves out of a view what the model has just been shown: a site's menus, or the part of a page that stayed.
import { indexesOn, type Line, type Part } from "../core/content.ts";
import { lineKey } from "../loop/diff.ts";
import type { PageLine } from "../page/protocol.ts";
import { sizeOf } from "../view/render.ts";
import type { PageDocument } from "./document.ts";

/** `bars`: only a site's header, menus and footer. `page`: also what is the same under the same path. */
export type Omission = "none" | "bars" | "page";

/** A shorter run is hardly longer than the remark that would replace it. */
const SHORTEST_RUN = { bars: 60, page: 300 };

export class Repeats {
  /** For each line of the last view, its indexes and the line that followed it. */
  #shown = new Map<string, { indexes: number[]; next?: string }>();
  #url?: string;

  /** Call for each view that reaches the model. */
  abridge(document: PageDocument, lines: Line[], omission: Omission): Line[] {
    const keys = lines.map((line) => keyOf(line, document));
    // A page that is asked for again is wanted whole.
    const isWhole = omission === "none" || (omission === "bars" && this.#url === document.url);
    const isRepeat = (at: number) =>
      !isWhole && this.#shown.has(keys[at]!) && (omission === "page" || isInBar(lines[at]!));
    const current = (index: number) => document.indexes.latest(index);
    const renumbered = (part: Part) =>
      typeof part === "string" || part.index === undefined ? part : { ...part, index: current(part.index) };
    const kept: Line[] = [];
    for (let start = 0, end = 1; start < lines.length; start = end++) {
      while (isRepeat(end - 1) && isRepeat(end) && this.#shown.get(keys[end - 1]!)!.next === keys[end]) end++;
      const run = lines.slice(start, end);
      const short = isRepeat(start) && shortened(run);
      for (let at = start; short && at < end; at++) this.#keepIndexes(document, lines[at]!, keys[at]!);
      kept.push(...short ? [{ ...short, parts: short.parts.map(renumbered) }] : run);
    }
    this.#shown = new Map(
      keys.map((key, at) => [key, { indexes: indexesOn(lines[at]!).map(current), next: keys[at + 1] }]),
    );
    this.#url = document.url;
    return kept;
  }

  /** The model knows these links by the indexes that they had on the last page. */
  #keepIndexes(document: PageDocument, line: Line, key: string): void {
    const earlier = this.#shown.get(key)!.indexes;
    indexesOn(line).forEach((index, position) => document.indexes.rename(index, earlier[position]!));
  }
}

/** The first part stays, to say which run it is. Undefined if that would save little. */
function shortened(run: Line[]): Line | undefined {
  const start = { ...run[0]!, parts: run[0]!.parts.slice(0, 1) };
  const kind = run.every(isInBar) ? "bars" : "page";
  if (run.reduce((sum, line) => sum + sizeOf(line), -sizeOf(start)) < SHORTEST_RUN[kind]) return undefined;
  const links = kind === "bars" ? run.flatMap(indexesOn).length - indexesOn(start).length : 0;
  const rest = links ? `${links} more links` : run.length > 1 ? `${run.length - 1} more lines` : "the rest";
  return { ...start, parts: [...start.parts, { role: `… (${rest} as before)` }] };
}

function isInBar(line: Line): boolean {
  return (line as PageLine).links !== undefined;
}

/** A link in a bar is known by where it leads. Any other control is the same only if its index is. */
function keyOf(line: Line, { url, origin, indexes }: PageDocument): string {
  const isOwn = indexesOn(line).every((index) => indexes.handleOf(index) !== undefined);
  const scope = isInBar(line) && isOwn
    ? [origin, (line as PageLine).links]
    : [url.split(/[?#]/, 1)[0], indexesOn(line)];
  return JSON.stringify(scope) + lineKey(line);
}
