import { delimiter, join } from "node:path";
import { attempt } from "../../core/attempt.ts";
import { type Check, ok, problem, warning } from "../../core/checks.ts";
import { type NamedSecret, readSecretsFile, secretsPath } from "../../policy/secrets-file.ts";
import { type Settings, SettingsError, toPath } from "../../policy/settings.ts";

/** Runs none of the file's commands, and shows none of its values. */
export async function checkSecrets(settings: Settings): Promise<Check[]> {
  const path = secretsPath(settings);
  let secrets: NamedSecret[];
  try {
    secrets = await readSecretsFile(path);
  } catch (error) {
    if (!(error instanceof SettingsError)) throw error;
    return [
      problem("secrets", error.message, "The server will not start until the file is mended or removed."),
    ];
  }
  if (!secrets.length) return [];
  return [
    ok("secrets", `${path} names ${secrets.map(({ name }) => name).join(", ")}`),
    ...secrets.flatMap(checkSource),
  ];
}

function checkSource({ name, source }: NamedSecret): Check[] {
  if ("command" in source && !isProgram(source.command[0]!)) {
    const fix = "Install it, or give its whole path. Each argument is an item of its own in the list.";
    return [problem(`secret ${name}`, "the program of its command is not found", fix)];
  }
  if ("env" in source && !Deno.env.get(source.env)) {
    return [
      warning(`secret ${name}`, `${source.env} is not set here`, "Set it in your client's entry for noracu."),
    ];
  }
  return [];
}

function isProgram(program: string): boolean {
  const folders = (Deno.env.get("PATH") ?? "").split(delimiter);
  const paths = program.includes("/") ? [toPath(program)] : folders.map((folder) => join(folder, program));
  return paths.some((path) => {
    const info = attempt(() => Deno.statSync(path));
    return info?.isFile && info.mode! & 0o111;
  });
}
