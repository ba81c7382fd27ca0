import { intersect, pointIn, viewportBox } from "../dom/boxes.ts";
import { nextFrame } from "../dom/timing.ts";
import { elementAt, lineage, queryAll } from "../dom/tree.ts";
import { elementOf, handleOf } from "../identity/handles.ts";
import type { Point } from "../protocol.ts";
import { openModal } from "../reading/screen.ts";

export type Direction = "up" | "down" | "left" | "right";

export type Scrolled =
  | { moved: boolean; percent: number }
  /** Nothing here scrolls natively. A map, a canvas or a frame may still answer to the wheel. */
  | { wheelAt: Point; distance: number; frame?: number };

/** Some overlap, so that a sticky header hides no line from both screens. */
const PAGE_SHARE = 0.85;

export async function scroll(direction: Direction, pages: number, handle?: number): Promise<Scrolled> {
  const isVertical = direction === "up" || direction === "down";
  const element = handle === undefined ? undefined : elementOf(handle);
  const isSelfDrawn = element !== undefined && /^(iframe|frame|canvas)$/.test(element.localName);
  const box = isSelfDrawn ? undefined : scrollerFor(element, isVertical);
  const signed = pages * PAGE_SHARE * (direction === "up" || direction === "left" ? -1 : 1);
  if (!box) {
    element?.scrollIntoView({ block: "nearest", behavior: "instant" });
    const area = intersect(element?.getBoundingClientRect() ?? viewportBox(), viewportBox());
    const under = elementAt(pointIn(area));
    return {
      wheelAt: pointIn(area),
      distance: signed * (isVertical ? area.bottom - area.top : area.right - area.left),
      frame: under && /^i?frame$/.test(under.localName) ? handleOf(under) : undefined,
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

function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function spareOf(box: Element, isVertical: boolean): number {
  return isVertical ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth;
}

function scrollerFor(element: Element | undefined, isVertical: boolean): Element | undefined {
  const overflowOf = (box: Element) => getComputedStyle(box)[isVertical ? "overflowY" : "overflowX"];
  const scrolls = (box: Element) =>
    spareOf(box, isVertical) > 1 &&
    (box === pageScroller()
      ? ![box, document.body ?? box].some((one) => overflowOf(one) === "hidden")
      : /auto|scroll/.test(overflowOf(box)) &&
        (box !== document.body || overflowOf(document.documentElement) !== "visible"));
  if (element) return lineage(element).find(scrolls);

  const modal = openModal();
  if (!modal && scrolls(pageScroller()) && spareOf(pageScroller(), isVertical) > 24) return pageScroller();
  const middle = elementAt(pointIn(modal?.getBoundingClientRect() ?? viewportBox()));
  if (middle?.localName === "iframe") return undefined;
  const areaOf = (box: Element) => box.clientWidth * box.clientHeight;
  return (middle && lineage(middle).find(scrolls)) ??
    (modal ? [...modal.querySelectorAll("*")] : queryAll("*")).filter(scrolls).sort((a, b) =>
      areaOf(b) - areaOf(a)
    )[0];
}
