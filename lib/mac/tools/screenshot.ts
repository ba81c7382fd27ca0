import * as z from "zod";
import { atMostOne } from "../../core/arguments.ts";
import { ToolError } from "../../core/errors.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { overlap, type Rect } from "../../desktop/native/geometry.ts";
import type { Mac } from "../mac.ts";
import { displayOf, windowWithId } from "../windows.ts";
import { macArg } from "./arguments.ts";

export function screenshotTool(mac: Mac): Tool {
  return defineTool({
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
}
