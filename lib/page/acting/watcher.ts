// Knows what the model was last told of the page, holds the action under way, and passes on what happens to it.
import type { Gesture, Origin } from "../../loop/evidence.ts";
import type { Author } from "../../loop/identity.ts";
import { newAuthor } from "../../loop/registry.ts";
import { fragmentCount } from "../dom/fragments.ts";
import { flushMutations, onMutations } from "../dom/mutations.ts";
import { CHECKABLE_ROLES, isNativeField, roleOf, takesText } from "../dom/roles.ts";
import { isNoChange, touchesOf } from "../dom/touches.ts";
import { isElement, matches, parentOf } from "../dom/tree.ts";
import { isInSiteBar } from "../identity/context.ts";
import { authors, noteRowsAround, registry, surface } from "../identity/handles.ts";
import { ancestorAt, rowPositionOf } from "../identity/rows.ts";
import type { Trace } from "../probe/causes.ts";
import { on, signal, SIGNALS } from "../probe/signals.ts";
import type { PageLine } from "../protocol.ts";
import { Action } from "./action.ts";
import { finishTransitions } from "./animations.ts";
import { type Baseline, controlsOf, hasShifted, reread, screenSize, takeBaseline } from "./baseline.ts";
import { Marks, MOST_MARKS } from "./marks.ts";
import { lateReport, type Report } from "./report.ts";

const MOST_LATE_LINES = 12;
const MOST_FAILURES = 3;

class Watcher {
  readonly marks = new Marks();
  /** The page as the model was last told of it. */
  told?: Baseline;
  action?: Action;
  /** No animation is hurried there. */
  isInUserBrowser = false;
  /** Real input is then the person's own, and goes unguarded. */
  isInputSynthetic = false;
  /** Set while synthetic input moves the focus, which the probe cannot tell from the press around it. */
  isMovingFocus = false;
  /** What the next reply owes the model. */
  #unreported: PageLine[] = [];
  #failures: string[] = [];
  #lastAuthor?: Author;
  #trace: Trace = "unknown";

  /** Takes the page as it is now for known. Values and hover styles change unnoticed, which `isExact` allows for. */
  markAsTold(isExact = false, justRead?: Baseline): void {
    if (this.action) return;
    flushMutations();
    const { told } = this;
    if (
      isExact || told?.fragmentCount !== fragmentCount() || hasShifted(told) || this.marks.all.size ||
      told.screen !== screenSize()
    ) {
      this.told = justRead ?? takeBaseline();
    }
    this.marks.all.clear();
  }

  /** What has changed since the model was last told. */
  takeLateChanges(most = MOST_LATE_LINES): Report {
    const { told, marks } = this;
    if (!told) this.markAsTold();
    if (this.action || !told || !marks.all.size) return { changes: this.takeUnreported(), needsView: false };
    const after = reread(told);
    const { changes, needsView } = lateReport(told, after, marks, most);
    this.told = after.overflowed ? takeBaseline() : after;
    marks.all.clear();
    return { changes: [...this.takeUnreported(), ...changes], needsView };
  }

  takeUnreported(): PageLine[] {
    return this.#unreported.splice(0);
  }

  takeFailures(): PageLine[] {
    return this.#failures.splice(0).map((failure) => ({ lead: "request failed: ", parts: [failure] }));
  }

