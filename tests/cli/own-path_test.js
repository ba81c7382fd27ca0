import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { stableLinkTo } from "../../lib/cli/own-path.ts";
import { scratchFolder } from "./command.js";

/** Makes empty files, and links where an entry is `[link, target]`. */
function lay(root, ...entries) {
  for (const [name, target] of entries.map((entry) => [entry].flat())) {
    Deno.mkdirSync(dirname(join(root, name)), { recursive: true });
    if (target) Deno.symlinkSync(join(root, target), join(root, name));
    else Deno.writeTextFileSync(join(root, name), "");
  }
}

const KEG = "Cellar/noracu/1.2.3_1/bin/noracu";

Deno.test("a Homebrew install is named by its link, even when the Cellar is on PATH", () => {
  using scratch = scratchFolder();
  lay(scratch.path, KEG, ["bin/noracu", KEG]);
  const program = join(scratch.path, KEG);
  assert.equal(stableLinkTo(program, dirname(program)), join(scratch.path, "bin/noracu"));
});

Deno.test("an unlinked formula is named under opt, not by the other noracu in bin", () => {
  using scratch = scratchFolder();
  lay(scratch.path, KEG, "bin/noracu");
  assert.equal(stableLinkTo(join(scratch.path, KEG)), join(scratch.path, "opt/noracu/bin/noracu"));
});

Deno.test("elsewhere a link on PATH is taken only if it leads to this program", () => {
  using scratch = scratchFolder();
  lay(scratch.path, "v1/noracu", "other/noracu", ["links/noracu", "v1/noracu"]);
  const at = (name) => join(scratch.path, name);
  assert.equal(stableLinkTo(at("v1/noracu"), `.:${at("other")}:${at("links")}`), at("links/noracu"));
  assert.equal(stableLinkTo(at("v1/noracu"), at("other")), at("v1/noracu"));
});
