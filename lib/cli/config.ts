import { delimiter } from "node:path";
import { MAX_WAIT_MS } from "../core/deadline.ts";
import { readSettings, settingsGiven } from "../policy/settings.ts";
import { ownCommand } from "./own-path.ts";
import { shellWord } from "../core/shell-word.ts";
import { UsageError } from "./usage.ts";

interface Server {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

interface Client {
  entry(server: Server): string;
  /** Where the entry goes. */
  advice(server: Server): string;
}

const json = (value: unknown) => JSON.stringify(value, null, 2);
const mcpServers = (server: Server) => json({ mcpServers: { noracu: server } });

const CLIENTS: Record<string, Client> = {
  "claude-code": {
    entry: mcpServers,
    advice({ command, env = {} }) {
      const options = Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
      const words = ["claude", "mcp", "add", "noracu", "--scope", "user", ...options, "--", command];
      return `Merge this into a project's .mcp.json. Or, for all projects, run:\n${
        words.map(shellWord).join(" ")
      }`;
    },
  },
  "claude-desktop": {
    entry: mcpServers,
    advice: () =>
      "Merge this into claude_desktop_config.json (Settings > Developer > Edit Config), then restart Claude.",
  },
  cursor: { entry: mcpServers, advice: () => "Merge this into ~/.cursor/mcp.json." },
  vscode: {
    entry: (server) => json({ servers: { noracu: { type: "stdio", ...server } } }),
    advice: () => "Merge this into .vscode/mcp.json, or the file that MCP: Open User Configuration opens.",
  },
  codex: {
    // A string in JSON is also one in TOML.
    entry: ({ command, env }) =>
      [
        "[mcp_servers.noracu]",
        `command = ${json(command)}`,
        "args = []",
        // Codex would otherwise give up on a long wait.
        `tool_timeout_sec = ${MAX_WAIT_MS / 1000 + 30}`,
        ...env ? ["", "[mcp_servers.noracu.env]"] : [],
        ...Object.entries(env ?? {}).map(([name, value]) => `${name} = ${json(value)}`),
      ].join("\n"),
    advice: () => "Add this to ~/.codex/config.toml.",
  },
};

/** Only the entry goes to stdout, so that it can be piped. */
export function config(words: string[]): number {
  const letters = (text: string) => text.toLowerCase().replace(/[\s_-]/g, "");
  const [, client] = Object.entries(CLIENTS).find(([name]) => letters(name) === letters(words.join(""))) ??
    [];
  if (!client) {
    throw new UsageError(`write noracu config <client>, with one of ${Object.keys(CLIENTS).join(", ")}`);
  }
  const server = { command: ownCommand(), args: [], env: settingsToPass() };
  console.log("%s", client.entry(server));
  console.error("%s", `\n${client.advice(server)}`);
  return 0;
}

/** A client starts noracu without this shell's variables, and in another folder. */
function settingsToPass(): Record<string, string> | undefined {
  const { home, chromium, ocrModel, stopFile, trace, log, uploadDirs } = readSettings();
  const absolute: Record<string, string | undefined> = {
    NORACU_HOME: home,
    NORACU_CHROMIUM: chromium,
    NORACU_OCR_MODEL: ocrModel,
    NORACU_STOP_FILE: stopFile,
    NORACU_TRACE: trace,
    NORACU_LOG: log,
    NORACU_UPLOAD_DIRS: uploadDirs.join(delimiter),
  };
  const given = Object.entries(settingsGiven()).map(([name, value]) => [name, absolute[name] ?? value]);
  return given.length ? Object.fromEntries(given) : undefined;
}
