// What a control outside any row acts on: the address, the headings over it, and the text of its pane.
import { forNow, untilMutation } from "../dom/mutations.ts";
import { DIALOG_ROLES, roleOf } from "../dom/roles.ts";
import { lineage, matches, parentOf, standingQuery } from "../dom/tree.ts";
import { sectionOf } from "./sections.ts";
import { fixedTextsOf, paneTextsOf, type PlacedText } from "./texts.ts";

const PANES = "form,section,article,aside,nav,main,[role=form],[role=search],[role=region],[role=tabpanel]," +
  "[role=complementary],[role=navigation],[role=main]";
/** A pane with more elements is read around the control, a few texts from each neighbouring block. */
const LARGEST_WHOLE_PANE = 600;
const MOST_NEIGHBOURS = 20;
const MOST_TEXTS = 400;
const MOST_HEADINGS = 12;

/** The nearest dialog, or form or pane with content of its own, or else the body. */
export const paneOf = untilMutation((element: Element): Element => {
  const parent = parentOf(element);
  if (!parent || parent === document.body) return parent ?? element;
  const isPane = DIALOG_ROLES.has(roleOf(parent)) || (matches(parent, PANES) && hasContent(parent));
  return isPane ? parent : paneOf(parent);
});

function hasContent(pane: Element): boolean {
  return paneTextsOf(pane, true).some(({ kind }) => kind !== "heading" && kind !== "status");
}

/** The path, each part of the query, and a fragment that is an app's route. */
export const addressTexts = forNow<void, PlacedText[]>(() => {
  const { pathname, search, hash } = location;
  const parts = [pathname + (/^#[/!]/.test(hash) ? hash : ""), ...search.slice(1).split("&").filter(Boolean)];
  return parts.map((text, position) => ({
    text,
    place: position ? `?${text.split("=", 1)[0]}` : "/",
    kind: "address",
  }));
});

/** The headings that an element stands under, outermost first. In a dialog, its first texts. */
export function headingsOver(element: Element): PlacedText[] {
  const section = sectionOf(element);
  return section ? headingsOf(section.heading ?? section.owner)(section.owner) : [];
}

const headingsOf = untilMutation((source: Element) =>
  untilMutation((owner: Element): PlacedText[] => {
    const texts = fixedTextsOf(source).filter(({ kind }) => kind !== "caption").slice(0, 3);
    if (source === owner) return texts;
    return [...headingsOver(owner), ...texts.map((text) => ({ ...text, kind: "heading" as const }))];
  })
);

/** `hasAddress` is false for a site's own bars, which stay the same from page to page. */
export function recordOf(element: Element, pane: Element, hasAddress: boolean): PlacedText[] {
  const block = isSmall(pane) ? pane : lineage(element).toArray().findLast(isSmall) ?? element;
  return records(block)(pane)(hasAddress);
}

const isSmall = untilMutation((block: Element) => !block.getElementsByTagName("*")[LARGEST_WHOLE_PANE]);

const records = forNow((block: Element) =>
  untilMutation((pane: Element) =>
    untilMutation((hasAddress: boolean): PlacedText[] => {
      const address: PlacedText = {
        text: addressTexts().map(({ text }) => text).join("&"),
        place: "/",
        kind: "address",
      };
      const own = block === pane ? paneTextsOf(pane, true) : textsAround(block, pane);
      const all = [
        ...hasAddress ? [address] : [],
        ...DIALOG_ROLES.has(roleOf(pane)) ? [] : textsOver(pane, block),
      ];
      const places = new Set(own.map(({ place }) => place));
      return [...all.filter(({ place }) => !places.has(place) && places.add(place)), ...own];
    })
  )
);

const headings = standingQuery("h1,h2,h3");

const headingsIn = untilMutation((block: Node) =>
  headings().values().filter((one) => Node.prototype.contains.call(block, one)).take(MOST_HEADINGS).toArray()
);

const pageTitle = untilMutation<void, Element | undefined>(() => {
  const titles = headings().filter((one) => one.localName === "h1" && document.contains(one));
  return titles.find((one) => one.closest("main")) ?? titles[0];
});

/** Headings outside what was read, and for a form, the text that leads up to it. */
function textsOver(pane: Element, block: Element): PlacedText[] {
  const inner = block === pane ? [] : headingsIn(pane);
  const lead = pane.localName === "form" ? pane.previousElementSibling : null;
  return [
    ...headingsOver(pane),
    ...[pageTitle(), ...inner, lead && !matches(lead, PANES) ? lead : null].flatMap((one) =>
      one ? paneTextsOf(one, false) : []
    ),
  ];
}

function textsAround(block: Element, pane: Element): PlacedText[] {
  let texts = paneTextsOf(block, true);
  for (const level of lineage(block)) {
    if (level === pane) break;
    let [before, after] = [level.previousElementSibling, level.nextElementSibling];
    for (let count = 0; (before || after) && count < MOST_NEIGHBOURS && texts.length < MOST_TEXTS; count++) {
      texts = [
        ...before ? paneTextsOf(before, false) : [],
        ...texts,
        ...after ? paneTextsOf(after, false) : [],
      ];
      [before, after] = [before?.previousElementSibling ?? null, after?.nextElementSibling ?? null];
    }
  }
  return texts;
}
