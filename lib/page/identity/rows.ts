// Finds the row, list item or card that an element belongs to, and reads it.
import { wordingOf } from "../../loop/texts.ts";
import { hasLetters } from "../../loop/words.ts";
import { isScroller } from "../dom/describe.ts";
import { untilMutation } from "../dom/mutations.ts";
import { accessibleName } from "../dom/names.ts";
import {
  CELL_ROLES,
  CHECKABLE_ROLES,
  DIALOG_ROLES,
  isControl,
  isEditingHost,
  isNativeField,
  roleOf,
} from "../dom/roles.ts";
import { contains, lineage, matches, parentOf, standingQuery } from "../dom/tree.ts";
import { type FlatRow, flatRowOf } from "./flat-rows.ts";
import { fixedTextsOf, MOST_ROW_TEXTS, stringsOf } from "./texts.ts";

/**
 * Where an element's row stood when it was seen, in steps up from the element. It is kept, because a row is
 * recognized by its neighbours, and they may be gone by the time that it is checked.
 */
export interface RowPosition {
  row?: number;
  /** A row around the row, such as a board's column. Its title counts. */
  outer?: number;
  /** In place of a row, for one of several like controls that no element parts from the others. */
  flat?: FlatRow;
  /** The row is one of a list of records. Blocks that merely look alike may be the parts of a single record. */
  isInList?: boolean;
}

const ROW_ROLES = new Set(["row", "listitem", "article", "option", "treeitem"]);
const PAGE_PARTS = new Set(["html", "body", "main", "nav", "header", "footer", "aside"]);
const PART_ROLES = /^(navigation|banner|contentinfo|complementary)$/;
const SUBMIT = "input[type=submit]";
/** In elements. */
const SMALLEST_PANEL = 100;
const MOST_STEPS = 14;
/** In a longer list, twins are sought only among a row's neighbours. */
const LONGEST_LIST = 1_000;
const NEIGHBOURS = 30;

export function rowPositionOf(element: Element): RowPosition {
  // Any row around a scrolling box holds its text, which scrolling is meant to change.
  if (isScroller(element)) return {};
  const chain = lineage(element).take(MOST_STEPS).toArray();
  const main = onlyMain();
  const end = chain.findIndex((link) =>
    link === document.body || DIALOG_ROLES.has(roleOf(link)) || (main && contains(link, main))
  );
  if (end >= 0) chain.length = end;
  const isRowItself = element.localName !== "a" && element.localName !== "button";
  const rows = chain.flatMap((link, step) =>
    (step > 0 || isRowItself) && isRowFor(link, element) ? [step] : []
  );
  if (!rows.length) return withoutRow(element);

  // A strip of actions reads the same in every card, so the card is what tells them apart.
  while (rows.length > 1 && saysNothing(chain[rows[0]!]!, chain[rows[1]!]!)) rows.shift();
  const row = chain[rows[0]!]!;
  const position = { row: rows[0], outer: rows[1] };
  const isDeclared = kindOf(row) === "row";
  if (!holdsOnlyActions(row)) return { ...position, isInList: isDeclared || isRepeatedIn(row, element) };
  // Of several controls in a row, the first may be its title. A toolbar's controls say nothing of each other.
  const ownTexts = isDeclared && !element.textContent.trim() ? 0 : 1;
  const isTitled = fixedTextsOf(row).length > ownTexts && !twinsOf(row);
  if (isTitled && isRepeatedIn(row, element)) return { ...position, isInList: true };
  return isTitled && isDeclared ? position : withoutRow(element);
}

/** The blocks around a page's main part are its frame, however alike a toolkit makes them. */
const onlyMain = untilMutation<void, Element | undefined>(() =>
  mains().length === 1 ? mains()[0] : undefined
);
const mains = standingQuery("main,[role=main]");

/** Whether the next row has a control that reads the same. */
function isRepeatedIn(row: Element, element: Element): boolean {
  const neighbour = likeNeighbour(row);
  if (element.getRootNode() !== row.getRootNode()) return neighbour !== undefined;
  return neighbour?.querySelectorAll(CSS.escape(element.localName)).values()
    .some((other) => other.textContent === element.textContent) ?? false;
}

/** A name that others share is no identity, so something beside it has to be. */
function withoutRow(element: Element): RowPosition {
  const isLabelled = isNativeField(element) && !/^(button|submit|image)$/.test(element.type) &&
    accessibleName(element) !== "";
  const flat = isControl(element) && !isLabelled && !targetOf(element) ? flatRowOf(element) : undefined;
  return flat ? { flat, isInList: true } : {};
}

