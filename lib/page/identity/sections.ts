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

const headingBefore = untilMutation((element: Element): Element | undefined => {
  let sibling = element.previousElementSibling;
  for (
    let count = 0;
    sibling && count < FARTHEST_HEADING;
    count++, sibling = sibling.previousElementSibling
  ) {
    const heading = headingIn(sibling);
    if (heading) return heading;
    // What stands among its like is a row, and what heads a list of rows stands outside it.
    if (count === 0 && /^(tr|li)$/.test(sibling.localName)) return undefined;
  }
});

const headingIn = untilMutation((block: Element): Element | undefined => {
  if (/^(h[1-6]|legend|caption)$/.test(block.localName) || block.getAttribute("role") === "heading") {
    return block;
  }
  const isHeader = !block.previousElementSibling && block.childElementCount < 6 &&
    fixedTextsOf(block).length < 5 &&
    block.getAttribute("class") !== block.nextElementSibling?.getAttribute("class");
  return isHeader || block.localName === "header" ? block.querySelector(HEADINGS) ?? undefined : undefined;
});
