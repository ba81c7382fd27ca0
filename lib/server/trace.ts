import { constants, fchmodSync, fstatSync, openSync, writeSync } from "node:fs";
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
      writeSync(file, `${JSON.stringify(entry)}\n`);
    } catch (error) {
      // The call has already acted, so its reply must still go out.
      console.error(`noracu: cannot write the trace: ${messageOf(error)}`);
    }
  };
}

function openPrivately(path: string): number {
  const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = constants;
  try {
    const file = openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
    if (!fstatSync(file).isFile()) throw new Error("it is not a regular file");
    fchmodSync(file, 0o600);
    return file;
  } catch (error) {
    const isLink = (error as { code?: string }).code === "ELOOP";
    throw new SettingsError(
      `NORACU_TRACE: cannot use ${path}: ${isLink ? "it is a symlink" : messageOf(error)}`,
    );
  }
}
