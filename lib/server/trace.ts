import { lstatSync } from "node:fs";
import { messageOf } from "../core/errors.ts";
import { SettingsError } from "../policy/settings.ts";

export interface TracedCall {
  tool: string;
  /** The arguments that the tool declares. Any other name is the caller's text, and is not written. */
  declared: string[];
  args: unknown;
  ms: number;
  code?: string;
}

export type Trace = (call: TracedCall) => void;

/** Appends one JSON line a call. It holds the names and sizes of arguments, never their text. */
export function openTrace(path: string): Trace {
  const file = openPrivately(path);
  return ({ tool, declared, args, ms, code }) => {
    const sizes = Object.entries(args ?? {}).filter(([name]) => declared.includes(name))
      .map(([name, value]) => [name, (typeof value === "string" ? value : JSON.stringify(value)).length]);
    const entry = {
      ts: new Date().toISOString(),
      tool,
      args: Object.fromEntries(sizes),
      ms: Math.round(ms),
      error: code !== undefined,
      code: code ?? null,
    };
    try {
      file.writeSync(new TextEncoder().encode(`${JSON.stringify(entry)}\n`));
    } catch (error) {
      // The call has already acted, so its reply must still go out.
      console.error(`noracu: cannot write the trace: ${messageOf(error)}`);
    }
  };
}

/** Deno ignores `O_NOFOLLOW`, so the file that was opened is compared with the directory entry. */
function openPrivately(path: string): Deno.FsFile {
  try {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (entry && !entry.isFile()) {
      throw new Error(entry.isSymbolicLink() ? "it is a symlink" : "it is not a regular file");
    }
    const file = Deno.openSync(path, { append: true, createNew: !entry, mode: 0o600 });
    if (entry && file.statSync().ino !== entry.ino) throw new Error("it was replaced while being opened");
    Deno.chmodSync(path, 0o600);
    return file;
  } catch (error) {
    throw new SettingsError(`NORACU_TRACE: cannot use ${path}: ${messageOf(error)}`);
  }
}
