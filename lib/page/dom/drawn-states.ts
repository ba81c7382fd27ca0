// States that a page shows only by how it draws a control beside its like.
import { hasLetters } from "../../loop/words.ts";
import { iconNameOf } from "./clues.ts";
import { untilMutation } from "./mutations.ts";
import { generatedText } from "./pseudo-text.ts";
import { roleOf } from "./roles.ts";
import { focusedElement, isText, matches } from "./tree.ts";

const MOST_PEERS = 200;
const IN_SETS = new Set(["option", "menuitem", "tab", "treeitem", "button", "link", "clickable"]);
/** What a page changes to restyle one control of a set. */
const MARKUP = ["class", "style", "data-state"];
const STATED = "[aria-selected=true],[aria-current]:not([aria-current=false]),[aria-pressed],[aria-checked]";
const TICK_ICON = /(^|[:-])(check|checkmark|tick)(2|-lg|-line|-?outlined)?$/i;
const TICK_SIGN = /[✓✔☑]/;

export function drawnStateOf(element: Element, role: string): string | undefined {
  if (element.id && focusedElement()?.getAttribute("aria-activedescendant") === element.id) {
    return element.ariaSelected === "true" ? undefined : "highlighted";
  }
  if (!IN_SETS.has(role)) return undefined;
  const unit = unitOf(element);
  const list = unit.parentElement;
  if (!list || unit.localName === "td" || followsWords(element) || holdsProse(list)) return undefined;
  const usual = (isMarkedUp(element) || isMarkedUp(unit)) && oddOnesIn(list).get(unit);
  const mayBeTicked = role === "link" ? oddOnesIn(list).size > 0 : role !== "button" && role !== "tab";
  if (mayBeTicked && isTicked(element, unit, list, Boolean(usual))) return "checked";
  if (!usual || !standsOut(element, unit, usual, role)) return undefined;
  return role === "tab" ? "selected" : "highlighted";
}

/** Links in a sentence are no set of choices. */
const holdsProse = untilMutation((block: Element) => {
  for (let node = block.firstChild; node; node = node.nextSibling) {
    if (isText(node) && hasLetters(node.data)) return true;
  }
  return false;
});

/** The quick way to tell most of them. */
function followsWords({ previousSibling }: Element): boolean {
  return previousSibling !== null && isText(previousSibling) && hasLetters(previousSibling.data);
}

function isMarkedUp(element: Element): boolean {
  return MARKUP.some((name) => element.hasAttribute(name));
}

/** The element, or the list item that holds only it. */
function unitOf(element: Element): Element {
  const parent = element.parentElement;
  return parent?.firstElementChild === element && !element.nextElementSibling ? parent : element;
}

/** For each child that is marked up unlike the usual ones, one of those. It asks for no styles. */
const oddOnesIn = untilMutation((list: Element): Map<Element, Element> => {
  const odd = new Map<Element, Element>();
  if (list.childElementCount < 2 || list.childElementCount > MOST_PEERS) return odd;
  for (const peers of Map.groupBy(elementsIn(list), (child) => child.localName).values()) {
    const [usual, ...others] = [...Map.groupBy(peers, markupOf).values()].sort((a, b) =>
      b.length - a.length || markupOf(a[0]!).length - markupOf(b[0]!).length
    );
    for (const one of others.flat()) {
      // Where no kind prevails, the marked one has all the classes of the plainest, and more.
      const isMarked = usual!.length * 2 > peers.length ||
        [...usual![0]!.classList].every((name) => one.classList.contains(name));
      if (isMarked) odd.set(one, usual!.find((peer) => !matches(peer, ":hover,:focus-within")) ?? usual![0]!);
    }
  }
  // Where most differ from each other, as swatches do, none stands out.
  if (odd.size > 2 && odd.size * 2 > list.childElementCount) odd.clear();
  // A set that tells its own state needs no guess.
  const isStated = (peer: Element) => partsOf(peer).some((part) => matches(part, STATED));
  if (odd.size && Iterator.from(elementsIn(list)).some(isStated)) odd.clear();
  return odd;
});

/** A form's field can shadow any property of the form. */
function elementsIn(list: Element): HTMLCollection {
  return Reflect.get(Element.prototype, "children", list);
}

function partsOf(unit: Element): Element[] {
  const only = unit.firstElementChild;
  return only && !only.nextElementSibling &&
      (/^(a|button)$/.test(only.localName) || only.hasAttribute("role"))
    ? [unit, only]
    : [unit];
}

function markupOf(unit: Element): string {
  let markup = "";
  for (const part of partsOf(unit)) {
    markup += "|";
    for (const name of part.hasAttributes() ? MARKUP : []) markup += part.getAttribute(name) ?? "";
  }
  return markup;
}

