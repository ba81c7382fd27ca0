import type { Image } from "../../core/content.ts";
import { within } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import type { TabEvent } from "../../extension/protocol.ts";
import type { SyntheticMethods } from "../../page/synthetic/methods.ts";
import type { HistoryAction, Tab } from "../driver.ts";
import { navigationFailed } from "../page.ts";
import { ARMED_FOR_MS, type DialogAnswer, TabState } from "../tab-state.ts";
import type { BridgeDriver } from "./driver.ts";
import { TabEvents } from "./page-events.ts";
import { BridgeFrame } from "./frames.ts";
import { BridgeInput } from "./input.ts";
import type { Profile } from "./profile.ts";
import { programFor } from "./evaluate.ts";

/** No browser says that there is nowhere to go, or that the person is being asked whether to leave. */
const START_MS = 3_000;
/** A request that takes longer is more likely a long poll. */
const FETCH_MS = 1_500;
const LONGEST_LAYOUT_MS = 20_000;
const HIDDEN = { url: "(hidden: site_not_granted)", title: "" };

export class BridgeTab implements Tab {
  readonly state = new TabState();
  readonly main: BridgeFrame = new BridgeFrame(this, 0);
  readonly input: BridgeInput;
  /** By the key of each `FramePlace`, since finding a frame takes several requests. */
  readonly frameIds = new Map<string, number>();
  /** It shows the browser's own error page. */
  hasFailed = false;
  hasHadInput = false;
  lastArmed?: DialogAnswer;
  #committedAt = -Infinity;
  #events = new TabEvents(this);
  /** How often the browser has told of a navigation's start or end. */
  #moves = 0;

  constructor(readonly driver: BridgeDriver, readonly profile: Profile, public id: number) {
    this.input = new BridgeInput(
      this.main,
      `input here is synthetic; if the page insists on real input, ${driver.realInput}`,
    );
  }

  hear(event: TabEvent): void {
    if (/^(navigating|committed|stayed|failed)$/.test(event.type)) this.#moves++;
    if (event.type === "committed") [this.#committedAt, this.hasHadInput] = [performance.now(), false];
    if (event.type === "committed") this.frameIds.clear();
    this.#events.hear(event);
  }

  /** After a gap in the connection, the document may be another. If it is the same, its indexes live on. */
  catchUp(): void {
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
    const moves = this.#moves;
    await this.profile.call("navigate", { tab: this.id, to: to instanceof URL ? to.href : to });
    if (await this.state.until(() => this.#moves > moves || this.state.ending, START_MS)) return;
    if (to === "back" || to === "forward") {
      throw new ToolError("navigation_failed", `there is no page to go ${to} to.`);
    }
    if (await this.state.until(() => this.#moves > moves || this.state.ending, START_MS)) return;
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

  async untilFetched(): Promise<void> {
    const { fetching } = this.#events;
    const left = () => this.#committedAt + FETCH_MS - performance.now();
    // An answer may lead to the next request.
    while (fetching.size && left() > 0 && await this.state.until(() => !fetching.size, left())) {
      await this.main.run("pause");
    }
  }

  /** An extension cannot see why a page is silent, so one that is new and untouched has the benefit of the doubt. */
  isLayingOut(): Promise<boolean> {
    return Promise.resolve(!this.hasHadInput && performance.now() - this.#committedAt < LONGEST_LAYOUT_MS);
  }

  async capture({ format, quality, area, scale }: Parameters<Tab["capture"]>[0]): Promise<Image> {
    const base64 = await this.profile.call("capture", { tab: this.id, format, quality, area, scale });
    return { base64, mimeType: `image/${format}` };
  }

  evaluate(js: string): ReturnType<Tab["evaluate"]> {
    return this.profile.call("evaluate", { tab: this.id, program: programFor(js) });
  }

  /** Without an answer, it takes back the one that is armed. */
  async armDialog(answer?: DialogAnswer): Promise<void> {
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
