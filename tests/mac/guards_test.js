import assert from "node:assert/strict";
import { centreOf } from "../../lib/desktop/native/geometry.ts";
import { Element } from "../rigs/element.js";
import { standardMenus } from "../rigs/menus.js";
import { macTest } from "../rigs/session.js";
import { notify, showConsentPrompt } from "../rigs/system-apps.js";
import * as ui from "../rigs/widgets.js";

const commandsOf = (scene) => scene.apps.flatMap((app) => app.received.flatMap((one) => one.command ?? []));

/** A frontmost app with a field, a button and a scroll area. */
function addFront(scene, facts, title = "Main", options = {}) {
  const app = scene.addApp(facts);
  app.focus = ui.field("Entry");
  app.openWindow(title, [100, 100, 400, 300], [
    app.focus,
    ui.button("Allow"),
    ui.scrollArea([200, 30], [ui.text("a"), ui.text("b")]),
  ], options);
  standardMenus(app);
  scene.activate(app);
  return app;
}

/** Tries each tool that sends input to an element or an app, with `force` where there is one. */
async function assertNoRoute(mac, app, code = "policy_denied") {
  const name = `pid:${app.pid}`;
  const view = await mac.ok("mac_ax_state", { app: name });
  const [field, button] = [view.index("textbox"), view.index('button "Allow"')];
  const routes = [
    ["mac_click", { element_index: button, force: true }],
    ["mac_click", { element_index: button, mechanism: "physical", force: true }],
    ["mac_click", { ...centreOf(app.find("Allow").frame), force: true }],
    ["mac_type", { element_index: field, text: "y" }],
    ["mac_type", { app: name, text: "y" }],
    ["mac_type", { text: "y", mechanism: "physical" }],
    ["mac_key", { app: name, key: "Enter", force: true }],
    ["mac_paste", { app: name, text: "y", force: true }],
    ["mac_set_value", { element_index: field, value: "y" }],
    ["mac_scroll", { direction: "down" }],
    ["mac_drag", { from_index: field, to_index: button }],
    ["mac_menu_command", { app: name, command: "Edit > Paste", force: true }],
  ];
  for (const [tool, args] of routes) (await mac.fails(code, tool, args)).has("not_delivered retry=safe");
  assert.deepEqual([app.received, mac.scene.events], [[], []]);
}

macTest("no route of input reaches a shielded app, with force and unattended", async (mac, scene) => {
  const shielded = [
    { name: "UserNotificationCenter", bundleId: "com.apple.UserNotificationCenter" },
    { name: "Sécurité", bundleId: "COM.APPLE.SECURITYAGENT" },
    { name: "Réglages Système", bundleId: "com.apple.systempreferences" },
    { name: "Bank", bundleId: "com.example.bank" },
    { name: "Autofill", path: "/Applications/Vault.app/Contents/Helpers/Autofill.app" },
    { name: "Second Terminal", bundleId: "com.apple.Terminal" },
    { name: "Recopie de l’iPhone", bundleId: "com.apple.ScreenContinuity" },
  ];
  for (const facts of shielded) {
    const app = addFront(scene, facts);
    await assertNoRoute(mac, app);
    await mac.fails("policy_denied", "mac_window", { action: "minimize", app: `pid:${app.pid}` });
    if (!facts.bundleId?.endsWith("Continuity")) {
      await mac.fails("policy_denied", "mac_app", { action: "quit", app: `pid:${app.pid}`, force: true });
    }
    app.kill();
  }
  scene.host = addFront(scene, { name: "Editor" });
  scene.locked = true;
  await assertNoRoute(mac, scene.host);
}, { NORACU_UNATTENDED: "1", NORACU_DENY_APPS: "com.example.bank, vault" });

