// The page as a surface: what stands around an element, and how to find it again.
import type { Context, Layout, Row } from "../../loop/identity.ts";
import type { Entry, Surface } from "../../loop/registry.ts";
import type { Place } from "../../loop/texts.ts";
import { identify, isScroller } from "../dom/describe.ts";
import { forNow, untilMutation } from "../dom/mutations.ts";
import { DIALOG_ROLES, isControl, roleOf } from "../dom/roles.ts";
import { closest, contains, hasPressListener, lineage, matches, queryAll } from "../dom/tree.ts";
import type { Authors } from "./authors.ts";
import { flatRowTexts, namesakesOf } from "./flat-rows.ts";
import { addressTexts, headingsOver, paneOf, recordOf } from "./records.ts";
import {
  ancestorAt,
  type RowPosition,
  rowPositionOf,
  siblingsOf,
  targetOf,
  tiebreakOf,
  twinsOf,
} from "./rows.ts";
import { fixedTextsOf, nodeAt, type PlacedText, placeOf, rowTextsOf } from "./texts.ts";

export interface Anchor extends RowPosition {
  element: WeakRef<Element>;
  tag: string;
  /** Steps up to the pane whose record the element acts on. */
  pane?: number;
  /** That pane itself, since a script may wrap the element, as an editor's toolbar does. */
  panePlace?: Place;
  /** `Authors.order` when its context was last taken in. */
  since: number;
}

const SITE_BARS = "nav,body > header,[role=navigation],[role=banner],[role=search]";
/** These stand for what they name, whatever the page shows beside them. */
const SELF_CONTAINED = /^(tab|option|treeitem|iframe|canvas|video|audio)$/;
const MOST_CANDIDATES = 400;

export function isInSiteBar(element: Element): boolean {
  return closest(element, (ancestor) => matches(ancestor, SITE_BARS)) !== undefined;
}

export class PageSurface implements Surface<Element, Anchor> {
  constructor(private readonly authors: Authors) {}

  placeOf = placeOf;

  anchorOf(element: Element, earlier?: Anchor): Anchor {
    const since = this.authors.order;
    if (earlier?.element.deref() === element) return Object.assign(earlier, { since });
    if (earlier) return { ...earlier, element: new WeakRef(element), since };
    const position = rowPositionOf(element);
    const pane = !position.isInList && actsOnRecord(element) ? paneOf(element) : undefined;
    const steps = pane && lineage(element).toArray().indexOf(pane);
    const panePlace = pane && placeOf(pane);
    return {
      ...position,
      element: new WeakRef(element),
      tag: element.localName,
      pane: steps,
      panePlace,
      since,
    };
  }

  elementAt({ element }: Anchor): Element | undefined {
    const live = element.deref();
    return live?.isConnected ? live : undefined;
  }

  contextOf(element: Element, anchor: Anchor): Context {
    const { role, name } = identify(element);
    const row = rowOf(element, anchor);
    const pane = paneAround(element, anchor);
    const isInBar = pane !== undefined && isInSiteBar(element);
    return {
      role,
      name: { text: name, place: placeOf(element) },
      row,
      scope: pane ? (isInBar ? addressTexts() : []) : scopeOf(element, anchor, role),
      record: pane ? recordOf(element, pane, !isInBar) : [],
      isAsked: pane && DIALOG_ROLES.has(roleOf(pane)),
      tabs: role === "tab" ? tabsIn(closest(element, (one) => roleOf(one) === "tablist")) : undefined,
    };
  }

  layoutOf(element: Element, anchor: Anchor): Layout {
    const row = ancestorAt(element, anchor.row);
    const strings = (texts: PlacedText[]) => texts.map(({ text }) => text);
    const isAt = (test: (node: Node) => boolean) => ({ place }: PlacedText) => {
      const node = nodeAt(place);
      return node !== undefined && test(node);
    };
    return {
      siblings: () =>
        anchor.flat
          ? namesakesOf(element).slice(0, 60).filter((other) => other !== element)
            .map((other) => strings(flatRowTexts(other, anchor.flat!)))
          : siblingsOf(row ?? loneWrapperOf(element))
            .map((other) => row ? strings(rowTextsOf(other)) : [other.textContent.trim()]),
      comesAfterElement: isAt((node) =>
        Boolean(element.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING)
      ),
      isBesideElement: isAt((node) => contains(blockWithTextAround(element), node)),
      authorOf: (text) => this.authors.authorOf(text, anchor.since),
      prompterOf: (text) => this.authors.prompterOf(text),
    };
  }

  /** A node that now says something else has been reused, and what it said is not looked for elsewhere. */
  candidatesFor(entry: Entry<Anchor>, isActedOn: boolean): Element[] {
    if (this.elementAt(entry.anchor)) return [];
    const { row, name } = entry.context;
    const found = inLikeRows(entry);
    if (!isActedOn) return found.filter((element) => row || identify(element).name === name.text);
    const all = found.length ? found : ofKind(entry.anchor.tag).slice(0, MOST_CANDIDATES).filter(isDrawn);
    const namesakes = all.filter((element) => identify(element).name === name.text);
    return namesakes.length || !row ? namesakes : all;
  }
}

