// Learns of servers by native messaging, the one way to a file that no web page has.
import { api } from "../api.ts";
import { HOST_NAME, type UserBrowser } from "../identity.ts";
import { Token } from "../protocol.ts";

export const BROWSER: UserBrowser = api.runtime.getURL("").startsWith("safari-") ? "safari" : "chrome";
const ASK_EVERY_MS = 2_000;

export function keyOf({ pid, port }: Token): string {
  return `${pid}:${port}`;
}

/** Calls back with all live tokens whenever they may have changed, or with why they cannot be read. */
export function followTokens(onTokens: (tokens: Token[]) => void, onTrouble: (why: string) => void): void {
  const receive = (message?: { tokens?: unknown[]; error?: string }) => {
    if (!Array.isArray(message?.tokens)) return onTrouble(message?.error ?? "no answer");
    const tokens = message.tokens.flatMap((token) => Token.safeParse(token).data ?? []);
    onTokens(tokens.filter((token) => token.browser === BROWSER));
  };

  // Safari's handler only answers. Chrome's host lives as long as the port, and tells of each change.
  function ask(): void {
    api.runtime.sendNativeMessage(HOST_NAME, {}).then(receive, (error) => onTrouble(String(error)))
      .finally(() => setTimeout(ask, ASK_EVERY_MS));
  }
  function listen(): void {
    const port = api.runtime.connectNative(HOST_NAME);
    port.onMessage.addListener(receive);
    port.onDisconnect.addListener(() => {
      onTrouble(api.runtime.lastError?.message ?? "the host ended");
      setTimeout(listen, ASK_EVERY_MS);
    });
  }
  (BROWSER === "safari" ? ask : listen)();
}
