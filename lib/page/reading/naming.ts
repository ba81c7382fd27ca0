// What an element could be called in a flow. The server tries each, and keeps one that picks it alone.
import { identify } from "../dom/describe.ts";
import { labelsOf } from "../dom/labels.ts";
import { isControl, roleOf, takesText } from "../dom/roles.ts";
import { asShown } from "../dom/secrets.ts";
import { closest, elementAt, hasPressListener } from "../dom/tree.ts";
import { isInSiteBar } from "../identity/context.ts";
import { elementOf, handleOf } from "../identity/handles.ts";
import { flatRowTexts } from "../identity/flat-rows.ts";
import { ancestorAt, rowPositionOf, siblingsOf } from "../identity/rows.ts";
import { fixedTextsOf, nodeAt, stringsOf } from "../identity/texts.ts";
import type { Point } from "../protocol.ts";
import { labellersOf, titleOf } from "./ranks.ts";
import { readableText } from "./search.ts";
import { isShown } from "./targets.ts";
import { captionsOf, surroundingsOf } from "./surroundings.ts";

export interface Names {
  /** For `text` and for `label`, best first. Neither holds a field's value. */
  text: string[];
  label: string[];
}

export interface Surroundings {
  row: string[];
  section: string[];
  /** By attributes that authors choose, never by position. */
  selectors: string[];
}

const LONGEST_NAME = 300;
/** Where on one of these the press lands makes no difference. */
const PRESSED_WHOLE = /^(button|link|checkbox|radio|switch|tab|menuitem\w*|option)$/;

export function namesOf(handle: number): Names {
  const element = elementOf(handle);
  const attribute = (name: string) => element.getAttribute(name) ?? "";
  const { name } = identify(element);
  const isField = takesText(element) || element.matches("input,select,textarea");
  const content = isField ? "" : readableText(element, LONGEST_NAME + 1);
  const title = !isField && isControl(element) ? titleOf(element) : "";
  const labels = [...labelsOf(element).map((label) => stringsOf(label)[0] ?? ""), ...labellersOf(element)];
  return {
    text: tidy([
      isField ? "" : withoutBadge(element, content),
      name,
      content,
      attribute("placeholder"),
      attribute("aria-label"),
      attribute("title"),
      title,
    ]),
    label: tidy([
      name,
      ...labels,
      attribute("placeholder"),
      ...isControl(element) ? captionsOf(element) : [],
    ]),
  };
}

export function surroundingsFor(handle: number): Surroundings {
  const element = elementOf(handle);
  const selectors = ["name", "id", "aria-label", "title", "type"].flatMap((name) => {
    const value = element.getAttribute(name);
    // A number in an attribute is often a position, or made anew with each load.
    const isChosen = value && !/[\d"\\\n]/.test(value) && (name !== "type" || value === "file");
    return isChosen ? `${element.localName}[${name}="${value}"]` : [];
  });
  return { row: tidy(rowTexts(element)), section: tidy(surroundingsOf(element).flat()), selectors };
}

/** The same as a target: `found` is the element, or plain content inside it that holds all of its text. */
export function areSame(handle: number, found: number): boolean {
  const [inner, element] = [elementOf(found), elementOf(handle)];
  const takesPress = (one: Element) => one === element || isControl(one) || hasPressListener(one);
  return inner === element ||
    closest(inner, takesPress) === element &&
      readableText(inner, LONGEST_NAME) === readableText(element, LONGEST_NAME);
}

export function controlAt(point: Point): number | undefined {
  const hit = elementAt(point);
  const control = hit && closest(hit, (one) => isControl(one));
  return control && hit.localName !== "canvas" && PRESSED_WHOLE.test(roleOf(control))
    ? handleOf(control)
    : undefined;
}

/** A number on a background of its own is a count, which changes with the data. Empty if there is none. */
function withoutBadge(element: Element, content: string): string {
  const badge = element.querySelectorAll("*").values().take(20).find((inner) =>
    /^\s*\d[\d.,]*[k+]?\s*$/.test(inner.textContent) &&
    getComputedStyle(inner).backgroundColor !== "rgba(0, 0, 0, 0)"
  );
  const count = badge?.textContent.trim();
  return count && content.trim().endsWith(count) ? content.trim().slice(0, -count.length) : "";
}

/** What tells the element's row from the others. Links count, since one is often the row's title. */
function rowTexts(element: Element): string[] {
  const { row: steps, flat } = rowPositionOf(element);
  const row = ancestorAt(element, steps);
  if (isInSiteBar(element) || !(flat || row)) return [];
  const elsewhere = new Set((row ? siblingsOf(row) : []).flatMap(stringsOf));
  const texts = (flat ? flatRowTexts(element, flat) : fixedTextsOf(row!)).flatMap(({ text, place }) => {
    const node = nodeAt(place);
    const holder = node instanceof Element ? node : node?.parentElement;
    if (!holder || !isShown(holder) || elsewhere.has(text)) return [];
    const control = closest(holder, (one) => one === row || isControl(one));
    const isLink = control !== undefined && roleOf(control) === "link";
    return control && control !== row && !isLink ? [] : { text, isLink };
  });
  // With no other row to compare, a link may be an action that every row has.
  if (!elsewhere.size) texts.sort((a, b) => Number(a.isLink) - Number(b.isLink));
  return texts.map(({ text }) => text);
}

function tidy(texts: string[]): string[] {
  const shown = texts.map((text) => asShown(text).replace(/\s+/g, " ").trim());
  return [...new Set(shown)].filter((text) =>
    text && text.length <= LONGEST_NAME && !text.includes("[redacted")
  );
}
