// Why a text that is in the page does not show, so that a refusal can say what to do first.
import { Fit, nearest } from "../../loop/match.ts";
import { isControl } from "../dom/roles.ts";
import { HOVER, hoverRules } from "../dom/style-rules.ts";
import { closest, lineage, matches } from "../dom/tree.ts";
import { loosePattern, mentions, readableText, shownFitter } from "./search.ts";
import { isShown } from "./targets.ts";
import { surroundingsOf } from "./surroundings.ts";

const MOST_HIDDEN = 500;
const REVEALING =
  /^(display|visibility|opacity|position|left|top|transform|(max-)?(height|width)|clip(-path)?)$/;

/** The visible blocks that hold a hidden control of that name, and whether the pointer over them would show it. */
export function hidersOf(text: string, near?: string): { hiders: Element[]; isByHover: boolean } {
  const fit = shownFitter(text);
  const hidden = mentions(loosePattern(text)).take(MOST_HIDDEN).filter((element) =>
    isControl(element) && !isShown(element) &&
    [element.textContent!, element.ariaLabel ?? "", element.getAttribute("title") ?? ""]
      .some((name) => fit(name) >= Fit.Caption)
  );
  const isHider = (block: Element) => isShown(block) && readableText(block, 50) !== "";
  const pairs = hidden.map((element) => ({ element, hider: closest(element, isHider) }))
    .filter(({ hider }) => hider && hider !== document.body).toArray();
  const meant = nearest(near, pairs, ({ hider }) => surroundingsOf(hider!));
  return {
    hiders: [...new Set(meant.map(({ hider }) => hider!))],
    isByHover: meant.length > 0 && showsOnHover(meant[0]!.element),
  };
}

function showsOnHover(element: Element): boolean {
  const hiddenLinks = lineage(element).take(8).filter((link) => !isShown(link)).toArray();
  return hoverRules().rules.some(({ selectorText, style }) =>
    [...style].some((name) => REVEALING.test(name)) &&
    hiddenLinks.some((link) => matches(link, `:is(${selectorText.replace(HOVER, ":is(*)")})`))
  );
}