  /** Starts an action, or adds a target to the one under way. `isSetting` is for input that only sets a value. */
  begin(gesture: Gesture, target?: Element, isSetting = false): Action {
    if (!this.action) {
      this.#unreported = this.takeLateChanges().changes;
      // A press takes its own reading as the button goes down.
      this.markAsTold(gesture === "keys" || gesture === "hover");
      this.action = new Action(gesture, this.#lastAuthor = newAuthor(false), this.told!);
      signal(SIGNALS.begin);
    }
    const { action } = this;
    this.followIndexes();
    signal(SIGNALS.input);
    if (target) this.#aimAt(action, target, isSetting || gesture === "hover" || gesture === "drag");
    if (target && !isSetting && action.gesture === "keys") action.appearance.sample(target);
    return action;
  }

  /** Takes up the last action again, whose scripts or frames were still loading. */
  resume(): void {
    this.#unreported = this.takeLateChanges().changes;
    this.action = new Action("pointer", this.#lastAuthor ?? newAuthor(false), this.told!);
    signal(SIGNALS.resume);
  }

  /** Called as the button goes down, so that tooltips and hover styles are not taken for the click's effect. */
  restart(pressed: Element): void {
    const { action } = this;
    if (!action) return;
    flushMutations();
    // What is fading in under the pointer would otherwise arrive just after the press.
    if (!this.isInUserBrowser) finishTransitions();
    action.restart(reread(this.told!));
    action.appearance.sample(pressed);
    signal(SIGNALS.begin);
  }

  followIndexes(): void {
    flushMutations();
    registry.followAction(surface);
  }

  end(): void {
    const { action } = this;
    if (action) {
      for (const field of action.fields) {
        authors.noteValue(field, action.author, (field as HTMLInputElement).value);
      }
      for (const select of action.selectsThatFollowed()) authors.noteAnswer(select, action.author);
      if (action.attribution.originOfSubject("url") === "input") authors.noteAddress(action.author);
      this.followIndexes();
    }
    this.action = undefined;
    signal(SIGNALS.end);
  }

  /** Why the running task began. */
  traceNow(): Trace {
    if (!this.action) return "self";
    if (this.isMovingFocus) return "focus";
    const own = this.#ask(globalThis);
    if (own !== "unknown" && own !== "presumed") return own;
    // A script may reach into another frame of its origin. The window of any other origin has no prototype.
    const neighbours = [parent, ...Array.from<Window>(frames)].filter((one) =>
      one !== self && Object.getPrototypeOf(one)
    );
    return neighbours.some((other) => this.#ask(other) === "input") ? "input" : own;
  }

  originNow(): Origin {
    const trace = this.traceNow();
    return trace === "input" || trace === "presumed" ? "input" : trace === "unknown" ? "unknown" : "self";
  }

  listen(): void {
    on<CustomEvent>(globalThis, SIGNALS.failure, ({ detail }) => {
      if (this.#failures.length < MOST_FAILURES) this.#failures.push(String(detail).slice(0, 300));
    });
  }

  noteMutations(records: MutationRecord[]): void {
    const { action, marks } = this;
    const trace = this.traceNow();
    const origins = new Map<Element, Origin>();
    const changes = records.length > MOST_MARKS ? records : records.filter((record) => !isNoChange(record));
    for (const record of changes.slice(0, MOST_MARKS)) {
      const target = isElement(record.target) ? record.target : parentOf(record.target);
      if (!target) continue;
      if (!origins.has(target)) origins.set(target, this.#originOfChange(target, trace));
      const origin = origins.get(target)!;
      if (origin === "input") {
        action!.appearance.note(record, target);
        if (record.addedNodes.length === 1) action!.activity.noteAdded(record.addedNodes[0]!);
      }
      for (const touch of touchesOf(record, target)) {
        marks.add(touch, origin === "self" && trace !== "focus");
        action?.attribution.note(touch, origin, record.type === "attributes");
      }
    }
    const isOwn = origins.values().some((origin) => origin === "input");
    if (records.length > MOST_MARKS && !isOwn) action?.attribution.noteOverflow();
    authors.noteMutations(records, isOwn || trace === "focus" ? action!.author : undefined);
    if (!isOwn) return;
    signal(changes.some(({ type }) => type === "attributes") ? SIGNALS.restyled : SIGNALS.changed);
    action!.activity.wake();
  }

  #originOfChange(target: Element, trace: Trace): Origin {
    if (trace === "input") return "input";
    // An untraced task is not the action's where the page was changing anyway.
    const isOwn = trace === "self" || (trace !== "focus" && this.marks.ownChangesOf(target) > 0);
    if (isOwn) this.marks.noteOwnChange(target);
    return isOwn || trace === "focus" ? "self" : trace === "presumed" ? "input" : "unknown";
  }

  #ask(scope: EventTarget): Trace {
    this.#trace = "unknown";
    scope.addEventListener(SIGNALS.trace, this.#takeTrace, true);
    signal(SIGNALS.askTrace, scope);
    return this.#trace;
  }

  #takeTrace = (event: Event) => void (this.#trace = (event as CustomEvent).detail);

  #aimAt(action: Action, target: Element, isSetting: boolean): void {
    action.target = target;
    const row = ancestorAt(target, rowPositionOf(target).row);
    const controls = controlsOf(this.told!.lines).map(({ element }) => element);
    const neighbours = controls.filter((one) => row?.contains(one));
    const isField = takesText(target) || isNativeField(target) && roleOf(target) !== "button";
    const setsState = CHECKABLE_ROLES.has(roleOf(target)) || isInSiteBar(target) ||
      matches(target, "summary,[aria-expanded],[aria-pressed],[aria-selected]");
    const use = isSetting || setsState
      ? "set"
      : !isField
      ? "press"
      : action.gesture === "keys"
      ? "submit"
      : "set";
    registry.noteTarget(surface, action.author, target, use, neighbours);
    noteRowsAround(target, controls.filter((one) => one.isConnected), action.author);
  }
}

export const watcher = new Watcher();
onMutations((records) => watcher.noteMutations(records));
