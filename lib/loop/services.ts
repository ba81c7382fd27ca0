import type { Approver } from "../policy/approval.ts";
import { NamedSecrets } from "../policy/named-secrets.ts";
import { Secrets } from "../policy/secrets.ts";
import type { Settings } from "../policy/settings.ts";
import { IndexCounter } from "./indexes.ts";
import { openLog } from "../view/log-file.ts";

/** What the layers of one server share. */
export interface Services {
  settings: Settings;
  indexes: IndexCounter;
  secrets: Secrets;
  namedSecrets: NamedSecrets;
  /** DevTools ports that this process opened. */
  debugPorts: Map<number, { pid: number; webSocketDebuggerUrl: string }>;
  /** Set by a layer that can ask the person. */
  approver?: Approver;
}

export function createServices(settings: Settings): Services {
  const secrets = new Secrets();
  if (settings.log) openLog(settings.log, secrets);
  return {
    settings,
    indexes: new IndexCounter(),
    secrets,
    namedSecrets: new NamedSecrets(secrets),
    debugPorts: new Map(),
  };
}
