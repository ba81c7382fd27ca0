import { basename } from "node:path";
import { LRUCache } from "lru-cache";
// @ts-types="@types/ws"
import type { WebSocket } from "ws";
import { poll, sleep, within } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import type { Call } from "../../core/tool.ts";
import { VERSION } from "../../core/version.ts";
import { workingFolder } from "../../core/working-folder.ts";
import type { UserBrowser } from "../../extension/identity.ts";
import type { Greeting } from "../../extension/protocol.ts";
import type { Reach } from "../../policy/reach.ts";
import type { Services } from "../../loop/services.ts";
import { Arrivals } from "../arrivals.ts";
import type { Driver } from "../driver.ts";
import { listen } from "./listener.ts";
import { CONNECT_MS, type News, Profile, refusal } from "./profile.ts";
import { rulesFor } from "./rules.ts";
import { setUpSteps } from "./set-up.ts";
import { BridgeTab } from "./tab.ts";

/** Profiles find the token at about the same time. */
const OTHER_PROFILES_MS = 200;
const POPUP_PATIENCE_MS = 2_000;
const MOST_OPENED = 100;

/** The person's own browser, through the extension in each of its profiles. */
export class BridgeDriver implements Driver {
  readonly arrivals: Arrivals;
  #profiles = new Map<string, Profile>();
  #tabs: BridgeTab[] = [];
  /** Where new tabs open. */
  #home?: Profile;
  #opened = new LRUCache<string, URL>({ max: MOST_OPENED });
  #first = Promise.withResolvers<void>();
  /** Why the latest extension that connected was not used. */
  #unfit?: ToolError;
  #stopListening?: () => void;

  private constructor(
    private readonly browser: UserBrowser,
    readonly services: Services,
    readonly reach: Reach,
    /** What the popup calls this agent. */
    private readonly label: string,
  ) {
    this.arrivals = new Arrivals(reach);
  }

  static async connect(
    browser: UserBrowser,
    services: Services,
    reach: Reach,
    { signal, client }: Call,
  ): Promise<BridgeDriver> {
    const driver = new BridgeDriver(browser, services, reach, labelFor(client));
    if (browser === "safari" && driver.#hasLists) throw cannotEnforce();
    driver.#stopListening = await listen(
      reach.settings,
      browser,
      (socket, greeting) => driver.#admit(socket, greeting),
    );
    try {
      await within(driver.#first.promise, CONNECT_MS, () => {
        throw new ToolError(
          "bridge_not_connected",
          `no noracu extension connected within ${CONNECT_MS / 1000} s. The person must: ${
            setUpSteps(browser, reach.settings)
          }`,
        );
      }, signal);
      await sleep(OTHER_PROFILES_MS, signal);
      if (!driver.#profiles.size) throw driver.#unfit;
    } catch (error) {
      await driver.close();
      throw error;
    }
    return driver;
  }

  get notes(): string[] {
    const isSynthetic = this.#profiles.values().some(({ greeting }) => !greeting.canDebug);
    return [
      "this is the person's own browser: you reach only tabs that you open or they share, on sites that they grant " +
      "in the extension's popup" +
      (isSynthetic ? ". Input is synthetic. Call browser_dialog before an action that opens a dialog" : ""),
    ];
  }

  get isOpen(): boolean {
    return this.#stopListening !== undefined && this.#profiles.size > 0;
  }

  /** What to do where synthetic input is not enough. */
  get realInput(): string {
    return this.reach.settings.layers.includes("mac")
      ? "use mac_click on the browser's window"
      : "ask the person";
  }

