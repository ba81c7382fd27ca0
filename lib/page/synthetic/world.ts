// Runs in the page's own world once its tab is under control, which may be long after it loaded.
import { on, signal, SIGNALS } from "../probe/signals.ts";
import { captureConsole, captureDialogs, captureGestures, captureRequests } from "./capture.ts";
import { NOTICES } from "./notices.ts";

if (!signal(NOTICES.isPresent)) {
  on(globalThis, NOTICES.isPresent, (event) => event.preventDefault());
  // Both are numbered from 1 in each document.
  if (Number(setTimeout(() => {})) > 1 || requestAnimationFrame(() => {}) > 1) {
    on(globalThis, SIGNALS.hasOlderTimers, (event) => event.preventDefault());
  }
  captureConsole();
  captureRequests();
  captureDialogs();
  captureGestures();
  import("../probe/main.ts").then(() => {
    // Setting a handler again shows it to the probe. React marks all that has an onClick with one.
    for (const element of document.querySelectorAll<HTMLElement>("*:not([onclick])")) {
      const { onclick } = element;
      if (onclick) element.onclick = onclick;
    }
  });
}
