import type { Gesture } from "../../loop/evidence.ts";
import { covers, viewportBox } from "../dom/boxes.ts";
import { labelsOf } from "../dom/labels.ts";
import { isListBox, isNativeField, roleOf, takesText } from "../dom/roles.ts";
import { nextFrame } from "../dom/timing.ts";
import { elementAt, focusedElement } from "../dom/tree.ts";
import { elementOf, notePointed, registry, surface } from "../identity/handles.ts";
import { type Point, Refusal } from "../protocol.ts";
import { aim, linesFor, reaches, requireEnabled } from "./aim.ts";
import { Guard, POINTER_EVENTS } from "./guard.ts";
import { watcher } from "./watcher.ts";
import { aimAtWords } from "./words.ts";

export interface Aimed {
  point: Point;
  scrolled: boolean;
  /** A field that loses the focus often shows or hides a message, which moves what is below it. */
  leavesField: boolean;
}

export type Purpose = "click" | "hover";

export async function aimAt(handle: number, purpose?: Purpose, words?: string): Promise<Aimed> {
  if (purpose === "click") requireClickable(elementOf(handle));
  const whole = await aim(handle, purpose === "hover");
  const { element, point, scrolled } = words === undefined ? whole : await aimAtWords(whole, words);
  const focused = focusedElement();
  const isField = focused !== undefined && (isNativeField(focused) || takesText(focused));
  return { point, scrolled, leavesField: isField && focused !== element };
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
export type PointerRole = { target: number; isHeld?: boolean } | "around" | "open";

export function beginPointer(gesture: Gesture, role: PointerRole): void {
  const { guard } = watcher.begin(gesture, typeof role === "object" ? elementOf(role.target) : undefined);
  notePointed(typeof role === "object" ? role.target : undefined);
  if (gesture === "hover") return;
  if (typeof role === "object") {
    return guardPointer(guard, role.target, gesture === "drag" || role.isHeld === true);
  }
  // No press is meant for a document around the target's frame.
  if (role === "around" && gesture !== "drag") return guard.arm(POINTER_EVENTS, () => false);
  // Input by coordinates has no element to hold it to.
  let presses = 0;
  guard.arm(
    ["pointerdown"],
    (event) => {
      const { clientX: x, clientY: y } = event as MouseEvent;
      if (!presses++) watcher.restart(elementAt({ x, y }) ?? document.documentElement);
      return true;
    },
  );
}

/** `aimAt` and `beginPointer` in one request, which takes a while through the extension. */
export async function beginClick(handle: number, isHeld: boolean, words?: string): Promise<Aimed> {
  const aimed = await aimAt(handle, "click", words);
  beginPointer("pointer", { target: handle, isHeld });
  return aimed;
}

/** Lets presses through only onto the element, and only while it is what the model saw. A long one is always released. */
function guardPointer(guard: Guard, handle: number, isLong: boolean): void {
  let element = elementOf(handle);
  let presses = 0;
  let tabName: string | undefined;
  let mouseDown: Event | undefined;
  // A page cancels the press to act on it at once. If that moved on to another record, only the release may follow.
  const hasActedOnPress = () => {
    const { hasEnded, context } = registry.entry(handle)!;
    return guard.isSpent = hasEnded === true && !context.row && mouseDown?.defaultPrevented === true;
  };
  const isStillIt = () => {
    const found = registry.resolve(surface, registry.entry(handle)!);
    element = found.element ?? element;
    return found.element !== undefined;
  };
  guard.arm(POINTER_EVENTS, (event) => {
    const { type, clientX: x, clientY: y } = event as MouseEvent;
    if (type === "pointerdown") {
      if (!isStillIt() || !reaches({ x, y }, element)) return false;
      if (presses++ === 0) watcher.restart(element);
      if (roleOf(element) === "tab") tabName = element.textContent;
      guard.press = { element, point: { x, y }, corner: element.getBoundingClientRect() };
    }
    if (type === "mousedown") mouseDown = event;
    if (type === "pointerup" && !isLong && element.isConnected) {
      const boxes = [element, ...labelsOf(element)].map((surface) => surface.getBoundingClientRect());
      guard.slipped ||= boxes[0]!.height > 0 && !boxes.some((box) => covers(box, { x, y })) &&
        !reaches({ x, y }, element);
    }
    // The press itself may have handed the node to another row. A tab is meant to change all that is around it.
    return type !== "pointerup" || isLong || !element.isConnected || element.textContent === tabName ||
      isStillIt() || hasActedOnPress();
  });
}

/** How far the pressed element has moved since the press, if a release there would still reach it. */
export function driftOfPress(): Point {
  const none = { x: 0, y: 0 };
  const press = watcher.action?.guard.press;
  if (!press?.element.isConnected) return none;
  const { element, point, corner } = press;
  const pointNow = () => {
    const { x, y } = element.getBoundingClientRect();
    return { x: point.x + x - corner.x, y: point.y + y - corner.y };
  };
  if (!covers(viewportBox(), pointNow())) {
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  }
  const moved = pointNow();
  return reaches(moved, element) ? { x: moved.x - point.x, y: moved.y - point.y } : none;
}

function requireClickable(element: Element): void {
  requireEnabled(element);
  // A native select opens a list that belongs to the system, where no page input reaches.
  if (element instanceof HTMLSelectElement && !isListBox(element)) {
    throw new Refusal(
      "not_actionable",
      "choose from a select with browser_fill, giving the option's text as value.",
      linesFor(element),
    );
  }
}
