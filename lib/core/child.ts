// What a child process wrote to stderr, and how it ended.
import type { ChildProcess } from "node:child_process";
import { capped } from "./capped.ts";
import { within } from "./deadline.ts";
import { log } from "./log.ts";

export interface Exit {
  /** Such as "exited with code 1". noracu's own words. */
  status: string;
  /** Its last lines on stderr. They can quote whatever the process was given. */
  lastWords: string[];
}

export interface Watched {
  /** Resolves to the status as soon as the process has ended, or has failed to start. */
  ended: Promise<string>;
  /** Resolves a little later, when stderr has been read. */
  exit(): Promise<Exit>;
}

const KEPT_LINES = 100;
const LONGEST_LINE = 100_000;
/** A process that it started can keep stderr open for good. */
const DRAIN_MS = 500;

/** Both also go to the log, under `name`. */
export function watchChild(name: string, child: ChildProcess): Watched {
  const lines: string[] = [];
  const keep = (line: string) => {
    if (!line.trim()) return;
    log(name, line);
    if (lines.push(capped(line, 1_000)) > KEPT_LINES) lines.shift();
  };
  let unfinished = "";
  const finishLine = () => {
    keep(unfinished);
    unfinished = "";
  };
  const drained = new Promise((resolve) => {
    child.stderr?.setEncoding("utf8").on("error", resolve).on("end", resolve).on("data", (text: string) => {
      const parts = (unfinished + text).split("\n");
      unfinished = parts.pop()!;
      parts.forEach(keep);
      if (unfinished.length > LONGEST_LINE) finishLine();
    });
  }).then(finishLine);
  const ended = new Promise<string>((resolve) => {
    child.on(
      "exit",
      (code, signal) => resolve(signal ? `was killed by ${signal}` : `exited with code ${code}`),
    );
    child.on("error", ({ code }: Error & { code?: string }) => resolve(`could not be run (${code})`));
  });
  ended.then((status) => log(name, status));
  return {
    ended,
    async exit() {
      const status = await ended;
      await within(drained, DRAIN_MS, finishLine);
      return { status, lastWords: [...lines] };
    },
  };
}
