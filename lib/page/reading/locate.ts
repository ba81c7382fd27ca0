// From a target's words to the elements that fit them best.
import { Fit, nearest } from "../../loop/match.ts";
import { hasLetters } from "../../loop/words.ts";
import { isChooser, shownValues, standInFor } from "../acting/choosers.ts";
import { itemOf } from "../acting/drag-parts.ts";
import { radiosIn } from "../acting/radio-groups.ts";
import { pointIn } from "../dom/boxes.ts";
import { segmentsOf } from "../dom/date-segments.ts";
import { identify } from "../dom/describe.ts";
import { labelsOf } from "../dom/labels.ts";
import { accessibleName } from "../dom/names.ts";
import {
  CHECKABLE_ROLES,
  CONTROL_SELECTOR,
  isControl,
  isEditingHost,
  roleOf,
  takesText,
} from "../dom/roles.ts";
import { isSecretField } from "../dom/secrets.ts";
import { closest, contains, elementAt, hasPressListener, isText, lineage, queryAll } from "../dom/tree.ts";
import type { Look } from "../dom/visibility.ts";
import { surfaceOf } from "../editors/surface.ts";
import { handleByName, handleOf } from "../identity/handles.ts";
import { rowPositionOf, targetOf } from "../identity/rows.ts";
import { fixedTextsOf, nodeAt, stringsOf } from "../identity/texts.ts";
import { LOOSE_RANK } from "../protocol.ts";
import { labelsFor, type Query, search, visibleFrames } from "./find.ts";
import { hidersOf, type Hiding } from "./hidden.ts";
import { hiddenRivals, isOutnamed } from "./rivals.ts";
import { openModal } from "./screen.ts";
import { readableLines, readableText, select, shownFitter } from "./search.ts";
import { isShown } from "./targets.ts";
import { captionsOf, headingsOver, surroundingsOf } from "./surroundings.ts";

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

type Fitter = (label: string) => Fit;

const MOST_SHOWN = 8;
const MOST_CANDIDATES = 10_000;
/** A control ranks one above plain text that fits as well. */
export const RANKS = { words: 2, caption: 4, shown: 4.5, title: 5.5, whole: 6 };
/** In words. */
const SHORTEST_OPENING = 4;
const LONGEST_OPENING = 20;
const EITHER = /^(.+?)(?: (?:or|oder|ou|o|или|\/) |または|或)(\S+(?: \S+)?)$/iu;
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

function isGroupField(element: Element): boolean {
  return radiosIn(element).length > 0 || segmentsOf(element).length > 0;
}

/** A name that the page gives beats a text that merely stands beside the field. */
function rankByLabel(field: Element, fit: Fitter): number {
  if (isGroupField(field)) {
    // A date's segments carry its label too.
    const rank = radiosIn(field).length ? RANKS.shown : RANKS.whole;
    return fit(accessibleName(field, false)) >= Fit.Caption ? rank : 0;
  }
  const name = isControl(field) ? identify(field).name : field.ariaLabel ?? "";
  const labels = [field, ...replacedBy(field)].flatMap(labelsOf).map((label) => stringsOf(label)[0] ?? "");
  const named = Math.max(...[name, field.getAttribute("placeholder") ?? ""].map(fit));
  if (named >= Fit.Whole) return RANKS.whole + 1;
  // A label may go on with a hint, and a name with the current value.
  if (named === Fit.Caption) return RANKS.whole;
  if (
    [field.ariaLabel ?? "", ...labels, ...labellersOf(field)].some((text) => fit(text) >= Fit.Caption) ||
    fit(name.split(/[.:] |。/, 1)[0]!) >= Fit.Whole
  ) {
    return RANKS.title;
  }
  // A picker without a name may show its label where a value would stand.
  if (isChooser(field) && shownValues(field).some((text) => fit(text) >= Fit.Whole)) return RANKS.shown;
  const isLabelled = labels.length > 0 || field.hasAttribute("aria-labelledby");
  if (!isLabelled && captionsOf(field).some((text) => fit(text) >= Fit.Caption)) return RANKS.caption;
  // A nameless box in a tree's item or an option ticks that entry.
  const entry = !name && roleOf(field) === "checkbox" &&
    closest(field, (one) => /^(treeitem|option)$/.test(roleOf(one)));
  if (entry && fit(identify(entry).name) >= Fit.Caption) return RANKS.caption;
  const chosen = !name && field instanceof HTMLSelectElement ? field.selectedOptions[0]?.label : undefined;
  if (chosen && fit(chosen) >= Fit.Whole) return RANKS.words;
  // A box may say the opposite of its heading: "Visibility: hide this page".
  const short = CHECKABLE_ROLES.has(roleOf(field))
    ? openingsOf(name)
    : [...alternativesIn(name), ...headingsOver(field)];
  if (short.some((one) => fit(one) >= Fit.Caption)) return RANKS.words;
  return named === Fit.Words ? LOOSE_RANK : 0;
}

