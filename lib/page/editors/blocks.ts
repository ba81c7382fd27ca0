// The blocks of rich text. In a block editor, each is an editor of its own.
import { isEditingHost } from "../dom/roles.ts";
import { closest, matches, queryAll } from "../dom/tree.ts";
import { isShown } from "../reading/targets.ts";

export const STYLED_BLOCKS = "h1,h2,h3,h4,h5,h6,li,blockquote,pre,table";
export const FORMATTING =
  `${STYLED_BLOCKS},a,b,strong,i,em,u,s,del,mark,code,sub,sup,font,span[style*=font],span[style*=color],[contenteditable=false]`;
const MOST_ROOM_EMS = 4;

export function editingHosts(): HTMLElement[] {
  return queryAll("[contenteditable]").filter((one) => isEditingHost(one) && isShown(one)) as HTMLElement[];
}

/** In one, a pasted break makes new blocks, and parts the words around it. */
export function isOneBlock(holder: Element): boolean {
  if (holder.closest("pre") || holder.querySelector("p,div,li")) return false;
  // A block is as high as its text. A field has room for more.
  const text = document.createRange();
  text.selectNodeContents(holder);
  const room = holder.clientHeight - text.getBoundingClientRect().height;
  if (room > MOST_ROOM_EMS * parseFloat(getComputedStyle(holder).fontSize)) return false;
  return editingHosts().some((other) => other !== holder);
}

/** The innermost block within the editor that gives the node's line a style. */
export function styledBlockOf(node: Node, host: Element): Element | undefined {
  const block = closest(node, (one) => one === host || matches(one, STYLED_BLOCKS));
  return block === host ? undefined : block;
}

/** An editor may keep an empty paragraph after a last list or heading, so that the caret can leave it. */
export function withoutSpareLine(host: Element, read: string, given: string): string {
  const before = host.lastElementChild?.previousElementSibling;
  return read === `${given}\n` && before && !matches(before, "p,div") ? given : read;
}
