// Follows an action until the app has reacted, and reports what it did.
import type { Line } from "../core/content.ts";
import { poll, sleep } from "../core/deadline.ts";
import type { Outcome } from "../core/delivery.ts";
import { ToolError } from "../core/errors.ts";
import type { Call, Result } from "../core/tool.ts";
import { appLine } from "../desktop/guards.ts";
import { type ActResult, type AxStep, type AxWindow, spinnersIn } from "../desktop/native/engine-protocol.ts";
import { type Change, lineKey } from "../loop/diff.ts";
import { type Evidence, isVerified, judge, type Observation, showsEffect } from "../loop/evidence.ts";
import { TICK_MS } from "../loop/tickers.ts";
import { differsOnlyInNumbers } from "../loop/words.ts";
import type { Mac } from "./mac.ts";
import {
  asChange,
  changesBetween,
  type Circumstances,
  isBlur,
  originOf,
  wasReordered,
} from "./view/changes.ts";
import { textOf } from "./view/context.ts";
import type { Node } from "./view/nodes.ts";
import { type NodeLine, windowItem } from "./view/outline.ts";
import { type Extent, Snapshot } from "./view/snapshot.ts";

/** Long enough for an app to handle an event, and too short to notice. */
const REACTION_MS = 40;
const NEXT_LOOK_MS = 300;
const LONGEST_BUSY_MS = 3_000;
const QUITTING = { timeoutMs: 500, everyMs: 100 };
const FEW_CHANGES = 12;

export interface Goal {
  /** Whether the effect is there. Default: some change that the action explains. */
  shows?(after: Snapshot, explains: boolean): boolean | Promise<boolean>;
  /** Further proof for the default, from outside the window. */
  alsoShows?(): Promise<boolean>;
  retry?: Outcome["retry"];
  /** The call gave the text that a field gains, so that is not the clipboard's. */
  entersText?: boolean;
  /** States that the gesture alters whether or not it works. */
  incidental?: string[];
  /** How long after the action to keep looking for an effect. Default: look once more. */
  patienceMs?: number;
}

export class Action {
  /** The latest reading, while it is fresh. */
  #latest?: Snapshot;
  #unanswered = false;

  constructor(
    private readonly mac: Mac,
    private readonly call: Call,
    readonly before: Snapshot,
    private readonly target?: Node,
  ) {}

  /** Takes a step and reads what followed, in one round trip. False if no element offers it. */
  async act(ref: string, step: AxStep, otherwise?: string): Promise<boolean> {
    const { app, again } = this.before;
    const request = { ref, otherwise, step, look: { ...again, pid: app.pid }, pauseMs: REACTION_MS };
    const { status, after }: ActResult = await this.mac.desktop.act(this.call, request);
    if (status === "unsupported") return false;
    this.#latest = after && await Snapshot.of(this.mac.desktop, app, again, after);
    this.#unanswered = status !== "done";
    return true;
  }

  /** The reading that followed the last step, or a new one. Undefined when the app has quit. */
  async next(pauseMs = REACTION_MS, patience?: Extent["patience"]): Promise<Snapshot | undefined> {
    const fresh = this.#latest;
    this.#latest = undefined;
    if (fresh) return fresh;
    await sleep(pauseMs, this.call.signal);
    const { app, again } = this.before;
    try {
      return await this.mac.see(app, { ...again, patience });
    } catch (error) {
      // An app that is quitting stops answering a moment before it is gone.
      const isGone = async () =>
        !(await this.mac.state()).apps.some(({ pid }) => pid === app.pid) || undefined;
      if (!await poll(isGone, QUITTING)) throw error;
    }
  }

