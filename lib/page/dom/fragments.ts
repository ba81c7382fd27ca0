// Highlighted code and grouped numbers spread a secret over several elements, and a selector can name any one.
import { merged, type Span, spansWithin } from "../../policy/redaction.ts";
import { STYLING } from "./printed.ts";
import { isControl } from "./roles.ts";
import { mayHoldSecret, secretSpans } from "./secrets.ts";
import { isElement } from "./tree.ts";

/** Longer than an address with a signed token in it. */
const REACH = 3_000;
const MOST_NEIGHBOURS = 200;

/** Whether the element's text would be redacted where it stands, though not when read alone. */
export function isPartOfSecret(element: Element): boolean {
  if (!STYLING.has(element.localName) || isControl(element)) return false;
  const [before, own] = [beside(element, "previousSibling"), element.textContent!];
  const inPlace = spansWithin(
    secretSpans(before + own + beside(element, "nextSibling")),
    before.length,
    own.length,
  );
  const bounds = (spans: Span[]) => String(merged(spans).map((span) => span.slice(0, 2)));
  return inPlace.length > 0 && bounds(inPlace) !== bounds(secretSpans(own));
}

/** The text that runs up to the element, or on from it. */
function beside(element: Element, step: "previousSibling" | "nextSibling"): string {
  let text = "";
  let node: Node = element;
  for (let count = 0; count < MOST_NEIGHBOURS && text.length < REACH; count++) {
    const next = node[step] ?? node.parentNode;
    if (!next || (isElement(next) && !STYLING.has(next.localName))) break;
    const own = node[step] && next.nodeType !== Node.COMMENT_NODE ? next.textContent! : "";
    text = step === "nextSibling" ? text + own : own + text;
    node = next;
  }
  return text;
}

/** Each stretch of text under the root that a reply would redact. Only for now: the range is reused. */
export function* secretRanges(root: Node): Generator<Range> {
  if (!mayHoldSecret((root === document ? document.documentElement : root).textContent!)) return;
  const nodes: Text[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  const holders = nodes.map(holderOf);
  const range = document.createRange();
  // Neighbours may read as one word, as highlighted code does, or as two, as styled table cells do.
  for (const joint of ["", "\n"]) {
    const pieces = nodes.map(({ data }, at) => data + (holders[at] === holders[at + 1] ? joint : "\n"));
    const spans = secretSpans(pieces.join(""));
    let offset = 0;
    for (const [at, node] of spans.length ? nodes.entries() : []) {
      for (const [start, end] of spansWithin(spans, offset, node.length)) {
        range.setStart(node, start);
        range.setEnd(node, end);
        yield range;
      }
      offset += pieces[at]!.length;
    }
  }
}

/** The nearest element around the text that does more than style it. */
export function holderOf(text: Text): Element | null {
  let holder = text.parentElement;
  while (holder && STYLING.has(holder.localName)) holder = holder.parentElement;
  return holder;
}
