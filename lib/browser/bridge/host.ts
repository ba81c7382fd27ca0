// Chrome's native-messaging host. It sends the live tokens, and again whenever they change, and obeys nothing.
import { Buffer } from "node:buffer";
import process from "node:process";
import { attempt } from "../../core/attempt.ts";
import { privateFolder } from "../../policy/home.ts";
import { type Home, liveTokens } from "./tokens.ts";

/** A killed server changes no file, and a folder that is replaced is no longer watched. */
const LOOK_EVERY_MS = 2_000;

/** Resolves when the browser closes the pipe. */
export async function serveTokens(settings: Home): Promise<void> {
  let sent: string | undefined;
  function send(): void {
    const message = JSON.stringify({ tokens: liveTokens(settings) });
    if (message === sent) return;
    const length = Buffer.alloc(4);
    length.writeUInt32LE(Buffer.byteLength(sent = message));
    process.stdout.write(Buffer.concat([length, Buffer.from(message)]));
  }

  const watcher = attempt(() => Deno.watchFs(privateFolder(settings, "tokens")));
  (async () => {
    for await (const { kind } of watcher ?? []) if (kind !== "access") send();
  })();
  const timer = setInterval(send, LOOK_EVERY_MS);
  send();
  await Deno.stdin.readable.pipeTo(new WritableStream());
  clearInterval(timer);
  watcher?.close();
}