  get #hasLists(): boolean {
    const { allowHosts, denyHosts } = this.reach.settings;
    return allowHosts !== undefined || denyHosts.length > 0;
  }

  async tabs(): Promise<BridgeTab[]> {
    await this.ready();
    return this.#tabs;
  }

  /** Waits out a suspension of the extension's script. */
  async ready(): Promise<void> {
    const inUse = new Set([this.#home, ...this.#tabs.map((tab) => tab.profile)]);
    await Promise.all([...inUse].map((profile) => profile?.returns()));
  }

  async openTab(toVisit?: URL, profile?: Profile): Promise<BridgeTab> {
    if (this.#profiles.values().some((one) => one.isStopped)) throw refusal("stopped");
    profile ??= this.#home ??= await this.#lastUsed();
    await profile.returns();
    const id = await profile.call("open", { toVisit: toVisit?.href });
    const tab = this.#tabs.find((tab) => tab.profile === profile && tab.id === id);
    if (!tab) throw refusal("tab_not_shared");
    return tab;
  }

  /** Waits a moment for a tab that a page is opening, and for its document. */
  async untilNewTab(): Promise<void> {
    const known = new Set(this.#tabs);
    const hasLoaded = () => Promise.resolve(this.#tabs.find((tab) => !known.has(tab) && tab.state.documents));
    await poll(hasLoaded, { timeoutMs: POPUP_PATIENCE_MS, everyMs: 10 });
  }

  /** Lets controlled tabs load a local origin that was chosen on purpose. */
  async welcome(url: URL): Promise<void> {
    if (this.reach.zoneOf(url) !== "local" || this.#opened.has(url.origin)) return;
    this.#opened.set(url.origin, url);
    await Promise.all(
      this.#profiles.values().filter((one) => one.isConnected).map((one) => this.#configure(one)),
    );
  }

  /** The extension hands every tab back once the token is gone. */
  close(): Promise<void> {
    this.#stopListening?.();
    this.#stopListening = undefined;
    return Promise.resolve();
  }

  async #admit(socket: WebSocket, greeting: Greeting): Promise<void> {
    const known = this.#profiles.get(greeting.profile);
    const profile: Profile = known ?? new Profile(greeting, (news) => this.#hear(profile, news));
    const ended = profile.connect(socket);
    try {
      if (greeting.version !== VERSION) {
        throw new ToolError(
          "bridge_not_connected",
          `the extension is version ${greeting.version}, and noracu is ${VERSION}. The person must run \`noracu extension install ${this.browser}\` and restart the browser.`,
        );
      }
      if (this.#hasLists && !greeting.guardsNetwork) throw cannotEnforce();
      await this.#configure(profile).catch((error) => {
        throw error.code === "internal_error" ? cannotEnforce() : error;
      });
      this.#profiles.set(greeting.profile, profile);
      for (const tab of this.#tabs) if (known && tab.profile === profile) tab.catchUp();
    } catch (error) {
      this.#unfit = error as ToolError;
    }
    this.#first.resolve();
    await ended;
    if (!this.#stopListening || await profile.returns()) return;
    this.#hear(profile, { tabs: [], isStopped: false });
    this.#profiles.delete(greeting.profile);
    if (this.#home === profile) this.#home = undefined;
  }

  #configure(profile: Profile): Promise<unknown> {
    const rules = profile.greeting.guardsNetwork
      ? rulesFor(this.reach.settings, [...this.#opened.values()])
      : [];
    return profile.call("configure", { label: this.label, rules });
  }

  #hear(profile: Profile, news: News): void {
    const own = this.#tabs.filter((tab) => tab.profile === profile);
    if ("event" in news) return own.find((tab) => tab.id === news.tab)?.hear(news.event);
    profile.isStopped = news.isStopped;
    for (const tab of own) tab.id = news.tabs.find(({ was }) => was === tab.id)?.id ?? tab.id;
    const gone = own.filter((tab) => !news.tabs.some(({ id }) => id === tab.id));
    this.#tabs = this.#tabs.filter((tab) => !gone.includes(tab));
    for (const { state } of gone) state.update({ ending: "closed", dialog: undefined, isNavigating: false });
    for (const { id, origin } of news.tabs.filter(({ id }) => !own.some((tab) => tab.id === id))) {
      this.#tabs.push(new BridgeTab(this, profile, id));
      if (!origin) continue;
      // Sharing a tab is how the person says which profile, and which local site, they mean.
      this.#home = profile;
      this.reach.noteOpened(new URL(origin));
      this.welcome(new URL(origin)).catch(() => {});
    }
    for (const { id, hasDebugger = false } of news.tabs) {
      this.#tabs.find((tab) => tab.profile === profile && tab.id === id)!.setDebugger(hasDebugger);
    }
  }

  async #lastUsed(): Promise<Profile> {
    const profiles = [...this.#profiles.values()];
    const times = await Promise.all(profiles.map((profile) => profile.call("lastUsed", {}).catch(() => -1)));
    return profiles[times.indexOf(Math.max(...times))]!;
  }
}

function labelFor(client = "Command line"): string {
  return [client.slice(0, 60), basename(workingFolder())].filter(Boolean).join(" · ");
}

function cannotEnforce(): ToolError {
  return new ToolError(
    "policy_denied",
    "that browser cannot hold a tab to NORACU_ALLOW_HOSTS or NORACU_DENY_HOSTS. Use noracu's own Chromium.",
  );
}
