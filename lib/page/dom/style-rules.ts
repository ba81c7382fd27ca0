import { allRoots } from "./tree.ts";

/** Not an escaped colon, as in the class `group\:hover`. */
export const HOVER = /(?<!\\):hover(?![\w-])/g;

/** The page's rules that ask for `:hover`. It is not complete if a sheet from another origin was closed to it. */
export function hoverRules(): { rules: CSSStyleRule[]; isComplete: boolean } {
  const found = { rules: [] as CSSStyleRule[], isComplete: true };
  const take = (rule: CSSRule) => {
    if (rule instanceof CSSImportRule && rule.styleSheet) visit(rule.styleSheet);
    if (rule instanceof CSSStyleRule && rule.selectorText.includes(":hover")) found.rules.push(rule);
    for (const inner of (rule as CSSGroupingRule).cssRules ?? []) take(inner);
  };
  const visit = (sheet: CSSStyleSheet) => {
    try {
      for (const rule of sheet.cssRules) take(rule);
    } catch {
      found.isComplete = false;
    }
  };
  for (const root of allRoots()) [...root.styleSheets, ...root.adoptedStyleSheets].forEach(visit);
  return found;
}
