import { ToolError } from "../core/errors.ts";
import { sendsInput, type Tool } from "../core/tool.ts";
import type { Desktop } from "./desktop.ts";

/** A call also commits before it takes the focus, or tries a step that is not offered. The desktop knows what went out. */
export function withExactOutcome(desktop: Desktop, tool: Tool): Tool {
  return {
    ...tool,
    run: (args, call) =>
      tool.run(args, call).catch((error) => {
        const isInput = sendsInput(typeof tool.effect === "string" ? tool.effect : tool.effect(args));
        if (!isInput || !(error instanceof ToolError) || error.outcome) throw error;
        throw new ToolError(error.code, error.message, {
          details: error.details,
          cause: error.cause,
          outcome: desktop.outcomeSoFar(call),
        });
      }),
  };
}
