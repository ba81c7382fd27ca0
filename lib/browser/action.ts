import type { Line } from "../core/content.ts";
import { within } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Call, Result } from "../core/tool.ts";
import { judge } from "../loop/evidence.ts";
import type { Gesture } from "../page/acting/evidence.ts";
import type { PointerRole } from "../page/acting/pointer.ts";
import type { Begun, PageLine } from "../page/protocol.ts";
import { type ElementRef, leniently, MOST_WATCHED_FRAMES, type PageDocument } from "./document.ts";
import { type Findings, hasNewFrame, settle, settleAfterLoading } from "./findings.ts";
import type { Page } from "./page.ts";
import { arrivalView, viewAfter } from "./views.ts";

export const STILL_BUSY = "the page is still busy; browser_wait can wait for more";
const SETTLE_MS = 3_000;

/** One piece of input on a page, from just before it is sent until its effects are known. */
export class Action {
  #late: Line[] = [];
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
      return await work(action);
    } catch (error) {
      for (const document of action.#watched) document.ask("abandon").catch(() => {});
      if (error instanceof ToolError) error.details.unshift(...action.#late);
      throw error;
    }
  }

  /** Starts watching for a press on the target, or on a bare point. */
  async beginPointer(gesture: Gesture, target?: ElementRef): Promise<void> {
    const around = new Set(target?.document.owners.map((owner) => owner.document));
    const roleOf = (document: PageDocument): PointerRole =>
      document === target?.document
        ? { target: target.handle }
        : around.has(document) || target
        ? "around"
        : "open";
    await this.#begin(target, (document) => document.ask("beginPointer", gesture, roleOf(document)), true);
  }

  /** Starts watching for keys, which go wherever the focus is. */
  async beginKeys(target?: ElementRef): Promise<void> {
    await this.#begin(target, (document) => beginIn(document, target), false);
  }

  /** The same, but `prepare` readies the target's own document, and begins there if the target takes keys. */
  async prepareKeys<T extends Begun>(target: ElementRef, prepare: () => Promise<T>): Promise<T> {
    await target.document.frame.takeFocus?.();
    let answer: T;
    await this.#begin(
      target,
      async (document) => document === target.document ? (answer = await prepare()).late : beginIn(document),
      false,
    );
    return answer!;
  }

  async #begin(
    target: ElementRef | undefined,
    begin: (document: PageDocument) => Promise<PageLine[]>,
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
      this.#late.push(...document.lines(await begin(document)));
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
  async send(input: () => Promise<void>, limitMs?: number): Promise<void> {
    try {
      await this.call.delivery.send(() => this.page.watch(input(), true, limitMs));
    } catch (error) {
      // The input itself may have closed the tab.
      if (this.page.state.ending !== "closed" || !this.call.delivery.hasBegun) throw error;
    }
  }

  /** Waits for what the input started and reports it. `patient` watches a little longer if nothing shows. */
  async finish(patient = true): Promise<Result> {
    const { state } = this.page;
    const giveUpAt = performance.now() + SETTLE_MS;
    const left = () => Math.max(0, giveUpAt - performance.now());
    const hasLeft = () => state.documents !== this.#before.documents || state.ending === "closed";

    const watched = {
      primary: this.#primary!,
      others: [...this.#watched].filter((one) => one !== this.#primary),
    };
    let settling = settle(watched, patient, SETTLE_MS);
    let findings = await state.unless(() => state.isNavigating || hasLeft(), settling);
    const isLoading = () => state.loading.values().some((since) => since >= this.#before.at);
    // A new frame may have finished loading while it was being read.
    const isUnfinished = findings && !findings.isBusy && (isLoading() || hasNewFrame(findings));
    if (findings && isUnfinished && !state.isNavigating && !hasLeft()) {
      settling = settleAfterLoading(watched, findings, () => state.until(() => !isLoading(), left()), left);
      findings = await state.unless(() => state.isNavigating || hasLeft(), settling);
    }
    const isOver = () => !state.isNavigating || hasLeft();
    // The time that a person takes over a dialog is not the page's.
    while (!await state.until(isOver, Math.max(left(), 1_000)) && state.dialog) {
      await state.until(() => !state.dialog, 60_000);
    }
    await state.until(() => !state.awaited, Math.max(left(), 500));

    if (state.ending === "closed") return { outcome: judge({ isGoalMet: true }) };
    if (hasLeft()) {
      // The page's last word, if it had one, came before the new document did.
      const last = findings ?? await within(settling.catch(() => undefined), 0, () => undefined);
      return this.#arrived(!last?.leavesByItself && !state.isRefreshing);
    }
    if (state.isNavigating) {
      const outcome = judge({ isGoalMet: !findings?.leavesByItself && !state.isRefreshing });
      return { outcome, notes: [`a navigation began; ${STILL_BUSY}`] };
    }
    return this.#stayed(findings ?? await settling);
  }

  async #arrived(isExplained: boolean): Promise<Result> {
    const outcome = judge({ isGoalMet: isExplained });
    this.call.delivery.outcome = outcome;
    const { view, isBusy } = await arrivalView(this.page, this.call);
    const { status = 200 } = this.page.state.arrival;
    const notes = [...(status >= 400 ? [`HTTP ${status}`] : []), ...(isBusy ? [STILL_BUSY] : [])];
    return { outcome, notes, view };
  }

  async #stayed(
    { isVerified, isBusy, needsView, passed, stopped, slipped, changes }: Findings,
  ): Promise<Result> {
    const { state } = this.page;
    if (stopped && !passed) throw await this.#whyStopped();
    const notes = [
      ...(stopped ? ["the target changed midway, so the rest of the input was held back"] : []),
      ...(slipped ? ["the element moved between press and release, so it got no click"] : []),
      ...(isBusy || state.awaited ? [STILL_BUSY] : []),
    ];
    const outcome = judge({
      isGoalMet: !slipped && !stopped && (isVerified || state.effects !== this.#before.effects),
    });
    const { doubt } = this.page.tab.input;
    if (state.remarks.size) notes.push(...state.remarks);
    else if (doubt && passed && outcome.delivery === "delivered_unverified") notes.push(doubt);
    const events = state.takeErrors();
    if (needsView) return { outcome, notes, events, view: await viewAfter(this.page, this.call) };
    const earlier = this.#late.length ? [{ lead: "(before this call)", parts: [] }, ...this.#late] : [];
    const divider = earlier.length && changes.length ? [{ lead: "(by this call)", parts: [] }] : [];
    return { outcome, notes, events, changes: [...earlier, ...divider, ...changes] };
  }

  async #whyStopped(): Promise<ToolError> {
    const stale = await this.#target?.document.ask("check", [this.#target.handle]).then(
      () => undefined,
      (error) => error,
    );
    this.call.delivery.reset();
    return stale instanceof ToolError ? stale : new ToolError(
      "occluded",
      "something took the element's place or focus at the last moment, so the input was held back.",
    );
  }
}

function beginIn(document: PageDocument, target?: ElementRef): Promise<PageLine[]> {
  return document.ask("begin", "keys", document === target?.document ? target.handle : undefined);
}
