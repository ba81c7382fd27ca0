// How a page sets its values out, which tells one that is to be taken away from one that only identifies.
import { issuesSecret, weightOfName } from "../../policy/captions.ts";
import { hasHint } from "../../policy/hint-words.ts";
import type { Setting } from "../../policy/captions.ts";
import { type Layout, SHORTEST_HINTED } from "../../policy/hinted.ts";
import { SHORTEST_LONG } from "../../policy/shapes.ts";
import { untilMutation } from "./mutations.ts";
import { isElement, parentOf } from "./tree.ts";

const HEADINGS = new Set("h1 h2 h3 h4 h5 h6 label legend dt th summary".split(" "));
const ONE_VALUE = /^(?:\S+|(?:\w{4} )+\w{4})$/;
const NOTICE = /alert|flash|notice|notification|toast/i;
const BOX = "code,pre,samp,kbd,tt";
const CONTROL = "button,[role=button],a,[onclick]:not(form),i,svg";
/** How many wrappers may part a value from its copy control, and how much each may hold. */
const MOST_WRAPPERS = 3;
const MOST_CHILDREN = 4;
/** How much other text may stand beside a value in a wrapper that is named for it, and in one with its controls. */
const LONGEST_NAME = 12;
const LONGEST_REMARK = 200;

const IN_RUNNING_TEXT = {
  isLink: false,
  isOffered: false,
  isCopied: false,
  isIssued: false,
  isListed: false,
  names: "",
};

let wasIssuerPressed = false;

/** It is told of elements as the text is read, and looks at one only when a value needs it. */
export class ValueLayout implements Layout {
  #holders = new Map<string, Element>();
  #headings: Element[] = [];
  #headingTexts?: Set<string>;

  /** `changed` is what is new since the page was last read. */
  constructor(private readonly changed?: Node) {}

  noteElement(element: Element, tag: string): void {
    if (HEADINGS.has(tag)) this.#headings.push(element);
  }

  noteText(text: string, holder: Element | null): void {
    if (holder && text.length >= SHORTEST_HINTED && ONE_VALUE.test(text.trim())) {
      this.#holders.set(text.trim(), holder);
    }
  }

  isHeading(line: string): boolean {
    this.#headingTexts ??= new Set(this.#headings.map(({ textContent }) => textContent!.replace(/\s+/g, "")));
    return this.#headingTexts.has(line.replace(/\s+/g, ""));
  }

  settingOf(value: string): Setting {
    const isAddress = location.pathname.includes(value);
    const holder = this.#holders.get(value);
    if (!holder) return { ...IN_RUNNING_TEXT, isAddress };
    const controls = controlsBeside(holder, value);
    const copier = controls.find(isCopyControl);
    return {
      isAddress,
      isLink: (holder.closest("a")?.getAttribute("href") ?? "").includes(value),
      isOffered: copier !== undefined || holder.matches("input,textarea") ||
        textOfBox(holder.closest(BOX)) === value,
      isCopied: copier !== undefined || getComputedStyle(holder).userSelect === "all",
      isIssued: controls.map(nameOf).some((name) => hasHint(name, "issue") && issuesSecret(name)),
      isListed: holder.closest("li,[role=listitem],details") !== null,
      names: [holder.getAttribute("aria-label"), copier && nameOf(copier)].join(" ").trim(),
    };
  }

  isAlone(value: string): boolean {
    return this.#holders.has(value);
  }

  signsOf(value: string): number {
    const holder = this.#holders.get(value);
    if (!holder) return 0;
    const isNew = wasIssuerPressed && this.changed !== undefined &&
      (this.changed.parentNode === holder || Node.prototype.contains.call(this.changed, holder));
    return weightOfMarkup(holder, value) || (isNew ? 1 : 0);
  }
}

function weightOfMarkup(holder: Element, value: string): number {
  const own = `${holder.getAttribute("name")} ${holder.getAttribute("data-testid")}`;
  let element: Element | null = holder;
  for (let depth = 0; element && depth < MOST_WRAPPERS; depth++, element = element.parentElement) {
    // A notice that holds nothing but a long value hands it over.
    const isNotice = value.length >= SHORTEST_LONG && NOTICE.test(`${element.className} ${element.role}`);
    if (isNotice && isTight(element, value, 1)) return 2;
    const weight = weightOfNames(`${element.className} ${element.id} ${depth ? "" : own}`);
    // Highlighters call each word a token.
    if (weight && holder.localName === "span" && holder.closest("code,pre")) return 0;
    if (weight) return isTight(element, value, LONGEST_NAME) ? weight : 0;
  }
  return 0;
}

function weightOfNames(names: string): number {
  if (!/key|code|tok|pass|pwd|secret|seed|id\b|sha\b|hash/i.test(names)) return 0;
  const weights = names.split(/\s+/).map(weightOfName);
  return Math.max(0, ...weights) || Math.min(...weights);
}

/** Remembered, since a listing is asked once for each value in it. */
export const textOfBox = untilMutation((box: Element | null) => box?.textContent?.trim());

/** A form's field may shadow the property. */
const lengthOf = untilMutation((group: Element) => String(group.textContent).replace(/\s+/g, "").length);

/** Whether it holds no more than that many characters beside the value. */
function isTight(group: Element, value: string, most: number): boolean {
  return group.childElementCount <= MOST_CHILDREN && lengthOf(group) <= value.length + most;
}

/** Nearest first. */
function controlsBeside(holder: Element, value: string): Element[] {
  const controls = new Set(holder.matches(CONTROL) ? [holder] : []);
  let group: Node | undefined = holder;
  for (let depth = 0; depth <= MOST_WRAPPERS && group; depth++, group = parentOf(group)) {
    if (!isElement(group)) continue;
    if (!isTight(group, value, LONGEST_REMARK)) break;
    for (const control of Element.prototype.querySelectorAll.call(group, CONTROL)) controls.add(control);
  }
  return [...controls];
}

/** An icon has no name, but its markup says what it is. */
function isCopyControl(control: Element): boolean {
  return hasHint(nameOf(control), "copy") || /copy(?!right)|clipboard/i.test(control.outerHTML);
}

/** The name is taken now, since a button often changes it once pressed. */
export function notePress(target: Element | undefined): void {
  const control = target?.closest(
    "button,[role=button],[role=menuitem],a,input[type=submit],input[type=button]",
  );
  wasIssuerPressed = control != null &&
    issuesSecret(nameOf(control) || (control.getAttribute("value") ?? ""));
}

function nameOf(control: Element): string {
  return (control.getAttribute("aria-label") || control.getAttribute("title") || control.textContent!).trim();
}
