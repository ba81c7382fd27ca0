import { messageOf } from "../../core/errors.ts";
import { Desktop } from "../../desktop/desktop.ts";
import { checkPermissions, type Permissions } from "../../desktop/permissions.ts";
import type { Launchers } from "../../desktop/native/processes.ts";
import { lastWordsOf } from "../../desktop/native/worker.ts";
import type { Settings } from "../../policy/settings.ts";
import { type Check, ok, problem, warning } from "../../core/checks.ts";

const REINSTALL =
  "Reinstall noracu. A build from source must be made on a Mac, after xcode-select --install.";

/** Starts the helper and the engine, as the Mac and phone layers do. It prompts for nothing. */
export async function checkMac(settings: Settings, launchers?: Launchers): Promise<Check[]> {
  if (!launchers && Deno.build.os !== "darwin") {
    return [problem("macOS", "the mac and phone layers need macOS", "Remove them from NORACU_LAYERS.")];
  }
  // Both are unpacked before they run, and the person's folder must stay as it is.
  const home = await Deno.makeTempDir({ prefix: "noracu-doctor-" });
  const desktop = new Desktop({ ...settings, home }, launchers);
  const broken = (name: string) => (error: unknown) => [
    problem(
      name,
      [`it does not run: ${messageOf((error as Error).cause ?? error)}`, ...lastWordsOf(error)].join("\n"),
      REINSTALL,
    ),
  ];
  try {
    const engine = desktop.engine("status", {}).then(() => [ok("engine", "runs")], broken("engine"));
    const helper = checkPermissions(desktop.settings, launchers)
      .then((found) => checkGrants(found, settings), broken("helper"));
    return [...await engine, ...await helper];
  } finally {
    await desktop.close();
    await Deno.remove(home, { recursive: true });
  }
}

function checkGrants(
  { host, system, accessibility, screenRecording }: Permissions,
  { layers }: Settings,
): Check[] {
  const holder = host?.name ?? "the app that starts noracu";
  const grant = (pane: string, isGranted: boolean, lack: typeof problem, loss: string) =>
    isGranted ? ok(pane, `granted to ${holder}`) : lack(
      pane,
      `not granted to ${holder}, so ${loss}`,
      `Switch on ${holder} in System Settings > Privacy & Security > ${pane}, then restart it.`,
    );
  const hasPhone = layers.includes("phone");
  const isTooOld = Number(/\d+/.exec(system)?.[0]) < 15;
  return [
    ok("helper", `runs on macOS ${system.replace(/^Version /, "")}`),
    host
      ? ok("host app", `${host.name} holds the permissions here; under an MCP client, that client's app does`)
      : warning(
        "host app",
        "no app is known to have started noracu, as over SSH",
        "Run noracu from an app on this Mac's screen.",
      ),
    grant("Accessibility", accessibility, problem, "apps can be neither read nor operated"),
    hasPhone
      ? grant("Screen Recording", screenRecording, problem, "the phone cannot be seen")
      : grant("Screen Recording", screenRecording, warning, "there are no screenshots"),
    ...hasPhone && isTooOld
      ? [
        problem(
          "iPhone Mirroring",
          "it needs macOS 15 or later",
          "Update macOS, or remove phone from NORACU_LAYERS.",
        ),
      ]
      : [],
  ];
}
