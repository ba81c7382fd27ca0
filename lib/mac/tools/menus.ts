import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import type { Line } from "../../core/content.ts";
import { ToolError } from "../../core/errors.ts";
import { type Call, defineTool, type Tool } from "../../core/tool.ts";
import { requireOpen } from "../../desktop/guards.ts";
import type { App } from "../../desktop/native/helper-protocol.ts";
import { comparable } from "../../loop/match.ts";
import { Action, notOffered } from "../action.ts";
import type { Mac } from "../mac.ts";
import { requireReachable } from "../reach.ts";
import { approved, choiceRisk } from "../risks.ts";
import { Node } from "../view/nodes.ts";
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
      const { item, snapshot, isFrontmost } = await approved(mac, call, force, async () => {
        const state = await mac.state();
        const app = mac.lastApp = pinned === undefined && mac.lastApp
          ? await mac.keyApp(state)
          : await mac.app(state, pinned);
        pinned = `pid:${app.pid}`;
        await requireOpen(mac.desktop, state, app);
        const snapshot = await mac.see(app);
        await requireReachable(mac, state, snapshot, snapshot.focus);
        const item = await findItem(mac, app, command);
        return {
          item,
          snapshot,
          isFrontmost: state.frontmostPid === app.pid,
          risk: await choiceRisk(mac, snapshot, item),
        };
      });
      if (item.ax.enabled === false && !(isFrontmost && await isEnabledOnceOpen(mac, call, item))) {
        const advice = isFrontmost ? "" : " Many are until their app is frontmost.";
        call.delivery.reset();
        throw new ToolError("not_actionable", `that menu item is disabled.${advice}`);
      }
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

async function findItem(mac: Mac, app: App, command: string): Promise<Node> {
  const path = command.trim().split(SEPARATOR).filter(Boolean).map(plain);
  if (!path.length) throw new ToolError("invalid_arguments", "command names no menu item.");
  const isBare = path.length === 1;
  const [bar] = (await mac.see(app, { scope: "menubar", depth: isBare ? 5 : 1, maxNodes: 4_000 })).roots;
  if (!bar) throw new ToolError("element_not_found", "the app has no menu bar.");
  const itemsOf = (menu: Node) =>
    menu.children.flatMap(({ children }) => children).filter(({ name }) => name);

  let choices = isBare ? bar.all().filter(({ role }) => role === "menuitem") : bar.children;
  let item = bar;
  for (const title of path) {
    const named = choices.filter(({ name }) => plain(name) === title);
    // The Apple menu has both "Restart…" and, under Option, "Restart". The one with a dialog is the safer.
    const asking = named.filter(({ name }) => plain(name) !== comparable(name));
    const matches = asking.length && named.every(({ parent }) => parent === named[0]!.parent)
      ? asking
      : named;
    if (matches.length !== 1) {
      const details = (matches.length ? matches : isBare ? bar.children : choices).map(pathLine);
      throw matches.length
        ? new ToolError(
          "ambiguous_target",
          "several menu items fit. Give the whole path, or click one from mac_find.",
          { details },
        )
        : new ToolError("element_not_found", "there is no such menu item. The choices there are these.", {
          details,
        });
    }
    const [{ ax, parent }] = matches as [Node];
    item = new Node((await mac.desktop.engine("read", { ref: ax.ref, depth: 2 })).node, parent);
    choices = itemsOf(item);
  }
  if (item.role === "menuitem" && !choices.length) return item;
  throw new ToolError("not_actionable", "that is a menu. Name one of its items.", {
    details: choices.map(pathLine),
  });
}

function pathLine({ path }: Node): Line {
  return { parts: [path.join(" > ")] };
}

async function reread(mac: Mac, { ax }: Node): Promise<Node["ax"]> {
  return (await mac.desktop.engine("read", { ref: ax.ref, depth: 0 })).node;
}

/** An app decides what is enabled only when a menu opens. It is closed again if the item stays disabled. */
async function isEnabledOnceOpen(mac: Mac, call: Call, item: Node): Promise<boolean> {
  const title = item.closest("AXMenuBarItem")!;
  await mac.desktop.act(call, { ref: title.ax.ref, step: { perform: ["AXPress"] } });
  if ((await reread(mac, item)).enabled !== false) return true;
  await mac.desktop.act(call, {
    ref: item.chain[item.chain.indexOf(title) - 1]!.ax.ref,
    step: { perform: ["AXCancel"] },
  });
  return false;
}
