import * as z from "zod";
import { poll } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { awaitIdlePerson, requireOpen } from "../../desktop/guards.ts";
import { activate } from "../../desktop/input.ts";
import type { AxStep, AxWindow } from "../../desktop/native/engine-protocol.ts";
import { overlap, type Rect, sameFrame } from "../../desktop/native/geometry.ts";
import type { DesktopState } from "../../desktop/native/helper-protocol.ts";
import { judge } from "../../loop/evidence.ts";
import type { Mac } from "../mac.ts";
import { flagsOn } from "../view/nodes.ts";
import { windowItem } from "../view/outline.ts";
import { appOfWindow, displayOf, frameText, noWindow } from "../windows.ts";
import { macArg } from "./arguments.ts";

/** Long enough for the animations of minimizing and full screen. */
const SETTLES_WITHIN_MS = 2_000;

const schema = z.strictObject({
  action: z.enum([
    "focus",
    "minimize",
    "restore",
    "move",
    "resize",
    "maximize",
    "fullscreen",
    "exit_fullscreen",
  ]),
  window_id: macArg.windowId.optional(),
  app: macArg.app.optional(),
  x: macArg.coordinate.optional(),
  y: macArg.coordinate.optional(),
  width: macArg.length.optional(),
  height: macArg.length.optional(),
});
type Request = z.output<typeof schema>;

export function windowTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_window",
    description: "Arrange a window, named by window_id or app. Sizes are in screen points.",
    schema,
    effect: "input",
    idempotent: true,
    check({ action, window_id, app, x, y, width, height }) {
      if (window_id === undefined && app === undefined) return "give window_id or app";
      if (action === "move" && (x === undefined || y === undefined)) return "move needs x and y";
      if (action === "resize" && (width === undefined || height === undefined)) {
        return "resize needs width and height";
      }
    },
    async run(args, call) {
      const state = await (args.action === "focus" ? awaitIdlePerson(mac.desktop, call) : mac.state());
      const app = await appOfWindow(mac, state, args.app, args.window_id);
      await requireOpen(mac.desktop, state, app);
      const snapshot = await mac.see(app, { scope: "window", windowId: args.window_id, depth: 0 });
      const minimized = args.action === "restore" && args.window_id === undefined
        ? snapshot.look.windows.find((one) => one.minimized)
        : undefined;
      const window = minimized ?? snapshot.window;
      if (!window?.frame) throw noWindow(snapshot);
      mac.lastApp = app;

      const { steps, isDone } = planFor(args, window.frame, state);
      let now = window;
      const reread = async () => {
        const { windows } = (await mac.see(app, { scope: "none" })).look;
        return now = windows.find(({ ref, id }) => ref === window.ref || (id && id === window.id)) ?? now;
      };
      if (window.minimized && args.action === "focus") steps.unshift({ set: "AXMinimized", to: false });
      let isPlacing = false;
      for (const step of steps) {
        if (isPlacing && isDone(now)) break;
        const { status } = await mac.desktop.act(call, { ref: window.ref, step });
        if (status === "unsupported" && args.action !== "focus") {
          throw new ToolError("not_actionable", "the window does not allow that.");
        }
        isPlacing = "to" in step && typeof step.to === "object";
        if (isPlacing) await frameAtRest(reread, call.signal);
      }
      if (args.action === "focus") await activate(mac.desktop, call, app);
      const done = await poll(async () => isDone(await reread()) || undefined, {
        timeoutMs: isPlacing ? 0 : SETTLES_WITHIN_MS,
        everyMs: 80,
        signal: call.signal,
      });
      const states = [
        frameText(now.frame ?? window.frame),
        ...flagsOn({ minimized: now.minimized, fullscreen: now.fullScreen }),
      ];
      return {
        outcome: judge({ isGoalMet: done === true, isRepeatable: true }),
        events: [{ parts: [windowItem(now.title, now.id, states)] }],
      };
    },
  });
}

/** Under some assistive tools a window glides to its frame, and the next write would stop it on the way. */
async function frameAtRest(reread: () => Promise<AxWindow>, signal: AbortSignal): Promise<void> {
  let last: string | undefined;
  await poll(async () => last === (last = JSON.stringify((await reread()).frame)) || undefined, {
    timeoutMs: SETTLES_WITHIN_MS,
    everyMs: 60,
    signal,
  });
}

function planFor(
  args: Request,
  frame: Rect,
  state: DesktopState,
): { steps: AxStep[]; isDone(window: AxWindow): boolean } {
  const flag = (set: string, field: "minimized" | "fullScreen", to: boolean) => ({
    steps: [{ set, to }],
    isDone: (window: AxWindow) => Boolean(window[field]) === to,
  });
  switch (args.action) {
    case "focus":
      return {
        steps: [{ perform: ["AXRaise"] }, { set: "AXMain", to: true }],
        isDone: ({ main, focused }) => main || focused,
      };
    case "minimize":
    case "restore":
      return flag("AXMinimized", "minimized", args.action === "minimize");
    case "fullscreen":
    case "exit_fullscreen":
      return flag("AXFullScreen", "fullScreen", args.action === "fullscreen");
  }
  const { x = frame.x, y = frame.y, width = frame.width, height = frame.height } = args;
  const wanted = args.action === "maximize" ? displayOf(state, frame).visibleFrame : { x, y, width, height };
  if (!state.displays.some((display) => overlap(display.visibleFrame, wanted))) {
    throw new ToolError(
      "invalid_arguments",
      "that would put the window off every display. mac_status lists them.",
    );
  }
  const move = { set: "AXPosition", to: { x: wanted.x, y: wanted.y } };
  const resize = { set: "AXSize", to: { width: wanted.width, height: wanted.height } };
  const isResized = wanted.width !== frame.width || wanted.height !== frame.height;
  return {
    // A window that is too large for its new display does not move there, and one that is too low cannot grow.
    steps: isResized ? [resize, move, resize] : [move],
    isDone: (window) => window.frame !== undefined && sameFrame(window.frame, wanted),
  };
}
