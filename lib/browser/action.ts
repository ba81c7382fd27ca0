import type { Line } from "../core/content.ts";
import { within } from "../core/deadline.ts";
import type { Outcome } from "../core/delivery.ts";
import { ToolError } from "../core/errors.ts";
import type { Call, Result } from "../core/tool.ts";
import { type Gesture, isVerified, judge, type Origin } from "../loop/evidence.ts";
import { flowStep } from "../loop/flow-step.ts";
import { BEFORE_CALL, BY_CALL } from "../loop/merge.ts";
import type { Aimed, PointerRole } from "../page/acting/pointer.ts";
import { type ElementRef, leniently, MOST_WATCHED_FRAMES, type PageDocument } from "./document.ts";
import { type Findings, hasNewFrame, settle, settleAfterLoading } from "./findings.ts";
import type { Page } from "./page.ts";
import { aimAt } from "./targets.ts";
import { arrivalView, STILL_BUSY, viewAfter } from "./views.ts";

const SETTLE_MS = 3_000;
/** A batch stops at a page that is still busy, which costs the model a turn. */
const BATCH_SETTLE_MS = 6_000;

export class HeldBack extends ToolError {
  constructor() {
    super(
      "occluded",
      "something took the element's place or focus at the last moment, so the input was held back.",
    );
  }
}

/** One piece of input on a page, from just before it is sent until its effects are known. */
export class Action {
  #gesture: Gesture = "keys";
  #watched = new Set<PageDocument>();
  #primary?: PageDocument;
  #target?: ElementRef;
  #before: { documents: number; effects: number; at: number };

  constructor(private readonly page: Page, readonly call: Call) {
    const { documents, effects } = page.state;
    this.#before = { documents, effects, at: performance.now() };
    page.state.takeErrors();
    page.state.remarks.clear();
  }

  /** Runs `work`, and lifts the guards that it set if it fails. */
  static async on(page: Page, call: Call, work: (action: Action) => Promise<Result>): Promise<Result> {
    const action = new Action(page, call);
    try {
      const result = await work(action);
      if (call.isFollowedByInput) page.expectNextStep();
      return result;
    } catch (error) {
      action.abandon();
      throw error;
    }
  }

