import assert from "node:assert/strict";
import { createServer } from "node:net";
import { linesOf } from "../../lib/core/lines.ts";
import { noracu } from "../cli/command.js";
import { connect, rigged } from "../support/client.js";
import { standardScene } from "./apps.js";
import { startWorker } from "./launchers.js";

/**
 * An MCP client of a real server whose Mac is `scene`, which stays in this process for the test to read and
 * change. Use it with `await using`.
 */
export async function connectToScene(scene, env = {}) {
  const sockets = new Set();
  const listener = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on("error", () => {}).setEncoding("utf8"));
    relay(scene, socket).catch(() => {});
  });
  await new Promise((resolve) => listener.listen(0, "127.0.0.1", resolve));
  const { command, args } = rigged(
    "tests/rigs/remote.js",
    String(listener.address().port),
    scene.skipsPauses ? "skip" : "",
  );
  // The variable names the app that runs the tests, which is no part of the scene.
  const settings = { NORACU_LAYERS: "mac", __CFBundleIdentifier: "", ...env };
  const session = await connect({ command, args, env: settings });
  return {
    ...session,
    /** `noracu run`, on the same scene. */
    replay: (...words) => noracu([...args, ...words], { command, env: settings }),
    scene,
    async [Symbol.asyncDispose]() {
      await session[Symbol.asyncDispose]();
      for (const socket of sockets) socket.destroy();
      listener.close();
    },
  };
}

async function relay(scene, socket) {
  const { clock } = scene;
  let worker;
  for await (const line of linesOf(socket)) {
    if (worker) {
      const [skipped, request] = line.split("\t");
      clock.skippedMs = Math.max(clock.skippedMs, Number(skipped));
      worker.write(`${request}\n`);
    } else {
      worker = startWorker(scene, line);
      (async () => {
        for await (const reply of worker.lines) socket.write(`${clock.skippedMs}\t${reply}\n`);
        socket.destroy();
      })();
    }
  }
  worker?.end();
}

/**
 * A test on the standard scene. It also fails if the bridge was misused or something is left held down.
 * One that races the server, or has a real browser, needs `skipsPauses` off.
 */
export function macTest(name, body, env, { skipsPauses = true } = {}) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async () => {
    const scene = Object.assign(standardScene(), { hangScale: 0.01, skipsGestures: true, skipsPauses });
    await using mac = await connectToScene(scene, env);
    await body(mac, scene);
    assert.deepEqual(scene.violations, []);
    assert.deepEqual([scene.heldButton, scene.heldKeys], [undefined, []]);
  });
}
