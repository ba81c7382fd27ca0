// Effects that a view's text does not hold: a colour, a mark, a position or a drawing.
import type { Origin } from "../../loop/evidence.ts";
import { parseColour } from "../dom/colours.ts";
import { closest, contains, isElement, lineage, matches, parentOf } from "../dom/tree.ts";

export interface Restyling {
  element: Element;
  /** noracu's own words for what differs. */
  how: string;
  origin: Origin;
}

/** Style properties, with the word that a reply uses for each. */
const WATCHED = new Map(Object.entries({
  "color": "color",
  "background-color": "background",
  "background-image": "picture",
  "fill": "fill",
  "border-top-color": "border",
  "border-top-width": "border",
  "outline-style": "outline",
  "box-shadow": "shadow",
  "opacity": "opacity",
  "visibility": "visibility",
  "display": "visibility",
  "font-weight": "weight",
  "text-decoration-line": "line",
  "transform": "position",
  "left": "position",
  "top": "position",
}));
const PROPERTIES = [...WATCHED.keys()];
const SIZES = new Map([["width", "size"], ["height", "size"], ["translate", "position"], [
  "margin-left",
  "position",
]]);
const DRAWING_ATTRIBUTES = /^(src|href|d|points|transform|c?[xy][12]?|r|fill|stroke)$/;
/** Reading styles costs time, so only a block of this many elements around the target is sampled. */
const MOST_SAMPLED = 80;
const MOST_NOTED = 200;
const THUMBNAIL = 128;

export class Appearance {
  #styles = new Map<Element, string[]>();
  #painted = new Set<Element>();
  #focused = new Set<Element>();
  /** For each element that the action restyled, the earlier values of its attributes. */
  #attributes = new Map<Element, Map<string, string | null>>();
  #added = new Set<Element>();
  #removed = new Map<Element, Element>();
  #canvases = new Map<HTMLCanvasElement, { before?: string; origin: Origin }>();

  sample(target: Element): void {
    const isSmall = (block: Element) => !block.getElementsByTagName("*")[MOST_SAMPLED];
    const around = lineage(target).toArray().filter((one) => one !== document.documentElement);
    const block = around.findLast(isSmall) ?? target;
    const inside = Iterator.from(block.getElementsByTagName("*")).take(MOST_SAMPLED);
    this.#read([...around.slice(0, around.indexOf(block) + 2), ...inside]);
  }

