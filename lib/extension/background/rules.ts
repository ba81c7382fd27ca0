// The servers' network rules. Each names its tabs, so no other tab is touched.
import { api } from "../api.ts";
import type { Rule } from "../protocol.ts";
import { persistent, session, tabsOf } from "./store.ts";

export const guardsNetwork = Boolean(api.declarativeNetRequest && api.webRequest);

/** A new tab is the agent's only if it opens this soon after its input. Otherwise the person opened it. */
export const OPENED_BY_INPUT_MS = 3_000;
const FIRST_REQUEST_MS = 1_000;

let applying: Promise<unknown> = Promise.resolve();
/** The servers that have just sent real input. */
const opening = new Map<string, { timer?: ReturnType<typeof setTimeout>; applied: Promise<unknown> }>();

/** Replaces all rules at once. It fails, and changes nothing, if the browser cannot take one of them. */
export function applyRules(): Promise<unknown> {
  if (!guardsNetwork) return applying;
  return applying = applying.catch(() => {}).then(async () => {
    const { getSessionRules, updateSessionRules, ResourceType } = api.declarativeNetRequest;
    const [old, open] = await Promise.all([getSessionRules(), opening.size ? api.tabs.query({}) : []]);
    const ofNewTabs = {
      excludedTabIds: open.map((tab) => tab.id!),
      initiatorDomains: persistent.sites.map((site) => new URL(site).hostname),
      resourceTypes: [ResourceType.MAIN_FRAME],
    };
    const addRules = Object.entries(session.servers).flatMap(([server, { rules }]) => {
      const tabIds = tabsOf(server);
      // Unless it is named, a rule leaves out the tab's own document.
      const scopes: object[] = tabIds.length ? [{ tabIds, resourceTypes: Object.values(ResourceType) }] : [];
      if (opening.has(server) && open.length && persistent.sites.length) scopes.push(ofNewTabs);
      return scopes.flatMap((scope) =>
        rules.map(({ priority, action, ...condition }) => ({
          priority,
          action: { type: action },
          condition: { ...condition, ...scope },
        }))
      );
    }).map((rule, position) => ({ ...rule, id: position + 1 }));
    await updateSessionRules({ removeRuleIds: old.map((rule) => rule.id), addRules });
  });
}

/**
 * Real input can open a tab whose first request leaves before anything is told of it. So for a moment the rules also
 * hold for the page that a granted site opens in any new tab.
 */
export function guardNewTabs(server: string): Promise<unknown> {
  const guard = opening.get(server) ?? { applied: applyRules() };
  opening.set(server, guard);
  clearTimeout(guard.timer);
  guard.timer = setTimeout(() => (opening.delete(server), applyRules()), OPENED_BY_INPUT_MS);
  return guard.applied;
}

/** Lets go of the tabs that the person has opened meanwhile. */
export function followNewTabs(): void {
  api.tabs.onCreated.addListener(() => opening.size && setTimeout(applyRules, FIRST_REQUEST_MS));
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
