// The apps of the simulated Mac.
import { basename } from "node:path";
import { Element } from "./element.js";
import { menuBarItem, menuItem, separator, standardMenus } from "./menus.js";
import { bareScene, notify } from "./system-apps.js";
import * as ui from "./widgets.js";

/** What `make simulate` serves. */
export function standardScene() {
  const scene = bareScene();
  for (const add of [addHungApp, addCanvas, addElectronApp, addForm, addFinder, addEditor]) add(scene);
  scene.installed.push({
    name: "Calculator",
    bundleId: "com.apple.calculator",
    path: "/System/Applications/Calculator.app",
    start: startCalculator,
  });
  notify(scene, "Calendar", "Stand-up", "In 10 minutes", ["Snooze"]);
  scene.copy({ "public.utf8-plain-text": "the person's own clipboard" });
  scene.activate(scene.app("TextEdit"));
  scene.layOut();
  return scene;
}

/** A table of 10,000 rows, and the desktop, which is a window with no id. */
export function addFinder(scene) {
  const app = scene.addApp({
    name: "Finder",
    bundleId: "com.apple.finder",
    path: "/System/Library/CoreServices/Finder.app",
  });
  app.files = Array.from(
    { length: 10_000 },
    (_, n) => [`Report ${n + 1}.pdf`, `${1 + n % 28} March 2026`, `${12 + n % 900} KB`],
  );
  const status = ui.text(() => app.said ?? `${app.files.length} items`);
  const trash = (record) => record && app.files.splice(app.files.indexOf(record), 1);
  app.table = ui.table(["Name", "Date Modified", "Size"], app.files, {
    onOpen: ([name]) => app.said = `Opened ${name}`,
    onDropOn: ([target], [source] = []) => app.said = `Moved ${source} to ${target}`,
    contextMenu: (record) => [menuItem("Get Info"), menuItem("Move to Trash", "", () => trash(record))],
  });
  const search = ui.field("Search", "", { AXSubrole: "AXSearchField" });
  const toolbar = new Element("AXToolbar", { flow: "row" }, [
    ui.button("Back", undefined, { AXEnabled: false }),
    search,
  ]);
  app.openWindow("Documents", [20, 40, 640, 560], [toolbar, app.table, status, ...ui.windowButtons()]);

  const icon = new Element("AXImage", { AXTitle: "Macintosh HD", at: [1300, 700], AXSelected: false });
  icon.onClick = () => icon.set("AXSelected", true);
  const desktop = new Element("AXScrollArea", {
    AXDescription: "desktop",
    size: [1440, 900],
    layer: -2147483603,
    anonymous: true,
  }, [icon]);
  app.element.add(desktop).set("AXWindows", () => [...app.windows, desktop]);
  scene.show(desktop, 0, 0);

  app.setMenuBar(
    menuBarItem("Apple", [menuItem("Restart…")]),
    menuBarItem("Finder", [menuItem("Empty Trash…", "⇧⌘⌫"), menuItem("Quit Finder", "⌘Q", () => app.kill())]),
    menuBarItem("File", [
      menuItem("Move to Trash", "⌘⌫", () => trash(app.table.state.selected)),
      menuItem("Delete Immediately…", "⌥⌘⌫"),
    ]),
  );
  return app;
}

/** Two overlapping documents with the same controls, and a save sheet. */
export function addEditor(scene) {
  const app = scene.addApp({
    name: "TextEdit",
    bundleId: "com.apple.TextEdit",
    path: "/System/Applications/TextEdit.app",
  });
  const open = (title, frame, content) => {
    const body = app.focus = ui.field("document", content, { role: "AXTextArea", size: [420, 260] });
    // A long text scrolls, and a drag that ends at its start selects it all.
    Object.assign(body, { scrolled: 0, onDrop: () => body.selectAll() })
      .set(
        "AXFrame",
        ({ frame }) => ({ ...frame, y: frame.y - (body.text.length > 99 ? body.scrolled : 0) }),
      );
    body.onWheel = ({ dy }) => body.scrolled = Math.max(0, body.scrolled - dy);
    const bar = ui.row(ui.checkbox("Bold", { AXSubrole: "AXToggle" }), ui.button("Share"));
    return app.openWindow(title, frame, [bar, body, ...ui.windowButtons()], { body, saved: content });
  };
  open("Notes.txt", [700, 120, 460, 360], "Buy milk");
  open("Untitled", [760, 140, 460, 360], "");
  app.openDocument = (path) => open(basename(path), [720, 420, 460, 360], Deno.readTextFileSync(path));

  const askToSave = (window) => {
    const name = app.focus = ui.field("", window.label);
    const close = () => {
      sheet.remove();
      app.focus = window.body;
    };
    const save = () => {
      window.set("AXTitle", name.text).saved = window.body.text;
      close();
    };
    const sheet = ui.showSheet(window, [
      ui.labelled("Save As:", name),
      ui.row(ui.button("Cancel", close), ui.button("Save", save)),
    ]);
  };
  app.terminate = () => {
    const edited = app.windows.find((window) => window.body.text !== window.saved);
    return edited ? askToSave(edited) : app.kill();
  };
  const wrap = menuItem(
    "Wrap to Page",
    "",
    () => wrap.set("AXMenuItemMarkChar", wrap.get("AXMenuItemMarkChar") ? undefined : "✓"),
  );
  standardMenus(
    app,
    menuBarItem("File", [
      menuItem("New", "⌘N", () => open(`Untitled ${app.windows.length}`, [820, 200, 460, 360], "")),
      menuItem("Close", "⌘W", () => app.mainWindow.remove()),
      menuItem("Save…", "⌘S", () => askToSave(app.mainWindow)),
      separator(),
      menuItem("Revert", "", undefined, { AXEnabled: false }),
      menuItem("Export", "", [menuItem("PDF…"), menuItem("Plain Text…")]),
    ]),
    menuBarItem("Format", [wrap]),
  );
  return app;
}

