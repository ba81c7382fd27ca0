// Runs in the page's own world: before its scripts under Chrome's debugger, and otherwise as soon as it can.
import { arriveLate, enterUserBrowser } from "../probe/causes.ts";
import { installProbe } from "../probe/install.ts";
import { captureGestures } from "./gestures.ts";
import { yieldToGuard } from "./guard-first.ts";
import { isFirst, NOTICES } from "./notices.ts";
import { announceOlderListeners } from "./older-listeners.ts";
import { traceOlderPorts } from "./older-ports.ts";

if (isFirst(NOTICES.isPresent)) {
  // A new frame's blank document has its root from the start, and no script.
  const isLate = document.documentElement !== null &&
    !(location.href === "about:blank" && !document.body?.firstChild);
  enterUserBrowser();
  if (isLate) arriveLate();
  else yieldToGuard();
  captureGestures();
  installProbe();
  if (isLate) {
    traceOlderPorts();
    announceOlderListeners();
  }
}
