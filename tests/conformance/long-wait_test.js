import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { scratchFolder } from "../cli/command.js";
import { CLOSED_BROWSER } from "../support/browser.js";
import { NORACU, Reply, serverEnv } from "../support/client.js";

/** One call from a client of that name which, like Claude Desktop, gives up after 60 s. */
async function callAs(name, mode, tool, args) {
  using home = scratchFolder();
  const client = new Client({ name, version: "0" }, { versionNegotiation: { mode } });
  await client.connect(
    new StdioClientTransport({ command: NORACU, env: serverEnv(home.path, CLOSED_BROWSER) }),
  );
  try {
    return new Reply(await client.callTool({ name: tool, arguments: args }, { timeout: 60_000 }));
  } finally {
    await client.close();
  }
}

Deno.test("a long wait answers Claude Desktop in time, and is not cut for other clients", async () => {
  const wait = { text: "Never", timeout_ms: 300_000 };
  const [old, modern, other] = await Promise.all([
    callAs("claude-ai", "legacy", "browser_wait", wait),
    callAs("local-agent-mode-noracu", "auto", "run_steps", {
      steps: [{ tool: "browser_wait", arguments: wait }],
    }),
    callAs("claude-code", "legacy", "run_steps", {
      steps: [{ tool: "browser_launch" }, { tool: "browser_wait", arguments: { timeout_ms: 49_000 } }],
    }),
  ]);
  for (const reply of [old, modern]) reply.has(/^timeout: .*Call this wait again/);
  other.has(/waited \d+ ms/).lacks("timeout");
});
