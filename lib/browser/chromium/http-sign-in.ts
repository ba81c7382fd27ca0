// Turns a server's demand for a user and password into a dialog.
import { unescape } from "node:querystring";
import { LRUCache } from "lru-cache";
import type { DialogAnswer, TabState } from "../tab-state.ts";
import type { Session } from "./connection.ts";

const MOST_REMEMBERED = 100;

export class HttpSignIn {
  /** What an address that noracu was given held before its host, by origin. */
  #given = new Map<string, DialogAnswer>();
  /** A request that is challenged again had its answer refused. */
  #answered = new LRUCache<string, true>({ max: MOST_REMEMBERED });

  /** `stateOf` gives the tab whose main frame that is. */
  constructor(
    browser: Session,
    stateOf: (frameId: string) => Promise<TabState | undefined>,
  ) {
    browser.on("Fetch.authRequired", async ({ requestId, frameId, resourceType, authChallenge }) => {
      const answer = async ({ accept, user = "", text = "" }: DialogAnswer) => {
        if (accept) this.#answered.set(requestId, true);
        const authChallengeResponse = accept
          ? { response: "ProvideCredentials" as const, username: user, password: text }
          : { response: "CancelAuth" as const };
        // The tab may have gone elsewhere meanwhile.
        await browser.send("Fetch.continueWithAuth", { requestId, authChallengeResponse }).catch(() => {});
      };
      const { origin } = new URL(authChallenge.origin);
      const wasRefused = this.#answered.has(requestId);
      const given = this.#given.get(origin);
      this.#given.delete(origin);
      if (given) return answer(given);
      // A frame or a picture must not be able to ask in the page's name.
      const state = resourceType === "Document" ? await stateOf(frameId) : undefined;
      if (!state) return answer({ accept: false });

      const { source, realm } = authChallenge;
      const names = state.secretsFor(origin).join("|");
      const dialog = {
        type: "sign-in" as const,
        origin,
        message: `${source === "Proxy" ? "proxy " : ""}${origin}${realm && `: ${realm}`}`,
        defaultText: "",
        caveat: `${
          wasRefused ? "that user or password was refused" : "HTTP 401"
        }; give browser_dialog a user, with ${names ? `secret=${names}` : "text"}`,
        answer,
      };
      state.update({ dialog });
      // The person may answer or leave in the window.
      await state.unless(() => state.dialog !== dialog || !state.isNavigating, new Promise(() => {}));
      if (state.dialog === dialog) state.update({ dialog: undefined });
    });
  }

  /** The address without its user and password, which would break the page's own requests. They answer its challenge. */
  withoutCredentials(url: URL): URL {
    if (!url.username && !url.password) return url;
    const [user, text] = [url.username, url.password].map((part) => unescape(part));
    this.#given.set(url.origin, { accept: true, user, text });
    return Object.assign(new URL(url), { username: "", password: "" });
  }
}
