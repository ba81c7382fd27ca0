import { sendsInput, type Tool } from "../core/tool.ts";
import { inputSchema } from "./schema.ts";

/** A tool's entry in `tools/list`. */
export function listingOf(tool: Tool) {
  const effect = typeof tool.effect === "string" ? tool.effect : tool.worstEffect ?? "destructive";
  const readOnly = effect === "observe" || effect === "private";
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchema(tool),
    annotations: {
      readOnlyHint: readOnly,
      // Any click may be on a Delete button.
      destructiveHint: sendsInput(effect),
      idempotentHint: tool.idempotent ?? readOnly,
      openWorldHint: true,
    },
  };
}
