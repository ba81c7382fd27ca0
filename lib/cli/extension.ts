import { parseArgs } from "node:util";
import { serveTokens } from "../browser/bridge/host.ts";
import { APPLICATIONS, installSafariApp, SetUpError } from "../browser/bridge/safari-app.ts";
import {
  chromeStep,
  hostManifests,
  registerHost,
  SAFARI_STEP,
  writeExtension,
} from "../browser/bridge/set-up.ts";
import { attempt } from "../core/attempt.ts";
import { CHROME_ORIGIN } from "../extension/identity.ts";
import { readSettings, toPath } from "../policy/settings.ts";
import { ownCommand } from "./own-path.ts";
import { UsageError } from "./usage.ts";

const OPTIONS = { output: { type: "string" }, identity: { type: "string" } } as const;
const USAGE =
  "write noracu extension install chrome, or noracu extension install safari [--output <folder>] [--identity <name>]";

export async function extension([verb, ...args]: string[]): Promise<number> {
  if (verb === "host") {
    // Chrome names the extension that asks.
    if (args[0] !== `${CHROME_ORIGIN}/`) {
      throw new UsageError("extension host serves only the noracu extension");
    }
    // The browser's environment may hold any setting, and only this one matters here.
    await serveTokens(readSettings({ NORACU_HOME: Deno.env.get("NORACU_HOME") ?? "" }));
    return 0;
  }
  const { values = {}, positionals = [] } =
    attempt(() => parseArgs({ args, options: OPTIONS, allowPositionals: true })) ?? {};
  const browser = verb === "install" && positionals.join(" ").toLowerCase();
  if (browser !== "safari" && (browser !== "chrome" || Object.keys(values).length)) {
    throw new UsageError(USAGE);
  }
  try {
    console.log("%s", browser === "chrome" ? installForChrome() : await installForSafari(values));
    return 0;
  } catch (error) {
    if (!(error instanceof SetUpError) && !(error instanceof Error && "code" in error)) throw error;
    console.error("noracu: %s", error.message);
    return 1;
  }
}

function installForChrome(): string {
  const settings = readSettings();
  writeExtension(settings, "chrome");
  const failures = registerHost(settings, ownCommand());
  if (failures.length === hostManifests().length) throw new SetUpError(failures.join("\n"));
  for (const failure of failures) console.error("noracu: %s", failure);
  const hint = Deno.build.os === "darwin" ? "\nIn the file dialog, Cmd-Shift-G takes a path." : "";
  return `The extension is written and its host is registered. One step remains:\n${
    chromeStep(settings)
  }${hint}\n` +
    "If it is loaded already, press its reload button there instead.";
}

async function installForSafari({ output = APPLICATIONS, identity = "-" }): Promise<string> {
  const app = await installSafariApp(readSettings(), { output: toPath(output), identity });
  return `Built ${app}. What remains:\n${SAFARI_STEP}.`;
}
