/** The work's result, or undefined if it throws: for a file that may be absent, or go at any moment. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
