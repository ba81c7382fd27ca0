// The servers' network rules. Each names its tabs, so no other tab is touched.
import { api } from "../api.ts";
import type { Rule } from "../protocol.ts";
import { session, tabsOf } from "./store.ts";

export const guardsNetwork = Boolean(api.declarativeNetRequest && api.webRequest);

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
