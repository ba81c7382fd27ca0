// Decides what the server hears of the debugger's events: nothing of a frame or a site that is not granted.
import { siteOf } from "../../site.ts";
import { isGranted } from "../grants.ts";
import { tell } from "../outbox.ts";
import type { Attachment, EventHandlers, Message, Target } from "./attachment.ts";
import { areGranted, type Sites } from "./frame-tree.ts";
import { REQUEST_EVENTS } from "./requests.ts";
import { SIGN_IN_EVENTS } from "./sign-in.ts";

export function hear(attachment: Attachment, method: string, params: Message, sessionId?: string): void {
  const target = attachment.targets.get(sessionId);
  if (target) HANDLERS[method]?.(attachment, params, target);
}

/** Undefined for a world that is not the page's own, such as another extension's. */
export function sitesOfContext({ tree }: Attachment, target: Target, id: number): Sites | undefined {
  const context = target.contexts.get(id);
  const site = siteOf(context?.origin);
  return context && [...tree.sitesOf(context.frame ?? target.frame), ...(site ? [site] : [])];
}

const isClosedAddress = (url?: string) => siteOf(url) !== undefined && !isGranted(siteOf(url));

const HANDLERS: EventHandlers = {
  ...REQUEST_EVENTS,
  ...SIGN_IN_EVENTS,

  "Target.attachedToTarget"(attachment, { sessionId, targetInfo, waitingForDebugger }, parent) {
    const { targetId: frame, type, url, parentFrameId } = targetInfo;
    const target = { sessionId, frame, isWorker: type === "worker", contexts: new Map() };
    attachment.targets.set(sessionId, target);
    if (target.isWorker) attachment.tree.set(frame, parentFrameId ?? parent.frame, url);
    else attachment.tree.set(frame, parentFrameId);
    attachment.equip(target, waitingForDebugger);
  },
  "Target.detachedFromTarget"({ targets, tree }, { sessionId }) {
    const target = targets.get(sessionId);
    targets.delete(sessionId);
    if (target?.isWorker) tree.remove(target.frame!);
  },
  // A new frame holds what its parent writes. One that only changes its process is known already.
  "Page.frameAttached": ({ tree }, { frameId, parentFrameId }) =>
    tree.has(frameId) || tree.set(frameId, parentFrameId, "about:blank"),
  "Page.frameDetached": ({ tree }, { frameId, reason }) => reason === "swap" || tree.remove(frameId),
  "Page.frameNavigated"(attachment, { frame, type }, target) {
    if (target === attachment.page && !frame.parentId) attachment.tree.main = target.frame = frame.id;
    attachment.tree.commit(frame);
    if (type === "BackForwardCacheRestore") attachment.readFrames(target);
  },

  "Runtime.executionContextCreated"(
    _,
    { context: { id, uniqueId, origin, auxData } },
    { contexts, isWorker },
  ) {
    if (isWorker || auxData?.isDefault) contexts.set(id, { frame: auxData?.frameId, uniqueId, origin });
  },
  "Runtime.executionContextDestroyed": (_, { executionContextId }, { contexts }) =>
    contexts.delete(executionContextId),
  "Runtime.executionContextsCleared": (_, __, { contexts }) => contexts.clear(),
  "Runtime.consoleAPICalled"(attachment, params, target) {
    const sites = sitesOfContext(attachment, target, params.executionContextId);
    if (areGranted(sites) && params.timestamp > attachment.toldUntil) {
      attachment.tell("Runtime.consoleAPICalled", params);
    }
  },
  "Runtime.exceptionThrown"(attachment, params, target) {
    const { executionContextId, url, stackTrace } = params.exceptionDetails;
    const sites = sitesOfContext(attachment, target, executionContextId);
    if (!areGranted(sites) || params.timestamp <= attachment.toldUntil) return;
    // Any response can be loaded as a script, and its error then quotes it. The page hears no more than this.
    const isMuted = isClosedAddress(url) || isClosedAddress(stackTrace?.callFrames[0]?.url);
    attachment.tell(
      "Runtime.exceptionThrown",
      isMuted ? { exceptionDetails: { text: "Script error." } } : params,
    );
  },
  /** The browser's own messages name no frame, and may quote where a redirect led. */
  "Log.entryAdded"(attachment, params) {
    const { networkRequestId, url, text, timestamp } = params.entry;
    const isOwn = networkRequestId
      ? areGranted(attachment.requests.get(networkRequestId)?.sites)
      : isGranted(siteOf(url)) && attachment.tree.isAllGranted;
    const quotesClosed = text.match(/https?:\/\/[^\s'"/]+/g)?.some((origin: string) =>
      !isGranted(siteOf(origin))
    );
    if (isOwn && !quotesClosed && timestamp > attachment.toldUntil) attachment.tell("Log.entryAdded", params);
  },

  "Page.javascriptDialogOpening"(attachment, params) {
    const { tree } = attachment;
    // Older browsers give only the address.
    attachment.dialog = params.frameId
      ? tree.sitesOf(params.frameId)
      : [siteOf(params.url), ...tree.sitesOf()];
    if (areGranted(attachment.dialog)) attachment.tell("Page.javascriptDialogOpening", params);
    else if (areGranted(tree.sitesOf())) tell(attachment.tab, { type: "hiddenDialog" });
  },
  "Page.javascriptDialogClosed"(attachment, { result }) {
    attachment.tell("Page.javascriptDialogClosed", { result: result && areGranted(attachment.dialog) });
    attachment.dialog = undefined;
  },
  "Page.windowOpen": (attachment, _, { frame }) =>
    areGranted(attachment.tree.sitesOf(frame)) && attachment.tell("Page.windowOpen", {}),
  "Page.downloadWillBegin": (attachment, { frameId }) =>
    (frameId === attachment.tree.main || areGranted(attachment.tree.sitesOf(frameId))) &&
    attachment.tell("Page.downloadWillBegin", {}),
  "Input.dragIntercepted"(attachment, params) {
    attachment.dragged = params.data;
    attachment.tell("Input.dragIntercepted", params);
  },
  "Inspector.targetCrashed": (attachment, _, target) =>
    target === attachment.page && attachment.tell("Inspector.targetCrashed", {}),
};
