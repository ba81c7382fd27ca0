// The blocks of rich text. In a block editor, each is an editor of its own.
import { isEditingHost } from "../dom/roles.ts";
import { queryAll } from "../dom/tree.ts";
import { isShown } from "../reading/targets.ts";

export const STYLED_BLOCKS = "h1,h2,h3,h4,h5,h6,li,blockquote,pre,table";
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
