import type { ConnectOverCDPTransport } from "playwright-core";
import { within } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import { isAlive } from "../../core/processes.ts";
import type { Reach } from "../../policy/reach.ts";
import type { Services } from "../../loop/services.ts";
import type { Driver } from "../driver.ts";
import { Connection } from "./connection.ts";
import { ChromiumDriver } from "./driver.ts";
import { loadPlaywright } from "./playwright.ts";

const CONNECT_MS = 15_000;

/** Attaches to a running Chromium or Electron app through its DevTools port on this machine. */
export async function attach(
  port: number,
  { settings, debugPorts }: Services,
  reach: Reach,
): Promise<Driver> {
  const deny = (why: string) => new ToolError("policy_denied", why);
  if (settings.allowCdp === "no") {
    throw deny("attaching to a DevTools port is off. The person can set NORACU_ALLOW_CDP.");
  }
  if (settings.allowHosts || settings.denyHosts.length) {
    throw deny(
      "host lists cannot be enforced in a browser that noracu did not start, so it does not attach.",
    );
  }
  const recorded = debugPorts.get(port);
  const isOwnOnly = settings.allowCdp === "own";
  if (isOwnOnly && !(recorded && isAlive(recorded.pid))) {
    throw deny(
      "that port does not belong to a running app that mac_app launched. NORACU_ALLOW_CDP=any allows other ports.",
    );
  }
  const endpoint = await endpointOf(port);
  if (isOwnOnly && endpoint !== recorded!.webSocketDebuggerUrl) {
    throw deny("another program now listens on that port.");
  }

  // Only the path is taken from the answer, so that it cannot point noracu elsewhere.
  const connection = new Connection(await openSocket(`ws://127.0.0.1:${port}${new URL(endpoint).pathname}`));
  const browser = await loadPlaywright().chromium.connectOverCDP(connection, {
    timeout: CONNECT_MS,
    noDefaults: true,
  });
  return ChromiumDriver.on(browser.contexts()[0]!, connection, {
    reach,
    notes: [],
    sharesClipboard: true,
    isOwn: false,
    close: () => browser.close(),
  });
}

async function endpointOf(port: number): Promise<string> {
  try {
    const response = await fetch(`http://127.0.0.1:${port}/json/version`, {
      redirect: "error",
      signal: AbortSignal.timeout(3_000),
    });
    const { webSocketDebuggerUrl } = await response.json();
    return new URL(webSocketDebuggerUrl).href;
  } catch (cause) {
    throw new ToolError("browser_not_found", `no DevTools endpoint answers on port ${port}.`, { cause });
  }
}

async function openSocket(url: string): Promise<ConnectOverCDPTransport> {
  const socket = new WebSocket(url);
  const transport: ConnectOverCDPTransport = {
    send: (message) => socket.send(JSON.stringify(message)),
    close: () => socket.close(),
  };
  // Playwright expects the reactions to one message to run before the next arrives.
  socket.onmessage = ({ data }) => setImmediate(() => transport.onmessage?.(JSON.parse(data)));
  socket.onclose = () => setImmediate(() => transport.onclose?.());
  const opened = new Promise<boolean>((resolve) => {
    socket.onopen = () => resolve(true);
    socket.onerror = () => resolve(false);
  });
  if (await within(opened, CONNECT_MS, () => false)) return transport;
  socket.close();
  throw new ToolError("browser_not_found", "the DevTools endpoint on that port took no connection.");
}
