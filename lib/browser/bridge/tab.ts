import type { Image } from "../../core/content.ts";
import { within } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import type { TabEvent } from "../../extension/protocol.ts";
import type { SyntheticMethods } from "../../page/synthetic/methods.ts";
import { evaluateIn } from "../chromium/evaluate.ts";
import { capture, isLayingOut, print } from "../chromium/rendering.ts";
import type { Emulated, HistoryAction, Tab } from "../driver.ts";
import { navigationFailed } from "../page.ts";
import { ARMED_FOR_MS, type DialogAnswer, TabState } from "../tab-state.ts";
import { DevTools } from "./devtools.ts";
import type { OwnedTab, TabOwner } from "./owners.ts";
import { TabEvents } from "./page-events.ts";
import { BridgeFrame } from "./frames.ts";
import { BridgeInput } from "./input.ts";
import { NO_DEBUGGER, type Profile } from "./profile.ts";
import { programFor } from "./evaluate.ts";

/** No browser says that there is nowhere to go, or that the person is being asked whether to leave. */
const START_MS = 3_000;
const LONGEST_LAYOUT_MS = 20_000;
const HIDDEN = { url: "(hidden: site_not_granted)", title: "" };

export class BridgeTab implements Tab, OwnedTab {
  readonly state = new TabState();
  readonly main: BridgeFrame = new BridgeFrame(this, 0);
  readonly input: BridgeInput;
  readonly frameIds = new Map<string, number>();
  hasFailed = false;
  hasHadInput = false;
  devtools?: DevTools;
  lastArmed?: DialogAnswer;
  #committedAt = -Infinity;
  #events = new TabEvents(this);
  /** How often the browser has told of a navigation's start or end. */
  #moves = 0;

  constructor(readonly driver: TabOwner, readonly profile: Profile, public id: number) {
    this.input = new BridgeInput(this, this.main);
  }

