import process from "node:process";
import { attempt } from "./attempt.ts";

/** Whether a process of this user has that id. */
export function isAlive(pid: number): boolean {
  return pid > 0 && attempt(() => process.kill(pid, 0)) === true;
}
