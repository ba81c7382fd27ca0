import { appendPrivately } from "../policy/private-file.ts";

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
  const append = appendPrivately("NORACU_TRACE", path);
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
    append(JSON.stringify(entry));
  };
}
