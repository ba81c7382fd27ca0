/**
 * The agent and the probe live in different worlds and share only the DOM, so they talk in events. A page can
 * forge any of them: they may change how long noracu waits and what looks clickable, and nothing else.
 */
export const SIGNALS = {
  begin: "noracu:begin",
  end: "noracu:end",
  /** Synthetic input follows in this task. */
  input: "noracu:input",
  /** Questions. The probe answers yes by cancelling the event. */
  isBusy: "noracu:busy",
  isCaused: "noracu:caused",
  isAmbient: "noracu:ambient",
  /** Whether the page's scripts may have run before the probe, and so have work that it cannot trace. */
  isLate: "noracu:late",
  /** From the probe: some work of the action is over. */
  progress: "noracu:progress",
  /** From the probe, during an action: a script is about to make a change that leaves no mutation. */
  scrolling: "noracu:scroll",
  settingValue: "noracu:value",
  /** From a late probe: the same for a step through the history. */
  traversing: "noracu:traverse",
  /** From a late probe: a task of the action's begins, and it ends. */
  resumed: "noracu:resumed",
  paused: "noracu:paused",
  /** A late probe asks whether the action changed the target. */
  isTouched: "noracu:touched",
  /** Asks the probe to announce what it has found since the last time. */
  sync: "noracu:sync",
  listener: "noracu:listener",
  carrier: "noracu:carrier",
  closedRoot: "noracu:root",
  /** Some shadow root has been attached, which is no mutation. */
  attached: "noracu:attached",
} as const;

// Taken now, before the page can replace them.
const dispatch = EventTarget.prototype.dispatchEvent;
const listen = EventTarget.prototype.addEventListener;
const Signal = FocusEvent;

/** True when the other side cancelled it. */
export function signal(name: string, target: EventTarget = globalThis, relatedTarget?: EventTarget): boolean {
  return !dispatch.call(target, new Signal(name, { cancelable: true, composed: true, relatedTarget }));
}

export function on<E extends Event>(target: EventTarget, name: string, handle: (event: E) => void): void {
  listen.call(target, name, handle as EventListener, { capture: true, passive: name === "wheel" });
}
