import { checkExtension } from "../browser/bridge/checks.ts";
import { messageOf } from "../core/errors.ts";
import { VERSION } from "../core/version.ts";
import type { Launchers } from "../desktop/native/processes.ts";
import { type LayerName, readSettings, type Settings, SettingsError } from "../policy/settings.ts";
import { Secrets } from "../policy/secrets.ts";
import { openLog } from "../view/log-file.ts";
import { checkBrowser } from "./checks/browser.ts";
import { type Check, problem } from "../core/checks.ts";
import { checkFiles } from "./checks/files.ts";
import { checkMac } from "./checks/mac.ts";
import { checkSecrets } from "./checks/secrets.ts";
import { checkSwitches } from "./checks/switches.ts";
import { ownCommand } from "./own-path.ts";
import { UsageError } from "./usage.ts";

/** What the checks take from the machine, and a rig may replace. */
export interface Machine {
  launchers?: Launchers;
  installedBrowsers?: string[];
}

/** Changes nothing. The exit code is 1 if there is a problem. */
export async function doctor(words: string[], machine: Machine = {}): Promise<number> {
  if (words.some((word) => word !== "--json")) throw new UsageError("write noracu doctor [--json]");
  const checks = await examine(machine);
  const problems = checks.filter(({ status }) => status === "problem").length;
  const report = { ok: !problems, version: VERSION, command: ownCommand(), checks };
  if (words.length) console.log("%s", JSON.stringify(report, null, 2));
  else {
    const verdict = problems
      ? `${problems} ${problems === 1 ? "problem" : "problems"} to fix.`
      : "Ready. noracu config <client> prints the entry for your MCP client.";
    console.log("%s", [`noracu ${VERSION} at ${report.command}`, table(checks), verdict].join("\n\n"));
  }
  return problems ? 1 : 0;
}

async function examine({ launchers, installedBrowsers }: Machine): Promise<Check[]> {
  let settings: Settings;
  try {
    settings = readSettings();
    if (settings.log) openLog(settings.log, new Secrets());
  } catch (error) {
    if (!(error instanceof SettingsError)) throw error;
    return [problem("settings", error.message, "Correct or unset it, then run noracu doctor again.")];
  }
  const has = (layer: LayerName) => settings.layers.includes(layer);
  const groups: Record<string, () => Check[] | Promise<Check[]>> = {
    settings: () => checkSwitches(settings),
    files: () => checkFiles(settings),
    secrets: () => checkSecrets(settings),
    browser: () => has("browser") ? checkBrowser(settings, installedBrowsers) : [],
    extension: () => has("browser") ? checkExtension(settings) : [],
    macOS: () => has("mac") || has("phone") ? checkMac(settings, launchers) : [],
  };
  // Doctor is run on broken machines, where a check that fails must not hide the others.
  const found = Object.entries(groups).map(([name, check]) =>
    Promise.try(check).catch((error) => [
      problem(
        name,
        `cannot be checked: ${messageOf(error)}`,
        "Put that right, then run noracu doctor again.",
      ),
    ])
  );
  return (await Promise.all(found)).flat();
}

function table(checks: Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const row = (status: string, name: string, text: string) =>
    `${status.padEnd(8)} ${name.padEnd(width)}  ${text}`;
  return checks.flatMap(({ status, name, detail, fix }) => [
    ...detail.split("\n").map((line, place) => place ? row("", "", line) : row(status, name, line)),
    ...fix ? [row("", "", `Fix: ${fix}`)] : [],
  ]).join("\n");
}
