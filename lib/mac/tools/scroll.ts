import * as z from "zod";
import { arg, atMostOne } from "../../core/arguments.ts";
import { ToolError } from "../../core/errors.ts";
import { NOT_DELIVERED } from "../../core/delivery.ts";
import { type Call, defineTool, type Result, type Tool } from "../../core/tool.ts";
import type { DesktopState, InputStep } from "../../desktop/native/helper-protocol.ts";
import { flowStep } from "../../loop/flow-step.ts";
import { Action } from "../action.ts";
import { aimAt, conditionsFor } from "../aim.ts";
import { awaitIdlePerson } from "../../desktop/guards.ts";
import { sendInput, wait } from "../../desktop/input.ts";
import type { FoundElement, Mac } from "../mac.ts";
import { targetOf } from "../naming.ts";
import { requireUsable } from "../reach.ts";
import { requireInApp } from "../targets.ts";
import type { Node } from "../view/nodes.ts";
import type { Snapshot } from "../view/snapshot.ts";
import { macArg } from "./arguments.ts";

/** A page leaves a little of the last one in sight. */
const PAGE_SHARE = 0.85;
const WHEEL_STEP = 80;

const schema = z.strictObject({
  direction: arg.direction,
  pages: z.number().min(0.05).max(1_000).optional(),
  element_index: arg.index.optional(),
  text: arg.phrase.optional(),
  app: macArg.app.optional(),
});

export function scrollTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_scroll",
    description: "Scroll the area around an element, by index or text, or else the app's largest area.",
    schema,
    effect: "input",
    check: (args) => atMostOne(args, "element_index", "text"),
    run: (args, call) => scrollArea(mac, call, args),
  });
}

async function scrollArea(mac: Mac, call: Call, args: z.output<typeof schema>): Promise<Result> {
  const { direction, pages = 1, app } = args;
  const index = await targetOf(mac, call, args);
  const isVertical = direction === "up" || direction === "down";
  const sign = direction === "down" || direction === "right" ? 1 : -1;
  const side = isVertical ? "height" : "width";
  const choose = async (state: DesktopState): Promise<FoundElement> => {
    const target = index === undefined ? undefined : await mac.locate(index);
    if (target) await requireInApp(mac, state, target, app);
    const snapshot = target?.snapshot ??
      await mac.see(mac.lastApp ? await mac.keyApp(state, app) : await mac.app(state, app));
    const node = target ? target.node.closest("AXScrollArea") ?? target.node : mainArea(snapshot);
    if (!node?.ax.frame) throw new ToolError("element_not_found", "the app shows nothing to scroll.");
    await requireUsable(mac, state, { snapshot, node });
    return { snapshot, node };
  };
  // Where the content stands: by its scroll bars, else by the places of what it holds.
  const placeOf = (area?: Node) =>
    JSON.stringify(area?.all().map(({ ax }) => ax.role === "AXScrollBar" ? ax.value : ax.frame));
  const moved = ({ node }: FoundElement) => ({
    shows: (after: Snapshot) =>
      after.node(node.ax.ref) !== undefined && placeOf(after.node(node.ax.ref)) !== placeOf(node),
  });

  const area = await choose(await mac.state());
  // An element's words may scroll away or change with the data, and the largest area needs none.
  const { recording } = flowStep.getStore() ?? {};
  if (recording && args.element_index !== undefined) {
    const front = await mac.see(area.snapshot.app);
    if (mainArea(front)?.ax.ref === area.node.ax.ref) recording.noteTarget(args, {});
  }
  const view = area.node.ax.frame![side];
  const distance = sign * pages * view * PAGE_SHARE;
  const bar = area.node.children.find(({ ax: { role, frame } }) =>
    role === "AXScrollBar" && frame && frame.height > frame.width === isVertical
  );
  const content = Math.max(0, ...area.node.children.map(({ ax }) => ax.frame?.[side] ?? 0));
  if (bar && typeof bar.ax.value === "number" && content > view) {
    const to = Math.min(1, Math.max(0, bar.ax.value + distance / (content - view)));
    if (to === bar.ax.value) return { outcome: NOT_DELIVERED, notes: ["it is already at that end"] };
    const action = new Action(mac, call, area.snapshot);
    if (await action.act(bar.ax.ref, { set: "AXValue", to })) return action.report(moved(area));
  }
  const state = await awaitIdlePerson(mac.desktop, call);
  const now = await choose(state);
  const spot = await aimAt(mac, state, now, true);
  const turns = Math.min(60, Math.ceil(Math.abs(distance) / WHEEL_STEP));
  const [dx, dy] = isVertical ? [0, -distance / turns] : [-distance / turns, 0];
  const { x, y } = spot;
  const wheel = Array.from({ length: turns }, (): InputStep[] => [wait(12), { type: "wheel", x, y, dx, dy }])
    .flat();
  await sendInput(mac.desktop, call, [{ type: "move", x, y }, wait(30), ...wheel], conditionsFor(spot));
  return new Action(mac, call, now.snapshot).report(moved(now));
}

/** The largest scroll area of the window or its sheet, else the window itself. */
function mainArea({ nodes, roots }: Snapshot): Node | undefined {
  const top = nodes.findLast(({ ax }) => ax.role === "AXSheet") ?? roots[0];
  const sizeOf = ({ ax: { frame } }: Node) => frame ? frame.width * frame.height : 0;
  return top?.all().filter(({ ax }) => ax.role === "AXScrollArea").sort((a, b) => sizeOf(b) - sizeOf(a))[0] ??
    top;
}
