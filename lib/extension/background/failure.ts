import type { FailureKind } from "../protocol.ts";

/** A refusal that the server turns into words. The detail never names a place that the agent may not know of. */
export class Failure extends Error {
  constructor(readonly kind: FailureKind, detail = "") {
    super(detail);
  }
}
