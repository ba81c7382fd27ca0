import { covers, intersect, pointIn, viewportBox } from "../dom/boxes.ts";
import { lookOf } from "../dom/sight.ts";
import { nextFrame } from "../dom/timing.ts";
import { elementOf } from "../identity/handles.ts";
import { type PageLine, type Point, Refusal } from "../protocol.ts";
import { aim, linesFor, requireEnabled } from "./aim.ts";
import { guardPointer, shieldFromPointer, watchPointer } from "./guard.ts";
import { beginAction, type Gesture } from "./watch.ts";

export interface Aimed {
  point: Point;
  scrolled: boolean;
}

export async function aimAt(handle: number, isClick: boolean): Promise<Aimed> {
  if (isClick) requireClickable(elementOf(handle));
  const { point, scrolled } = await aim(handle);
  return { point, scrolled };
}

/** The middle of the element's visible part, for the end of a drag. */
export async function dropPoint(handle: number): Promise<Point> {
  const boxNow = () => elementOf(handle).getBoundingClientRect();
  if (!covers(lookOf(elementOf(handle))?.outer.screen ?? viewportBox(), pointIn(boxNow()))) {
    elementOf(handle).scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    await nextFrame();
  }
  return pointIn(intersect(boxNow(), viewportBox()));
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

export function requireOnScreen(point: Point): Point {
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
