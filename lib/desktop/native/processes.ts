import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { assetPath } from "../../core/assets.ts";
import { watchChild } from "../../core/child.ts";
import { ToolError } from "../../core/errors.ts";
import { linesOf } from "../../core/lines.ts";
import { privateFolder } from "../../policy/home.ts";
import type { Settings } from "../../policy/settings.ts";
import type { Launcher, WorkerProcess } from "./worker.ts";

/** How to start the two workers. A rig supplies its own. */
export interface Launchers {
  engine: Launcher;
  helper: Launcher;
}

export function systemLaunchers(settings: Pick<Settings, "home">): Launchers {
  const unpack = async (name: string) => {
    if (Deno.build.os !== "darwin") {
      throw new ToolError("unsupported_platform", "Mac and iPhone tools need macOS 14 or later.");
    }
    const bytes = await Deno.readFile(assetPath(name)).catch((cause) => {
      throw new ToolError("unsupported_platform", `this build lacks ${name}. Build it on a Mac.`, { cause });
    });
    return install(privateFolder(settings, "native"), name, bytes);
  };
  return {
    engine: async () =>
      spawnWorker("/usr/bin/osascript", ["-l", "JavaScript", await unpack("noracu-engine.js")]),
    helper: async () => spawnWorker(await unpack("noracu-helper"), []),
  };
}

/**
 * Puts embedded code where the system can run it. Signed code that is overwritten in place crashes until the
 * next reboot, so a new file is written, checked and renamed.
 */
export async function install(folder: string, name: string, bytes: Uint8Array): Promise<string> {
  const hash = sha256(bytes);
  const path = join(folder, name.replace(/(\.js)?$/, `-${hash.slice(0, 12)}$1`));
  if (await isIntact(path, hash)) return path;
  const fresh = `${path}.${crypto.randomUUID()}`;
  try {
    await Deno.writeFile(fresh, bytes, { createNew: true, mode: 0o700 });
    if (!await isIntact(fresh, hash)) throw new Error(`${fresh} was not written whole`);
    await Deno.rename(fresh, path);
  } catch (error) {
    await Deno.remove(fresh).catch(() => {});
    throw error;
  }
  return path;
}

async function isIntact(path: string, hash: string): Promise<boolean> {
  const file = await Deno.lstat(path).catch(() => undefined);
  return file?.isFile === true && (file.mode! & 0o777) === 0o700 &&
    sha256(await Deno.readFile(path)) === hash;
}

function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** The worker exits when its input closes, so it cannot outlive a server that was killed. */
export function spawnWorker(program: string, args: string[]): WorkerProcess {
  const child = spawn(program, args);
  const { exit } = watchChild(basename(program), child);
  child.on("error", () => child.stdout.destroy());
  child.stdin.on("error", () => {});
  return {
    lines: linesOf(child.stdout.setEncoding("utf8")),
    write: (line) =>
      new Promise((resolve, reject) => child.stdin.write(line, (error) => error ? reject(error) : resolve())),
    end: () => void child.stdin.end(),
    kill: () => void child.kill("SIGKILL"),
    exit,
  };
}
