import { existsSync, readdirSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { ASSETS } from "./assets.ts";
import { readEmbedded } from "./embedded.ts";
import { APP, BINARY, HELPER, RUN_FLAGS, VERSION } from "./layout.ts";
import { Refusal } from "./command.ts";

/** Deno downloads the runtime that it compiles into, and could not. */
export class RuntimeUnavailable extends Refusal {}

/** Compiles the staged app to `dist/noracu`, which exists afterwards only if it is whole and runs. */
export async function buildBinary(): Promise<void> {
  await Deno.remove(BINARY).catch(() => {});
  try {
    await compile(BINARY);
    const { stdout } = await new Deno.Command(resolve(BINARY), { args: ["--version"] }).output();
    if (new TextDecoder().decode(stdout) !== `noracu ${VERSION}\n`) {
      throw new Refusal(
        "the compiled file does not run as noracu. If DENORT_BIN is set, it must name denort.",
      );
    }
  } catch (error) {
    await Deno.remove(BINARY).catch(() => {});
    throw error;
  }
}

/** Runs `deno compile`, and checks that the result holds every staged file. */
export async function compile(output: string, env: Record<string, string> = {}): Promise<void> {
  await Deno.mkdir(dirname(output), { recursive: true });
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    cwd: APP,
    env,
    args: [
      ...["compile", "--quiet", "--no-check", "--no-lock", "--config", "deno.json"],
      ...RUN_FLAGS,
      // The cache would be executable code under a fixed name in the shared temporary folder.
      "--no-code-cache",
      ...["--include", "assets", "--output", resolve(output), "main.js"],
    ],
  }).output();
  const said = new TextDecoder().decode(stderr).trim();
  if (!success && said.includes("Setting up base binary")) {
    throw new RuntimeUnavailable(
      "Deno's compile runtime (denort) cannot be fetched. `make package` does without it.",
      { cause: said },
    );
  }
  if (!success) throw new Error(`deno compile failed:\n${said}`);
  const missing = notEmbedded(output);
  if (missing.length) throw new Error(`${output} lacks ${missing.join(", ")}`);
}

/** The listed assets that were not staged, and the staged files that are not in `binary` byte for byte. */
export function notEmbedded(binary: string, app = APP): string[] {
  const { files } = readEmbedded(binary);
  const unstaged = Object.keys(ASSETS).filter((name) => name !== HELPER || Deno.build.os === "darwin")
    .map((name) => `assets/${name}`).filter((name) => !existsSync(join(app, name)));
  const staged = readdirSync(app, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map((entry) => relative(app, join(entry.parentPath, entry.name)))
    // Its imports and permissions go into the binary's metadata.
    .filter((name) => name !== "deno.json");
  return [
    ...unstaged,
    ...staged.filter((name) => !files.get(name)?.equals(Deno.readFileSync(join(app, name)))),
  ];
}
