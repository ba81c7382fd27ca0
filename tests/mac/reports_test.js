// Apps that behave as users of other Mac automation tools have reported. REPORTS.md has the sources.
import assert from "node:assert/strict";
import { centreOf } from "../../lib/desktop/native/geometry.ts";
import { Element } from "../rigs/element.js";
import { menuBarItem, menuItem, standardMenus } from "../rigs/menus.js";
import { connectToScene, macTest } from "../rigs/session.js";
import * as ui from "../rigs/widgets.js";

/** An app of one window, which is on top but not in front. */
function addApp(scene, name, children, facts) {
  const app = scene.addApp({ name, ...facts });
  app.openWindow(name, [100, 60, 560, 500], children);
  standardMenus(app);
  return app;
}

const target = (view, label, more) => ({ element_index: view.index(label), ...more });

macTest(
  "native fields: text reaches the app's editor, at its real end, however late it shows",
  async (mac, scene) => {
    const [name, tags, plain, phone] = ["Save as", "Tags", "Plain", "Phone"].map((label) =>
      ui.field(label, "old")
    );
    delete plain.setters.AXSelectedText;
    const insert = phone.setters.AXSelectedText;
    phone.setters.AXSelectedText = (text) => scene.clock.after(600, () => insert(text));
    const note = ui.field("Note", "\u25e6milk\n\u25e6eggs", {
      role: "AXTextArea",
      AXValue: () => note.text.replaceAll("\u25e6", ""),
      AXNumberOfCharacters: () => note.text.length,
    });
    const start = new Element("AXDateTimeArea", {
      AXDescription: "Start",
      AXValue: new Date("2026-03-01T09:00Z"),
    });
    const app = addApp(scene, "Form", [name, tags, plain, phone, note, start]);
    app.focus = tags;
    const view = (await mac.ok("mac_ax_state", { app: "Form" })).has('datefield "Start" = "2026-03-01');

    (await mac.ok("mac_set_value", target(view, 'textbox "Save as"', { value: "new" }))).has(
      "delivered_verified",
    )
      .lacks("once it is left");
    await mac.ok("mac_type", { text: "er" });
    assert.deepEqual([name.edited, tags.edited], ["new", "older"]);
    (await mac.ok("mac_set_value", target(view, 'textbox "Tags"', { value: "x" }))).has("once it is left");
    (await mac.ok("mac_set_value", target(view, 'textbox "Plain"', { value: "new" })))
      .has("delivered_unverified", "may not have been told");
    (await mac.ok("mac_type", target(view, 'textbox "Phone"', { text: "42" }))).has(
      "delivered_verified",
      "old42",
    );
    (await mac.ok("mac_type", target(view, 'textbox "Note"', { text: "!" }))).has("eggs!");
    (await mac.ok("mac_click", target(view, 'textbox "Save as"'))).has("delivered_verified", "focused");
    await mac.ok("mac_type", { text: "er" });
    assert.deepEqual([name.text, scene.events], ["newer", []]);

    // Keys follow, and must not find all of the text selected.
    scene.activate(app);
    await mac.ok("mac_type", target(view, 'textbox "Plain"', { text: "est" }));
    assert.equal(plain.text, "newest");
  },
);

macTest("Messages, Mail and editors: what takes no write gets keys", async (mac, scene) => {
  const compose = ui.echoingField("iMessage");
  compose.setters.AXFocused = () => {};
  const code = ui.field("Code");
  const { onText } = code;
  code.onText = (text) => onText(text === "{" ? "{}" : text);
  let body = "";
  const page = new Element("AXWebArea", {
    AXDescription: "message body",
    size: [300, 80],
    setters: { AXValue() {} },
    onClick: () => app.focus = page,
    onText: (text) => page.replaceChildren(...(body += text).split("\n").map((line) => ui.text(line))),
  });
  const app = addApp(scene, "Apps", [ui.group([compose], { AXSubrole: "iOSContentGroup" }), page, code]);
  const view = await mac.ok("mac_ax_state", { app: "Apps" });

  (await mac.ok("mac_click", target(view, 'textbox "iMessage"'))).has("delivered_verified", "focused");
  (await mac.ok("mac_type", { text: "On my way" })).has("delivered_verified");
  (await mac.ok("mac_type", target(view, 'textbox "message body"', { text: "Dear Ann,\nhello" })))
    .has("delivered_verified", "Dear Ann,");
  assert.deepEqual([compose.text, body], ["On my way", "Dear Ann,\nhello"]);
  (await mac.ok(
    "mac_type",
    target(view, 'textbox "Code"', { text: "a{", replace: true, mechanism: "physical" }),
  ))
    .has("delivered_unverified", '"a{}"');
});

macTest("a save panel that a service draws is read by its own id, and takes clicks", async (mac, scene) => {
  const service = scene.addApp({
    name: "Panel",
    path: "/System/Library/Panel.xpc",
    regular: false,
    unlisted: true,
  });
  const box = ui.checkbox("Hide extension");
  const editor = scene.app("TextEdit");
  const sheet = ui.showSheet(editor.mainWindow, [ui.group([box], { drawnBy: service })]);
  const view = (await mac.ok("mac_ax_state", { window_id: sheet.windowId })).has("Hide extension");
  // Reports differ on who owns the window that takes the clicks.
  const drawn = scene.show(Object.assign(box.parent, { ownedBy: service }), box.frame.x, box.frame.y);
  assert.notEqual(drawn.windowId, sheet.windowId);
  await mac.ok("mac_click", target(view, "checkbox", { mechanism: "physical" }));
  assert.equal(box.get("AXValue"), 1);
  await mac.ok("mac_click", { ...centreOf(box.frame), app: "TextEdit" });
  assert.equal(box.get("AXValue"), 0);

  // A password prompt can be drawn anywhere in an app's window.
  Object.assign(service, { bundleId: "com.apple.LocalAuthenticationRemoteService" });
  await mac.fails("policy_denied", "mac_click", target(view, "checkbox"));
});

