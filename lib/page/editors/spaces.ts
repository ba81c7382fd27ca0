// Where spaces collapse, the browser swaps plain and no-break spaces beside what is typed or deleted. This undoes that.
import { closest } from "../dom/tree.ts";
import { isPreformatted } from "../dom/visibility.ts";
import { isRichText, type Span } from "./code.ts";
import { FlatText } from "./flat-text.ts";
import { applied, rewritesOf } from "./rewrites.ts";

const exactText = (holder: Element) => new FlatText(holder, { keepsNoBreakSpaces: true });

/** Call it before the edit, and what it returns afterwards. */
export function keepSpaces(holder: Element, text: string, { start, end }: Span, replace: string): () => void {
  if (!isRichText(holder)) return () => {};
  const meant = (rewritesOf(text.slice(start, end), replace, start) ?? [{ start, end, text: replace }])
    .reduceRight(applied, exactText(holder).text);
  return () => {
    const flat = exactText(holder);
    if (flat.text === meant || flat.text.replaceAll("\u00a0", " ") !== meant.replaceAll("\u00a0", " ")) {
      return;
    }
    // A space beside another, or at a line's edge, shows only as a no-break one.
    const swapped = meant.matchAll(/(?<=\S)[ \u00a0](?=\S)/g)
      .filter(({ 0: space, index }) => flat.text[index] !== space).toArray();
    for (const { 0: space, index } of swapped) {
      const { startContainer, startOffset } = flat.rangeOf(index, index + 1)!;
      (startContainer as Text).replaceData(startOffset, 1, space);
    }
    if (swapped.length) holder.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
  };
}

/** The text to type over the selection. Where spaces collapse, not every editor keeps a run of plain ones. */
export function withLastingSpaces(text: string): string {
  const around = closest(getSelection()?.anchorNode ?? document, () => true);
  return !around || isPreformatted(getComputedStyle(around)) ? text : text.replace(/ (?= )/g, "\u00a0");
}

/** Where spaces collapse, a no-break space reads as a plain one. */
export function isSameText(read: string, given: string): boolean {
  return read === given.replace(/\u00a0/g, (space, at) => read[at] === " " ? " " : space);
}
