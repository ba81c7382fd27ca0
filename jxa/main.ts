// The accessibility engine: a static script for osascript. Requests are data on stdin, never source.
import { encodeLine, type WireReply, type WireRequest } from "../lib/desktop/native/wire.ts";
import { Failure, readInput, writeOutput } from "./bridge.ts";
import { OPERATIONS } from "./operations.ts";

let unfinished = "";

function serveRequests(): void {
  for (let chunk = readInput(); chunk !== undefined; chunk = readInput()) {
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop()!;
    for (const line of lines) writeOutput(encodeLine(answer(JSON.parse(line))));
  }
}

function answer({ id, op, args }: WireRequest): WireReply {
  try {
    if (!Object.hasOwn(OPERATIONS, op)) throw new Failure("bad_request", "there is no such operation");
    return { id, result: OPERATIONS[op as keyof typeof OPERATIONS](args as never) };
  } catch (error) {
    return { id, error: { code: error instanceof Failure ? error.code : "failed", message: String(error) } };
  }
}

// osascript calls `run`, which scripts/assets.ts declares outside the bundle.
Object.assign(globalThis, { serveRequests });
