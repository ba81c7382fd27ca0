// No frame can see what another was doing when it posted a message. So a frame that got no input takes a message
// for the action's on trust, and claims what came of it only if it hears that the action reached for a frame.
import { on, SIGNALS } from "../probe/signals.ts";
import { NOTICES } from "./notices.ts";
import { report } from "./reports.ts";

const UNTOUCHED = { hasInput: false, hasReached: false, isOnTrust: false };
let state = { ...UNTOUCHED };

export function listenAcrossFrames(): void {
  on(globalThis, SIGNALS.end, () => state = { ...UNTOUCHED });
  on(globalThis, NOTICES.reached, () => {
    if (!state.hasReached) report({ kind: "reached" });
    state.hasReached = true;
  });
  on(globalThis, NOTICES.mayAnswer, (question) => {
    if (state.hasInput && !state.hasReached) return;
    state.isOnTrust = true;
    question.preventDefault();
  });
}

export function noteInput(): void {
  state.hasInput = true;
}

/** The action's work in some frame of the tab has reached for another. */
export function noteReach(): void {
  state.hasReached = true;
}

/** Holds back a verdict that rests on a message that nothing vouched for. */
export async function vouched<Settled extends { isVerified: boolean }>(
  settling: () => Promise<Settled>,
): Promise<Settled> {
  const ofThisAction = state;
  const settled = await settling();
  return {
    ...settled,
    isVerified: settled.isVerified && (!ofThisAction.isOnTrust || ofThisAction.hasReached),
  };
}
