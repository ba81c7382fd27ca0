// What the agent would have seen happen, had it been in the page from the start.
import { forgetCached, unobserved } from "../dom/mutations.ts";
import { markSecret } from "../dom/secrets.ts";
import { adoptClosedRoot, queryAll, shadowOf } from "../dom/tree.ts";
import { on } from "../probe/signals.ts";

export type RootFinder = (element: HTMLElement) => ShadowRoot | null;

const MOST_HOSTS = 20_000;
let closedRootOf: RootFinder | undefined;

export function catchUp(finder?: RootFinder): void {
  closedRootOf = finder;
  const look = () => {
    revealRoots(MOST_HOSTS);
    queryAll<HTMLInputElement>("input:is([type=text],:not([type]))").filter(wasPassword).forEach(markSecret);
    // No mutation is observed before the first reading, so nothing else would end what was found here.
    forgetCached();
  };
  look();
  if (document.readyState === "loading") on(document, "DOMContentLoaded", look);
}

/** Finds the closed shadow roots that were attached before the probe came, or by the markup. A picture needs them all. */
export function revealRoots(left = Infinity): void {
  const roots: (Document | ShadowRoot)[] = closedRootOf ? [document] : [];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (left-- > 0 && walker.nextNode()) {
      const host = walker.currentNode;
      if (!(host instanceof HTMLElement)) continue;
      const known = shadowOf(host);
      const inner = known ?? closedRootOf!(host);
      if (inner && !known) adoptClosedRoot(inner);
      if (inner) roots.push(inner);
    }
  }
}

/** What `find` gives once the closed shadow roots on the way to it are known. */
export function throughClosedRoots(find: () => Element | undefined): Element | undefined {
  for (let found = find();; found = find()) {
    const root = found instanceof HTMLElement && !shadowOf(found) && closedRootOf?.(found);
    if (!root) return found;
    adoptClosedRoot(root);
  }
}

/** Chrome checks no spelling in a field that has ever held a password, which shows once the page's wishes are set aside. */
function wasPassword(input: HTMLInputElement): boolean {
  if (input.spellcheck && !input.hasAttribute("spellcheck")) return false;
  const holder = input.parentElement ?? (input.getRootNode() as ShadowRoot).host;
  const set = (element: Element, wish: string | null) =>
    wish === null ? element.removeAttribute("spellcheck") : element.setAttribute("spellcheck", wish);
  const [own, inherited] = [input.getAttribute("spellcheck"), holder.getAttribute("spellcheck")];
  let isChecked = true;
  unobserved(() => {
    set(input, null), set(holder, "true");
    isChecked = input.spellcheck;
    set(input, own), set(holder, inherited);
  });
  return !isChecked;
}
