// Runs in the page's own world once its tab is under control, which may be long after it loaded.
import { arriveLate } from "../probe/causes.ts";
import { on, signal } from "../probe/signals.ts";
import { captureConsole, captureDialogs, captureRequests } from "./capture.ts";
import { captureGestures } from "./gestures.ts";
import { keepUntilAgent, NOTICES } from "./notices.ts";
import { announceOlderListeners } from "./older-listeners.ts";
import { traceOlderPorts } from "./older-ports.ts";

if (!signal(NOTICES.isPresent)) {
  on(globalThis, NOTICES.isPresent, (event) => event.preventDefault());
  arriveLate();
  keepUntilAgent();
  captureConsole();
  captureRequests();
  captureDialogs();
  captureGestures();
  import("../probe/main.ts").then(() => {
    traceOlderPorts();
    announceOlderListeners();
  });
}
