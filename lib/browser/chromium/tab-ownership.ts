import { poll } from "../../core/deadline.ts";
import { log } from "../../core/log.ts";
import type { Connection, Session } from "./connection.ts";

const BLANK = "about:blank";
const MOST_ANNOUNCED = 50;
/** A page's announcement comes from another process than the new tab's request, and may be the later. */
const ANNOUNCEMENT_MS = 500;

/**
 * Closes each tab that neither noracu nor one of its pages opened. macOS can hand the person's links to any running
 * copy of their browser, and a sign-in link from their mail must not load in the agent's profile.
 */
export class TabOwnership {
  #verdicts = new WeakMap<Session, Promise<boolean>>();
  /** Addresses that a modified click is opening. Such a tab has no opener. */
  #announced: string[] = [];

  constructor(private readonly connection: Connection) {}

  follow(session: Session): void {
    const { type, url, openerId } = session.target;
    if (type === "page" && openerId) this.#verdicts.set(session, this.admits(openerId, BLANK));
    else if (type === "page" && url === BLANK) this.#verdicts.set(session, Promise.resolve(true));
    session.on("Page.frameRequestedNavigation", ({ url, disposition }) => {
      if (!disposition.startsWith("new")) return;
      this.#announced = [...this.#announced, withoutFragment(url)].slice(-MOST_ANNOUNCED);
    });
  }

  /** A tab is judged once, by the first address that it is seen to load. Frames are always admitted. */
  async admits(frameId: string, url: string, hasReferrer = false): Promise<boolean> {
    const session = this.connection.sessionOf(frameId);
    if (session?.target.type !== "page") return true;
    if (!this.#verdicts.has(session)) {
      this.#verdicts.set(
        session,
        url === BLANK || hasReferrer ? Promise.resolve(true) : this.#wasAnnounced(url),
      );
    }
    if (await this.#verdicts.get(session)) return true;
    // The address is the person's, so it is not logged.
    log("closed a tab that was opened from outside the browser's pages");
    this.connection.browser.send("Target.closeTarget", { targetId: frameId }).catch(() => {});
    return false;
  }

  async #wasAnnounced(url: string): Promise<boolean> {
    const take = () => {
      const place = this.#announced.indexOf(withoutFragment(url));
      return Promise.resolve(place < 0 ? undefined : this.#announced.splice(place, 1));
    };
    return await poll(take, { timeoutMs: ANNOUNCEMENT_MS, everyMs: 10 }) !== undefined;
  }
}

function withoutFragment(url: string): string {
  return url.split("#", 1)[0]!;
}
