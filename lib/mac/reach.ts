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
import type { AxWindow } from "../desktop/native/engine-protocol.ts";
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
    const { pid = app.pid } = one.ax;
    const drawer = pid !== app.pid && await mac.desktop.identify(state, pid);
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

/** Whether the window, or a sheet of it, takes its app's keys. */
export function isKeyWindow({ focused, main }: AxWindow, all: AxWindow[]): boolean {
  return focused || (main && !all.some((other) => other.focused));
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
    await isOpenSetting(mac, state, { snapshot, node }) ? ["settings"] : [],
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
    const isInFront = state.frontmostPid === snapshot.app.pid &&
      (!snapshot.window || isKeyWindow(snapshot.window, snapshot.look.windows));
    const advice = isInFront
      ? ""
      : " Some read so until their window has been in front: try mac_window focus.";
    throw new ToolError("not_actionable", `the element is disabled.${advice}`, {
      details: mac.elements.publish(snapshot, [{ parts: [shown(node)], nodes: [node] }]),
    });
  }
}

/**
 * Each pane of System Settings is drawn by a process of its own, whose bundle id is the same in every language.
 * An element that cannot be traced to a listed pane stays closed, unless it only chooses a pane in the sidebar.
 */
async function isOpenSetting(
  mac: Mac,
  state: DesktopState,
  { snapshot, node }: FoundElement,
): Promise<boolean> {
  if (!isSettings(snapshot.app)) return false;
  const isOwn = ({ pid }: Node) => pid === snapshot.app.pid;
  if (!isOwn(node)) {
    const pids = new Set(node.chain.filter((one) => !isOwn(one)).map(({ pid }) => pid));
    const drawers = await Promise.all(
      [...pids].map((pid) => pid ? mac.desktop.identify(state, pid) : undefined),
    );
    return drawers.every((drawer) => drawer && isOrdinaryPane(drawer));
  }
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
  const isExtension = ({ ax }: Node) =>
    ax.role === "AXWebArea" && /^(chrome|safari-web)-extension:/.test(ax.url ?? "");
  const titleOf = ({ ax }: Node) => ax.title ?? ax.description ?? "";
  // Other extensions put untitled frames into ordinary pages. The popup is never framed, so the page stays open.
  const isOwnPage = (one: Node) =>
    isExtension(one) && (titleOf(one) ? /^noracu/i.test(titleOf(one)) : !one.parent?.closest("AXWebArea"));
  const isPanel = (subrole?: string) => subrole !== "AXStandardWindow";
  const isOwnWindow = look.windows.some(({ ref, title = "", subrole }) =>
    isPanel(subrole) ? /^noracu\b/i.test(title) : ref === window?.ref && /^noracu( [-–—] .*)?$/i.test(title)
  );
  const isBlank = window !== undefined && isPanel(window.subrole) &&
    !nodes.some((one) => one.isControl || one.isText);
  return isOwnWindow || isBlank || [...nodes, ...node?.chain ?? []].some(isOwnPage);
}
