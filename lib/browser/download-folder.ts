// The downloads folder, which holds what the browser downloads and what browser_save writes.
import { basename, dirname, join, resolve } from "node:path";
import { ToolError } from "../core/errors.ts";
import { privateFolder } from "../policy/home.ts";
import type { Settings } from "../policy/settings.ts";

/** File systems allow 255 bytes, and a character may take four. */
const LONGEST_STEM = 50;
const EXTENSION = /(?:\.tar)?\.[\p{L}\p{N}+_-]{1,24}$/iu;
const MOST_LISTED = 20;

/**
 * Has `write` make a file at a hidden path, then gives it a safe name that no other file has. So a file under its
 * real name is always whole. Returns its path.
 */
export async function keepFile(
  settings: Pick<Settings, "home">,
  suggested: string,
  write: (path: string) => Promise<void>,
  subfolder = "",
): Promise<string> {
  const folder = privateFolder(settings, "downloads", subfolder);
  const partial = join(folder, `.${crypto.randomUUID()}.part`);
  const { stem, extension } = safeName(suggested);
  try {
    await write(partial);
    await Deno.chmod(partial, 0o600);
    for (let copy = 1;; copy++) {
      const path = join(folder, `${stem}${copy > 1 ? `-${copy}` : ""}${extension}`);
      try {
        // Unlike a rename, a link never replaces a file.
        Deno.linkSync(partial, path);
        return path;
      } catch (error) {
        if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
      }
    }
  } finally {
    await Deno.remove(partial).catch(() => {});
  }
}

export function safeName(suggested: string): { stem: string; extension: string } {
  const name = suggested.normalize("NFC").trim();
  const extension = EXTENSION.exec(name)?.[0] ?? "";
  const stem = name.slice(0, name.length - extension.length).replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_")
    .replace(/^[\p{M}._-]+/u, "");
  return { stem: [...stem].slice(0, LONGEST_STEM).join("") || "download", extension };
}

/** The path of a file in the folder, from its name, its path, or the name that its server gave it. */
export function findFile(settings: Pick<Settings, "home">, named: string): string {
  const folder = privateFolder(settings, "downloads");
  const name = named.trim();
  if (dirname(resolve(folder, name)) !== resolve(folder)) {
    throw new ToolError("policy_denied", "download must name a file in noracu's downloads folder.");
  }
  // A link could lead anywhere, and is no file here.
  const files = [...Deno.readDirSync(folder)].filter(({ isFile, name }) => isFile && !name.startsWith("."))
    .map(({ name }) => name);
  const { stem, extension } = safeName(basename(name));
  const found = [basename(name), stem + extension].find((one) => files.includes(one));
  if (found) return join(folder, found);
  const changed = new Map(files.map((file) => [file, Number(Deno.statSync(join(folder, file)).mtime)]));
  const latest = files.sort((a, b) => changed.get(b)! - changed.get(a)!).slice(0, MOST_LISTED);
  throw new ToolError(
    "invalid_arguments",
    `download names no finished file. ${latest.length ? "These are the latest" : "There are none"}.`,
    { details: latest.map((file) => ({ parts: [file] })) },
  );
}
