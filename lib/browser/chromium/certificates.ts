import { hostOf, type HostPattern, matchesHost } from "../../policy/hosts.ts";
import type { TabState } from "../tab-state.ts";
import type { Session } from "./connection.ts";

/** Accepts the invalid certificates of those hosts. Chromium's switch and its newer command would accept every host's. */
export async function acceptCertificatesOf(
  browser: Session,
  hosts: HostPattern[],
  tabStates: () => Promise<TabState[]>,
): Promise<void> {
  if (!hosts.length) return;
  browser.on("Security.certificateError", async ({ eventId, errorType, requestURL }) => {
    const action = matchesHost(hosts, hostOf(new URL(requestURL))) ? "continue" : "cancel";
    // A cancelled navigation ends without an error of its own.
    for (const state of action === "cancel" ? await tabStates() : []) {
      if (!state.isNavigating) continue;
      state.arrival = { error: `net::${errorType}` };
      state.report("blocked (invalid certificate, and not in NORACU_INSECURE_HOSTS): ", requestURL);
    }
    browser.send("Security.handleCertificateError", { eventId, action }).catch(() => {});
  });
  await browser.send("Security.enable");
  await browser.send("Security.setOverrideCertificateErrors", { override: true });
}
