export interface Outcome {
  delivery: "delivered_verified" | "delivered_unverified" | "not_delivered" | "unknown";
  /** Safe when nothing was sent, or when the call only sets a value. */
  retry: "safe" | "unsafe";
}

export const NOT_DELIVERED: Outcome = { delivery: "not_delivered", retry: "safe" };
export const UNKNOWN: Outcome = { delivery: "unknown", retry: "unsafe" };

/** Input went out. `verified` needs an observed change that the input explains. */
export function delivered(verified: boolean, retry: Outcome["retry"] = "unsafe"): Outcome {
  return { delivery: verified ? "delivered_verified" : "delivered_unverified", retry };
}
