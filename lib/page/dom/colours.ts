import { type Box, covers, pointIn } from "./boxes.ts";
import { childrenOf, isElement, lineage, matches } from "./tree.ts";

export type Colour = [red: number, green: number, blue: number, alpha: number];

const WHITE: Colour = [255, 255, 255, 1];
const DARK: Colour = [18, 18, 18, 1];
const MEDIA = "img,picture,video,canvas,svg,iframe";
const COLOUR_FUNCTION = /\b(?:rgba?|(?:ok)?l(?:ab|ch)|color)\([^()]*\)/g;
const parsed = new Map<string, Colour>();
let canvas: OffscreenCanvasRenderingContext2D | undefined;

export function parseColour(css: string): Colour {
  let colour = parsed.get(css);
  if (!colour) {
    if (parsed.size > 2_000) parsed.clear();
    parsed.set(css, colour = css.startsWith("rgb") ? fromNumbers(css) : byPainting(css));
  }
  return colour;
}

function fromNumbers(css: string): Colour {
  const [red, green, blue, alpha = 1] = css.match(/[\d.]+/g)!.map(Number);
  return [red!, green!, blue!, alpha];
}

/** For `oklch()` and other spaces, which computed styles leave as they are. */
function byPainting(css: string): Colour {
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
  return [red!, green!, blue!, alpha! / 255];
}

export function blend(top: Colour, under: Colour): Colour {
  if (top[3] === 0) return under;
  const mix = (channel: number) => top[channel]! * top[3] + under[channel]! * (1 - top[3]);
  return [mix(0), mix(1), mix(2), 1];
}

/** Whether ink of this colour leaves no mark that a person would notice on that ground. */
export function vanishesOn(ink: Colour, ground: Colour): boolean {
  const distance = Math.max(
    Math.abs(ink[0] - ground[0]),
    Math.abs(ink[1] - ground[1]),
    Math.abs(ink[2] - ground[2]),
  );
  return distance * ink[3] < 14;
}

/** What a page has behind one of its frames. A picture or a gradient has no one colour. */
export interface Backdrop {
  colour?: Colour;
  hasDarkScheme: boolean;
}

let backdrop: Backdrop | undefined;

export function setBackdrop(behindThisFrame: Backdrop): void {
  backdrop = behindThisFrame;
}

export function hasDarkScheme(element: Element): boolean {
  const { colorScheme } = getComputedStyle(element);
  const declared = colorScheme === "normal"
    ? document.querySelector("meta[name=color-scheme]")?.getAttribute("content") ?? ""
    : colorScheme;
  return declared.includes("dark") &&
    (!declared.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
}

/** What shows through a page that paints no background. */
export function canvasColour(): Colour {
  const isDark = hasDarkScheme(document.documentElement);
  // A frame lets its page show through, unless their colour schemes differ.
  if (backdrop?.hasDarkScheme !== isDark) return isDark ? DARK : WHITE;
  const hasLightInk = document.body && parseColour(getComputedStyle(document.body).color)[1] > 180;
  return backdrop.colour ?? (isDark || hasLightInk ? DARK : WHITE);
}

/**
 * The slow second look at text that matches its ancestors' colour: a picture, a gradient, an outline or a
 * neighbour painted behind it can still make it readable.
 */
export function hasOtherBackdrop(element: Element, ink: Colour, box: Box): boolean {
  const own = getComputedStyle(element);
  if (own.textShadow !== "none" || parseFloat(own.webkitTextStrokeWidth) > 0) return true;
  const paints = (style: CSSStyleDeclaration) => {
    const colour = parseColour(style.backgroundColor);
    return setsOff(ink, style.backgroundImage) || (colour[3] > 0.3 && !vanishesOn(ink, colour));
  };
  const centre = pointIn(box);
  const paintsBehind = (node: Node, depth: number): boolean =>
    isElement(node) && covers(node.getBoundingClientRect(), centre) &&
    (matches(node, MEDIA) || paints(getComputedStyle(node)) ||
      (depth < 4 && childrenOf(node).some((child) => paintsBehind(child, depth + 1))));

  let from: Element | undefined;
  let [hasSpilled, isHeld] = [false, false];
  for (const ancestor of lineage(element)) {
    const style = getComputedStyle(ancestor);
    if (ink[3] < 0.1) {
      if (style.backgroundClip.includes("text")) return true;
      continue;
    }
    const pseudos = ["::before", "::after"].map((name) => getComputedStyle(ancestor, name));
    if (setsOff(ink, style.backgroundImage) || style.mixBlendMode !== "normal") return true;
    if (
      pseudos.some((pseudo) => pseudo.content !== "none" && pseudo.position !== "static" && paints(pseudo))
    ) return true;
    if (childrenOf(ancestor).slice(0, 60).some((child) => child !== from && paintsBehind(child, 0))) {
      return true;
    }
    const ground = parseColour(style.backgroundColor);
    from = ancestor;
    // What a box clips or scrolls is seen only inside it.
    isHeld ||= style.overflow !== "visible" || matches(ancestor, "html,body");
    if (ground[3] < 1) continue;
    // A caption may stand outside the box that has its colour, as a slider's value does above the thumb.
    if (isHeld || covers(ancestor.getBoundingClientRect(), centre)) {
      return hasSpilled && !vanishesOn(ink, ground);
    }
    hasSpilled = true;
  }
  return hasSpilled && !vanishesOn(ink, canvasColour());
}

/** A picture may be anything, but a gradient names its colours. */
function setsOff(ink: Colour, image: string): boolean {
  if (image === "none") return false;
  const stops = /^[\w-]+gradient\(/.test(image) && !image.includes("url(") && image.match(COLOUR_FUNCTION);
  return !stops || stops.map(parseColour).some((stop) => stop[3] > 0 && !vanishesOn(ink, stop));
}