macTest(
  "windows that are no windows prove nothing, and inert actions are not claimed",
  async (mac, scene) => {
    const icon = new Element("AXImage", { AXTitle: "beta.txt", AXSelected: false });
    icon.onClick = () => icon.set("AXSelected", true);
    const badge = () => {
      app.openWindow("Window", [110, 64, 66, 20], [], { AXSubrole: "AXDialog", layer: 3 });
    };
    const inert = ui.button("Inert", badge);
    inert.actions.AXShowMenu = () => {};
    const share = ui.button("Share", undefined, { AXEnabled: () => scene.frontmost === app });
    const list = new Element("AXList", { AXVisibleChildren: [] }, [icon]);
    const table = ui.table(["Name"], [["gamma.txt"]], { shown: 1 });
    table.children[0].set("AXVisibleRows", []);
    const app = addApp(scene, "Files", [inert, share, list, table]);
    const view = (await mac.ok("mac_ax_state", { app: "Files" })).has("beta.txt", "gamma.txt");

    (await mac.ok("mac_click", target(view, 'button "Inert"'))).has("delivered_unverified").lacks("opened");
    (await mac.ok("mac_click", target(view, 'button "Inert"', { button: "right" })))
      .has("delivered_unverified", "no menu opened");
    (await mac.fails("not_actionable", "mac_click", target(view, 'button "Share"'))).has("mac_window focus");
    (await mac.ok("mac_click", target(view, 'img "beta.txt"'))).has("delivered_verified", "selected");

    const unknown = app.openWindow("Strip", [0, 24, 1440, 60], [], { unlisted: true, layer: 3 });
    (await mac.fails("element_not_found", "mac_ax_state", { window_id: unknown.windowId })).has('"Files"');
    (await mac.ok("mac_app", { action: "launch", app: "Files" })).has("beta.txt");
  },
);

macTest("menus that fill or shift as they open give the item that was named", async (mac, scene) => {
  const app = scene.app("TextEdit");
  /** Runs `update` on the menu's items each time that it opens. */
  const onOpen = (opener, update) => {
    const { AXPress } = opener.actions;
    opener.actions.AXPress = (self) => (update(opener.children[0]), AXPress(self));
    return opener;
  };
  const recent = onOpen(
    menuItem("Open Recent", "", []),
    (menu) => menu.replaceChildren(menuItem("Plan.txt")),
  );
  app.find("New").parent.add(recent);
  // A menu's elements stand for places, so one reference comes to mean another item.
  const titles = ["Bring All to Front"];
  const place = (n) =>
    menuItem("", "", undefined, {
      AXTitle: () => titles[n],
      AXEnabled: (item) => item.parent.windowId !== undefined,
      actions: { AXPress: () => app.received.push({ command: titles[n] }) },
    });
  app.menuBar.add(
    onOpen(menuBarItem("Window", [place(0), place(1)]), () => titles.unshift("Move to Display")),
    menuBarItem("Help", [menuItem("").add(ui.field("Search")), menuItem("Release Notes")]),
  );
  const choose = (command) => ["mac_menu_command", { app: "TextEdit", command }];

  await mac.fails("not_actionable", ...choose("File > Open Recent"));
  (await mac.fails("element_not_found", ...choose("File > Open Recent > Other"))).has(
    "Plan.txt",
    "not_delivered",
  );
  assert(!scene.stack.some((window) => window.role === "AXMenu"));
  recent.children[0].replaceChildren();
  for (
    const command of ["File > Open Recent > Plan.txt", "Help > Release Notes", "Window > Bring All to Front"]
  ) {
    await mac.ok(...choose(command));
  }
  assert.deepEqual(app.received.flatMap((one) => one.command ?? []), [
    "Plan.txt",
    "Release Notes",
    "Bring All to Front",
  ]);
});

macTest(
  "a window that glides, is too tall to move, or cannot be raised is still arranged",
  async (mac, scene) => {
    const window = scene.app("Sign Up").mainWindow;
    const { AXPosition, AXSize } = window.setters;
    let stop = [];
    /** A later write ends the glide where it is. */
    const gliding = (set, from) => (to) => {
      for (const cancel of stop) cancel();
      const start = from();
      const between = (share) =>
        Object.fromEntries(
          Object.keys(to).map((side) => [side, start[side] + (to[side] - start[side]) * share]),
        );
      stop = [1, 2, 3, 4, 5].map((step) => scene.clock.after(step * 40, () => set(between(step / 5))));
    };
    window.size = [520, 1_000];
    window.setters.AXSize = gliding(AXSize, () => window.frame);
    window.setters.AXPosition = gliding((to) => window.size[1] <= 806 && AXPosition(to), () => window.frame);
    const arrange = (action, more) => mac.ok("mac_window", { action, app: "Sign Up", ...more });
    (await arrange("move", { x: 100, y: 100, width: 600, height: 500 })).has(
      "delivered_verified",
      "100,100 600x500",
    );
    window.actions = {};
    (await arrange("focus")).has("delivered_verified");
  },
);

macTest("a second server can capture while the first lives on", async (first, scene) => {
  const region = [0, 0, 20, 20];
  await using second = await connectToScene(scene);
  await first.ok("mac_screenshot", { region });
  await second.ok("mac_screenshot", { region });
});
