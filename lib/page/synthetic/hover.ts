// No script can make `:hover` match, so the page's rules are widened to match an attribute too.
import { unobserved } from "../dom/mutations.ts";
import { allRoots } from "../dom/tree.ts";

const MARK = "data-noracu-hover";
/** Not an escaped colon, as in the class `group\:hover`. */
const HOVER = /(?<!\\):hover(?![\w-])/g;

/** In place, which keeps each rule's order and weight. False if a sheet from another origin was closed to it. */
export function widenHoverRules(): boolean {
  const widen = (rule: CSSRule) => {
    if (rule instanceof CSSImportRule && rule.styleSheet) visit(rule.styleSheet);
    if (
      rule instanceof CSSStyleRule && rule.selectorText.includes(":hover") &&
      !rule.selectorText.includes(MARK)
    ) {
      rule.selectorText = rule.selectorText.replace(HOVER, `:is(:hover,[${MARK}])`);
    }
    for (const inner of (rule as CSSGroupingRule).cssRules ?? []) widen(inner);
  };
  let isComplete = true;
  const visit = (sheet: CSSStyleSheet) => {
    try {
      for (const rule of sheet.cssRules) widen(rule);
    } catch {
      isComplete = false;
    }
  };
  for (const root of allRoots()) [...root.styleSheets, ...root.adoptedStyleSheets].forEach(visit);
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
