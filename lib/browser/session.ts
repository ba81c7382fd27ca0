import type { Line } from "../core/content.ts";
import { type ErrorCode, ToolError } from "../core/errors.ts";
import type { Call, Result } from "../core/tool.ts";
import { lineKey } from "../loop/diff.ts";
import { judge } from "../loop/evidence.ts";
import type { Services } from "../loop/services.ts";
import type { Reach } from "../policy/reach.ts";
import { leniently } from "./document.ts";
import { DocumentGone, type Driver, type Tab } from "./driver.ts";
import type { Downloads } from "./downloads.ts";
import { dialogOpen, Page } from "./page.ts";
import { dialogLines } from "./tab-state.ts";
import { lateChanges, viewAfter } from "./views.ts";

export interface LaunchOptions {
  browser?: "chromium" | "chrome" | "safari";
  headless?: boolean;
  profile?: "persistent" | "temporary";
  cdp_port?: number;
}

export type Launcher = (options: LaunchOptions, call: Call) => Promise<Driver>;

const TARGET_REFUSALS: ErrorCode[] = [
  "element_not_found",
  "element_no_longer_valid",
  "ambiguous_target",
  "occluded",
  "not_actionable",
];

/** Sets work aside until the dialog that interrupted it is answered. */
export function suspend(page: Page, work: Promise<Result>): Result {
  page.suspended = work;
  return {
    notes: ["a dialog is open; answer it with browser_dialog"],
    events: dialogLines(page.state.dialog!),
  };
}

/** What the page has done meanwhile, such as opening a dialog, is often why a target was refused. */
async function withLateChanges(page: Page, error: unknown): Promise<never> {
  if (
    error instanceof ToolError && TARGET_REFUSALS.includes(error.code) && !(error instanceof DocumentGone)
  ) {
    const { changes = [] } = await leniently(lateChanges(page)) ?? {};
    const said = new Set(error.details.map(lineKey));
    const news = changes.filter((line) => line.mark === "-" || !said.has(lineKey(line)));
    if (news.length) error.details.push({ lead: "(since the last reply)", parts: [] }, ...news);
  }
  throw error;
}

/** The browser of one server: starts it on demand, knows its tabs, and tells the model what happened in it. */
export class BrowserSession {
  #driver?: Driver;
  #starting?: Promise<Driver>;
  #options: LaunchOptions = {};
  #pages = new Map<Tab, Page>();
  #current?: Page;
  #lastTabId = 0;
  #notes: string[] = [];
  #events: Line[] = [];

  constructor(readonly services: Services, readonly reach: Reach, private readonly launcher: Launcher) {}

  /** The options of the running browser, if there is one. */
  get running(): LaunchOptions | undefined {
    return this.#driver?.isOpen ? this.#options : undefined;
  }

  get downloads(): Downloads | undefined {
    return this.#driver?.downloads;
  }

  async launch(options: LaunchOptions, call: Call): Promise<void> {
    const earlier = this.#options;
    this.#options = options;
    try {
      await this.#open(call);
    } catch (error) {
      this.#options = earlier;
      throw error;
    }
  }

  async close(): Promise<void> {
    const driver = this.#driver ?? await this.#starting?.catch(() => undefined);
    this.#forgetBrowser();
    this.#options = {};
    await driver?.close();
  }

  /** Runs a handler. If the browser ends under it, that is the failure, whatever the handler made of it. */
  async watch(handler: () => Promise<Result>): Promise<Result> {
    const endedBefore = this.running ? undefined : this.#driver;
    const requireAlive = async (cause?: unknown) => {
      const failure = this.#driver !== endedBefore && await this.#driver?.explainEnd?.(cause);
      if (failure) throw failure;
    };
    const result = await Promise.try(handler).catch(async (error) => {
      await requireAlive(error);
      throw error;
    });
    await requireAlive();
    return result;
  }

  /** All tabs, with their ids. */
  async pages(call: Call): Promise<Page[]> {
    return this.#pagesOf(await (await this.#open(call)).tabs());
  }

