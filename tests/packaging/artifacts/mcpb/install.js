// Installs a bundle through the format's own library, and prints how a client would start it.
// Usage: install.js <bundle> <folder> <the person's settings as JSON>
import assert from "node:assert/strict";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { getMcpConfigForManifest, unpackExtension, validateManifest } from "@anthropic-ai/mcpb";

const [mcpbPath, extensionPath, settings] = Deno.args;
assert(await unpackExtension({ mcpbPath, outputDir: extensionPath, silent: true }));
// Claude Desktop leaves every file at this mode (modelcontextprotocol/mcpb#294).
for (const entry of readdirSync(extensionPath, { recursive: true, withFileTypes: true })) {
  if (entry.isFile()) chmodSync(join(entry.parentPath, entry.name), 0o600);
}
const path = join(extensionPath, "manifest.json");
assert(validateManifest(path));
const manifest = JSON.parse(Deno.readTextFileSync(path));
const userConfig = JSON.parse(settings);
const config = await getMcpConfigForManifest({ manifest, extensionPath, userConfig, pathSeparator: "/" });
console.log("%s", JSON.stringify({ manifest, ...config }));
