import type { BrowserContext, Page } from "playwright-core";
import { assetPath } from "../../core/assets.ts";
import { textLines } from "../../core/content.ts";
import { ToolError } from "../../core/errors.ts";
import type { Downloads } from "../downloads.ts";
import type { Driver, Tab } from "../driver.ts";
import { Arrivals } from "../arrivals.ts";
import { acceptCertificatesOf } from "./certificates.ts";
import type { Connection, Session } from "./connection.ts";
import { HttpSignIn } from "./http-sign-in.ts";
import { PageEvents } from "./page-events.ts";
import { Receiver } from "./receiver.ts";
import { guardRequests } from "./request-guard.ts";
import type { ChromiumOptions } from "./options.ts";
import { ChromiumTab } from "./tab.ts";
import { TabOwnership } from "./tab-ownership.ts";

/** How long closing waits for downloads. */
const DOWNLOAD_PATIENCE_MS = 10_000;

export class ChromiumDriver implements Driver {
  isOpen = true;
  #tabs = new Map<Page, Promise<ChromiumTab | undefined>>();
  #closing?: Promise<void>;

  #arrivals: Arrivals;
  #signIn: HttpSignIn;
  #ownership?: TabOwnership;
  #receiver?: Receiver;
  /** For each session, the events of the tab that it belongs to. */
  #events = new WeakMap<Session, PageEvents>();

  private constructor(
    private readonly context: BrowserContext,
    private readonly connection: Connection,
    private readonly options: ChromiumOptions,
  ) {
    this.#arrivals = new Arrivals(options.reach);
    this.#signIn = new HttpSignIn(
      connection.browser,
      async (frameId) => (await this.tabs()).find((tab) => tab.frameId === frameId)?.state,
    );
    if (options.isOwn) this.#ownership = new TabOwnership(connection);
    if (options.scratch) {
      this.#receiver = new Receiver(connection.browser, options.scratch, options.reach, this.#arrivals);
    }
    // A popup's first response comes before Playwright has a page for it.
    connection.watchSessions((session) => {
      const events = session.target.type === "page"
        ? new PageEvents(session, this.#arrivals, this.#receiver)
        : this.#events.get(session.parent!);
      if (!events) return;
      this.#events.set(session, events);
      events.follow(session);
      this.#ownership?.follow(session);
    });
  }

  static async on(
    context: BrowserContext,
    connection: Connection,
    options: ChromiumOptions,
  ): Promise<ChromiumDriver> {
    const driver = new ChromiumDriver(context, connection, options);
    connection.browser.on("close", () => driver.isOpen = false);
    const probe = Deno.readTextFileSync(assetPath("page-probe.js"));
    // An app that was attached to has its documents already.
    for (const frame of options.isOwn ? [] : context.pages().flatMap((page) => page.frames())) {
      frame.evaluate(probe).catch(() => {});
    }
    try {
      await Promise.all([
        // Given a path, Playwright would name the script by it, for any page to read in a stack trace.
        context.addInitScript({ content: probe }),
        guardRequests(
          connection.browser,
          context,
          options,
          (frameId, url, why) => driver.#refused(frameId, url, why),
          driver.#ownership,
        ),
        driver.#receiver?.enable(),
        acceptCertificatesOf(
          connection.browser,
          options.reach.settings.insecureHosts,
          async () => (await driver.tabs()).map(({ state }) => state),
        ),
        ...context.pages().map((page) => driver.#tabFor(page)),
      ]);
    } catch (error) {
      // A launch closes its own browser, after it has noted whether that was still running.
      if (!options.isOwn) await options.close();
      throw error;
    }
    context.on("page", (page) => driver.#tabFor(page));
    return driver;
  }

  get notes(): string[] {
    return this.options.notes;
  }

  get downloads(): Downloads | undefined {
    return this.#receiver?.downloads;
  }

  async tabs(): Promise<ChromiumTab[]> {
    return (await Promise.all(this.#tabs.values())).filter((tab): tab is ChromiumTab =>
      tab !== undefined && tab.state.ending !== "closed"
    );
  }

  async openTab(): Promise<Tab> {
    // Whatever killed a tab may have killed the spare renderer that the next one gets.
    const page = await this.context.newPage().catch(() => this.context.newPage());
    return (await this.#tabFor(page))!;
  }

  close(): Promise<void> {
    this.isOpen = false;
    return this.#closing ??= this.#closeAfterDownloads();
  }

  async #closeAfterDownloads(): Promise<void> {
    await this.downloads?.untilEnded(DOWNLOAD_PATIENCE_MS);
    this.downloads?.failAll("dropped, since the browser was closed");
    await this.options.close();
  }

  async explainEnd(cause?: unknown): Promise<ToolError | undefined> {
    if (this.isOpen || this.#closing) return;
    const { status = "closed", lastWords = [] } = await this.options.exit?.() ?? {};
    return new ToolError(
      "browser_closed",
      `the browser ${status} during the call, and its tabs are gone. ${
        this.options.isOwn ? "The next call starts it again" : "Start the app again"
      }; check what took effect before you repeat an action.`,
      { details: lastWords.flatMap(textLines), cause },
    );
  }

  #tabFor(page: Page): Promise<ChromiumTab | undefined> {
    let tab = this.#tabs.get(page);
    if (!tab) {
      const url = page.url();
      // A popup can close before it is ready.
      tab = ChromiumTab.on(page, {
        connection: this.connection,
        options: this.options,
        arrivals: this.#arrivals,
        signIn: this.#signIn,
        eventsOf: (session) => this.#events.get(session),
      }).then(async (tab) => await this.#ownership?.admits(tab.frameId, url) === false ? undefined : tab)
        .catch(() => undefined);
      this.#tabs.set(page, tab);
      page.once("close", () => this.#tabs.delete(page));
    }
    return tab;
  }

  /** A popup's first request is refused before it is a tab, so then its likely openers are told. */
  async #refused(frameId: string, url: string, why: string): Promise<void> {
    const tabs = await this.tabs();
    const own = tabs.filter((tab) => tab.frameId === frameId);
    for (const tab of own.length ? own : tabs.filter((tab) => tab.isOpeningPopup)) {
      tab.state.reportRefusal(url, why);
    }
  }
}
