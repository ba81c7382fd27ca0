// Turns the lines of a reading into a file's text, which needs no indexes and no escapes against passing for a reply.
import type { Line, Passage } from "../../core/content.ts";
import type { Secrets } from "../../policy/secrets.ts";
import { visibleText } from "../../view/escape.ts";
import { mapTexts, renderLine } from "../../view/render.ts";

/** Much at once, yet little enough for the page to answer in time. */
export const PART_CHARS = 200_000;

export async function allLines({ lines, rest }: Passage, signal: AbortSignal): Promise<Line[]> {
  const parts = [lines];
  while (rest) {
    signal.throwIfAborted();
    const next = await rest.pull(PART_CHARS);
    parts.push(next.lines);
    rest = next.rest;
  }
  return parts.flat();
}

export function fileLines(lines: Line[], { redact, withoutSpread }: Secrets): string[] {
  return mapTexts(lines, withoutSpread).map(({ lead = "", parts }) =>
    lead +
    parts.map((part) =>
      typeof part === "string"
        ? redact(visibleText(part))
        : renderLine({ parts: [{ ...part, index: undefined }] }, redact)
    ).join(" ")
  );
}

/** An escape may hide a secret's format from the rules. A line that then holds one goes without them, but for its tags. */
export function markdownLines(lines: Line[], secrets: Secrets): string[] {
  const unescaped = (text: string) => text.replace(/\\([^\p{L}\d\s|])/gu, "$1");
  const bare = fileLines(mapTexts(lines, (texts) => texts.map(unescaped)), secrets);
  return withEmptyLines(
    fileLines(lines, secrets).map((line, at) =>
      bare[at]!.includes("[redacted") && bare[at] !== unescaped(line)
        ? bare[at]!.replaceAll("<", "\\<")
        : line
    ),
  );
}

/** A reply saves the empty lines between blocks, but Markdown needs them. */
function withEmptyLines(lines: string[]): string[] {
  const kindOf = (line: string) =>
    /^\s*\|/.test(line) ? "row" : /^\s*(-|\d+\.) /.test(line) ? "item" : undefined;
  let fence: string | undefined;
  return lines.flatMap((line, at) => {
    if (!line && !fence) return [];
    const isHead = /^\|---/.test(lines[at + 1] ?? "");
    const goesOn = fence || at === 0 ||
      (!isHead && kindOf(line) && kindOf(line) === kindOf(lines[at - 1]!));
    fence = fence ? (line === fence ? undefined : fence) : /^`{3,}$/.exec(line)?.[0];
    return goesOn ? [line] : [line[0] === ">" && lines[at - 1]![0] === ">" ? ">" : "", line];
  });
}
