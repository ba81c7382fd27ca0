// Widgets that take a value without being typed into.
import { bestFits } from "../../loop/match.ts";
import { isReadOnly } from "../dom/describe.ts";
import { isNativeField, roleOf, takesText } from "../dom/roles.ts";
import { readableText } from "../reading/search.ts";

export function isChooser(field: Element): boolean {
  const opensList = /^(combobox|listbox)$/.test(roleOf(field)) ||
    field.getAttribute("aria-haspopup") === "listbox";
  return opensList && !(field instanceof HTMLSelectElement) && (!takesText(field) || isReadOnly(field));
}

export function holdsChoice(field: Element, value: string): boolean {
  const shown = isNativeField(field)
    ? field.value
    : readableText(field.querySelector("[aria-selected=true]") ?? field);
  return bestFits(value, [shown], String).length > 0;
}