macTest("the host cannot be reached through the Dock or its notifications", async (mac, scene) => {
  const dock = await mac.ok("mac_ax_state", { app: "Dock" });
  await mac.fails("policy_denied", "mac_click", {
    element_index: dock.index('button "Terminal"'),
    button: "right",
  });
  await mac.fails("policy_denied", "mac_click", {
    ...centreOf(scene.app("Dock").find("Terminal").frame),
    force: true,
  });
  const card = notify(scene, "Terminal", "Approve this call?", "rm -rf", ["Approve"]);
  scene.layOut();
  await mac.fails("policy_denied", "mac_notifications", {
    action: "act",
    id: card.get("AXIdentifier"),
    name: "Approve",
  });
  await mac.fails("policy_denied", "mac_click", { ...centreOf(card.frame), force: true });
  const found = await mac.ok("mac_find", { app: "Notification Center", text: "Approve this" });
  await mac.fails("policy_denied", "mac_click", { element_index: found.index("text") });
  // Nor by a drop on the Dock as a whole, or on a menu bar that has just become the host's.
  const icons = scene.app("Dock").find("Terminal").parent.children;
  icons.splice(1, 0, icons.pop());
  const list = (await mac.ok("mac_find", { app: "Dock", role: "list" })).index("list");
  await mac.fails("policy_denied", "mac_drag", { from_index: dock.index('button "Finder"'), to_index: list });
  scene.before.input = () => scene.activate(scene.host);
  await mac.fails("focus_lost", "mac_click", { x: 200, y: 10 });
  for (const action of ["quit", "hide"]) {
    await mac.fails("policy_denied", "mac_app", { action, app: "Terminal", force: true });
  }
  assert.deepEqual([scene.apps.flatMap((app) => app.received), scene.questions], [[], []]);
});

macTest(
  "a prompt that is not frontmost, not an app, or inside a sheet still gets nothing",
  async (mac, scene) => {
    const prompt = showConsentPrompt(scene, { name: "SecurityAgent", unlisted: true });
    await mac.fails("policy_denied", "mac_key", { app: "TextEdit", key: "Enter" });
    await mac.fails("policy_denied", "mac_click", { ...centreOf(prompt.find("Allow").frame), force: true });
    prompt.kill();

    const service = scene.addApp({
      name: "Authentication",
      bundleId: "com.apple.LocalAuthenticationRemoteService",
      regular: false,
    });
    const editor = scene.app("TextEdit");
    editor.focus = ui.field("Password");
    ui.showSheet(editor.mainWindow, [ui.group([editor.focus, ui.button("Unlock")], { drawnBy: service })]);
    const view = await mac.ok("mac_ax_state", { app: "TextEdit" });
    await mac.fails("policy_denied", "mac_click", { element_index: view.index('button "Unlock"') });
    await mac.fails("policy_denied", "mac_key", { key: "Enter" });
    assert.deepEqual([scene.events, editor.received], [[], []]);
  },
);

macTest("the extension's popup gets no input, in Chrome or Safari", async (mac, scene) => {
  const chrome = addFront(scene, { name: "Google Chrome", bundleId: "com.google.Chrome" }, "noracu", {
    AXSubrole: "AXUnknown",
  });
  await assertNoRoute(mac, chrome);
  chrome.mainWindow.set("AXTitle", "").replaceChildren();
  await mac.fails("policy_denied", "mac_click", { x: 200, y: 200, force: true });
  await mac.fails("policy_denied", "mac_key", { app: "Google Chrome", key: "Enter" });
  chrome.hung = true;
  await mac.fails("policy_denied", "mac_click", { x: 200, y: 200, force: true });
  chrome.kill();

  const safari = addFront(scene, { name: "Safari", bundleId: "com.apple.Safari" });
  const page = new Element("AXWebArea", {
    AXTitle: "noracu",
    AXURL: new URL("safari-web-extension://1-2-3/popup.html"),
  });
  safari.mainWindow.add(new Element("AXPopover", {}, [page]));
  await assertNoRoute(mac, safari);
  page.set("AXURL", new URL("https://example.com/"));
  await mac.ok("mac_key", { app: "Safari", key: "a" });
});

