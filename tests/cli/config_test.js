import assert from "node:assert/strict";
import { parse as parseToml } from "smol-toml";
import { connect, NORACU } from "../support/client.js";
import { capture, noracu, scratchFolder } from "./command.js";

const ENTRY_OF = {
  "claude-code": (text) => JSON.parse(text).mcpServers.noracu,
  "claude-desktop": (text) => JSON.parse(text).mcpServers.noracu,
  cursor: (text) => JSON.parse(text).mcpServers.noracu,
  vscode: (text) => JSON.parse(text).servers.noracu,
  codex: (text) => parseToml(text).mcp_servers.noracu,
};
const AWKWARD = `Tom's "Notes" \\ $(x) %s é`;
const UNSET = { NORACU_HOME: "", NORACU_HEADLESS: "", NORACU_CHROMIUM: "" };

Deno.test("each client's entry parses, and carries the settings with absolute paths", async () => {
  using cwd = scratchFolder();
  const env = { ...UNSET, NORACU_DENY_APPS: AWKWARD, NORACU_UPLOAD_DIRS: "in:/out", NORACU_TRACE: "trace" };
  for (const [client, entryOf] of Object.entries(ENTRY_OF)) {
    const { code, stdout, stderr } = await noracu(["config", client], { env, cwd: cwd.path });
    const entry = entryOf(stdout);
    assert.deepEqual([code, entry.command, entry.args], [0, Deno.realPathSync(NORACU), []]);
    assert.deepEqual({ ...entry.env }, {
      NORACU_DENY_APPS: AWKWARD,
      NORACU_TRACE: `${cwd.path}/trace`,
      NORACU_UPLOAD_DIRS: `${cwd.path}/in:/out`,
    });
    assert.match(stderr, /\.(json|toml)/);
  }
});

Deno.test("the entry names the link on PATH, and starts a server that keeps its guard", async () => {
  using bin = scratchFolder();
  Deno.symlinkSync(NORACU, `${bin.path}/noracu`);
  const env = { PATH: `${bin.path}:/usr/bin:/bin`, NORACU_READ_ONLY: "1" };
  const entry = ENTRY_OF.cursor((await noracu(["config", "cursor"], { env, home: bin.path })).stdout);
  assert.equal(entry.command, `${bin.path}/noracu`);
  await using server = await connect({ ...entry, cwd: "/" });
  await server.fails("read_only", "browser_type", { text: "a" });
});

Deno.test("the command for Claude Code survives a shell", async () => {
  const { stderr } = await noracu(["config", "claude-code"], {
    env: { ...UNSET, NORACU_DENY_APPS: AWKWARD },
  });
  const script = `claude() { printf '%s\\n' "$@"; }; ${stderr.trim().split("\n").at(-1)}`;
  assert.deepEqual((await capture("sh", ["-c", script])).stdout.trim().split("\n"), [
    ...["mcp", "add", "noracu", "--scope", "user"],
    ...["--env", `NORACU_DENY_APPS=${AWKWARD}`, "--", Deno.realPathSync(NORACU)],
  ]);
});

Deno.test("a client is known as people write it, and an unknown one or a bad setting is refused", async () => {
  const { stdout } = await noracu(["config", "VS", "Code"], { env: UNSET });
  assert.deepEqual(ENTRY_OF.vscode(stdout), { type: "stdio", command: Deno.realPathSync(NORACU), args: [] });
  for (const words of [[], ["constructor"]]) {
    const { code, stdout, stderr } = await noracu(["config", ...words]);
    assert.deepEqual([code, stdout], [2, ""]);
    assert(stderr.includes(Object.keys(ENTRY_OF).join(", ")));
  }
  assert.equal((await noracu(["config", "cursor"], { env: { NORACU_READ_ONLY: "ture" } })).code, 2);
});
