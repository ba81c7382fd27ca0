// Tells where the documents of controlled tabs came from. Each listener names its tab, so no other tab is touched.
import { api } from "../api.ts";
import { siteOf } from "../site.ts";
import { tell } from "./outbox.ts";
import { guardsNetwork } from "./rules.ts";
import { session } from "./store.ts";

type Listener = (details: chrome.webRequest.OnResponseStartedDetails) => void;

const watched = new Map<number, Listener>();

/** This does not go through the debugger, because the rules on addresses must hold without it. */
export function watchTraffic(): void {
  if (!guardsNetwork) return;
  const { onResponseStarted } = api.webRequest;
  const tabs = session.controls.map((control) => control.tab);
  for (const [tab, listener] of watched) {
    if (!tabs.includes(tab) && watched.delete(tab)) onResponseStarted.removeListener(listener);
  }
  for (const tab of tabs.filter((tab) => !watched.has(tab))) {
    const listener: Listener = ({ url, type, statusCode: status, ip: address }) =>
      tell(tab, { type: "arrival", isMain: type === "main_frame", origin: siteOf(url)!, status, address });
    watched.set(tab, listener);
    onResponseStarted.addListener(listener, {
      tabId: tab,
      urls: ["http://*/*", "https://*/*"],
      types: ["main_frame", "sub_frame"],
    });
  }
}
