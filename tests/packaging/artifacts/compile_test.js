import assert from "node:assert/strict";
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import config from "../../../deno.json" with { type: "json" };
import { compile, notEmbedded } from "../../../scripts/compile.ts";
import { readEmbedded } from "../../../scripts/embedded.ts";
import { APP, BINARY } from "../../../scripts/layout.ts";
import { capture, scratchFolder } from "../../cli/command.js";

/** With Deno in place of its compile runtime the packaging is the real one, but what comes out is only a REPL. */
const STAND_IN = { DENORT_BIN: Deno.execPath() };

Deno.test("deno compile embeds the whole app, under the one permission set", async (test) => {
  using scratch = scratchFolder();
  const binary = join(scratch.path, "noracu");
  await compile(binary, STAND_IN);
  const { metadata, files } = readEmbedded(binary);

  await test.step("every asset, worker and chunk is there, and a gap would be noticed", () => {
    assert.deepEqual(notEmbedded(binary), []);
    const other = join(scratch.path, "app");
    cpSync(APP, other, { recursive: true });
    rmSync(join(other, "assets/page-agent.js"));
    Deno.writeTextFileSync(join(other, "assets/ocr/worker.js"), ";", { append: true });
    Deno.writeTextFileSync(join(other, "chunk.js"), "");
    assert.deepEqual(notEmbedded(binary, other).sort(), [
      "assets/ocr/worker.js",
      "assets/page-agent.js",
      "chunk.js",
    ]);
  });

  await test.step("the runtime will find assets, load Playwright as CommonJS and keep no cache", () => {
    assert.deepEqual(JSON.parse(metadata.workspace_resolver.import_map.json).imports, {
      "#assets/": "./assets/",
    });
    assert.deepEqual(Object.keys(metadata.node_modules), ["Byonm"]);
    assert.deepEqual([metadata.entrypoint_key, metadata.code_cache_key], ["main.js", null]);
  });

  await test.step("no file names the machine that built it", () => {
    assert.deepEqual(
      [...files].filter(([, bytes]) => bytes.includes(`${Deno.cwd()}/`)).map(([name]) => name),
      [],
    );
  });

  await test.step("it never prompts, and has no FFI, remote import or open network", () => {
    const { prompt, allow_ffi, deny_import, allow_net, allow_sys } = metadata.permissions;
    const { net, sys } = config.permissions.default;
    assert.deepEqual([prompt, allow_ffi, deny_import, allow_net, allow_sys], [false, null, [], net, sys]);
  });
});

Deno.test("make binary keeps no file that does not run as noracu", async () => {
  // In a copy, because a real dist/noracu may be waiting to be shipped.
  using scratch = scratchFolder();
  cpSync(APP, join(scratch.path, APP), { recursive: true });
  const args = [
    "run",
    "--quiet",
    "--allow-all",
    "--no-config",
    `${Deno.cwd()}/scripts/distribute.ts`,
    "binary",
  ];
  const { code, stderr } = await capture(Deno.execPath(), args, { env: STAND_IN, cwd: scratch.path });
  assert.equal(code, 1);
  assert.match(stderr, /does not run as noracu/);
  assert(!existsSync(join(scratch.path, BINARY)));
});
