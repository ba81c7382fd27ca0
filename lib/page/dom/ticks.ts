// Whether a checkbox, radio or switch is on.
import { onMutations } from "./mutations.ts";

/** Boxes whose `aria-checked` has changed since they were last read. One that never changes may be stale markup. */
const restated = new WeakSet<Node>();
/** A widget may cancel its box's clicks, and keep its state only in that attribute. */
const overruled = new WeakSet<Node>();

onMutations((records) => {
  for (const { attributeName, target } of records) if (attributeName === "aria-checked") restated.add(target);
});

/** A grid's cell that draws yes or no as an icon. */
export function isTickCell(element: Element, role: string): boolean {
  return role === "gridcell" && element.hasAttribute("aria-checked") && !element.textContent.trim() &&
    !element.querySelector("input,[role]");
}

export function isChecked(element: Element): boolean | "mixed" {
  const stated = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  const { checked, indeterminate } = element as HTMLInputElement;
  if (stated === "mixed" || indeterminate === true) return "mixed";
  if (!(element instanceof HTMLInputElement)) return stated === "true";
  if (restated.delete(element)) {
    stated === String(!checked) ? overruled.add(element) : overruled.delete(element);
  }
  return overruled.has(element) ? stated === "true" : checked;
}
