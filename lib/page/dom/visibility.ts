// What a person could see of an element, now or by scrolling.
import { type Box, intersect, NOWHERE, overlaps, pageScroller, viewportBox } from "./boxes.ts";
import {
  type Backdrop,
  blend,
  canvasColour,
  type Colour,
  hasDarkScheme,
  hasOtherBackdrop,
  parseColour,
  vanishesOn,
} from "./colours.ts";
import { drawnBoxOf } from "./pseudo-text.ts";
import { isText, lineage, matches } from "./tree.ts";

interface Bounds {
  /** Where content can be seen at all, given scrolling. */
  reach: Box;
  /** Where content is on screen now. */
  screen: Box;
}

/** How an element is drawn. Each is derived from its parent's, so a walk asks the browser little. */
export interface Look {
  element: Element;
  parent?: Look;
  style: CSSStyleDeclaration;
  display: string;
  isInline: boolean;
  opacity: number;
  /** The bounds on the element itself, on its content, and on its absolutely placed descendants. */
  outer: Bounds;
  inner: Bounds;
  placed: Bounds;
  /** Whether it has a scroll bar's worth of content above or below. */
  scrolls: boolean;
  box?: DOMRect;
  ground?: Colour;
  cursor?: string;
  folds?: boolean;
  /** The looks of its children, where something has looked ahead of the walk. */
  ahead?: Map<Element, Look | undefined>;
  /** Its style has passed for one piece of text, so only the place of the next needs checking. */
  isLegible: boolean;
}

const FAINTEST = 0.06;
const SMALLEST_TEXT = 4;
const range = document.createRange();

/** Undefined when the element is not drawn at all. */
export function lookAt(element: Element, parent: Look | undefined): Look | undefined {
  if (parent?.ahead?.has(element)) return parent.ahead.get(element);
  if (parent && foldsContent(parent) && !(element.localName === "summary" && element.checkVisibility())) {
    return undefined;
  }
  const style = getComputedStyle(element);
  const display = style.display;
  // An element that no slot shows has no style at all.
  if (display === "none" || display === "") return undefined;
  const outer = parent?.inner ?? pageBounds();
  const look: Look = {
    element,
    parent,
    style,
    display,
    isInline: display.startsWith("inline") || display === "contents" || display.startsWith("ruby") ||
      display === "math",
    opacity: (parent?.opacity ?? 1) * opacityOf(style, display !== "inline" || element.hasAttribute("style")),
    outer,
    inner: outer,
    placed: parent?.placed ?? outer,
    scrolls: false,
    box: undefined,
    ground: undefined,
    cursor: undefined,
    folds: undefined,
    ahead: undefined,
    isLegible: false,
  };
  if (display !== "inline" && display !== "contents" && parent) applyBounds(look);
  return look;
}

/** `lookAt`, for an element that the walk will come to as well. */
export function lookAhead(element: Element, parent: Look): Look | undefined {
  const look = lookAt(element, parent);
  (parent.ahead ??= new Map()).set(element, look);
  return look;
}

/** The look of any element, for readers that do not come from above. `known` saves work across calls. */
export function lookOf(element: Element, known = new Map<Element, Look | undefined>()): Look | undefined {
  if (!element.isConnected) return undefined;
  const chain: Element[] = [];
  let look: Look | undefined;
  for (const ancestor of lineage(element)) {
    if (known.has(ancestor)) {
      look = known.get(ancestor);
      if (!look) return undefined;
      break;
    }
    chain.push(ancestor);
  }
  for (const link of chain.reverse()) {
    known.set(link, look = lookAt(link, look));
    if (!look) break;
  }
  return look;
}

export function boxOf(look: Look): DOMRect {
  return look.box ??= look.element.getBoundingClientRect();
}

export function cursorOf(look: Look): string {
  return look.cursor ??= look.style.cursor;
}

export function isTransparent(look: Look): boolean {
  return look.opacity < FAINTEST;
}

export function isPreformatted({ whiteSpace }: CSSStyleDeclaration): boolean {
  return /^(pre|break-spaces)/.test(whiteSpace);
}

export function isStruck({ style }: Look): boolean {
  return style.textDecorationLine.includes("line-through");
}

/** Whether the element takes up room where a person could look. It may still be transparent. */
export function isInReach(look: Look): boolean {
  if (look.style.visibility !== "visible") return false;
  if (look.inner.reach === NOWHERE) return false;
  if (overlaps(boxOf(look), look.outer.reach, 1.5)) return true;
  // A wrapper around floated or placed children has no size of its own.
  range.selectNodeContents(look.element);
  return overlaps(drawnBoxOf(look.element) ?? range.getBoundingClientRect(), look.inner.reach, 1.5);
}