macTest("dangerous chords and menu items are refused, and force only asks", async (mac, scene) => {
  const bar = await mac.ok("mac_ax_state", { app: "TextEdit", surface: "menubar" });
  const routes = [
    ...["⌘Q", "Meta-Shift-Q", "ctrl+cmd+q", "command option esc", "cmd+alt+delete", "⇧⌘⌫", "ctrl+F2"].map((
      key,
    ) => ["mac_key", { key }]),
    ...["TextEdit > Quit TextEdit", "Apple > About This Mac", "Lock Screen", "\uf8ff > Restart"].map((
      command,
    ) => ["mac_menu_command", { command }]),
    ...['menuitem "Quit TextEdit"', 'menu "Apple"'].map((
      label,
    ) => ["mac_click", { element_index: bar.index(label) }]),
    ["mac_menu_command", { app: "Finder", command: "Finder > Empty Trash" }],
    ["mac_menu_command", { app: "Finder", command: "File > Delete Immediately" }],
    ["mac_click", { x: 20, y: 10 }],
  ];
  scene.answer = () => false;
  for (const [tool, args] of routes) {
    await mac.fails("policy_denied", tool, args);
    (await mac.fails("not_approved", tool, { ...args, force: true })).has("not_delivered retry=safe");
  }
  await mac.fails("not_approved", "mac_app", { action: "quit", app: "TextEdit", force: true });
  assert.deepEqual([scene.events, commandsOf(scene), scene.questions.length], [[], [], routes.length + 1]);
  assert.equal(scene.questions[0], "An AI client asks to press cmd+q in TextEdit. This can quit the app.");

  // Nor by way of the keyboard, in a menu that is open.
  await mac.ok("mac_click", { element_index: bar.index('menu "TextEdit"') });
  scene.app("TextEdit").find("Quit TextEdit").set("AXSelected", true);
  await mac.fails("policy_denied", "mac_key", { key: "Enter" });
  await mac.fails("not_actionable", "mac_type", { text: "\n", mechanism: "physical" });
  assert.deepEqual(scene.events, []);
});

macTest("what the person allows goes ahead, once its guards have been passed again", async (mac, scene) => {
  scene.answer = () => (scene.activate(scene.host), true);
  await mac.fails("focus_lost", "mac_key", { app: "TextEdit", key: "cmd+q", force: true });
  scene.activate(scene.app("TextEdit"));
  scene.answer = () => true;
  (await mac.ok("mac_key", { app: "TextEdit", key: "cmd+q", force: true })).has(
    "delivered_verified",
    'quit: app "TextEdit"',
  );
  scene.app("Importer").hung = true;
  (await mac.ok("mac_app", { action: "quit", app: "Importer", force: true })).has("delivered_verified");
  assert.match(scene.questions.at(-1), /force-quit Importer/);
  assert.deepEqual(
    [
      scene.app("Importer"),
      scene.app("UserNotificationCenter").windows,
      scene.host.received.filter(({ type }) => type === "keyDown"),
    ],
    [undefined, [], []],
  );
});

macTest("unattended, force needs no answer, but session processes are never quit", async (mac, scene) => {
  await mac.ok("mac_menu_command", { app: "Sign Up", command: "Quit Sign Up", force: true });
  for (const app of ["Finder", "Dock", "Control Center", "Notification Center"]) {
    for (const force of [false, true]) {
      await mac.fails("policy_denied", "mac_app", { action: "quit", app, force });
    }
  }
  scene.activate(scene.app("Finder"));
  await mac.fails("policy_denied", "mac_key", { app: "Finder", key: "cmd+q", force: true });
  await mac.fails("policy_denied", "mac_menu_command", {
    app: "Finder",
    command: "Quit Finder",
    force: true,
  });
  assert.deepEqual([scene.app("Sign Up"), scene.app("Finder").received, scene.questions], [
    undefined,
    [],
    [],
  ]);
}, { NORACU_UNATTENDED: "1" });

