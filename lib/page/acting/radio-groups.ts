// A group of radios is filled like a select, by the label of one of them.
import { roleOf } from "../dom/roles.ts";
import { matches } from "../dom/tree.ts";

const GROUPS = "fieldset,[role=group],[role=radiogroup]";
const RADIOS = "input[type=radio],[role=radio]";

/** Empty for anything but a group that holds nothing else to fill. */
export function radiosIn(group: Element): Element[] {
  const isGroup = matches(group, "[role=radiogroup]") ||
    (matches(group, GROUPS) &&
      !group.querySelector("select,textarea,input:not([type=radio],[type=hidden])"));
  return isGroup
    ? [...group.querySelectorAll(RADIOS)].filter((radio) =>
      roleOf(radio) === "radio" && radio.closest(GROUPS) === group
    )
    : [];
}