/** Where a link leads, unless a script decides that. */
export function targetOf(element: Element): string | undefined {
  const href = element.getAttribute("href");
  return href && !/^(#$|javascript:)/.test(href) && roleOf(element) === "link" ? href : undefined;
}

const holdsOnlyActions = untilMutation((row: Element) => {
  if (row.querySelector("input,select,textarea,img,[contenteditable]")) return false;
  const captions = [...row.querySelectorAll("a,button")].map((control) => control.textContent).join("");
  return fixedTextsOf(row).length < 8 &&
    row.textContent!.replace(/[\s|·]/g, "").length <= captions.replace(/\s/g, "").length;
});

export function ancestorAt(element: Element, steps: number | undefined): Element | undefined {
  let ancestor = steps === undefined ? undefined : element;
  for (let step = 0; ancestor && step < steps!; step++) ancestor = parentOf(ancestor);
  return ancestor;
}

function isRowFor(block: Element, element: Element): boolean {
  const kind = kindOf(block);
  if (!kind) return false;
  const neighbour = likeNeighbour(block);
  const counterpart = block === element ? neighbour : counterpartIn(neighbour, element);
  if (
    kind === "repeated" && !counterpart && !neighbour?.shadowRoot &&
    element.getRootNode() === block.getRootNode()
  ) {
    return false;
  }
  return !(counterpart && isNativeField(element) && isNamedApart(element, counterpart));
}

function counterpartIn(neighbour: Element | undefined, element: Element): Element | null | undefined {
  if (roleOf(element) === "tab") return neighbour?.querySelector("[role=tab]");
  // A form's first input is seldom its button.
  const button = matches(element, SUBMIT) ? neighbour?.querySelector(SUBMIT) : undefined;
  return button ?? neighbour?.querySelector(CSS.escape(element.localName));
}

/** Fields of a form stand in like blocks too, but their labels are all the identity that they need. */
function isNamedApart(field: Element, other: Element): boolean {
  const [name, otherName] = [field, other].map((one) => accessibleName(one).replace(/\d+/g, ""));
  return !CHECKABLE_ROLES.has(roleOf(field)) && name !== "" && name !== otherName;
}

const kindOf = untilMutation((block: Element): "row" | "repeated" | undefined => {
  const role = roleOf(block);
  if (ROW_ROLES.has(role)) return "row";
  return !CELL_ROLES.has(role) && !isPagePart(block) && likeNeighbour(block) ? "repeated" : undefined;
});

/** A layout may give each part a wrapper of the same class. */
function isPagePart(block: Element): boolean {
  const { firstChild, lastChild, firstElementChild: inner } = block;
  return PAGE_PARTS.has(block.localName) || PART_ROLES.test(block.getAttribute("role") ?? "") ||
    (firstChild === lastChild && inner?.localName === "footer");
}

const likeNeighbour = untilMutation((block: Element): Element | undefined => {
  const { nextElementSibling: next, previousElementSibling: previous } = block;
  // Rules and headings often stand between the rows.
  return [next, previous, next?.nextElementSibling, previous?.previousElementSibling]
    .find((other) => other && isAlike(block, other) && isBuiltAlike(block, other)) ?? undefined;
});

/** A toolkit gives all its panels one class. A large row differs from the next by its state at most, and begins the same. */
function isBuiltAlike(a: Element, b: Element): boolean {
  const kindOf = (part: Element | null) => part?.getAttribute("class");
  return kindOf(a) === kindOf(b) || kindOf(a.firstElementChild) === kindOf(b.firstElementChild) ||
    !a.getElementsByTagName("*")[SMALLEST_PANEL];
}

export function isAlike(a: Element, b: Element): boolean {
  if (a.localName !== b.localName) return false;
  if (a.classList.length && b.classList.length) {
    return [...a.classList].some((name) => b.classList.contains(name));
  }
  return a.firstElementChild?.localName === b.firstElementChild?.localName ||
    a.childElementCount === b.childElementCount;
}

function saysNothing(inner: Element, outer: Element): boolean {
  const texts = fixedTextsOf(inner);
  const hasWords = texts.some(({ kind, text }) => kind !== "caption" && hasLetters(text));
  if (!hasWords && fixedTextsOf(outer).length < MOST_ROW_TEXTS) return true;
  const neighbour = likeNeighbour(outer);
  return neighbour
    ? texts.every(({ text }) => stringsOf(neighbour).includes(text))
    : texts.length < 2 && kindOf(outer) === "row";
}

/** The other rows of the list, or the nearest of them. */
export function siblingsOf(row: Element): Element[] {
  const siblings: Element[] = [];
  for (const step of ["previousElementSibling", "nextElementSibling"] as const) {
    let other = row[step];
    for (let count = 0; other && count < NEIGHBOURS; count++, other = other[step]) {
      if (other.localName === row.localName) siblings.push(other);
    }
  }
  return siblings;
}

/** Numbering does not tell rows of fields apart: it stays in place when they move. */
const keyOfRow = untilMutation((row: Element) => {
  const texts = fixedTextsOf(row);
  const isOnlyNumbered = texts.every(({ kind, text }) => kind === "caption" || /^#?\d{1,3}[.)]?$/.test(text));
  return wordingOf(
    isOnlyNumbered && row.querySelector("input,textarea,select") ? texts.filter(({ kind }) => kind) : texts,
  );
});

const keyCounts = untilMutation((list: ParentNode) => {
  if (list.childElementCount > LONGEST_LIST) return undefined;
  const counts = new Map<string, number>();
  for (let row = list.firstElementChild; row; row = row.nextElementSibling) {
    const key = row.localName + keyOfRow(row);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
});

export const twinsOf = untilMutation((row: Element): number => {
  const counts = row.parentNode && keyCounts(row.parentNode);
  const key = keyOfRow(row);
  return counts
    ? counts.get(row.localName + key)! - 1
    : siblingsOf(row).filter((other) => keyOfRow(other) === key).length;
});

/** What differs between rows whose text does not. */
export function tiebreakOf(row: Element): string {
  const parts = [row, ...row.querySelectorAll("img,a,[aria-label],[contenteditable]")]
    .slice(0, 40);
  // A record may take two rows: one that names it, and one of actions.
  const above = row.previousElementSibling;
  const title = above && !above.querySelector("button,a,input") ? stringsOf(above).join("\t") : "";
  return title + parts.map((part) => {
    if (isEditingHost(part)) return part.textContent;
    return ["data-id", "data-key", "id", "alt", "src", "href", "aria-label"].map((name) =>
      part.getAttribute(name)
    ).join("\t");
  }).join("\n");
}
