import { ToolError } from "../core/errors.ts";
import type { Zone } from "../policy/addresses.ts";
import type { Reach } from "../policy/reach.ts";

/** Judges each document by the address that it really came from, which is known only once it has. */
export class Arrivals {
  #refused = new Map<string, string>();
  #lastZone: Zone = "public";
  #judging: Promise<unknown> = Promise.resolve();

  constructor(private readonly reach: Reach) {}

  /** For a driver that learns the address a moment after the response. Until then, nothing is shown. */
  expect(url: URL, server: Promise<{ ipAddress: string; port: number } | null>): void {
    const judged = server.then((found) => found?.ipAddress && this.note(url, found.ipAddress, found.port));
    this.#judging = Promise.allSettled([this.#judging, judged]).then(() => {});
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

  /** Returns whether the document may be shown. */
  note(url: URL, address: string, port: number): boolean {
    const why = this.reach.whyNotArrival(url, address, port, this.#lastZone);
    if (why) this.#refused.set(url.origin, why);
    else this.#refused.delete(url.origin);
    if (!why) this.#lastZone = this.reach.zoneOfAddress(address, port);
    return !why;
  }
}
