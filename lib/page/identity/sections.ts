import { untilMutation } from "../dom/mutations.ts";
import { DIALOG_ROLES, roleOf } from "../dom/roles.ts";
import { parentOf } from "../dom/tree.ts";
import { fixedTextsOf } from "./texts.ts";

/** The heading or dialog that says what an element acts on. */
export interface Section {
  /** The block that it speaks for. */
  owner: Element;
  isDialog: boolean;
  heading?: Element;
}

const HEADINGS = "h1,h2,h3,h4,h5,h6,legend,caption,[role=heading]";
const FARTHEST_HEADING = 300;

export const sectionOf = untilMutation((element: Element): Section | undefined => {
  const owner = parentOf(element);
  if (!owner || owner === document.documentElement) return undefined;
  const role = roleOf(owner);
  const heading = headingBefore(element);
  const isDialog = DIALOG_ROLES.has(role);
  const outer = isDialog || role === "navigation" ? undefined : sectionOf(owner);
  if (isDialog) return { owner, isDialog };
  return heading && !outer?.isDialog ? { owner, isDialog, heading } : outer;
});

interface Earlier {
  heading?: Element;
  /** In siblings. */
  distance: number;
}

/** What has been worked out for the blocks of a list, so that each need not look back over all the others. */
const headingsBefore = untilMutation<void, Map<Element, Earlier>>(() => new Map());

function headingBefore(element: Element): Element | undefined {
  const known = headingsBefore();
  let sibling = element.previousElementSibling;
  let found: Earlier | undefined;
  for (let steps = 1; sibling && !found && steps <= FARTHEST_HEADING; steps++) {
    const heading = headingIn(sibling);
    // What stands among its like is a row, and what heads a list of rows stands outside it.
    const isLast = heading || (steps === 1 && /^(tr|li)$/.test(sibling.localName));
    const earlier = isLast ? { heading, distance: 0 } : known.get(sibling);
    found = earlier && { ...earlier, distance: earlier.distance + steps };
    sibling = sibling.previousElementSibling;
  }
  known.set(element, found ?? { distance: 0 });
  return found && found.distance <= FARTHEST_HEADING ? found.heading : undefined;
}

const headingIn = untilMutation((block: Element): Element | undefined => {
  if (/^(h[1-6]|legend|caption)$/.test(block.localName) || block.getAttribute("role") === "heading") {
    return block;
  }
  const isHeader = !block.previousElementSibling && block.childElementCount < 6 &&
    fixedTextsOf(block).length < 5 &&
    block.getAttribute("class") !== block.nextElementSibling?.getAttribute("class");
  return isHeader || block.localName === "header" ? block.querySelector(HEADINGS) ?? undefined : undefined;
});
