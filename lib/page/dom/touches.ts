// What one mutation did, and to which elements.
import { isElement } from "./tree.ts";

/** `added`: new or newly shown. `content`: its text changed. `emptied`: it lost some. `styled`: perhaps shown. */
export type TouchKind = "added" | "content" | "emptied" | "styled" | "other";

export interface Touch {
  element: Element;
  kind: TouchKind;
  /** It may well have changed nothing that a view holds, as a ripple or a pressed look does. */
  isSlight: boolean;
}

const MOST_NODES = 50;
const HIDING = /display: ?none|visibility: ?hidden/;

/** `target` is the element that holds the record's own target. */
export function touchesOf(
  { type, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord,
  target: Element,
): Touch[] {
  if (type === "characterData") return [{ element: target, kind: "content", isSlight: false }];
  if (type === "attributes") {
    const [before, after] = [oldValue ?? "", target.getAttribute(attributeName!) ?? ""];
    const isShown = attributeName === "hidden" || attributeName === "open" ||
      (HIDING.test(before) && !HIDING.test(after));
    const isStyle = attributeName === "class" || attributeName === "style";
    const isSlight = !isShown && (isStyle || attributeName!.startsWith("data-"));
    return [{ element: target, kind: isShown ? "added" : isStyle ? "styled" : "other", isSlight }];
  }

  const [added, removed] = [addedNodes, removedNodes].map((nodes) =>
    Array.prototype.slice.call(nodes, 0, MOST_NODES)
  ) as [Node[], Node[]];
  const [gained, lost] = [added, removed].map((nodes) => nodes.map((node) => node.textContent).join(""));
  const isRerender = added.length > 0 && removed.length > 0 && gained === lost;
  const isSlight = gained!.trim() === lost!.trim();
  const touches = [...removed, ...added].map((node): Touch =>
    isElement(node)
      ? { element: node, kind: isRerender || !node.isConnected ? "other" : "added", isSlight }
      : { element: target, kind: isRerender ? "other" : "content", isSlight }
  );
  if (!added.length && !isSlight) touches.push({ element: target, kind: "emptied", isSlight });
  else if (addedNodes.length > MOST_NODES || removedNodes.length > MOST_NODES) {
    touches.push({ element: target, kind: "other", isSlight: true });
  }
  return touches;
}

/** A loop that sets a style to what it already is changes nothing. */
export function isNoChange({ type, target, attributeName, oldValue }: MutationRecord): boolean {
  return type === "attributes" && oldValue === (target as Element).getAttribute(attributeName!);
}
