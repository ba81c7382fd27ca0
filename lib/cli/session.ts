import { readSettings } from "../policy/settings.ts";
import { stopSession } from "./session/client.ts";
import { SessionFolder } from "./session/folder.ts";
import { asAssignments } from "./session/protocol.ts";
import { UsageError } from "./usage.ts";

export async function session(words: string[]): Promise<number> {
  const [verb, name = ""] = words;
  if (verb === "list" && words.length === 1) return list();
  if (verb === "stop" && words.length === 2) return stop(name);
  // `call --session` starts its server with this.
  if (verb === "serve" && words.length === 2) return (await import("./session/server.ts")).serveSession(name);
  throw new UsageError("write noracu session list, or noracu session stop <name>");
}

function list(): number {
  const running = SessionFolder.running(readSettings());
  for (const folder of running) {
    const { pid, started, given = {} } = folder.info() ?? {};
    const columns = [folder.name, `pid ${pid}`, `since ${started}`, asAssignments(Object.entries(given))];
    console.log("%s", columns.join("\t").trimEnd());
  }
  if (!running.length) console.error("noracu: no session is running");
  return 0;
}

/** A session that has already ended is no failure, so that a script can always clean up. */
async function stop(name: string): Promise<number> {
  const folder = new SessionFolder(readSettings(), name);
  if (folder.isRunning()) await stopSession(folder);
  else console.error("noracu: session %s is not running", name);
  return 0;
}
