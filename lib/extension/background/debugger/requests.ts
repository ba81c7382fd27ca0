// The requests of granted frames. Of one to a site that is not granted, the server hears what the page sent and the status.
import type { EventName } from "../../devtools.ts";
import { siteOf } from "../../site.ts";
import { Failure } from "../failure.ts";
import { isGranted } from "../grants.ts";
import { tell } from "../outbox.ts";
import type { Attachment, EventHandlers, KnownRequest, Message } from "./attachment.ts";
import { areGranted } from "./frame-tree.ts";

const MOST_REQUESTS = 3_000;
const MOST_EARLY_HEADERS = 100;
/** In base64 it must fit in one message. */
const LARGEST_PDF = 10 << 20;

export const REQUEST_EVENTS: EventHandlers = {
  "Network.requestWillBeSent"(attachment, params, target) {
    const { requestId, request, type, frameId, redirectResponse } = params;
    const { requests, tree } = attachment;
    const site = siteOf(request.url);
    const earlier = redirectResponse && requests.get(requestId);
    if (earlier) {
      earlier.destinations.push(site);
      // Where a redirect leads is told only between granted sites, since the page itself could not learn it.
      if (!isOpen(earlier)) return;
      earlier.url = request.url;
      return attachment.tell("Network.requestWillBeSent", params);
    }
    const asker = tree.sitesOf(target.isWorker || !frameId ? target.frame : frameId);
    const sites = type === "Document" ? [site, ...tree.sitesAround(frameId)] : asker;
    if (!site || !areGranted(sites) || (redirectResponse && type !== "Document")) return;
    // A form of a site that is not granted may lead to one that is.
    const hasPostData = request.hasPostData && areGranted(asker) && !redirectResponse;
    requests.set(requestId, { target, url: request.url, sites, destinations: [site], hasPostData });
    if (requests.size > MOST_REQUESTS) requests.delete(requests.keys().next().value!);
    const shown = hasPostData ? request : { ...request, hasPostData: false, postData: undefined };
    attachment.tell("Network.requestWillBeSent", {
      requestId,
      type,
      loaderId: params.loaderId,
      request: shown,
    });
    for (const { method, told } of attachment.earlyHeaders) {
      if (told.requestId === requestId && isGranted(site)) attachment.tell(method, told);
    }
  },
  "Network.requestWillBeSentExtraInfo": passHeaders("Network.requestWillBeSentExtraInfo"),
  "Network.responseReceivedExtraInfo": passHeaders("Network.responseReceivedExtraInfo"),

  "Network.responseReceived"(attachment, params, target) {
    const known = attachment.requests.get(params.requestId);
    if (!known || !areGranted(known.sites)) return;
    const { status, url, fromServiceWorker } = params.response;
    // A frame's own request begins in its parent's target, and ends in its own.
    Object.assign(known, { target, isFromWorker: fromServiceWorker });
    known.destinations.push(siteOf(url));
    const response = isOpen(known) ? params.response : { url: known.url, status, headers: {} };
    attachment.tell("Network.responseReceived", { ...params, response });
  },

  /** The PDF viewer's frame ends the debugger, and a statement's address often works only once. So the file is sent first. */
  async "Fetch.requestPaused"(
    attachment,
    { requestId, networkId, responseStatusCode, responseHeaders = [] },
    target,
  ) {
    const header = (wanted: string): string =>
      responseHeaders.find(({ name }: { name: string }) => name.toLowerCase() === wanted)?.value ?? "";
    const known = attachment.requests.get(networkId);
    const isShownPdf = responseStatusCode === 200 && /^application\/pdf/i.test(header("content-type")) &&
      !/^attachment/i.test(header("content-disposition"));
    if (known && isOpen(known) && isShownPdf && Number(header("content-length")) <= LARGEST_PDF) {
      const { body, base64Encoded } = await attachment.send("Fetch.getResponseBody", { requestId }, target)
        .catch(() => ({}));
      if (base64Encoded && body.length * 0.75 <= LARGEST_PDF && isOpen(known)) {
        tell(attachment.tab, { type: "pdf", requestId: networkId, base64: body });
      }
    }
    attachment.send("Fetch.continueRequest", { requestId }, target).catch(() => {});
  },

  "Network.loadingFinished"(attachment, params) {
    const known = attachment.requests.get(params.requestId);
    if (known) {
      attachment.tell(
        "Network.loadingFinished",
        isOpen(known) ? params : { ...params, encodedDataLength: 0 },
      );
    }
  },
  "Network.loadingFailed": (attachment, params) =>
    attachment.requests.has(params.requestId) && attachment.tell("Network.loadingFailed", params),
};

function passHeaders(method: EventName): EventHandlers[string] {
  return (attachment, told) => {
    const known = attachment.requests.get(told.requestId);
    if (!known) {
      attachment.earlyHeaders = [...attachment.earlyHeaders.slice(1 - MOST_EARLY_HEADERS), { method, told }];
    } else if (isOpen(known)) attachment.tell(method, told);
  };
}

function isOpen({ sites, destinations, isFromWorker }: KnownRequest): boolean {
  return areGranted(sites) && destinations.every(isGranted) && !isFromWorker;
}

export function responseBody(attachment: Attachment, params: { requestId: string }): Promise<Message> {
  return bodyOf(attachment, "Network.getResponseBody", params, isOpen);
}

export function requestBody(attachment: Attachment, params: { requestId: string }): Promise<Message> {
  return bodyOf(
    attachment,
    "Network.getRequestPostData",
    params,
    (known) => !!known.hasPostData && areGranted(known.sites),
  );
}

async function bodyOf(
  attachment: Attachment,
  method: string,
  params: { requestId: string },
  mayBeRead: (known: KnownRequest) => boolean,
): Promise<Message> {
  const known = attachment.requests.get(params.requestId);
  // Checks the grants before asking the browser and again after, since a redirect or revocation may come between.
  const requireOpen = () => {
    if (!known || !mayBeRead(known)) throw new Failure("withheld");
  };
  requireOpen();
  const body = await attachment.pass(method, params).catch(() =>
    attachment.pass(method, params, known!.target)
  );
  requireOpen();
  return body;
}
