import { join } from "node:path";
import type { Settings } from "./settings.ts";

/** A folder under `NORACU_HOME`, created if missing, that only this user can enter. */
export function privateFolder({ home }: Pick<Settings, "home">, ...names: string[]): string {
  const folder = join(home, ...names);
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // An older or hand-made folder may be open to others.
  for (const path of new Set([home, folder])) Deno.chmodSync(path, 0o700);
  return folder;
}
