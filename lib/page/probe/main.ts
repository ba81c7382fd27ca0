// Runs in the page's own world, before the page's scripts where the driver can arrange that.
import { traceCallbacks } from "./callbacks.ts";
import { answerAgent } from "./causes.ts";
import { reportCopying } from "./copying.ts";
import { announceDiscoveries } from "./discoveries.ts";
import { limitConsoleFloods } from "./floods.ts";
import { traceMessages } from "./messages.ts";
import { traceRequests } from "./requests.ts";
import { reportSideEffects } from "./side-effects.ts";
import { traceTimers } from "./timers.ts";

answerAgent();
traceMessages();
traceTimers();
reportCopying();
traceRequests();
traceCallbacks();
announceDiscoveries();
reportSideEffects();
limitConsoleFloods();
