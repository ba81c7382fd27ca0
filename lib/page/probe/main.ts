// Runs in the page's own world, before the page's scripts where the driver can arrange that.
import { answerAgent } from "./causes.ts";
import { announceDiscoveries } from "./discoveries.ts";
import { limitConsoleFloods } from "./floods.ts";
import { reportSideEffects } from "./side-effects.ts";
import { traceWork } from "./work.ts";

answerAgent();
traceWork();
announceDiscoveries();
limitConsoleFloods();
reportSideEffects();
