import { on, signal, SIGNALS } from "./signals.ts";
import { wrap, wrapSetter } from "./wrap.ts";

const PRESS_EVENTS = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
/** Bounds memory while no agent asks. */
const MOST_WAITING = 100_000;

/** Finds what an isolated world cannot see, click and drop listeners and closed shadow roots, and announces it. */
export function announceDiscoveries(): void {
  let listeners: WeakRef<Element>[] = [];
  let dropListeners: WeakRef<Element>[] = [];
  let roots: WeakRef<ShadowRoot>[] = [];
  let hasAttached = false;
  const noteListener = (target: unknown, list = listeners) => {
    if (target instanceof Element && list.length < MOST_WAITING) list.push(new WeakRef(target));
  };

  wrap(EventTarget.prototype, "addEventListener", (proceed, [type], target) => {
    if (PRESS_EVENTS.has(type)) noteListener(target);
    else if (type === "dragover") noteListener(target, dropListeners);
    return proceed();
  });
  // React marks every element that has an onClick by setting this property.
  wrapSetter(
    HTMLElement.prototype,
    "onclick",
    (proceed, [handler], target) => (handler && noteListener(target), proceed()),
  );

  wrap(Element.prototype, "attachShadow", (proceed) => {
    const root: ShadowRoot = proceed();
    hasAttached = true;
    if (root.mode === "closed" && roots.length < MOST_WAITING) roots.push(new WeakRef(root));
    return root;
  });

  on(globalThis, SIGNALS.sync, () => {
    if (hasAttached) signal(SIGNALS.attached);
    hasAttached = false;
    roots = announce(roots, handOver);
    listeners = announce(listeners, (element) => signal(SIGNALS.listener, element));
    dropListeners = announce(dropListeners, (element) => signal(SIGNALS.dropListener, element));
  });
}

/** Returns those that are not in the document yet. */
function announce<T extends Node>(waiting: WeakRef<T>[], tell: (node: T) => void): WeakRef<T>[] {
  return waiting.filter((reference) => {
    const node = reference.deref();
    if (node?.isConnected) tell(node);
    return node && !node.isConnected;
  });
}

/** Events never expose a closed root, so the agent is handed a node outside it, which then moves in. */
function handOver(root: ShadowRoot): void {
  const carrier = document.createComment("");
  signal(SIGNALS.carrier, globalThis, carrier);
  root.appendChild(carrier);
  signal(SIGNALS.closedRoot);
  carrier.remove();
}
