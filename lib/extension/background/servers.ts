// Keeps one connection to each server that has a token.
import { sleep, within } from "../../core/deadline.ts";
import { api } from "../api.ts";
import { isProof, prove, randomHex } from "../proof.ts";
import {
  type Greeting,
  LONGEST_MESSAGE,
  type Report,
  Request,
  ServerProof,
  type Token,
} from "../protocol.ts";
import { run } from "./commands.ts";
import { forgetServer } from "./control.ts";
import { Failure } from "./failure.ts";
import { sockets } from "./outbox.ts";
import { announce, persistent, session } from "./store.ts";
import { keyOf } from "./tokens.ts";
import { guardsNetwork } from "./rules.ts";

const HANDSHAKE_MS = 5_000;
const RETRY_MS = { first: 200, longest: 4_000 };
/** A browser suspends this script after 30 s without an event. */
const KEEP_AWAKE_MS = 10_000;

const kept = new Map<string, { socket?: WebSocket }>();

export function keepConnected(tokens: Token[]): void {
  const keys = tokens.map(keyOf);
  for (const [key, { socket }] of kept) if (!keys.includes(key) && kept.delete(key)) socket?.close();
  for (const key of Object.keys(session.servers)) if (!keys.includes(key)) forgetServer(key);
  for (const token of tokens) if (!kept.has(keyOf(token))) keep(token);
}

async function keep(token: Token): Promise<void> {
  const key = keyOf(token);
  const slot: { socket?: WebSocket } = {};
  kept.set(key, slot);
  for (let pause = RETRY_MS.first; kept.get(key) === slot; pause = Math.min(pause * 2, RETRY_MS.longest)) {
    const socket = slot.socket = new WebSocket(`ws://127.0.0.1:${token.port}/`);
    const closed = new Promise<false>((resolve) => socket.onclose = () => resolve(false));
    const shaking = Promise.race([shakeHands(socket, token).catch(() => false), closed]);
    if (await within(shaking, HANDSHAKE_MS, () => false)) {
      pause = RETRY_MS.first;
      sockets.set(key, socket);
      socket.onmessage = ({ data }) => obey(socket, token, data).catch(() => socket.close());
      // Safari counts neither sockets nor native messages as events, but it does count this.
      const awake = setInterval(() => api.runtime.sendMessage({}).catch(() => {}), KEEP_AWAKE_MS);
      await closed;
      clearInterval(awake);
      sockets.delete(key);
      announce();
    }
    socket.close();
    await sleep(pause);
  }
}

/** The server proves itself first. Until it has, it learns nothing but a random number. */
async function shakeHands(socket: WebSocket, { token, port }: Token): Promise<boolean> {
  const own = randomHex();
  socket.onopen = () => socket.send(JSON.stringify({ nonce: own }));
  const { data } = await new Promise<MessageEvent>((resolve) => socket.onmessage = resolve);
  const { nonce, proof } = ServerProof.parse(data.length < 1_000 && JSON.parse(data));
  const challenge = { token, port, nonces: [own, nonce] as [string, string] };
  if (!await isProof(proof, "server", challenge)) return false;
  const greeting: Greeting = {
    profile: persistent.profile,
    version: api.runtime.getManifest().version,
    guardsNetwork,
    canDebug: Boolean(api.debugger),
  };
  socket.send(JSON.stringify({ ...greeting, proof: await prove("extension", challenge) }));
  return true;
}

async function obey(socket: WebSocket, token: Token, data: string): Promise<void> {
  const { id, command, args } = Request.parse(data.length <= LONGEST_MESSAGE && JSON.parse(data));
  // The browser's own messages may quote an address, so they stay here.
  const answer: Report = await run(token, command, args).then(
    (result) => ({ id, result }),
    (error) =>
      error instanceof Failure
        ? { id, failure: error.kind, detail: error.message.slice(0, 500) }
        : (console.warn(command, error), { id, failure: "failed", detail: `${command} was refused` }),
  );
  const text = JSON.stringify(answer);
  const tooLong: Report = { id, failure: "failed", detail: "the answer is too long" };
  socket.send(new Blob([text]).size <= LONGEST_MESSAGE ? text : JSON.stringify(tooLong));
}
