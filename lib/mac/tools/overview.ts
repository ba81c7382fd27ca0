// What is running and showing.
import * as z from "zod";
import { arg, atMostOne } from "../../core/arguments.ts";
import type { Line } from "../../core/content.ts";
import { ToolError } from "../../core/errors.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { overlap, type Rect } from "../../native/geometry.ts";
import type { AxWindow } from "../../native/engine-protocol.ts";
import type { DesktopState, Display, ScreenWindow } from "../../native/helper-protocol.ts";
import { Fit, fitter } from "../../view/match.ts";
import { appLine, shieldFor } from "../guards.ts";
import type { Mac } from "../mac.ts";
import { permissionsOf } from "../permissions.ts";
import { windowItem } from "../view/outline.ts";
import { macArg } from "./arguments.ts";

/** Above this lie the Dock, the menu bar and menus. */
const HIGHEST_APP_LAYER = 19;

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

export function overviewTools(mac: Mac): Tool[] {
  const { desktop } = mac;
  const status = defineTool({
    name: "mac_status",
    description: "Permissions, displays, keyboard layout and the frontmost app.",
    schema: z.strictObject({}),
    effect: "observe",
    async run() {
      const { accessibility, screenRecording, advice, host } = await permissionsOf(desktop);
      const state = await mac.state();
      const front = state.apps.find(({ pid }) => pid === state.frontmostPid);
      const grant = (has: boolean) => has ? "granted" : "missing";
      const flags = {
        "the screen is locked": state.locked,
        "secure input is on": state.secureInput,
        "read-only": desktop.settings.readOnly,
      };
      return {
        notes: [
          `accessibility ${grant(accessibility)}, screen recording ${grant(screenRecording)}`,
          ...advice,
          ...Object.entries(flags).filter(([, on]) => on).map(([flag]) => flag),
          ...state.displays.map(({ frame, scale }, position) =>
            `display ${position + 1}: ${frameText(frame)} at ${scale}x`
          ),
        ],
        content: {
          lines: [
            ...(front ? [appLine(front, "frontmost: ")] : []),
            ...(host ? [appLine(host, "host: ")] : []),
            { lead: "layout: ", parts: [(await desktop.helper("layout", {})).id] },
          ],
        },
      };
    },
  });

  const apps = defineTool({
    name: "mac_apps",
    description: "Running apps. filter also finds those without a Dock icon.",
    schema: z.strictObject({ filter: arg.phrase.optional() }),
    effect: "observe",
    async run({ filter }) {
      const state = await mac.state();
      const fit = fitter(filter ?? "");
      const listed = state.apps.filter((app) =>
        filter ? fit(`${app.name} ${app.bundleId ?? ""}`) > Fit.None : app.regular
      );
      const lines = await Promise.all(listed.map(async (app): Promise<Line> => {
        const flags = {
          frontmost: app.pid === state.frontmostPid,
          hidden: app.hidden,
          "no-input": await shieldFor(desktop, state, app),
        };
        const states = [
          `pid:${app.pid}`,
          ...Object.entries(flags).filter(([, on]) => on).map(([flag]) => flag),
        ];
        return { parts: [{ role: "app", name: app.name, states, hint: app.bundleId }] };
      }));
      return { content: { lines } };
    },
  });

  const windows = defineTool({
    name: "mac_windows",
    description: "Windows, front to back, with id and frame in screen points.",
    schema: z.strictObject({ app: macArg.app.optional(), include_offscreen: z.boolean().optional() }),
    effect: "observe",
    async run({ app, include_offscreen }) {
      const state = await mac.state();
      const only = app === undefined ? undefined : await mac.app(state, app);
      const all = (await desktop.helper("windows", { onScreenOnly: !include_offscreen })).windows;
      // Apps keep many unseen strips and helper windows.
      const real = all.filter(({ pid, layer, alpha, frame }) =>
        layer >= 0 && layer <= HIGHEST_APP_LAYER && alpha > 0 && frame.width > 50 && frame.height > 50 &&
        (!only || pid === only.pid)
      ).toSorted((a, b) => Number(b.onScreen) - Number(a.onScreen));
      // Without Screen Recording the window server gives no titles, and it never says what is minimized.
      const unclear = new Set(
        real.filter(({ title, onScreen }) => title === undefined || !onScreen).map(({ pid }) => pid),
      );
      const described: AxWindow[] = [];
      const end = performance.now() + 5_000;
      for (const pid of unclear) {
        if (performance.now() < end) {
          described.push(
            ...await desktop.look({ pid, scope: "none" }).then((look) => look.windows, () => []),
          );
        }
      }
      const lines = real.flatMap(({ id, title, owner, frame, onScreen }): Line[] => {
        const ax = described.find((window) => window.id === id);
        const states = [frameText(frame), ...(ax?.minimized ? ["minimized"] : onScreen ? [] : ["offscreen"])];
        return onScreen || title || ax
          ? [{ parts: [{ ...windowItem(title || ax?.title, id, states), hint: owner }] }]
          : [];
      });
      return { content: { lines } };
    },
  });

  const screenshot = defineTool({
    name: "mac_screenshot",
    description: "Capture a window (even a covered one), a display (default 1) or a region. " +
      "ocr lists its text as clickable elements, for apps with no tree.",
    schema: z.strictObject({
      window_id: macArg.windowId.optional(),
      display: z.int().min(1).max(32).optional(),
      region: z.array(macArg.coordinate).length(4).optional().describe("[x, y, width, height]"),
      ocr: z.boolean().optional(),
    }),
    effect: "observe",
    check: (args) =>
      atMostOne(args, "window_id", "display", "region") ??
        (args.region?.slice(2).some((side) => side < 1)
          ? "region needs a width and a height of at least 1"
          : undefined),
    async run({ window_id, display = 1, region, ocr }) {
      const state = await mac.state();
      const longest = ({ width, height }: Rect) => Math.max(width, height);
      if (window_id !== undefined) {
        const { frame, pid } = await windowWithId(mac, window_id);
        mac.lastApp = state.apps.find((app) => app.pid === pid) ?? mac.lastApp;
        return mac.screenshots.take({ windowId: window_id }, longest(frame), ocr);
      }
      if (region) {
        const [x, y, width, height] = region as [number, number, number, number];
        const { point, scale } = await mac.screenshots.toScreen({ x, y });
        const wanted = { ...point, width: width / scale, height: height / scale };
        const home = displayOf(state, wanted);
        const part = overlap(wanted, home.frame);
        if (!part) throw new ToolError("invalid_arguments", "region is on no display.");
        // A region is asked for to see more, so it keeps every pixel.
        return mac.screenshots.take({ displayId: home.id, region: part }, Infinity, ocr);
      }
      const chosen = state.displays[display - 1];
      if (!chosen) {
        throw new ToolError("invalid_arguments", `display must be at most ${state.displays.length}.`);
      }
      return mac.screenshots.take({ displayId: chosen.id }, longest(chosen.frame), ocr);
    },
  });

  return [status, apps, windows, screenshot];
}
