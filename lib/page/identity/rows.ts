// Finds the row, list item or card that an element belongs to, and reads it.
import { rowKey } from "../../loop/identity.ts";
import { isScroller } from "../dom/describe.ts";
import { untilMutation } from "../dom/mutations.ts";
import { accessibleName, collapse } from "../dom/names.ts";
import {
  CELL_ROLES,
  CHECKABLE_ROLES,
  DIALOG_ROLES,
  isControl,
  isEditingHost,
  isNativeField,
  roleOf,
} from "../dom/roles.ts";
import { type FlatRow, flatRowOf, namesakesOf } from "./flat-rows.ts";
import { isSecretField } from "../dom/secrets.ts";
import { childrenOf, isElement, isText, lineage, parentOf } from "../dom/tree.ts";

/**
 * Where an element's context stood when it was seen, in steps up from the element. It is kept, because a row
 * is recognized by its neighbours, and they may be gone by the time that it is checked.
 */
export interface Shape {
  row?: number;
  /** The row is a lone block, so only the text before the element counts. What follows is often a status. */
  leadOnly?: boolean;
  /** A row around the row, such as a board's column. Its title counts. */
  outer?: number;
  /** In place of a row, for one of several like controls that no element parts from the others. */
  flat?: FlatRow;
  /** In place of a row, for one of several like links. */
  byTarget?: boolean;
}

/** Starts the text of a button, which may come and go with the pointer. */
export const CAPTION = "\u0001";

const ROW_ROLES = new Set(["row", "listitem", "article", "option", "treeitem"]);
const PAGE_PARTS = new Set(["html", "body", "main", "form", "nav", "header", "footer", "aside"]);
const NOT_TEXT = new Set(["script", "style", "template", "noscript", "textarea", "select", "svg"]);
const CARD_CLASS = /(?:^|[\s_-])(?:card|tile)(?:$|\s)/i;
const STATUS_NAME = /status|message|msg|notice|result|output|\bout\b|error|count|clock|timer|\blog\b/i;
const MOST_PIECES = 64;
const MOST_STEPS = 14;
/** In a longer list, twins are sought only among a row's neighbours. */
const LONGEST_LIST = 1_000;
const NEIGHBOURS = 30;

export function shapeOf(element: Element): Shape {
  // Any row around a scrolling box holds its text, which scrolling is meant to change.
  if (isScroller(element)) return {};
  const chain = lineage(element).take(MOST_STEPS).toArray();
  const end = chain.findIndex((link) => link === document.body || DIALOG_ROLES.has(roleOf(link)));
  if (end >= 0) chain.length = end;
  const isRowItself = element.localName !== "a" && element.localName !== "button";
  const rows = chain.flatMap((link, step) =>
    (step > 0 || isRowItself) && isRowFor(link, element) ? [step] : []
  );
  if (!rows.length) return withoutRow(element) ?? (isNativeField(element) ? {} : loneBlock(element, chain));

  // A strip of actions reads the same in every card, so the card is what tells them apart.
  while (rows.length > 1 && saysNothing(chain[rows[0]!]!, chain[rows[1]!]!)) rows.shift();
  return (holdsOnlyActions(chain[rows[0]!]!) && withoutRow(element)) || { row: rows[0], outer: rows[1] };
}

