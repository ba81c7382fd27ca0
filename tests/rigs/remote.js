// The real server, with its workers at the other end of a loopback port, where a test holds the scene.
// With "skip" as the second argument, pauses take no real time. Both ends then tell how much they have skipped.
import { connect } from "node:net";
import { serve } from "../../lib/cli/serve.ts";
import { macLayer } from "../../lib/mac/layer.ts";
import { phoneLayer } from "../../lib/phone/layer.ts";
import { linesOf } from "../../lib/core/lines.ts";

/** A longer timer is a deadline for other work, and stays real. */
const LONGEST_PAUSE_MS = 2_000;
let skippedMs = 0;

const realNow = performance.now.bind(performance);
performance.now = () => realNow() + skippedMs;
if (Deno.args[1] === "skip") {
  const realTimeout = setTimeout;
  globalThis.setTimeout = (work, ms = 0, ...args) => {
    if (ms > LONGEST_PAUSE_MS) return realTimeout(work, ms, ...args);
    const due = performance.now() + ms;
    return realTimeout(() => {
      skippedMs += Math.max(0, due - performance.now());
      work(...args);
    });
  };
}

async function* repliesOn(socket) {
  for await (const line of linesOf(socket)) {
    const [skipped, reply] = line.split("\t");
    skippedMs = Math.max(skippedMs, Number(skipped));
    yield reply;
  }
}

function remote(kind) {
  const socket = connect({ port: Number(Deno.args[0]), host: "127.0.0.1", noDelay: true });
  socket.setEncoding("utf8").on("error", () => {}).write(`${kind}\n`);
  return Promise.resolve({
    lines: repliesOn(socket),
    write: (line) => Promise.resolve(void socket.write(`${skippedMs}\t${line}`)),
    end: () => socket.end(),
    kill: () => socket.destroy(),
    exit: () => Promise.resolve({ status: "ended", lastWords: [] }),
  });
}

const launchers = { engine: () => remote("engine"), helper: () => remote("helper") };
const layers = {
  mac: (services) => macLayer(services, launchers),
  phone: (services) => phoneLayer(services, launchers),
};
// Further arguments are those of `noracu run`.
const flow = Deno.args.slice(2);
Deno.exit(await (flow.length ? (await import("../../lib/cli/run.ts")).run(flow, layers) : serve(layers)));
