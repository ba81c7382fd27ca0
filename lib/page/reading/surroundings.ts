// The texts that `near` and `label` go by: those around an element, without those of other rows.
import { columnHeaderOf } from "../dom/clues.ts";
import { type Control, describe, identify } from "../dom/describe.ts";
import { forNow } from "../dom/mutations.ts";
import { accessibleName } from "../dom/names.ts";
import { CONTROL_SELECTOR, DIALOG_ROLES, isControl, roleOf } from "../dom/roles.ts";
import { asShown } from "../dom/secrets.ts";
import { closest, contains, lineage, matches, parentOf } from "../dom/tree.ts";
import { flatRowNodes, namesakesOf } from "../identity/flat-rows.ts";
import { ancestorAt, isAlike, rowPositionOf } from "../identity/rows.ts";
import { sectionOf } from "../identity/sections.ts";
import { fixedTextsOf } from "../identity/texts.ts";
import { readableText } from "./search.ts";
import { isShown } from "./targets.ts";
import { ViewWriter } from "./view-writer.ts";
import { Walk } from "./walk.ts";

const MOST_CHARS = 4_000;
const MOST_STEPS = 8;
/** A block with more texts than this is a part of the page, not a card. */
const MOST_CARD_TEXTS = 30;
const ROWS = "tr,li,article,[role=row],[role=listitem],[role=treeitem],[role=option]";
const HEADINGS = "h1,h2,h3,h4,h5,h6,[role=heading]";
const FIELDS = "input:not([type=hidden]),select,textarea,[role=combobox],[role=slider],[contenteditable]";

/** From the inside out: the element's row or card, its nearest title, and the titles further out. */
export function surroundingsOf(element: Element): string[][] {
  const { row: rowSteps, outer: outerSteps, flat, isInList } = rowPositionOf(element);
  const block = ancestorAt(element, rowSteps) ?? closest(element, (one) => roleOf(one) === "row");
  const row = block && isInList === false && fixedTextsOf(block).length > MOST_CARD_TEXTS ? undefined : block;
  const outer = ancestorAt(element, outerSteps);
  const own = row
    ? withLabels(textsIn(row, new Set(nestedRows(row, element)), element), row)
    : flat
    ? flatRowNodes(element, flat).filter((node) =>
      isShown(node.parentElement!) && !isNamesakes(node, element)
    )
      .map(({ data }) => data)
    : [];
  const card = row || flat ? [] : cardTexts(element);
  const [title = [], ...further] = titlesAbove(element);
  return [
    withBareTexts([...own, ...card[0] ?? [], accessibleName(element), valueOf(element)]),
    [...title, ...card.slice(1).flat(), ...outer ? textsIn(outer).slice(0, 1) : []],
    [...further.flat(), ...row ? captionsInBar(row, element) : []],
  ].map((texts) => texts.map(asShown)).concat(ownerOfMenu(element));
}

/** Whether the text shares a block with a like control, and not with this one. */
function isNamesakes(text: Text, element: Element): boolean {
  const block = lineage(text.parentElement!).toArray().findLast((one) => !contains(one, element));
  return block !== undefined && namesakesOf(element).some((other) => contains(block, other));
}

/** The row that an open menu belongs to, as a level of its own. */
function ownerOfMenu(element: Element): string[][] {
  const menu = roleOf(element).startsWith("menuitem") && closest(element, (one) => roleOf(one) === "menu");
  const opener = menu && closest(menu, (one) => one.ariaExpanded === "true");
  return opener && opener !== element ? surroundingsOf(opener).slice(0, 1) : [];
}

/** In a bar or menu each row is only a control, so its neighbours say which bar is meant. */
function captionsInBar(row: Element, element: Element): string[] {
  const captionOf = (item: Element) => {
    const [control, second] = item.querySelectorAll(CONTROL_SELECTOR);
    return !second && control?.textContent.trim() === item.textContent.trim()
      ? control.textContent
      : undefined;
  };
  const items = captionOf(row) === element.textContent
    ? [...row.parentElement?.children ?? []].slice(0, MOST_CARD_TEXTS)
    : [];
  return items.flatMap((item) => isShown(item) && captionOf(item) || []);
}

/** A label names its row, though a description may run on in its line. */
function withLabels(texts: string[], row: Element): string[] {
  const labels = row.querySelectorAll("label").values().take(MOST_STEPS).map((label) =>
    readableText(label, 200)
  );
  return [...texts, ...labels.filter((label) => label && texts.some((text) => text.startsWith(label)))];
}

/** In "Oak [edit]" the link leaves the text "Oak [", so "Oak" is added as a text of its own. */
function withBareTexts(texts: string[]): string[] {
  const bare = texts.map((text) => text.replace(/^[\])] ?| ?[[(]$/g, ""));
  return [...texts, ...bare.filter((text, position) => text && text !== texts[position])];
}

function nestedRows(row: Element, element: Element): Element[] {
  const holders = new Set(lineage(element));
  return [...row.querySelectorAll(ROWS)].filter((inner) =>
    !holders.has(inner) &&
    // A table's rows that have controls are records of their own, also for a bar of actions in the same form.
    (inner.localName === row.localName
      ? inner.querySelector(element.localName)
      : inner.localName === "tr" && inner.querySelector("a[href],button,input"))
  );
}

function valueOf(element: Element): string {
  return isControl(element) && describe(element).value || "";
}

