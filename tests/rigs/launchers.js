// Starts the real engine bundle and the helper's stand-in on a scene, in place of processes.
import { sleep } from "../../lib/core/deadline.ts";
import { assetPath } from "../../lib/core/assets.ts";
import { startEngine } from "./engine.js";
import { helperOperations } from "./helper.js";

/** What `macLayer` and `Desktop.of` take. */
export function sceneLaunchers(scene) {
  return {
    engine: () => Promise.resolve(startWorker(scene, "engine")),
    helper: () => Promise.resolve(startWorker(scene, "helper")),
  };
}

export function startWorker(scene, kind) {
  const { readable, writable } = new TransformStream();
  const output = writable.getWriter();
  let dead = false;
  const kill = () => {
    if (!dead) output.close().catch(() => {});
    dead = true;
  };
  const serve = kind === "engine" ? engineOn(scene) : helperOn(scene, () => dead);
  let turn = Promise.resolve();
  scene.counts[`${kind}Starts`]++;
  const worker = {
    lines: readable,
    write(line) {
      turn = turn.then(async () => {
        const { op, args } = JSON.parse(line);
        scene.counts[`${kind}Requests`]++;
        scene.clock.catchUp();
        // Not the helpers that live only for a capture or a status.
        if (op === "pasteboardSave") scene.workers.keeper = worker;
        if (!/^(capture|status|pasteboard)/.test(op)) scene.workers[kind] = worker;
        await scene.before[op]?.(args);
        const reply = dead || await serve(line);
        if (!dead) output.write(reply).catch(() => {});
      }).catch((error) => {
        scene.violations.push(`the ${kind} crashed: ${error.stack}`);
        kill();
      });
      return Promise.resolve();
    },
    end: () => void turn.then(kill),
    kill,
    exit: () => Promise.resolve({ status: "ended", lastWords: [] }),
  };
  return worker;
}

function engineOn(scene) {
  const feed = startEngine(Deno.readTextFileSync(assetPath("noracu-engine.js")), scene);
  return async (line) => {
    const { output, delayMs } = feed(line);
    if (delayMs) await sleep(delayMs);
    return output.trimEnd();
  };
}

function helperOn(scene, isDead) {
  const operations = helperOperations(scene, isDead);
  return async (line) => {
    const { id, op, args } = JSON.parse(line);
    scene.layOut();
    try {
      return JSON.stringify({ id, result: await operations[op](args) });
    } catch (error) {
      if (typeof error.code !== "string") throw error;
      return JSON.stringify({ id, error: { code: error.code, message: error.message } });
    }
  };
}
