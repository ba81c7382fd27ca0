// The last check, made in the same task as the input itself: a page can change between aiming and the event.
import { covers } from "../dom/boxes.ts";
import { labelsOf } from "../dom/names.ts";
import { isSecretField, markSecret } from "../dom/secrets.ts";
import { CAPTION } from "../identity/rows.ts";
import { flushMutations } from "../dom/mutations.ts";
import { contains, focusedElement } from "../dom/tree.ts";
import { elementOf, entryOf } from "../identity/handles.ts";
import { rowTextOf } from "../identity/fingerprint.ts";
import { on } from "../probe/signals.ts";
import type { Point } from "../protocol.ts";
import { reaches } from "./aim.ts";
import { carryIndexes, restartAction } from "./watch.ts";

export interface GuardResult {
  /** Whether some input got through before any was stopped. */
  passed: boolean;
  stopped: boolean;
  /** The element moved away between press and release, so no click came of it. */
  slipped?: boolean;
}

interface Guard extends GuardResult {
  events: string[];
  allows(event: Event): boolean;
  expires: number;
  /** Where the press landed, and where its element then stood. */
  press?: { element: Element; point: Point; corner: Point };
}

const POINTER_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const KEY_EVENTS = ["keydown", "keypress", "beforeinput", "keyup"];
/** If the server never comes back, the person gets their page back. */
const GUARD_MS = 5_000;

let guard: Guard | undefined;
let guardsRealInput = true;

/** For a driver whose input is synthetic. It asks `admits` itself, and the person's own input goes unguarded. */
export function ignoreRealInput(): void {
  guardsRealInput = false;
}

/** Whether an event of the driver's may reach the page. */
export function admits(event: Event): boolean {
  if (!guard?.events.includes(event.type) || performance.now() > guard.expires) return true;
  flushMutations();
  guard.stopped ||= !guard.allows(event);
  guard.expires = performance.now() + GUARD_MS;
  guard.passed ||= !guard.stopped;
  return !guard.stopped;
}

export function listenToInput(): void {
  for (const name of [...POINTER_EVENTS, ...KEY_EVENTS]) {
    on(globalThis, name, (event) => {
      if (!guardsRealInput || !event.isTrusted || admits(event)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    });
  }
}

/** An action may take several steps. Once one of them has been stopped, so are the rest. */
function arm(events: string[], allows: Guard["allows"]): void {
  const { passed = false, stopped = false } = guard && performance.now() < guard.expires ? guard : {};
  guard = { events, allows, passed, stopped, expires: performance.now() + GUARD_MS };
}

/** For a step that may go wherever the focus is. */
export function guardNothing(): void {
  arm(KEY_EVENTS, () => true);
}

export function disarm(): GuardResult {
  const { passed = false, stopped = false, slipped } = guard ?? {};
  guard = undefined;
  return { passed, stopped, slipped };
}

/** Lets presses through only onto the element, and only while it is what the model saw. */
export function guardPointer(handle: number, isDrag: boolean): void {
  let element = elementOf(handle);
  const shape = entryOf(element)?.shape ?? {};
  const said = rowTextOf(element, shape);
  let presses = 0;
  const isStillIt = () => {
    if (presses) carryIndexes();
    try {
      element = elementOf(handle);
      return true;
    } catch {
      // The pointer's arrival may add a tooltip to the row, or swap its date for buttons, but its start stays.
      const [was, is] = [said, rowTextOf(element, shape)].map((row) =>
        row.filter((piece) => !piece.startsWith(CAPTION))
      );
      const [fewer, more] = was!.length < is!.length ? [was!, is!] : [is!, was!];
      return element.isConnected && fewer.length > 0 && fewer.length < more.length && fewer[0] === more[0] &&
        fewer.every((piece) => more.includes(piece));
    }
  };
  arm(POINTER_EVENTS, (event) => {
    const { type, clientX: x, clientY: y } = event as MouseEvent;
    if (type === "pointerdown") {
      if (!isStillIt() || !reaches({ x, y }, element)) return false;
      if (presses++ === 0) restartAction();
      guard!.press = { element, point: { x, y }, corner: element.getBoundingClientRect() };
    }
    if (type === "pointerup" && !isDrag && element.isConnected) {
      const boxes = [element, ...labelsOf(element)].map((surface) => surface.getBoundingClientRect());
      guard!.slipped ||= boxes[0]!.height > 0 && !boxes.some((box) => covers(box, { x, y })) &&
        !reaches({ x, y }, element);
    }
    // The press itself may have handed the node to another row.
    return type !== "pointerup" || isDrag || !element.isConnected || isStillIt();
  });
}

/** How far the pressed element has moved since the press, if a release there would still reach it. */
export function driftOfPress(): Point {
  const none = { x: 0, y: 0 };
  if (!guard?.press?.element.isConnected) return none;
  const { element, point, corner } = guard.press;
  const now = element.getBoundingClientRect();
  const [x, y] = [now.x - corner.x, now.y - corner.y];
  return reaches({ x: point.x + x, y: point.y + y }, element) ? { x, y } : none;
}

/** For input by coordinates, where there is no element to hold it to. */
export function watchPointer(): void {
  let presses = 0;
  arm(["pointerdown"], () => (presses++ || restartAction(), true));
}

/** For a document around the target's frame, which no press is meant for. */
export function shieldFromPointer(): void {
  arm(POINTER_EVENTS, () => false);
}

/** Lets text through only into the field, or on from it once it is full, as the boxes of a code are. */
export function guardKeys(field: Element): void {
  let current = field;
  arm(KEY_EVENTS, (event) => {
    const focused = focusedElement();
    if (event.type === "keyup" || (focused && contains(current, focused))) return true;
    const { maxLength, value } = current as HTMLInputElement;
    if (focused?.localName !== current.localName) return false;
    const isRebuilt = !current.isConnected &&
      ["id", "name", "type"].every((name) => focused.getAttribute(name) === current.getAttribute(name));
    const isNextBox = (maxLength > 0 ? value.length >= maxLength : value?.length === 1) &&
      current.parentElement?.parentElement?.contains(focused);
    if (!isRebuilt && !isNextBox) return false;
    if (isSecretField(current)) markSecret(focused);
    current = focused;
    return true;
  });
}
