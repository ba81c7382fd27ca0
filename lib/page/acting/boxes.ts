// A code, a phone number or a date that is split over several small fields.
import { takesText } from "../dom/roles.ts";
import { lineage } from "../dom/tree.ts";

const MOST_IN_BOX = 6;
/** In pixels. */
const WIDEST_BOX = 72;

/** The text inputs around a field, itself included, in the smallest block that holds another. */
export function groupOf(field: Element): HTMLInputElement[] {
  if (!(field instanceof HTMLInputElement)) return [];
  return lineage(field).drop(1).take(5)
    .map((block) => [...block.querySelectorAll("input")].filter(takesText))
    .find((inputs) => inputs.length > 1) ?? [];
}

/** How many characters the field takes if it is one box of several. */
export function capacityOf(field: Element): number | undefined {
  if (!(field instanceof HTMLInputElement)) return undefined;
  // A box of a code may take all of it, so that it can be pasted.
  const takesWholeCode = field.maxLength > 1 && field.autocomplete === "one-time-code" &&
    field.maxLength === groupOf(field).length;
  if (field.maxLength > 0 && !takesWholeCode) {
    return field.maxLength <= MOST_IN_BOX ? field.maxLength : undefined;
  }
  if (field.offsetWidth > WIDEST_BOX) return undefined;
  const group = groupOf(field);
  const isLikeIt = (box: HTMLInputElement) => box.offsetWidth === field.offsetWidth && box.value.length <= 1;
  return group.length >= 4 && group.length <= 8 && group.every(isLikeIt) ? 1 : undefined;
}

export function hasNextBox(field: Element): boolean {
  if (capacityOf(field) === undefined) return false;
  const group = groupOf(field);
  const next = group[group.indexOf(field as HTMLInputElement) + 1];
  return next !== undefined && capacityOf(next) !== undefined;
}
