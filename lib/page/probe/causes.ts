import { on, signal, SIGNALS } from "./signals.ts";

/** Why a piece of script runs: the action, or page load, that started the chain of work it belongs to. */
export interface Cause {
  action: number;
  /** How many timers and requests lie between the action and this work. */
  depth: number;
}

export const AMBIENT: Cause = { action: -1, depth: 0 };
const LOAD = 0;
const MOST_REACTIONS = 100;
/** A chain that page load started is probably a poll once it is this long. */
const LOAD_DEPTH = 8;

const INPUT_EVENTS =
  ("pointerdown mousedown pointerup mouseup pointermove pointerover click dblclick contextmenu " +
    "keydown keyup beforeinput input change submit wheel scroll drop").split(" ");

/** Undefined between actions. */
let action: number | undefined = document.readyState === "loading" ? LOAD : undefined;
let lastAction = LOAD;
/** The cause of the running task. Undefined when the task began somewhere that the probe does not see. */
let running: Cause | undefined;
let pending = new Set<unknown>();
let hasSent = false;

const taskEnd = new MessageChannel();
const postTaskEnd = taskEnd.port2.postMessage.bind(taskEnd.port2);
let entries = 0;
taskEnd.port1.onmessage = ({ data }) => {
  if (data === entries) running = undefined;
};

/** Marks the running task, with the promise reactions that follow it, as the work of `cause`. */
export function enter(cause: Cause): void {
  if (action === undefined) return;
  running = cause;
  postTaskEnd(++entries);
}

/** The cause of work that starts now. Work of unknown origin is put down to the action. */
export function inherit(steps = 1): Cause {
  if (action === undefined || (running && running.action !== action)) return AMBIENT;
  const depth = (running?.depth ?? 0) + steps;
  return action === LOAD && depth > LOAD_DEPTH ? AMBIENT : { action, depth };
}

/** Whether the running task is known to be none of the action's doing. */
export function isAmbient(): boolean {
  return running !== undefined && running.action !== action;
}

/** The same, but a task that the probe did not see begin may be a timer's that is older than the probe. */
export function mayBeAmbient(): boolean {
  return running ? isAmbient() : action !== undefined && signal(SIGNALS.hasOlderTimers);
}

/** An untraced timer could run before the message that ends the task, and would pass for a part of it. */
async function leaveAfterReactions(): Promise<void> {
  const entry = entries;
  for (let turn = 0; turn < MOST_REACTIONS; turn++) await undefined;
  if (entry === entries) running = undefined;
}

export function isLoading(): boolean {
  return action === LOAD;
}

export function started(work: unknown, cause: Cause): void {
  if (cause.action === action) pending.add(work);
}

export function finished(work: unknown): void {
  if (pending.delete(work) && !pending.size) signal(SIGNALS.progress);
}

/** Notes that the running task talks to a server or a worker, whose next message may be the answer. */
export function noteSend(): void {
  hasSent ||= inherit().action === action;
}

export function causeOfPush(): Cause {
  return hasSent && action !== undefined ? { action, depth: 1 } : AMBIENT;
}

export function answerAgent(): void {
  const enterAction = () => {
    if (!action) return;
    enter({ action, depth: 0 });
    if (signal(SIGNALS.hasOlderTimers)) leaveAfterReactions();
  };
  const switchTo = (next?: number) => {
    action = next;
    running = undefined;
    pending = new Set();
    hasSent = false;
    enterAction();
  };
  const answer = (name: string, yes: () => boolean) =>
    on(globalThis, name, (event) => yes() && event.preventDefault());
  on(globalThis, SIGNALS.begin, () => switchTo(++lastAction));
  on(globalThis, SIGNALS.end, () => switchTo());
  on(globalThis, SIGNALS.input, enterAction);
  answer(SIGNALS.isBusy, () => pending.size > 0);
  answer(SIGNALS.isCaused, () => running !== undefined && running.action === action);
  answer(SIGNALS.isAmbient, isAmbient);
  answer(SIGNALS.mayBeAmbient, mayBeAmbient);
  for (const name of INPUT_EVENTS) on(globalThis, name, (event) => event.isTrusted && enterAction());
}
