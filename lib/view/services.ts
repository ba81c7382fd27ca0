import type { Approver } from "../policy/approval.ts";
import { Secrets } from "../policy/secrets.ts";
import type { Settings } from "../policy/settings.ts";
import { IndexCounter } from "./indexes.ts";

/** What the layers of one server share. */
export interface Services {
  settings: Settings;
  indexes: IndexCounter;
  secrets: Secrets;
  /** DevTools ports that this process opened. */
  debugPorts: Map<number, { pid: number; webSocketDebuggerUrl: string }>;
  /** Set by a layer that can ask the person. */
  approver?: Approver;
}

export function createServices(settings: Settings): Services {
  return { settings, indexes: new IndexCounter(), secrets: new Secrets(), debugPorts: new Map() };
}
