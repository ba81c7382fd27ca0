// Takes files from Chromium's download manager into the downloads folder.
import { join } from "node:path";
import { within } from "../../core/deadline.ts";
import type { Reach } from "../../policy/reach.ts";
import type { Arrivals } from "../arrivals.ts";
import { keepFile } from "../download-folder.ts";
import { type Download, Downloads } from "../downloads.ts";
import type { TabState } from "../tab-state.ts";
import type { Session } from "./connection.ts";
import { WORLD } from "./frames.ts";

/** How long an action waits for a server to begin a download, and then for the file. */
const PATIENCE_MS = { start: 2_500, end: 1_000 };
/** How long a request may go unanswered. Chromium drops all but ten a second of a page's, and says nothing. */
const LONGEST_SILENCE_MS = { server: 300_000, page: 2_000 };
const MOST_REQUESTED = 1_000;

const BINDING = "noracuDownload";
/** The protocol tells nothing of a link with `download` until its server has answered. */
const ANNOUNCER =
  `globalThis.navigation?.addEventListener("navigate", ({ isTrusted, downloadRequest, destination }) => {
  if (isTrusted && typeof downloadRequest === "string") ${BINDING}(JSON.stringify([destination.url.slice(0, 2000), downloadRequest]));
})`;

interface Request {
  url: string;
  state: TabState;
  download: Download;
  started: () => void;
}

export class Receiver {
  readonly downloads = new Downloads();
  /** By the browser's id. */
  #started = new Map<string, { url: string; download: Download }>();
  #requested = new Set<Request>();

  /** `folder` holds the unfinished files. */
  constructor(
    private readonly browser: Session,
    private readonly folder: string,
    private readonly reach: Reach,
    private readonly arrivals: Arrivals,
  ) {
    browser.on("Browser.downloadWillBegin", (event) => this.#start(event));
    browser.on(
      "Browser.downloadProgress",
      ({ guid, state }) => state === "inProgress" || this.#end(guid, state),
    );
    browser.on("close", () => this.downloads.failAll("the browser closed first"));
  }

  async enable(): Promise<void> {
    await this.browser.send("Browser.setDownloadBehavior", {
      behavior: "allowAndName",
      downloadPath: this.folder,
      eventsEnabled: true,
    });
  }

  /** Makes an action in the tab wait a moment for a download that it begins. */
  follow(session: Session, state: TabState): void {
    session.on("Page.downloadWillBegin", (event) => {
      const download = this.#start(event, state);
      state.hold(within(download.ended, PATIENCE_MS.end, () => {}));
    });
    session.on("Runtime.bindingCalled", ({ name, payload }) => {
      if (name === BINDING && !state.holdsRefused) {
        this.#request(state, ...JSON.parse(payload) as [string, string]);
      }
    });
    Promise.all([
      session.send("Runtime.addBinding", { name: BINDING, executionContextName: WORLD }),
      session.send("Page.addScriptToEvaluateOnNewDocument", { source: ANNOUNCER, worldName: WORLD }),
    ]).catch(() => {});
  }

  #request(state: TabState, url: string, name: string): void {
    if (this.#requested.size >= MOST_REQUESTED) return;
    const isFromServer = url.startsWith("http");
    const download = this.downloads.request(name || (isFromServer ? url : "a file"));
    const { promise: started, resolve } = Promise.withResolvers<void>();
    const request = { url, state, download, started: resolve };
    this.#requested.add(request);
    state.hold(within(started, PATIENCE_MS.start, () => {}));
    within(started, LONGEST_SILENCE_MS[isFromServer ? "server" : "page"], () => {
      this.#requested.delete(request);
      this.downloads.fail(download, "the browser never began it; it takes ten a second from a page");
    });
  }

  /** The tab and the browser both tell of it, in either order. */
  #start(
    { guid, url, suggestedFilename }: { guid: string; url: string; suggestedFilename: string },
    state?: TabState,
  ): Download {
    const known = this.#started.get(guid);
    if (known) return known.download;
    const requests = [...this.#requested];
    // After a redirect the address is another.
    const request = requests.find((one) => url.startsWith(one.url.split("#")[0]!)) ??
      requests.find((one) =>
        one.url.startsWith("http") && url.startsWith("http") && (!state || one.state === state)
      );
    this.#requested.delete(request!);
    request?.started();
    const download = request?.download ?? this.downloads.request("a file");
    this.#started.set(guid, { url, download });
    if (this.#refuses(url, download)) this.browser.send("Browser.cancelDownload", { guid }).catch(() => {});
    else this.downloads.start(download, suggestedFilename);
    return download;
  }

  async #end(guid: string, state: "completed" | "canceled"): Promise<void> {
    const { url, download } = this.#started.get(guid) ?? {};
    if (!url || !download || !this.#started.delete(guid)) return;
    const received = join(this.folder, guid);
    try {
      if (state === "canceled") {
        return this.downloads.fail(download, "the server refused it or broke off, or the disk is full");
      }
      if (this.#refuses(url, download)) return;
      // The person may keep downloads on another disk.
      const move = (path: string) => Deno.rename(received, path).catch(() => Deno.copyFile(received, path));
      this.downloads.finish(download, await keepFile(this.reach.settings, download.name, move));
    } catch {
      this.downloads.fail(download, "the downloads folder is full, or cannot be written");
    } finally {
      await Deno.remove(received).catch(() => {});
    }
  }

  #refuses(url: string, download: Download): boolean {
    const why = this.arrivals.whyRefused(url);
    if (why) this.downloads.fail(Object.assign(download, { name: "a file" }), `policy_denied, ${why}`);
    return why !== undefined;
  }
}
