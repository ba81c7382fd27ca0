type Listener = (records: MutationRecord[]) => void;

const listeners: Listener[] = [];
const observed = new WeakSet<Node>();
const observer = new MutationObserver(deliver);
let generation = 0;

function deliver(records: MutationRecord[]): void {
  if (!records.length) return;
  generation++;
  for (const listener of listeners) listener(records);
}

/** Watching starts with the first reading, so that parsing a page costs nothing. */
export function observe(root: Document | ShadowRoot): void {
  if (observed.has(root)) return;
  observed.add(root);
  // Whatever was cached before now may have changed unobserved.
  generation++;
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

/** Like `untilMutation`, for an answer that styles have a say in. It is forgotten before the page can run again. */
export function forNow<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  let remembered: ((key: Key) => Value) | undefined;
  return (key) => {
    if (!remembered) queueMicrotask(() => remembered = undefined);
    return (remembered ??= untilMutation(compute))(key);
  };
}