/** A box's label is often a sentence. Its first words name it, as do those before a quoted name. */
function openingsOf(name: string): string[] {
  const words = name.split(" ").slice(0, LONGEST_OPENING);
  return [
    name.replace(/ ["“„«][^"“”„«»]+["“”»]$/, ""),
    ...words.map((_, last) => words.slice(0, last + 1).join(" ")).slice(SHORTEST_OPENING - 1),
  ];
}

/** "Phone or email" takes either. In "Manager's phone or email" the first word goes for both. */
function alternativesIn(name: string): string[] {
  const [, first, second] = EITHER.exec(name) ?? [];
  return !first ? [] : first.includes(" ") ? [first] : [first, second!];
}

/** An editor stands right after the text area that it has hidden, which keeps the label. */
function replacedBy(field: Element): Element[] {
  if (!isEditingHost(field) && !surfaceOf(field)) return [];
  return lineage(field).take(5).map((block) => block.previousElementSibling)
    .filter((before): before is Element => before?.localName === "textarea" && !before.checkVisibility())
    .take(1).toArray();
}

export function labellersOf(field: Element): string[] {
  const root = field.getRootNode() as Document;
  const ids = field.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById(id) ?? []).filter((one) => one !== field)
    .map((labeller) => readableText(labeller, 200));
}

/** A whole match beats a partial one; then a control beats plain text. */
function rankByText(element: Element, fit: Fitter): number {
  const isActionable = isControl(element);
  const labels = isActionable && ("value" in element || takesText(element)) && element.localName !== "li"
    ? [
      identify(element).name,
      element.getAttribute("placeholder") ?? "",
      element.localName === "button" ? readableText(element) : "",
    ]
    : labelsFor(element);
  // A tab may say in words what its count is of.
  if (roleOf(element) === "tab") labels.push(labels[0]!.replace(/ [-–—] (\d{1,3} \D+)$/, " ($1)"));
  const best = Math.max(...labels.map(fit));
  if (best < Fit.Words) {
    const isOwnWord = (node: Node) => isText(node) && fit(node.data) >= Fit.Words;
    return isEditingHost(element) && !isSecretField(element) && [...element.childNodes].some(isOwnWord)
      ? RANKS.words
      : 0;
  }
  const bonus = isActionable ? 1 : 0;
  if (best >= Fit.Whole) {
    if (isActionable) return RANKS.whole + bonus;
    // What only looks clickable still beats a control that says more, such as a tab with a count.
    if (getComputedStyle(element).cursor === "pointer") return RANKS.whole + 0.75;
    return isInSentence(element) ? RANKS.caption : RANKS.whole;
  }
  if (!isActionable && isMeetingOfLines(element, fit)) return 0;
  if (isActionable && fit(titleOf(element)) >= Fit.Caption) return RANKS.title + bonus;
  if (best === Fit.Caption) return RANKS.caption + bonus;
  // "Save" must not press "Do not save", unless it is a line of the control's own, such as a card's title.
  const isOwnLine = element.childElementCount > 0 &&
    stringsOf(element).some((piece) => fit(piece) >= Fit.Whole && piece.includes(" "));
  return !isOwnLine && (isActionable || closest(element, hasPressListener) === element)
    ? LOOSE_RANK
    : RANKS.words + bonus;
}

/** Among controls, the end of one line and the start of the next may spell the words by chance. */
function isMeetingOfLines(block: Element, fit: Fitter): boolean {
  return block.querySelector(CONTROL_SELECTOR) !== null && fit(readableText(block)) >= Fit.Words &&
    readableLines(block).every((parts) => fit(parts.join(" ")) < Fit.Words);
}

/** Instructions stress the name of the control that they mean. */
function isInSentence(element: Element): boolean {
  return /^(b|strong|em|i|code|kbd|q)$/.test(element.localName) && !hasPressListener(element) &&
    [element.previousSibling, element.nextSibling].some((node) =>
      node instanceof Text && hasLetters(node.data)
    );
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

/** The first text of a control, if the rest stands apart from it, as a shortcut or a description does. */
export function titleOf(control: Element): string {
  const nodes = fixedTextsOf(control).flatMap(({ place }) => nodeAt(place) ?? []);
  const range = document.createRange();
  const boxOf = (node: Node) => (range.selectNodeContents(node), range.getBoundingClientRect());
  const blockOf = (node: Node) => closest(node, (one) => getComputedStyle(one).display !== "inline");
  const end = nodes.findIndex((node, position) => {
    if (!position) return false;
    const previous = nodes[position - 1]!;
    const [before, box] = [boxOf(previous), boxOf(node)];
    const gap = Math.max(box.left - before.right, before.left - box.right);
    // Text that only wraps goes on. After a line break, text in another style does not.
    const isBroken = previous.nextSibling?.nodeName === "BR" && node.parentNode !== previous.parentNode;
    const isBelow = box.top >= before.bottom - 2 && (isBroken || blockOf(node) !== blockOf(previous));
    return node.parentElement!.closest("kbd") || isBelow || gap > before.height * 0.6;
  });
  return end < 0 ? "" : nodes.slice(0, end).map((node) => node.textContent).join("");
}
