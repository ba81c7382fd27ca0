// Refuses an edit of rich text that would lose or falsify what its words do not show.
import { closest, lineage } from "../dom/tree.ts";
import { Refusal } from "../protocol.ts";
import { FORMATTING, isOneBlock, styledBlockOf } from "./blocks.ts";
import type { Span } from "./code.ts";
import type { FlatText } from "./flat-text.ts";
import { isWordless, OBJECTS, takesRoom } from "./objects.ts";
import type { Rewrite } from "./rewrites.ts";

const elementAround = (node: Node) => lineage(node).next().value as HTMLElement;

export function requireOnlyText(range: Range): void {
  // Rich text can hold cells, cards and mentions that are edited only once opened, or not at all.
  const edges = [range.startContainer, range.endContainer].map(elementAround);
  if (edges.some((edge) => edge.isContentEditable === false)) {
    throw new Refusal(
      "not_actionable",
      "that text is in a part that takes no typing. A double click on it may open it.",
    );
  }
  if (!losesObject(range)) return;
  throw new Refusal(
    "not_actionable",
    "a picture, a mark or a cell's edge stands among the words that change, and would be lost. Edit each side by itself.",
  );
}

export function losesObject(range: Range): boolean {
  const isLost = (part: Element) =>
    range.intersectsNode(part) && (part instanceof HTMLTableCellElement ? takesRoom(part) : isWordless(part));
  return elementAround(range.commonAncestorContainer).querySelectorAll(`${OBJECTS},td,th`).values().some(
    isLost,
  );
}

/** Elsewhere editors differ in what a pasted break does. Enter is not pressed unasked, since it may send a message. */
export function requireParagraph({ startContainer }: Range, holder: Element): void {
  const block = styledBlockOf(startContainer, holder);
  if ((!block || block.localName === "pre") && !isOneBlock(holder)) return;
  throw new Refusal(
    "not_actionable",
    "a line cannot be added within a heading, list, quote, cell or single block. Put the caret there, and browser_type the break and the words.",
  );
}

/** Many editors give the style of a deleted line to the one after it. */
export function requireSameStyle({ startContainer, endContainer }: Range, holder: Element): void {
  const [first, next] = [startContainer, endContainer].map((node) => styledBlockOf(node, holder)?.localName);
  if (first === next) return;
  throw new Refusal(
    "not_actionable",
    "the next line would take the style of the deleted one. Delete its words, and then press Delete.",
  );
}

/** A link that shows its address would show one and lead to another. */
export function requireNoAddress({ start, end, text }: Rewrite, flat: FlatText): void {
  const addressAt = (at: number) => {
    const link = closest(
      flat.rangeOf(at, at + 1)?.commonAncestorContainer ?? document,
      (one) => one.localName === "a",
    );
    const shown = link?.textContent.trim() ?? "";
    const isAddress = /^\w+:\/\/\S+$/.test(shown) ||
      (shown.includes(".") && link!.getAttribute("href")?.includes(shown));
    return isAddress ? link : undefined;
  };
  const [before, after] = [addressAt(start - 1), addressAt(end)];
  const [first, last] = [addressAt(start), addressAt(end - 1)];
  const isCut = (before && before === first) || (after && after === last);
  const isReplaced = start < end && text && first && first === last;
  const isLengthened = (before && /^\S*[\p{L}\p{N}]/u.test(text)) ||
    (after && /[\p{L}\p{N}]\S*$/u.test(text));
  if (!isCut && !isReplaced && !isLengthened) return;
  throw new Refusal(
    "not_actionable",
    "the link would show a new address and lead to the old one. Select it, and use the editor's own link tool.",
  );
}

/** Words that are deleted in one place and typed in another would arrive plain. */
export function requireNoMove(rewrites: Rewrite[], flat: FlatText, holder: Element): void {
  const typed = rewrites.map(({ text }) => text).join("\n");
  const parts = holder.querySelectorAll(FORMATTING).values()
    .map((part) => ({ part, words: part.textContent.trim() }))
    .filter(({ words }) => words.length > 2 && typed.includes(words)).toArray();
  const isMoved = ({ start, end }: Span) =>
    parts.some(({ part, words }) =>
      flat.text.slice(start, end).includes(words) && flat.rangeOf(start, end)?.intersectsNode(part)
    );
  if (!rewrites.some(isMoved)) return;
  throw new Refusal(
    "not_actionable",
    "words that move would lose their link or style. Move the others, or drag them.",
  );
}
