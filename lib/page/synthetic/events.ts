import type { Modifier } from "../../core/keys.ts";
import { admits } from "../acting/events.ts";
import { lineage } from "../dom/tree.ts";
import { signal, SIGNALS } from "../probe/signals.ts";

export const BUBBLING = { bubbles: true, cancelable: true, composed: true };

/** The guard refused an event, so nothing more of this input may be sent. */
export class HeldBack extends Error {}

/** Dispatches one event of the input. True when the page leaves its default action to be done. */
export function fire(target: EventTarget, event: Event): boolean {
  if (!admits(event)) throw new HeldBack();
  signal(SIGNALS.input);
  return target.dispatchEvent(event);
}

export function modifierFlags(modifiers: Modifier[]): EventModifierInit {
  const has = (modifier: Modifier) => modifiers.includes(modifier);
  return { ctrlKey: has("Control"), altKey: has("Alt"), shiftKey: has("Shift"), metaKey: has("Meta") };
}

/** Like `fire`, and runs `last` once the page's own listeners have seen the event, even if one stops it on the way. */
export function fireThen(target: Element, event: Event, last: () => void): boolean {
  const stopListening = afterListeners(target, event, last);
  try {
    return fire(target, event);
  } finally {
    stopListening();
  }
}

/** Returns the way to stop listening. */
export function afterListeners(target: Element, event: Event, last: () => void): () => void {
  const listener = (seen: Event) => {
    if (seen === event && (event.cancelBubble || event.currentTarget === globalThis)) last();
  };
  const stops = [...lineage(target), document, globalThis];
  for (const stop of stops) stop.addEventListener(event.type, listener);
  return () => stops.forEach((stop) => stop.removeEventListener(event.type, listener));
}

/**
 * True when the key's default action is still to be done. WebKit does some of them even for a synthetic key, and
 * a form must not be sent twice, so the event is cancelled once the page has had its say.
 */
export function fireKey(target: Element, event: KeyboardEvent): boolean {
  let isLeft: boolean | undefined;
  let hasActed = false;
  const notice = () => hasActed = true;
  for (const name of ["click", "submit"]) addEventListener(name, notice, true);
  try {
    const wasLeft = fireThen(target, event, () => {
      isLeft = !event.defaultPrevented;
      event.preventDefault();
    });
    // A page can keep the event from that last listener too.
    return isLeft ?? (wasLeft && !hasActed);
  } finally {
    for (const name of ["click", "submit"]) removeEventListener(name, notice, true);
  }
}
