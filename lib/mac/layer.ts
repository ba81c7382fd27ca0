import type { Layer } from "../core/tool.ts";
import type { Launchers } from "../native/processes.ts";
import type { Services } from "../view/services.ts";
import { nativeApprover } from "./approver.ts";
import { Desktop } from "./desktop.ts";

/** Nothing native starts until a tool needs it. */
export function macLayer(services: Services, launchers?: Launchers): Layer {
  const desktop = Desktop.of(services, launchers);
  services.approver = nativeApprover(desktop);
  return { tools: [], surface: "desktop", close: () => desktop.close() };
}
