/** What both native workers speak: one JSON object a line, one answer for each request, in order. */
export interface WireRequest {
  id: number;
  op: string;
  args: unknown;
}

export interface WireReply {
  id: number;
  result?: unknown;
  error?: { code: FailureCode; message: string };
}

export type FailureCode =
  /** The host app lacks the Accessibility grant, which also covers posting events. */
  | "accessibility_denied"
  | "screen_recording_denied"
  /** The element, window or app is gone, or the reference is from an earlier engine. */
  | "gone"
  /** The app did not answer an accessibility message in time. */
  | "no_answer"
  | "bad_request"
  | "failed";

/** A protocol is a table of operations, each with its arguments and its result. */
export type Operations<Table> = { [Name in keyof Table]: { args: object; result: unknown } };

export type Nothing = Record<string, never>;

/** Pure ASCII, so that a reader may decode any chunk of it, wherever the pipe cut it. */
export function encodeLine(message: WireRequest | WireReply): string {
  const wellFormed = (_: string, value: unknown) =>
    typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value;
  return JSON.stringify(message, wellFormed)
    .replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`) + "\n";
}
