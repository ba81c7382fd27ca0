import { spawn } from "node:child_process";
import type { Duplex } from "node:stream";
import type { ConnectOverCDPTransport } from "playwright-core";
import { within } from "../../core/deadline.ts";

/** Chromium writes its cookies out as it closes, and a hung one must not hold the profile for good. */
const CLOSING_MS = 10_000;
const KEPT_OF_ERRORS = 20_000;

/**
 * A running Chromium, as a transport for Playwright. noracu starts it, because Playwright could do so only after
 * loading, which takes half as long as the browser's own start. The browser ends when its pipe closes, so it
 * cannot outlive even a killed server.
 */
export class ChromiumProcess implements ConnectOverCDPTransport {
  onmessage?: (message: object) => void;
  onclose?: () => void;
  /** The end of what it has written to stderr. */
  complaints = "";
  readonly ended: Promise<void>;
  #commands?: Duplex;
  #group?: number;

  constructor(program: string, switches: string[]) {
    // A group of its own keeps a terminal's Ctrl-C from it, and lets its helpers be ended with it.
    const child = spawn(program, ["--remote-debugging-pipe", ...switches], {
      stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
      detached: true,
    });
    const complain = (text: string) => this.complaints = (this.complaints + text).slice(-KEPT_OF_ERRORS);
    this.ended = new Promise<void>((resolve) => {
      child.on("exit", () => resolve()).on("error", ({ message }) => resolve(void complain(message)));
    }).then(() => {
      this.#kill();
      setImmediate(() => this.onclose?.());
    });
    // A program that could not be run has no streams.
    const [, , errors, commands, answers] = child.stdio as unknown as (Duplex | undefined)[];
    this.#group = child.pid;
    this.#commands = commands?.on("error", () => {});
    errors?.setEncoding("utf8").on("data", complain);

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

  async close(): Promise<void> {
    this.#commands?.end();
    await within(this.ended, CLOSING_MS, () => this.#kill());
    await this.ended;
  }

  #kill(): void {
    try {
      if (this.#group) Deno.kill(-this.#group, "SIGKILL");
    } catch {
      // Nothing of it is left.
    }
    this.#group = undefined;
  }
}
