import { attempt } from "./attempt.ts";

const DEEPEST_CAUSE = 5;

let write: ((entry: string) => void) | undefined;

/**
 * Adds an entry to `NORACU_LOG`, if that is set. An error is written with its stack and its causes. The entry is
 * redacted as a whole, so pass whole lines: a secret that is split between two entries is not recognised.
 */
export function log(topic: string, detail?: unknown): void {
  write?.(detail === undefined ? topic : `${topic}: ${describe(detail)}`);
}

export function sendLogTo(writer: (entry: string) => void): void {
  write = writer;
}

/** Not `inspect`, whose quoting and cutting would change a secret so that redaction misses it. */
function describe(detail: unknown, depth = 0): string {
  if (!(detail instanceof Error)) {
    return typeof detail === "object" ? attempt(() => JSON.stringify(detail)) ?? "an object" : String(detail);
  }
  const causes = [detail.cause ?? [], detail instanceof AggregateError ? detail.errors : []].flat();
  const below = depth < DEEPEST_CAUSE ? causes.map((cause) => `caused by ${describe(cause, depth + 1)}`) : [];
  return [detail.stack || String(detail), ...below].join("\n");
}
