// Chromium's command line, beyond what Playwright passes.
import { FORBIDDEN_WILDCARDS, zoneOfHost } from "../../policy/addresses.ts";
import { matchesHost } from "../../policy/hosts.ts";
import type { Settings } from "../../policy/settings.ts";

/** This switch replaces Playwright's own, so the features that its protocol cannot live with are here too. */
const DISABLED_FEATURES = [
  // Playwright's.
  ..."AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades PaintHolding".split(
    " ",
  ),
  ..."HttpsFirstBalancedModeAutoEnable AvoidCorsURLLoaderRestartOnRedirect".split(" "),
  // Each of these calls home.
  ..."MediaRouter LensOverlay Translate OptimizationHints NetworkTimeServiceQuerying AimEnabled".split(" "),
  ..."PreconnectToSearch AutofillServerCommunication msForceBrowserSignIn".split(" "),
  // Prerendered pages load without a request that could be refused.
  "Prerender2",
  // The address bar's drop-down is two more renderers at start-up.
  ..."WebUIOmniboxPopup WebUIOmniboxAimPopup".split(" "),
];

const NOWHERE = "nowhere.invalid";

export function switchesFor(settings: Settings): string[] {
  return [
    `--disable-features=${DISABLED_FEATURES}`,
    "--deny-permission-prompts",
    "--disable-domain-reliability",
    "--no-pings",
    // These services ignore --disable-background-networking, so they get an address that never resolves.
    `--component-updater=url-source=https://${NOWHERE}`,
    ...["gaia-url", "gcm-checkin-url", "gcm-registration-url", "gcm-mcs-endpoint"].map((name) =>
      `--${name}=https://${NOWHERE}`
    ),
    `--host-resolver-rules=${resolverRules(settings)}`,
    ...proxyRules(settings),
  ];
}

/** The resolver is the one gate that every connection passes: frames, workers, WebSockets and redirects alike. */
function resolverRules({ allowHosts, denyHosts }: Settings): string {
  const spellings = (hosts: string[]) =>
    hosts.flatMap((host) => host.startsWith("[") ? [host.slice(1, -1)] : [host, `${host}.`]);
  const refused = [
    ...spellings([NOWHERE, ...FORBIDDEN_WILDCARDS, ...denyHosts]),
    ...(allowHosts ? ["*"] : []),
  ];
  const allowed = (allowHosts ?? []).filter((host) =>
    !matchesHost(denyHosts, host) && zoneOfHost(host) !== "forbidden"
  );
  return [
    ...refused.map((host) => `MAP ${host} ~NOTFOUND`),
    ...spellings(allowed).map((host) => `EXCLUDE ${host}`),
  ].join(",");
}

/**
 * An exclusion outranks every other resolver rule, so a host denied under an allowed wildcard is sent to a
 * proxy that does not resolve. A proxy of the system's would resolve names itself, so lists go without it.
 */
function proxyRules({ allowHosts, denyHosts }: Settings): string[] {
  if (!allowHosts && !denyHosts.length) return [];
  if (!allowHosts || !denyHosts.length) return ["--no-proxy-server"];
  const script = `function FindProxyForURL(url, host) {
    var isDenied = ${
    JSON.stringify(denyHosts)
  }.some(function (one) { return shExpMatch(host.replace(/\\.+$/, ""), one); });
    return isDenied ? "PROXY ${NOWHERE}:1" : "DIRECT";
  }`;
  return [`--proxy-pac-url=data:application/x-ns-proxy-autoconfig;base64,${btoa(script)}`];
}
