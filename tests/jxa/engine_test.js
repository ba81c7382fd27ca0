import assert from "node:assert/strict";
import { assetPath } from "../../lib/core/assets.ts";
import { createBridge } from "../rigs/bridge.js";
import { Scene } from "../rigs/scene.js";
import { ROOT } from "../support/client.js";
import { NAMES, runCase } from "./cases.js";

const source = Deno.readTextFileSync(assetPath("noracu-engine.js"));
const JSC = Deno.build.os === "darwin"
  ? "/System/Library/Frameworks/JavaScriptCore.framework/Versions/Current/Helpers/jsc"
  : "jsc";

for (const name of NAMES) Deno.test(name, () => runCase(name, source));

Deno.test("the same cases pass under JavaScriptCore", async () => {
  const { stdout } = await new Deno.Command(JSC, { args: ["-m", "tests/jxa/under-jsc.js"], cwd: ROOT })
    .output();
  assert.equal(new TextDecoder().decode(stdout).trim(), NAMES.join("\n"));
});

Deno.test("the engine is ASCII, and has no way to run text as code", () => {
  assert.match(source, /^[\n -~]*$/);
  assert.doesNotMatch(source, /\beval\b|\bFunction\(|doShellScript|NSTask|NSAppleScript|\bApplication\(/);
});

Deno.test("the bridge model refuses what the real bridge would get wrong", () => {
  const { $, ObjC, Ref } = createBridge(new Scene(), {});
  for (const framework of ["Foundation", "ApplicationServices"]) ObjC.import(framework);
  assert.throws(() => $.AXUIElementCreateApplication, /unknown/);
  assert.throws(() => ObjC.bindFunction("AXUIElementGetPid", ["int", ["id", "long *"]]), /is not/);
  ObjC.bindFunction("CFEqual", ["bool", ["id", "id"]]);
  assert.throws(() => $.CFEqual("a", "b"), /wrong arguments/);
  assert.throws(() => $.NSNumber.numberWithBool(), /arity/);
  assert.throws(() => Ref()[0], /unset/);
  assert.equal($(["a"]).count, "1");
});
