// The one way into a page. Every frame on the way down from the tab must be on a granted site.
import { poll, within } from "../../core/deadline.ts";
import { type AgentAnswer, type AgentRequest, EMBEDDED } from "../../page/protocol.ts";
import type { SyntheticMethods, ValueOf } from "../../page/synthetic/methods.ts";
import { PageEvent } from "../../page/synthetic/page-event.ts";
import { api } from "../api.ts";
import type { FromPage, ToPage } from "../protocol.ts";
import { siteOf } from "../site.ts";
import { attachments } from "./debugger/attachment.ts";
import { Failure } from "./failure.ts";
import { askFor, BLANK, isGranted, placeOf, WRITTEN } from "./grants.ts";
import { tell } from "./outbox.ts";
import { type FrameDetails, progressOf } from "./progress.ts";
import { controlOf } from "./store.ts";

export interface Reached {
  tab: number;
  frame: number;
  site: string;
  /** Holds a message or script to the document that was judged, should the frame move on. */
  documentId?: string;
}

/** How long an injection is waited for. One into a hung frame never ends. */
const INJECTION_MS = 2_000;
const NOBODY_THERE = /Receiving end does not exist/;

let lastAskedFor: string | undefined;

/** `isWanted` is false for a look that the agent did not ask for, which is not put before the person. */
export async function reach(tab: number, frame: number, isWanted = true): Promise<Reached> {
  if (!controlOf(tab)) throw new Failure("tab_not_shared");
  const found = progressOf(tab).frames.get(frame) ?? await find(tab, frame);
  if (!found) throw new Failure(frame ? "gone" : "unscriptable");
  const parent = frame ? await reach(tab, found.parentFrameId, isWanted) : undefined;
  const site = parent && WRITTEN.test(found.url) ? parent.site : placeOf(found.url);
  if (isGranted(site)) return { tab, frame, site, documentId: found.documentId };
  // The person is asked once for a document, or each look at it would bring back what they dismissed.
  if (site && (!isWanted || (!frame && lastAskedFor === (found.documentId ?? found.url)))) {
    throw new Failure("site_not_granted");
  }
  if (!frame) lastAskedFor = found.documentId ?? found.url;
  throw askFor(site, frame > 0);
}

/** Whether a frame with that address is closed to the agent, whatever is around it. */
export function isClosed(address: string): boolean {
  return !WRITTEN.test(address) && !isGranted(placeOf(address));
}

/** The outermost frames that are closed to the agent, as the browser has them now. Throws if the tab's own is. */
export async function closedFramesOf(tab: number): Promise<chrome.webNavigation.GetAllFrameResultDetails[]> {
  const frames = await api.webNavigation.getAllFrames({ tabId: tab }) ?? [];
  if (!isGranted(siteOf(frames.find(({ frameId }) => !frameId)?.url))) await reachAfresh(tab);
  const isInClosed = (id: number): boolean => {
    const frame = frames.find(({ frameId }) => frameId === id);
    return frame !== undefined && (isClosed(frame.url) || isInClosed(frame.parentFrameId));
  };
  return frames.filter(({ frameId, url, parentFrameId }) =>
    frameId && isClosed(url) && !isInClosed(parentFrameId)
  );
}

export async function childFramesOf(
  tab: number,
  parent: number,
): Promise<chrome.webNavigation.GetAllFrameResultDetails[]> {
  const frames = await api.webNavigation.getAllFrames({ tabId: tab }) ?? [];
  return frames.filter((frame) => frame.parentFrameId === parent);
}

/** The tab's own document, as the browser has it at this moment. */
export function reachAfresh(tab: number): Promise<Reached> {
  progressOf(tab).frames.delete(0);
  return reach(tab, 0);
}

async function find(tab: number, frame: number): Promise<FrameDetails | null> {
  const { frames } = progressOf(tab);
  const found = await api.webNavigation.getFrame({ tabId: tab, frameId: frame }).catch(() => null);
  if (found?.documentId && !isClosed(found.url)) frames.set(frame, found);
  if (found || frame) return found;
  // Chrome leaves an extension's own pages out of `webNavigation`.
  const { url } = await api.tabs.get(tab);
  return url === BLANK ? { url, parentFrameId: -1 } : null;
}

/** The blank page brings its own agent. */
export async function untilLoaded(tab: number): Promise<void> {
  const isLoaded = async () => (await api.tabs.get(tab)).status === "complete" || undefined;
  await poll(isLoaded, { timeoutMs: 10_000, everyMs: 15 });
}

export function targetOf({ tab, frame, documentId }: Reached): chrome.scripting.InjectionTarget {
  return documentId ? { tabId: tab, documentIds: [documentId] } : { tabId: tab, frameIds: [frame] };
}

/** The scripts do nothing the second time. The small ones go first, since they are in a race with the page's own. */
export async function equip(reached: Reached): Promise<void> {
  if (reached.site === BLANK) return untilLoaded(reached.tab);
  if (!controlOf(reached.tab)) return;
  const common = { target: targetOf(reached), injectImmediately: true };
  const injecting = Promise.all([
    api.scripting.executeScript({
      ...common,
      files: [...(attachments.has(reached.tab) ? [] : ["capture.js"]), "world.js"],
      world: "MAIN",
    }),
    api.scripting.executeScript({ ...common, files: ["agent.js"] }),
  ]);
  const { injections } = progressOf(reached.tab);
  const key = reached.documentId ?? {};
  const ended: Promise<unknown> = within(injecting.catch(() => {}), INJECTION_MS, () => {}).finally(() =>
    injections.get(key) === ended && injections.delete(key)
  );
  injections.set(key, ended);
  await injecting;
}

