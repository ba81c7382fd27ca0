import type { Exit } from "../../core/child.ts";
import { within } from "../../core/deadline.ts";
import { encodeLine, type FailureCode, type Operations, type WireReply } from "./wire.ts";

/** A running worker, as far as supervising it goes. */
export interface WorkerProcess {
  write(line: string): Promise<void>;
  /** Ends when the process does. */
  lines: AsyncIterable<string>;
  /** Closes its input, which lets it finish the request in hand and exit. */
  end(): void;
  kill(): void;
  /** Resolves once it has ended. */
  exit(): Promise<Exit>;
}

export type Launcher = () => Promise<WorkerProcess>;

/** `hung` and `died` leave it unknown how much of the request was done. The message may quote an app. */
export class NativeError extends Error {
  constructor(
    readonly code: FailureCode | "hung" | "died",
    message: string,
    readonly lastWords: string[] = [],
  ) {
    super(message);
  }
}

/**
 * What the worker behind a failure last wrote to stderr. A framework's message can quote what it was given, so this
 * is for the person's terminal and never for a reply.
 */
export function lastWordsOf(error: unknown): string[] {
  if (error instanceof NativeError) return error.lastWords.slice(-QUOTED_LINES);
  return error instanceof Error ? lastWordsOf(error.cause) : [];
}

interface Running {
  process: WorkerProcess;
  replies: AsyncIterator<string>;
}

const USUAL_TIMEOUT_MS = 10_000;
const LAST_REQUEST_MS = 3_000;
const EXIT_MS = 2_000;
const QUOTED_LINES = 12;

/** One long-lived worker. It starts on first use, and anew after it hangs or dies. Nothing is ever resent. */
export class NativeWorker<Protocol extends Operations<Protocol>> {
  #running?: Running;
  #turn: Promise<unknown> = Promise.resolve();
  #lastId = 0;
  #closed = false;

  constructor(private readonly launch: Launcher) {}

  /** Requests run one at a time, and the timeout counts from this one's turn. */
  request<Op extends keyof Protocol & string>(
    op: Op,
    args: Protocol[Op]["args"],
    timeoutMs = USUAL_TIMEOUT_MS,
  ): Promise<Protocol[Op]["result"]> {
    return this.#inTurn(() => this.#exchange(op, args, timeoutMs));
  }

  /** Ends the process once it is idle. The next request starts a fresh one. */
  retire(): Promise<void> {
    return this.#inTurn(() => {
      this.#running?.process.end();
      this.#running = undefined;
    });
  }

  /** Lets a gesture in hand finish, so that no button stays down. */
  async close(): Promise<void> {
    this.#closed = true;
    await within(this.retire(), LAST_REQUEST_MS, () => this.#running?.process.end());
  }

  #inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }

  async #exchange(op: string, args: unknown, timeoutMs: number): Promise<unknown> {
    if (this.#closed) throw new NativeError("died", "the server is closing");
    const running = this.#running ??= await this.#start();
    const id = ++this.#lastId;
    let reply: WireReply;
    try {
      reply = await within(answerTo(running, encodeLine({ id, op, args }), id), timeoutMs, () => {
        throw new NativeError("hung", `${op} got no answer in ${timeoutMs} ms`);
      });
    } catch (error) {
      this.#running = undefined;
      // One that has closed its output is about to end, and a kill would hide how.
      if (!(error instanceof NativeError)) await within(running.process.exit(), EXIT_MS, () => {});
      running.process.kill();
      const exit = await within(running.process.exit(), EXIT_MS, () => undefined);
      throw error instanceof NativeError
        ? new NativeError(error.code, error.message, exit?.lastWords)
        : new NativeError("died", `the worker ${exit?.status ?? "ended"} during ${op}`, exit?.lastWords);
    }
    if (reply.error) throw new NativeError(reply.error.code, reply.error.message);
    return reply.result;
  }

  async #start(): Promise<Running> {
    const process = await this.launch();
    const lines = process.lines[Symbol.asyncIterator]();
    // Reading one line ahead notices a worker that dies while idle, so that no request is lost on it.
    const readAhead = () =>
      lines.next().catch(() => ({ done: true, value: undefined } as const)).then((line) => {
        if (line.done && this.#running?.process === process) this.#running = undefined;
        return line;
      });
    let ahead = readAhead();
    const next = async () => {
      const line = await ahead;
      if (!line.done) ahead = readAhead();
      return line;
    };
    return { process, replies: { next } };
  }
}

async function answerTo({ process, replies }: Running, request: string, id: number): Promise<WireReply> {
  await process.write(request);
  while (true) {
    const { done, value } = await replies.next();
    if (done) throw new Error("no more output");
    // System frameworks sometimes print their own lines.
    const reply = value.startsWith("{") ? JSON.parse(value) as WireReply : undefined;
    if (reply?.id === id) return reply;
  }
}
