// Follows controlled tabs from document to document.
import { poll, sleep } from "../../core/deadline.ts";
import { api } from "../api.ts";
import { siteOf } from "../site.ts";
import { release, showBadge, take } from "./control.ts";
import { attach } from "./debugger/attach.ts";
import { restoreFocus } from "./focus.ts";
import { call, equip, isClosed, reach } from "./frames.ts";
import { isGranted } from "./grants.ts";
import { tell } from "./outbox.ts";
import { type Progress, progressOf } from "./progress.ts";
import { OPENED_BY_INPUT_MS } from "./rules.ts";
import { controlOf, restored } from "./store.ts";

/** One navigation ends as the next begins, and the tab is not at rest between the two. */
const HANDOVER_MS = 100;
/** How long Safari gets to put up its error page. */
const ERROR_PAGE_MS = 400;
const START_MS = 3_000;

export function followNavigation(): void {
  const { webNavigation, tabs } = api;
  const inControlled =
    <Details extends { tabId: number }>(handle: (details: Details, tab: Progress) => unknown) =>
    async (details: Details) => {
      await restored;
      if (controlOf(details.tabId)) await handle(details, progressOf(details.tabId));
    };
  const stay = inControlled<{ tabId: number; frameId: number }>(({ tabId, frameId }, tab) => {
    if (frameId || tab.pending) return;
    tab.moves++;
    tell(tabId, { type: "stayed" });
  });

  webNavigation.onBeforeNavigate.addListener(inControlled(({ tabId, frameId, url }, tab) => {
    if (frameId) return;
    tab.pending = { url };
    tab.moves++;
    tell(tabId, { type: "navigating" });
  }));
  webNavigation.onCommitted.addListener(
    inControlled(({ tabId, frameId, documentId, url }, tab) => {
      forgetFrame(tab, frameId);
      // A step through the history may move only a frame.
      if (frameId && tab.isTraversing) stay({ tabId, frameId: 0 });
      tab.isTraversing = false;
      if (frameId && isClosed(url)) tab.closedFrameAt = Date.now();
      // As early as can be, so that the page's own timers and listeners are seen.
      if (frameId) return reach(tabId, frameId, false).then(equip).catch(() => {});
      commit(tabId, url, documentId);
    }),
  );
  webNavigation.onErrorOccurred.addListener(
    inControlled(async ({ tabId, frameId, documentId, error, url }, tab) => {
      const { pending } = tab;
      forgetFrame(tab, frameId);
      if (frameId || !pending) return;
      const loadEnd = error === undefined
        ? await loadEndInSafari(tabId, pending.url, url, documentId)
        : await loadEndInChrome(error, Boolean(documentId) && documentId === tab.documentId);
      if (loadEnd === "unrelated" || tab.pending !== pending) return;
      const isAborted = loadEnd === "aborted";
      tab.pending = undefined;
      tab.hasFailed ||= !isAborted;
      const blocked = /BLOCKED_BY_CLIENT/.test(error) ? siteOf(url) : undefined;
      tell(tabId, isAborted ? { type: "stayed" } : { type: "failed", error: error ?? "", blocked });
      showBadge(tabId);
    }),
  );

  tabs.onUpdated.addListener((tabId, _, { url }) => {
    if (!controlOf(tabId)) return;
    // An error page has the address that failed, and is never reported as committed.
    if (isGranted(siteOf(url)) && !progressOf(tabId).pending && !progressOf(tabId).hasFailed) {
      progressOf(tabId).lastGranted = url;
    }
  });
  if (webNavigation.onHistoryStateUpdated) {
    webNavigation.onHistoryStateUpdated.addListener(stay);
    webNavigation.onReferenceFragmentUpdated.addListener(stay);
  } else tabs.onUpdated.addListener((tabId, { url }) => url && stay({ tabId, frameId: 0 }));

  webNavigation.onCreatedNavigationTarget?.addListener(({ sourceTabId, sourceFrameId, tabId }) => {
    const source = controlOf(sourceTabId);
    if (source && Date.now() - (progressOf(sourceTabId).inputAt ?? 0) < OPENED_BY_INPUT_MS) {
      const { focus } = progressOf(sourceTabId);
      take({ tab: tabId, server: source.server, hasRunScript: source.hasRunScript }).then(() =>
        call(sourceTabId, sourceFrameId, "releaseWindows")
      ).catch(() => {});
      if (focus) restoreFocus(tabId, focus).catch(() => {});
    }
  });
  const end = inControlled(({ tabId }) => release([tabId]));
  tabs.onRemoved.addListener((tabId) => end({ tabId }));
  // A tab that the browser has put to sleep comes back under another id.
  tabs.onReplaced?.addListener((_, tabId) => end({ tabId }));
}

