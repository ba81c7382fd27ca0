// The flat tree: the document as it is drawn, with shadow roots entered and slots filled.
import { on, signal, SIGNALS } from "../probe/signals.ts";
import type { Point } from "../protocol.ts";
import { forgetCached, observe, untilAffected } from "./mutations.ts";

const closedRoots = new WeakMap<Element, ShadowRoot>();
const listening = new WeakSet<EventTarget>();
const takingDrops = new WeakSet<EventTarget>();
let hasClosedRoots = false;

export function isElement(node: Node): node is Element {
  return node.nodeType === 1;
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  const root = element.shadowRoot ?? (hasClosedRoots ? closedRoots.get(element) : undefined);
  if (root) observe(root);
  return root;
}

export function childrenOf(element: Element): Node[] {
  if (element.localName === "slot") {
    const assigned = (element as HTMLSlotElement).assignedNodes?.();
    if (assigned?.length) return assigned;
  }
  const children: Node[] = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) {
    children.push(child);
  }
  return children;
}

/** A form's field can shadow any property of the form, hence the detour. */
export function parentOf(node: Node): Element | undefined {
  const parent: Node | null = node instanceof HTMLFormElement
    ? Reflect.get(Node.prototype, "parentNode", node)
    : node.parentNode;
  if (!parent) return undefined;
  if (!isElement(parent)) return parent.nodeType === 11 ? (parent as ShadowRoot).host : undefined;
  const closed = hasClosedRoots && closedRoots.get(parent);
  const slot = closed
    ? [...closed.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node))
    : (node as Element).assignedSlot;
  return slot ?? parent;
}

/** The node itself if it is an element, then its ancestors. */
export function* lineage(node: Node): Generator<Element> {
  for (let element = isElement(node) ? node : parentOf(node); element; element = parentOf(element)) {
    yield element;
  }
}

export function closest(node: Node, test: (element: Element) => unknown): Element | undefined {
  for (const element of lineage(node)) if (test(element)) return element;
}

export function contains(outer: Element, node: Node): boolean {
  return closest(node, (element) => element === outer) !== undefined;
}

/** Not `element.matches`, which a form's own field of that name would shadow. */
export function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

/** The document and every shadow root in it. */
export const allRoots = untilAffected(() => {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) for (const shadow of shadowsIn(root)) roots.push(shadow);
  return roots;
}, (element, isAdded) => isAdded && holdsShadow(element));

function* shadowsIn(top: Node): Generator<ShadowRoot> {
  const walker = document.createTreeWalker(top, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const shadow = shadowOf(walker.currentNode as Element);
    if (shadow) yield shadow;
  }
}

function holdsShadow(element: Element): boolean {
  return shadowOf(element) !== undefined || !shadowsIn(element).next().done;
}

export function queryAll<E extends Element = Element>(selector: string): E[] {
  return allRoots().flatMap((root) => [...root.querySelectorAll<E>(selector)]);
}

/** `queryAll` for what every call asks. The selector may test only an element's own tag and attributes. */
export function standingQuery<E extends Element = Element>(selector: string): () => E[] {
  return untilAffected(
    () => queryAll<E>(selector),
    (element, isAdded, found) =>
      isAdded
        ? matches(element, selector) || holdsShadow(element) ||
          Element.prototype.querySelector.call(element, selector) !== null
        : matches(element, selector) !== found.includes(element as E),
  );
}

/** The text nodes under the root, less those of scripts and styles. Shadow roots are not entered. */
export function* textsIn(root: Node): Generator<Text> {
  if (isText(root)) yield root;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (!/^(script|style)$/.test(walker.currentNode.parentElement?.localName ?? "")) {
      yield walker.currentNode as Text;
    }
  }
}

export function elementAt({ x, y }: Point): Element | undefined {
  let element = document.elementFromPoint(x, y) ?? undefined;
  while (element) {
    const inner = shadowOf(element)?.elementFromPoint(x, y);
    if (!inner || inner === element || inner.getRootNode() !== shadowOf(element)) break;
    element = inner;
  }
  return element;
}

export function focusedElement(): Element | undefined {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)!.activeElement;
  return element && element !== document.documentElement &&
      (element !== document.body || document.body.isContentEditable)
    ? element
    : undefined;
}

export function isListenedTo(element: Element): boolean {
  return listening.has(element);
}

export function hasPressListener(element: Element): boolean {
  return listening.has(element) || element.hasAttribute("onclick");
}

export function hasDropListener(element: Element): boolean {
  return takingDrops.has(element) || element.hasAttribute("ondragover");
}

export function adoptClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
  hasClosedRoots = true;
  on(root, SIGNALS.listener, noteListener);
  forgetCached();
}

function noteListener(event: Event): void {
  const target = event.composedPath()[0] as Element;
  // Seen from outside a closed root, the event names the host instead.
  if (!closedRoots.has(target)) listening.add(target);
}

/** Takes in the listeners and closed roots that the probe has found. */
export function syncWithProbe(): void {
  signal(SIGNALS.sync);
}

export function listenToProbe(): void {
  let carrier: EventTarget | null;
  on(globalThis, SIGNALS.listener, noteListener);
  on(globalThis, SIGNALS.dropListener, (event) => takingDrops.add(event.composedPath()[0]!));
  on(globalThis, SIGNALS.attached, forgetCached);
  on<FocusEvent>(globalThis, SIGNALS.carrier, (event) => carrier = event.relatedTarget);
  on(globalThis, SIGNALS.closedRoot, () => {
    const root = carrier instanceof Node && carrier.getRootNode();
    if (root instanceof ShadowRoot) adoptClosedRoot(root);
  });
}

/** Custom elements that take up room with nothing in them. A closed root that the markup declared may be why. */
export function unexplainedHosts(): Element[] {
  return [...document.querySelectorAll(":empty")]
    .filter((element) =>
      element.localName.includes("-") && !shadowOf(element) && element.getBoundingClientRect().height > 0
    )
    .slice(0, 100);
}
