// Finds the secrets that a page prints: once in the whole document, and from then on around what changed.
import { hasHint, mayHint } from "../../policy/hint-words.ts";
import { hintedSpans, mayHoldToken } from "../../policy/hinted.ts";
import { linkSecrets, mayTellPurpose } from "../../policy/links.ts";
import { LABEL_REACH, mayPrintSecret, printedSpans } from "../../policy/printed.ts";
import { mentionsIn } from "../../policy/secret-words.ts";
import { onMutations, untilMutation } from "./mutations.ts";
import { allRoots, childrenOf, isElement, isText, parentOf, queryAll, shadowOf } from "./tree.ts";
import { ValueLayout } from "./value-layout.ts";
import { ValueUsage } from "./value-usage.ts";

const names = (list: string) => new Set(list.split(" "));
/** These only style their text, which runs on into that around them. */
export const STYLING = names(
  "span b i u s em strong code kbd samp var mark small font tt ins del bdi data wbr",
);
const SET_APART = names("code kbd samp tt");
const SILENT = names("head script style template noscript svg select");
const LINK = "a[href]";
const TABLE = "table,[role=grid],[role=table],[role=treegrid]";
/** Past this many changes, reading all that holds them is quicker than reading around each. */
const MOST_CHANGES = 40;
const MOST_NEIGHBOURS = 300;
const MOST_ELEMENTS_OF_SMALL = 1_000;

const searched = new WeakSet<Node>();
let changed = new Set<Node>();

onMutations((records) => {
  for (const { type, target, addedNodes, attributeName } of records) {
    if (type === "characterData" || attributeName === "href") noteChange(target);
    else if (addedNodes.length > MOST_CHANGES) noteChange(target);
    else addedNodes.forEach(noteChange);
  }
});

/** Also for a field's value, which changes without a mutation. */
export function noteChange(node: Node): void {
  if (changed.size < 5_000) changed.add(node);
  else changed = new Set([document.documentElement]);
}

/** The secrets in text that has not been searched yet. `valueOf` gives what a field adds to that text. */
export function newlyPrinted(valueOf: (field: HTMLInputElement) => string): string[] {
  for (const root of allRoots()) {
    if (!searched.has(root)) noteChange(root instanceof ShadowRoot ? root.host : document.documentElement);
    searched.add(root);
  }
  let areas = [...changed].filter((node) => node?.isConnected);
  changed.clear();
  // A field's value is no part of the document's text, and may be all that gives it away.
  const hasLongValue = areas.some((node) =>
    (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) &&
    /\S{16}/.test(valueOf(node as HTMLInputElement))
  );
  if (areas.includes(document.documentElement)) areas = [document.documentElement];
  else if (areas.length > MOST_CHANGES) areas = [areas.reduce(commonAncestor)];
  return areas.flatMap((area) => {
    const isWhole = area === document.documentElement;
    const targets = (isWhole ? queryAll(LINK) : linksIn(area)).flatMap(secretsInTarget);
    // Markup alone may give a secret away, and a small page is quickly read.
    const isSmall = isWhole && document.getElementsByTagName("*").length < MOST_ELEMENTS_OF_SMALL;
    if (isWhole && !hasLongValue && !isSmall && !allRoots().some(mayShowSecret)) return targets;
    const [layout, usage] = [new ValueLayout(isWhole ? undefined : area), new ValueUsage()];
    const reader = new PlainReader(valueOf, layout, usage);
    const pieces = [
      ...reader.beside(area, true).reverse(),
      ...reader.read(area),
      ...reader.beside(area, false),
    ];
    const text = joined(pieces);
    const labelled = printedSpans(text);
    return labelled.concat(hintedSpans(text, labelled, layout, usage))
      .map(([start, end]) => text.slice(start, end)).concat(targets);
  });
}

function linksIn(area: Node): Element[] {
  if (!isElement(area)) return [];
  return area.matches(LINK) ? [area] : [...Element.prototype.querySelectorAll.call(area, LINK)];
}