  async #pagesOf(tabs: Tab[]): Promise<Page[]> {
    for (const tab of tabs) if (!this.#pages.has(tab)) await this.#announce(this.#adopt(tab));
    return tabs.map((tab) => this.#pages.get(tab)!);
  }

  /** The tab that the tools act on. One that has crashed or closed is replaced. */
  async current(call: Call): Promise<Page> {
    await this.#open(call);
    const last = this.#current;
    if (last && !last.state.ending) return last;
    if (last?.state.ending === "crashed") {
      this.#notes.push(`tab ${last.id} crashed; a blank tab has taken its place`);
      return this.replace(last, call);
    }
    const next = (await this.pages(call)).findLast((page) => !page.state.ending) ?? await this.openTab(call);
    if (last) this.#notes.push(`tab ${last.id} has closed; now in tab ${next.id}`);
    return this.#current = next;
  }

  isCurrent(page: Page): boolean {
    return page === this.#current;
  }

  async select(page: Page): Promise<void> {
    this.#current = page;
    await page.tab.activate();
  }

  async openTab(call: Call): Promise<Page> {
    const tab = await (await this.#open(call)).openTab();
    return this.#current = this.#pages.get(tab) ?? this.#adopt(tab);
  }

  /** Opens the new tab first, because closing the last one would end the browser. */
  async replace(page: Page, call: Call): Promise<Page> {
    const fresh = await this.openTab(call);
    await page.tab.close();
    return fresh;
  }

  /** Runs a tool on the current tab, which must be the one that `indexes` are from. A dialog ends the wait. */
  async run(
    call: Call,
    work: (page: Page, call: Call) => Promise<Result>,
    indexes: (number | undefined)[] = [],
  ): Promise<Result> {
    const page = await this.current(call);
    for (const index of indexes) this.#requireHere(page, index);
    if (page.state.dialog) throw dialogOpen(page.state.dialog);
    page.suspended = undefined;
    const { documents, effects } = page.state;
    const working = work(page, call).catch((error) => withLateChanges(page, error));
    const result = await page.state.unless(() => page.state.dialog, working);
    if (result) return this.withNews(result, call);
    const isSent = call.delivery.hasBegun;
    const hasBegun = isSent || page.state.isNavigating || page.state.documents !== documents ||
      page.state.dialog!.type === "beforeunload";
    if (!hasBegun) throw dialogOpen(page.state.dialog!);
    const isTraced = page.state.effects !== effects || page.state.dialog!.type === "beforeunload";
    const outcome = judge({ observations: [{ kind: "window", origin: isTraced ? "input" : "unknown" }] });
    return this.withNews({ ...suspend(page, working), outcome: isSent ? outcome : undefined }, call);
  }

  /** Adds what has happened in the browser since the last reply. */
  async withNews(result: Result, call: Call): Promise<Result> {
    if (this.running) await this.pages(call);
    if (this.running && this.#current?.state.ending === "closed") {
      const next = await this.current(call);
      // A pop-up's result shows in the tab that opened it.
      if (result.outcome && !next.state.dialog) {
        result = { ...result, view: await leniently(viewAfter(next, call, "page")), changes: undefined };
      }
    }
    // Nobody reads the reply to a cancelled call.
    if (call.signal.aborted) return result;
    const events = [...this.#events.splice(0), ...this.downloads?.takeNews() ?? []];
    for (const [tab, page] of this.#pages) {
      events.push(...page.state.takeEvents());
      if (page.state.ending === "closed" && !page.state.awaited) this.#pages.delete(tab);
    }
    events.push(...this.#current?.locationNews() ?? [], ...result.events ?? []);
    return { ...result, notes: [...result.notes ?? [], ...this.#notes.splice(0)], events };
  }

  #requireHere(page: Page, index: number | undefined): void {
    const holder = index === undefined
      ? undefined
      : this.#pages.values().find((other) => other.elementAt(index));
    if (holder && holder !== page && !holder.state.ending) {
      throw new ToolError(
        "not_actionable",
        `element ${index} is in tab ${holder.id}. Select that tab with browser_tabs first.`,
      );
    }
  }

  async #open(call: Call): Promise<Driver> {
    if (this.#driver?.isOpen) return this.#driver;
    return await (this.#starting ??= this.#start(call).finally(() => this.#starting = undefined));
  }

  async #start(call: Call): Promise<Driver> {
    if (this.#driver) {
      this.#notes.push("the browser had closed, so it was started again");
      await this.#driver.close();
      this.#events.push(...this.downloads?.takeNews() ?? []);
      this.#forgetBrowser();
    }
    const driver = await this.launcher(this.#options, call);
    this.#notes.push(...driver.notes);
    this.#current = (await driver.tabs()).map((tab) => this.#adopt(tab))[0];
    return this.#driver = driver;
  }

  #forgetBrowser(): void {
    this.#driver = this.#current = undefined;
    this.#pages.clear();
  }

  #adopt(tab: Tab): Page {
    const page = new Page(++this.#lastTabId, tab, this.services, this.reach);
    page.neighbours = async () =>
      this.#pagesOf(await leniently(this.#driver?.tabs() ?? Promise.resolve([])) ?? []);
    this.#pages.set(tab, page);
    return page;
  }

  async #announce(page: Page): Promise<void> {
    const { url } = await page.tab.summary();
    this.#events.push({ lead: `new tab ${page.id} (not selected): `, parts: [url] });
  }
}
