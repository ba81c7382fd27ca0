// How well one element fits a target's words.
import { Fit } from "../../loop/match.ts";
import { hasLetters } from "../../loop/words.ts";
import { isChooser, shownValues } from "../acting/choosers.ts";
import { radiosIn } from "../acting/radio-groups.ts";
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
import { closest, hasPressListener, isText, lineage } from "../dom/tree.ts";
import { surfaceOf } from "../editors/surface.ts";
import { fixedTextsOf, nodeAt, stringsOf } from "../identity/texts.ts";
import { LOOSE_RANK } from "../protocol.ts";
import { labelsFor } from "./find.ts";
import { readableLines, readableText } from "./search.ts";
import { captionsOf, headingsOver } from "./surroundings.ts";

type Fitter = (label: string) => Fit;

/** A control ranks one above plain text that fits as well. */
export const RANKS = { words: 2, caption: 4, shown: 4.5, title: 5.5, whole: 6 };
/** In words. */
const SHORTEST_OPENING = 4;
const LONGEST_OPENING = 20;
const EITHER = /^(.+?)(?: (?:or|oder|ou|o|или|\/) |または|或)(\S+(?: \S+)?)$/iu;

/** A name that the page gives beats a text that merely stands beside the field. */
export function rankByLabel(field: Element, fit: Fitter): number {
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
export function rankByText(element: Element, fit: Fitter): number {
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

export function isGroupField(element: Element): boolean {
  return radiosIn(element).length > 0 || segmentsOf(element).length > 0;
}