  hear(event: TabEvent): void {
    if (/^(navigating|committed|stayed|failed)$/.test(event.type)) this.#moves++;
    if (event.type === "committed") [this.#committedAt, this.hasHadInput] = [performance.now(), false];
    if (event.type === "committed") this.frameIds.clear();
    if (event.type === "debugger") this.setDebugger(event.isAttached);
    this.#events.hear(event);
  }

  setDebugger(isAttached: boolean): void {
    if (isAttached === (this.devtools !== undefined)) return;
    this.devtools = isAttached ? new DevTools(this) : undefined;
    if (isAttached) return;
    // Nothing more will be heard of these.
    this.state.loading.clear();
    this.state.update({ dialog: undefined });
  }

  async retryDebugger(): Promise<void> {
    if (!this.devtools && this.profile.greeting.canDebug) await this.profile.call("attach", { tab: this.id });
  }

  /** After a gap in the connection, the document may be another. If it is the same, its indexes live on. */
  catchUp(): void {
    // The extension's script has attached anew, and knows nothing of what was asked of the last one.
    this.devtools &&= new DevTools(this);
    this.hasFailed = false;
    this.state.commitDocument();
  }

  requireLoaded(): void {
    if (!this.hasFailed) return;
    const { refusal, error } = this.state.arrival;
    throw refusal
      ? new ToolError("policy_denied", `${refusal}. Go back, or navigate elsewhere.`)
      : navigationFailed(error);
  }

  async summary(): Promise<{ url: string; title: string }> {
    const summary = await this.profile.call("summary", { tab: this.id }).catch(() => null);
    if (!summary) return HIDDEN;
    const { arrivals, reach } = this.driver;
    const isShowable = !arrivals.whyRefused(summary.url) && !reach.whyNotPage(new URL(summary.url));
    return isShowable ? summary : { ...summary, title: "" };
  }

  async navigate(to: URL | HistoryAction): Promise<void> {
    if (to instanceof URL && !/^(https?:|about:blank$)/.test(to.href)) {
      throw new ToolError(
        "policy_denied",
        "only http, https and about:blank pages load in the person's browser.",
      );
    }
    await this.profile.returns();
    if (to instanceof URL) await this.driver.welcome(to);
    if (to instanceof URL) to = this.devtools?.signIn.withoutCredentials(to) ?? to;
    const moves = this.#moves;
    await this.profile.call("navigate", { tab: this.id, to: to instanceof URL ? to.href : to });
    const hasMoved = async () => {
      // A dialog may be asking whether to leave.
      while (!await this.state.until(() => this.#moves > moves || this.state.ending, START_MS)) {
        if (!this.state.dialog) return false;
      }
      return true;
    };
    if (await hasMoved()) return;
    if (to === "back" || to === "forward") {
      throw new ToolError("navigation_failed", `there is no page to go ${to} to.`);
    }
    if (await hasMoved()) return;
    throw new ToolError(
      "navigation_failed",
      "the tab did not leave. The browser may be asking the person whether to.",
    );
  }

  /** Also runs after a navigation that was refused, when the page that is still loading should be left to. */
  async stopLoading(): Promise<void> {
    if (!this.state.isNavigating) return;
    this.state.update({ isNavigating: false });
    await within(this.main.run("stopLoading").catch(() => {}), 1_000, () => {});
  }

  /** Only the debugger sees why a page is silent. Without it, one that is new and untouched has the benefit of the doubt. */
  isLayingOut(): Promise<boolean> {
    if (this.devtools) return isLayingOut(this.devtools.session, this.#committedAt);
    return Promise.resolve(!this.hasHadInput && performance.now() - this.#committedAt < LONGEST_LAYOUT_MS);
  }

  async capture(options: Parameters<Tab["capture"]>[0]): Promise<Image> {
    if (this.devtools) return capture(this.devtools.session, options);
    const { format, quality, area, scale } = options;
    const base64 = await this.profile.call("capture", { tab: this.id, format, quality, area, scale });
    return { base64, mimeType: `image/${format}` };
  }

  evaluate(js: string): ReturnType<Tab["evaluate"]> {
    if (this.devtools) return evaluateIn(this.devtools.session, js);
    return this.profile.call("evaluate", { tab: this.id, program: programFor(js) });
  }

  async emulate(emulated: Emulated): Promise<void> {
    await this.#requireDebugger("emulate", "Use noracu's Chromium, or resize.").emulate(emulated);
  }

  async print(): Promise<Uint8Array> {
    return await print(
      this.#requireDebugger("print", "Save it as png or markdown, or use noracu's Chromium.").session,
    );
  }

  #requireDebugger(verb: string, advice: string): DevTools {
    if (this.devtools) return this.devtools;
    const why = this.profile.greeting.canDebug ? NO_DEBUGGER : "that browser gives it no debugger";
    throw new ToolError("not_actionable", `the extension cannot ${verb} here: ${why}. ${advice}`);
  }

  /** Without an answer, it takes back the one that is armed. */
  async armDialog(answer?: DialogAnswer): Promise<void> {
    if (answer && this.devtools) {
      // This fails on a site that is not granted.
      await this.main.run("ownPosition");
      return this.state.arm(answer);
    }
    this.lastArmed = answer ?? this.lastArmed;
    await this.tellFrames("armDialog", answer, ARMED_FOR_MS);
  }

  /** Calls a method in every granted frame. */
  async tellFrames<Method extends keyof SyntheticMethods>(
    method: Method,
    ...args: Parameters<SyntheticMethods[Method]>
  ): Promise<void> {
    await this.profile.call("askAll", { tab: this.id, request: JSON.stringify({ method, args }) });
  }

  async activate(): Promise<void> {
    await this.profile.call("activate", { tab: this.id });
  }

  async resize(width: number, height: number): Promise<void> {
    await this.profile.call("resize", { tab: this.id, width, height });
  }

  async close(): Promise<void> {
    if (!this.state.ending) await this.profile.call("close", { tab: this.id });
  }
}
