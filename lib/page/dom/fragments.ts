// Highlighted code and grouped numbers spread a secret over several elements, and a selector can name any one.
import { isControl } from "./roles.ts";
import { asShown } from "./secrets.ts";
import { isElement } from "./tree.ts";

const STYLING = new Set("span b i u em strong code kbd samp var mark small font tt wbr".split(" "));
/** Longer than an address with a signed token in it. */
const REACH = 3_000;
const MOST_NEIGHBOURS = 200;

/** Whether the element's text would be redacted where it stands, though not when read alone. */
export function isPartOfSecret(element: Element): boolean {
  if (!STYLING.has(element.localName) || isControl(element)) return false;
  const pieces = [beside(element, "previousSibling"), element.textContent!, beside(element, "nextSibling")];
  return asShown(pieces.join("")) !== pieces.map(asShown).join("");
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
