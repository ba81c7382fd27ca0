// Follows controlled tabs from document to document.
import { sleep } from "../../core/deadline.ts";
import { api } from "../api.ts";
import { siteOf } from "../site.ts";
import { release, showBadge, take } from "./control.ts";
import { call, equip, isClosed, reach } from "./frames.ts";
import { isGranted } from "./grants.ts";
import { tell } from "./outbox.ts";
import { type Progress, progressOf } from "./progress.ts";
import { controlOf, restored } from "./store.ts";

/** A new tab is the agent's only if it opens this soon after its input. Otherwise the person opened it. */
const OPENED_BY_INPUT_MS = 3_000;
/** One navigation ends as the next begins, and the tab is not at rest between the two. */
const HANDOVER_MS = 100;

export function followNavigation(): void {
  const { webNavigation, tabs } = api;
  const inControlled =
    <Details extends { tabId: number }>(handle: (details: Details, tab: Progress) => unknown) =>
    async (details: Details) => {
      await restored;
      if (controlOf(details.tabId)) await handle(details, progressOf(details.tabId));
    };
  const stay = inControlled<{ tabId: number; frameId: number }>(({ tabId, frameId }, { pending }) => {
    if (!frameId && !pending) tell(tabId, { type: "stayed" });
  });

  webNavigation.onBeforeNavigate.addListener(inControlled(({ tabId, frameId }, tab) => {
    if (frameId) return;
    tab.pending = {};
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
      const site = siteOf(url);
      if (isGranted(site)) equip({ tab: tabId, frame: 0, site, documentId }).catch(() => {});
      Object.assign(tab, { pending: undefined, documentId, hasFailed: false });
      tell(tabId, { type: "committed" });
      showBadge(tabId);
    }),
  );
  webNavigation.onErrorOccurred.addListener(
    inControlled(async ({ tabId, frameId, documentId, error, url }, tab) => {
      const { pending } = tab;
      forgetFrame(tab, frameId);
      // The load of the document that is being left is called off too.
      if (frameId || !pending || (documentId && documentId === tab.documentId)) return;
      const isAborted = /ERR_ABORTED|cancel/i.test(error ?? "");
      if (isAborted) await sleep(HANDOVER_MS);
      if (tab.pending !== pending) return;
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
      take({ tab: tabId, server: source.server }).then(() =>
        call(sourceTabId, sourceFrameId, "releaseWindows")
      ).catch(() => {});
    }
  });
  const end = inControlled(({ tabId }) => release([tabId]));
  tabs.onRemoved.addListener((tabId) => end({ tabId }));
  // A tab that the browser has put to sleep comes back under another id.
  tabs.onReplaced?.addListener((_, tabId) => end({ tabId }));
}

/** A new map, so that a look-up that is still under way fills the old one. */
function forgetFrame(tab: Progress, frame: number): void {
  tab.frames = new Map(frame ? tab.frames : []);
  tab.frames.delete(frame);
}