/** A name that others share is no identity, so something beside it has to be. */
function withoutRow(element: Element): Shape | undefined {
  if (
    !isControl(element) ||
    (isNativeField(element) && accessibleName(element) && !/^(button|submit|image)$/.test(element.type))
  ) return undefined;
  if (/^(?!#$|javascript:)./.test(element.getAttribute("href") ?? "")) {
    return namesakesOf(element).length > 1 ? { byTarget: true } : undefined;
  }
  const flat = flatRowOf(element);
  return flat && { flat };
}

const holdsOnlyActions = untilMutation((row: Element) => {
  if (row.querySelector("input,select,textarea,img")) return false;
  const captions = [...row.querySelectorAll("a,button")].map((control) => control.textContent).join("");
  return piecesOf(row).length < 8 &&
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
  const counterpart = block === element ? neighbour : neighbour?.querySelector(CSS.escape(element.localName));
  if (
    kind === "repeated" && !counterpart && !neighbour?.shadowRoot &&
    element.getRootNode() === block.getRootNode()
  ) {
    return false;
  }
  return !(counterpart && isNativeField(element) && isNamedApart(element, counterpart));
}

/** Fields of a form stand in like blocks too, but their labels are all the identity that they need. */
function isNamedApart(field: Element, other: Element): boolean {
  const [name, otherName] = [field, other].map((one) => accessibleName(one).replace(/\d+/g, ""));
  return !CHECKABLE_ROLES.has(roleOf(field)) && name !== "" && name !== otherName;
}

const kindOf = untilMutation((block: Element): "row" | "repeated" | undefined => {
  const role = roleOf(block);
  if (ROW_ROLES.has(role) || CARD_CLASS.test(block.getAttribute("class") ?? "")) return "row";
  return !CELL_ROLES.has(role) && (block.localName === "form" || !PAGE_PARTS.has(block.localName)) &&
      likeNeighbour(block)
    ? "repeated"
    : undefined;
});

const likeNeighbour = untilMutation((block: Element): Element | undefined => {
  const { nextElementSibling: next, previousElementSibling: previous } = block;
  // Rules and headings often stand between the rows.
  return [next, previous, next?.nextElementSibling, previous?.previousElementSibling]
    .find((other) => other && isAlike(block, other)) ?? undefined;
});

function isAlike(a: Element, b: Element): boolean {
  if (a.localName !== b.localName) return false;
  if (a.classList.length && b.classList.length) {
    return [...a.classList].some((name) => b.classList.contains(name));
  }
  return a.firstElementChild?.localName === b.firstElementChild?.localName ||
    a.childElementCount === b.childElementCount;
}

function saysNothing(inner: Element, outer: Element): boolean {
  const pieces = piecesOf(inner);
  if (
    pieces.every((piece) => piece.startsWith(CAPTION) || !/\p{L}/u.test(piece)) &&
    piecesOf(outer).length < MOST_PIECES
  ) {
    return true;
  }
  const neighbour = likeNeighbour(outer);
  return neighbour
    ? pieces.every((piece) => piecesOf(neighbour).includes(piece))
    : pieces.length < 2 && kindOf(outer) === "row";
}

/** A list of one has no neighbours to show that it is a list. */
function loneBlock(element: Element, chain: Element[]): Shape {
  let shape: Shape = {};
  for (const [step, block] of chain.slice(0, 4).entries()) {
    if (PAGE_PARTS.has(block.localName) || piecesOf(block).length > 10) break;
    if (step && leadOf(block, element).length) shape = { row: step, leadOnly: true };
  }
  return shape;
}

/** The texts of a block in order. Field values are not among them. */
export const piecesOf = untilMutation((block: Element) => collectPieces(block));

/** The plain texts of a block that stand before `element`. */
export function leadOf(block: Element, element: Element): string[] {
  return leadsIn(block)(element);
}

const leadsIn = untilMutation((block: Element) =>
  untilMutation((element: Element) =>
    collectPieces(block, element).filter((piece) => !piece.startsWith(CAPTION))
  )
);

function collectPieces(block: Element, stopAt?: Element): string[] {
  const pieces: string[] = [];
  const visit = (parent: Element, prefix: string, depth: number): boolean => {
    let run = "";
    const endRun = () => {
      if (/\S/.test(run)) pieces.push(prefix + collapse(run.slice(0, 2_000)));
      run = "";
    };
    for (const child of childrenOf(parent)) {
      if (isText(child)) run += child.data;
      if (!isElement(child)) continue;
      endRun();
      if (child === stopAt || pieces.length >= MOST_PIECES) return false;
      if (NOT_TEXT.has(child.localName) || isEditingHost(child) || depth > 60) continue;
      if (stopAt && isAnnouncement(child)) continue;
      const isButton = child.localName === "button" || child.getAttribute("role") === "button";
      if (!visit(child, isButton ? CAPTION : prefix, depth + 1)) return false;
    }
    endRun();
    return true;
  };
  if (!isEditingHost(block)) visit(block, "", 0);
  return pieces;
}

function isAnnouncement(element: Element): boolean {
  return STATUS_NAME.test(`${element.getAttribute("id")} ${element.getAttribute("class")}`) ||
    element.hasAttribute("aria-live") ||
    /^(status|alert|timer|log|heading|progressbar)$/.test(roleOf(element));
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
  const pieces = piecesOf(row);
  const isOnlyNumbered = pieces.every((piece) => piece.startsWith(CAPTION) || /^#?\d{1,3}[.)]?$/.test(piece));
  return rowKey(
    isOnlyNumbered && row.querySelector("input,textarea,select")
      ? pieces.filter((piece) => piece.startsWith(CAPTION))
      : pieces,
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
  const parts = [row, ...row.querySelectorAll("input,textarea,select,img,a,[aria-label],[contenteditable]")]
    .slice(0, 40);
  // A record may take two rows: one that names it, and one of actions.
  const above = row.previousElementSibling;
  const title = above && !above.querySelector("button,a,input") ? piecesOf(above).join("\t") : "";
  return title + parts.map((part) => {
    if (isNativeField(part)) return isSecretField(part) ? "" : part.value;
    if (isEditingHost(part)) return part.textContent;
    return ["data-id", "data-key", "id", "alt", "src", "href", "aria-label"].map((name) =>
      part.getAttribute(name)
    ).join("\t");
  }).join("\n");
}
