// Launching a Chromium or Electron app with its DevTools port open. Any local process can then control it.
import { poll } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { InstalledApp } from "../desktop/native/helper-protocol.ts";
import { embedsChromium, isChromeFamily } from "../policy/apps.ts";
import { privateFolder } from "../policy/home.ts";
import type { Services } from "../loop/services.ts";

const LOOPBACK = "127.0.0.1";
const OPENS_WITHIN_MS = 15_000;

export function requireDebugPortsAllowed({ settings }: Services): void {
  if (settings.allowCdp !== "no") return;
  throw new ToolError("policy_denied", "cdp_port is off. The person can set NORACU_ALLOW_CDP=1.");
}

/** The arguments that open the port, for an app that is not running. */
export function debugArguments({ settings }: Services, app: InstalledApp, port: number): string[] {
  const isBrowser = isChromeFamily(app);
  if (!isBrowser && !embedsChromium(app)) {
    throw new ToolError("not_actionable", "only Chromium and Electron apps have a DevTools port.");
  }
  try {
    // Whatever listens there already would be taken for the app.
    Deno.listen({ hostname: LOOPBACK, port }).close();
  } catch (cause) {
    throw new ToolError("launch_failed", `port ${port} is in use. Choose another.`, { cause });
  }
  const profile = (app.bundleId ?? app.name).replace(/[^\w-]+/g, "_");
  return [
    `--remote-debugging-port=${port}`,
    `--remote-debugging-address=${LOOPBACK}`,
    // The person's own profile, with its cookies, stays out of reach.
    ...(isBrowser ? [`--user-data-dir=${privateFolder(settings, "cdp-profiles", profile)}`] : []),
  ];
}

/** Waits for the port, and records it for `browser_launch`. False if it never opens. */
export async function recordDebugPort(
  services: Services,
  port: number,
  pid: number,
  signal: AbortSignal,
): Promise<boolean> {
  const webSocketDebuggerUrl = await poll(async () => {
    const options = { redirect: "error", signal: AbortSignal.timeout(1_000) } as const;
    const version = await fetch(`http://${LOOPBACK}:${port}/json/version`, options).then((reply) =>
      reply.json()
    ).catch(() => ({}));
    const url = URL.parse(version?.webSocketDebuggerUrl);
    return url?.host === `${LOOPBACK}:${port}` ? String(version.webSocketDebuggerUrl) : undefined;
  }, { timeoutMs: OPENS_WITHIN_MS, everyMs: 150, signal });
  if (webSocketDebuggerUrl) services.debugPorts.set(port, { pid, webSocketDebuggerUrl });
  return webSocketDebuggerUrl !== undefined;
}
