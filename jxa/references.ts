import type { ElementRef } from "../lib/desktop/native/engine-protocol.ts";
import { type Element, Failure, hashOf, isEqual } from "./bridge.ts";

const generation = Math.random().toString(36).slice(2, 10);
/** Nothing is ever released: who owns a copied result is unclear, so the server replaces the process instead. */
const elements = new Map<ElementRef, Element>();
const byHash = new Map<string, ElementRef[]>();

/** One element can arrive as many pointers, and always gets the same reference. */
export function refOf(element: Element): ElementRef {
  const hash = hashOf(element);
  const bucket = byHash.get(hash) ?? [];
  let ref = bucket.find((known) => isEqual(elements.get(known)!, element));
  if (!ref) {
    ref = `${generation}.${elements.size}`;
    elements.set(ref, element);
    byHash.set(hash, [...bucket, ref]);
  }
  return ref;
}

export function elementOf(ref: ElementRef): Element {
  const element = elements.get(ref);
  if (!element) throw new Failure("gone", "the reference is from another engine");
  return element;
}
