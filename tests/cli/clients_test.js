import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { linesOf } from "../../lib/core/lines.ts";
import { CLOSED_BROWSER } from "../support/browser.js";
import { connect, NORACU, Reply, serverEnv } from "../support/client.js";
import { startSite } from "../support/site.js";
import { scratchFolder } from "./command.js";

/** The keywords and types that every model API behind a known client accepts. */
const KEYWORDS = ["type", "description", "enum", "items", "properties", "required"];
const TYPES = ["object", "array", "string", "number", "integer", "boolean"];
const HINTS = ["destructiveHint", "idempotentHint", "openWorldHint", "readOnlyHint"];
/** Claude Code cuts descriptions and instructions here. */
const MOST_TEXT = 2048;
/** Cursor's limit on the tools of all servers together. */
const MOST_TOOLS = 80;
/** Model APIs take 64 characters, and clients put the server's name in front. */
const MOST_NAME = 64 - "mcp__noracu__".length;

function checkSchema(schema, path) {
  assert.deepEqual(Object.keys(schema).filter((keyword) => !KEYWORDS.includes(keyword)), [], path);
  // A union or a reference would reach the client without a type.
  assert(TYPES.includes(schema.type), `${path} has the type ${schema.type}`);
  if (schema.enum) {
    assert(schema.type === "string" && schema.enum.length, `${path} is not an enum of strings`);
    assert(schema.enum.every((choice) => choice && typeof choice === "string"), path);
  }
  if (schema.type === "array") checkSchema(schema.items ?? {}, `${path}[]`);
  for (const name of schema.required ?? []) assert(name in schema.properties, `${path} requires ${name}`);
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    assert.match(name, /^[a-zA-Z_]\w{0,63}$/);
    checkSchema(property, `${path}.${name}`);
  }
}

Deno.test("every tool of every layer is inside the limits of MCP clients", async () => {
  await using server = await connect({ env: { NORACU_LAYERS: "mac,browser,phone" } });
  const { tools } = await server.client.listTools();
  const names = tools.map(({ name }) => name);
  assert.deepEqual([...new Set(names.map((name) => name.split("_")[0]))], ["mac", "browser", "phone", "run"]);
  assert(new Set(names).size === names.length && names.length <= MOST_TOOLS, names.join());
  assert(server.client.getInstructions().length <= MOST_TEXT);

  const stating = tools.filter(({ description }) => /<untrusted>.*retry=unsafe/.test(description));
  assert.deepEqual(stating.map(({ name }) => name.split("_")[0]), ["mac", "browser", "phone"]);

  for (const { name, description, inputSchema, annotations, ...rest } of tools) {
    assert(/^[a-z_]+$/.test(name) && name.length <= MOST_NAME, name);
    assert(description && description.length <= MOST_TEXT, name);
    assert.deepEqual(rest, {}, `${name}: an output schema makes clients hide the text`);
    assert.deepEqual(Object.keys(annotations).sort(), HINTS, name);
    assert(inputSchema.type === "object" && inputSchema.properties && inputSchema.required, name);
    checkSchema(inputSchema, name);
  }
});

async function connectSecondGeneration(home) {
  const client = new Client({ name: "noracu-tests", version: "0" }, { versionNegotiation: { mode: "auto" } });
  await client.connect(new StdioClientTransport({ command: NORACU, env: serverEnv(home, CLOSED_BROWSER) }));
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.close() });
}

Deno.test("the second generation of the SDK's client does a job in revision 2026-07-28", async () => {
  using home = scratchFolder();
  await using site = startSite();
  await using client = await connectSecondGeneration(home.path);
  assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
  const call = async (name, args) => new Reply(await client.callTool({ name, arguments: args }));
  const url = site.remotePage(`<button onclick="this.after('Saved')">Save</button>`);
  const element_index = (await call("browser_navigate", { url })).index('button "Save"');
  (await call("browser_click", { element_index })).has("delivered_verified", "Saved");
  assert.equal((await call("browser_screenshot", {})).images.length, 1);
  (await call("browser_type", { text: "x".repeat(11 << 20) })).has(/^invalid_arguments: .*10 MiB/);
  assert((await call("browser_click", { index: 1 })).has("invalid_arguments").isError);
});

Deno.test("a server/discover probe is answered, and initialize still works on that connection", async () => {
  using home = scratchFolder();
  const options = { env: serverEnv(home.path), clearEnv: true, stdin: "piped", stdout: "piped" };
  await using server = new Deno.Command(NORACU, options).spawn();
  const input = server.stdin.getWriter();
  const lines = linesOf(server.stdout.pipeThrough(new TextDecoderStream()));
  async function ask(id, method, params) {
    await input.write(
      new TextEncoder().encode(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`),
    );
    return JSON.parse((await lines.next()).value);
  }
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const probe = await ask("probe", "server/discover", { _meta });
  assert(probe.result.supportedVersions.includes("2026-07-28") && probe.result.instructions);
  const hello = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "old", version: "0" },
  };
  const { result } = await ask(1, "initialize", hello);
  assert.deepEqual([result.protocolVersion, result.serverInfo.name], ["2025-06-18", "noracu"]);
  await input.close();
  assert((await lines.next()).done);
  assert.equal((await server.status).code, 0);
});