export function isSeen(look: Look): boolean {
  return !isTransparent(look) && isInReach(look);
}

export function isOffScreen(look: Look): boolean {
  const box = boxOf(look);
  return box.height > 0 && box.width > 0 && !overlaps(box, look.outer.screen);
}

/** `absent` text was never meant to show; `concealed` text is laid out, yet no person could read it. */
export function visibilityOfText(text: Text, look: Look): "seen" | "absent" | "concealed" {
  const { style, element } = look;
  if (!look.isLegible && (style.visibility !== "visible" || foldsContent(look))) return "absent";
  if (isTransparent(look)) return "concealed";
  // An inline element around one text lies where that does, and is quicker to measure than a range.
  const isSnug = look.display === "inline" && !text.previousSibling && !text.nextSibling &&
    parseFloat(style.fontSize) >= 2 * SMALLEST_TEXT;
  const box = isSnug ? boxOf(look) : (range.selectNodeContents(text), range.getBoundingClientRect());
  if (box.height < SMALLEST_TEXT || !overlaps(box, look.inner.reach, 1.5)) return "concealed";
  // SVG text is painted with `fill`, over shapes that are not its ancestors.
  if (element instanceof SVGElement) {
    return style.fill === "none" && style.stroke === "none" ? "concealed" : "seen";
  }
  if (look.isLegible) return "seen";
  const ink = parseColour(style.webkitTextFillColor);
  look.isLegible = !vanishesOn(ink, groundOf(look));
  return look.isLegible || hasOtherBackdrop(element, ink, box) ? "seen" : "concealed";
}

/** A control that is nothing but a caption, and whose caption cannot be seen. An icon or a frame makes it real. */
export function isBlank(look: Look): boolean {
  const { element, style } = look;
  let innermost = element;
  for (let inner = element.firstElementChild; inner; inner = inner.firstElementChild) innermost = inner;
  const { webkitTextFillColor } = innermost === element ? style : getComputedStyle(innermost);
  if (!vanishesOn(parseColour(webkitTextFillColor), groundOf(look))) return false;
  let holder: Look | undefined = look;
  while (holder?.element.firstElementChild) {
    if (holder.element.childElementCount > 1 || holder.element.firstChild !== holder.element.lastChild) {
      return false;
    }
    holder = lookAt(holder.element.firstElementChild, holder);
  }
  const caption = holder?.element.firstChild;
  if (
    !caption || !isText(caption) || !/\S/.test(caption.data) ||
    visibilityOfText(caption, holder!) !== "concealed"
  ) return false;
  const hasPseudo = ["::before", "::after"].some((name) =>
    getComputedStyle(element, name).content !== "none"
  );
  const isDrawn = hasPseudo || style.backgroundImage !== "none" || style.maskImage !== "none" ||
    parseFloat(style.borderTopWidth) > 0;
  return !isDrawn && vanishesOn(groundOf(look), groundOf(look.parent ?? look));
}

export function backdropOf(frame: Element): Backdrop {
  const look = lookOf(frame);
  const isPlain = look && !hasOtherBackdrop(frame, groundOf(look), boxOf(look));
  return { colour: isPlain ? groundOf(look) : undefined, hasDarkScheme: hasDarkScheme(frame) };
}

/** Each property read costs as much as the rest of a step, so `filter` is read only where it is likely. */
function opacityOf(style: CSSStyleDeclaration, mayBeFiltered: boolean): number {
  const filter = mayBeFiltered ? style.filter : "none";
  return Number(style.opacity) *
    (filter === "none" ? 1 : Number(/opacity\(([\d.]+)\)/.exec(filter)?.[1] ?? 1));
}

/** Whether the element is drawn without its content. */
function foldsContent(look: Look): boolean {
  const { element, display, style } = look;
  return look.folds ??= (element.localName === "details" && !element.hasAttribute("open")) ||
    (display !== "inline" && !display.startsWith("table-row") && style.contentVisibility === "hidden");
}

function groundOf(look: Look): Colour {
  const unknown: Look[] = [];
  let from: Look | undefined = look;
  for (; from && !from.ground; from = from.parent) unknown.push(from);
  let ground = from?.ground ?? canvasColour();
  while (unknown.length) {
    const next = unknown.pop()!;
    ground = next.ground = blend(parseColour(next.style.backgroundColor), ground);
  }
  return ground;
}

