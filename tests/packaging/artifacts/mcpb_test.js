import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { binaryArchive, BUNDLE, PACKAGE_NAME, PLATFORM, VERSION } from "../../../scripts/layout.ts";
import { capture, scratchFolder } from "../../cli/command.js";
import { connectBrowser } from "../../support/browser.js";

const HOMEPAGE = "https://github.com/Owner/noracu";
const readJson = (path) => JSON.parse(Deno.readTextFileSync(path));

function pack(folder, homepage, ...archives) {
  const script = ["run", "--quiet", "--allow-all", "scripts/mcpb.ts", "mcpb"];
  return capture(Deno.execPath(), [...script, folder, homepage, ...archives]);
}

async function install(folder, settings = {}) {
  const args = [join(folder, BUNDLE), join(folder, "Claude Extensions"), JSON.stringify(settings)];
  const { code, stdout, stderr } = await capture(Deno.execPath(), [
    "run",
    "--allow-all",
    "install.js",
    ...args,
  ], {
    cwd: `${import.meta.dirname}/mcpb`,
  });
  assert.equal(code, 0, stdout + stderr);
  return JSON.parse(stdout.trim().split("\n").at(-1));
}

Deno.test("the bundle is valid, and once installed it browses under the person's settings", async () => {
  using scratch = scratchFolder();
  const packed = await pack(scratch.path, `${HOMEPAGE}.git`, `dist/${PACKAGE_NAME}.tar.gz`);
  assert.equal(packed.code, 0, packed.stderr);
  const { command, args, env } = await install(scratch.path, { read_only: true });
  await using noracu = await connectBrowser({ command, args, env });
  await noracu.ok("browser_navigate", { url: "about:blank" });
  await noracu.fails("read_only", "browser_press_key", { key: "a" });

  const { name, description, version, packages } = readJson(join(scratch.path, "server.json"));
  const { stdout } = await capture("shasum", ["-a", "256", join(scratch.path, BUNDLE)]);
  assert.deepEqual([name, version], ["io.github.Owner/noracu", VERSION]);
  assert(description.length <= 100, "the registry's limit");
  assert.deepEqual(packages, [{
    registryType: "mcpb",
    identifier: `${HOMEPAGE}/releases/download/v${VERSION}/${BUNDLE}`,
    fileSha256: stdout.slice(0, 64),
    transport: { type: "stdio" },
  }]);
});

Deno.test("a release's bundle starts the binary that fits the machine", async () => {
  using scratch = scratchFolder();
  const at = (...names) => join(scratch.path, ...names);
  const platforms = ["darwin-arm64", "darwin-x86_64", "linux-arm64", "linux-x86_64"];
  for (const platform of platforms) {
    mkdirSync(at(platform));
    Deno.writeTextFileSync(at(platform, "noracu"), `#!/bin/sh\necho ${platform}`, { mode: 0o755 });
    await capture("tar", ["-czf", binaryArchive(platform), platform], { cwd: scratch.path });
  }
  await pack(scratch.path, HOMEPAGE, ...platforms.map((platform) => at(binaryArchive(platform))));
  const { manifest, command, args } = await install(scratch.path);
  assert.deepEqual(manifest.compatibility.platforms, ["darwin", "linux"]);
  assert.equal((await capture(command, args)).stdout, `${PLATFORM}\n`);

  // A shell function stands in for the `uname` of other machines.
  const startOn = (machine) =>
    capture("bash", [
      "-c",
      `command() { if [ "$2" = uname ]; then echo ${machine}; else builtin command "$@"; fi; }; . "$0"`,
      ...args,
    ]);
  const machines = ["Darwin arm64", "Darwin x86_64", "Linux aarch64", "Linux x86_64"];
  const started = await Promise.all(machines.map(startOn));
  assert.deepEqual(started.map(({ stdout }) => stdout.trim()), platforms);
  assert.match((await startOn("Linux riscv64")).stderr, /no build for linux-riscv64/);
});

Deno.test("no bundle is made of a file that is not an archive of this version", async () => {
  using scratch = scratchFolder();
  assert.match((await pack(scratch.path, HOMEPAGE, "README.md")).stderr, /README.md is not an archive/);
  assert.match((await pack(scratch.path, "owner/noracu")).stderr, /set REPOSITORY/);
  assert(!existsSync(join(scratch.path, BUNDLE)));
});
