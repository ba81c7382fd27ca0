// Carries requests, and where documents came from, into a tab's state.
import type { Arrivals } from "../arrivals.ts";
import type { TabState } from "../tab-state.ts";
import type { Session } from "./connection.ts";

const AWAITED_RESOURCES = new Set(["Script", "Stylesheet", "Document"]);
/** A longer body stays in the browser. */
const LONGEST_SENT_BODY = 8_192;

/** A frame's or a worker's own request begins in its parent's session, and ends in its own. */
export function followNetwork(
  session: Session,
  { state, arrivals, mainFrameId }: { state: TabState; arrivals: Arrivals; mainFrameId: string },
): void {
  const { network } = state.logs;
  /** The request for the tab's next document. */
  let navigation: string | undefined;

  session.on("Network.requestWillBeSent", ({ requestId, request, redirectResponse, type = "", frameId }) => {
    if (redirectResponse) {
      network.underWay(requestId)?.answered(redirectResponse.status);
      network.end(requestId);
    }
    if (type === "Document" && frameId === mainFrameId) navigation = requestId;
    // Neither is the page's traffic.
    if (request.url.startsWith("data:") || (type === "Other" && request.url.endsWith("/favicon.ico"))) return;
    state.beginRequest(requestId, { ...request, isAwaited: AWAITED_RESOURCES.has(type) });
  });
  session.on("Network.responseReceived", ({ requestId, response, type }) => {
    network.underWay(requestId)?.answered(response.status);
    if (type !== "Document") return;
    arrivals.note(new URL(response.url), response.remoteIPAddress, response.remotePort ?? 0);
    state.expectDocument(requestId === navigation, !!arrivals.whyRefused(response.url));
    if (requestId === navigation) state.arrival = { status: response.status };
  });
  session.on("Network.loadingFinished", ({ requestId }) => state.endRequest(requestId));
  session.on("Network.loadingFailed", ({ requestId, errorText, blockedReason }) => {
    state.endRequest(requestId, errorText || blockedReason);
    if (requestId !== navigation) return;
    state.expectDocument(true, false);
    if (errorText !== "net::ERR_ABORTED") state.arrival = { error: errorText };
  });
  session.send("Network.enable", { maxPostDataSize: LONGEST_SENT_BODY }).catch(() => {});
}
