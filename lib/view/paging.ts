import type { Rest } from "../core/content.ts";
import { escapeLineStart } from "./escape.ts";

/** An exact line is neither escaped nor trimmed where it is cut. `goesOn`: it is what was left by such a cut. */
export type Rendered = string | { exact: string; goesOn?: boolean };

export const textOf = (line: Rendered) => typeof line === "string" ? line : line.exact;

/** Rendered lines that have not been sent yet, and the source of more. */
export interface Unsent {
  lines: Rendered[];
  rest?: Rest;
}

/** Splits lines into those that fit in `room` characters, counting a line break for each, and the others. */
export function takePage(lines: Rendered[], room: number): { page: Rendered[]; left: Rendered[] } {
  let free = room;
  let count = 0;
  while (count < lines.length && textOf(lines[count]!).length < free) {
    free -= textOf(lines[count++]!).length + 1;
  }
  const page = lines.slice(0, count);
  const left = lines.slice(count);

  // A line that no page could hold whole has to be cut somewhere, so it may as well fill this one.
  const next = left[0];
  if (next !== undefined && textOf(next).length >= room && (count === 0 || free > 200)) {
    const cut = cutPoint(textOf(next), free - 1);
    const [head, tail] = [textOf(next).slice(0, cut), textOf(next).slice(cut)];
    const isExact = typeof next !== "string";
    page.push(isExact ? { exact: head } : head);
    left[0] = isExact ? { exact: tail, goesOn: true } : escapeLineStart(tail.replace(/^ /, ""));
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
  const goesOn = typeof lines[0] === "object" && lines[0].goesOn;
  return rest?.about ?? `${goesOn ? "the last line goes on; " : ""}${lengthOf(lines)} more characters`;
}

/** With a line break for each. */
export function lengthOf(lines: Rendered[]): number {
  return lines.reduce<number>((sum, line) => sum + textOf(line).length + 1, 0);
}
