import type { Rest } from "../core/content.ts";
import { escapeLineStart } from "./escape.ts";

/** Rendered lines that have not been sent yet, and the source of more. */
export interface Unsent {
  lines: string[];
  rest?: Rest;
}

/** Splits lines into those that fit in `room` characters, counting a line break for each, and the others. */
export function takePage(lines: string[], room: number): { page: string[]; left: string[] } {
  let free = room;
  let count = 0;
  while (count < lines.length && lines[count]!.length < free) free -= lines[count++]!.length + 1;
  const page = lines.slice(0, count);
  const left = lines.slice(count);

  // A line that no page could hold whole has to be cut somewhere, so it may as well fill this one.
  const next = left[0];
  if (next !== undefined && next.length >= room && (count === 0 || free > 200)) {
    const cut = cutPoint(next, free - 1);
    page.push(next.slice(0, cut));
    left[0] = escapeLineStart(next.slice(cut).replace(/^ /, ""));
  }
  return { page, left };
}

/** Prefers the start of an element, then a space. Never parts an escape or a surrogate pair. */
function cutPoint(line: string, limit: number): number {
  const head = line.slice(0, limit + 1);
  const element = head.matchAll(/ \[\d+\] /g).toArray().at(-1)?.index ?? -1;
  const gap = [element, head.lastIndexOf(" ")].find((position) => position > limit / 2);
  if (gap !== undefined) return gap;
  let cut = limit;
  while (cut > 2 && /[\\\uD800-\uDBFF]/.test(line[cut - 1]!)) cut--;
  return cut > 2 ? cut : limit - 1;
}

export function describeUnsent({ lines, rest }: Unsent): string {
  return rest?.about ?? `${lengthOf(lines)} more characters`;
}

/** With a line break for each. */
export function lengthOf(lines: string[]): number {
  return lines.reduce((sum, line) => sum + line.length + 1, 0);
}
