// Runs in the page's own world where there is no debugger to tell of logs and dialogs.
import { captureConsole, captureDialogs, captureRequests } from "./capture.ts";
import { isFirst, keepUntilAgent, NOTICES } from "./notices.ts";

if (isFirst(NOTICES.isCapturing)) {
  keepUntilAgent();
  captureConsole();
  captureRequests();
  captureDialogs();
}
