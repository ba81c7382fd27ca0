// Which elements input may reach, by any route.
import { ToolError } from "../core/errors.ts";
import type { Chord } from "../core/keys.ts";
import type { Call } from "../core/tool.ts";
import type { App, DesktopState } from "../native/helper-protocol.ts";
import { isBrowser, isNamed, isSessionProcess } from "../policy/apps.ts";
import { type Danger, dangerOf } from "../policy/chords.ts";
import { requireApproval, type Risk } from "./approver.ts";
import { CONCEALED } from "./clipboard.ts";
import { appLine, requireOpen } from "./guards.ts";
import type { Mac, Target } from "./mac.ts";
import { shortcutOf, spell } from "./shortcuts.ts";
import type { Node } from "./view/nodes.ts";
import { isAppleMenu, shown } from "./view/outline.ts";
import type { Sight } from "./view/sight.ts";

export const NOTIFICATION_CENTER = "com.apple.notificationcenterui";

/** Dock menus have no shortcuts, so there only the English titles tell. */
const DANGEROUS_TITLES: [RegExp, Danger][] = [
  [/^(force quit|relaunch)\b/i, "force-quit"],
  [/^empty (trash|bin)\b/i, "empty the Trash"],
  [/^delete immediately\b/i, "delete files at once"],
];

export function isCard({ ax }: Node): boolean {
  return /^AXNotificationCenter(Banner|Alert)/.test(ax.subrole ?? "");
}

/** The app that a notification is from: its description starts with the name. */
export function senderOf(card: Node): string {
  return (card.ax.description ?? "").split(/[,،、，]/, 1)[0]!.trim();
}

/** Refuses an app that takes no input, and an element that stands for one. `node` is where the input lands. */
export async function requireReachable(
  mac: Mac,
  state: DesktopState,
  sight: Sight,
  node?: Node,
): Promise<void> {
  const { app } = sight;
  await requireOpen(mac.desktop, state, app);
  for (const one of node?.chain ?? []) {
    const drawer = state.apps.find(({ pid }) => pid === one.ax.pid && pid !== app.pid);
    if (drawer) await requireOpen(mac.desktop, state, drawer);
    // A Dock icon can quit its app, and a notification's button can answer for it.
    const name = one.ax.role === "AXDockItem" ? one.name : isCard(one) ? senderOf(one) : undefined;
    const behind = name &&
      (state.apps.find((running) => running.regular && isNamed(running, name)) ?? { name });
    if (behind) await requireOpen(mac.desktop, state, behind, ["phone"]);
    if (
      behind && one.ax.role === "AXDockItem" && node!.role === "menuitem" && isSessionProcess(behind) &&
      riskOf(app, node)
    ) {
      throw neverQuit(behind);
    }
  }
  if (isBrowser(app) && showsOwnPopup(sight, node)) {
    throw new ToolError("policy_denied", "noracu's extension popup may be open. Only the person may use it.");
  }
}

/** Also refuses a window without a CGWindowID, where no later check could tell it from another. */
export async function requireUsable(mac: Mac, state: DesktopState, { sight, node }: Target): Promise<void> {
  await requireReachable(mac, state, sight, node);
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
      details: mac.elements.publish(sight, sight.linesOf([sheet])),
    });
  }
  if (node.ax.enabled === false && node.isControl) {
    throw new ToolError("not_actionable", "the element is disabled.", {
      details: mac.elements.publish(sight, [{ parts: [shown(node)], nodes: [node] }]),
    });
  }
}

/** The popup grants tabs to noracu. A browser may show nothing of its content, so a blank panel counts as one. */
function showsOwnPopup({ nodes, look, window }: Sight, node?: Node): boolean {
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

export function neverQuit(app: { name: string }): ToolError {
  return new ToolError("policy_denied", "this process is part of the login session, and is never quit.", {
    details: [appLine(app)],
  });
}

function riskFrom(app: App, does: Danger | undefined, action: string): Risk | undefined {
  if (does === "quit the app" && isSessionProcess(app)) throw neverQuit(app);
  return does && { does, action };
}

export function chordRisk(app: App, ...readings: Chord[]): Risk | undefined {
  return riskFrom(app, readings.map(dangerOf).find(Boolean), `press ${spell(readings[0]!)} in ${app.name}`);
}

/** Menu items follow the chords that they stand for, and all of the Apple menu is a risk. */
export function riskOf(app: App, target?: Node): Risk | undefined {
  const node = target?.closest("AXMenuItem", "AXMenuBarItem");
  if (!node) return undefined;
  const path = node.chain.filter(({ ax }) => /^AXMenu(Bar)?Item$/.test(ax.role)).reverse().map(({ name }) =>
    name
  );
  const action = `choose ${path.join(" > ")} in ${app.name}`;
  if (node.chain.some(isAppleMenu)) return { does: "restart, lock or change the Mac", action };
  const shortcut = shortcutOf(node.ax);
  const byTitle = DANGEROUS_TITLES.find(([title]) => title.test(node.name))?.[1];
  return riskFrom(app, (shortcut && dangerOf(shortcut)) ?? byTitle, action);
}

export function isPaste(chord?: Chord): boolean {
  return chord?.key === "v" && chord.modifiers.includes("Meta");
}

/** Pasted anywhere but into a secure field, a concealed item could be read back. */
export async function pasteRisk(mac: Mac, { app, focus }: Sight): Promise<Risk | undefined> {
  if (focus?.isSecure) return undefined;
  const { items } = await mac.desktop.helper("pasteboardTypes", {});
  if (!items.flat().includes(CONCEALED)) return undefined;
  return { does: "reveal a secret that a password manager copied", action: `paste in ${app.name}` };
}

/** The risk of pressing an element: its own, or that of the paste that it stands for. */
export async function choiceRisk(mac: Mac, sight: Sight, target?: Node): Promise<Risk | undefined> {
  const control = target?.chain.find((one) => one.isControl && !one.isTextInput);
  // A context menu shows no shortcuts, but AppKit identifies its items by their selectors.
  const pastes = control &&
    (isPaste(shortcutOf(control.ax)) || /^paste\w*:$/.test(control.ax.identifier ?? "") ||
      /^(paste|show clipboard)\b/i.test(control.name));
  return riskOf(sight.app, target) ?? (pastes ? await pasteRisk(mac, sight) : undefined);
}

/** Prepares an action, and asks if it is a risk. The person may take a while, so it is then prepared anew. */
export async function approved<Plan extends { risk?: Risk }>(
  mac: Mac,
  call: Call,
  force: boolean | undefined,
  prepare: () => Promise<Plan>,
): Promise<Plan> {
  const first = await prepare();
  if (!first.risk) return first;
  await requireApproval(mac, call, first.risk, force);
  const second = await prepare();
  if (second.risk?.action === first.risk.action) return second;
  throw new ToolError("not_approved", "the target changed while the person was being asked. Look again.");
}
