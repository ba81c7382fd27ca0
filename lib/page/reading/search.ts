import { escapePattern } from "../../core/text.ts";
import { comparable, type Fit, fitter } from "../../loop/match.ts";
import { REDACTED } from "../../policy/redaction.ts";
import { controlOf } from "../dom/labels.ts";
import { accessibleName } from "../dom/names.ts";
import { isControl, isEditingHost, isListBox, isNativeField } from "../dom/roles.ts";
import { asShown, isSecretField } from "../dom/secrets.ts";
import { allRoots, isElement, isText, lineage, matches, queryAll, standingQuery } from "../dom/tree.ts";
import { Refusal } from "../protocol.ts";
import { ProseWriter } from "./prose-writer.ts";
import { Walk } from "./walk.ts";

const NAMING_ATTRIBUTES = ["aria-label", "title", "alt", "placeholder", "value"];
/** Or an escape, which is passed over. */
const ATTRIBUTE_TEST = /\\.|\[(?:\*?\|)?([\w-]+)[~|^$*]?="(?:[^"\\]|\\.)*"(?: [is])?\]/g;
const LOOSE: Record<string, string> = {
  " ": "\\s*",
  "'": "['‘’]",
  '"': '["“”]',
  "-": "[-‐-―−]",
  ".": "(?:\\.|…|(?<=…))",
};

/** Finds the text in raw markup, where spacing and typography differ from what was typed. */
export function loosePattern(text: string): RegExp {
  const letters = [...comparable(text)].map((letter) =>
    LOOSE[letter] ??
      (/[\w]/.test(letter) ? letter : `(?:${[letter, letter.normalize("NFD")].map(escapePattern).join("|")})`)
  );
  return new RegExp(`${escapePattern(text.trim())}|${letters.join("[\\u00AD\\u200B]?")}`, "iu");
}

/** How well a label answers to the text, once its secrets are out. */
export function shownFitter(text: string): (label: string) => Fit {
  const fit = fitter(text);
  return (label) => fit(label) && fit(asShown(label));
}

/** Controls and smallest elements whose markup holds the text. They may yet be hidden. Each comes once. */
export function* mentions(pattern: RegExp): Generator<Element> {
  const given = new Set<Element>();
  for (const holder of holdersOf(pattern)) {
    for (const subject of subjectsOf(holder)) {
      if (!given.has(subject)) yield subject;
      given.add(subject);
    }
  }
  // A name that is put together from several elements stands in none of them.
  if (!given.size) yield* namedByParts().filter((one) => isControl(one) && pattern.test(accessibleName(one)));
}

const namedByParts = standingQuery("[aria-labelledby*=' ']");

export function* holdersOf(pattern: RegExp): Generator<Element> {
  for (const root of allRoots()) {
    const top = root === document ? document.body ?? document.documentElement : root;
    const pending: Node[] = [top];
    while (pending.length) {
      const parent = pending.pop()!;
      const inner: Node[] = [];
      let isOwn = false;
      // Wrappers nest deep around a page's content, and each would copy all its text again.
      const isWrapped = parent !== top && wrapsOneElement(parent);

      for (let child = parent.firstChild; child; child = child.nextSibling) {
        if (isText(child)) isOwn ||= pattern.test(child.data);
        else if (isElement(child) && (isWrapped || pattern.test(child.textContent!))) inner.push(child);
      }
      if (isOwn || (!inner.length && pattern.test(parent.textContent!))) {
        yield isElement(parent) ? parent : (parent as ShadowRoot).host;
      }
      for (const child of inner.reverse()) {
        if (!/^(script|style)$/.test((child as Element).localName)) pending.push(child);
      }
    }
  }
  for (const element of namedByAttribute()) {
    if (NAMING_ATTRIBUTES.some((name) => pattern.test(element.getAttribute(name) ?? ""))) yield element;
  }
}

function wrapsOneElement(parent: Node): boolean {
  return (parent as Element).childElementCount === 1 &&
    [...parent.childNodes].every((child) => !isText(child) || !child.data.trim());
}

