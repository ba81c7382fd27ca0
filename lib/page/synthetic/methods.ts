// What the page agent can do besides, where the driver has no real input and no view from outside the page.
import { sleep } from "../../core/deadline.ts";
import type { Chord } from "../../core/keys.ts";
import type { PageEvent } from "./page-event.ts";
import { installAgent } from "../agent.ts";
import { ignoreRealInput } from "../acting/guard.ts";
import { nextFrame } from "../dom/timing.ts";
import { adoptClosedRoot, queryAll, shadowOf } from "../dom/tree.ts";
import { elementOf } from "../identity/handles.ts";
import { METHODS } from "../methods.ts";
import { signal, SIGNALS } from "../probe/signals.ts";
import type { Point } from "../protocol.ts";
import { geometry } from "../reading/picture.ts";
import type { SnapshotOptions } from "../reading/snapshot.ts";
import { dragTo, endDrag, startDrag } from "./drag.ts";
import { HeldBack } from "./events.ts";
import { listenToFocus } from "./focus.ts";
import { type Detour, detourAt, detourOfFocus, intoFrame, ownPosition, placeOfFrame } from "./frames.ts";
import { insert, press, type } from "./keys.ts";
import { click, hover, wheel } from "./pointer.ts";
import { armDialog, listenToWorld } from "./reports.ts";
import { endOffer, listenForChoosers, offerFiles, type SentFile, setFiles } from "./uploads.ts";

/** A chooser that opens this soon after the agent's input is the agent's. */
const ACTING_MS = 2_000;
const MOST_HOSTS = 20_000;
const WATCH_MS = 400;
let watchedSince: number | undefined;
let areRootsRevealed = false;
let inputAt = -Infinity;
let closedRootOf: ((element: HTMLElement) => ShadowRoot | null) | undefined;

/** The guard tells the server of input that it held back, when the action settles. */
async function send(input: () => unknown): Promise<undefined> {
  inputAt = performance.now();
  try {
    await input();
  } catch (error) {
    if (!(error instanceof HeldBack)) throw error;
  }
}

function atPoint<Rest extends unknown[]>(input: (point: Point, ...rest: Rest) => unknown) {
  return async (point: Point, ...rest: Rest): Promise<Detour | undefined> =>
    detourAt(point) ?? await send(() => input(point, ...rest));
}

function atFocus<Given>(input: (given: Given) => unknown) {
  return async (given: Given): Promise<Detour | undefined> =>
    detourOfFocus() ?? await send(() => input(given));
}

/** What older timers change can be told from an action's effect only by having watched it change before. */
function afterWatching<Args extends unknown[], Value>(method: (...args: Args) => Value) {
  return async (...args: Args) => {
    const left = (watchedSince ??= performance.now()) + WATCH_MS - performance.now();
    if (left > 0 && signal(SIGNALS.hasOlderTimers)) await sleep(left);
    return method(...args);
  };
}

/** Finds the closed shadow roots that were attached before the probe came, or by the markup. */
function revealRoots(): void {
  watchedSince ??= performance.now();
  areRootsRevealed = true;
  for (let found = true; found && closedRootOf;) {
    const roots = queryAll("*").slice(0, MOST_HOSTS)
      .flatMap((host) => host instanceof HTMLElement && !shadowOf(host) && closedRootOf!(host) || []);
    roots.forEach(adoptClosedRoot);
    found = roots.length > 0;
  }
}

const SYNTHETIC_METHODS = {
  aimAt: afterWatching(METHODS.aimAt),
  readyField: afterWatching(METHODS.readyField),
  describeFocus: afterWatching(METHODS.describeFocus),
  aimAtViewportPoint: afterWatching(METHODS.aimAtViewportPoint),

  click: atPoint(click),
  hover: atPoint(hover),
  wheel: atPoint(wheel),
  startDrag: atPoint(startDrag),
  offerFiles: atPoint(offerFiles),
  dragTo: (to: Point) => send(() => dragTo(to)),
  endDrag: (to?: Point) => send(() => endDrag(to)),
  endOffer: (files?: SentFile[]) => send(() => endOffer(files)),
  setFiles: (...args: Parameters<typeof setFiles>) => send(() => setFiles(...args)),
  press: atFocus<Chord>(press),
  type: atFocus(type),
  insert: atFocus(insert),

  intoFrame,
  placeOfFrame,
  ownPosition,
  focusFrame: (handle: number) => (elementOf(handle) as HTMLElement).focus({ preventScroll: true }),
  armDialog,
  traverse: (step: number) => history.go(step),
  stopLoading: () => stop(),
  revealRoots,
  // A shared tab or a frame has no arrival at which to look, and a picture must miss no field or frame.
  snapshot: (options: SnapshotOptions) => (areRootsRevealed || revealRoots(), METHODS.snapshot(options)),
  maskSecrets: () => (revealRoots(), METHODS.maskSecrets()),
  async showForPicture(left?: number, top?: number) {
    if (left !== undefined) scrollTo({ left, top, behavior: "instant" });
    await nextFrame();
    await nextFrame();
    return geometry();
  },
};

export type SyntheticMethods = typeof SYNTHETIC_METHODS;

export function installSyntheticAgent(
  surroundings: { send(events: PageEvent[]): void; closedRootOf?: typeof closedRootOf },
): void {
  closedRootOf = surroundings.closedRootOf;
  ignoreRealInput();
  installAgent(SYNTHETIC_METHODS);
  listenToFocus();
  listenToWorld(surroundings.send);
  listenForChoosers(() => performance.now() - inputAt < ACTING_MS);
}
