// No script can make `:hover` match, so the page's rules are widened to match an attribute too.
import { unobserved } from "../dom/mutations.ts";
import { HOVER, hoverRules } from "../dom/style-rules.ts";

const MARK = "data-noracu-hover";

/** In place, which keeps each rule's order and weight. False if a sheet from another origin was closed to it. */
export function widenHoverRules(): boolean {
  const { rules, isComplete } = hoverRules();
  for (const rule of rules) {
    if (!rule.selectorText.includes(MARK)) {
      rule.selectorText = rule.selectorText.replace(HOVER, `:is(:hover,[${MARK}])`);
    }
  }
  return isComplete;
}

export function markHovered(left: Element[], entered: Element[]): void {
  unobserved(() => {
    for (const element of left) element.removeAttribute(MARK);
    // An editor would take the attribute for part of its text.
    for (const element of entered) {
      if (!(element as HTMLElement).isContentEditable) element.setAttribute(MARK, "");
    }
  });
}
