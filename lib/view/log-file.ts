import { capped } from "../core/capped.ts";
import { log, sendLogTo } from "../core/log.ts";
import { VERSION } from "../core/version.ts";
import { appendPrivately } from "../policy/private-file.ts";
import type { Secrets } from "../policy/secrets.ts";
import { visibleText } from "./escape.ts";

const LONGEST_ENTRY = 20_000;

/** Sends `log` to a file. An entry's later lines are indented, so that quoted text cannot pass for an entry. */
export function openLog(path: string, secrets: Secrets): void {
  const append = appendPrivately("NORACU_LOG", path);
  sendLogTo((entry) => {
    // Twice, because an invisible character may be part of a secret, or put into it to disguise it.
    const text = capped(secrets.redactStrictly(visibleText(secrets.redact(entry))), LONGEST_ENTRY);
    append(`${new Date().toISOString()} [${Deno.pid}] ${text.trimEnd().replace(/\r\n?|\n/g, "\n  ")}`);
  });
  log(`noracu ${VERSION} on ${Deno.build.target}, Deno ${Deno.version.deno}`);
  addEventListener("unhandledrejection", ({ reason }) => log("unhandled rejection", reason));
  addEventListener("error", ({ error }) => log("uncaught error", error));
}
