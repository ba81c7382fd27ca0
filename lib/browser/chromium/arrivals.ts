import type { Response } from "playwright-core";
import { ToolError } from "../../core/errors.ts";
import type { Zone } from "../../policy/addresses.ts";
import type { Reach } from "../../policy/reach.ts";

/** Judges each document by the address that it really came from, which is known only once it has. */
export class Arrivals {
  #refused = new Map<string, string>();
  #lastZone: Zone = "public";
  #judging: Promise<unknown> = Promise.resolve();

  constructor(private readonly reach: Reach) {}

  /** Listens on the context, since a popup's first response comes before the popup does. */
  follow(response: Response): void {
    if (response.request().isNavigationRequest()) {
      this.#judging = Promise.allSettled([this.#judging, this.#judge(response)]).then(() => {});
    }
  }

  async requireShowable(url: string): Promise<void> {
    await this.#judging;
    const why = this.#refused.get(new URL(url).origin);
    if (why) throw new ToolError("policy_denied", `this page is not shown: ${why}. Navigate elsewhere.`);
  }

  /** For what documents say by other ways than their content. */
  async areShowable(urls: () => string[]): Promise<boolean> {
    await this.#judging;
    return !this.#refused.size || !urls().some((url) => this.#refused.has(URL.parse(url)?.origin ?? ""));
  }

  async #judge(response: Response): Promise<void> {
    const server = await response.serverAddr();
    if (server?.ipAddress) this.note(new URL(response.url()), server.ipAddress, server.port);
  }

  note(url: URL, address: string, port: number): void {
    const why = this.reach.whyNotArrival(url, address, port, this.#lastZone);
    if (why) this.#refused.set(url.origin, why);
    else this.#refused.delete(url.origin);
    if (!why) this.#lastZone = this.reach.zoneOfAddress(address, port);
  }
}
