import { extname, join } from "node:path";
import { privateFolder } from "../policy/home.ts";
import type { Settings } from "../policy/settings.ts";

const LONGEST_STEM = 60;

/** Creates an empty file under `downloads` with a safe name that no other file has, and returns its path. */
export function reserveDownload(settings: Settings, suggested: string): string {
  const safe = suggested.normalize("NFC").replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_").replace(/^[._-]+/, "");
  const extension = extname(safe).slice(0, 12);
  const stem = [...safe.slice(0, safe.length - extname(safe).length)].slice(0, LONGEST_STEM).join("") ||
    "download";
  const folder = privateFolder(settings, "downloads");
  for (let copy = 1;; copy++) {
    const path = join(folder, `${stem}${copy > 1 ? `-${copy}` : ""}${extension}`);
    try {
      Deno.writeTextFileSync(path, "", { createNew: true, mode: 0o600 });
      return path;
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
}
