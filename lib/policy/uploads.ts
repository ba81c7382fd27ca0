import { isAbsolute, join, relative, sep } from "node:path";
import { attempt } from "../core/attempt.ts";
import { ToolError } from "../core/errors.ts";
import type { Approver } from "./approval.ts";
import { type Settings, toPath } from "./settings.ts";

export const MOST_UPLOADS = 10;
/** The folder in `downloads` for secrets that were saved unseen. */
export const SAVED_SECRETS = "secrets";

/** Where browsers keep cookies and passwords, wherever their profile is. */
const BROWSER_DATA =
  /\/(Library\/(Application Support\/(Google\/Chrome|Chromium|Microsoft Edge|BraveSoftware|Firefox)|Safari|Cookies|Containers\/com\.apple\.Safari)|\.config\/(google-chrome|chromium|microsoft-edge|BraveSoftware)|\.mozilla)[^/]*\//i;
/** What noracu keeps for people, as opposed to for itself. */
const SHAREABLE_FOLDERS = ["downloads", "screenshots"];

/** Resolves the paths to real files that may be sent to `destination`, asking the person about any that need it. */
export async function approveUploads(
  paths: string[],
  destination: string,
  { settings, approver }: { settings: Settings; approver?: Approver },
  signal: AbortSignal,
): Promise<string[]> {
  const files = paths.map(regularFile);
  if (files.some((file) => isNeverSent(file, settings))) {
    throw new ToolError("policy_denied", "browser profiles and noracu's own files are never uploaded.");
  }
  const folders = settings.uploadDirs.map(realOrSelf);
  const outside = files.filter((file) =>
    !folders.some((folder) => partsBelow(folder, file)?.every((part) => !part.startsWith(".")))
  );
  if (!outside.length) return files;

  if (!approver || settings.unattended) {
    throw new ToolError(
      "policy_denied",
      `paths[${
        files.indexOf(outside[0]!)
      }] is outside NORACU_UPLOAD_DIRS or has a dot-named part, and nobody can be asked. The person can move the file or set NORACU_UPLOAD_DIRS.`,
    );
  }
  if (!await approver.ask(`Upload to ${destination}?\n\n${outside.join("\n")}`, signal)) {
    throw new ToolError("not_approved", "the person did not approve the upload.");
  }
  // The answer took time, in which a link could have been put in a file's place.
  if (files.some((file, position) => regularFile(file, position) !== file)) {
    throw new ToolError("policy_denied", "a file was replaced while the person was being asked.");
  }
  return files;
}

function regularFile(path: string, position: number): string {
  try {
    const real = Deno.realPathSync(path.startsWith("file://") ? new URL(path) : toPath(path));
    if (Deno.statSync(real).isFile) return real;
  } catch (cause) {
    throw new ToolError("invalid_arguments", `paths[${position}] does not exist or cannot be read.`, {
      cause,
    });
  }
  throw new ToolError("invalid_arguments", `paths[${position}] is not a regular file.`);
}

function isNeverSent(file: string, { home }: Settings): boolean {
  // Mac disks ignore case, and a folder of noracu's may be a link to elsewhere.
  const isIn = (...names: string[]) =>
    partsBelow(realOrSelf(join(home, ...names)).toLowerCase(), file.toLowerCase()) !== undefined;
  if (
    BROWSER_DATA.test(file) || isIn("secrets.toml") || isIn("downloads", SAVED_SECRETS) ||
    ["browser-profile", "cdp-profiles", "temporary-profiles", "tokens"].some((name) => isIn(name))
  ) return true;
  return isIn() && !SHAREABLE_FOLDERS.some((name) => isIn(name));
}

function partsBelow(folder: string, file: string): string[] | undefined {
  const path = relative(folder, file);
  const parts = path.split(sep);
  return parts[0] === ".." || isAbsolute(path) ? undefined : parts;
}

function realOrSelf(path: string): string {
  return attempt(() => Deno.realPathSync(path)) ?? path;
}
