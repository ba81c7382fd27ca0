import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { capture, scratchFolder } from "../../cli/command.js";
import { connect, ROOT } from "../../support/client.js";
import { refusingProxy } from "../offline.js";

async function succeed(program, args, options) {
  const { code, stdout, stderr } = await capture(program, args, options);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** A repository of the files as they are now, committed or not. */
async function publish(folder) {
  await succeed("git", ["init", "--quiet", "--bare", folder]);
  const git = [
    "--git-dir",
    folder,
    "--work-tree",
    ROOT,
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
  ];
  await succeed("git", [...git, "add", "--all"]);
  await succeed("git", [...git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Publish"]);
  return `file://${folder}`;
}

Deno.test("make install, from a fresh clone of a git URL and without the compile runtime", async (test) => {
  using scratch = scratchFolder();
  using proxy = await refusingProxy();
  const [clone, prefix] = ["a clone", "my tools"].map((name) => join(scratch.path, name));
  const command = join(prefix, "bin/noracu");
  await succeed("git", ["clone", "--quiet", await publish(join(scratch.path, "noracu.git")), clone]);
  await succeed("make", ["app"], { cwd: clone });
  // An empty cache, so that a runtime fetched earlier is not found.
  const env = { ...proxy.env, HOME: scratch.path, DENO_DIR: join(scratch.path, "cache") };
  const install = (where) => ["make", ["install", `PREFIX=${where}`], { cwd: clone, env }];

  await test.step("it says that it installs the package", async () => {
    assert.match(await succeed(...install("~/my tools")), /the package is installed instead/);
    const notices = Deno.readTextFileSync(join(prefix, "lib/noracu/THIRD-PARTY-NOTICES"));
    for (const name of ["playwright-core", "tesseract-wasm", "zod"]) {
      assert(notices.includes(`=== ${name} `), name);
    }
    assert(!notices.includes("=== fast-check "));
  });

  await test.step("installing again replaces it under a running server, and leaves nothing else", async () => {
    Deno.writeTextFileSync(join(prefix, "lib/noracu/app/outdated.js"), "");
    await using running = await connect({ command });
    await succeed(...install(prefix));
    await running.fails("invalid_arguments", "browser_click", {});
    assert(!existsSync(join(prefix, "lib/noracu/app/outdated.js")));
    assert.deepEqual(["bin", "lib"].map((name) => readdirSync(join(prefix, name))), [["noracu"], ["noracu"]]);
  });

  await test.step("a folder of the same name that is not noracu's is left alone", async () => {
    const foreign = join(scratch.path, "taken/lib/noracu/notes");
    mkdirSync(foreign, { recursive: true });
    assert.match((await capture(...install(join(scratch.path, "taken")))).stderr, /other than noracu/);
    assert(existsSync(foreign));
  });

  await test.step("it passes the smoke test once the clone is gone", async () => {
    rmSync(clone, { recursive: true });
    await succeed("make", ["smoke", `ARTIFACT=${command}`], { cwd: ROOT });
  });
});
