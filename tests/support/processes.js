import assert from "node:assert/strict";
import { poll } from "../../lib/core/deadline.ts";

/** The live processes whose command line holds `text`. */
export async function processesWith(text) {
  const { stdout } = await new Deno.Command("ps", { args: ["axww", "-o", "pid=,command="] }).output();
  return new TextDecoder().decode(stdout).split("\n").filter((line) => line.includes(text))
    .map((line) => ({ pid: parseInt(line), command: line }));
}

export async function assertEventually(test, what) {
  assert(
    await poll(async () => await test() || undefined, { timeoutMs: 20_000, everyMs: 50 }),
    `never happened: ${what}`,
  );
}

export async function residentMegabytes(pid) {
  const { stdout } = await new Deno.Command("ps", { args: ["-o", "rss=", "-p", String(pid)] }).output();
  return parseInt(new TextDecoder().decode(stdout)) / 1024;
}
