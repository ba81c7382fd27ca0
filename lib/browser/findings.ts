// Collects what the documents of a page saw of an action, once each is quiet.
import type { Line } from "../core/content.ts";
import type { Observation } from "../loop/evidence.ts";
import { mergeChanges } from "../loop/merge.ts";
import type { Settled, SettleOptions } from "../page/acting/settle.ts";
import { leniently, type PageDocument } from "./document.ts";
import { DocumentGone } from "./driver.ts";
import { frameViewer } from "./views.ts";

export interface Findings extends Omit<Settled, "changes" | "earlier" | "failures"> {
  changes: Line[];
  earlier: Line[];
  failures: Line[];
}

/** `primary` got the input. */
export interface Watched {
  primary: PageDocument;
  others: PageDocument[];
}

const FRAME_SETTLE_MS = 1_200;
const FRAME_CHARS = 3_000;

export async function settle(
  { primary, others }: Watched,
  options: SettleOptions & { limitMs: number },
): Promise<Findings> {
  const own = await settleIn(primary, options) ?? ofGoneDocument(true);
  const inFrames = { ...options, isPatient: false, limitMs: Math.min(options.limitMs, FRAME_SETTLE_MS) };
  const found = await Promise.all(
    others.map((other) => leniently(settleIn(other, inFrames).then((one) => one ?? ofGoneDocument(false)))),
  );
  const all = [own, ...found.flatMap((one) => one ?? [])];
  const hasReached = all.some(({ frames }) => frames.hasReached);
  return all.map((one) => {
    // A message from another frame is the action's only if the action reached for a frame.
    const observations = one.frames.hasTakenMessage && !hasReached
      ? one.observations.map(asUntraced)
      : one.observations;
    // An advert that never rests is not the page being busy.
    const isBusy = one.isBusy && (one === own || observations.some(({ origin }) => origin === "input"));
    return { ...one, observations, isBusy };
  }).reduce(combine);
}

function asUntraced(observation: Observation): Observation {
  return observation.origin === "input" ? { ...observation, origin: "unknown" } : observation;
}

/** A lazily loaded script or a frame's new document finishes the action's work. */
export async function settleAfterLoading(
  watched: Watched,
  first: Findings,
  loaded: () => Promise<boolean>,
  options: () => SettleOptions & { limitMs: number },
): Promise<Findings> {
  await leniently(watched.primary.ask("resume"));
  const isLoaded = await loaded();
  const second = await settle(watched, { ...options(), isPatient: false });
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
async function settleIn(document: PageDocument, options: SettleOptions): Promise<Findings | undefined> {
  try {
    const { changes, earlier, failures, ...found } = await document.ask("settle", options);
    const { lines } = await document.passage({ lines: changes }, frameViewer({ scope: "fit" }), FRAME_CHARS);
    return { ...found, changes: lines, earlier: document.lines(earlier), failures: document.lines(failures) };
  } catch (error) {
    if (!(error instanceof DocumentGone)) throw error;
  }
}

function ofGoneDocument(gotInput: boolean): Findings {
  return {
    observations: [{ kind: "window", origin: gotInput ? "input" : "unknown" }],
    frames: { hasReached: false, hasTakenMessage: false },
    passed: gotInput,
    stopped: false,
    slipped: false,
    isSpent: false,
    isBusy: false,
    leavesByItself: false,
    needsView: true,
    changes: [],
    earlier: [],
    failures: [],
  };
}

function combine(a: Findings, b: Findings): Findings {
  return {
    ...a,
    observations: [...a.observations, ...b.observations],
    isBusy: a.isBusy || b.isBusy,
    needsView: a.needsView || b.needsView,
    passed: a.passed || b.passed,
    stopped: a.stopped || b.stopped,
    slipped: a.slipped || b.slipped,
    isSpent: a.isSpent || b.isSpent,
    changes: mergeChanges(a.changes, b.changes),
    earlier: [...a.earlier, ...b.earlier],
    failures: [...a.failures, ...b.failures],
  };
}
