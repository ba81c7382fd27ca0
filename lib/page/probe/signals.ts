/**
 * The agent and the probe live in different worlds and share only the DOM, so they talk in events. A page can
 * forge any of them: they may change how long noracu waits and what looks clickable, and nothing else.
 */
export const SIGNALS = {
  begin: "noracu:begin",
  /** Takes the last action up again. */
  resume: "noracu:resume",
  end: "noracu:end",
  /** Synthetic input follows in this task. */
  input: "noracu:input",
  /** The running task changed the page's content, or only attributes, as an animation does. */
  changed: "noracu:changed",
  restyled: "noracu:restyled",
  /** Counts the next turn of the page's own polls among the action's timers. */
  awaitPolls: "noracu:polls",
  /** Questions. The probe answers yes by cancelling the event. */
  isBusy: "noracu:busy",
  hasTimers: "noracu:timers",
  /** Whether a socket or worker that the page has written to has just been used. */
  isConversing: "noracu:conversing",
  /** Whether the page's scripts may have run before the probe, and so have work that it cannot trace. */
  isLate: "noracu:late",
  /** The probe asks whether the agent's input is synthetic. */
  isSynthetic: "noracu:synthetic",
  /** Asks why the running task began. The probe tells its `Trace` in `trace`. */
  askTrace: "noracu:why",
  trace: "noracu:trace",
  /** From the probe: some work of the action is over. */
  progress: "noracu:progress",
  /** From the probe: a request of an action's failed. It tells the method, the address and the status. */
  failure: "noracu:failure",
  /** From the probe: a script has put text on the clipboard. It tells the text. */
  copied: "noracu:copied",
  /** From the probe, during an action: a script is about to make a change that leaves no mutation. */
  scrolling: "noracu:scroll",
  settingValue: "noracu:value",
  focusing: "noracu:focus",
  drawing: "noracu:draw",
  traversing: "noracu:traverse",
  opening: "noracu:open",
  /** From the probe: the action reached for another frame's window, or took a message from one for its answer. */
  reached: "noracu:reached",
  mayBeAnswer: "noracu:answer?",
  /** From a late probe: a task of the action's begins, and it ends. */
  resumed: "noracu:resumed",
  paused: "noracu:paused",
  /** The probe asks whether the action changed the target. */
  isTouched: "noracu:touched",
  /** The same for a scroll, and for a step through the history. */
  isScrolled: "noracu:scrolled",
  isTraversed: "noracu:traversed",
  /** Asks the probe to announce what it has found since the last time. */
  sync: "noracu:sync",
  listener: "noracu:listener",
  dropListener: "noracu:drops",
  carrier: "noracu:carrier",
  closedRoot: "noracu:root",
  /** Some shadow root has been attached, which is no mutation. */
  attached: "noracu:attached",
} as const;

// Taken now, before the page can replace them.
const dispatch = EventTarget.prototype.dispatchEvent;
const listen = EventTarget.prototype.addEventListener;
const Signal = FocusEvent;
const Message = CustomEvent;

/** True when the other side cancelled it. */
export function signal(name: string, target: EventTarget = globalThis, relatedTarget?: EventTarget): boolean {
  return !dispatch.call(target, new Signal(name, { cancelable: true, composed: true, relatedTarget }));
}

/** Only text crosses between worlds in every browser. True when the other side cancelled it. */
export function send(name: string, detail: string, target: EventTarget = globalThis): boolean {
  return !dispatch.call(target, new Message(name, { cancelable: true, detail }));
}

export function on<E extends Event>(target: EventTarget, name: string, handle: (event: E) => void): void {
  listen.call(target, name, handle as EventListener, { capture: true, passive: name === "wheel" });
}
