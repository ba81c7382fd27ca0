// What is running and showing.
import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import type { Line } from "../../core/content.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import type { AxWindow } from "../../desktop/native/engine-protocol.ts";
import { Fit, fitter } from "../../loop/match.ts";
import { appLine, shieldFor } from "../../desktop/guards.ts";
import type { Mac } from "../mac.ts";
import { permissionsOf } from "../../desktop/permissions.ts";
import { flagsOn } from "../view/nodes.ts";
import { windowItem } from "../view/outline.ts";
import { frameText } from "../windows.ts";
import { macArg } from "./arguments.ts";

/** Above this lie the Dock, the menu bar and menus. */
const HIGHEST_APP_LAYER = 19;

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
          ...flagsOn(flags),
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
        const shield = await shieldFor(desktop, state, app);
        const flags = {
          frontmost: app.pid === state.frontmostPid,
          hidden: app.hidden,
          [shield === "settings" ? "limited-input" : "no-input"]: shield,
        };
        const states = [
          `pid:${app.pid}`,
          ...flagsOn(flags),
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

  return [status, apps, windows];
}
