// Leaves out of a view what the model has just been shown: a site's menus, or the part of a page that stayed.
import { indexesOn, type Line } from "../core/content.ts";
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

  /** Call for each view that reaches the model. The first line of a run stays, to say which run it is. */
  abridge(document: PageDocument, lines: Line[], omission: Omission): Line[] {
    const keys = lines.map((line) => keyOf(line, document));
    // A page that is asked for again is wanted whole.
    const isWhole = omission === "none" || (omission === "bars" && this.#url === document.url);
    const kept: Line[] = [];
    for (let start = 0, end = 1; start < lines.length; start = end++) {
      const goesOn = () =>
        this.#shown.get(keys[end - 1]!)?.next === keys[end] && (omission === "page" || isInBar(lines[end]!));
      while (!isWhole && end < lines.length && goesOn()) end++;
      const run = lines.slice(start + 1, end);
      const size = run.reduce((sum, line) => sum + sizeOf(line), 0);
      if (size < SHORTEST_RUN[run.every(isInBar) ? "bars" : "page"]) kept.push(...lines.slice(start, end));
      else {
        for (let at = start + 1; at < end; at++) this.#keepIndexes(document, lines[at]!, keys[at]!);
        kept.push(lines[start]!, { lead: `(${run.length} more lines as before)`, parts: [] });
      }
    }
    const current = (index: number) => document.indexes.latest(index);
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