const verdicts = new WeakMap<Element, { markup: string; isSo: boolean }>();

function standsOut(element: Element, unit: Element, usual: Element, role: string): boolean {
  const [own, other] = [partsOf(unit), partsOf(usual)];
  const counterpart = other[own.indexOf(element)];
  if (own.length !== other.length || !counterpart || roleOf(counterpart) !== roleOf(element)) return false;
  if (
    matches(element, ":disabled,[aria-disabled=true],[aria-expanded=true]") || !counterpart.checkVisibility()
  ) return false;
  if (role !== "tab" && !isOneOfASet(element, unit, counterpart, role)) return false;
  // The pointer and the focus restyle a control too, so what was seen without them stands.
  const markup = markupOf(unit) + markupOf(usual);
  const known = verdicts.get(unit);
  if (known?.markup === markup && [unit, usual].some((one) => matches(one, ":hover,:focus-within"))) {
    return known.isSo;
  }
  const isSo = own.some((part, position) =>
    emphasisOf(part) > emphasisOf(other[position]!) ||
    isFilledUnlike(part, other[position]!) ||
    (role === "tab" && getComputedStyle(part).color !== getComputedStyle(other[position]!).color)
  );
  if (isSo || !unit.getAnimations({ subtree: true }).length) verdicts.set(unit, { markup, isSo });
  return isSo;
}

/** A form's main button is drawn unlike its neighbours too, but is wide and stands apart from them, or submits. */
function isOneOfASet(element: Element, unit: Element, counterpart: Element, role: string): boolean {
  const [own, other] = [element.getBoundingClientRect(), counterpart.getBoundingClientRect()];
  if (Math.abs(own.height - other.height) > other.height / 3) return false;
  if (role === "clickable") {
    return getComputedStyle(element).cursor === getComputedStyle(counterpart).cursor &&
      !element.textContent.trim() === !counterpart.textContent.trim();
  }
  if (role !== "button" && role !== "link") return true;
  if ((element as HTMLButtonElement).form && (element as HTMLButtonElement).type === "submit") return false;
  const gap = Math.max(
    own.left - other.right,
    other.left - own.right,
    own.top - other.bottom,
    other.top - own.bottom,
  );
  return unit.parentElement!.childElementCount > 2 || gap < 3 || Math.max(own.width, other.width) < 48;
}

/** Bold type, a bar along an edge, or a ring. */
function emphasisOf(element: Element): number {
  const style = getComputedStyle(element);
  const bar = (width: string, colour: string) => colour.endsWith(", 0)") ? 0 : parseFloat(width);
  return Number(style.fontWeight) / 100 + Number(style.boxShadow !== "none") +
    bar(style.borderBottomWidth, style.borderBottomColor) + bar(style.borderLeftWidth, style.borderLeftColor);
}

/** Swatches differ by their fill as well, so it counts only where something is drawn on it. */
function isFilledUnlike(element: Element, usual: Element): boolean {
  const fill = getComputedStyle(element).backgroundColor;
  return !fill.endsWith(", 0)") && fill !== getComputedStyle(usual).backgroundColor &&
    (element.hasChildNodes() || getComputedStyle(usual).backgroundColor.endsWith(", 0)"));
}

/** A tick is a state where the other entries have none, or a hidden one. Among other icons it is just an icon. */
function isTicked(element: Element, unit: Element, list: Element, isOdd: boolean): boolean {
  const icons = iconsOf(element);
  if (!icons.length && !isOdd) return false;
  const hasTick =
    icons.some((icon) =>
      isTick(icon) && icon.checkVisibility({ visibilityProperty: true, opacityProperty: true })
    ) || (isOdd &&
      [element, ...icons].some((part) =>
        TICK_SIGN.test(generatedText(part, "::before") + generatedText(part, "::after"))
      ));
  if (!hasTick || !element.textContent.trim()) return false;
  const peers = Iterator.from(elementsIn(list)).take(MOST_PEERS)
    .filter((peer) => peer !== unit && peer.localName === unit.localName && peer.textContent.trim())
    .toArray();
  return (peers.length > 0 || element.closest("[role=option],[role=listbox]") !== null) &&
    peers.map(iconsOf).every((others) => others.some(isTick) || !others.some(iconNameOf));
}

function iconsOf(element: Element): Element[] {
  return element.firstElementChild ? [...element.querySelectorAll("svg,i:empty,span:empty")].slice(0, 4) : [];
}

function isTick(icon: Element): boolean {
  return TICK_ICON.test(iconNameOf(icon) ?? icon.getAttribute("data-testid")?.replace(/Icon$/, "") ?? "");
}
