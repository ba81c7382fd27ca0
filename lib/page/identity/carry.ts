// Lets indexes live through the changes that an action makes to its own row or section.
import {
  captionContinues,
  type Fingerprint,
  isSame,
  type RowAmong,
  rowContinues,
  withoutCounts,
} from "../../loop/identity.ts";
import { identify } from "../dom/describe.ts";
import { takesText } from "../dom/roles.ts";
import { lineage } from "../dom/tree.ts";
import { fingerprintOf, identifyingSection, rowTextOf, sectionTextOf } from "./fingerprint.ts";
import { namesakesOf } from "./flat-rows.ts";
import type { Section } from "./sections.ts";
import { subjectNow } from "./subject.ts";
import { bind, type Entry, entryOf, isCurrent } from "./handles.ts";
import { ancestorAt, CAPTION, piecesOf, siblingsOf } from "./rows.ts";

/** An element as it was just before the action. */
interface Witness {
  entry: Entry;
  element: Element;
  isTarget: boolean;
  isTyping: boolean;
  /** Set when the action is in the element's own row. */
  among?: RowAmong;
  listSize: number;
  /** The heading or dialog over the element, if the action is under it too. */
  section?: Section;
  /** Each ancestor with the position of the child that leads to the element, for finding it once rebuilt. */
  path: [Element, number][];
}

/** Notes the surroundings of `target`. The returned function brings the fingerprints up to date. */
export function prepareCarry(target: Element, nearby: Element[]): () => void {
  const around = new Set(lineage(target));
  const { route } = subjectNow();
  const witnesses = [...new Set([target, ...nearby])].flatMap((element): Witness[] => {
    const entry = entryOf(element);
    if (!entry) return [];
    const row = ancestorAt(element, entry.shape.row);
    const section = identifyingSection(element, entry.shape);
    const isOwn = element === target || (row !== undefined && around.has(row)) ||
      (entry.shape.flat !== undefined &&
        String(rowTextOf(target, entryOf(target)?.shape ?? {})) === String(entry.print.row));
    const sharesSection = section !== undefined && around.has(section.owner);
    // Outside the action's own row, only the section's text is carried.
    if (!(isOwn ? isCurrent(entry, element) : sharesSection && hasSameSection(entry, element))) return [];
    return [{
      entry,
      element,
      isTarget: element === target,
      isTyping: takesText(target),
      among: isOwn ? amongOf(element, entry) : undefined,
      listSize: listSizeOf(element, entry),
      section: sharesSection ? section : undefined,
      path: isOwn ? pathTo(element) : [],
    }];
  });

  return () => {
    if (subjectNow().route !== route) return;
    for (const witness of witnesses) {
      const element = witness.element.isConnected ? witness.element : inPlaceOf(witness);
      if (!element || (!witness.among && hasSameSection(witness.entry, element))) continue;
      const now = fingerprintOf(element, witness.entry.shape);
      if (!carries(witness, element, now)) continue;
      witness.entry.print = now;
      if (witness.isTarget) witness.entry.subject &&= subjectNow();
      if (!entryOf(element)) bind(witness.entry, element);
    }
  };
}

function hasSameSection({ print, shape }: Entry, element: Element): boolean {
  return withoutCounts(print.section) === withoutCounts(sectionTextOf(element, shape));
}

function carries(witness: Witness, element: Element, now: Fingerprint): boolean {
  const { entry, among } = witness;
  const seen = sectionContinues(witness, now) ? { ...entry.print, section: now.section } : entry.print;
  if (isSame(seen, now)) return element === witness.element;
  const isOtherwiseSame = isSame({ ...seen, name: "", row: [], twins: 0 }, {
    ...now,
    name: "",
    row: [],
    twins: 0,
  });
  if (!among || !isOtherwiseSame) return false;
  if (listSizeOf(element, entry) < witness.listSize) return false;
  const isCaptionOnly = among.row.length === 1 && among.row[0]!.replace(CAPTION, "") === seen.name;
  const isKnownByName = isCaptionOnly || !among.row.length || seen.twins > 0 || entry.shape.leadOnly;
  if (isKnownByName && seen.name !== now.name && !nameContinues(seen.name, now.name, among)) return false;

  // Text beside a field often answers what is typed into it, and typing replaces no record.
  if (witness.isTyping && (entry.shape.leadOnly || entry.shape.flat)) return element === witness.element;
  const after = amongOf(element, entry);
  if (String(among.row) === String(after.row)) return element === witness.element || !seen.twins;
  if (isCaptionOnly) return witness.isTarget && String(among.siblings) === String(after.siblings);
  return rowContinues(among, after);
}

/** A wizard or a calendar may retitle itself. A dialog or a list may only add text or recount, or it is another. */
function sectionContinues({ section, entry: { print, shape } }: Witness, now: Fingerprint): boolean {
  if (!section) return false;
  if (!section.isDialog && shape.row === undefined) return true;
  const later = section.isDialog && section.owner.isConnected
    ? piecesOf(section.owner)
    : now.section.split("\n");
  return print.section.split("\n").every((text) =>
    later.includes(text) || (!text.endsWith("?") && later.some((other) => isRecount(text, other)))
  );
}

function isRecount(before: string, after: string): boolean {
  const [was, is] = [before, after].map((text) => text.replace(/[\d.,]+/g, "#"));
  return was === is && rowContinues({ row: [before], siblings: [] }, { row: [after], siblings: [] });
}

function nameContinues(before: string, after: string, { siblings }: RowAmong): boolean {
  const wasSiblings = siblings.some((sibling) =>
    sibling.length === 1 && sibling[0]!.replace(CAPTION, "") === after
  );
  return !wasSiblings && captionContinues(before, after);
}

function amongOf(element: Element, { shape }: Entry): RowAmong {
  if (shape.leadOnly || shape.flat || shape.byTarget) return { row: rowTextOf(element, shape), siblings: [] };
  const row = ancestorAt(element, shape.row);
  return row
    ? { row: piecesOf(row), siblings: siblingsOf(row).map(piecesOf) }
    : { row: [], siblings: siblingsOf(element).map((sibling) => [identify(sibling).name]) };
}

function listSizeOf(element: Element, { shape }: Entry): number {
  if (shape.flat) return namesakesOf(element).length;
  return shape.leadOnly ? 0 : ancestorAt(element, shape.row)?.parentNode?.childElementCount ?? 0;
}

function pathTo(element: Element): Witness["path"] {
  const path: Witness["path"] = [];
  for (let child = element; child.parentElement && path.length < 20; child = child.parentElement) {
    let position = 0;
    for (let other = child.previousElementSibling; other; other = other.previousElementSibling) position++;
    path.push([child.parentElement, position]);
  }
  return path;
}

/** The element that now stands exactly where the witness stood. */
function inPlaceOf({ path, entry }: Witness): Element | undefined {
  const top = path.findIndex(([ancestor]) => ancestor.isConnected);
  let element: Element | null | undefined = path[top]?.[0];
  for (let step = top; element && step >= 0; step--) {
    element = element.querySelector(`:scope > :nth-child(${path[step]![1] + 1})`);
  }
  return element?.localName === entry.tag ? element : undefined;
}
