// The page's world tells the agent what it has captured, in events, as the probe does. A page can forge them.
import { on, send, signal } from "../probe/signals.ts";
import type { PageEvent } from "./page-event.ts";

export const NOTICES = {
  /** Carries a `PageEvent` as JSON. For a dialog, the agent cancels it after sending `answer`. */
  event: "noracu:event",
  answer: "noracu:answer",
  /** Questions. The other side answers yes by cancelling the event. */
  isPresent: "noracu:present",
  isCapturing: "noracu:capturing",
  isWatched: "noracu:watched",
  /** From the agent, as it arrives. */
  arrived: "noracu:arrived",
  /** Whether the agent has just sent input. */
  isActing: "noracu:acting",
  /** From the agent: the windows that were held blank are under control. */
  release: "noracu:release",
  /** A script opens the chooser of the related input. Cancelled when the agent stands in for the chooser. */
  chooser: "noracu:chooser",
} as const;

const MOST_EARLY = 1_000;

// Taken now, before the page can replace it.
const { stringify } = JSON;

/** True when the other side cancelled it. */
export function notify(name: string, content: unknown): boolean {
  return send(name, stringify(content));
}

/** Whether no script has asked that before in this document. */
export function isFirst(question: string): boolean {
  if (signal(question)) return false;
  on(globalThis, question, (event) => event.preventDefault());
  return true;
}

/** What happened before the agent was there to hear it. */
let early: PageEvent[] | undefined;

export function keepUntilAgent(): void {
  if (signal(NOTICES.isWatched)) return;
  early = [];
  on(globalThis, NOTICES.arrived, () => {
    for (const event of early ?? []) notify(NOTICES.event, event);
    early = undefined;
  });
}

/** Nothing is read once the tab is no longer watched, and a failure to describe never reaches the page. */
export function tell(describe: () => PageEvent): boolean {
  try {
    if (early && early.length < MOST_EARLY) early.push(describe());
    return signal(NOTICES.isWatched) && notify(NOTICES.event, describe());
  } catch {
    return false;
  }
}
