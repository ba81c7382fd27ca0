// Code editors and terminals draw their own text, and take keys through an input that nobody sees.
import { forNow } from "../dom/mutations.ts";
import { lineage, matches, standingQuery } from "../dom/tree.ts";

/** In pixels. A hidden input is about as wide as a caret or a letter. */
const WIDEST_HIDDEN = 16;
const SMALLEST_SURFACE = { width: 40, height: 12 };
const DECLARES_EDITOR = "[role=textbox],[aria-autocomplete],[aria-multiline],[autocorrect=off]:not([name])";

const candidates = standingQuery("textarea,[role=textbox]");
const inputsBySurface = forNow<void, Map<Element | undefined, Element>>(() =>
  new Map(candidates().map((input) => [surfaceOf(input), input]))
);

/** The hidden input of the editor that this element draws. */
export function inputOf(surface: Element): Element | undefined {
  return candidates().length ? inputsBySurface().get(surface) : undefined;
}

/** The element that draws the text of a hidden input. */
export function surfaceOf(input: Element): Element | undefined {
  if (!isHiddenInput(input)) return undefined;
  const surface = lineage(input).drop(1).take(4).find((ancestor) => {
    const { width, height } = ancestor.getBoundingClientRect();
    return width >= SMALLEST_SURFACE.width && height >= SMALLEST_SURFACE.height;
  });
  if (!surface || matches(surface, "html,body,form,main")) return undefined;
  // An editor that is squeezed to nothing, as the old side of an inline diff is, must not take its neighbour's text.
  const isSqueezed = input.parentElement !== surface &&
    candidates().some((other) =>
      other !== input && surface.contains(other) && !input.parentElement!.contains(other) &&
      isHiddenInput(other)
    );
  if (isSqueezed) return undefined;
  // The input follows the caret, so the surface is what it is placed in. A trap for bots has neither sign.
  const { position, fontFamily } = getComputedStyle(surface);
  const isEditor = matches(input, DECLARES_EDITOR) || /mono|courier|menlo|consolas/i.test(fontFamily);
  return position !== "static" && isEditor ? surface : undefined;
}

function isHiddenInput(input: Element): boolean {
  const hasContext = Boolean((input as { editContext?: unknown }).editContext);
  if ((input.localName !== "textarea" && !hasContext) || input.ariaHidden === "true") return false;
  const { position, opacity, zIndex } = getComputedStyle(input);
  if (position !== "absolute" || !input.checkVisibility({ visibilityProperty: true })) return false;
  const wrapper = input.parentElement;
  const isClipped = wrapper !== null && !wrapper.clientHeight &&
    getComputedStyle(wrapper).overflow === "hidden";
  return input.clientWidth <= WIDEST_HIDDEN || isClipped || opacity === "0" || Number(zIndex) < 0;
}

/** Its keys go to a program, for which an editor's shortcuts mean something else. It says so by taking one line. */
export function isTerminal(input: Element): boolean {
  return input.ariaMultiLine === "false" && surfaceOf(input) !== undefined;
}

/** A transparent field that takes the clicks meant for boxes drawn under it. A trap for bots keeps out of the way. */
export function liesOverDrawing(field: Element): boolean {
  if (!(field instanceof HTMLInputElement) || field.tabIndex < 0 || field.ariaHidden === "true") return false;
  const { position, pointerEvents, zIndex } = getComputedStyle(field);
  if (position !== "absolute" || pointerEvents === "none" || Number(zIndex) < 0) return false;
  const box = field.getBoundingClientRect();
  return box.width > WIDEST_HIDDEN && box.height >= SMALLEST_SURFACE.height &&
    field.offsetParent !== document.body;
}

/** A terminal that draws on a canvas. What text it has in the page is only a hint that lies over that. */
export function isPainted(input: Element): boolean {
  const surface = isTerminal(input) && surfaceOf(input);
  if (!surface) return false;
  const fills = ({ clientWidth, clientHeight }: Element) =>
    clientWidth > surface.clientWidth / 2 && clientHeight > surface.clientHeight / 2;
  return surface.querySelectorAll("canvas").values().some(fills);
}

export function paintedSurfaces(): Element[] {
  return candidates().filter(isPainted).map((input) => surfaceOf(input)!);
}

/** The line numbers beside editable text. */
export function isGutter(element: Element): boolean {
  return element.nextElementSibling?.hasAttribute("contenteditable") === true &&
    element.ariaHidden === "true" &&
    !/\p{L}/u.test(element.textContent!);
}

/** A second text area that an editor keeps for itself, as for composing characters. */
export function isEditorHelper(field: Element): boolean {
  return field.localName === "textarea" && field.ariaHidden === "true" &&
    lineage(field).take(4).some(inputOf);
}
