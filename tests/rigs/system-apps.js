// What every simulated Mac runs: the menu bar, the Dock, Notification Center and the app that hosts noracu.
import { Element } from "./element.js";
import { menuBarItem, menuItem, popUp, standardMenus } from "./menus.js";
import { Scene } from "./scene.js";
import { button, checkbox, field, group, popUpButton, row, table, text } from "./widgets.js";

export const SETTINGS = {
  name: "Systemeinstellungen",
  bundleId: "com.apple.systempreferences",
  path: "/System/Applications/System Settings.app",
};
const WHOLE_DISPLAY = [0, 0, 1440, 900];

/** Two displays of different scale, the second at a negative origin. The host is frontmost. */
export function bareScene() {
  const scene = new Scene();
  const frame = { x: -1920, y: -180, width: 1920, height: 1080 };
  scene.displays.push({ id: 2, frame, visibleFrame: { ...frame, y: -156, height: 1056 }, scale: 1 });

  scene.addApp({ name: "Window Server", unlisted: true })
    .openWindow("", [0, 0, 1440, 24], [], { layer: 24, isMenuStrip: true });
  addDock(scene);
  addNotificationCenter(scene);

  const host = scene.host = scene.addApp({ name: "Terminal", bundleId: "com.apple.Terminal" });
  host.focus = field("shell", "Allow this tool call? ", { role: "AXTextArea" });
  host.openWindow("agent", [-700, 560, 600, 300], [host.focus, button("Always Allow")]);
  standardMenus(host);
  scene.activate(host);
  return scene;
}

/** Like Notification Center, it keeps a window over the whole display that clicks pass through. */
function addDock(scene) {
  const dock = scene.addApp({ name: "Dock", bundleId: "com.apple.dock", regular: false });
  const item = (name) =>
    new Element("AXDockItem", {
      AXSubrole: "AXApplicationDockItem",
      AXTitle: name,
      size: [90, 56],
      actions: {
        AXPress: () => scene.app(name) && scene.activate(scene.app(name)),
        AXShowMenu: (self) =>
          popUp(self, dock.menuFor?.(name) ?? [menuItem("Quit", "", () => scene.app(name)?.terminate())], {
            x: self.frame.x,
            y: 700,
          }),
      },
    });
  const list = new Element(
    "AXList",
    { flow: "row", at: [570, 838], opaque: true },
    ["Finder", "TextEdit", "Terminal"].map(item),
  );
  const overlay = group([list], {
    layer: 20,
    clickThrough: true,
    size: WHOLE_DISPLAY.slice(2),
    anonymous: true,
  });
  dock.element.add(overlay);
  scene.show(overlay, 0, 0);
}

function addNotificationCenter(scene) {
  const center = scene.addApp({
    name: "Notification Center",
    bundleId: "com.apple.notificationcenterui",
    regular: false,
  });
  center.shown = group([], { at: [1080, 36] });
  /** Cards that appear once the clock is pressed. */
  center.history = group([], { at: [1080, 400] });
  const window = center.openWindow("Notification Center", WHOLE_DISPLAY, [center.shown], {
    layer: 21,
    clickThrough: true,
    AXSubrole: "AXSystemDialog",
  });

  const controls = scene.addApp({
    name: "Control Center",
    bundleId: "com.apple.controlcenter",
    regular: false,
  });
  const clock = menuBarItem("", [], {
    AXDescription: "Clock",
    AXIdentifier: "com.apple.menuextra.clock",
    actions: { AXPress: () => center.history.parent ? center.history.remove() : window.add(center.history) },
  });
  controls.extrasBar = new Element("AXMenuBar", { flow: "row" }, [clock]);
  controls.element.add(controls.extrasBar);
}

/** Shows a banner. Its buttons are actions whose names run over several lines. */
export function notify(scene, app, title, body, buttons = [], list = "shown") {
  const card = group([text(title, { AXIdentifier: "title" }), text(body, { AXIdentifier: "body" })], {
    AXSubrole: "AXNotificationCenterBanner",
    AXIdentifier: crypto.randomUUID().toUpperCase(),
    AXDescription: `${app}, ${title}, ${body}`,
    size: [340, 64],
    opaque: true,
  });
  for (
    const name of [
      "AXPress",
      ...[...buttons, "Close"].map((label) => `Name:${label}\nTarget:0x0\nSelector:(null)`),
    ]
  ) {
    card.actions[name] = () => card.remove();
  }
  scene.app("Notification Center")[list].add(card);
  return card;
}

/** A privacy prompt. Like some real ones, it can take keys without being frontmost. */
export function showConsentPrompt(
  scene,
  facts = { name: "UserNotificationCenter", bundleId: "com.apple.UserNotificationCenter" },
) {
  const app = scene.addApp({ regular: false, ...facts });
  const dismiss = () => app.kill();
  const content = [
    text("Terminal would like to access your contacts."),
    row(button("Don’t Allow", dismiss), button("Allow", dismiss)),
  ];
  app.openWindow("", [500, 300, 400, 140], content, { layer: 8, AXSubrole: "AXSystemDialog" });
  return app;
}

/** In German, with an untitled window. The row that is selected in the sidebar chooses a pane, each a process.
 * Reports differ on whether macOS lists those as apps. */
export function addSettings(scene, app = scene.addApp(SETTINGS)) {
  const pane = (name, id, ...controls) =>
    group(controls, {
      name,
      drawnBy: scene.addApp({
        name,
        bundleId: `com.apple.${id}`,
        unlisted: id.startsWith("Sound"),
        regular: false,
      }),
    });
  const panes = [
    pane("Ton", "Sound-Settings.extension", checkbox("Stumm"), popUpButton("Warnton", ["Boop", "Funk"])),
    pane("Datenschutz", "settings.PrivacySecurity.extension", checkbox("Terminal")),
    pane("Teilen", "Sharing-Settings.extension", checkbox("Entfernte Anmeldung")),
  ];
  const content = group([panes[0]]);
  const sidebar = table(["Bereich"], panes.map(({ name }) => [name]), { shown: panes.length });
  for (const [place, one] of sidebar.children[0].set("AXRole", "AXOutline").children.slice(1).entries()) {
    const { AXSelected } = one.setters;
    one.setters.AXSelected = (wanted) => (AXSelected(wanted), content.replaceChildren(panes[place]));
  }
  app.openWindow("", [200, 60, 700, 400], [row(sidebar, content), button("Zurück")]);
  standardMenus(app);
  return Object.assign(app, { panes });
}
