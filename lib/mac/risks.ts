// Which chords and menu items need the person.
import { ToolError } from "../core/errors.ts";
import type { Chord } from "../core/keys.ts";
import type { Call } from "../core/tool.ts";
import { clipboardHoldsSecret } from "../desktop/clipboard.ts";
import type { App } from "../desktop/native/helper-protocol.ts";
import { isSessionProcess } from "../policy/apps.ts";
import { type Danger, dangerOf } from "../policy/chords.ts";
import { requireApproval, type Risk } from "../desktop/approver.ts";
import { appLine } from "../desktop/guards.ts";
import type { Mac } from "./mac.ts";
import { shortcutOf, spell } from "../desktop/shortcuts.ts";
import type { Node } from "./view/nodes.ts";
import { isAppleMenu } from "./view/outline.ts";
import type { Snapshot } from "./view/snapshot.ts";

/** For items with no shortcut. AppKit identifies an item by its selector, which no language changes. */
const DANGEROUS_ITEMS: { does: Danger; selector: RegExp; title?: RegExp }[] = [
  { does: "quit the app", selector: /^terminate:$/ },
  { does: "force-quit", selector: /^_forceQuit/, title: /^(force quit|relaunch)\b/i },
  { does: "empty the Trash", selector: /^cmdEmptyTrash/, title: /^empty (trash|bin)\b/i },
  { does: "delete files at once", selector: /^cmdDeleteImmediately/, title: /^delete immediately\b/i },
];
/** Harmless last items of a Dock menu. In other languages they cannot be told from Quit, and need approval. */
const HARMLESS_IN_DOCK = /^(open|options|hide|hide others|show all windows)$/i;

/** How far an item is from the end of a Dock icon's menu. With its neighbours unread, it is taken for the last. */
function placeInDock(item: Node): number | undefined {
  if (item.parent?.parent?.ax.role !== "AXDockItem" || HARMLESS_IN_DOCK.test(item.name)) return undefined;
  return Math.max(0, item.parent.children.toReversed().indexOf(item));
}

/** A Dock menu has no shortcuts or selectors, but an app's ends with Quit, then Force Quit. */
export function mayQuitFromDock(item: Node): boolean {
  return (placeInDock(item) ?? Infinity) <= 1;
}

function dockDanger(item: Node): Danger | undefined {
  if (placeInDock(item) !== 0 || item.name === "Quit") return undefined;
  const kind = item.closest("AXDockItem")!.ax.subrole;
  return kind === "AXTrashDockItem"
    ? "empty the Trash"
    : kind === "AXApplicationDockItem"
    ? "force-quit"
    : undefined;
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
function riskOf(app: App, target?: Node): Risk | undefined {
  const node = target?.closest("AXMenuItem", "AXMenuBarItem");
  if (!node) return undefined;
  const action = `choose ${node.path.join(" > ")} in ${app.name}`;
  if (node.chain.some(isAppleMenu)) return { does: "restart, lock or change the Mac", action };
  const shortcut = shortcutOf(node.ax);
  const listed = DANGEROUS_ITEMS.find(({ selector, title }) =>
    selector.test(node.ax.identifier ?? "") || title?.test(node.name)
  );
  return riskFrom(app, (shortcut && dangerOf(shortcut)) ?? listed?.does ?? dockDanger(node), action);
}

export function isPaste(chord?: Chord): boolean {
  return chord?.key === "v" && chord.modifiers.includes("Meta");
}

/** Pasted anywhere but into a secure field, a concealed item could be read back. */
export async function pasteRisk(mac: Mac, { app, focus }: Snapshot): Promise<Risk | undefined> {
  if (focus?.isSecure) return undefined;
  if (!await clipboardHoldsSecret(mac.desktop)) return undefined;
  return { does: "reveal a secret that a password manager copied", action: `paste in ${app.name}` };
}

/** The risk of pressing an element: its own, or that of the paste that it stands for. */
export async function choiceRisk(mac: Mac, snapshot: Snapshot, target?: Node): Promise<Risk | undefined> {
  const control = target?.chain.find((one) => one.isControl && !one.isTextInput);
  // A context menu shows no shortcuts, but AppKit identifies its items by their selectors.
  const pastes = control &&
    (isPaste(shortcutOf(control.ax)) || /^(cmd)?paste\w*:$/i.test(control.ax.identifier ?? "") ||
      /^(paste|show clipboard)\b/i.test(control.name));
  return riskOf(snapshot.app, target) ?? (pastes ? await pasteRisk(mac, snapshot) : undefined);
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
