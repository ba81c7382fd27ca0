import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import type { Line } from "../../core/content.ts";
import { onCode, ToolError } from "../../core/errors.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { requireOpen } from "../../desktop/guards.ts";
import type { App } from "../../desktop/native/helper-protocol.ts";
import { comparable } from "../../loop/match.ts";
import { Action, notOffered } from "../action.ts";
import { prepareWith } from "../focus.ts";
import type { Mac } from "../mac.ts";
import { requireReachable } from "../reach.ts";
import { approved, choiceRisk } from "../risks.ts";
import { Node } from "../view/nodes.ts";
import { isAppleMenu } from "../view/outline.ts";
import { macArg } from "./arguments.ts";

const SEPARATOR = /\s*(?:->|[>→▸›])\s*/;

export function menuTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_menu_command",
    description: "Choose a menu bar item, as in File > Export. Quit-like and Apple menu items need force.",
    schema: z.strictObject({
      app: macArg.app.optional(),
      command: arg.phrase,
      force: z.boolean().optional(),
    }),
    effect: "input",
    async run({ app: query, command, force }, call) {
      let pinned = query;
      let rounds = 0;
      let opened: Node | undefined;
      const close = async () => {
        if (opened) await prepareWith(mac, call, opened.ax.ref, { perform: ["AXCancel"] });
        opened = undefined;
      };
      const prepare = async () => {
        const state = await mac.state();
        const app = mac.lastApp = pinned === undefined && mac.lastApp
          ? await mac.keyApp(state)
          : await mac.app(state, pinned);
        pinned = `pid:${app.pid}`;
        await requireOpen(mac.desktop, state, app);
        const snapshot = await mac.see(app);
        await requireReachable(mac, state, snapshot, snapshot.focus);
        const isFrontmost = state.frontmostPid === app.pid;
        // An app fills some menus, and decides what is enabled, only when they open. That can shift their items.
        const open = async (menu: Node) => {
          if (!isFrontmost || menu.chain.some(isAppleMenu)) return false;
          opened ??= menu.children[0];
          await prepareWith(mac, call, menu.ax.ref, { perform: ["AXPress"] });
          return true;
        };
        const item = await findItem(mac, app, command, open);
        if (item.ax.enabled === false) {
          const advice = isFrontmost ? "" : " Many are until their app is frontmost.";
          throw new ToolError("not_actionable", `that menu item is disabled.${advice}`);
        }
        const risk = await choiceRisk(mac, snapshot, item);
        // An open menu would keep the person from the alert. The second round opens it again.
        if (risk && ++rounds === 1) await close();
        return { item, snapshot, risk };
      };
      const { item, snapshot } = await approved(mac, call, force, prepare).catch(async (error) => {
        await close().catch(() => {});
        throw error;
      });
      const action = new Action(mac, call, snapshot);
      if (!await action.act(item.ax.ref, { perform: ["AXPress", "AXPick"] })) {
        throw notOffered("offer a press");
      }
      const flipped = () =>
        reread(mac, item).then(
          ({ mark, title }) => mark !== item.ax.mark || title !== item.ax.title,
          () => false,
        );
      return action.report({ alsoShows: flipped });
    },
  });
}

/** Titles as people retype them. Only a whole title counts: "Save" must never choose "Save As…". */
function plain(title: string): string {
  return comparable(title.replace("\uf8ff", "Apple")).replace(/\s*\.{3}$/, "");
}

/** `open` opens a menu whose items may be out of date, and says whether it could. */
async function findItem(
  mac: Mac,
  app: App,
  command: string,
  open: (menu: Node) => Promise<boolean>,
): Promise<Node> {
  let path = command.trim().split(SEPARATOR).filter(Boolean).map(plain);
  if (!path.length) throw new ToolError("invalid_arguments", "command names no menu item.");
  const isBare = path.length === 1;
  const [bar] = (await mac.see(app, { scope: "menubar", depth: isBare ? 5 : 1, maxNodes: 4_000 })).roots;
  if (!bar) throw new ToolError("element_not_found", "the app has no menu bar.");
  if (isBare) {
    const { chain } = soleItem(path[0]!, bar.all().filter(({ role }) => role === "menuitem"), bar.children);
    path = chain.filter(({ ax }) => /^AXMenu(Bar)?Item$/.test(ax.role)).map(({ name }) => plain(name))
      .reverse();
  }

  const withItems = async ({ ax, parent }: Node) =>
    new Node((await mac.desktop.engine("read", { ref: ax.ref, depth: 2 })).node, parent);
  const follow = async (opens: boolean) => {
    let item = bar;
    for (const title of path) {
      if (opens && item !== bar && item.children.length && await open(item)) item = await withItems(item);
      item = await withItems(soleItem(title, item === bar ? bar.children : itemsOf(item)));
      if (plain(item.name) !== title) {
        throw new ToolError("element_no_longer_valid", "the menu changed. Try again.");
      }
    }
    return item;
  };
  const closed = await follow(false).catch(onCode(["element_not_found"], undefined));
  const item = closed && closed.ax.enabled !== false ? closed : await follow(true);
  if (item.role === "menuitem" && !item.children.some(({ ax }) => ax.role === "AXMenu")) return item;
  throw new ToolError("not_actionable", "that is a menu. Name one of its items.", {
    details: itemsOf(item).map(pathLine),
  });
}

function itemsOf(menu: Node): Node[] {
  return menu.children.flatMap(({ children }) => children).filter(({ name }) => name);
}

function soleItem(title: string, choices: Node[], offered = choices): Node {
  const named = choices.filter(({ name }) => plain(name) === title);
  // The Apple menu has both "Restart…" and, under Option, "Restart". The one with a dialog is the safer.
  const asking = named.filter(({ name }) => plain(name) !== comparable(name));
  const matches = asking.length && named.every(({ parent }) => parent === named[0]!.parent) ? asking : named;
  if (matches.length === 1) return matches[0]!;
  throw matches.length
    ? new ToolError(
      "ambiguous_target",
      "several menu items fit. Give the whole path, or click one from mac_find.",
      {
        details: matches.map(pathLine),
      },
    )
    : new ToolError("element_not_found", "there is no such menu item. The choices there are these.", {
      details: offered.map(pathLine),
    });
}

function pathLine({ path }: Node): Line {
  return { parts: [path.join(" > ")] };
}

async function reread(mac: Mac, { ax }: Node): Promise<Node["ax"]> {
  return (await mac.desktop.engine("read", { ref: ax.ref, depth: 0 })).node;
}
