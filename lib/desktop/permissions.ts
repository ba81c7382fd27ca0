import type { Settings } from "../policy/settings.ts";
import { type Holder, permissionAdvice } from "./advice.ts";
import { Desktop } from "./desktop.ts";
import type { App } from "./native/helper-protocol.ts";
import type { Launchers } from "./native/processes.ts";

export interface Permissions {
  /** The app that started noracu. */
  host?: App;
  holder?: Holder;
  accessibility: boolean;
  /** macOS sometimes reports false when capture works. */
  screenRecording: boolean;
  system: string;
  /** How to get each missing one. */
  advice: string[];
}

/** Shows no prompt and changes no permission. */
export async function permissionsOf(desktop: Desktop): Promise<Permissions> {
  const status = await desktop.freshStatus();
  const state = await desktop.state();
  const [host] = await desktop.hosts(state);
  const holder = await desktop.holder(state);
  const { accessibility, screenRecording, system } = status;
  const missing = (["accessibility", "screenRecording"] as const).filter((kind) => !status[kind]);
  const advice = missing.map((kind) => permissionAdvice(kind, holder));
  return { host, holder, accessibility, screenRecording, system, advice };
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
