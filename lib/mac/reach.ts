// Which elements input may reach, by any route.
import { ToolError } from "../core/errors.ts";
import type { DesktopState } from "../desktop/native/helper-protocol.ts";
import {
  isBrowser,
  isNamed,
  isOrdinaryPane,
  isSessionProcess,
  isSettings,
  type Shield,
} from "../policy/apps.ts";
import { isCard, senderOf } from "./cards.ts";
import { requireFrontmost, requireOpen } from "../desktop/guards.ts";
import type { FoundElement, Mac } from "./mac.ts";
import { isMenuSearch, menuSearchError } from "./menus.ts";
import { mayQuitFromDock, neverQuit } from "./risks.ts";
import type { Node } from "./view/nodes.ts";
import { shown } from "./view/outline.ts";
import type { Snapshot } from "./view/snapshot.ts";

/** Refuses an app that takes no input, and an element that stands for one. `node` is where the input lands. */
export async function requireReachable(
  mac: Mac,
  state: DesktopState,
  snapshot: Snapshot,
  node?: Node,
  lifted: Shield[] = [],
): Promise<void> {
  const { app } = snapshot;
  await requireOpen(mac.desktop, state, app, lifted);
  for (const one of node?.chain ?? []) {
    const drawer = state.apps.find(({ pid }) => pid === one.ax.pid && pid !== app.pid);
    if (drawer) await requireOpen(mac.desktop, state, drawer, lifted);
    // A Dock icon can quit its app, and a notification's button can answer for it.
    const name = one.ax.role === "AXDockItem" ? one.name : isCard(one) ? senderOf(one) : undefined;
    const behind = name &&
      (state.apps.find((running) => running.regular && isNamed(running, name)) ?? { name });
    if (behind) await requireOpen(mac.desktop, state, behind, ["phone"]);
    if (behind && isSessionProcess(behind) && mayQuitFromDock(node!)) throw neverQuit(behind);
  }
  if (isBrowser(app) && showsOwnPopup(snapshot, node)) {
    throw new ToolError("policy_denied", "noracu's extension popup may be open. Only the person may use it.");
  }
}

/** Also refuses a window without a CGWindowID, where no later check could tell it from another. */
export async function requireUsable(
  mac: Mac,
  state: DesktopState,
  { snapshot, node }: FoundElement,
): Promise<void> {
  await requireReachable(
    mac,
    state,
    snapshot,
    node,
    isOpenSetting(state, { snapshot, node }) ? ["settings"] : [],
  );
  const window = node.closest("AXWindow");
  if (window && window.ax.windowId === undefined) {
    throw new ToolError(
      "policy_denied",
      "the element's window has no id, so noracu cannot be sure which it is.",
    );
  }
  const sheet = window?.all().findLast(({ ax }) => ax.role === "AXSheet");
  if (sheet && !node.chain.includes(sheet)) {
    throw new ToolError("dialog_open", "a sheet covers this window. Answer it first.", {
      details: mac.elements.publish(snapshot, snapshot.linesOf([sheet])),
    });
  }
  if (isMenuSearch(node)) throw menuSearchError();
  if (node.ax.enabled === false && node.isControl) {
    throw new ToolError("not_actionable", "the element is disabled.", {
      details: mac.elements.publish(snapshot, [{ parts: [shown(node)], nodes: [node] }]),
    });
  }
}

/**
 * Each pane of System Settings is drawn by a process of its own, whose bundle id is the same in every language.
 * An element that cannot be traced to a listed pane stays closed, unless it only chooses a pane in the sidebar.
 */
function isOpenSetting({ apps }: DesktopState, { snapshot, node }: FoundElement): boolean {
  if (!isSettings(snapshot.app)) return false;
  const isOwn = ({ ax }: Node) => ax.pid === snapshot.app.pid;
  const isInPane = ({ ax }: Node) => apps.some((app) => app.pid === ax.pid && isOrdinaryPane(app));
  if (!isOwn(node)) return isInPane(node) && node.chain.every((one) => isOwn(one) || isInPane(one));
  const sidebar = snapshot.nodes.find(({ ax }) => ax.role === "AXOutline")?.closest("AXScrollArea");
  return node.chain.includes(sidebar!) &&
    node.chain.every((one) => isOwn(one) && !one.isControl && !one.isDialog);
}

/** The element behind an index, once it has passed every guard. */
export async function usable(mac: Mac, state: DesktopState, index: number): Promise<FoundElement> {
  if (mac.screenshots.label(index)) {
    throw new ToolError("not_actionable", "text from OCR can only be clicked.");
  }
  mac.elements.forgetAllBut(state.apps);
  const target = await mac.locate(index);
  await requireUsable(mac, state, target);
  return target;
}

/** Every guard that keystrokes pass. Gives the window that they will reach. */
export async function keyTarget(mac: Mac, state: DesktopState, query?: string): Promise<Snapshot> {
  const app = await mac.keyApp(state, query);
  await requireOpen(mac.desktop, state, app);
  await requireFrontmost(mac.desktop, state, app);
  const snapshot = await mac.see(app);
  await requireReachable(mac, state, snapshot, snapshot.focus);
  mac.lastApp = app;
  return snapshot;
}

/** The popup grants tabs to noracu. A browser may show nothing of its content, so a blank panel counts as one. */
function showsOwnPopup({ nodes, look, window }: Snapshot, node?: Node): boolean {
  const isOwnPage = ({ ax }: Node) =>
    /^(chrome|safari-web)-extension:/.test(ax.url ?? "") && ax.role === "AXWebArea" &&
    /^(noracu|$)/i.test(ax.title ?? ax.description ?? "");
  const isPanel = (subrole?: string) => subrole !== "AXStandardWindow";
  const isOwnWindow = look.windows.some(({ ref, title = "", subrole }) =>
    isPanel(subrole) ? /^noracu\b/i.test(title) : ref === window?.ref && /^noracu( [-–—] .*)?$/i.test(title)
  );
  const isBlank = window !== undefined && isPanel(window.subrole) &&
    !nodes.some((one) => one.isControl || one.isText);
  return isOwnWindow || isBlank || [...nodes, ...node?.chain ?? []].some(isOwnPage);
}
