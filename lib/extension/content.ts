// The extension's content script: the page agent, behind the extension's messages.
import { watcher } from "../page/acting/watcher.ts";
import { nextTask } from "../page/dom/timing.ts";
import { signal, SIGNALS } from "../page/probe/signals.ts";
import { AGENT_GLOBAL, type AgentRequest } from "../page/protocol.ts";
import { installSyntheticAgent } from "../page/synthetic/methods.ts";
import { forgetHover } from "../page/synthetic/pointer.ts";
import { setWatched, takeEvents } from "../page/synthetic/reports.ts";
import { api } from "./api.ts";
import type { FromPage, ToPage } from "./protocol.ts";

const scope = globalThis as unknown as Record<string, { answer(request: AgentRequest): Promise<string> }>;

/** The grant was judged by the frame's address, which does not show who wrote a blank frame. */
function isOn(site: string): boolean {
  if (self.origin !== "null") return self.origin === site || location.href === site;
  return location.origin === site || (location.origin === "null" && site !== "");
}

async function answer(request: AgentRequest, hasDebugger = false): Promise<string> {
  watcher.isInputSynthetic = !hasDebugger;
  if (!hasDebugger) {
    // In a call from the browser itself, WebKit runs promise reactions after each event, which would end the tracing.
    await nextTask();
    // Whatever the page does in this task, it does in answer to the agent.
    signal(SIGNALS.input);
  }
  return scope[AGENT_GLOBAL]!.answer(request);
}

// An element with that id would be a property of the window too, but not its own.
if (!Object.hasOwn(globalThis, AGENT_GLOBAL)) {
  installSyntheticAgent({
    // Sending throws once the extension has been removed or reloaded.
    send: async (events) => {
      try {
        await api.runtime.sendMessage({ events } satisfies FromPage);
      } catch {
        setWatched(Boolean(api.runtime?.id));
      }
    },
    // In Safari it answers nothing unless it is called on its object.
    closedRootOf: api.dom?.openOrClosedShadowRoot?.bind(api.dom),
  });

  api.runtime.onMessage.addListener(
    ({ site, request, hasDebugger }: ToPage, _, respond: (reply: FromPage | "absent") => void) => {
      // The blank page also hears what other tabs tell the background script.
      if (site === undefined) return;
      setWatched(isOn(site));
      if (!isOn(site)) {
        // All real input is the person's from here on.
        watcher.isInputSynthetic = true;
        return void (forgetHover(), respond("absent"));
      }
      answer(JSON.parse(request), hasDebugger).then(
        (answer) => respond({ answer, events: takeEvents() }),
        (error) => respond({ thrown: String(error), events: takeEvents() }),
      );
      return true;
    },
  );
}