const tabsIn = untilMutation((list: Element | undefined) =>
  list && Array.from(list.querySelectorAll("[role=tab]"), (tab) => identify(tab).name)
);

function paneAround(element: Element, { pane, panePlace }: Anchor): Element | undefined {
  const [above, known] = [ancestorAt(element, pane), panePlace && nodeAt(panePlace) as Element];
  return known && known !== above && contains(known, element) ? known : above;
}

function actsOnRecord(element: Element): boolean {
  const { role, name } = identify(element);
  if (SELF_CONTAINED.test(role) || isScroller(element)) return false;
  // The entries of the menu that it opens have indexes of their own.
  if (role === "menuitem" && matches(element, "[aria-haspopup]") && isInSiteBar(element)) return false;
  if (targetOf(element)) return hasPressListener(element) && !isInSiteBar(element);
  return isControl(element) || name !== "" || element.childElementCount < 3;
}

function rowOf(element: Element, { row: steps, flat }: RowPosition): Row | undefined {
  if (flat) {
    const listSize = namesakesOf(element).length;
    return { place: placeOf(element), texts: flatRowTexts(element, flat), listSize, twins: 0, tiebreak: "" };
  }
  const row = ancestorAt(element, steps);
  return row && rows(row);
}

const rows = forNow((row: Element): Row => {
  const twins = twinsOf(row);
  const tiebreak = twins ? tiebreakOf(row) : "";
  return {
    place: placeOf(row),
    texts: rowTextsOf(row),
    listSize: sizeOfList(row.parentNode)(row.localName),
    twins,
    tiebreak,
  };
});

/** What follows the last row, such as a button that adds one, comes and goes without shifting any. */
const sizeOfList = untilMutation((list: ParentNode | null) =>
  untilMutation((tag: string) => [...list?.children ?? []].findLastIndex((one) => one.localName === tag) + 1)
);

function scopeOf(element: Element, { row: steps, outer, flat }: Anchor, role: string): PlacedText[] {
  const row = ancestorAt(element, steps);
  const target = row ? undefined : targetOf(element);
  if (target) return [{ text: target, place: placeOf(element) }];
  if (!row && !flat && !isControl(element, role)) return [];
  const around = ancestorAt(element, outer);
  const [title] = around ? fixedTextsOf(around) : [];
  // The first text of an outer row is its title only if it stands outside the inner rows.
  const isTitle = title && fixedTextsOf(firstLike(row!))[0]?.place !== title.place;
  const headings = headingsOver(row ?? element);
  const scope = headings.length ? withAddress(headings) : addressTexts();
  const isNew = isTitle && !scope.some(({ place }) => place === title.place);
  return isNew ? [...scope, { ...title, kind: "heading" }] : scope;
}

function firstLike(row: Element): Element {
  return row.parentNode?.querySelector(
    `:scope > ${CSS.escape(row.localName)}${
      [...row.classList].slice(0, 1).map((name) => `.${CSS.escape(name)}`)
    }`,
  ) ?? row;
}

const withAddress = forNow((headings: PlacedText[]) => [...addressTexts(), ...headings]);

/** The outermost block that holds nothing but the element, such as an item of a menu. */
function loneWrapperOf(element: Element): Element {
  return lineage(element).take(4).find((one) => one.parentElement?.childElementCount !== 1) ?? element;
}

function blockWithTextAround(element: Element): Element {
  return closest(
    element,
    (block) => block !== element && fixedTextsOf(block).some(({ kind }) => kind !== "caption"),
  ) ??
    document.documentElement;
}

/** Visible elements of the entry's kind whose row starts as the entry's did. */
export function inLikeRows({ anchor: { tag, row, flat }, context }: Entry<Anchor>): Element[] {
  return (byStartOfRow(JSON.stringify([tag, { row, flat }])).get(startOf(context.row?.texts)) ?? []).filter(
    isDrawn,
  );
}

const byStartOfRow = untilMutation((kind: string) => {
  const [tag, { row, flat }] = JSON.parse(kind) as [string, RowPosition];
  return Map.groupBy(ofKind(tag), (element) => {
    const block = ancestorAt(element, row);
    return startOf(flat ? flatRowTexts(element, flat) : block && fixedTextsOf(block));
  });
});

const ofKind = untilMutation((tag: string) => queryAll(CSS.escape(tag)));

function startOf(texts: PlacedText[] = []): string {
  return texts.find(({ kind }) => kind !== "value" && kind !== "caption")?.text ?? "";
}

function isDrawn(element: Element): boolean {
  return element.checkVisibility();
}
