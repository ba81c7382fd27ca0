import { accessSync, constants } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../core/attempt.ts";
import type { Settings } from "../../policy/settings.ts";
import { shellWord } from "../../core/shell-word.ts";
import { type Check, ok, problem, warning } from "../../core/checks.ts";

export function checkFiles(settings: Settings): Check[] {
  return [
    checkHome(settings.home),
    ...checkStopFile(settings),
    ...checkTrace(settings),
    ...checkModel(settings),
  ];
}

function checkHome(home: string): Check {
  const name = "home folder";
  const elsewhere = "Set NORACU_HOME to a folder of your own.";
  const found = infoOf(home);
  if (!found) {
    let parent = dirname(home);
    while (!infoOf(parent)) parent = dirname(parent);
    if (isWritableFolder(parent)) return ok(name, `${home} will be made on first use`);
    return problem(name, `${home} cannot be made inside ${parent}`, elsewhere);
  }
  if (!found.isDirectory) return problem(name, `${home} is not a folder`, elsewhere);
  if (found.uid !== Deno.uid()) {
    return problem(
      name,
      `${home} belongs to another user`,
      "If noracu made it under sudo, chown it. Otherwise choose another NORACU_HOME.",
    );
  }
  const inside = isWritableFolder(home)
    ? [...Deno.readDirSync(home)].filter((entry) => entry.isDirectory)
    : [];
  const open = [home, ...inside.map((entry) => join(home, entry.name))]
    .filter((folder) => (infoOf(folder)!.mode! & 0o777) !== 0o700).sort();
  if (!open.length) return ok(name, `${home} is private`);
  return warning(
    name,
    `sign-ins and tokens are kept here, but the mode is not 0700 on ${open.join(", ")}`,
    `chmod 700 ${open.map(shellWord).join(" ")}`,
  );
}

function checkStopFile({ stopFile }: Settings): Check[] {
  if (!infoOf(stopFile, Deno.lstatSync)) return [];
  return [warning("stop file", `no input is sent while ${stopFile} exists`, `rm ${shellWord(stopFile)}`)];
}

function checkTrace({ trace }: Settings): Check[] {
  if (!trace) return [];
  const found = infoOf(trace, Deno.lstatSync);
  if (found ? found.isFile && allows(trace, constants.W_OK) : isWritableFolder(dirname(trace))) return [];
  const fix = "Set NORACU_TRACE to a plain file, in a folder that you can write to.";
  return [problem("trace", `the server will not start, since it cannot use ${trace}`, fix)];
}

function checkModel({ ocrModel }: Settings): Check[] {
  if (!ocrModel || infoOf(ocrModel)?.isFile && allows(ocrModel, constants.R_OK)) return [];
  const fix = "Set NORACU_OCR_MODEL to a .traineddata file, or unset it for English.";
  return [problem("OCR model", `${ocrModel} cannot be read`, fix)];
}

function isWritableFolder(path: string): boolean {
  return infoOf(path)?.isDirectory === true && allows(path, constants.R_OK | constants.W_OK | constants.X_OK);
}

function allows(path: string, access: number): boolean {
  return attempt(() => (accessSync(path, access), true)) ?? false;
}

function infoOf(path: string, stat = Deno.statSync): Deno.FileInfo | undefined {
  return attempt(() => stat(path));
}
