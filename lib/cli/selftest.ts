import { Delivery } from "../core/delivery.ts";
import { messageOf, ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import { VERSION } from "../core/version.ts";
import { Desktop } from "../desktop/desktop.ts";
import type { Launchers } from "../desktop/native/processes.ts";
import { lastWordsOf } from "../desktop/native/worker.ts";
import { Skipped, type Trial } from "../desktop/trials.ts";
import { macTrials } from "../mac/selftest.ts";
import { phoneTrials } from "../phone/selftest.ts";
import { requireAllowed, requireNotStopped } from "../policy/gate.ts";
import { Secrets } from "../policy/secrets.ts";
import { readSettings } from "../policy/settings.ts";
import { openLog } from "../view/log-file.ts";
import { UsageError } from "./usage.ts";

/**
 * Prints a line for each trial, and the last words of a worker that died or hung. The trials name no window, file or
 * clipboard content, so that they can go into a bug report.
 */
export async function selftest(words: string[], launchers?: Launchers): Promise<number> {
  if (words.length) throw new UsageError("selftest takes no arguments");
  if (!launchers && Deno.build.os !== "darwin") throw new UsageError("selftest needs macOS 14 or later");
  const settings = readSettings();
  if (settings.log) openLog(settings.log, new Secrets());
  const desktop = new Desktop(settings, launchers);
  const call: Call = {
    signal: new AbortController().signal,
    maxChars: 0,
    progress() {},
    delivery: new Delivery(() => {
      requireAllowed("input", settings);
      requireNotStopped(settings);
    }),
  };
  console.log(
    `noracu ${VERSION} on ${Deno.build.target}. Leave the keyboard and pointer alone until it ends.`,
  );
  const counts = { pass: 0, FAIL: 0, skip: 0 };
  try {
    for (
      const trial of [
        ...macTrials(desktop, call, () => new Desktop(settings, launchers)),
        ...phoneTrials(desktop, call),
      ]
    ) {
      counts[await run(trial)]++;
    }
  } finally {
    await desktop.close();
  }
  console.log(`${counts.pass} passed, ${counts.FAIL} failed, ${counts.skip} skipped`);
  return counts.FAIL ? 1 : 0;
}

async function run([name, trial]: Trial): Promise<"pass" | "FAIL" | "skip"> {
  const started = performance.now();
  const [verdict, detail] = await trial().then(
    (detail) => ["pass", detail] as const,
    (error) => [error instanceof Skipped ? "skip" : "FAIL", explain(error)] as const,
  );
  const ms = String(Math.round(performance.now() - started)).padStart(6);
  console.log("%s", `${verdict} ${ms} ms  ${name}${detail ? `: ${detail}` : ""}`);
  return verdict;
}

function explain(error: unknown): string {
  if (!(error instanceof ToolError)) return messageOf(error);
  const native = error.code === "internal_error" ? error.details.flatMap(({ parts }) => parts) : [];
  return [[`${error.code}: ${error.message}`, ...native].join(" "), ...lastWordsOf(error)].join("\n    ");
}
