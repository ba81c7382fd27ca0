// What `noracu selftest` is made of.
import { poll } from "../core/deadline.ts";

/** Its name, and the trial, which throws to fail and may give a detail. */
export type Trial = [string, () => Promise<string | void>];

/** What a trial throws when it cannot be tried. */
export class Skipped extends Error {}

const PATIENCE = { timeoutMs: 4_000, everyMs: 100 };

export function expect(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise);
}

export async function eventually(
  holds: () => Promise<unknown>,
  otherwise: string,
  timeoutMs = PATIENCE.timeoutMs,
): Promise<void> {
  expect(await poll(async () => await holds() || undefined, { ...PATIENCE, timeoutMs }), otherwise);
}
