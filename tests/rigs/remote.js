// The real server, with its two workers at the other end of a loopback port, where a test holds the scene.
import { connect } from "node:net";
import { serve } from "../../lib/cli/serve.ts";
import { macLayer } from "../../lib/mac/layer.ts";
import { phoneLayer } from "../../lib/phone/layer.ts";
import { linesOf } from "../../lib/core/lines.ts";

function remote(kind) {
  const socket = connect({ port: Number(Deno.args[0]), host: "127.0.0.1", noDelay: true }).setEncoding(
    "utf8",
  );
  socket.on("error", () => {}).write(`${kind}\n`);
  return Promise.resolve({
    lines: linesOf(socket),
    write: (line) => Promise.resolve(void socket.write(line)),
    end: () => socket.end(),
    kill: () => socket.destroy(),
    exit: () => Promise.resolve({ status: "ended", lastWords: [] }),
  });
}

const launchers = { engine: () => remote("engine"), helper: () => remote("helper") };
Deno.exit(
  await serve({
    mac: (services) => macLayer(services, launchers),
    phone: (services) => phoneLayer(services, launchers),
  }),
);
