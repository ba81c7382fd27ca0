import { messageOf } from "../../core/errors.ts";
import { grantSteps, holderName, PANES } from "../../desktop/advice.ts";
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
  { host, holder, system, accessibility, screenRecording }: Permissions,
  { layers }: Settings,
): Check[] {
  const name = holderName(holder);
  const grant = (kind: keyof typeof PANES, isGranted: boolean, lack: typeof problem, loss: string) =>
    isGranted ? ok(PANES[kind], `granted to ${name}`) : lack(
      PANES[kind],
      `not granted to ${name}, so ${loss}`,
      `Switch on ${name} ${grantSteps(kind, holder)}`,
    );
  const hasPhone = layers.includes("phone");
  const isTooOld = Number(/\d+/.exec(system)?.[0]) < 15;
  return [
    ok("helper", `runs on macOS ${system.replace(/^Version /, "")}`),
    host
      ? ok("host app", `${name} holds the permissions here; under an MCP client, mac_status names the holder`)
      : warning(
        "host app",
        "no app is known to have started noracu, as over SSH",
        "Run noracu from an app on this Mac's screen.",
      ),
    grant("accessibility", accessibility, problem, "apps can be neither read nor operated"),
    hasPhone
      ? grant("screenRecording", screenRecording, problem, "the phone cannot be seen")
      : grant("screenRecording", screenRecording, warning, "there are no screenshots"),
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
