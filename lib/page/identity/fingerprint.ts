import { type Fingerprint, isSame, withoutCounts } from "../../loop/identity.ts";
import { identify, type Identity } from "../dom/describe.ts";
import { flatRowText } from "./flat-rows.ts";
import { ancestorAt, CAPTION, leadOf, piecesOf, type Shape, tiebreakOf, twinsOf } from "./rows.ts";
import { type Section, sectionOf } from "./sections.ts";

export function fingerprintOf(
  element: Element,
  shape: Shape,
  { role, name }: Identity = identify(element),
): Fingerprint {
  const row = ancestorAt(element, shape.row);
  const twins = row && !shape.leadOnly ? twinsOf(row) : 0;
  return {
    role,
    name,
    section: sectionTextOf(element, shape),
    row: rowTextOf(element, shape),
    twins,
    tiebreak: twins ? tiebreakOf(row!) : "",
  };
}

export function sectionTextOf(element: Element, shape: Shape): string {
  const outer = ancestorAt(element, shape.outer);
  const title = outer && piecesOf(outer)[0];
  // The first text of the outer row is a title only if it is not a row's own.
  const isTitle = title && leadOf(outer, listIn(outer, ancestorAt(element, shape.row)!)).length > 0;
  return (identifyingSection(element, shape)?.text ?? "") + (isTitle ? `\n${title}` : "");
}

export function rowTextOf(element: Element, shape: Shape): string[] {
  const row = ancestorAt(element, shape.row);
  if (shape.flat) return flatRowText(element, shape.flat);
  if (shape.byTarget) return [element.getAttribute("href") ?? ""];
  return !row ? [] : shape.leadOnly ? leadOf(row, element).map(withoutCounts) : piecesOf(row);
}

/** A heading over the whole page says nothing of one element, and simple pages use it for their status. */
export function identifyingSection(element: Element, shape: Shape): Section | undefined {
  const section = sectionOf(shape.leadOnly ? element : ancestorAt(element, shape.row) ?? element);
  return section?.owner === document.body ? undefined : section;
}

function listIn(outer: Element, row: Element): Element {
  const list = row.parentElement;
  if (list && list !== outer) return list;
  return [...outer.children].find((child) =>
    child.localName === row.localName && child.className === row.className
  ) ?? row;
}

/** `isSame`, but buttons may have come or gone in the row, as they do under the pointer. */
export function stillMatches(seen: Fingerprint, now: Fingerprint): boolean {
  if (isSame(seen, now)) return true;
  const [fewer, more] = seen.row.length < now.row.length ? [seen, now] : [now, seen];
  const trimmed = {
    ...more,
    row: more.row.filter((piece) => !piece.startsWith(CAPTION) || fewer.row.includes(piece)),
  };
  if (!fewer.row.length || trimmed.row.length === more.row.length) return false;
  return more === now ? isSame(seen, trimmed) : isSame(trimmed, now);
}
