// From a target's words to the elements that fit them best.
import { Fit, nearest } from "../../loop/match.ts";
import { isChooser, standInFor } from "../acting/choosers.ts";
import { itemOf } from "../acting/drag-parts.ts";
import { pointIn } from "../dom/boxes.ts";
import { identify } from "../dom/describe.ts";
import { CONTROL_SELECTOR, isControl, roleOf } from "../dom/roles.ts";
import { contains, elementAt, hasPressListener, lineage, queryAll } from "../dom/tree.ts";
import type { Look } from "../dom/visibility.ts";
import { handleByName, handleOf } from "../identity/handles.ts";
import { rowPositionOf, targetOf } from "../identity/rows.ts";
import { labelsFor, type Query, search, visibleFrames } from "./find.ts";
import { hidersOf, type Hiding } from "./hidden.ts";
import { isGroupField, rankByLabel, rankByText, RANKS } from "./ranks.ts";
import { hiddenRivals, isOutnamed } from "./rivals.ts";
import { openModal } from "./screen.ts";
import { readableText, select, shownFitter } from "./search.ts";
import { isShown } from "./targets.ts";
import { surroundingsOf } from "./surroundings.ts";

export interface Locator extends Omit<Query, "role"> {
  /** The name of a field. */
  label?: string;
  /** Text of the row, card or section. */
  near?: string;
}

export interface Located {
  /** Higher is a better fit. It compares across frames. */
  rank: number;
  handles: number[];
  count: number;
  /** When nothing fits: what fits but for `near`, or what holds a hidden control that fits. */
  elsewhere: number[];
  hiddenUntil?: "hovered" | "opened";
  /** Only the hidden control in `elsewhere` can be meant. */
  isSole?: boolean;
  frames: number[];
}

const MOST_SHOWN = 8;
const MOST_CANDIDATES = 10_000;
const NO_VALUE = /^(link|option|tab|treeitem|menuitem)$/;

/** The elements that fit a target best. More than one is an ambiguity, which is the server's to report. */
export function locate({ text, label, selector, near }: Locator, isForDrag = false): Located {
  const fit = shownFitter(text ?? label ?? "");
  const candidates = label !== undefined
    ? fields()
    : text !== undefined
    ? search({ text }).take(MOST_CANDIDATES).toArray()
    : bySelector(selector!);
  const rankOf = label !== undefined ? rankByLabel : text !== undefined ? rankByText : () => RANKS.words;
  const ranks = new Map(candidates.map((element) => [element, rankOf(element, fit)]));
  if (isForDrag) raiseItems(ranks);
  const fitting = inFront(candidates.filter((element) => ranks.get(element)));
  const groups = [...Map.groupBy(fitting, (element) => ranks.get(element)!)].sort(([a], [b]) => b - a);

  const handles = (elements: Element[]) => elements.slice(0, MOST_SHOWN).map((element) => handleOf(element));
  const frames = visibleFrames();
  const hidden = (): Hiding => text === undefined ? { hiders: [], isByHover: false } : hidersOf(text, near);
  for (const [rank, group] of groups) {
    // Where other rows have the control, a row that only mentions its name has none.
    if (rank < RANKS.caption && groups[0]![0] >= RANKS.caption) break;
    const nearby = nearest(near, withoutWrappers(group), surroundingsOf);
    const best = text === undefined ? nearby : withoutCovered(withoutRepeats(byCase(nearby, text)));
    if (rank < RANKS.caption && best.length && text && outranksMentions(hidden(), best, text)) break;
    const rivals = best.length === 1 && text ? hiddenRivals(best[0]!, text, near) : [];
    if (rivals.includes(best[0]!)) best.splice(0, 1, ...rivals);
    else if (rivals.length) break;
    if (best.length === 1 && near !== undefined && isOutnamed(best[0]!, near)) break;
    if (best.length === 1 && text !== undefined && near === undefined) {
      return { rank, handles: [handleByName(best[0]!)], count: 1, elsewhere: [], frames };
    }
    if (best.length) return { rank, handles: handles(best), count: best.length, elsewhere: [], frames };
  }
  const none = { rank: 0, handles: [], count: 0, frames };
  const { hiders, isByHover, isSole } = hidden();
  return hiders.length
    ? { ...none, elsewhere: handles(hiders), hiddenUntil: isByHover ? "hovered" : "opened", isSole }
    : { ...none, elsewhere: handles(groups[0]?.[1] ?? []) };
}

/** A word in a sentence stands in for no control that the pointer would bring out, or that alone has its capitals. */
function outranksMentions({ hiders, isByHover }: Hiding, mentions: Element[], text: string): boolean {
  const lacksCapitals = text !== text.toLowerCase() &&
    !mentions.some((one) => readableText(one).includes(text));
  return isByHover || (hiders.length > 0 && lacksCapitals);
}

