import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { noracu, scratchFolder } from "../cli/command.js";
import { NORACU } from "../support/client.js";

Deno.test("the launcher finds its app through any chain of links, whatever the PATH", async () => {
  using scratch = scratchFolder();
  const at = (name) => join(scratch.path, name);
  mkdirSync(at("dot files/bin"), { recursive: true });
  symlinkSync(dirname(NORACU), at("dot files/linked"));
  symlinkSync("../linked/noracu", at("dot files/bin/noracu"));
  symlinkSync("dot files/bin", at("bin"));
  const starts = [[at("dot files/linked/noracu"), "/"], ["bin/noracu", scratch.path], ["noracu", at("bin")]];
  for (const [path, cwd] of starts) {
    const { stdout, stderr } = await noracu([path, "--version"], {
      command: "/bin/sh",
      cwd,
      env: { PATH: "/none" },
    });
    assert.match(stdout, /^noracu \d/, stderr);
  }
});

Deno.test("noracu starts for an account whose home does not exist", async () => {
  using scratch = scratchFolder();
  const env = { HOME: join(scratch.path, "none"), DENO_DIR: join(scratch.path, "cache") };
  assert.deepEqual(await noracu([], { env }), { code: 0, stdout: "", stderr: "" });
});
