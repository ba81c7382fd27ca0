// Which parts of the page an action may claim the changes of.
import { closest, lineage, parentOf } from "../dom/tree.ts";

interface Credit {
  /** The action touched it. */
  isOwn?: boolean;
  /** And did more than restyle it. */
  isPlain?: boolean;
  /** Something else touched it, or may have. */
  isShared?: boolean;
}

const MOST_DOUBTS = 2_000;

const credits = new Map<Element, Credit>();
/** Elements with a restyled child, which a selector can carry to its siblings, and whether only the action did that. */
const stirred = new Map<Element | undefined, boolean>();
let isAllInDoubt = false;

export function forgetCredit(): void {
  credits.clear();
  stirred.clear();
  isAllInDoubt = false;
}

export function credit(element: Element, isSlight = false, isRestyled = false): void {
  if (isRestyled && !stirred.has(parentOf(element))) stirred.set(parentOf(element), true);
  credits.set(element, join(credits.get(element), { isOwn: true, isPlain: !isSlight }));
}

export function doubt(element: Element, isRestyled = false): void {
  if (credits.size >= MOST_DOUBTS && !credits.has(element)) return doubtTheRest();
  credits.set(element, join(credits.get(element), { isShared: true }));
  if (isRestyled) stirred.set(parentOf(element), false);
}

/** So much else has changed that not all of it is on record. */
export function doubtTheRest(): void {
  isAllInDoubt = true;
}

/** Whether the nearest change at or around the element is the action's. */
export function isTouched(element: Element): boolean {
  const nearest = closest(element, (one) => credits.has(one));
  return nearest !== undefined && isClaimable(credits.get(nearest)!);
}

/** A test for the places of lines: if this one changed, was it by the action? `otherwise` is for those far from any touch. */
export function creditTest(places: Set<Element>, otherwise: boolean): (place: Element) => boolean {
  const inside = new Map<Element, Credit>();
  for (const [element, one] of credits) {
    const place = closest(element, (ancestor) => places.has(ancestor));
    if (place) inside.set(place, join(inside.get(place), one));
  }
  return (place) => {
    if (inside.has(place)) return isClaimable(inside.get(place)!);
    for (const ancestor of lineage(place)) {
      if (credits.has(ancestor)) return isClaimable(credits.get(ancestor)!);
      if (stirred.has(ancestor)) return stirred.get(ancestor)! && !isAllInDoubt;
    }
    return otherwise && !isAllInDoubt;
  };
}

function isClaimable({ isOwn, isPlain, isShared }: Credit): boolean {
  return Boolean(isPlain || (isOwn && !isShared && !isAllInDoubt));
}

function join(a: Credit = {}, b: Credit): Credit {
  return { isOwn: a.isOwn || b.isOwn, isPlain: a.isPlain || b.isPlain, isShared: a.isShared || b.isShared };
}
