// Reading an app's accessibility tree.
import * as z from "zod";
import { arg, atMostOne, pagingArgs } from "../../core/arguments.ts";
import { type Line, textLines } from "../../core/content.ts";
import { ToolError } from "../../core/errors.ts";
import { defineTool, type Result, type Tool } from "../../core/tool.ts";
import type { App, DesktopState } from "../../native/helper-protocol.ts";
import { bestFits, Fit, fitter } from "../../view/match.ts";
import type { Mac } from "../mac.ts";
import { linesAround } from "../view/elements.ts";
import type { Node } from "../view/nodes.ts";
import { type NodeLine, windowItem } from "../view/outline.ts";
import { MOST_NODES, type Sight } from "../view/sight.ts";
import { macArg } from "./arguments.ts";
import { frameText, windowWithId } from "./overview.ts";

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

export function noWindow({ look }: Sight): ToolError {
  return new ToolError("element_not_found", "the app shows no such window on this Space.", {
    details: windowLines(look.windows),
  });
}

interface Menus {
  sight: Sight;
  roots: Node[];
}

/** A closed menu that stays in the tree has no size. */
function popUpsOf({ nodes }: Sight): Node[] {
  return nodes.filter((node) =>
    node.isPopUpMenu && !node.parent?.closest("AXMenu") && node.ax.frame?.width !== 0
  );
}

/** The system's open menus, else those of a web page, which may be there all the time. */
export async function openMenus(mac: Mac, sight: Sight): Promise<Menus> {
  const native = await nativeMenus(mac, sight);
  return native.roots.length ? native : { sight, roots: popUpsOf(sight) };
}

/** The menus that hold the keyboard: pop-up menus, else the open menu of the menu bar. */
export async function nativeMenus(mac: Mac, sight: Sight): Promise<Menus> {
  const popUps = popUpsOf(sight).filter((node) => !node.closest("AXWebArea"));
  if (popUps.length) return { sight, roots: popUps };
  const titles = await mac.see(sight.app, { scope: "menubar", depth: 1 });
  if (!titles.nodes.some(({ ax }) => ax.selected)) return { sight, roots: [] };
  const bar = await mac.see(sight.app, MENU_BAR);
  return { sight: bar, roots: bar.nodes.filter(({ ax }) => ax.role === "AXMenuBarItem" && ax.selected) };
}

/** Whether the text is in the node's name or value. */
export function textFit(text: string): (node: Node) => Fit {
  const fit = fitter(text);
  return (node) => {
    const texts = [
      node.isControl ? node.name : node.ownName,
      node.isToggle ? "" : String(node.ax.value ?? ""),
      node.ax.help ?? "",
    ];
    return Math.max(...texts.map((one) => one ? fit(one) : Fit.None));
  };
}

const MENU_BAR = { scope: "menubar", maxNodes: 4_000 } as const;

const stateSchema = z.strictObject({
  app: macArg.app.optional().describe("name, bundle id, path or pid:N; default frontmost"),
  window: arg.phrase.optional().describe("title"),
  window_id: macArg.windowId.optional(),
  surface: z.enum(["window", "menubar", "menu", "sheet", "focused", "app"]).optional(),
  root: arg.index.optional(),
  interactive: z.boolean().optional(),
  ...pagingArgs,
});

