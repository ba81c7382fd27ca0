import { NotSent } from "./errors.ts";

export interface Outcome {
  delivery: "delivered_verified" | "delivered_unverified" | "not_delivered" | "unknown";
  /** Safe when a repeat is known to do no harm. */
  retry: "safe" | "unsafe";
  /** Why the outcome is what it is, where the model could not tell otherwise. noracu's own words. */
  note?: string;
}

export const NOT_DELIVERED: Outcome = { delivery: "not_delivered", retry: "safe" };
export const UNKNOWN: Outcome = { delivery: "unknown", retry: "unsafe" };

/** How far the input of one call has got. If the call fails, this is its outcome. */
export class Delivery {
  outcome = NOT_DELIVERED;
  #beforeLast = NOT_DELIVERED;

  /** `check` throws if the call was cancelled or the stop file exists. */
  constructor(readonly check: () => void = () => {}) {}

  get hasBegun(): boolean {
    return this.outcome !== NOT_DELIVERED;
  }

  /** Call right before each piece of input. From here on, a failure is `unknown retry=unsafe`. */
  commit(): void {
    this.check();
    this.#beforeLast = this.outcome;
    this.outcome = UNKNOWN;
  }

  /** Commits and runs one piece of input. It does not count if it throws `NotSent`. */
  async send<T>(input: () => Promise<T>): Promise<T> {
    this.commit();
    try {
      return await input();
    } catch (error) {
      if (error instanceof NotSent) this.retract();
      throw error;
    }
  }

  /** The piece that was committed last is known not to have gone out. */
  retract(): void {
    this.outcome = this.#beforeLast;
  }

  /** All input so far is known to have gone out. */
  confirm(retry: Outcome["retry"] = "unsafe"): void {
    this.outcome = { delivery: "delivered_unverified", retry };
  }

  /** The input so far only prepared the real one, as opening a menu does, or was held back. */
  reset(): void {
    this.outcome = NOT_DELIVERED;
  }
}
