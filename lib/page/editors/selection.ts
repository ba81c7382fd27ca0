// Selects text in a page or in rich text, so that its editor knows of it.
import { sleep } from "../../core/deadline.ts";
import { untilQuiet } from "../acting/settle.ts";
import { isEditingHost } from "../dom/roles.ts";
import { closest, lineage, matches } from "../dom/tree.ts";
import { STYLED_BLOCKS } from "./blocks.ts";
import type { Span } from "./code.ts";
import { announceSelection, selectAll } from "./commands.ts";
import { FlatText } from "./flat-text.ts";

/** An editor may take the selection in only this often, and pastes at the one that it last knew. */
export const SELECTION_THROTTLE_MS = 150;
/** For this long after it got the focus, an editor may take a caret at its start for the browser's, and move it. */
const AFTER_FOCUS_MS = 300;

/** What to select so as to replace the span. An empty line goes at a Backspace in it, which spares the line before. */
export function rangeToReplace(
  flat: FlatText,
  { start, end, text }: Span & { text?: string },
): Range | undefined {
  const range = flat.rangeOf(start, end);
  const isEmptyLine = text === "" && end === start + 1 && /^\n(\n|$)/.test(flat.text.slice(start, end + 1));
  if (range && isEmptyLine && !closest(range.endContainer, (one) => matches(one, STYLED_BLOCKS))) {
    range.collapse();
  }
  return range;
}

/** False if the editor put another selection in its place. `limitMs` bounds the wait for that. */
export async function selectRange(range: Range, limitMs?: number): Promise<boolean> {
  return await trySelecting(range, limitMs) || (await sleep(AFTER_FOCUS_MS), trySelecting(range, limitMs));
}

async function trySelecting(range: Range, limitMs?: number): Promise<boolean> {
  const { startContainer, startOffset, endContainer, endOffset, collapsed } = range;
  lineage(startContainer).next().value!.scrollIntoView({ block: "nearest", behavior: "instant" });
  const selection = getSelection()!;
  selection.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
  const [selected, before] = [String(selection), textBefore(selection)];
  announceSelection();
  await untilQuiet(limitMs);
  return String(selection) === selected && selection.isCollapsed === collapsed &&
    textBefore(selection) === before;
}

/** Within its editor, which may have drawn its nodes anew. */
function textBefore({ anchorNode, anchorOffset }: Selection): string | undefined {
  const host = anchorNode && closest(anchorNode, isEditingHost);
  if (!host?.contains(anchorNode)) return undefined;
  const range = document.createRange();
  range.setStart(host, 0);
  range.setEnd(anchorNode!, anchorOffset);
  return String(range).replace(/[\s\u200b\u2060]/g, "");
}

/** By the shortcut, since an editor's own selection may cover more than the browser's can. */
export async function selectAllRich(host: Element): Promise<void> {
  const selection = getSelection()!;
  const letters = (text: string) => text.replace(/\s/g, "").length;
  // An editor that has just been given the focus may first put its own last selection back.
  await untilQuiet();
  const flat = new FlatText(host);
  // Where all of a block is selected already, the shortcut goes on to select the blocks around it.
  if (flat.text.trim() || host.childElementCount > 1) {
    selection.collapse(host);
    announceSelection();
    await selectAll(host);
  } else announceSelection();
  await untilQuiet();
  // Some editors first select only the caret's block.
  if (letters(String(selection)) >= letters(flat.text)) return;
  const range = document.createRange();
  range.selectNodeContents(host);
  await selectRange(range);
}
