import { LRUCache } from "lru-cache";
import type { BrowserContext } from "playwright-core";
import { NON_PUBLIC_URL_WILDCARDS, type Zone } from "../../policy/addresses.ts";
import type { Session } from "./connection.ts";
import type { ChromiumOptions } from "./options.ts";
import type { TabOwnership } from "./tab-ownership.ts";

const MOST_REMEMBERED = 500;

/**
 * Judges requests before they leave, in every tab, frame and worker. Only documents and requests that may be
 * local are paused, so that a page's other loads run at full speed. Chromium's own Local Network Access check
 * covers what cannot be paused: WebSockets, and public names that resolve to local addresses.
 */
export async function guardRequests(
  browser: Session,
  context: BrowserContext,
  { reach, isOwn }: ChromiumOptions,
  onRefusal: (frameId: string, url: string, why: string) => Promise<void>,
  ownership?: TabOwnership,
): Promise<void> {
  const zones = new LRUCache<string, Zone>({ max: MOST_REMEMBERED });
  const pause = (wildcards: string[]) =>
    browser.send("Fetch.enable", {
      handleAuthRequests: true,
      patterns: [{ resourceType: "Document" }, ...wildcards.map((urlPattern) => ({ urlPattern }))],
    });
  /** Until a public page has loaded, there is nobody to keep from local addresses. */
  let watchingLocal: Promise<unknown> | undefined;
  const watchLocal = () => watchingLocal ??= pause(NON_PUBLIC_URL_WILDCARDS);

  const hasPublicPage = () =>
    context.pages().flatMap((page) => page.frames()).some((frame) =>
      /^https?:/.test(frame.url()) && reach.zoneOf(new URL(frame.url())) !== "local"
    );

  browser.on(
    "Fetch.requestPaused",
    async ({ requestId, redirectedRequestId, request, resourceType, frameId }) => {
      const url = new URL(request.url);
      const isDocument = resourceType === "Document";
      // A page can withhold these headers, but cannot name another site in them.
      const source = URL.parse(request.headers.Origin ?? "") ?? URL.parse(request.headers.Referer ?? "");
      const from = redirectedRequestId
        ? zones.get(redirectedRequestId) ?? "public"
        : source
        ? reach.zoneOf(source)
        : hasPublicPage()
        ? "public"
        : "local";
      // A server that a public page may reach does not get to send it on to one that it may not.
      zones.set(
        requestId,
        reach.zoneOf(url) === "local" && (isDocument || from === "local") ? "local" : "public",
      );

      const why = reach.whyNotRequest(url, from);
      try {
        if (isDocument && await ownership?.admits(frameId, request.url, source !== null) === false) {
          return void await browser.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
        }
        if (why) {
          if (isDocument) await onRefusal(frameId, request.url, why);
          // An aborted navigation leaves the tab on its page.
          return void await browser.send("Fetch.failRequest", {
            requestId,
            errorReason: isDocument ? "Aborted" : "BlockedByClient",
          });
        }
        if (isDocument && reach.zoneOf(url) !== "local") await watchLocal();
        if (isOwn && source && from === "public" && reach.zoneOf(url) === "local") {
          await letThrough(browser, source.origin);
        }
        await browser.send("Fetch.continueRequest", { requestId });
      } catch {
        // The request, or its tab, has gone meanwhile.
      }
    },
  );

  // All else is denied: camera, microphone, location, reading the clipboard, and the local network.
  await Promise.all(
    isOwn
      ? [pause([]), browser.send("Browser.grantPermissions", { permissions: ["clipboardSanitizedWrite"] })]
      : [watchLocal()],
  );
}

/** Lifts Chromium's own refusal for a site whose request noracu has just allowed. The names vary by version. */
async function letThrough(browser: Session, origin: string): Promise<void> {
  const grant = (name: string) =>
    browser.send("Browser.setPermission", { origin, permission: { name }, setting: "granted" });
  await Promise.allSettled(["local-network-access", "local-network", "loopback-network"].map(grant));
}
