// The last check, made in the same task as the input itself: a page can change between aiming and the event.
import { flushMutations } from "../dom/mutations.ts";
import { contains, focusedElement } from "../dom/tree.ts";
import { elementOf, entryOf } from "../identity/handles.ts";
import { rowTextOf } from "../identity/fingerprint.ts";
import { on } from "../probe/signals.ts";
import { reaches } from "./aim.ts";
import { carryIndexes, restartAction } from "./watch.ts";

export interface Verdict {
  /** Whether some input got through before any was stopped. */
  passed: boolean;
  stopped: boolean;
}

interface Guard extends Verdict {
  events: string[];
  allows(event: Event): boolean;
  expires: number;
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

export function disarm(): Verdict {
  const { passed = false, stopped = false } = guard ?? {};
  guard = undefined;
  return { passed, stopped };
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
      // The pointer's arrival may add a tooltip to the row, which takes nothing from what it said.
      const says = rowTextOf(element, shape);
      return element.isConnected && says.length > said.length && said.every((piece) => says.includes(piece));
    }
  };
  arm(POINTER_EVENTS, (event) => {
    const { type, clientX: x, clientY: y } = event as MouseEvent;
    if (type === "pointerdown") {
      if (!isStillIt() || !reaches({ x, y }, element)) return false;
      if (presses++ === 0) restartAction();
    }
    // The press itself may have handed the node to another row.
    return type !== "pointerup" || isDrag || !element.isConnected || isStillIt();
  });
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
    const isFull = maxLength > 0 && value.length >= maxLength;
    if (!isFull || focused?.localName !== "input") return false;
    current = focused;
    return true;
  });
}
