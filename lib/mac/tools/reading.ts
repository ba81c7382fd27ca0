// Reading an app's accessibility tree.
import * as z from "zod";
import { arg, atMostOne, pagingArgs } from "../../core/arguments.ts";
import { type Line, textLines } from "../../core/content.ts";
import { defineTool, type Result, type Tool } from "../../core/tool.ts";
import { actionName } from "../cards.ts";
import type { Mac } from "../mac.ts";
import { MENU_BAR, openMenus } from "../menus.ts";
import type { Node } from "../view/nodes.ts";
import type { Snapshot } from "../view/snapshot.ts";
import { appOfWindow, frameText, noWindow, windowLines, windowTitled, windowUnder } from "../windows.ts";
import { macArg } from "./arguments.ts";

const stateSchema = z.strictObject({
  app: macArg.app.optional().describe("name, bundle id, path or pid:N; default frontmost"),
  window: arg.phrase.optional().describe("title"),
  window_id: macArg.windowId.optional(),
  surface: z.enum(["window", "menubar", "menu", "sheet", "focused", "app"]).optional(),
  root: arg.index.optional(),
  interactive: z.boolean().optional(),
  ...pagingArgs,
});

export function stateTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_ax_state",
    description:
      "View an app's window as text and indexed controls. Works in the background. Tables show visible rows only.",
    schema: stateSchema,
    effect: "observe",
    check: (args) => atMostOne(args, "window", "window_id", "root"),
    run: (args) => readState(mac, args),
  });
}

export function getTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_get",
    description: "One element in full: whole value, frame, actions.",
    schema: z.strictObject({ element_index: arg.index, cursor: pagingArgs.cursor }),
    effect: "observe",
    async run({ element_index }) {
      await mac.state();
      const { snapshot, node } = await mac.locate(element_index);
      const { node: ax, actions, settable } = await mac.desktop.engine("inspect", { ref: node.ax.ref });
      const isLong = typeof ax.value === "string" && !mac.elements.pastes.withholds(snapshot, node) &&
        (ax.value.length > 200 || ax.value.includes("\n"));
      const facts = {
        role: [ax.role, ax.subrole].filter(Boolean).join(" "),
        id: ax.identifier,
        help: ax.help,
        url: ax.url,
        frame: ax.frame && frameText(ax.frame),
        range: ax.min === undefined ? undefined : `${ax.min} to ${ax.max}`,
        actions: actions.map(actionName).join(", "),
        settable: settable.join(", "),
      };
      const lines: Line[] = [
        ...mac.elements.publish(snapshot, [{
          parts: [{ ...node.item(), ...isLong && { value: undefined }, node }],
          nodes: [node],
        }]),
        ...Object.entries(facts).flatMap(([name, fact]) =>
          fact ? [{ lead: `${name}: `, parts: [fact] }] : []
        ),
        ...(isLong
          ? [
            { lead: ax.length ? "start of the value:" : "value:", parts: [] },
            ...textLines(ax.value as string),
          ]
          : []),
      ];
      return { content: { lines } };
    },
  });
}

async function readState(mac: Mac, args: z.output<typeof stateSchema>): Promise<Result> {
  const { surface = "window", root, interactive } = args;
  const desktop = await mac.state();
  const show = (snapshot: Snapshot, rootsOf: (one: Snapshot) => Node[]) =>
    mac.passage(
      snapshot,
      (one) =>
        one.linesOf(rootsOf(one)).filter(({ lead, parts }) =>
          !interactive || lead === "## " || parts.some((part) => typeof part !== "string")
        ),
    );
  const within = (nodes: Node[]) => (one: Snapshot) => nodes.flatMap(({ ax }) => one.node(ax.ref) ?? []);
  if (root !== undefined) {
    const { snapshot, node } = await mac.locate(root);
    return { content: show(snapshot, within([node])) };
  }

  const app = mac.lastApp = await appOfWindow(mac, desktop, args.app, args.window_id);
  const windowId = args.window === undefined ? args.window_id : await windowTitled(mac, app, args.window);
  const extent = surface === "menubar"
    ? MENU_BAR
    : surface === "app"
    ? { scope: surface }
    : { scope: "window", windowId } as const;
  let snapshot = await mac.read(desktop, app, extent);
  if (windowId !== undefined && extent.scope === "window" && !snapshot.window) {
    const covered = await windowUnder(mac, app, windowId);
    if (covered === undefined) throw noWindow(snapshot);
    snapshot = await mac.see(app, { scope: "window", windowId: covered });
  }
  // The Dock has no window, only content.
  if (surface === "window" && !snapshot.roots.length) snapshot = await mac.see(app, { scope: "app" });

  if (surface === "menu" || surface === "sheet" || surface === "focused") {
    const found = surface === "menu" ? await openMenus(mac, snapshot) : {
      snapshot,
      roots: surface === "sheet"
        ? snapshot.nodes.filter((node) => node.isDialog).slice(-1)
        : within(snapshot.focus ? [snapshot.focus] : [])(snapshot),
    };
    if (found.roots.length) return { content: show(found.snapshot, within(found.roots)) };
    return {
      notes: [surface === "focused" ? "nothing in this window has the focus" : `no ${surface} is open`],
    };
  }

  mac.remember(snapshot);
  const others = snapshot.look.windows.filter(({ ref, title }) =>
    title && !snapshot.node(ref) && surface === "window"
  );
  const isBare = !snapshot.nodes.some((node) =>
    (node.isControl && !node.isWindowButton) || (node.isText && node.name !== snapshot.window?.title)
  );
  return {
    notes: !snapshot.roots.length
      ? ["the app has no window on this Space"]
      : isBare
      ? ["the app shows no elements; try mac_screenshot with ocr"]
      : [],
    events: [{ parts: [{ role: "app", name: app.name }] }, ...windowLines(others, "also: ")],
    content: show(snapshot, (one) => one.roots),
  };
}