/** A field in another cell is no namesake: its value may be what the row is called. */
const cellOf = (element?: Element) => element?.closest("td,th,[role=cell],[role=gridcell],[role=rowheader]");

/** The texts of a block as a view shows them. The value of a namesake of `subject` speaks only for that namesake. */
function textsIn(block: Element, omit?: Set<Element>, subject?: Element): string[] {
  const walk = new Walk([block], new ViewWriter(), { omit });
  walk.advance(MOST_CHARS);
  const { role, name } = subject ? identify(subject) : {};
  const isNamesake = (part: string | Control) =>
    typeof part !== "string" && name && part.name === name && part.role === role &&
    part.element !== subject &&
    cellOf(part.element) === cellOf(subject);
  const parts = walk.take().flatMap(({ parts }) => parts).filter((part) => !isNamesake(part));
  return [
    ...parts.flatMap((part) =>
      typeof part === "string" ? part.split("|") : [part.name ?? "", part.value ?? ""]
    ),
    ...parts.flatMap((part) => typeof part !== "string" && part.element ? cellsOf(part.element) : []),
  ].map((text) => text.trim()).filter(Boolean);
}

/** A view runs a control's cells together as one name. Each still counts as a text, as it does in any other row. */
function cellsOf(control: Element): string[] {
  if (matches(control, FIELDS)) return [];
  const cells = control.querySelectorAll("*").values().take(MOST_CARD_TEXTS).filter((one) =>
    one.parentElement!.childNodes.length > 1 && getComputedStyle(one).display !== "inline" && isShown(one)
  );
  return cells.map((cell) => readableText(cell, 200)).toArray();
}

/** What each block around the element adds, as far as the page's own parts. Blocks like its own are other records. */
function cardTexts(element: Element): string[][] {
  const levels: string[][] = [];
  for (const inner of lineage(element).take(MOST_STEPS)) {
    const block = parentOf(inner);
    if (!block || block === document.body || /^(main|navigation)$/.test(roleOf(block))) break;
    const hasOwnText = levels.length > 0;
    const children = [...block.children];
    const from = children.indexOf(inner);
    // A heading further down begins another section.
    const end = children.findIndex((other, position) => position > from && matches(other, HEADINGS));
    const isOtherSection = (position: number) => end >= 0 && position >= end && hasOwnText;
    const others = children.filter((other, position) =>
      other === inner || isOtherSection(position) ||
      (hasOwnText && (matches(other, ROWS) || isAlike(inner, other)))
    );
    const texts = textsIn(block, new Set([...others, ...block.querySelectorAll(ROWS)]), element);
    if (texts.length > MOST_CARD_TEXTS) break;
    if (texts.length) levels.push(texts);
    if (DIALOG_ROLES.has(roleOf(block))) break;
  }
  return levels;
}

const headingText = forNow((heading: Element) => readableText(heading, 300));

const levelOf = (heading: Element) =>
  Number(heading.ariaLevel ?? /^h(\d)$/.exec(heading.localName)?.[1] ?? 2);

/** Headings and the names of groups, the nearest first. */
function titlesAbove(element: Element): string[][] {
  const titles: string[][] = [];
  const own = closest(element, (one) => one !== element && matches(one, HEADINGS));
  let section = sectionOf(own ?? element);
  for (const block of lineage(element).drop(1)) {
    const here = matches(block, "[aria-label],[aria-labelledby]") ? [accessibleName(block, false)] : [];
    if (block === own) here.push(headingText(own));
    if (block === section?.owner) {
      const heading = section.heading ?? block.querySelector(HEADINGS);
      // A control in a heading begins a section, so the heading before it is another section's.
      if (heading && !(own && levelOf(heading) >= levelOf(own))) here.push(headingText(heading));
      section = section.isDialog ? undefined : sectionOf(block);
    }
    if (here.length) titles.push(here);
  }
  return titles;
}

/** What a person reads as the label of a field that the page has not tied to one. */
export function captionsOf(field: Element): string[] {
  const isTicked = matches(field, "[type=checkbox],[type=radio],[role=checkbox],[role=radio],[role=switch]");
  return [
    columnHeaderOf(field),
    (isTicked && textBeside(field, "nextSibling")) || textBeside(field, "previousSibling"),
  ];
}

/** The header of the row and the legend of the group in which this is the only field. */
export function headingsOver(field: Element): string[] {
  return [field.closest("tr"), field.closest("fieldset")].flatMap((block) => {
    const heading = block?.querySelector(":scope > th, :scope > legend");
    const isAlone = heading && [...block!.querySelectorAll(FIELDS)].every((one) => one === field);
    return isAlone ? asShown(readableText(heading, 200)) : [];
  });
}

/** The nearest text on one side, unless another field stands before it. */
function textBeside(field: Element, side: "previousSibling" | "nextSibling"): string {
  for (const block of lineage(field).take(5)) {
    if (block === document.body || matches(block, "tr,li,form,fieldset")) break;
    for (let node = block[side]; node; node = node[side]) {
      if (node instanceof Element) {
        if (side === "nextSibling" && node.localName === "br") return "";
        if ([node, ...node.querySelectorAll(FIELDS)].some((one) => matches(one, FIELDS) && isShown(one))) {
          return "";
        }
        if (node instanceof HTMLLabelElement && node.control && isShown(node.control)) return "";
      }
      const text = node instanceof Element ? readableText(node, 200) : node instanceof Text ? node.data : "";
      if (/[\p{L}\p{N}]/u.test(text)) return asShown(text);
    }
  }
  return "";
}
