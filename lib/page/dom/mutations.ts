type Listener = (records: MutationRecord[]) => void;

const listeners: Listener[] = [];
const observed = new WeakSet<Node>();
const observer = new MutationObserver(deliver);
const MOST_TOUCHED = 200;
let generation = 0;
/** The elements that were added or had an attribute set. A new list begins whenever that is not all that is known to matter. */
let touched: { element: Element; isAdded: boolean }[] = [];

function deliver(records: MutationRecord[]): void {
  if (!records.length) return;
  generation++;
  for (const { type, target, addedNodes } of records) {
    for (const element of type === "attributes" ? [target] : addedNodes) {
      if (element instanceof Element) touched.push({ element, isAdded: type !== "attributes" });
    }
    if (touched.length > MOST_TOUCHED) break;
  }
  if (touched.length > MOST_TOUCHED) touched = [];
  for (const listener of listeners) listener(records);
}

/** Watching starts with the first reading, so that parsing a page costs nothing. */
export function observe(root: Document | ShadowRoot): void {
  if (observed.has(root)) return;
  observed.add(root);
  // Whatever was cached before now may have changed unobserved.
  forgetCached();
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
    attributeOldValue: true,
  });
}

export function onMutations(listener: Listener): void {
  listeners.push(listener);
}

/** Delivers what the observer still holds, so that cached answers are current. */
export function flushMutations(): void {
  deliver(observer.takeRecords());
}

/** Changes the DOM without counting as a change of the page. */
export function unobserved(change: () => void): void {
  flushMutations();
  change();
  observer.takeRecords();
}

export function forgetCached(): void {
  generation++;
  touched = [];
}

/** Remembers an answer for each key until the DOM next changes. */
export function untilMutation<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const answers = new Map<Key, Value>();
  let validFor = generation;
  return (key) => {
    if (validFor !== generation) answers.clear();
    validFor = generation;
    let answer = answers.get(key);
    if (answer === undefined && !answers.has(key)) answers.set(key, answer = compute(key));
    return answer as Value;
  };
}

/**
 * Like `untilMutation`, for a search of the whole page, which most changes leave as it was. It is repeated only if
 * something that it found has gone, or `isAffected` says so of an element that has been touched since.
 */
export function untilAffected<Found extends Node>(
  search: () => Found[],
  isAffected: (element: Element, isAdded: boolean, found: Found[]) => boolean,
): () => Found[] {
  let last: { found: Found[]; list: typeof touched; seen: number } | undefined;
  return untilMutation<void, Found[]>(() => {
    // The parser attaches a declared shadow root without a mutation.
    const holds = last?.list === touched && document.readyState !== "loading" &&
      last.found.every((node) => node.isConnected) &&
      !touched.slice(last.seen).some(({ element, isAdded }) => isAffected(element, isAdded, last!.found));
    const found = holds ? last!.found : search();
    last = { found, list: touched, seen: touched.length };
    return found;
  });
}

/** Like `untilMutation`, for an answer that styles have a say in. It is forgotten before the page can run again. */
export function forNow<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  let remembered: ((key: Key) => Value) | undefined;
  return (key) => {
    if (!remembered) queueMicrotask(() => remembered = undefined);
    return (remembered ??= untilMutation(compute))(key);
  };
}
