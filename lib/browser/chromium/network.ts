// Carries requests, and where documents came from, into a tab's state.
import { LRUCache } from "lru-cache";
import type { Arrivals } from "../arrivals.ts";
import { LARGEST_FILE } from "../files/limits.ts";
import { type Body, type LoggedRequest, MOST_OUT_OF_ORDER, type RequestStart } from "../logs.ts";
import type { TabState } from "../tab-state.ts";
import type { Session } from "./connection.ts";

type Headers = Record<string, string>;
type Side = "sent" | "received";

interface Response {
  url: string;
  status: number;
  headers: Headers;
  remoteIPAddress?: string;
  remotePort?: number;
}

const KINDS: Record<string, RequestStart["kind"]> = {
  Document: "document",
  Script: "code",
  Stylesheet: "code",
};
/** A longer body stays in the browser until it is asked for. */
const LONGEST_SENT_BODY = 8_192;
/** What the browser keeps of a tab's responses, dropping the oldest. */
const KEPT_BODIES = { maxResourceBufferSize: LARGEST_FILE, maxTotalBufferSize: 2 * LARGEST_FILE };
/** The browser's own: its PDF viewer's files, and what never was a request. */
const NOT_TRAFFIC = /^(data|chrome|chrome-extension):/;

/** A frame's or a worker's own request begins in its parent's session, and ends in its own. */
export function followNetwork(
  session: Session,
  { state, arrivals, tab }: { state: TabState; arrivals: Arrivals; tab: Session },
): void {
  const { network } = state.logs;
  /** The request for the tab's next document. */
  let navigation: string | undefined;
  /** Headers that were told before their request was. */
  const early = new LRUCache<string, Partial<Record<Side, Headers>>>({ max: MOST_OUT_OF_ORDER });

  function addHeaders(requestId: string, side: Side, headers: Headers): void {
    const request = network.recent(requestId);
    if (request) request[side].addHeaders(headers);
    else early.set(requestId, { ...early.get(requestId), [side]: headers });
  }

  function answer(request: LoggedRequest | undefined, response: Response): void {
    if (!request) return;
    request.answered(response.status);
    request.received.addHeaders(response.headers);
    request.refusal = arrivals.whyNotResponse(
      response.url,
      response.remoteIPAddress,
      response.remotePort ?? 0,
    );
  }

  session.on("Network.requestWillBeSent", (event) => {
    const { requestId, request, redirectResponse, type = "", frameId, loaderId } = event;
    if (redirectResponse) {
      answer(network.underWay(requestId), redirectResponse);
      network.end(requestId);
    }
    if (type === "Document" && frameId === tab.target.targetId) navigation = requestId;
    if (NOT_TRAFFIC.test(request.url) || (type === "Other" && request.url.endsWith("/favicon.ico"))) return;
    // A worker's script has no loader. The page does not wait for it, and a shared worker's is never seen to end.
    state.beginRequest(requestId, { ...request, kind: loaderId ? KINDS[type] : undefined });
    const { sent, received } = network.underWay(requestId) ?? {};
    if (!sent) return;
    sent.addHeaders({ ...request.headers, ...early.get(requestId)?.sent });
    received!.addHeaders(early.get(requestId)?.received ?? {});
    early.delete(requestId);
    if (request.hasPostData) sent.body = sentBody(session, requestId, request.postData);
  });
  session.on(
    "Network.requestWillBeSentExtraInfo",
    ({ requestId, headers }) => addHeaders(requestId, "sent", headers),
  );
  session.on("Network.responseReceivedExtraInfo", ({ requestId, headers, statusCode }) => {
    // Those of a redirect could be taken for the next answer's.
    if (statusCode < 300 || statusCode >= 400) addHeaders(requestId, "received", headers);
  });
  session.on("Network.responseReceived", ({ requestId, response, type }) => {
    if (type === "Document") {
      arrivals.note(new URL(response.url), response.remoteIPAddress, response.remotePort ?? 0);
      state.expectDocument(requestId === navigation, !!arrivals.whyRefused(response.url));
      if (requestId === navigation) state.arrival = { status: response.status };
    }
    const request = network.underWay(requestId);
    answer(request, response);
    if (!request) return;
    const size = Number(request.received.headers.get("content-length")) || 0;
    request.received.body = receivedBody([tab, session], requestId, size);
  });
  session.on("Network.loadingFinished", ({ requestId, encodedDataLength }) => {
    const body = network.underWay(requestId)?.received.body;
    if (body) body.size ||= encodedDataLength;
    state.endRequest(requestId);
  });
  session.on("Network.loadingFailed", ({ requestId, errorText, blockedReason }) => {
    state.endRequest(requestId, errorText || blockedReason);
    if (requestId !== navigation) return;
    state.expectDocument(true, false);
    if (errorText !== "net::ERR_ABORTED") state.arrival = { error: errorText };
  });

  // Bodies then outlast their page, and a PDF's is the file and not its viewer. Older browsers lack the command.
  if (session === tab) session.send("Network.configureDurableMessages", KEPT_BODIES).catch(() => {});
  session.send("Network.enable", { maxPostDataSize: LONGEST_SENT_BODY, ...KEPT_BODIES }).catch(() => {});
}

// These two stand apart so that their closures hold no event.
function sentBody(session: Session, requestId: string, short?: string): Body {
  async function read() {
    const { postData, base64Encoded } = short === undefined
      ? await session.send("Network.getRequestPostData", { requestId })
      : { postData: short, base64Encoded: false };
    return bytesOf(postData, base64Encoded);
  }
  return { size: short?.length ?? 0, read };
}

function receivedBody([tab, own]: [Session, Session], requestId: string, size: number): Body {
  const from = (session: Session) => session.send("Network.getResponseBody", { requestId });
  const read = () =>
    from(tab).catch(() => from(own)).then(({ body, base64Encoded }) => bytesOf(body, base64Encoded));
  return { size, read };
}

function bytesOf(text: string, isBase64: boolean): Uint8Array {
  return isBase64 ? Uint8Array.fromBase64(text) : new TextEncoder().encode(text);
}
