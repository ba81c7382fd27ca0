import { traceCallbacks } from "./callbacks.ts";
import { answerAgent } from "./causes.ts";
import { reportCopying } from "./copying.ts";
import { announceDiscoveries } from "./discoveries.ts";
import { limitConsoleFloods } from "./floods.ts";
import { traceMessages } from "./messages.ts";
import { traceRequests } from "./requests.ts";
import { reportSideEffects } from "./side-effects.ts";
import { traceTimers } from "./timers.ts";

export function installProbe(): void {
  answerAgent();
  traceMessages();
  traceTimers();
  reportCopying();
  traceRequests();
  traceCallbacks();
  announceDiscoveries();
  reportSideEffects();
  limitConsoleFloods();
}
