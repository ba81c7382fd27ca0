import { join } from "node:path";
import { log } from "../../core/log.ts";
import { inFolder } from "../../core/working-folder.ts";
import { readSettings, type Settings } from "../../policy/settings.ts";
import type { Dispatcher } from "../../server/dispatcher.ts";
import { withDispatcher } from "../layers.ts";
import { runCalls } from "../run-calls.ts";
import { SessionFolder } from "./folder.ts";
import { Channel, linesIn, pipePair, removePair } from "./pipes.ts";
import { type Greeting, greetingOf, type Request, type Response, STOP } from "./protocol.ts";

const IDLE_MS = 30 * 60_000;
/** Each holds one of Deno's 32 threads for file reads. Later commands wait their turn. */
const MOST_COMMANDS = 16;

/** Serves a session's commands until it is stopped or left idle. Returns at once if it already has a server. */
export async function serveSession(name: string, idleMs = IDLE_MS): Promise<number> {
  const settings = readSettings();
  const greeting = greetingOf(settings);
  const folder = new SessionFolder(settings, name);
  folder.prepare();
  // The lock is taken last, so that a server which cannot start is never taken for running. It is never released:
  // the next server must not start before this one's browser has gone.
  await withDispatcher(async (dispatcher) => {
    if (!await folder.claim({ pid: Deno.pid, started: new Date().toISOString(), given: greeting.given })) {
      return;
    }
    // The first command's folder may be removed or unmounted while the session lasts.
    Deno.chdir("/");
    const stopping = new AbortController();
    const serve = (id: string) =>
      serveCommand(join(folder.path, id), { dispatcher, settings, greeting }, stopping.signal)
        .catch((error) => log("a session's command failed", error));
    log(`session ${name} ends`, await listen(folder.openInbox(), serve, idleMs));
    stopping.abort();
  });
  return 0;
}

function listen(inbox: Deno.FsFile, serve: (id: string) => Promise<void>, idleMs: number): Promise<string> {
  const { promise: ended, resolve: end, reject } = Promise.withResolvers<string>();
  const waiting: string[] = [];
  let serving = 0;
  let idleTimer: ReturnType<typeof setTimeout> | undefined;

  function advance(): void {
    clearTimeout(idleTimer);
    while (waiting.length && serving < MOST_COMMANDS) {
      serving++;
      serve(waiting.shift()!).then(() => {
        serving--;
        advance();
      });
    }
    if (!serving) idleTimer = setTimeout(stop, idleMs, "idle");
  }
  let isOpen = true;
  function stop(reason: string): void {
    isOpen = false;
    waiting.length = 0;
    end(reason);
  }
  async function read(): Promise<void> {
    for await (const line of linesIn(inbox)) {
      if (line === STOP) stop("stopped");
      else if (isOpen && /^[\w-]+$/.test(line)) {
        waiting.push(line);
        advance();
      }
    }
  }
  advance();
  read().catch(reject);
  return ended;
}

async function serveCommand(
  path: string,
  { dispatcher, settings, greeting }: { dispatcher: Dispatcher; settings: Settings; greeting: Greeting },
  stopping: AbortSignal,
): Promise<void> {
  const { requests, replies } = pipePair(path);
  using channel = new Channel<Greeting | Response, Request>(requests, replies);
  removePair(path);
  await channel.send(greeting);
  const request = await channel.receive();
  if (!request) return;

  // A command sends nothing more, so the next thing to arrive is its end.
  const gone = new AbortController();
  channel.receive().finally(() => gone.abort());
  const signal = AbortSignal.any([gone.signal, stopping]);
  const print = (text: string) => channel.send({ text });
  const exitCode = await inFolder(
    request.folder,
    () => runCalls(request.calls, { dispatcher, settings, print, signal }),
  );
  await channel.send({ exitCode });
}
