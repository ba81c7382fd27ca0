import { AsyncLocalStorage } from "node:async_hooks";

const current = new AsyncLocalStorage<string>();

/** Where relative paths start. In a session it is the folder of the command that is being served. */
export function workingFolder(): string {
  return current.getStore() ?? Deno.cwd();
}

/** Not `chdir`, because commands from different folders can run at the same time. */
export function inFolder<T>(folder: string, work: () => T): T {
  return current.run(folder, work);
}
