/** Clients give up at about 60 s, so a call answers before that. */
export const CALL_DEADLINE_MS = 48_000;
export const MAX_WAIT_MS = 300_000;

/** Resolves after `ms`, or rejects with the signal's reason. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return within(new Promise<void>(() => {}), ms, () => {}, signal);
}

/** The work's result, or whatever `late` returns or throws after `ms`. The work itself is not stopped. */
export function within<T, Late>(
  work: Promise<T>,
  ms: number,
  late: () => Late,
  signal?: AbortSignal,
): Promise<T | Late> {
  const { promise: expired, resolve, reject } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, ms);
  const abort = () => reject(signal?.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  return Promise.race([work, expired.then(late)]).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  });
}

/** Asks until there is an answer. Undefined when `timeoutMs` passes first; it always asks at least once. */
export async function poll<T>(
  ask: () => Promise<T | undefined> | T | undefined,
  { timeoutMs, everyMs, signal }: { timeoutMs: number; everyMs: number; signal?: AbortSignal },
): Promise<T | undefined> {
  const end = performance.now() + timeoutMs;
  while (true) {
    const answer = await ask();
    const left = end - performance.now();
    if (answer !== undefined || left <= 0) return answer;
    await sleep(Math.min(everyMs, left), signal);
  }
}
