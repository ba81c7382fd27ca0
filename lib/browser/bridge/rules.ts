// `Reach`, as rules that the browser applies itself: an extension cannot hold a request while it asks.
import type { Rule } from "../../extension/protocol.ts";
import { FORBIDDEN_WILDCARDS, LOCAL_SUFFIXES } from "../../policy/addresses.ts";
import { hostOf, type HostPattern } from "../../policy/hosts.ts";
import type { Settings } from "../../policy/settings.ts";

/** The highest that matches decides. */
const PRIORITY = { denied: 5, listed: 4, unlisted: 3, opened: 2, local: 1 };

/** Chrome compiles each expression within 2 KB, so they are many and short. */
const LOCAL_HOSTS = [
  String.raw`(0|10|127|192\.168)\.[\d.]+`,
  String.raw`172\.(1[6-9]|2\d|3[01])\.[\d.]+`,
  String.raw`100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.[\d.]+`,
  String.raw`\[f[cde][^/]*`,
  // Every way to wrap an IPv4 address, whichever that is.
  String.raw`\[(::|64:ff9b:|2002:)[^/]*`,
  String.raw`[^./:@\[]+\.?`,
];

/** `opened` are the local origins that the agent or the person has chosen. */
export function rulesFor(
  { allowHosts, denyHosts }: Pick<Settings, "allowHosts" | "denyHosts">,
  opened: URL[],
): Rule[] {
  const forbidden = FORBIDDEN_WILDCARDS.map((wildcard) => {
    const host = wildcard.replaceAll(".", "\\.").replaceAll("?", ".").replaceAll("*", "[^/@]*");
    return { regexFilter: onHost(wildcard.includes(":") ? `\\[${host}\\]` : `${host}\\.?`) };
  });
  const excludedInitiatorDomains = [...new Set([...LOCAL_SUFFIXES, "127.0.0.1", ...opened.map(hostOf)])];
  const local = [...LOCAL_HOSTS.map((host) => ({ regexFilter: onHost(host) })), {
    requestDomains: LOCAL_SUFFIXES,
  }];
  const sockets = (origin: string) => [origin, origin.replace(/^http/, "ws")];
  return [
    ...[...forbidden, ...conditionsFor(denyHosts)].map(rule("block", PRIORITY.denied)),
    ...conditionsFor(allowHosts ?? []).map(rule("allow", PRIORITY.listed)),
    ...(allowHosts ? [{ regexFilter: "^(http|ws)" }] : []).map(rule("block", PRIORITY.unlisted)),
    ...opened.flatMap(({ origin }) => sockets(origin)).map((origin) => ({ urlFilter: `|${origin}/` }))
      .map(rule("allow", PRIORITY.opened)),
    ...local.map((condition) => ({ ...condition, excludedInitiatorDomains })).map(
      rule("block", PRIORITY.local),
    ),
  ];
}

type Condition = Omit<Rule, "action" | "priority">;

function rule(action: Rule["action"], priority: number): (condition: Condition) => Rule {
  return (condition) => ({ ...condition, action, priority });
}

function onHost(host: string): string {
  return String.raw`^(http|ws)s?://([^/]*@)?${host}(:\d+)?/`;
}

/** The browser's own match takes a domain with all below it, so the number of labels tells the two apart. */
function conditionsFor(patterns: HostPattern[]): Condition[] {
  const label = "[^.:/@]+";
  const shapeOf = (pattern: HostPattern) =>
    pattern.startsWith("[")
      ? "\\[[^/]*\\]"
      : `${pattern.startsWith("*.") ? `(${label}\\.)*` : ""}${
        pattern.split(".").map(() => label).join("\\.")
      }\\.?`;
  return [...Map.groupBy(patterns, shapeOf)].map(([shape, group]) => ({
    requestDomains: group.map((pattern) => pattern.replace(/^\*\./, "")),
    regexFilter: onHost(shape),
  }));
}