/** Those that fit the text best, at a rank of `least` or more. */
export function bestByText(candidates: Element[], text: string, least: number): Element[] {
  const fit = shownFitter(text);
  const ranks = candidates.map((element) => rankByText(element, fit));
  const best = Math.max(least, ...ranks);
  return withoutWrappers(candidates.filter((_, position) => ranks[position] === best));
}

/** A row that only says the words is as likely to be dragged as a tab or a link of that name elsewhere. */
function raiseItems(ranks: Map<Element, number>): void {
  const whole = ranks.keys().filter((element) => ranks.get(element)! >= RANKS.whole).toArray();
  if (!whole.some((element) => isControl(element))) return;
  for (const [item, named] of Map.groupBy(whole, itemOf)) {
    const isPlain = named.every((element) => element !== item && !isControl(element));
    if (isPlain) ranks.set(named.at(-1)!, RANKS.whole + 1);
  }
}

function inFront(elements: Element[]): Element[] {
  const modal = elements.length > 1 && openModal();
  const inModal = modal ? elements.filter((element) => contains(modal, element)) : [];
  return inModal.length ? inModal : elements;
}

/** A wrapper whose `title` repeats its content is no second match. */
function withoutWrappers(elements: Element[]): Element[] {
  if (elements.length < 2) return elements;
  const kept = new Set(elements);
  for (const inner of elements) {
    for (const outer of lineage(inner).drop(1).take(6)) {
      if (!kept.has(outer)) continue;
      const isEcho = isControl(outer)
        ? roleOf(outer) === "combobox" && roleOf(inner) === "combobox"
        : outer.hasAttribute("title");
      if (isEcho || readableText(outer, 500) === readableText(inner, 500)) kept.delete(outer);
    }
  }
  return [...kept];
}

/** A hidden element is a candidate only when no other is: its failure then names the cause. */
function bySelector(selector: string): Element[] {
  const all = select(selector);
  const known = new Map<Element, Look | undefined>();
  const shown = all.values().filter((element) => isShown(element, known)).take(MOST_CANDIDATES).toArray();
  return shown.length ? shown : all.slice(0, 1_000);
}

/** The visible controls that take a value. */
function fields(): Element[] {
  const known = new Map<Element, Look | undefined>();
  return queryAll(`${CONTROL_SELECTOR},[aria-haspopup],fieldset`).filter((element) => {
    const role = roleOf(element);
    const takesValue = isChooser(element) || isGroupField(element) ||
      (role === "button"
        ? element.hasAttribute("aria-pressed")
        : isControl(element, role) && !NO_VALUE.test(role));
    if (!takesValue) return false;
    // The label of a select that a widget replaces may stay with the select.
    const standIn = standInFor(element);
    return standIn ? identify(standIn).name !== identify(element).name : isShown(element, known);
  });
}

/** Capitals are copied from a view, so they tell "Edit" from "edit". Lower case may be only how it was typed. */
function byCase(elements: Element[], text: string): Element[] {
  if (elements.length < 2 || text === text.toLowerCase()) return elements;
  const fit = shownFitter(text);
  const exact = elements.filter((element) => labelsFor(element).some((label) => fit(label) === Fit.Exact));
  return exact.length ? exact : elements;
}

/** A page may repeat a link, as in a toolbar above and below its content. In a row, a script could tell them apart. */
function withoutRepeats(elements: Element[]): Element[] {
  const [first] = elements;
  const isRepeat = (element: Element) =>
    meaningOf(element) === meaningOf(first!) && !hasPressListener(element) &&
    (!rowPositionOf(element).isInList || element.closest("thead,tfoot") !== null);
  const isLink = elements.length > 1 && /^[^#]/.test(targetOf(first!) ?? "");
  return isLink && elements.every(isRepeat) ? [first!] : elements;
}

/** All that says what a link does, without what only styles it. */
function meaningOf(link: Element): string {
  const attributes = [...link.attributes].filter(({ name }) =>
    !/^(class|style|accesskey|tabindex)$/.test(name)
  );
  return JSON.stringify([
    readableText(link, 500),
    attributes.map(({ name, value }) =>
      `${name}=${name === "href" ? (link as HTMLAnchorElement).href ?? value : value}`
    ).sort(),
  ]);
}

/** A panel may open over the button that opened it, with a button of the same name. */
function withoutCovered(elements: Element[]): Element[] {
  if (elements.length !== 2) return elements;
  const front = elements.filter((element, position) => {
    const other = elements[1 - position]!;
    const hit = elementAt(pointIn(other.getBoundingClientRect()));
    const panel = hit && !contains(other, hit) &&
      lineage(hit).toArray().findLast((one) =>
        !contains(one, other) && /fixed|absolute/.test(getComputedStyle(one).position)
      );
    // A bar lies over whichever row is scrolled under it.
    return panel && contains(panel, element) && panel.getBoundingClientRect().height > innerHeight / 2;
  });
  return front.length === 1 ? front : elements;
}
