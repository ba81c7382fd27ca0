// The loopback port. A connection gets nothing but a challenge until it has proved the token.
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import type { Duplex } from "node:stream";
// @ts-types="@types/ws"
import { type WebSocket, WebSocketServer } from "ws";
import { CHROME_ORIGIN, type UserBrowser } from "../../extension/identity.ts";
import { type Challenge, isProof, prove, randomHex } from "../../extension/proof.ts";
import { ExtensionProof, type Greeting, LONGEST_MESSAGE, Opening } from "../../extension/protocol.ts";
import { type Home, publishToken } from "./tokens.ts";

const MOST_WAITING = 8;
const HANDSHAKE_MS = 5_000;
const HANDSHAKE_BYTES = 4_096;
/** Safari makes up an id for each installation. */
const SAFARI_ORIGIN = /^safari-web-extension:\/\/[\da-f-]{36}$/i;

/** Calls back with each extension that proves the token. Returns the way to stop listening. */
export async function listen(
  settings: Home,
  browser: UserBrowser,
  onExtension: (socket: WebSocket, greeting: Greeting) => void,
): Promise<() => void> {
  const token = randomHex();
  const server = createServer((_, response) => response.writeHead(403, { connection: "close" }).end());
  const upgrader = new WebSocketServer({ noServer: true, maxPayload: LONGEST_MESSAGE });
  /** From the moment that they connect, oldest first, each with its deadline. */
  const waiting = new Map<Duplex, ReturnType<typeof setTimeout>>();
  const leave = (socket: Duplex) => (clearTimeout(waiting.get(socket)), waiting.delete(socket));
  const drop = (socket: Duplex) => (leave(socket), socket.destroy());

  server.on("connection", (socket: Socket) => {
    if (waiting.size === MOST_WAITING) drop(waiting.keys().next().value!);
    waiting.set(socket, setTimeout(() => drop(socket), HANDSHAKE_MS));
    socket.on("close", () => leave(socket)).on("error", () => drop(socket));
  });
  server.on("upgrade", (request, socket, head) => {
    if (!isFromExtension(request, browser, port)) {
      return void socket.end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n");
    }
    upgrader.handleUpgrade(request, socket, head, async (webSocket) => {
      let bytes = head.length;
      const count = (chunk: Uint8Array) => (bytes += chunk.length) > HANDSHAKE_BYTES && drop(socket);
      socket.on("data", count);
      webSocket.on("error", () => drop(socket));
      const greeting = await shakeHands(webSocket, token, port).catch(() => undefined);
      socket.off("data", count);
      if (greeting && leave(socket)) onExtension(webSocket, greeting);
      else drop(socket);
    });
  });

  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  let withdraw = () => {};
  const close = () => {
    withdraw();
    for (const socket of waiting.keys()) drop(socket);
    for (const client of upgrader.clients) client.terminate();
    server.close();
  };
  try {
    withdraw = publishToken(settings, { port, token, pid: Deno.pid, browser });
  } catch (error) {
    close();
    throw error;
  }
  return close;
}

/** A web page can set neither header. A foreign `Host` is a name that was pointed at this machine. */
function isFromExtension(
  { headers: { host, origin = "" } }: IncomingMessage,
  browser: UserBrowser,
  port: number,
) {
  return host === `127.0.0.1:${port}` &&
    (browser === "chrome" ? origin === CHROME_ORIGIN : SAFARI_ORIGIN.test(origin));
}

async function shakeHands(socket: WebSocket, token: string, port: number): Promise<Greeting | undefined> {
  const next = () =>
    new Promise((resolve) => socket.once("message", resolve)).then((data) => JSON.parse(String(data)));
  const challenge: Challenge = { token, port, nonces: [Opening.parse(await next()).nonce, randomHex()] };
  socket.send(JSON.stringify({ nonce: challenge.nonces[1], proof: await prove("server", challenge) }));
  const { proof, ...greeting } = ExtensionProof.parse(await next());
  return await isProof(proof, "extension", challenge) ? greeting : undefined;
}