export function readingTools(mac: Mac): Tool[] {
  const state = defineTool({
    name: "mac_ax_state",
    description:
      "View an app's window as text and indexed controls. Works in the background. Tables show visible rows only.",
    schema: stateSchema,
    effect: "observe",
    check: (args) => atMostOne(args, "window", "window_id", "root"),
    run: (args) => readState(mac, args),
  });

  const find = defineTool({
    name: "mac_find",
    description:
      "Find elements in all of an app's windows by text, role or identifier. Role menuitem searches its menus.",
    schema: z.strictObject({
      app: macArg.app.optional(),
      text: arg.phrase.optional(),
      role: z.string().trim().min(1).max(60).optional(),
      id: arg.phrase.optional(),
      limit: arg.limit.optional(),
    }),
    effect: "observe",
    check: ({ text, role, id }) => text ?? role ?? id ? undefined : "give text, role or id",
    async run({ app: query, text, role, id, limit = 20 }) {
      const desktop = await mac.state();
      const app = mac.lastApp = await mac.app(desktop, query);
      const kind = role?.toLowerCase().replace(/^ax|[\s_-]/g, "");
      const inMenus = kind === "menuitem" || kind === "menubaritem";
      const sight = await mac.read(desktop, app, inMenus ? MENU_BAR : { scope: "app", maxNodes: MOST_NODES });
      const fit = text === undefined ? () => Fit.Exact : textFit(text);
      const kindsOf = (node: Node) =>
        [node.item().role, node.ax.role, node.ax.subrole].map((one) => one?.toLowerCase().replace(/^ax/, ""));
      // What a row says, its cells say.
      const fitOf = (node: Node): Fit => kind === "row" ? Math.max(...node.all().map(fit)) : fit(node);
      const labelled = new Set(sight.nodes.map((node) => node.label));
      const matches = sight.nodes
        .filter((node) =>
          (!kind || kindsOf(node).includes(kind)) && (id === undefined || node.ax.identifier === id)
        )
        .filter((node) => kind || id || !labelled.has(node))
        .map((node) => ({ node, fit: fitOf(node) })).filter(({ fit }) => fit > Fit.None)
        .sort((a, b) => b.fit - a.fit).map(({ node }) => node);

      const lines = [...Map.groupBy(matches.slice(0, limit), (node) => node.chain.at(-1)!)].flatMap((
        [root, nodes],
      ) => [
        ...sight.linesOf([root]).slice(0, root.ax.role === "AXWindow" && !nodes.includes(root) ? 1 : 0),
        ...inMenus ? nodes.map(menuPathLine) : linesAround(sight, nodes, Boolean(kind || id)),
      ]);
      const hasHiddenRows = sight.nodes.some(({ ax, children }) => (ax.rowCount ?? 0) > children.length);
      return {
        notes: [
          matches.length > limit
            ? `the best ${limit} of ${matches.length} matches`
            : matches.length
            ? ""
            : "no match",
          sight.look.cut ? "the app is too large to search whole" : "",
          hasHiddenRows && !matches.length ? "table rows that are out of sight were not searched" : "",
        ].filter(Boolean),
        content: { lines: mac.elements.publish(sight, lines) },
      };
    },
  });

  const get = defineTool({
    name: "mac_get",
    description: "One element in full: whole value, frame, actions.",
    schema: z.strictObject({ element_index: arg.index, cursor: pagingArgs.cursor }),
    effect: "observe",
    async run({ element_index }) {
      await mac.state();
      const { sight, node } = await mac.locate(element_index);
      const { node: ax, actions, settable } = await mac.desktop.engine("inspect", { ref: node.ax.ref });
      const isLong = typeof ax.value === "string" && (ax.value.length > 200 || ax.value.includes("\n"));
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
        ...mac.elements.publish(sight, [{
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

  return [state, find, get];
}

/** A custom action's name runs over several lines, of which the first holds its caption. */
export function actionName(action: string): string {
  return /^Name:(.*)/.exec(action)?.[1] ?? action;
}

function menuPathLine(node: Node): NodeLine {
  const path = node.chain.slice(1).filter(({ name }) => name).reverse().map(({ name }) => `${name} >`);
  return { parts: [...path, { ...node.item(), node }], nodes: [node] };
}

function windowLines(windows: Sight["look"]["windows"], lead?: string): Line[] {
  return windows.filter(({ role }) => role === "AXWindow")
    .map(({ title, id, minimized }) => ({
      lead,
      parts: [windowItem(title, id, minimized ? ["minimized"] : [])],
    }));
}

async function readState(mac: Mac, args: z.output<typeof stateSchema>): Promise<Result> {
  const { surface = "window", root, interactive } = args;
  const desktop = await mac.state();
  const show = (sight: Sight, rootsOf: (one: Sight) => Node[]) =>
    mac.passage(
      sight,
      (one) =>
        one.linesOf(rootsOf(one)).filter(({ lead, parts }) =>
          !interactive || lead === "## " || parts.some((part) => typeof part !== "string")
        ),
    );
  const within = (nodes: Node[]) => (one: Sight) => nodes.flatMap(({ ax }) => one.node(ax.ref) ?? []);
  if (root !== undefined) {
    const { sight, node } = await mac.locate(root);
    return { content: show(sight, within([node])) };
  }

  const app = mac.lastApp = await appOfWindow(mac, desktop, args.app, args.window_id);
  const windowId = args.window === undefined ? args.window_id : await windowTitled(mac, app, args.window);
  const extent = surface === "menubar"
    ? MENU_BAR
    : surface === "app"
    ? { scope: surface }
    : { scope: "window", windowId } as const;
  let sight = await mac.read(desktop, app, extent);
  if (windowId !== undefined && extent.scope === "window" && !sight.window) throw noWindow(sight);
  // The Dock has no window, only content.
  if (surface === "window" && !sight.roots.length) sight = await mac.see(app, { scope: "app" });

  if (surface === "menu" || surface === "sheet" || surface === "focused") {
    const found = surface === "menu" ? await openMenus(mac, sight) : {
      sight,
      roots: surface === "sheet"
        ? sight.nodes.filter((node) => node.isDialog).slice(-1)
        : within(sight.focus ? [sight.focus] : [])(sight),
    };
    if (found.roots.length) return { content: show(found.sight, within(found.roots)) };
    return {
      notes: [surface === "focused" ? "nothing in this window has the focus" : `no ${surface} is open`],
    };
  }

  mac.remember(sight);
  const others = sight.look.windows.filter(({ ref, title }) =>
    title && !sight.node(ref) && surface === "window"
  );
  const isBare = !sight.nodes.some((node) =>
    (node.isControl && !node.isWindowButton) || (node.isText && node.name !== sight.window?.title)
  );
  return {
    notes: !sight.roots.length
      ? ["the app has no window on this Space"]
      : isBare
      ? ["the app shows no elements; try mac_screenshot with ocr"]
      : [],
    events: [{ parts: [{ role: "app", name: app.name }] }, ...windowLines(others, "also: ")],
    content: show(sight, (one) => one.roots),
  };
}

async function windowTitled(mac: Mac, app: App, title: string): Promise<number | undefined> {
  const sight = await mac.see(app, { scope: "none" });
  const matches = bestFits(
    title,
    sight.look.windows.filter(({ id }) => id !== undefined),
    (window) => window.title ?? "",
  );
  if (!matches.length) throw noWindow(sight);
  if (matches.length === 1) return matches[0]!.id;
  throw new ToolError("ambiguous_target", "several windows fit. Pass window_id.", {
    details: windowLines(matches),
  });
}