  /** Stops watching, and lifts the guards. */
  abandon(): void {
    for (const document of this.#watched) document.ask("abandon").catch(() => {});
  }

  /** Starts watching for a press on the target, or on a bare point. */
  async beginPointer(gesture: Gesture, target?: ElementRef, isHeld?: boolean): Promise<void> {
    const roleOf = (document: PageDocument): PointerRole =>
      document === target?.document ? { target: target.handle, isHeld } : target ? "around" : "open";
    this.#gesture = gesture;
    await this.#begin(target, (document) => document.ask("beginPointer", gesture, roleOf(document)), true);
  }

  /** Aims at the target, and starts watching for a click there. */
  async beginClick(target: ElementRef, isHeld: boolean, words?: string): Promise<Aimed> {
    const { document, handle } = target;
    if (document.owner || this.page.frameDocuments().length) {
      const aimed = await aimAt(target, { purpose: "click", words });
      await this.beginPointer("pointer", target, isHeld);
      return aimed;
    }
    this.#gesture = "pointer";
    return await this.#prepare(target, () => document.ask("beginClick", handle, isHeld, words));
  }

  /** Starts watching for keys, which go wherever the focus is. */
  async beginKeys(target?: ElementRef): Promise<void> {
    await this.#begin(target, (document) => beginIn(document, target), false);
  }

  /** The same, but `prepare` readies the target's own document, and begins there if the target takes keys. */
  async prepareKeys<T>(target: ElementRef, prepare: () => Promise<T>): Promise<T> {
    await target.document.frame.takeFocus?.();
    return await this.#prepare(target, prepare);
  }

  async #prepare<T>(target: ElementRef, prepare: () => Promise<T>): Promise<T> {
    let answer: T;
    await this.#begin(
      target,
      async (document) => document === target.document ? void (answer = await prepare()) : beginIn(document),
      false,
    );
    return answer!;
  }

  async #begin(
    target: ElementRef | undefined,
    begin: (document: PageDocument) => Promise<void>,
    isRepeated: boolean,
  ): Promise<void> {
    const primary = target?.document ?? await this.page.document();
    const others = [
      ...primary.owners.map((owner) => owner.document),
      ...this.page.frameDocuments().slice(-MOST_WATCHED_FRAMES),
    ];
    const fresh = [...new Set(others)].filter((other) =>
      other !== primary && (isRepeated || !this.#watched.has(other))
    );
    const start = async (document: PageDocument) => {
      this.#watched.add(document);
      await begin(document);
    };
    await Promise.all(
      fresh.map((other) =>
        leniently(start(other).then(() => true)).then((ok) => ok || this.#watched.delete(other))
      ),
    );
    await start(primary);
    this.page.tab.input.aim?.(primary.frame);
    this.#primary = primary;
    this.#target = target;
  }

  /** Sends input, unless the call was cancelled or the person said stop. */
  async send<T>(input: () => Promise<T>, limitMs?: number): Promise<T | undefined> {
    try {
      return await this.call.delivery.send(() => this.page.watch(input(), true, limitMs));
    } catch (error) {
      // The input itself may have closed the tab.
      if (this.page.state.ending !== "closed" || !this.call.delivery.hasBegun) throw error;
    }
  }

  /** Waits for what the input started and reports it. `isPatient` watches a little longer if nothing shows. */
  async finish(isPatient = true): Promise<Result> {
    const { state } = this.page;
    const limitMs = this.call.isFollowedByInput ? BATCH_SETTLE_MS : SETTLE_MS;
    const giveUpAt = performance.now() + Math.max(limitMs, flowStep.getStore()?.settleMs ?? 0);
    const left = () => Math.max(0, giveUpAt - performance.now());
    const hasLeft = () => state.documents !== this.#before.documents || state.ending === "closed";

    const watched = {
      primary: this.#primary!,
      others: [...this.#watched].filter((one) => one !== this.#primary),
    };
    const options = () => ({ isPatient, isInBatch: this.call.isFollowedByInput, limitMs: left() });
    let settling = settle(watched, options());
    let findings = await state.unless(() => state.isNavigating || hasLeft(), settling);
    const isLoading = () => state.loading.values().some(({ since }) => since >= this.#before.at);
    // A new frame may have finished loading while it was being read.
    const isUnfinished = findings && !findings.isBusy && (isLoading() || hasNewFrame(findings));
    if (findings && isUnfinished && !state.isNavigating && !hasLeft()) {
      settling = settleAfterLoading(
        watched,
        findings,
        () => state.until(() => !isLoading(), left()),
        options,
      );
      findings = await state.unless(() => state.isNavigating || hasLeft(), settling);
    }
    const isOver = () => !state.isNavigating || hasLeft();
    // The time that a person takes over a dialog is not the page's.
    while (!await state.until(isOver, Math.max(left(), 1_000)) && state.dialog) {
      await state.until(() => !state.dialog, 60_000);
    }
    await state.until(() => !state.awaited, Math.max(left(), 500));

    if (state.ending === "closed") return { outcome: judgeLeaving("input") };
    if (hasLeft()) {
      // The page's last word, if it had one, came before the new document did.
      const last = findings ?? await within(settling.catch(() => undefined), 0, () => undefined);
      return this.#arrived(judgeLeaving(last?.leavesByItself ? "self" : state.navigationOrigin));
    }
    if (state.isNavigating) {
      const outcome = judgeLeaving(findings?.leavesByItself ? "self" : state.navigationOrigin);
      return { outcome, isBusy: true, notes: [`a navigation began; ${STILL_BUSY}`] };
    }
    return this.#stayed(findings ?? await settling);
  }

  async #arrived(outcome: Outcome): Promise<Result> {
    this.call.delivery.outcome = outcome;
    // A pop-up often ends on a page that only closes it.
    const { notes = [], ...arrival }: Result = await arrivalView(this.page, this.call, "page")
      .catch((error) => this.page.state.ending === "closed" ? {} : Promise.reject(error));
    const { status = 200 } = this.page.state.arrival;
    return { ...arrival, outcome, notes: [...(status >= 400 ? [`HTTP ${status}`] : []), ...notes] };
  }

  async #stayed(findings: Findings): Promise<Result> {
    const { observations, passed, stopped, slipped, changes, earlier, failures } = findings;
    const { state, tab } = this.page;
    if (stopped && !passed) throw await this.#whyStopped([...earlier, ...changes]);
    if (findings.isSpent) state.remarks.add("the page moved on at the press, so no click event followed");
    if (state.effects !== this.#before.effects) {
      observations.push({ kind: "window", origin: findings.leavesByItself ? "self" : "input" });
    }
    const outcome = judge({
      gesture: this.#gesture,
      observations,
      interruption: stopped ? "heldBack" : slipped ? "slipped" : undefined,
      hasFailedRequest: failures.length > 0,
      isRepeatable: this.#gesture === "hover",
    });
    const isBusy = findings.isBusy || state.awaited > 0;
    const doubt = !state.remarks.size && passed && !isVerified(outcome) && tab.input.doubt;
    const notes = [...isBusy ? [STILL_BUSY] : [], ...state.remarks, ...doubt ? [doubt] : []];
    const result = { outcome, isBusy, notes, events: [...failures, ...state.takeErrors()] };
    if (findings.needsView) return { ...result, view: await viewAfter(this.page, this.call, "page") };
    const heading = (lead: string, isWanted: unknown) => isWanted ? [{ lead, parts: [] }] : [];
    return {
      ...result,
      changes: [
        ...heading(BEFORE_CALL, earlier.length),
        ...earlier,
        ...heading(BY_CALL, earlier.length && changes.length),
        ...changes,
      ],
    };
  }

  async #whyStopped(news: Line[]): Promise<ToolError> {
    const stale = await this.#target?.document.ask("check", [this.#target.handle]).then(
      () => undefined,
      (error) => error,
    );
    this.call.delivery.reset();
    const error = stale instanceof ToolError ? stale : new HeldBack();
    error.details.push(...news);
    return error;
  }
}

function judgeLeaving(origin: Origin): Outcome {
  return judge({ observations: [{ kind: "window", origin }] });
}

function beginIn(document: PageDocument, target?: ElementRef): Promise<void> {
  return document.ask("beginKeys", document === target?.document ? target.handle : undefined);
}
