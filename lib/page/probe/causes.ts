import { on, signal, SIGNALS } from "./signals.ts";

/** Why a piece of script runs: the action, or page load, that started the chain of work it belongs to. */
export interface Cause {
  action: number;
  /** How many timers and requests lie between the action and this work. */
  depth: number;
  /** A late probe did not see the chain begin. Such work is given a little time, and is no evidence. */
  isGuess?: boolean;
}

export const AMBIENT: Cause = { action: -1, depth: 0 };
const LOAD = 0;
const MOST_REACTIONS = 100;
/** A chain that page load started, or nothing known, is probably a poll once it is this long. */
const POLL_DEPTH = 8;
const GUESS_MS = 1_000;

const INPUT_EVENTS =
  ("pointerdown mousedown pointerup mouseup pointermove pointerover click dblclick contextmenu " +
    "keydown keyup beforeinput input change submit wheel scroll drop").split(" ");

/** Undefined between actions. */
let action: number | undefined = document.readyState === "loading" ? LOAD : undefined;
let lastAction = LOAD;
/** The cause of the running task. Undefined when the task began somewhere that the probe does not see. */
let running: Cause | undefined;
/** The page's listeners run after the probe's, each with its own promise reactions. */
let dispatching: { event: Event; cause: Cause } | undefined;
let pending = new Map<unknown, Cause>();
let hasSent = false;
let isLate = false;
let inputAt = 0;

const now = performance.now.bind(performance);
const taskEnd = new MessageChannel();
const postTaskEnd = taskEnd.port2.postMessage.bind(taskEnd.port2);
let entries = 0;
taskEnd.port1.onmessage = ({ data }) => {
  if (data === entries) running = undefined;
};

/** For a probe that comes after the page's scripts, whose timers and requests it then cannot see. */
export function arriveLate(): void {
  isLate = true;
}

/** Marks the running task, with the promise reactions that follow it, as the work of `cause`. */
export function enter(cause: Cause): void {
  if (action === undefined) return;
  if (isLate) return void stayForReactions(cause);
  running = cause;
  postTaskEnd(++entries);
}

/** An older timer could run before a message that ended the task, and would pass for a part of it. */
async function stayForReactions(cause: Cause): Promise<void> {
  const entry = ++entries;
  const { event } = globalThis;
  dispatching = event && { event, cause };
  run(cause);
  for (let turn = 0; turn < MOST_REACTIONS; turn++) await undefined;
  if (entry === entries) run(undefined);
}

function run(cause?: Cause): void {
  const wasCaused = isCertain(running);
  running = cause;
  if (isCertain(cause) !== wasCaused) signal(wasCaused ? SIGNALS.paused : SIGNALS.resumed);
}

/** Undefined when it is not known why the running task began. */
export function causeNow(): Cause | undefined {
  return running ?? (dispatching?.event.eventPhase ? dispatching.cause : undefined);
}

export function isCertain(cause: Cause | undefined): cause is Cause {
  return cause !== undefined && cause.action === action && !cause.isGuess;
}

/** The cause of work that starts now. Work of unknown origin is put down to the action. */
export function inherit(steps = 1): Cause {
  const from = causeNow();
  if (action === undefined || (from && from.action !== action)) return AMBIENT;
  const depth = (from?.depth ?? 0) + steps;
  const isGuess = from ? from.isGuess : isLate && action !== LOAD;
  return (action === LOAD || isGuess) && depth > POLL_DEPTH ? AMBIENT : { action, depth, isGuess };
}

/** Marks the running task as the input's own. */
export function enterAction(): void {
  if (action) enter({ action, depth: 0 });
}

export function isActing(): boolean {
  return action !== undefined && action !== LOAD;
}

export function isLoading(): boolean {
  return action === LOAD;
}

export function started(work: unknown, cause: Cause): void {
  if (cause.action === action) pending.set(work, cause);
}

export function finished(work: unknown): void {
  if (pending.delete(work) && !isBusy()) signal(SIGNALS.progress);
}

function isBusy(): boolean {
  return pending.values().some(({ isGuess }) => !isGuess || now() - inputAt < GUESS_MS);
}

/** Notes that the running task talks to a server or a worker, whose next message may be the answer. */
export function noteSend(): void {
  hasSent ||= inherit().action === action;
}

export function causeOfPush(): Cause {
  return hasSent && action !== undefined ? { action, depth: 1, isGuess: isLate } : AMBIENT;
}

export function answerAgent(): void {
  const takeInput = () => {
    inputAt = now();
    enterAction();
  };
  const switchTo = (next?: number) => {
    action = next;
    running = dispatching = undefined;
    pending = new Map();
    hasSent = false;
    takeInput();
  };
  const answer = (name: string, yes: () => boolean) =>
    on(globalThis, name, (event) => yes() && event.preventDefault());
  on(globalThis, SIGNALS.begin, () => switchTo(++lastAction));
  on(globalThis, SIGNALS.end, () => switchTo());
  on(globalThis, SIGNALS.input, takeInput);
  answer(SIGNALS.isBusy, isBusy);
  answer(SIGNALS.isCaused, () => isCertain(causeNow()));
  answer(SIGNALS.isAmbient, () => (causeNow()?.action ?? action) !== action);
  answer(SIGNALS.isLate, () => isLate);
  // Where the probe is late the agent's input is synthetic, so real input is the person's.
  for (const name of INPUT_EVENTS) {
    on(globalThis, name, (event) => event.isTrusted && !isLate && enterAction());
  }
}
