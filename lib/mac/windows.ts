// Finding the window that a call names.
import type { Line } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import { overlap, type Rect } from "../desktop/native/geometry.ts";
import type { App, DesktopState, Display, ScreenWindow } from "../desktop/native/helper-protocol.ts";
import { bestFits } from "../loop/match.ts";
import type { Mac } from "./mac.ts";
import { windowItem } from "./view/outline.ts";
import type { Snapshot } from "./view/snapshot.ts";

export function frameText({ x, y, width, height }: Rect): string {
  return `${Math.round(x)},${Math.round(y)} ${Math.round(width)}x${Math.round(height)}`;
}

/** The display that holds most of the rectangle. */
export function displayOf({ displays }: DesktopState, rect: Rect): Display {
  const share = ({ frame }: Display) => {
    const common = overlap(frame, rect);
    return common ? common.width * common.height : 0;
  };
  return displays.toSorted((a, b) => share(b) - share(a))[0]!;
}

export async function windowWithId(mac: Mac, id: number): Promise<ScreenWindow> {
  const { windows } = await mac.desktop.helper("windows", { onScreenOnly: false });
  const window = windows.find((one) => one.id === id);
  if (!window) throw new ToolError("element_not_found", "no window has that id. mac_windows lists them.");
  return window;
}

/** The app that `app` or `window_id` names. If both are given, they must agree. */
export async function appOfWindow(
  mac: Mac,
  state: DesktopState,
  query?: string,
  windowId?: number,
): Promise<App> {
  if (windowId === undefined) return await mac.app(state, query);
  const owner = await mac.app(state, `pid:${(await windowWithId(mac, windowId)).pid}`);
  if (query === undefined || (await mac.app(state, query)).pid === owner.pid) return owner;
  throw new ToolError("invalid_arguments", "that window_id belongs to another app.");
}

/** The window server lists a sheet as a window, but accessibility reaches it only through the window that it covers. */
export async function windowUnder(mac: Mac, app: App, sheetId: number): Promise<number | undefined> {
  const { nodes } = await mac.see(app, { scope: "app", depth: 2 });
  return nodes.find(({ ax }) => ax.role === "AXSheet" && ax.windowId === sheetId)?.closest("AXWindow")?.ax
    .windowId;
}

export function noWindow({ look }: Snapshot): ToolError {
  return new ToolError(
    "element_not_found",
    "the app shows no such window on this Space. mac_screenshot may still see it.",
    {
      details: windowLines(look.windows),
    },
  );
}

export function windowLines(windows: Snapshot["look"]["windows"], lead?: string): Line[] {
  return windows.filter(({ role }) => role === "AXWindow")
    .map(({ title, id, minimized }) => ({
      lead,
      parts: [windowItem(title, id, minimized ? ["minimized"] : [])],
    }));
}

export async function windowTitled(mac: Mac, app: App, title: string): Promise<number | undefined> {
  const snapshot = await mac.see(app, { scope: "none" });
  const matches = bestFits(
    title,
    snapshot.look.windows.filter(({ id }) => id !== undefined),
    (window) => window.title ?? "",
  );
  if (!matches.length) throw noWindow(snapshot);
  if (matches.length === 1) return matches[0]!.id;
  throw new ToolError("ambiguous_target", "several windows fit. Pass window_id.", {
    details: windowLines(matches),
  });
}
