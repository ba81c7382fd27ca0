// The network of controlled tabs. Every rule and listener here names its tabs, so no other tab is touched.
import { api } from "../api.ts";
import { siteOf } from "../panel.ts";
import type { Rule } from "../protocol.ts";
import { isGranted } from "./grants.ts";
import { tell } from "./outbox.ts";
import { session, tabsOf } from "./store.ts";

export const guardsNetwork = Boolean(api.declarativeNetRequest && api.webRequest);

const watched = new Map<number, () => void>();
let applying: Promise<unknown> = Promise.resolve();

/** Replaces all rules at once. It fails, and changes nothing, if the browser cannot take one of them. */
export function applyRules(): Promise<unknown> {
  if (!guardsNetwork) return applying;
  return applying = applying.catch(() => {}).then(async () => {
    const { getSessionRules, updateSessionRules, ResourceType } = api.declarativeNetRequest;
    const removeRuleIds = (await getSessionRules()).map((rule) => rule.id);
    const addRules = Object.entries(session.servers).flatMap(([server, { rules }]) => {
      const tabIds = tabsOf(server);
      // Unless it is named, a rule leaves out the tab's own document.
      const resourceTypes = Object.values(ResourceType);
      return !tabIds.length ? [] : rules.map(({ priority, action, ...condition }) => ({
        priority,
        action: { type: action },
        condition: { ...condition, tabIds, resourceTypes },
      }));
    }).map((rule, position) => ({ ...rule, id: position + 1 }));
    await updateSessionRules({ removeRuleIds, addRules });
  });
}

export async function canEnforce(rules: Rule[]): Promise<boolean> {
  if (!guardsNetwork) return !rules.length;
  const verdicts = await Promise.all(
    rules.flatMap(({ regexFilter: regex }) =>
      regex ? api.declarativeNetRequest.isRegexSupported({ regex, isCaseSensitive: false }) : []
    ),
  );
  return verdicts.every((verdict) => verdict.isSupported);
}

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

function watch(tab: number): () => void {
  const told = new Set<string>();
  const isDocument = ({ type }: Details) => type === "main_frame" || type === "sub_frame";
  const finish = ({ requestId: id, error }: Details) => {
    if (told.delete(id)) tell(tab, { type: "finished", id, error });
  };
  const handlers = {
    // A redirect is not told, since it may lead to a place that the page itself could not learn of.
    onBeforeRequest(details: Details) {
      const { requestId: id, method, url, type, initiator } = details;
      if (told.has(id) || !isGranted(siteOf(isDocument(details) ? url : initiator))) return;
      told.add(id);
      tell(tab, {
        type: "request",
        id,
        method: method.slice(0, 20),
        url: url.slice(0, 8_000),
        resource: type,
      });
    },
    onResponseStarted(details: Details) {
      const { requestId: id, statusCode: status = 0, ip: address, type } = details;
      const origin = siteOf(details.url);
      if (told.has(id)) tell(tab, { type: "response", id, status });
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
