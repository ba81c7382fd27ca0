import assert from "node:assert/strict";
import { noracu, scratchFolder } from "../cli/command.js";
import { connect, rigged } from "../support/client.js";

Deno.test("the log is private, and has causes, stacks and unhandled rejections but no secret", async () => {
  using folder = scratchFolder();
  const path = `${folder.path}/log`;
  Deno.writeTextFileSync(path, "", { mode: 0o644 });
  await using server = await connect({ ...rigged("tests/rigs/faulty.js"), env: { NORACU_LOG: path } });
  await server.fails("internal_error", "browser_fault", { secret: "it's\\hunter2" });
  await server.fails("internal_error", "run_steps", {
    steps: [{ tool: "browser_fault", arguments: { secret: "swordfish" } }],
  });
  await server.fails("invalid_arguments", "browser_fault", {});

  const text = Deno.readTextFileSync(path);
  assert.equal(text.match(/browser_fault failed with internal_error/g).length, 2);
  assert.match(text, /caused by Error: outer \[redacted\]\n +at .*faulty\.js:\d+/);
  assert.match(text, /caused by TypeError: inner https:\/\/example.test\/\?token=\[redacted\]\n {2}forged/);
  assert.match(text, /unhandled rejection: Error: abandoned \[redacted\]/);
  assert.doesNotMatch(text, /hunter2|swordfish|s3cret/);
  assert.equal(Deno.statSync(path).mode & 0o777, 0o600);
});

Deno.test("a log that cannot be opened stops start-up", async () => {
  using folder = scratchFolder();
  const { code, stderr } = await noracu([], { env: { NORACU_LOG: `${folder.path}/missing/log` } });
  assert.deepEqual([code, stderr.startsWith("noracu: NORACU_LOG: cannot use")], [2, true]);
});

Deno.test("a home that cannot hold files has its own code, for looking and for input", async () => {
  using folder = scratchFolder();
  Deno.writeTextFileSync(`${folder.path}/file`, "");
  await using server = await connect({ home: `${folder.path}/file/home` });
  for (const [tool, args] of [["browser_snapshot", {}], ["browser_press_key", { key: "a" }]]) {
    (await server.fails("home_unusable", tool, args)).has("a file stands where", "NORACU_HOME");
  }
});
