import assert from "node:assert/strict";
import * as fc from "fast-check";
import { poll, sleep } from "../../lib/core/deadline.ts";
import { install, spawnWorker, systemLaunchers } from "../../lib/desktop/native/processes.ts";
import { encodeLine } from "../../lib/desktop/native/wire.ts";
import { lastWordsOf, NativeWorker } from "../../lib/desktop/native/worker.ts";
import { ROOT } from "../support/client.js";

function test(name, body) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async () => {
    const script = ["run", "--no-config", `${ROOT}tests/native/echo-worker.js`];
    const worker = new NativeWorker(() => Promise.resolve(spawnWorker(Deno.execPath(), script)));
    await body(worker).finally(() => worker.close());
  });
}

async function hasEnded(pid) {
  const ended = async () =>
    (await new Deno.Command("kill", { args: ["-0", pid] }).output()).code || undefined;
  return Boolean(await poll(ended, { timeoutMs: 10_000, everyMs: 50 }));
}

test("one process serves every request, in order, past its own chatter and failures", async (worker) => {
  const replies = await Promise.all(["echo", "chatter", "echo"].map((op, n) => worker.request(op, { n })));
  assert.deepEqual(replies.map((reply) => reply.args.n), [0, 1, 2]);
  await assert.rejects(worker.request("fail", {}), { code: "gone" });
  const text = "é\u2028😀".repeat(50_000);
  const last = await worker.request("echo", { text });
  assert.equal(last.args.text, text);
  assert.deepEqual([...new Set([...replies, last].map((reply) => reply.pid))], [last.pid]);
});

test("a worker that hangs is killed, and the request behind it gets a fresh one", async (worker) => {
  const { pid } = await worker.request("echo", {});
  const [hung, next] = await Promise.allSettled([
    worker.request("hang", {}, 100),
    worker.request("echo", {}),
  ]);
  assert.equal(hung.reason.code, "hung");
  assert.notEqual(next.value.pid, pid);
  assert(await hasEnded(pid));
});

test("a death costs the request in hand, and none when the worker was idle", async (worker) => {
  await assert.rejects(worker.request("die", {}), { code: "died" });
  const { pid } = await worker.request("echo", {});
  await new Deno.Command("kill", { args: ["-9", pid] }).output();
  assert(await hasEnded(pid));
  await sleep(100);
  assert.notEqual((await worker.request("echo", {})).pid, pid);
});

test("a worker's end comes with its status and its last words, however much it wrote", async (worker) => {
  await assert.rejects(worker.request("die", { stderr: `${"noise\n".repeat(5_000)}no newline` }), (error) => {
    assert.equal(error.message, "the worker exited with code 1 during die");
    assert.deepEqual(lastWordsOf(error).slice(-2), ["noise", "no newline"]);
    return true;
  });
  await assert.rejects(worker.request("crash", { stderr: "Fatal error: nil\n" }), {
    message: "the worker was killed by SIGABRT during crash",
    lastWords: ["Fatal error: nil"],
  });
  await worker.request("echo", { stderr: "waiting for the window server\n" });
  await assert.rejects(worker.request("hang", {}, 100), { lastWords: ["waiting for the window server"] });
});

test("closing ends the process and refuses more work", async (worker) => {
  const { pid } = await worker.request("echo", {});
  await worker.close();
  assert(await hasEnded(pid));
  await assert.rejects(worker.request("echo", {}), { code: "died" });
});

Deno.test("any text travels as one line of ASCII", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.constantFrom("", "\ud800"), (start, end) => {
      const line = encodeLine({ id: 1, op: "x", args: start + end });
      assert.match(line, /^[ -~]*\n$/);
      assert.equal(JSON.parse(line).args, (start + end).toWellFormed());
    }),
    { seed: 1 },
  );
});

Deno.test("embedded code is installed privately, and a changed copy is replaced, never rewritten", async () => {
  const folder = await Deno.makeTempDir();
  const bytes = new TextEncoder().encode("the helper");
  const path = await install(folder, "noracu-helper", bytes);
  const first = await Deno.stat(path);
  assert.equal(first.mode & 0o777, 0o700);
  assert.equal((await Deno.stat(await install(folder, "noracu-helper", bytes))).ino, first.ino);

  await Deno.writeTextFile(path, "something else");
  await install(folder, "noracu-helper", bytes);
  assert.equal(await Deno.readTextFile(path), "the helper");
  assert.notEqual((await Deno.stat(path)).ino, first.ino);
  assert.equal([...Deno.readDirSync(folder)].length, 1);
  assert.match(await install(folder, "noracu-engine.js", bytes), /noracu-engine-[\da-f]{12}\.js$/);
  await Deno.remove(folder, { recursive: true });
});

Deno.test({ name: "other systems are told so", ignore: Deno.build.os === "darwin" }, async () => {
  await assert.rejects(systemLaunchers({ home: "/nonexistent" }).helper(), { code: "unsupported_platform" });
});
