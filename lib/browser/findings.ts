// Collects what the documents of a page saw of an action, once each is quiet.
import type { Line } from "../core/content.ts";
import type { GuardResult } from "../page/acting/guard.ts";
import type { Settled } from "../page/acting/watch.ts";
import { mergeChanges } from "../loop/merge.ts";
import { leniently, type PageDocument } from "./document.ts";
import { DocumentGone } from "./driver.ts";
import { frameViewer } from "./views.ts";

export interface Findings extends GuardResult, Omit<Settled, "changes"> {
  changes: Line[];
}

/** `primary` got the input. */
interface Watched {
  primary: PageDocument;
  others: PageDocument[];
}

const FRAME_SETTLE_MS = 1_200;
const FRAME_CHARS = 3_000;

export async function settle(
  { primary, others }: Watched,
  patient: boolean,
  limitMs: number,
): Promise<Findings> {
  const own = await settleIn(primary, patient, limitMs) ?? ofGoneDocument(true);
  const found = await Promise.all(
    others.map((other) =>
      leniently(
        settleIn(other, false, Math.min(limitMs, FRAME_SETTLE_MS)).then((one) =>
          one ?? ofGoneDocument(false)
        ),
      )
    ),
  );
  // An advert that never rests is not the page being busy.
  return found.reduce<Findings>(
    (all, one) => one ? combine(all, { ...one, isBusy: one.isBusy && one.isVerified }) : all,
    own,
  );
}

/** A lazily loaded script or a frame's new document finishes the action's work. */
export async function settleAfterLoading(
  watched: Watched,
  first: Findings,
  loaded: () => Promise<boolean>,
  left: () => number,
): Promise<Findings> {
  await leniently(watched.primary.ask("begin", "pointer"));
  const isLoaded = await loaded();
  const second = await settle(watched, false, left());
  return combine(first, {
    ...second,
    isBusy: second.isBusy || !isLoaded,
    needsView: second.needsView || hasNewFrame(first),
  });
}

export function hasNewFrame({ changes }: Findings): boolean {
  return changes.some(({ mark, parts }) =>
    mark !== "-" && parts.some((part) => typeof part !== "string" && part.role === "iframe")
  );
}

/** Undefined when the document has gone. */
async function settleIn(
  document: PageDocument,
  patient: boolean,
  limitMs: number,
): Promise<Findings | undefined> {
  try {
    const { changes, ...found } = await document.ask("settle", patient, limitMs);
    const { lines } = await document.passage({ lines: changes }, frameViewer({ scope: "fit" }), FRAME_CHARS);
    return { ...found, changes: lines };
  } catch (error) {
    if (!(error instanceof DocumentGone)) throw error;
  }
}

function ofGoneDocument(gotInput: boolean): Findings {
  return {
    isVerified: gotInput,
    passed: gotInput,
    isBusy: false,
    needsView: true,
    stopped: false,
    changes: [],
  };
}

function combine(a: Findings, b: Findings): Findings {
  return {
    isVerified: a.isVerified || b.isVerified,
    isBusy: a.isBusy || b.isBusy,
    needsView: a.needsView || b.needsView,
    passed: a.passed || b.passed,
    stopped: a.stopped || b.stopped,
    slipped: a.slipped || b.slipped,
    leavesByItself: a.leavesByItself,
    changes: mergeChanges(a.changes, b.changes),
  };
}
