// Which elements change by themselves, as a clock or a ticker does.
const changes = new WeakMap<Element, { count: number; at: number }>();
const RECENT_MS = 5_000;

export function noteOwnChange(element: Element): void {
  changes.set(element, { count: (changes.get(element)?.count ?? 0) + 1, at: performance.now() });
}

export function isRestless(element: Element): boolean {
  const known = changes.get(element);
  return known !== undefined && known.count >= 2 && performance.now() - known.at < RECENT_MS;
}

/** Twice could be a list that was refreshed. */
export function holdsTicker(block: Element): boolean {
  return [block, ...block.querySelectorAll("*")].some((element) => (changes.get(element)?.count ?? 0) >= 3);
}