  async report(
    { shows, alsoShows, retry, incidental, entersText, patienceMs = 0 }: Goal = {},
  ): Promise<Result> {
    const { before, mac, target } = this;
    const baseline = mac.baselineOf(before) ?? before;
    const hasRested = before.takenAt - baseline.takenAt >= TICK_MS;
    const circumstances = { target, unrest: changesBetween(baseline, before), hasRested, incidental };
    const evidenceIn = async (after: Snapshot): Promise<Evidence> => {
      const common = { isRepeatable: retry === "safe", isUnanswered: this.#unanswered };
      if (shows && await shows(after, false)) return { ...common, isGoalMet: true };
      const observations = await this.#observe(after, circumstances);
      if (shows) return { ...common, isGoalMet: showsEffect(observations) && await shows(after, true) };
      if (!showsEffect(observations) && await alsoShows?.()) {
        observations.push({ kind: "content", origin: "input" });
      }
      return { ...common, observations };
    };

    const spinners = spinnersIn(before.look.roots);
    const isBusy = ({ look }: Snapshot) => spinnersIn(look.roots) > spinners;

    const started = performance.now();
    let after = await this.next();
    let outcome = after && judge(await evidenceIn(after));
    for (let looks = 1; after; looks++) {
      const waited = performance.now() - started;
      const isAwaited = !isVerified(outcome) && (looks === 1 || waited < patienceMs);
      if (!isAwaited && !(looks === 1 && isBusy(after))) break;
      // The engine waits for spinners to go, which saves polling from here.
      after = await this.next(NEXT_LOOK_MS, { spinners, ms: LONGEST_BUSY_MS - waited - NEXT_LOOK_MS });
      outcome = after && judge(await evidenceIn(after));
    }
    // The app may have crashed, so its exit verifies only an action that has no goal of its own.
    if (!after) return { outcome: judge({ isGoalMet: !shows }), events: [appLine(before.app, "quit: ")] };

    const restless = changesBetween(before, after).filter((change) =>
      originOf(change, circumstances) === "self"
    )
      .flatMap(({ line }) => line.nodes.map(({ ax }) => ax.ref));
    const onlyIn = (own: Snapshot, other: Snapshot) =>
      own.nodes.filter((node) => {
        const same = other.node(node.ax.ref);
        return !(same && textOf(same).text === textOf(node).text) && !restless.includes(node.ax.ref);
      });
    const changed = [...onlyIn(before, after), ...onlyIn(after, before)];
    const use = target?.isToggle || target?.isTextInput || retry === "safe" ? "set" : "press";
    mac.elements.noteAction(before, after, changed, {
      target,
      use,
      isReported: !this.call.isFollowedByInput,
    });
    const isWithheld = !entersText && await mac.elements.pastes.notice(before, after);
    return {
      outcome,
      isBusy: isBusy(after),
      notes: [
        ...isBusy(after) ? ["the app is still busy"] : [],
        ...isWithheld ? ["a field that changed is not shown, since the clipboard holds a secret"] : [],
      ],
      ...describe(mac, baseline, before, after, circumstances),
    };
  }

  async #observe(after: Snapshot, circumstances: Circumstances): Promise<Observation[]> {
    const { before } = this;
    if (windowEvents(before, after).length) return [{ kind: "window", origin: "input" }];
    if (wasReordered(before, after)) return [{ kind: "content", origin: "input" }];
    const changes = changesBetween(before, after);
    const origins = () => changes.flatMap((change) => originOf(change, circumstances) ?? []);
    if (origins().includes("pending") && !origins().includes("input")) {
      const mayCount = changes.some(({ line, was }) =>
        was && differsOnlyInNumbers(lineKey(was), lineKey(line))
      );
      const later = await this.next(mayCount ? TICK_MS : NEXT_LOOK_MS);
      if (later) circumstances.unrest.push(...changesBetween(after, later));
    }
    return origins().map((origin) => ({ kind: "content", origin: origin === "pending" ? "input" : origin }));
  }
}

function describe(
  mac: Mac,
  baseline: Snapshot,
  before: Snapshot,
  after: Snapshot,
  circumstances: Circumstances,
): Result {
  const events = windowEvents(before, after);
  const changes = changesBetween(baseline, after).filter((change) =>
    !isBlur(change) && !isRunningNumber(change, circumstances)
  );
  const reported = new Set(changes.map(({ line }) => line));
  const renumbered = after.lines.filter((line) =>
    !reported.has(line) && line.nodes.filter((node) => mac.elements.hasLostRecord(after, node)).length
  );
  changes.push(...renumbered.map((line) => ({ mark: "~" as const, line })));
  const opened = after.roots.filter(({ ax }) =>
    ax.role === "AXWindow" && !isListed(before, { ref: ax.ref, id: ax.windowId })
  );
  mac.remember(after);
  // One menu in place of another may read the same, but its items have new indexes.
  const hasOtherMenu = (own: Snapshot, other: Snapshot) =>
    own.nodes.some((one) => one.isPopUpMenu && !other.node(one.ax.ref));
  const isSwapped = hasOtherMenu(baseline, after) && hasOtherMenu(after, baseline);
  if (
    changes.length > Math.max(FEW_CHANGES, after.lines.length / 2) || isSwapped ||
    wasReordered(baseline, after)
  ) {
    return { events, view: mac.passage(after) };
  }
  const lines = changes.flatMap((change) =>
    mac.elements.publish(
      change.mark === "-" ? baseline : after,
      [asChange(change, (node) => mac.elements.hasIndex(after, node))],
      change.mark !== "-",
    )
  );
  const news = mac.elements.publish(after, after.linesOf(opened));
  return { events, changes: lines, content: news.length ? { lines: news } : undefined };
}

/** Reports what changed since the last reply, except numbers that keep changing by themselves. */
function isRunningNumber({ line, was }: Change<NodeLine>, { unrest }: Circumstances): boolean {
  const earlier = unrest.find((other) => other.line.nodes[0]!.ax.ref === line.nodes[0]!.ax.ref);
  return was !== undefined && earlier !== undefined && lineKey(earlier.line) !== lineKey(line) &&
    differsOnlyInNumbers(lineKey(was), lineKey(line));
}

function isListed({ look }: Snapshot, { ref, id }: Pick<AxWindow, "ref" | "id">): boolean {
  return look.windows.some((other) => other.ref === ref || (id !== undefined && other.id === id));
}

function windowEvents(before: Snapshot, after: Snapshot): Line[] {
  const event = (lead: string) => ({ title, id }: AxWindow) => ({ lead, parts: [windowItem(title, id)] });
  // Tooltips and the Caps Lock badge are windows too.
  const isReal = ({ title, subrole, focused }: AxWindow) =>
    title || focused || subrole === "AXStandardWindow";
  const wasShown = ({ ref }: AxWindow) =>
    before.look.windows.some((old) => old.ref === ref && !old.minimized);
  return [
    ...before.look.windows.filter((window) => isReal(window) && !isListed(after, window)).map(
      event("closed: "),
    ),
    ...after.look.windows.filter((window) => isReal(window) && !isListed(before, window)).map(
      event("opened: "),
    ),
    ...after.look.windows.filter((window) => window.minimized && wasShown(window)).map(event("minimized: ")),
  ];
}

export function notOffered(what: string): ToolError {
  return new ToolError("not_actionable", `the element does not ${what} through accessibility.`);
}
