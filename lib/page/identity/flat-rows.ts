// Lists with no element around each row: a grid of cells, a description list, lines parted by breaks.
import { untilMutation } from "../dom/mutations.ts";
import { collapse } from "../dom/names.ts";
import { isNativeField } from "../dom/roles.ts";
import { contains } from "../dom/tree.ts";
import { type PlacedText, textAt } from "./texts.ts";

/** Which side of a control its row's text stands on, within the list that is `steps` above it. */
export interface FlatRow {
  side: "before" | "after" | "both";
  steps: number;
}

const MOST_PIECES = 6;
const MOST_NODES = 60;

/** Controls of one kind that say the same, such as a list's Delete buttons. */
const namesakesIn = untilMutation((root: Node) =>
  untilMutation((tag: string) =>
    Map.groupBy((root as ParentNode).querySelectorAll(CSS.escape(tag)), captionOf)
  )
);

function captionOf(element: Element): string {
  const value = isNativeField(element) ? element.getAttribute("type") : element.textContent!.slice(0, 60);
  const labelled = value || element.getAttribute("aria-label")
    ? element
    : element.querySelector("[aria-label]");
  return `${value}\n${labelled?.getAttribute("aria-label") ?? null}\n${element.getAttribute("title")}`;
}

export function namesakesOf(element: Element): Element[] {
  return namesakesIn(element.getRootNode())(element.localName).get(captionOf(element)) ?? [];
}

/** Undefined for a control that has no namesake near it. */
export function flatRowOf(element: Element): FlatRow | undefined {
  const all = namesakesOf(element);
  if (all.length < 2) return undefined;
  let list = element.parentElement;
  for (let steps = 1; list && steps <= 4; steps++, list = list.parentElement) {
    const members = membersOf(list)(all);
    // An element's wrappers and parts say the same as it does.
    if (members.every((one) => contains(one, element) || contains(element, one))) continue;
    const isTextLast = textBeside(members.at(-1)!, list, "nextNode").length > 0;
    const isTextFirst = textBeside(members[0]!, list, "previousNode").length > 0;
    return { steps, side: !isTextLast ? "before" : !isTextFirst ? "after" : "both" };
  }
}

const membersOf = untilMutation((list: Element) =>
  untilMutation((all: Element[]) => all.filter((one) => contains(list, one)))
);

export function flatRowTexts(element: Element, row: FlatRow): PlacedText[] {
  return flatRowNodes(element, row).map((node) => textAt(node, collapse(node.data.slice(0, 200))));
}

export function flatRowNodes(element: Element, { side, steps }: FlatRow): Text[] {
  let list: Element = element;
  for (let step = 0; step < steps; step++) list = list.parentElement ?? list;
  return [
    ...(side === "after" ? [] : textBeside(element, list, "previousNode").reverse()),
    ...(side === "before" ? [] : textBeside(element, list, "nextNode")),
  ];
}

/** The texts from the element to its next namesake, nearest first. */
function textBeside(element: Element, list: Element, direction: "previousNode" | "nextNode"): Text[] {
  const wording = captionOf(element);
  const walker = document.createTreeWalker(list, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  walker.currentNode = element;
  const pieces: Text[] = [];
  for (let count = 0; count < MOST_NODES && pieces.length < MOST_PIECES && walker[direction](); count++) {
    const node = walker.currentNode;
    const holder = node instanceof Element ? node : node.parentElement!;
    const namesake = holder.closest(CSS.escape(element.localName));
    if (namesake && namesake !== element && captionOf(namesake) === wording) break;
    const isOwnText = node instanceof Text && namesake !== element &&
      !holder.closest("button,script,style,textarea,select,output,[role=status]");
    if (isOwnText && /\S/.test(node.data)) pieces.push(node);
  }
  return pieces;
}
