import { intersect, overlaps, pageScroller, pointIn, viewportBox } from "../dom/boxes.ts";
import { nextFrame } from "../dom/timing.ts";
import { elementAt, lineage, queryAll } from "../dom/tree.ts";
import { elementOf, handleOf } from "../identity/handles.ts";
import type { Point } from "../protocol.ts";
import { openModal } from "../reading/screen.ts";
import { spareOf, watchWheel } from "./wheel.ts";

export type Direction = "up" | "down" | "left" | "right";

export type Scrolled =
  | { moved: boolean; percent: number }
  /** A pane that a script moves, a map, a canvas or a frame may answer to the wheel. */
  | { wheelAt: Point; distance: number; frame?: number; isClipped: boolean };

/** Some overlap, so that a sticky header hides no line from both screens. */
const PAGE_SHARE = 0.85;

/** A box that clips its content may scroll by script, or not at all. `isNativeOnly` passes over those. */
export async function scroll(
  direction: Direction,
  pages: number,
  handle?: number,
  isNativeOnly = false,
): Promise<Scrolled> {
  const isVertical = direction === "up" || direction === "down";
  const element = handle === undefined ? undefined : elementOf(handle);
  const isSelfDrawn = element !== undefined && /^(iframe|frame|canvas)$/.test(element.localName);
  const box = isSelfDrawn ? undefined : scrollerFor(element, isVertical, isNativeOnly);
  const signed = pages * PAGE_SHARE * (direction === "up" || direction === "left" ? -1 : 1);
  const isClipped = box !== undefined && clips(box, isVertical);
  if (!box || isClipped) {
    const pane = box ?? element;
    const visible = (one?: Element) =>
      intersect(one?.getBoundingClientRect() ?? viewportBox(), viewportBox());
    if (!overlaps(visible(pane), viewportBox(), 20)) {
      pane?.scrollIntoView({ block: "nearest", behavior: "instant" });
    }
    const area = visible(pane);
    const under = elementAt(pointIn(area));
    watchWheel(box ?? document.documentElement, isVertical, isClipped);
    await nextFrame();
    return {
      wheelAt: pointIn(area),
      distance: signed * (isVertical ? area.bottom - area.top : area.right - area.left),
      frame: !box && under && /^i?frame$/.test(under.localName) ? handleOf(under) : undefined,
      isClipped,
    };
  }

  if (box !== pageScroller()) box.scrollIntoView({ block: "nearest", behavior: "instant" });
  const offset = () => isVertical ? box.scrollTop : box.scrollLeft;
  const before = offset();
  const distance = signed * (isVertical ? Math.min(box.clientHeight, innerHeight) : box.clientWidth);
  box.scrollBy({ [isVertical ? "top" : "left"]: distance, behavior: "instant" });
  const moved = offset() !== before;
  // One frame delivers the scroll event, and the next the observers that endless lists load by.
  await nextFrame();
  await nextFrame();
  return { moved, percent: Math.round(100 * Math.abs(offset()) / spareOf(box, isVertical)) };
}

function clips(box: Element, isVertical: boolean): boolean {
  return box !== document.body && box !== document.documentElement && spareOf(box, isVertical) > 8 &&
    box.clientHeight > 32 &&
    /hidden|clip/.test(getComputedStyle(box)[isVertical ? "overflowY" : "overflowX"]);
}

function scrollerFor(
  element: Element | undefined,
  isVertical: boolean,
  isNativeOnly: boolean,
): Element | undefined {
  const overflowOf = (box: Element) => getComputedStyle(box)[isVertical ? "overflowY" : "overflowX"];
  const scrolls = (box: Element) =>
    spareOf(box, isVertical) > 1 &&
    (box === pageScroller()
      ? ![box, document.body ?? box].some((one) => overflowOf(one) === "hidden")
      : /auto|scroll/.test(overflowOf(box)) &&
        (box !== document.body || overflowOf(document.documentElement) !== "visible"));
  const mayScroll = (box: Element) => scrolls(box) || (!isNativeOnly && clips(box, isVertical));
  if (element) return lineage(element).find(mayScroll);

  const modal = openModal();
  if (!modal && scrolls(pageScroller()) && spareOf(pageScroller(), isVertical) > 24) return pageScroller();
  const middle = elementAt(pointIn(modal?.getBoundingClientRect() ?? viewportBox()));
  if (middle?.localName === "iframe") return undefined;
  const areaOf = (box: Element) => box.clientWidth * box.clientHeight;
  return (middle && lineage(middle).find(mayScroll)) ??
    (modal ? [...modal.querySelectorAll("*")] : queryAll("*")).filter(scrolls).sort((a, b) =>
      areaOf(b) - areaOf(a)
    )[0];
}
