// Prepares the page for a screenshot, and puts it back.
import { mayHoldFormat } from "../../policy/redaction.ts";
import { type Box, overlaps, pageScroller, pointIn, viewportBox } from "../dom/boxes.ts";
import { describe, isScroller } from "../dom/describe.ts";
import { echoHolders } from "../dom/echoes.ts";
import { secretRanges } from "../dom/fragments.ts";
import { unobserved, untilMutation } from "../dom/mutations.ts";
import { plainText } from "../dom/printed.ts";
import { isSecretField, knowledgeOfSecrets, secretSpans, showsSeed, takeInSecrets } from "../dom/secrets.ts";
import { allRoots, elementAt, lineage, queryAll } from "../dom/tree.ts";
import { elementOf, handleOf } from "../identity/handles.ts";
import { type Area, type Point, Refusal } from "../protocol.ts";

export interface Geometry {
  viewport: Area;
  pageHeight: number;
  pageWidth: number;
  pixelRatio: number;
}

const MASK = { filter: "contrast(0)", backgroundColor: "#888", color: "#888", webkitTextFillColor: "#888" };
/** If the server never comes back, the person gets their page back. */
const LIFETIME_MS = 20_000;
const LABEL_HEIGHT = 13;
let undo: (() => void)[] = [];

export function geometry(): Geometry {
  const { scrollWidth, scrollHeight } = pageScroller();
  return {
    viewport: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    pageWidth: Math.max(scrollWidth, innerWidth),
    pageHeight: Math.max(scrollHeight, innerHeight),
    pixelRatio: devicePixelRatio,
  };
}

/** How much a large pane that scrolls by itself keeps out of a picture of the whole page, in pixels. */
export function heightScrolledAway(): number {
  const hits = [0.3, 0.5, 0.8].flatMap((across) => elementAt(pointIn(viewportBox(), across)) ?? []);
  const panes = hits.flatMap((hit) => [...lineage(hit)]).filter((one) =>
    one !== document.scrollingElement && one.clientHeight > innerHeight / 3 && isScroller(one)
  );
  return Math.max(0, ...panes.map((pane) => pane.scrollHeight - pane.clientHeight));
}

/** The element's corners in the viewport, once it is scrolled into view. */
export function cornersOf(handle: number): Point[] {
  const element = elementOf(handle);
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { left, top, right, bottom } = element.getBoundingClientRect();
  if (right - left < 1 || bottom - top < 1) {
    throw new Refusal("not_actionable", "the element is not visible.");
  }
  return [{ x: left, y: top }, { x: right, y: top }, { x: left, y: bottom }, { x: right, y: bottom }];
}

/** Greys out the secret fields. Returns the frames, whose own agents must do the same. */
export function maskSecrets(): number[] {
  const fields = queryAll<HTMLInputElement>(
    "input:not([type=checkbox],[type=radio],[type=hidden]),textarea,select",
  )
    .filter((field) => field.value && field.checkVisibility());
  // Describing a field is what finds those that only the text before them gives away.
  for (const field of fields) describe(field);
  takeInSecrets();
  fields.filter((field) => isSecretField(field) || secretSpans(field.value).length).forEach(mask);
  maskCopies();
  [...qrCodes(), ...echoHolders()].forEach(mask);
  const frames = queryAll("iframe,frame,object,embed").filter((frame) => frame.checkVisibility());
  return frames.map((frame) => handleOf(frame));
}

/** The square pictures of a page that prints a key for an authenticator app. */
export function qrCodes(): Element[] {
  return (showsSeed ? queryAll("img,canvas,svg") : []).filter((picture) => {
    const { width, height } = picture.getBoundingClientRect();
    return width >= 80 && Math.abs(width - height) < width / 8;
  });
}

/** By what is known of secrets. Scrolling between two pictures changes neither that nor the text. */
const hasCopies = untilMutation((_: number) => allRoots().some((root) => !secretRanges(root).next().done));

const textsTold = untilMutation<void, Set<string>>(() => new Set());

/** `plainText` for the server to search, unless it has had it or would find nothing. */
export function untoldText(): string {
  const values = queryAll<HTMLInputElement>("input,textarea").map(({ value }) => value).join("\n");
  if (textsTold().has(values)) return "";
  textsTold().add(values);
  const texts = allRoots().map((root) => (root === document ? document.documentElement : root).textContent!);
  return [values, ...texts].some(mayHoldFormat) ? plainText() : "";
}

