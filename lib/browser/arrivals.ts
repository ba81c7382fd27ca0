import { ToolError } from "../core/errors.ts";
import type { Zone } from "../policy/addresses.ts";
import type { Reach } from "../policy/reach.ts";

/** Judges each document by the address that it really came from, which is known only once it has. */
export class Arrivals {
  #refused = new Map<string, string>();
  #lastZone: Zone = "public";

  constructor(private readonly reach: Reach) {}

  whyRefused(url: string): string | undefined {
    return this.#refused.size ? this.#refused.get(URL.parse(url)?.origin ?? "") : undefined;
  }

  requireShowable(url: string): void {
    const why = this.whyRefused(url);
    if (why) throw new ToolError("policy_denied", `this page is not shown: ${why}. Navigate elsewhere.`);
  }

  /** For any response, which changes no verdict on documents. */
  whyNotResponse(url: string, address: string | undefined, port: number): string | undefined {
    const isSuspect = address && this.reach.zoneOfAddress(address, port) !== "public";
    return this.whyRefused(url) ??
      (isSuspect ? this.reach.whyNotArrival(new URL(url), address, port, this.#lastZone) : undefined);
  }

  /** A document from a cache or a service worker has no address, and the last verdict on its origin stands. */
  note(url: URL, address: string | undefined, port: number): void {
    if (!address) return;
    const why = this.reach.whyNotArrival(url, address, port, this.#lastZone);
    if (why) this.#refused.set(url.origin, why);
    else this.#refused.delete(url.origin);
    if (!why) this.#lastZone = this.reach.zoneOfAddress(address, port);
  }
}