  /** Call as the button comes up: the press has moved the focus, and a focus ring is no effect. */
  resample(focused: (Element | undefined)[]): void {
    const hasFocusStyle = (element: Element) =>
      focused.some((one) => one && (contains(one, element) || contains(element, one)));
    const isRestyled = (element: Element) =>
      lineage(element).take(3).some((one) => one !== document.body && this.#attributes.has(one));
    this.#read([...this.#styles.keys()].filter((element) => !isRestyled(element) || hasFocusStyle(element)));
  }

  /** For a mutation that was traced to the action. */
  note({ type, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord, target: Element): void {
    if (this.#attributes.size + this.#added.size > MOST_NOTED) return;
    if (type === "attributes") {
      const known = this.#attributes.get(target) ?? new Map();
      if (!known.has(attributeName)) this.#attributes.set(target, known.set(attributeName, oldValue));
    }
    for (const node of addedNodes) if (isElement(node)) this.#added.add(node);
    for (const node of removedNodes) if (isElement(node)) this.#removed.set(node, target);
  }

  /** Call just before a script draws. */
  noteDrawing(canvas: HTMLCanvasElement, origin: Origin): void {
    const known = this.#canvases.get(canvas);
    if (!known) {
      this.#canvases.set(canvas, { before: origin === "input" ? pixelsOf(canvas) : undefined, origin });
    } else if (known.origin !== origin) known.origin = "unknown";
  }

  changes(originAround: (element: Element) => Origin | undefined): Restyling[] {
    const found = new Map<Element, string[]>();
    const add = (element: Element, words: string[]) =>
      words.length && !found.has(element) && found.set(element, words);
    const restyled = new Map(
      this.#attributes.entries().map(([element, before]) =>
        [element, [...before].filter(([name, old]) => old !== element.getAttribute(name))] as const
      ).filter(([element, changed]) => changed.length && element.isConnected),
    );
    for (const [element, before] of this.#styles) {
      // A focus ring that has come or gone since is no effect.
      const isRefocused = this.#focused.has(element) !== matches(element, ":focus");
      if (element.isConnected && !isRefocused && closest(element, (one) => restyled.has(one))) {
        add(element, restylingOf(element, before));
      }
    }
    for (const [element, changed] of restyled) {
      if (isPainted(element, true)) {
        add(
          element,
          changed.flatMap(([name, old]) => attributeChange(element, name, old)),
        );
      }
    }
    // A block that is drawn anew just as it was has not changed.
    const redrawn = new Set(
      this.#removed.keys().filter((one) => !one.isConnected).map((one) => one.outerHTML),
    );
    for (const element of this.#added) {
      if (!isPainted(element) || redrawn.delete(element.outerHTML)) continue;
      const from = this.#removed.get(element);
      if (from ? from !== element.parentElement : !element.textContent.trim()) {
        add(element, [from ? "position" : "new mark"]);
      }
    }
    for (const [element, parent] of this.#removed) {
      if (this.#painted.has(element) && redrawn.has(element.outerHTML)) add(parent, ["mark gone"]);
    }
    const drawn = this.#canvases.entries()
      .filter(([canvas, { before, origin }]) => origin !== "self" && (!before || before !== pixelsOf(canvas)))
      .map(([element, { origin }]) => ({ element, how: "drawing", origin }));
    return [
      ...Array.from(found, ([element, words]) => ({
        element,
        how: [...new Set(words)].slice(0, 3).join(", "),
        origin: originAround(element) ?? "input",
      })),
      ...drawn,
    ];
  }

  #read(elements: Element[]): void {
    const goals = transitionGoals();
    for (const element of elements) {
      this.#styles.set(element, stylesOf(element, goals));
      matches(element, ":focus") ? this.#focused.add(element) : this.#focused.delete(element);
      if (!element.firstChild || element instanceof SVGSVGElement) {
        isPainted(element) ? this.#painted.add(element) : this.#painted.delete(element);
      }
    }
  }
}

type Goals = Map<Element, Map<string, string>>;

/** A property in transition counts with the value that it is heading for. */
function transitionGoals(): Goals {
  const goals: Goals = new Map();
  for (const animation of document.getAnimations()) {
    const effect = animation.effect as KeyframeEffect | null;
    if (!(animation instanceof CSSTransition) || !effect?.target || effect.pseudoElement) continue;
    const name = animation.transitionProperty;
    const value = effect.getKeyframes().at(-1)?.[name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())];
    goals.set(effect.target, (goals.get(effect.target) ?? new Map()).set(name, String(value)));
  }
  return goals;
}

function stylesOf(element: Element, goals: Goals): string[] {
  const style = getComputedStyle(element);
  // A colour is inherited, so a transition on an ancestor changes it too.
  const inherited = goals.size ? closest(element, (one) => goals.get(one)?.has("color")) : undefined;
  const current = inherited && getComputedStyle(inherited).color;
  const values = PROPERTIES.map((name) => {
    const value = style.getPropertyValue(name);
    return goals.get(element)?.get(name) ??
      (value === current ? goals.get(inherited!)!.get("color")! : value);
  });
  // An icon font draws in a pseudo-element.
  const icon = element.firstChild ? "" : getComputedStyle(element, "::before").content;
  return [...values, icon];
}

function restylingOf(element: Element, before: string[]): string[] {
  const now = stylesOf(element, transitionGoals());
  const changed = now.flatMap((value, position) => value === before[position] ? [] : position);
  const isShownOrHidden = changed.some((position) =>
    /^(visibility|opacity)$/.test(WATCHED.get(PROPERTIES[position]!) ?? "")
  );
  const wasSeen = isShownOrHidden && isVisible(before) && parentOf(element)?.checkVisibility();
  if (!changed.length || !(isPainted(element, true) || wasSeen)) return [];
  if (isShownOrHidden && isVisible(before) !== isVisible(now)) {
    return [isVisible(now) ? "new mark" : "mark gone"];
  }
  return changed.map((position) => {
    const word = WATCHED.get(PROPERTIES[position]!) ?? "icon";
    return /^(color|background|fill)$/.test(word) ? `${word} ${hexOf(now[position]!)}` : word;
  });
}

function isVisible(values: string[]): boolean {
  const of = (name: string) => values[PROPERTIES.indexOf(name)];
  return of("display") !== "none" && of("visibility") === "visible" && Number(of("opacity")) > 0.06;
}

function attributeChange(element: Element, name: string, old: string | null): string[] {
  if (name !== "style") {
    const isDrawn = element instanceof SVGElement || element instanceof HTMLImageElement;
    return isDrawn && DRAWING_ATTRIBUTES.test(name) ? ["picture"] : [];
  }
  const { style: before } = document.createElement("div");
  before.cssText = old ?? "";
  const { style: now } = element as HTMLElement;
  return [...WATCHED, ...SIZES].flatMap(([name, word]) =>
    before.getPropertyValue(name) === now.getPropertyValue(name) ? [] : word
  );
}

/** Whether the element shows as more than empty room. With `countsText`, words are enough. */
function isPainted(element: Element, countsText = false): boolean {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const { width, height } = element.getBoundingClientRect();
  const paints = (one: Element) => {
    const style = getComputedStyle(one);
    return one instanceof SVGGraphicsElement || /^(img|canvas|input)$/.test(one.localName) ||
      parseColour(style.backgroundColor)[3] > 0.06 || style.backgroundImage !== "none" ||
      parseFloat(style.borderTopWidth) > 0 || getComputedStyle(one, "::before").content !== "none";
  };
  return width >= 2 && height >= 2 && ((countsText && /\S/.test(element.textContent)) || paints(element) ||
    Iterator.from(element.children).take(3).some((child) => isPainted(child)));
}

function hexOf(colour: string): string {
  const [red, green, blue, alpha] = parseColour(colour);
  const digits = [red, green, blue].map((channel) => Math.round(channel).toString(16).padStart(2, "0"));
  return alpha ? `#${digits.join("")}` : "none";
}

/** Undefined for a canvas that holds another origin's picture. */
function pixelsOf(canvas: HTMLCanvasElement): string | undefined {
  try {
    const context = new OffscreenCanvas(THUMBNAIL, THUMBNAIL).getContext("2d")!;
    context.imageSmoothingQuality = "high";
    context.drawImage(canvas, 0, 0, THUMBNAIL, THUMBNAIL);
    return new Uint32Array(context.getImageData(0, 0, THUMBNAIL, THUMBNAIL).data.buffer).join();
  } catch {
    return undefined;
  }
}