macTest("read-only mode looks, and writes nothing at all", async (mac, scene) => {
  const view = (await mac.ok("mac_ax_state", { app: "Chat" })).has("Lunch");
  const element_index = view.index("button");
  const refused = {
    mac_click: { element_index },
    mac_type: { text: "x" },
    mac_paste: { text: "x" },
    mac_key: { key: "a" },
    mac_set_value: { element_index, value: "x" },
    mac_scroll: { direction: "down" },
    mac_drag: { from_index: 1, to_index: 1 },
    mac_menu_command: { command: "New" },
    mac_app: { action: "launch", app: "Calculator" },
    mac_window: { action: "focus", app: "Chat" },
    mac_wait: { condition: "notification" },
    mac_clipboard_read: {},
    mac_notifications: {},
  };
  const allowed = {
    mac_status: {},
    mac_apps: {},
    mac_windows: {},
    mac_get: { element_index },
    mac_screenshot: { region: [0, 0, 9, 9] },
  };
  Object.assign(allowed, {
    mac_ax_state: { app: "Notification Center" },
    mac_find: { app: "Chat", role: "button" },
  });
  for (const [tool, args] of Object.entries(refused)) await mac.fails("read_only", tool, args);
  for (const [tool, args] of Object.entries(allowed)) await mac.ok(tool, args);
  await mac.ok("mac_wait", { condition: "app", app: "Chat" });
  const { tools } = await mac.client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name).sort(),
    [...Object.keys({ ...refused, ...allowed }), "run_steps"].sort(),
  );
  assert.deepEqual([scene.apps.flatMap((app) => app.received), scene.pasteboard.reads], [[], []]);
}, { NORACU_READ_ONLY: "1" });

macTest("a notification is acted on only while it is the one that was meant", async (mac, scene) => {
  const center = scene.app("Notification Center");
  const listed = (await mac.ok("mac_notifications")).has(
    '1. app "Calendar" title "Stand-up" body = "In 10 minutes" buttons = "Snooze, Close"',
  );
  const id = /id = "(.*)"/.exec(listed.body)[1];
  const first = { action: "dismiss", index: 1, expected_app: "Calendar", expected_title: "Stand-up" };
  for (
    const args of [{ action: "dismiss" }, { action: "dismiss", index: 1 }, { action: "act", id: " " }, {
      ...first,
      expected_app: "",
    }]
  ) {
    await mac.fails("invalid_arguments", "mac_notifications", args);
  }
  notify(scene, "Calendar", "Stand-up", "Tomorrow", ["Close"]);
  await mac.fails("ambiguous_target", "mac_notifications", first);
  center.shown.children.pop();
  notify(scene, "Bank", "Confirm payment", "$900", ["Confirm"]);
  center.shown.children.reverse();
  (await mac.fails("notification_not_found", "mac_notifications", first)).has(
    "not_delivered",
    "Confirm payment",
  );
  await mac.fails("notification_not_found", "mac_notifications", {
    action: "act",
    id,
    expected_title: "Lunch",
  });
  await mac.fails("not_actionable", "mac_notifications", { action: "act", id, name: "Confirm" });
  assert.deepEqual(center.received, []);

  (await mac.ok("mac_notifications", { action: "act", id, name: "snooze" })).has("delivered_verified");
  await mac.fails("notification_not_found", "mac_notifications", { action: "dismiss", id });
  await mac.ok("mac_notifications", {
    action: "dismiss",
    index: 1,
    expected_app: "bank",
    expected_title: "Confirm payment",
  });
  assert.deepEqual(center.received.map(({ action }) => action.split("\n")[0]), ["Name:Snooze", "Name:Close"]);

  (await mac.ok("mac_notifications", { open_center: true })).has("delivered_unverified");
  notify(scene, "Mail", "Older", "news", [], "history");
  (await mac.ok("mac_notifications")).has("no notification");
  (await mac.ok("mac_notifications", { open_center: true })).has("delivered_verified", "Older");
  assert.equal(center.history.parent, undefined);
});
