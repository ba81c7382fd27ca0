import { join } from "node:path";
import { poll, within } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import { readSettings } from "../../policy/settings.ts";
import { ownProgram } from "../own-path.ts";
import type { ToolCall } from "../run-calls.ts";
import { UsageError } from "../usage.ts";
import { SessionFolder } from "./folder.ts";
import { Channel, holdPipe, pipePair, removePair } from "./pipes.ts";
import { type Greeting, greetingOf, mismatch, type Request, type Response, STOP } from "./protocol.ts";

const ANSWER_MS = 30_000;

type Connection = Channel<Request, Greeting | Response>;

/** Runs the calls in the session's server, which is started if there is none. Resolves to the exit code. */
export async function callInSession(name: string, calls: ToolCall[]): Promise<number> {
  const settings = readSettings();
  const { channel, greeting } = await connect(new SessionFolder(settings, name));
  using _ = channel;
  const difference = mismatch(greeting, greetingOf(settings));
  if (difference) {
    throw new UsageError(`session ${name} ${difference}. Nothing was run. Match it, or name another session`);
  }
  await channel.send({ calls, folder: Deno.cwd() });
  for (let response; (response = await channel.receive() as Response | undefined);) {
    if ("exitCode" in response) return response.exitCode;
    console.log("%s", response.text);
  }
  console.log(
    `cancelled: session ${name} ended during the call, and its browser with it.\nunknown retry=unsafe`,
  );
  return 1;
}

export async function stopSession(folder: SessionFolder): Promise<void> {
  const server = folder.info()?.pid;
  using _ = post(folder, STOP);
  // A waiting command may start the next server at once.
  const hasEnded = () => Promise.resolve(!folder.isRunning() || folder.info()?.pid !== server || undefined);
  if (!await poll(hasEnded, { timeoutMs: ANSWER_MS, everyMs: 10 })) throw noAnswer(folder);
}

async function connect(folder: SessionFolder): Promise<{ channel: Connection; greeting: Greeting }> {
  const deadline = performance.now() + ANSWER_MS;
  while (performance.now() < deadline) {
    const id = crypto.randomUUID();
    const path = join(folder.path, id);
    const { requests, replies } = pipePair(path);
    try {
      folder.prepare(requests, replies);
      // Until the server has opened its end, the replies would read as ended.
      using _replies = holdPipe(replies);
      const channel: Connection = new Channel(replies, requests);
      if (!folder.isRunning()) await startServer(folder, deadline);
      const server = folder.info()?.pid;
      using _inbox = post(folder, id);
      const greeted = channel.receive() as Promise<Greeting>;
      // A server that was already ending never answers, and the next round starts another.
      while (folder.isRunning() && performance.now() < deadline) {
        const greeting = await within(greeted, 50, () => undefined);
        if (greeting) return { channel, greeting };
        if (folder.info()?.pid !== server) break;
      }
      channel[Symbol.dispose]();
    } finally {
      removePair(path);
    }
  }
  throw noAnswer(folder);
}

/** The pipe buffers the line for the server while the returned file is open. It is short enough to be written in one piece. */
function post(folder: SessionFolder, line: string): Disposable {
  const inbox = folder.openInbox();
  inbox.writeSync(new TextEncoder().encode(`${line}\n`));
  return inbox;
}

/** Commands that race each start a server. One takes the lock, and the others exit with code 0. */
async function startServer(folder: SessionFolder, deadline: number): Promise<void> {
  // An agent may believe that it is joining a session which has ended.
  console.error("noracu: starting session %s, with no pages or indexes yet", folder.name);
  const server = new Deno.Command(ownProgram(), {
    args: ["session", "serve", folder.name],
    // It must hold none of the command's output open, and outlive the command's process group.
    stdin: "null",
    stdout: "null",
    stderr: "piped",
    detached: true,
  }).spawn();
  const ending = server.output();
  while (!folder.isRunning() && performance.now() < deadline) {
    const ended = await within(ending, 5, () => undefined);
    if (ended?.success) break;
    if (!ended) continue;
    const said = new TextDecoder().decode(ended.stderr).trim().replace(/^noracu: /, "");
    if (ended.code === 2) throw new UsageError(said);
    throw new ToolError("internal_error", `the session's server ended with code ${ended.code}. ${said}`);
  }
}

function noAnswer(folder: SessionFolder): ToolError {
  const pid = folder.isRunning() && folder.info()?.pid;
  const advice = pid ? `If it is hung, end it with kill -9 ${pid}.` : "NORACU_LOG records why.";
  return new ToolError(
    "timeout",
    `session ${folder.name} did not answer in ${ANSWER_MS / 1000} s. ${advice}`,
  );
}
