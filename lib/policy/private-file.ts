import { attempt } from "../core/attempt.ts";
import { messageOf } from "../core/errors.ts";
import { SettingsError } from "./settings.ts";

/** Opens the file that `setting` names, with mode 0600. The function that it returns appends a line, and never throws. */
export function appendPrivately(setting: string, path: string): (line: string) => void {
  const file = open(setting, path);
  return (line) => {
    try {
      file.writeSync(new TextEncoder().encode(`${line}\n`));
    } catch (error) {
      // The call has already acted, so its reply must still go out.
      console.error("noracu: cannot write to %s: %s", setting, messageOf(error));
    }
  };
}

/** Deno ignores `O_NOFOLLOW`, so the file that was opened is compared with the directory entry. */
function open(setting: string, path: string): Deno.FsFile {
  try {
    const entry = attempt(() => Deno.lstatSync(path));
    if (entry && !entry.isFile) {
      throw new Error(entry.isSymlink ? "it is a symlink" : "it is not a regular file");
    }
    const file = Deno.openSync(path, { append: true, createNew: !entry, mode: 0o600 });
    if (entry && file.statSync().ino !== entry.ino) throw new Error("it was replaced while being opened");
    Deno.chmodSync(path, 0o600);
    return file;
  } catch (error) {
    // Another server made it in the same moment.
    if (error instanceof Deno.errors.AlreadyExists) return open(setting, path);
    throw new SettingsError(`${setting}: cannot use ${path}: ${messageOf(error)}`);
  }
}
