import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { binaryArchive, BUNDLE, SAFARI_APP, SAFARI_ARCHIVE, VERSION } from "../../../scripts/layout.ts";
import { capture, scratchFolder } from "../../cli/command.js";

const HOMEPAGE = "https://git.example.com/Owner/noracu";
const PLATFORMS = ["darwin-arm64", "darwin-x86_64", "linux-arm64", "linux-x86_64"];

function generate(homepage, folder) {
  return capture(Deno.execPath(), [
    "run",
    "--quiet",
    "--allow-all",
    "scripts/homebrew.ts",
    "tap",
    homepage,
    folder,
  ]);
}

async function declarations(file, platform) {
  const args = ["-w", `${import.meta.dirname}/read-tap.rb`, file, ...platform.split("-")];
  const { code, stdout, stderr } = await capture("ruby", args);
  assert.deepEqual([code, stderr], [0, ""]);
  return JSON.parse(stdout);
}

Deno.test("the formula and the cask give each platform its own file, with that file's checksum", async () => {
  using release = scratchFolder();
  const at = (name) => join(release.path, name);
  for (const name of [...PLATFORMS.map(binaryArchive), SAFARI_ARCHIVE, BUNDLE]) {
    Deno.writeTextFileSync(at(name), name);
  }
  assert.equal((await generate(HOMEPAGE, release.path)).code, 0);
  const shasum = (...args) => capture("shasum", ["-a", "256", ...args], { cwd: release.path });
  assert.equal((await shasum("--check", "SHA256SUMS")).stdout.match(/: OK$/gm).length, 6);

  async function assertFetches({ url, sha256, version }, name) {
    assert.deepEqual({ url, sha256, version }, {
      url: [`${HOMEPAGE}/releases/download/v${VERSION}/${name}`],
      sha256: [(await shasum(name)).stdout.slice(0, 64)],
      version: [VERSION],
    });
  }
  for (const platform of PLATFORMS) {
    await assertFetches(await declarations(at("noracu.rb"), platform), binaryArchive(platform));
  }
  const cask = await declarations(at("noracu-safari.rb"), "darwin-arm64");
  await assertFetches(cask, SAFARI_ARCHIVE);
  // Homebrew refuses a dependency from a tap that is not trusted.
  assert.deepEqual([cask.app, cask.depends_on], [[SAFARI_APP], [{ macos: "sonoma" }]]);
  assert.match(cask.caveats[0], /brew install owner\/noracu\/noracu$/m);
});

Deno.test("no formula is written for a release that lacks a file, or for an address that is not one", async () => {
  using release = scratchFolder();
  assert.match((await generate(HOMEPAGE, release.path)).stderr, /lacks .*darwin-arm64/);
  for (const address of ["", "owner/noracu", `${HOMEPAGE}#{1}`]) {
    assert.match((await generate(address, release.path)).stderr, /set REPOSITORY/);
  }
  assert(!existsSync(join(release.path, "noracu.rb")));
});
