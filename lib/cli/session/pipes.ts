// Commands reach a session through named pipes. Deno grants a Unix socket only by its exact path, which a compiled
// binary cannot know, so a socket would take a grant to the whole network. A pipe's path also has no length limit.
import { attempt } from "../../core/attempt.ts";
import { linesOf } from "../../core/lines.ts";

/** Makes those that are missing. Another process may be making the same one. */
export function makePipes(...paths: string[]): void {
  const missing = () => paths.filter((path) => !attempt(() => Deno.lstatSync(path)));
  if (!missing().length) return;
  const { stderr } = new Deno.Command("mkfifo", {
    args: ["-m", "600", ...missing()],
    env: { PATH: `/usr/bin:/bin:${Deno.env.get("PATH")}` },
  }).outputSync();
  if (missing().length) throw new Error(new TextDecoder().decode(stderr).trim());
}

/** Opens both ends, which never blocks. While it is open, what is written is kept and no reader sees an end. */
export function holdPipe(path: string): Deno.FsFile {
  return Deno.openSync(path, { read: true, write: true });
}

/** Opening one end alone would block until another process opened the other. */
function openEnd(path: string, end: Deno.OpenOptions): Deno.FsFile {
  using _both = holdPipe(path);
  return Deno.openSync(path, end);
}

export function linesIn(pipe: Deno.FsFile): AsyncGenerator<string, void> {
  return linesOf(pipe.readable.pipeThrough(new TextDecoderStream()));
}

/** The two pipes of one command. */
export function pipePair(path: string): { requests: string; replies: string } {
  return { requests: `${path}.requests`, replies: `${path}.replies` };
}

export function removePair(path: string): void {
  for (const pipe of Object.values(pipePair(path))) attempt(() => Deno.removeSync(pipe));
}

/** JSON lines over two pipes. Each side learns of the other's end, however it came, as the end of its input. */
export class Channel<Sent, Received> implements Disposable {
  #lines: AsyncGenerator<string, void>;
  #output: Deno.FsFile;

  constructor(input: string, output: string) {
    this.#lines = linesIn(openEnd(input, { read: true }));
    this.#output = openEnd(output, { write: true });
  }

  /** A message to a side that has gone is dropped. */
  async send(message: Sent): Promise<void> {
    // Not the file's `writable`, which holds short writes back.
    let rest = new TextEncoder().encode(`${JSON.stringify(message)}\n`);
    while (rest.length) rest = rest.subarray(await this.#output.write(rest).catch(() => Infinity));
  }

  /** Undefined once the other side has gone. */
  async receive(): Promise<Received | undefined> {
    const { done, value } = await this.#lines.next();
    return done ? undefined : JSON.parse(value);
  }

  [Symbol.dispose](): void {
    this.#output.close();
    this.#lines.return().catch(() => {});
  }
}
