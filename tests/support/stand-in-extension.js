// The extension's end of the bridge, for tests that need to speak it themselves.
import { once } from "node:events";
import { WebSocket } from "ws";
import { VERSION } from "../../lib/core/version.ts";
import { CHROME_ORIGIN } from "../../lib/extension/identity.ts";
import { prove, randomHex } from "../../lib/extension/proof.ts";
import { eventually } from "./own-browser.js";

export const ORIGINS = { chrome: CHROME_ORIGIN, safari: `safari-web-extension://${crypto.randomUUID()}` };

/** Waits for the one server of that home to listen. */
export function tokenIn(home) {
  return eventually(async () => {
    const files = await Array.fromAsync(Deno.readDir(`${home}/tokens`)).catch(() => []);
    const name = files.find(({ name }) => /^\d+$/.test(name))?.name;
    return name && { port: Number(name), ...JSON.parse(await Deno.readTextFile(`${home}/tokens/${name}`)) };
  });
}

/** Rejects if the upgrade is refused. */
export async function dial({ port, browser }, headers = { origin: ORIGINS[browser] }) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`, { headers });
  const heard = [];
  socket.on("message", (data) => heard.push(JSON.parse(data)));
  socket.on("error", () => {});
  const closed = () => eventually(() => socket.readyState === socket.CLOSED);
  await once(socket, "open");
  return { socket, heard, closed, send: (message) => socket.send(JSON.stringify(message)) };
}

/** Sends the opening, and returns the server's answer and the challenge that it makes. */
export async function challenged(line, { token, port }, nonce = randomHex()) {
  line.send({ nonce });
  const answer = await eventually(() => line.heard[0]);
  return { answer, challenge: { token, port, nonces: [nonce, answer.nonce] } };
}

export function greeting(proof, more) {
  return { proof, profile: "0".repeat(64), version: VERSION, guardsNetwork: false, ...more };
}

/** Connects, and answers each command with the handler of its name, or with null. */
export async function standIn(token, handlers = {}, more = {}) {
  const line = await dial(token);
  const { challenge } = await challenged(line, token);
  line.socket.on("message", async (data) => {
    const { id, command, args } = JSON.parse(data);
    try {
      line.send({ id, result: await { lastUsed: () => 0, ...handlers }[command]?.(args, line) ?? null });
    } catch (error) {
      line.send({ id, failure: "failed", detail: error.message });
    }
  });
  line.send(greeting(await prove("extension", challenge), more));
  return line;
}
