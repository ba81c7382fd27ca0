import { type Image, joinPassages, type Passage, textLines } from "../core/content.ts";
import { type ErrorCode, messageOf, ToolError } from "../core/errors.ts";
import type { Outcome } from "../core/delivery.ts";
import type { Result } from "../core/tool.ts";

/** A reply before it is rendered and bounded. */
export interface Report {
  /** noracu's own lines, which stand before the fence. */
  head: string[];
  /** What goes inside the fence. */
  body: Passage;
  images: Image[];
  code?: ErrorCode;
}

export function outcomeLine({ delivery, retry }: Outcome): string {
  return `${delivery} retry=${retry}`;
}

export function reportOf(
  { outcome, notes = [], events = [], changes = [], view, content, image }: Result,
): Report {
  return {
    head: outcome ? [outcomeLine(outcome), ...outcome.note ? [outcome.note] : [], ...notes] : notes,
    body: joinPassages([{ lines: events }, { lines: changes }, view, content]),
    images: image ? [image] : [],
  };
}

export function failureReport(error: ToolError, outcome?: Outcome): Report {
  return {
    head: [`${error.code}: ${error.message}`, ...(outcome ? [outcomeLine(outcome)] : [])],
    body: { lines: error.details },
    images: [],
    code: error.code,
  };
}

/** A library's message may quote the page, so it goes inside the fence. */
export function asToolError(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  return new ToolError(
    "internal_error",
    "noracu met a fault that it did not expect. Look again before going on.",
    {
      details: textLines(messageOf(error)).slice(0, 3),
      cause: error,
    },
  );
}
