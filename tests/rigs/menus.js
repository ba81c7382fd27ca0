import { Element } from "./element.js";

const MODIFIER_BITS = { "⇧": 1, "⌥": 2, "⌃": 4 };

/** `shortcut` is written as a menu shows it, such as "⇧⌘S". `then` is what it does, or the items of a submenu. */
export function menuItem(title, shortcut = "", then = () => {}, options = {}) {
  const key = shortcut.at(-1);
  const bits = [...shortcut].reduce(
    (sum, sign) => sum + (MODIFIER_BITS[sign] ?? 0),
    shortcut.includes("⌘") ? 0 : 8,
  );
  const glyph = { "⌫": 0x17, "⎋": 0x1b }[key];
  const submenu = Array.isArray(then) && menu(then);
  return new Element("AXMenuItem", {
    AXTitle: title,
    AXEnabled: true,
    AXMenuItemCmdChar: glyph ? undefined : key,
    AXMenuItemCmdGlyph: glyph,
    AXMenuItemCmdModifiers: bits,
    actions: {
      AXPress(item) {
        if (submenu) return openMenu(submenu);
        const { app } = item;
        closeMenus(app.scene);
        app.received.push({ command: title });
        then(app);
      },
    },
    ...options,
  }, submenu ? [submenu] : []);
}

export function separator() {
  return new Element("AXMenuItem", { AXTitle: "", AXEnabled: false });
}

function menu(items, options) {
  return new Element("AXMenu", {
    layer: 101,
    actions: { AXCancel: ({ app }) => closeMenus(app.scene) },
    ...options,
  }, items);
}

/** Its items are in the tree even while it is closed. */
export function menuBarItem(title, items, options) {
  const own = menu(items);
  return new Element("AXMenuBarItem", {
    AXTitle: title,
    AXSelected: () => own.windowId !== undefined,
    actions: { AXPress: () => openMenu(own) },
    ...options,
  }, [own]);
}

/** A pop-up or context menu, which is in the tree only while it is open. */
export function popUp(parent, items, at = parent.frame) {
  const own = menu(items, { transient: true });
  parent.add(own);
  own.app.scene.show(own, at.x, at.y);
}

function openMenu(own) {
  const { x, y, height } = own.parent.frame;
  own.app.scene.show(own, x, y + height);
}

/** Whether any was open. */
export function closeMenus(scene) {
  const open = scene.stack.filter((window) => window.role === "AXMenu");
  for (const own of open) {
    own.windowId = undefined;
    if (own.transient) own.remove();
  }
  return open.length > 0;
}

export function appleMenu() {
  return menuBarItem("Apple", [
    menuItem("About This Mac"),
    menuItem("Force Quit…", "⌥⌘⎋"),
    separator(),
    menuItem("Restart…"),
    menuItem("Lock Screen", "⌃⌘Q", ({ scene }) => scene.locked = true),
    menuItem("Log Out…", "⇧⌘Q"),
  ]);
}

/** The Apple menu, the app's menu, `menus`, and an Edit menu that works on the focused field. */
export function standardMenus(app, ...menus) {
  const { scene } = app;
  const paste = () => app.focus?.onText?.(scene.clipboardText ?? "");
  app.setMenuBar(
    appleMenu(),
    menuBarItem(app.name, [
      menuItem(`About ${app.name}`),
      menuItem(`Quit ${app.name}`, "⌘Q", () => app.terminate()),
    ]),
    ...menus,
    menuBarItem("Edit", [
      menuItem("Paste", "⌘V", () => (app.onPaste ?? ((now) => now()))(paste)),
      menuItem("Select All", "⌘A", () => app.focus?.selectAll?.()),
    ]),
  );
}
