import type { Layer } from "../core/tool.ts";
import { nativeApprover } from "../desktop/approver.ts";
import { Desktop } from "../desktop/desktop.ts";
import type { Launchers } from "../desktop/native/processes.ts";
import type { Services } from "../loop/services.ts";
import { Mac } from "./mac.ts";
import { appTool } from "./tools/apps.ts";
import { clipboardTool } from "./tools/clipboard.ts";
import { findTool } from "./tools/find.ts";
import { keyTool } from "./tools/keys.ts";
import { menuTool } from "./tools/menus.ts";
import { notificationsTool } from "./tools/notifications.ts";
import { overviewTools } from "./tools/overview.ts";
import { pasteTool } from "./tools/paste.ts";
import { pointerTools } from "./tools/pointer.ts";
import { getTool, stateTool } from "./tools/reading.ts";
import { screenshotTool } from "./tools/screenshot.ts";
import { scrollTool } from "./tools/scroll.ts";
import { typeTool } from "./tools/typing.ts";
import { setValueTool } from "./tools/values.ts";
import { waitTool } from "./tools/wait.ts";
import { windowTool } from "./tools/windows.ts";

const TOOLS = [
  ...[overviewTools, screenshotTool, stateTool, findTool, getTool],
  ...[pointerTools, scrollTool, typeTool, keyTool, pasteTool, setValueTool],
  ...[menuTool, appTool, windowTool, waitTool, clipboardTool, notificationsTool],
];

/** Nothing native starts until a tool needs it. */
export function macLayer(services: Services, launchers?: Launchers): Layer {
  const desktop = Desktop.of(services, launchers);
  const mac = new Mac(desktop, services, services.approver = nativeApprover(desktop));
  return {
    tools: TOOLS.flatMap((make) => make(mac)),
    surface: "desktop",
    close: () => desktop.close(),
  };
}