function commit(tabId: number, url: string, documentId?: string): void {
  const tab = progressOf(tabId);
  const site = siteOf(url);
  if (isGranted(site)) {
    equip({ tab: tabId, frame: 0, site, documentId }).catch(() => {});
    tab.lastGranted = url;
  }
  Object.assign(tab, {
    pending: undefined,
    documentId,
    hasFailed: false,
    committedAt: Date.now(),
    moves: tab.moves + 1,
  });
  tell(tabId, { type: "committed" });
  attach(tabId);
  showBadge(tabId);
}

/** `unrelated`: the load of the document that is being left was called off, not the navigation. */
type LoadEnd = "unrelated" | "aborted" | "failed";

async function loadEndInChrome(error: string, isOfOldDocument: boolean): Promise<LoadEnd> {
  if (isOfOldDocument) return "unrelated";
  if (!/ERR_ABORTED/.test(error)) return "failed";
  await sleep(HANDOVER_MS);
  return "aborted";
}

/** Safari gives no error, and always names the current document. Only its error page takes that one's place. */
async function loadEndInSafari(
  tabId: number,
  wanted: string,
  failed: string,
  current?: string,
): Promise<LoadEnd> {
  await sleep(ERROR_PAGE_MS);
  const now = await mainFrameOf(tabId);
  if (!now?.documentId || now.documentId !== current) return "failed";
  return failed === now.url && failed !== wanted ? "unrelated" : "aborted";
}

function mainFrameOf(tabId: number) {
  return api.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => null);
}

/**
 * Starts a navigation. Safari tells nothing of one to a site that it keeps the extension from, and may not tell of
 * one within a document, so there the tab is watched until it has moved.
 */
export async function untilMoved(tabId: number, start: () => Promise<unknown>): Promise<void> {
  if (api.webNavigation.onHistoryStateUpdated) return void await start();
  const tab = progressOf(tabId);
  const [{ url: from }, before] = await Promise.all([api.tabs.get(tabId), mainFrameOf(tabId)]);
  const { moves } = tab;
  await start();
  const hasMoved = async () => {
    await sleep(HANDOVER_MS);
    const { url = "", status } = await api.tabs.get(tabId);
    const now = await mainFrameOf(tabId);
    if (tab.moves > moves) return true;
    if (url === from || status !== "complete") return undefined;
    forgetFrame(tab, 0);
    if (now?.documentId === before?.documentId) tell(tabId, { type: "stayed" });
    else commit(tabId, url, now?.documentId);
    return true;
  };
  await poll(hasMoved, { timeoutMs: START_MS, everyMs: 0 });
}

/** For a tab that was opened at `wanted`, whose first events came before it was under control. */
export async function followFirstLoad(tabId: number, wanted: string): Promise<void> {
  const tab = progressOf(tabId);
  if (tab.moves) return;
  const pending = tab.pending = { url: wanted };
  tell(tabId, { type: "navigating" });
  const hasEnded = async () => {
    const { status } = await api.tabs.get(tabId);
    const frame = status === "complete" ? await mainFrameOf(tabId) : null;
    if (tab.pending !== pending) return true;
    if (!frame || frame.errorOccurred || !siteOf(frame.url)) return undefined;
    commit(tabId, frame.url, frame.documentId);
    return true;
  };
  await poll(hasEnded, { timeoutMs: START_MS, everyMs: HANDOVER_MS });
}

/** A new map, so that a look-up that is still under way fills the old one. */
function forgetFrame(tab: Progress, frame: number): void {
  tab.frames = new Map(frame ? tab.frames : []);
  tab.frames.delete(frame);
}
