import { join } from "node:path";
import { attempt } from "../../core/attempt.ts";
import { sleep } from "../../core/deadline.ts";
import { homeUnusable, privateFolder } from "../../policy/home.ts";
import type { Settings } from "../../policy/settings.ts";
import { UsageError } from "../usage.ts";
import { holdPipe, makePipes } from "./pipes.ts";

const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]{0,59}$/u;

/** What `session list` shows of a server. */
export interface ServerInfo {
  pid: number;
  started: string;
  /** The variables that it was started with. */
  given: Record<string, string>;
}

/**
 * `sessions/<name>` in the home folder. A server runs exactly while it holds the lock there. The kernel releases that
 * however the server ends, so nothing that it leaves behind is mistaken for it.
 */
export class SessionFolder {
  readonly path: string;
  #lock: string;

  constructor(private readonly settings: Pick<Settings, "home">, readonly name: string) {
    if (!NAME.test(name)) {
      throw new UsageError("a session's name is up to 60 letters, digits, and _ . or - after the first");
    }
    this.path = join(settings.home, "sessions", name);
    this.#lock = join(this.path, "lock");
  }

  static running(settings: Pick<Settings, "home">): SessionFolder[] {
    const entries = attempt(() => [...Deno.readDirSync(join(settings.home, "sessions"))]) ?? [];
    return entries.map(({ name }) => name).filter((name) => NAME.test(name)).sort()
      .map((name) => new SessionFolder(settings, name)).filter((folder) => folder.isRunning());
  }

  /** Makes the folder, and the named pipes at `paths` in it. */
  prepare(...paths: string[]): void {
    privateFolder(this.settings, "sessions");
    privateFolder(this.settings, "sessions", this.name);
    try {
      makePipes(join(this.path, "inbox"), ...paths);
    } catch (cause) {
      throw homeUnusable(this.settings.home, cause, "a named pipe cannot be made there");
    }
  }

  /** The pipe that the server listens on. A line there is `stop`, or the name of a command's own pipes. */
  openInbox(): Deno.FsFile {
    return holdPipe(join(this.path, "inbox"));
  }

  isRunning(): boolean {
    // Not `using`: the minifier inlines a variable that is read only once, and its disposal is lost.
    const file = attempt(() => Deno.openSync(this.#lock));
    if (!file) return false;
    // Shared, so that two who ask do not take each other for a server.
    const isFree = file.tryLockSync(false);
    file.close();
    return !isFree;
  }

  /** Takes the lock until the file is closed or the process ends. Undefined if another server has it. */
  async claim(info: ServerInfo): Promise<Deno.FsFile | undefined> {
    const file = Deno.openSync(this.#lock, { write: true, create: true, mode: 0o600 });
    while (!file.tryLockSync(true)) {
      if (this.isRunning()) return void file.close();
      await sleep(2);
    }
    file.truncateSync();
    file.writeSync(new TextEncoder().encode(JSON.stringify(info)));
    return file;
  }

  info(): ServerInfo | undefined {
    return attempt(() => JSON.parse(Deno.readTextFileSync(this.#lock)));
  }
}
