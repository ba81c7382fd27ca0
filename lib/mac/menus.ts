// Which menus are open, and would take keys.
import { ToolError } from "../core/errors.ts";
import type { Mac } from "./mac.ts";
import type { Node } from "./view/nodes.ts";
import type { Snapshot } from "./view/snapshot.ts";

export const MENU_BAR = { scope: "menubar", maxNodes: 4_000 } as const;

interface Menus {
  snapshot: Snapshot;
  roots: Node[];
}

/** A closed menu that stays in the tree has no size. */
function popUpsOf({ nodes }: Snapshot): Node[] {
  return nodes.filter((node) =>
    node.isPopUpMenu && !node.parent?.closest("AXMenu") && node.ax.frame?.width !== 0
  );
}

/** The system's open menus, else those of a web page, which may be there all the time. */
export async function openMenus(mac: Mac, snapshot: Snapshot): Promise<Menus> {
  const native = await nativeMenus(mac, snapshot);
  return native.roots.length ? native : { snapshot, roots: popUpsOf(snapshot) };
}

/** The menus that hold the keyboard: pop-up menus, else the open menu of the menu bar. */
export async function nativeMenus(mac: Mac, snapshot: Snapshot): Promise<Menus> {
  const popUps = popUpsOf(snapshot).filter((node) => !node.closest("AXWebArea"));
  if (popUps.length) return { snapshot, roots: popUps };
  const titles = await mac.see(snapshot.app, { scope: "menubar", depth: 1 });
  if (!titles.nodes.some(({ ax }) => ax.selected)) return { snapshot, roots: [] };
  const bar = await mac.see(snapshot.app, MENU_BAR);
  return { snapshot: bar, roots: bar.nodes.filter(({ ax }) => ax.role === "AXMenuBarItem" && ax.selected) };
}

/** The Help menu's search. Its results run any menu item, with no shortcut or selector to judge them by. */
export function isMenuSearch(node: Node): boolean {
  const title = node.closest("AXMenu")?.closest("AXMenuBarItem");
  return node.isTextInput && title !== undefined && title.ax.subrole !== "AXMenuExtra";
}

export function menuSearchError(): ToolError {
  return new ToolError(
    "policy_denied",
    "the Help menu's search takes no text. Use mac_find with role menuitem.",
  );
}

/** An open menu would take the keys, and Return or Space would choose an item past the guards that menus have. */
export async function requireNoMenu(mac: Mac, snapshot: Snapshot): Promise<void> {
  if (!(await nativeMenus(mac, snapshot)).roots.length) return;
  throw new ToolError(
    "not_actionable",
    "a menu is open. Choose from it with mac_click, or close it with Escape.",
  );
}
