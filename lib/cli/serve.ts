import { serveMcp } from "../server/mcp.ts";
import { type LayerFactories, withDispatcher } from "./layers.ts";

export function serve(overrides?: LayerFactories): Promise<number> {
  return withDispatcher(async (dispatcher) => {
    if (Deno.stdin.isTerminal()) {
      console.error(
        "noracu is waiting for an MCP client on stdin. Ctrl-D ends it; --help lists the commands.",
      );
    }
    await serveMcp(dispatcher);
    return 0;
  }, overrides);
}