const namedByAttribute = standingQuery(NAMING_ATTRIBUTES.map((name) => `[${name}]`).join());

/** Text inside a control or its label speaks for the control. */
function subjectsOf(holder: Element): Element[] {
  const slotted = holder.shadowRoot?.querySelector("button,a[href],input,[role]");
  if (slotted && !isControl(holder) && isControl(slotted)) return [slotted, holder];
  for (const element of lineage(holder).take(8)) {
    if (element instanceof HTMLOptionElement && isListBox(element.closest("select"))) return [element];
    if (isControl(element) && element.localName !== "option") {
      if (element.textContent!.length > 150 && !isNativeField(element)) return [holder];
      if (holder !== element && isEditingHost(element) && !isSecretField(element)) return [element, holder];
      // An icon with a name of its own, such as the cross on a tab, does something else than its control.
      const isIcon = holder !== element && matches(holder, "[title],[aria-label]") &&
        !holder.textContent!.trim();
      return isIcon && element.textContent!.trim() ? [element, holder] : [element];
    }
    const labelled = controlOf(element);
    if (labelled) return [labelled, holder];
  }
  const id = lineage(holder).take(3).find((one) =>
    one.hasAttribute("id") && one.textContent!.trim() === holder.textContent!.trim()
  )
    ?.getAttribute("id");
  const named = id
    ? (holder.getRootNode() as ParentNode).querySelectorAll(`[aria-labelledby~="${CSS.escape(id)}"]`)
    : [];
  return [...[...named].filter((element) => isControl(element)), holder];
}

/** The text that a person can read in an element, on one line. */
export function readableText(element: Element, chars?: number): string {
  return readableLines(element, chars).flat().join(" ");
}

export function readableLines(element: Element, chars = 100_000): string[][] {
  const walk = new Walk([element], new ProseWriter());
  walk.advance(chars);
  return walk.take().map((line) => line.parts.filter((part) => typeof part === "string"));
}

export function select(selector: string): Element[] {
  // Matching on part of a value would spell out a secret one letter at a time.
  if (/\\|\[[\s*|]*value\s*[\^$*~|]=/i.test(selector.replace(/\\[^\da-z]|\\3\d ?|"[^"]*"|'[^']*'/gi, ""))) {
    throw new Refusal(
      "invalid_arguments",
      "selector may not match on part of a value or spell letters as escapes.",
    );
  }
  try {
    return queryAll(asForShownAttributes(selector));
  } catch {
    throw new Refusal(
      "invalid_arguments",
      "selector is not valid CSS. To go by an element's words, use text.",
    );
  }
}

/** Pages keep their tokens where no reply shows them. */
function holdsSecret(element: Element, attribute: string): boolean {
  return /^(value|content)$/.test(attribute)
    ? isSecretField(element) || matches(element, "meta,[type=hidden]")
    : /^data-.*(?:token|secret|password|csrf)$/.test(attribute);
}

/** Makes each test of an attribute's value go by what a reply would show of it, so that it cannot try a guess. */
function asForShownAttributes(selector: string): string {
  if (!selector.includes("=")) return selector;
  // The browser's own spelling has no comments, and one kind of quotes.
  const sheet = new CSSStyleSheet();
  const { selectorText } = sheet.cssRules[sheet.insertRule(`${selector}{}`)] as CSSStyleRule;
  return selectorText.replace(ATTRIBUTE_TEST, (test, name?: string) => {
    if (!name) return test;
    const stand = document.createElement("p");
    const [raw, shownToMatch] = [new Set<string>(), new Set<string>()];
    for (const element of queryAll(`[${name}]`)) {
      const value = element.getAttribute(name) ?? "";
      const shown = value && holdsSecret(element, name) ? REDACTED : asShown(value);
      if (shown === value || !shown.includes("[redacted")) continue;
      stand.setAttribute(name, shown);
      const exactly = `[${name}="${CSS.escape(value)}"]`;
      raw.add(exactly);
      if (stand.matches(test)) shownToMatch.add(exactly);
    }
    return raw.size ? `:is(${[`${test}:not(${[...raw]})`, ...shownToMatch]})` : test;
  });
}
