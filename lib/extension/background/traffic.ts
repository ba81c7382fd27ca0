// Tells of the requests of controlled tabs. Each listener names its tab, so no other tab is touched.
import { api } from "../api.ts";
import type { TabEvent } from "../protocol.ts";
import { siteOf } from "../site.ts";
import { reach } from "./frames.ts";
import { isGranted } from "./grants.ts";
import { tell } from "./outbox.ts";
import { guardsNetwork } from "./rules.ts";
import { session } from "./store.ts";

const watched = new Map<number, () => void>();

export function watchTraffic(): void {
  if (!guardsNetwork) return;
  const tabs = session.controls.map((control) => control.tab);
  for (const [tab, stop] of watched) {
    if (!tabs.includes(tab) && watched.delete(tab)) stop();
  }
  for (const tab of tabs) if (!watched.has(tab)) watched.set(tab, watch(tab));
}

interface Details extends chrome.webRequest.WebRequestDetails {
  method: string;
  statusCode?: number;
  ip?: string;
  error?: string;
}

const isDocument = ({ type }: Details) => type === "main_frame" || type === "sub_frame";

function watch(tab: number): () => void {
  /** For each request under way, whether the agent may know of it. */
  const isOpen = new Map<string, Promise<unknown>>();
  const tellOf = (id: string, event: TabEvent) => isOpen.get(id)?.then((may) => may && tell(tab, event));
  const finish = ({ requestId: id, error }: Details) => {
    tellOf(id, { type: "finished", id, error });
    isOpen.delete(id);
  };
  const handlers = {
    // A redirect is not told, since it may lead to a place that the page itself could not learn of.
    onBeforeRequest(details: Details) {
      const { requestId: id, method, url, type: resource, initiator, frameId, parentFrameId } = details;
      if (isOpen.has(id) || !isGranted(siteOf(isDocument(details) ? url : initiator))) return;
      // A granted site that a closed one embeds is as closed, and its addresses may speak of that one.
      isOpen.set(
        id,
        frameId > 0 ? reach(tab, parentFrameId, false).catch(() => false) : Promise.resolve(true),
      );
      tellOf(id, { type: "request", id, method: method.slice(0, 20), url: url.slice(0, 8_000), resource });
    },
    onResponseStarted(details: Details) {
      const { requestId: id, statusCode: status = 0, ip: address, type } = details;
      const origin = siteOf(details.url);
      tellOf(id, { type: "response", id, status });
      if (origin && isDocument(details)) {
        tell(tab, { type: "arrival", isMain: type === "main_frame", origin, status, address });
      }
    },
    onCompleted: finish,
    onErrorOccurred: finish,
  };
  const stops = Object.entries(handlers).map(([name, handle]) => {
    const event = api.webRequest[name as "onCompleted"];
    event.addListener(handle, { tabId: tab, urls: ["http://*/*", "https://*/*", "ws://*/*", "wss://*/*"] });
    return () => event.removeListener(handle);
  });
  return () => stops.forEach((stop) => stop());
}
