import { join } from "node:path";
import { ToolError } from "../core/errors.ts";
import type { Settings } from "./settings.ts";

const FILE_FAULTS: Record<string, string> = {
  EROFS: "its disk is read-only",
  ENOSPC: "its disk is full",
  EDQUOT: "its disk quota is used up",
  EACCES: "this user may not write there",
  EPERM: "this user may not change it",
  ENOTDIR: "a file stands where a folder should be",
  EEXIST: "a file stands where a folder should be",
  ELOOP: "its links form a loop",
  ENAMETOOLONG: "its path is too long",
};

/** A folder under `NORACU_HOME`, created if missing, that only this user can enter. */
export function privateFolder({ home }: Pick<Settings, "home">, ...names: string[]): string {
  const folder = join(home, ...names);
  try {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    // An older or hand-made folder may be open to others.
    for (const path of new Set([home, folder])) Deno.chmodSync(path, 0o700);
  } catch (cause) {
    throw homeUnusable(home, cause);
  }
  return folder;
}

/** `home_unusable` if the system refused a file under the home folder. Any other error is returned as it is. */
export function explainHomeFault(error: unknown, { home }: Pick<Settings, "home">): unknown {
  return faultOf(error) && (error as Error).message.includes(`'${home}/`) ? homeUnusable(home, error) : error;
}

function faultOf(error: unknown): string | undefined {
  return FILE_FAULTS[(error as NodeJS.ErrnoException | undefined)?.code ?? ""];
}

export function homeUnusable(
  home: string,
  cause: unknown,
  otherwise = "it cannot be made or written",
): ToolError {
  return new ToolError(
    "home_unusable",
    `noracu cannot keep its files in ${home}: ${faultOf(cause) ?? otherwise}. ` +
      "The person can mend that, or set NORACU_HOME to another folder.",
    { cause },
  );
}
