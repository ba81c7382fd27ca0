import type { Settings } from "../policy/settings.ts";
import { Desktop, permissionAdvice } from "./desktop.ts";
import type { App } from "./native/helper-protocol.ts";
import type { Launchers } from "./native/processes.ts";

export interface Permissions {
  /** The app that macOS grants them to. */
  host?: App;
  accessibility: boolean;
  /** macOS sometimes reports false when capture works. */
  screenRecording: boolean;
  system: string;
  /** How to get each missing one. */
  advice: string[];
}

/** Prompts for nothing and changes no grant. */
export async function permissionsOf(desktop: Desktop): Promise<Permissions> {
  const { accessibility, screenRecording, system } = await desktop.helper("status", {});
  const [host] = await desktop.hosts(await desktop.state());
  const missing = [...accessibility ? [] : ["Accessibility"], ...screenRecording ? [] : ["Screen Recording"]];
  return {
    host,
    accessibility,
    screenRecording,
    system,
    advice: missing.map((pane) => permissionAdvice(pane, host)),
  };
}

/** For a command that runs no server. It unpacks the helper, and throws `unsupported_platform` off a Mac. */
export async function checkPermissions(settings: Settings, launchers?: Launchers): Promise<Permissions> {
  const desktop = new Desktop(settings, launchers);
  try {
    return await permissionsOf(desktop);
  } finally {
    await desktop.close();
  }
}
