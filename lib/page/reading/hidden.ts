// Why a text that is in the page does not show, so that a refusal can say what to do first.
import { Fit, nearest } from "../../loop/match.ts";
import { forNow } from "../dom/mutations.ts";
import { isControl } from "../dom/roles.ts";
import { HOVER, hoverRules } from "../dom/style-rules.ts";
import { closest, lineage, matches } from "../dom/tree.ts";
import { loosePattern, mentions, readableText, shownFitter } from "./search.ts";
import { isShown } from "./targets.ts";
import { surroundingsOf } from "./surroundings.ts";

const MOST_HIDDEN = 500;
const REVEALING =
  /^(display|visibility|opacity|position|left|top|transform|(max-)?(height|width)|clip(-path)?)$/;

export interface Hiding {
  /** The visible blocks that hold a hidden control of that name. */
  hiders: Element[];
  /** The pointer over them would show it. */
  isByHover: boolean;
  /** No other such block mentions `near`. A row can read otherwise once its controls show, so a better fit is too little. */
  isSole?: boolean;
}

export function hidersOf(text: string, near?: string): Hiding {
  const fit = shownFitter(text);
  const mentioning = mentions(loosePattern(text)).take(MOST_HIDDEN).toArray();
  const hidden = mentioning.filter((element) =>
    isControl(element) && !isShown(element) &&
    [element.textContent!, element.ariaLabel ?? "", element.getAttribute("title") ?? ""]
      .some((name) => fit(name) >= Fit.Caption)
  );
  const isHider = (block: Element) => isShown(block) && readableText(block, 50) !== "";
  const pairs = hidden.map((element) => ({ element, hider: closest(element, isHider) }))
    .filter(({ hider }) => hider && hider !== document.body);
  const surroundings = forNow(surroundingsOf);
  const meant = nearest(near, pairs, ({ hider }) => surroundings(hider!));
  return {
    hiders: [...new Set(meant.map(({ hider }) => hider!))],
    isByHover: meant.length > 0 && showsOnHover(meant[0]!.element),
    isSole: mentioning.length < MOST_HIDDEN && meant.length > 0 &&
      pairs.every(({ hider }) => hider === meant[0]!.hider || !nearest(near, [hider!], surroundings).length),
  };
}

/** A rule may show it on hover, or hide it with `:not(:hover)`. */
function showsOnHover(element: Element): boolean {
  const hiddenLinks = lineage(element).take(8).filter((link) => !isShown(link)).toArray();
  return hoverRules().rules.some(({ selectorText, style }) =>
    [...style].some((name) => REVEALING.test(name)) &&
    hiddenLinks.some((link) => matches(link, `:is(${selectorText.replace(HOVER, ":is(*)")},${selectorText})`))
  );
}
