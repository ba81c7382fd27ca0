import { spawn } from "node:child_process";
import type { Duplex } from "node:stream";
import type { ConnectOverCDPTransport } from "playwright-core";
import { attempt } from "../../core/attempt.ts";
import { type Exit, watchChild, type Watched } from "../../core/child.ts";

/**
 * Runs the browser beside a watcher, which waits for the server to close its end of a third pipe, or to die.
 * Chromium then has 10 s to write its cookies out. After that it is hung, and would hold the profile for good.
 */
const WATCHED = `(read -r _; for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 $$ && sleep 1; done; kill -KILL 0) \\
  <&5 2>/dev/null 3>&- 4>&- & exec "$0" "$@" 5>&-`;
const QUOTED_LINES = 6;

/**
 * A running Chromium, as a transport for Playwright. noracu starts it, because Playwright could do so only after
 * loading, which takes half as long as the browser's own start. The browser ends when its pipe closes, so it
 * does not outlive even a killed server.
 */
export class ChromiumProcess implements ConnectOverCDPTransport {
  onmessage?: (message: object) => void;
  onclose?: () => void;
  hasEnded = false;
  readonly #ended: Promise<void>;
  readonly #watched: Watched;
  #commands?: Duplex;
  #lifeline?: Duplex;

  constructor(program: string, switches: string[], env?: Record<string, string>) {
    // A group of its own keeps a terminal's Ctrl-C from it, and lets its helpers be ended with it.
    const child = spawn("/bin/sh", ["-c", WATCHED, program, "--remote-debugging-pipe", ...switches], {
      stdio: ["ignore", "ignore", "pipe", "pipe", "pipe", "pipe"],
      detached: true,
      env: { ...Deno.env.toObject(), ...env },
    });
    this.#watched = watchChild("chromium", child);
    this.#ended = this.#watched.ended.then(() => {
      this.hasEnded = true;
      if (child.pid) attempt(() => Deno.kill(-child.pid!, "SIGKILL"));
      setImmediate(() => this.onclose?.());
    });
    // A program that could not be run has no streams.
    const [, , , commands, answers, lifeline] = child.stdio as unknown as (Duplex | undefined)[];
    this.#commands = commands?.on("error", () => {});
    this.#lifeline = lifeline?.on("error", () => {});

    let unfinished = "";
    answers?.on("error", () => {}).setEncoding("utf8").on("data", (text: string) => {
      const messages = text.split("\0");
      messages[0] = unfinished + messages[0];
      unfinished = messages.pop()!;
      // Playwright expects the reactions to one message to run before the next arrives.
      for (const message of messages) setImmediate(() => this.onmessage?.(JSON.parse(message)));
    });
  }

  send(message: object): void {
    this.#commands?.write(`${JSON.stringify(message)}\0`);
  }

  close(): Promise<void> {
    // Not `end`, which would wait for a hung browser to read what is queued.
    for (const pipe of [this.#commands, this.#lifeline]) pipe?.destroy();
    return this.#ended;
  }

  /** Once it has ended: how, and the lines of stderr that are most likely to say why. */
  async exit(): Promise<Exit> {
    const { status, lastWords } = await this.#watched.exit();
    // Without a session bus, Chromium on Linux complains of it even when all is well.
    const lines = lastWords.filter((line) => !line.includes("dbus"));
    // A stack trace follows a fatal message.
    const fatal = lines.findIndex((line) => line.includes(":FATAL:"));
    return {
      status,
      lastWords: fatal < 0 ? lines.slice(-QUOTED_LINES) : lines.slice(fatal, fatal + QUOTED_LINES),
    };
  }
}