/** Replies show where a link leads, though the page may not. */
function secretsInTarget(link: Element): string[] {
  const target = link.getAttribute("href")!;
  if (/^(?:#|data:|blob:|javascript:)/.test(target)) return [];
  const name = link.textContent!;
  const isCalledSecret = hasHint(name, "link") && hasHint(name, "purpose", "invitation");
  if (!isCalledSecret && !mayTellPurpose(target)) return [];
  return linkSecrets(target, () => isCalledSecret ? "secret" : "target")
    .map(([start, end]) => target.slice(start, end)).filter((part) => !location.pathname.includes(part));
}

function mayShowSecret(root: Node): boolean {
  const text = (root === document ? document.documentElement : root).textContent!;
  return mayHoldToken(text) || mayPrintSecret(text) || mayHint(text);
}

/** All the document's text and values, shown or not, with a line for each block. */
export function plainText(): string {
  return joined(new PlainReader((field) => field.value).read(document.documentElement));
}

/** Whether the element's label, or the last lines up to its end, speak of a secret or show dots for one. */
export function followsSecret(element: Element): boolean {
  const reader = new PlainReader((field) =>
    field.type === "password" ? "••••" : /[•●*]+/.exec(field.value)?.[0] ?? ""
  );
  const lines = joined([...reader.beside(element, true).reverse(), ...reader.read(element)]).trim().split(
    "\n",
  );
  const label = element.closest("[aria-label],[title]");
  const near = [...lines.slice(-4), label?.getAttribute("aria-label"), label?.getAttribute("title")].join(
    "\n",
  );
  return /[•●*]{4}/.test(near) || !mentionsIn(near).next().done;
}

function commonAncestor(one: Node, other: Node): Node {
  let ancestor: Node | undefined = one;
  while (ancestor && !Node.prototype.contains.call(ancestor, other)) ancestor = parentOf(ancestor);
  return ancestor ?? document.documentElement;
}

/** Text, or the edge of an element that styles text. */
type Piece = string | Element;

/** Reads by tags alone, since asking for styles would cost as much as a snapshot. */
class PlainReader {
  #pieces: Piece[] = [];
  #isBackwards = false;
  #room = { characters: Infinity, nodes: Infinity };

  constructor(
    private readonly valueOf: (field: HTMLInputElement) => string,
    private readonly layout?: ValueLayout,
    private readonly usage?: ValueUsage,
  ) {}

  read(node: Node): Piece[] {
    [this.#pieces, this.#isBackwards, this.#room] = [[], false, { characters: Infinity, nodes: Infinity }];
    this.#visit(node);
    return this.#pieces;
  }

  /** What lies within a label's reach on one side of the node, nearest first. */
  beside(start: Node, isBackwards: boolean): Piece[] {
    [this.#pieces, this.#isBackwards] = [[], isBackwards];
    this.#room = { characters: 2 * LABEL_REACH, nodes: MOST_NEIGHBOURS };
    for (let node: Node | undefined = start; node && this.#hasRoom;) {
      const next: Node | null = isBackwards ? node.previousSibling : node.nextSibling;
      node = next ?? parentOf(node);
      if (next) this.#visit(next);
      else if (node) this.#pieces.push(edgeOf(node as Element, isBackwards));
    }
    return this.#pieces;
  }

  get #hasRoom(): boolean {
    return this.#room.characters > 0 && this.#room.nodes > 0;
  }

  #visit(node: Node): void {
    this.#room.nodes--;
    if (isText(node)) {
      const { data } = node;
      // Only where lines are kept does a line break in the markup mean one.
      const text = /\s\s|\n/.test(data)
        ? data.replace(/\s+/g, keepsLines(node) ? breakOrSpace : () => " ")
        : data;
      this.#room.characters -= text.length;
      return this.#take(text, node.parentElement);
    }
    if (!isElement(node)) return;
    const tag = node.localName;
    const part = partOf(node, tag);
    if (SILENT.has(tag) || (part === "row" && headerRowOf(node.closest(TABLE)) === node)) return;
    this.#pieces.push(edgeOf(node, !this.#isBackwards, part));
    this.layout?.noteElement(node, tag);
    if (tag === "input" || tag === "textarea") this.#take(this.valueOf(node as HTMLInputElement), node);
    else if (!this.#isBackwards && tag !== "slot") {
      let child = (shadowOf(node) ?? node).firstChild;
      for (; child && this.#hasRoom; child = child.nextSibling) this.#visit(child);
    } else {
      const children = childrenOf(node);
      for (const child of this.#isBackwards ? children.reverse() : children) {
        if (!this.#hasRoom) break;
        this.#visit(child);
      }
    }
    this.#pieces.push(edgeOf(node, this.#isBackwards, part));
  }

  #take(text: string, holder: Element | null): void {
    this.#pieces.push(text);
    this.layout?.noteText(text, holder);
    this.usage?.noteText(text, holder);
  }
}

const breakOrSpace = (space: string) => space.includes("\n") ? "\n" : " ";

function keepsLines(text: Text): boolean {
  return text.parentElement?.closest("pre,code,[style*=pre]") != null;
}

function partOf(element: Element, tag = element.localName): "row" | "cell" | "inline" | "block" {
  const { role } = element;
  if (tag === "tr" || role === "row") return "row";
  if (tag === "td" || role === "gridcell" || role === "cell") return "cell";
  return STYLING.has(tag) || tag === "a" || tag === "label" || tag === "slot" ? "inline" : "block";
}

/** A cell is labelled by its column's heading. */
function edgeOf(element: Element, isStart: boolean, part = partOf(element)): Piece {
  if (isStart && part === "cell") {
    const column = (element as HTMLTableCellElement).cellIndex ??
      [...element.parentNode!.children].indexOf(element);
    const heading = headingsOf(element.closest(TABLE))[column];
    return heading ? `\n${heading} | ` : "\n";
  }
  return part === "inline" ? element : "\n";
}

const headerRowOf = untilMutation((table: Element | null) => {
  const row = table?.querySelector("tr,[role=row]");
  const isHeader = row &&
    (row.parentElement?.localName === "thead" || !row.querySelector("td,[role=gridcell],[role=cell]"));
  return isHeader && row.childElementCount > 1 ? row : undefined;
});

const headingsOf = untilMutation((table: Element | null) =>
  [...headerRowOf(table)?.children ?? []].flatMap((cell) => {
    const heading = cell.textContent!.replace(/\s+/g, " ").trim().slice(0, 60);
    return Array<string>((cell as HTMLTableCellElement).colSpan ?? 1).fill(heading);
  })
);

function joined(pieces: Piece[]): string {
  const texts: string[] = [];
  let edges: Element[] = [];
  for (const piece of pieces) {
    if (typeof piece !== "string") edges.push(piece);
    else if (piece) {
      const touches = edges.length > 0 && /^\w/.test(piece) && /[\p{L}\d]/u.test(texts.at(-1)?.at(-1) ?? "");
      if (touches && edges.some(standsApart)) texts.push("\n");
      texts.push(piece);
      edges = [];
    }
  }
  return texts.join("").replace(/[ \n]{2,}/g, breakOrSpace);
}

function standsApart(element: Element): boolean {
  return SET_APART.has(element.localName) || !STYLING.has(element.localName) ||
    getComputedStyle(element).display !== "inline";
}
