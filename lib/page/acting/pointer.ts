import { covers, intersect, pointIn, viewportBox } from "../dom/boxes.ts";
import { isNativeField, takesText } from "../dom/roles.ts";
import { lookOf } from "../dom/visibility.ts";
import { nextFrame } from "../dom/timing.ts";
import { contains, elementAt, focusedElement } from "../dom/tree.ts";
import { elementOf } from "../identity/handles.ts";
import { type PageLine, type Point, Refusal } from "../protocol.ts";
import { aim, coveredBy, linesFor, requireEnabled } from "./aim.ts";
import { guardPointer, shieldFromPointer, watchPointer } from "./guard.ts";
import type { Gesture } from "./evidence.ts";
import { beginAction } from "./watch.ts";

export interface Aimed {
  point: Point;
  scrolled: boolean;
  /** A field that loses the focus often shows or hides a message, which moves what is below it. */
  leavesField: boolean;
}

export async function aimAt(handle: number, isClick: boolean): Promise<Aimed> {
  if (isClick) requireClickable(elementOf(handle));
  const { element, point, scrolled } = await aim(handle);
  const focused = focusedElement();
  const isField = focused !== undefined && (isNativeField(focused) || takesText(focused));
  return { point, scrolled, leavesField: isField && focused !== element };
}

let dragged: Element | undefined;

/** The middle of the element's visible part, for the end of a drag. */
export async function dropPoint(handle: number): Promise<Point> {
  const boxNow = () => elementOf(handle).getBoundingClientRect();
  if (!covers(lookOf(elementOf(handle))?.outer.screen ?? viewportBox(), pointIn(boxNow()))) {
    elementOf(handle).scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    await nextFrame();
  }
  const point = pointIn(intersect(boxNow(), viewportBox()));
  const target = elementOf(handle);
  const hit = elementAt(point);
  // What is dragged, its ghost, a blank shield and a neighbour making room are all expected there.
  const words = hit && !contains(target, hit) && !contains(hit, target) && hit.textContent!.trim();
  if (
    words && !dragged?.textContent.includes(words) &&
    !contains(dragged?.parentElement === target.parentElement ? target.parentElement! : target, hit)
  ) {
    throw coveredBy(hit, target);
  }
  return point;
}

/** A point of the page, scrolled to if it is off screen, in viewport coordinates. */
export async function aimAtPagePoint({ x, y }: Point): Promise<Point> {
  const inViewport = () => ({ x: x - scrollX, y: y - scrollY });
  if (!covers(viewportBox(), inViewport())) {
    scrollTo({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: "instant" });
    await nextFrame();
  }
  return requireOnScreen(inViewport());
}

/** A point of the viewport as it was when scrolled to `origin`, which is how it is put back. */
export async function aimAtViewportPoint(point: Point, origin?: Point): Promise<Point> {
  requireOnScreen(point);
  if (origin && Math.abs(origin.x - scrollX) + Math.abs(origin.y - scrollY) >= 1) {
    scrollTo({ left: origin.x, top: origin.y, behavior: "instant" });
    await nextFrame();
  }
  return point;
}

function requireOnScreen(point: Point): Point {
  if (covers(viewportBox(), point)) return point;
  throw new Refusal(
    "invalid_arguments",
    `x and y lie outside the page, which shows ${innerWidth}x${innerHeight}.`,
  );
}

/** How a document takes part in pointer input: it holds the target, surrounds its frame, or only looks on. */
export type PointerRole = { target: number } | "around" | "open";

export function beginPointer(gesture: Gesture, role: PointerRole): PageLine[] {
  const late = beginAction(gesture, typeof role === "object" ? elementOf(role.target) : undefined);
  dragged = gesture === "drag" && typeof role === "object" ? elementOf(role.target) : undefined;
  if (gesture === "hover") return late;
  if (typeof role === "object") guardPointer(role.target, gesture === "drag");
  else if (role === "around" && gesture !== "drag") shieldFromPointer();
  else watchPointer();
  return late;
}

function requireClickable(element: Element): void {
  requireEnabled(element);
  // A native select opens a list that belongs to the system, where no page input reaches.
  if (element instanceof HTMLSelectElement && !element.multiple && element.size < 2) {
    throw new Refusal(
      "not_actionable",
      "choose from a select with browser_fill, giving the option's text as value.",
      linesFor(element),
    );
  }
}