/** Every kind of control, on the second display. */
export function addForm(scene) {
  const app = scene.addApp({ name: "Sign Up", bundleId: "com.example.signup" });
  const result = ui.text("");
  const name = ui.field("", "", { onEnter: () => submit() });
  const submit = () => result.set("AXValue", `Welcome, ${name.text}`);
  const details = ui.group([]);
  const disclose = (self) => {
    self.set("AXValue", 1 - self.get("AXValue"));
    details.replaceChildren(...self.get("AXValue") ? [ui.text("Nothing is shared.")] : []);
  };
  app.openWindow("Create account", [-1500, -100, 520, 640], [
    new Element("AXHeading", {}, [ui.text("Your details")]),
    ui.radioGroup(["Person", "Company"], { AXSubrole: "AXTabButton" }),
    ui.labelled("Name:", name.set("AXIdentifier", "name")),
    ui.labelled("Password:", ui.field("", "", { AXSubrole: "AXSecureTextField", AXIdentifier: "password" })),
    ui.field("", "", { AXPlaceholderValue: "City", role: "AXComboBox" }),
    ui.popUpButton("Country", ["France", "Germany", "Japan"]),
    ui.row(ui.checkbox("Newsletter"), ui.checkbox("Sync", { AXSubrole: "AXSwitch", AXValue: 1 })),
    ui.radioGroup(["Monthly", "Yearly"]),
    ui.row(ui.slider("Volume", 30, [0, 100]), ui.slider("Seats", 1, [1, 9], "AXIncrementor")),
    new Element("AXDisclosureTriangle", {
      AXDescription: "Privacy",
      AXValue: 0,
      actions: { AXPress: disclose },
    }),
    details,
    ui.scrollArea([300, 80], [
      ...Array.from({ length: 8 }, (_, n) => ui.text(`Clause ${n + 1}`)),
      ui.checkbox("I agree"),
    ]),
    new Element("AXLink", {
      AXTitle: "Help",
      AXURL: new URL("https://example.com/help"),
      actions: { AXPress() {} },
    }),
    ui.row(ui.button("Delete", undefined, { AXEnabled: false }), ui.button("Create", submit)),
    result,
    ...ui.windowButtons(),
  ]);
  standardMenus(app);
  return app;
}

/**
 * Shows its page 2 s after `AXManualAccessibility`, or soon after it is asked for its role, as Electron's
 * electron_application.mm does. It rebuilds its list on every change.
 */
export function addElectronApp(scene) {
  const app = scene.addApp({
    name: "Chat",
    bundleId: "com.example.chat",
    frameworks: ["Electron Framework.framework"],
  });
  app.messages = ["Lunch at noon?", "The build is green"];
  const list = new Element("AXList");
  app.render = () =>
    list.replaceChildren(...app.messages.map((message, place) =>
      ui.row(
        ui.text(message),
        ui.button("Delete", () => {
          app.messages.splice(place, 1);
          app.render();
        }),
      )
    ));
  const send = () => {
    app.messages.push(input.text);
    input.selectAll();
    input.onText("");
    app.render();
  };
  const input = ui.echoingField("Message", { onEnter: send });
  const content = ui.group([]);
  const showPage = () => {
    if (content.children.length) return;
    app.render();
    content.replaceChildren(
      new Element("AXWebArea", { AXTitle: "Chat" }, [list, ui.row(input, ui.button("Send", send))]),
    );
  };
  app.element.setters.AXManualAccessibility = () => scene.clock.after(2_000, showPage);
  app.element.set("AXRole", () => (scene.clock.after(app.basicTreeMs ?? 900, showPage), "AXApplication"));
  app.openWindow("Chat", [-900, -100, 500, 400], [content, ...ui.windowButtons()]);
  standardMenus(app);
  return app;
}

/** Draws its own interface, so only OCR can read it. */
export function addCanvas(scene) {
  const app = scene.addApp({ name: "Arcade", bundleId: "com.example.arcade" });
  const painted = (label, y, onClick) =>
    ui.group([], { painted: label, at: [40, y], size: [160, 24], onClick });
  const title = painted("Main menu", 50);
  app.labels = [
    title,
    painted("Start game", 100, () => title.painted = "Level one"),
    painted("Options", 150),
  ];
  app.openWindow("Arcade", [60, 610, 360, 210], app.labels, { AXChildren: [] });
  app.noHitTest = true;
  return app;
}

/** Stops answering once its button is pressed. */
export function addHungApp(scene) {
  const app = scene.addApp({ name: "Importer", bundleId: "com.example.importer" });
  app.openWindow("Import", [-1880, 600, 300, 140], [ui.button("Import All", () => app.hung = true)]);
  standardMenus(app);
  return app;
}

function startCalculator(app) {
  let entry = "";
  const key = (label) =>
    ui.button(
      label,
      () => entry = label === "=" ? `${entry.split("+").reduce((a, b) => a + Number(b), 0)}` : entry + label,
    );
  app.openWindow("Calculator", [1180, 520, 240, 240], [
    ui.text(() => entry || "0"),
    ...["789", "456", "123", "0+="].map((keys) => ui.row(...[...keys].map(key))),
  ]);
  standardMenus(app);
}