function pageBounds(): Bounds {
  const { scrollWidth, scrollHeight } = pageScroller();
  const styles = [document.documentElement, document.body ?? document.documentElement].map((element) =>
    getComputedStyle(element)
  );
  const isLocked = styles.some(({ overflowX }) => overflowX === "hidden" || overflowX === "clip");
  const width = isLocked ? innerWidth : Math.max(scrollWidth, innerWidth);
  const startsRight = styles[1]!.direction === "rtl" || styles[1]!.writingMode === "vertical-rl";
  const left = (startsRight ? innerWidth - width : 0) - (isLocked ? 0 : scrollX);
  const bottom = Math.max(scrollHeight, innerHeight) - scrollY;
  return { reach: { left, top: -scrollY, right: left + width, bottom }, screen: viewportBox() };
}

function applyBounds(look: Look): void {
  const { style, element } = look;
  const position = style.position;
  if (position === "fixed") {
    look.outer = { reach: viewportBox(), screen: viewportBox() };
    // A transformed ancestor holds it like any placed box, and then scrolling reaches it.
    if ((element as HTMLElement).offsetParent) look.outer = look.placed;
  } else if (position === "absolute") look.outer = look.placed;
  if ((position === "fixed" || position === "absolute") && matches(element, ":modal,:popover-open")) {
    look.opacity = opacityOf(style, true);
  }
  look.inner = look.outer;

  if (isClippedAway(look, position) || isFaceDown(look, position)) {
    look.inner = look.placed = { reach: NOWHERE, screen: NOWHERE };
  } else if (style.overflow !== "visible" && !passesOverflowToViewport(element)) applyOverflow(look);
  if (position !== "static") look.placed = look.inner;
}

function passesOverflowToViewport(element: Element): boolean {
  return element === document.body && getComputedStyle(document.documentElement).overflow === "visible";
}

function isClippedAway({ style }: Look, position: string): boolean {
  if (position === "absolute" || position === "fixed") {
    const [top, right, bottom, left] = style.clip.match(/-?[\d.]+(?=px)|auto/g)?.map(Number) ?? [];
    if (right! - left! <= 1 || bottom! - top! <= 1) return true;
  }
  const path = style.clipPath;
  return path !== "none" &&
    /^(inset\(([5-9]\d%\)|[^)]*100%)|(circle|ellipse)\(0(px|%)|polygon\((0(px|%)[ ,]*)+\))/.test(path);
}

/** The far side of a card that flips. Only a placed block or one of a pair is asked, since few are such. */
function isFaceDown(look: Look, position: string): boolean {
  const { element, style } = look;
  const other = element.nextElementSibling ?? element.previousElementSibling;
  const isOfPair = other !== null && !(element.nextElementSibling && element.previousElementSibling) &&
    !(other.nextElementSibling && other.previousElementSibling);
  if ((position === "static" && !isOfPair) || style.backfaceVisibility !== "hidden") return false;
  let turn = new DOMMatrix(style.transform);
  for (let above = look.parent; above?.style.transformStyle === "preserve-3d"; above = above.parent) {
    turn = new DOMMatrix(above.style.transform).multiply(turn);
  }
  return turn.m33 < 0;
}

function applyOverflow(look: Look): void {
  const { style, element, outer } = look;
  const box = boxOf(look);
  const reach = { ...outer.reach };
  const screen = { ...outer.screen };
  const isOpen = overlaps(box, outer.reach, 1.5);
  const axes = [
    [style.overflowX, "left", "right", element.scrollWidth - element.clientWidth, element.scrollLeft],
    [style.overflowY, "top", "bottom", element.scrollHeight - element.clientHeight, element.scrollTop],
  ] as const;
  for (const [overflow, start, end, spare, offset] of axes) {
    if (overflow === "visible") continue;
    const scrolls = isOpen && spare > 0 && (overflow === "auto" || overflow === "scroll");
    // A reversed scroller starts at its far end and counts its offset downwards from 0.
    const isReversed = offset < 0 || style.flexDirection.endsWith("reverse") ||
      (start === "left" && style.direction === "rtl");
    reach[start] = scrolls
      ? box[start] - offset - (isReversed ? spare : 0)
      : Math.max(box[start], reach[start]);
    reach[end] = scrolls ? box[end] + spare - offset : Math.min(box[end], reach[end]);
    screen[start] = box[start];
    screen[end] = box[end];
    if (start === "top") look.scrolls = scrolls && spare > 24;
  }
  look.inner = { reach, screen: intersect(screen, outer.screen) };
}