/** On a busy machine, injecting takes longer than a frame gets to answer. */
export async function untilEquipped(tab: number): Promise<void> {
  await Promise.all(progressOf(tab).injections.values());
}

export async function ask(
  tab: number,
  frame: number,
  request: string,
  isWanted = true,
  isInput = false,
): Promise<string> {
  for (let attempt = 1;; attempt++) {
    const reached = await reach(tab, frame, isWanted);
    await progressOf(tab).injections.get(reached.documentId);
    const reply = await deliver(reached, request, isInput);
    if (reply) {
      // The person may have changed their mind while the page was answering.
      if (!isGranted(reached.site)) throw new Failure("site_not_granted");
      relay(tab, frame, reply.events);
      if (reply.answer === undefined) throw new Failure("failed", reply.thrown);
      return reply.answer.replace(`"url":"${BLANK}"`, `"url":"about:blank"`);
    }
    if (attempt === 3) throw new Failure("unscriptable");
    progressOf(tab).frames.delete(frame);
    await equip(await reach(tab, frame, isWanted)).catch(() => {});
  }
}

/** Calls a method for the extension's own needs, which are never put before the person. */
export async function call<Method extends keyof SyntheticMethods>(
  tab: number,
  frame: number,
  method: Method,
  ...args: unknown[]
): Promise<ValueOf<Method>> {
  const { value, error, secrets, origin }: AgentAnswer = JSON.parse(
    await ask(tab, frame, JSON.stringify({ method, args, isAside: true } satisfies AgentRequest), false),
  );
  // The agent tells each secret only once.
  if (secrets.length) tell(tab, { type: "secrets", secrets, origin });
  if (error) throw new Failure(error.code === "capture_failed" ? error.code : "failed");
  return value as ValueOf<Method>;
}

/** Undefined when no agent got the request, so that sending it again repeats nothing. */
export async function deliver(
  { tab, frame, site, documentId }: Reached,
  request: string,
  isInput = false,
): Promise<FromPage | undefined> {
  let reply: FromPage | "absent" | undefined;
  try {
    const hasDebugger = attachments.has(tab) && !isInput;
    const to = documentId ? { documentId } : { frameId: frame };
    reply = await api.tabs.sendMessage(tab, { site, request, hasDebugger } satisfies ToPage, to);
  } catch (error) {
    if (NOBODY_THERE.test(String(error))) return undefined;
    throw new Failure("gone");
  }
  if (reply) return reply === "absent" ? undefined : reply;
  // Safari answers with nothing both where nobody listens and where the document went while it was answering.
  if (documentId && (await find(tab, frame))?.documentId === documentId) return undefined;
  throw new Failure("gone");
}

export function relay(tab: number, frame: number, told: unknown[]): void {
  const events = told.flatMap((event) => PageEvent.safeParse(event).data ?? []);
  if (events.length) tell(tab, { type: "page", frame, events });
}

/** For frames that have just been granted, or that must tell of dialogs and logs now that the debugger has gone. */
export async function equipAll(tab: number): Promise<void> {
  for (const { frameId } of await api.webNavigation.getAllFrames({ tabId: tab }).catch(() => null) ?? []) {
    reach(tab, frameId, false).then(equip).catch(() => {});
  }
}

export async function askAll(tab: number, request: string): Promise<void> {
  for (const { frameId } of await api.webNavigation.getAllFrames({ tabId: tab }) ?? []) {
    if (frameId) ask(tab, frameId, request, false).catch(() => {});
  }
  await ask(tab, 0, request);
}

/**
 * No browser call maps an element to its frame. Each knows its `position` among its parent's frames, except in
 * a shadow tree, where only the address can tell. Null when the element has no document yet.
 */
export async function childOf(
  tab: number,
  parent: number,
  position: number,
  address: string,
): Promise<number | null> {
  await reach(tab, parent);
  const children = await childFramesOf(tab, parent);
  const named = children.filter(({ url }) => url === address);
  const fit = async ({ frameId, url }: { frameId: number; url: string }) => {
    const isIt = position === EMBEDDED
      ? url === address
      : await call(tab, frameId, "ownPosition") === position;
    if (!isIt) throw new Failure("gone");
    return frameId;
  };
  for (const group of [named, children.filter((child) => !named.includes(child))]) {
    const fits = group.filter(({ url }) => !isClosed(url)).map(fit);
    const found = position >= 0 ? [await Promise.any(fits).catch(() => undefined)] : await Promise.all(
      fits.map((one) => one.catch(() => undefined)),
    );
    const frames = found.filter((frame) => frame !== undefined);
    if (frames.length > 1) throw new Failure("unscriptable");
    if (frames.length) return frames[0]!;
    const closed = group.filter(({ url }) => isClosed(url));
    if (closed.length) throw closed.map(({ url }) => askFor(placeOf(url), true))[0];
  }
  return null;
}