/** Covers text that a reply would redact, such as a password that a Show button has written out. */
function maskCopies(): void {
  if (!hasCopies(knowledgeOfSecrets())) return;
  const covers = allRoots().values().flatMap(secretRanges).flatMap((range) => range.getClientRects())
    .map(({ left, top, width, height }) => ({
      left,
      top,
      // Letters can reach a little out of their box.
      style: `width:${width}px;height:${height}px;background:#888;outline:1px solid #888`,
      text: "",
    })).toArray();
  if (covers.length) overlay(covers);
}

/** For a frame that cannot mask itself. */
export function maskFrame(handle: number): void {
  mask(elementOf(handle));
}

/** An animation restyles an element without a mutation that the page could react to. */
function mask(element: Element): void {
  const animation = element.animate([MASK, MASK], LIFETIME_MS);
  undo.push(() => animation.cancel());
  const { filter, backgroundColor } = getComputedStyle(element);
  if (filter === MASK.filter && backgroundColor === "rgb(136, 136, 136)") return;
  // The page's own important rules outrank an animation.
  const { style } = element as HTMLElement;
  const before = style.cssText;
  unobserved(() => style.cssText += ";transition:none!important;opacity:0!important");
  undo.push(() => unobserved(() => style.cssText = before));
}

export function drawLabels(labels: [handle: number, index: number][]): void {
  const style = "padding:0 2px;background:#c00030;color:#fff;font:bold 11px/13px sans-serif";
  const targets = labels.map(([handle, index]) => ({ box: elementOf(handle).getBoundingClientRect(), index }))
    .filter(({ box }) => overlaps(box, viewportBox()));
  const taken: Box[] = targets.map(({ box }) => box).filter(isSmall);
  // Small targets have the fewest places for a label, and so choose first.
  targets.sort((a, b) => Number(isSmall(b.box)) - Number(isSmall(a.box)));
  overlay(targets.flatMap(({ box, index }) => {
    const text = String(index);
    const spots = labelSpots(box, 4 + 7 * text.length);
    const clashes = spots.map((spot) => taken.filter((other) => overlaps(spot, other, 1)).length);
    const spot = spots[clashes.indexOf(Math.min(...clashes))]!;
    taken.push(spot);
    const label = { left: spot.left, top: spot.top, style, text };
    // A frame tells which of its neighbours a label belongs to.
    const frame = `width:${box.width}px;height:${box.height}px;outline:1px solid #c00030`;
    return isSmall(box) || spot !== spots[0]
      ? [{ left: box.left, top: box.top, style: frame, text: "" }, label]
      : [label];
  }));
}

/** A label would hide most of it. */
function isSmall({ width, height }: DOMRect): boolean {
  return width < 48 && height < 48;
}

/** Where a label can stand, best first: on the corner of a large target, or else beside it. */
function labelSpots(box: DOMRect, width: number): Box[] {
  const beside = [
    [box.left, box.top - LABEL_HEIGHT],
    [box.left - width, box.top],
    [box.left, box.bottom],
    [box.right, box.top],
  ];
  return (isSmall(box) ? beside : [[box.left - 4, box.top - 9], ...beside]).map(([x, y]) => {
    const left = Math.max(0, Math.min(x!, innerWidth - width));
    const top = Math.max(0, Math.min(y!, innerHeight - LABEL_HEIGHT));
    return { left, top, right: left + width, bottom: top + LABEL_HEIGHT };
  });
}

/** Draws above everything, dialogs included. Positions are in the viewport, and scroll with the page. */
function overlay(patches: { left: number; top: number; style: string; text: string }[]): void {
  const layer = document.createElement("div");
  layer.popover = "manual";
  layer.style.cssText =
    `all:initial;position:absolute;left:${scrollX}px;top:${scrollY}px;pointer-events:none`;
  for (const { left, top, style, text } of patches) {
    const patch = layer.appendChild(document.createElement("div"));
    patch.textContent = text;
    patch.style.cssText = `all:initial;position:absolute;left:${left}px;top:${top}px;${style}`;
  }
  unobserved(() => document.documentElement.appendChild(layer).showPopover());
  const remove = () => unobserved(() => layer.remove());
  undo.push(remove);
  setTimeout(remove, LIFETIME_MS);
}

export function isMasked(): boolean {
  return undo.length > 0;
}

export function restorePicture(): void {
  for (const step of undo) step();
  undo = [];
}
