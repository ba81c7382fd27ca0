// What else a target's words may mean, when only one control that fits them shows.
import { comparable, nearest } from "../../loop/match.ts";
import { closest, contains } from "../dom/tree.ts";
import { lastPointed } from "../identity/handles.ts";
import { ancestorAt, rowPositionOf } from "../identity/rows.ts";
import { hidersOf } from "./hidden.ts";
import { readableText } from "./search.ts";
import { surroundingsOf } from "./surroundings.ts";
import { isShown } from "./targets.ts";

const MOST_RIVALS = 200;

const rowOf = (element: Element) => ancestorAt(element, rowPositionOf(element).row);

/**
 * A row may show its controls only by chance, under a resting pointer, so blocks that hide theirs compete with it.
 * Gives the winners, or nothing if there is no contest.
 */
export function hiddenRivals(shown: Element, text: string, near?: string): Element[] {
  const row = rowOf(shown);
  const pointed = lastPointed();
  const isPointed = row && pointed && contains(row, pointed);
  if (near === undefined && (!row || isPointed)) return [];
  // The pointer was sent to exactly that name, which the row's labels may only mention.
  if (isPointed && comparable(readableText(pointed, 200)) === comparable(near!)) return [];
  const { hiders, isByHover } = hidersOf(text, near);
  // What a script shows on hover is known only by the pointer's being there.
  if (near === undefined && !isByHover && !row!.matches(":hover")) return [];
  const isInLikeRow = (hider: Element) =>
    row && closest(hider, (one) => isPeer(one, row) && !contains(one, row));
  const others = hiders.filter((hider) =>
    !contains(row ?? shown, hider) && !contains(hider, shown) &&
    ((isByHover && near !== undefined) || isInLikeRow(hider))
  );
  return others.length ? nearest(near, [shown, ...others], surroundingsOf) : [];
}

/** Whether the control's row only mentions `near`, and another row is called that. Its controls may come on hover. */
export function isOutnamed(control: Element, near: string): boolean {
  const row = rowOf(control);
  const ownTexts = (element: Element) => surroundingsOf(element).slice(0, 1);
  if (!row || !nearest(near, [control], ownTexts).length) return false;
  const words = comparable(near);
  const others = [...row.parentElement?.children ?? []].values().filter((one) =>
    one !== row && one.localName === row.localName && comparable(one.textContent).includes(words) &&
    isShown(one)
  );
  return !nearest(near, [control, ...others.take(MOST_RIVALS)], ownTexts).includes(control);
}

/** A row of the same list, or of one like it, as under the next heading. */
function isPeer(block: Element, row: Element): boolean {
  const [list, own] = [block.parentElement, row.parentElement];
  return block.localName === row.localName && list?.localName === own?.localName &&
    list?.getAttribute("class") === own?.getAttribute("class") && (list === own || rowOf(block) === block);
}
