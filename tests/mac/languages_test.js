// Guards that must hold on a Mac that does not speak English.
import assert from "node:assert/strict";
import { centreOf } from "../../lib/desktop/native/geometry.ts";
import { closeMenus, menuBarItem, menuItem, popUp } from "../rigs/menus.js";
import { macTest } from "../rigs/session.js";
import { addSettings } from "../rigs/system-apps.js";
import * as ui from "../rigs/widgets.js";

const UNATTENDED = { NORACU_UNATTENDED: "1" };

macTest("System Settings takes semantic steps in ordinary panes, and nothing else", async (mac, scene) => {
  const settings = addSettings(scene);
  const [sound, , sharing] = settings.panes;
  scene.activate(settings);
  const view = await mac.ok("mac_ax_state", { app: "Systemeinstellungen" });
  const mute = view.index('checkbox "Stumm"');
  (await mac.ok("mac_click", { element_index: mute })).has("delivered_verified");
  (await mac.ok("mac_set_value", { element_index: view.index("combobox"), value: "Funk" })).has('= "Funk"');

  settings.received.length = 0;
  const refuse = (tool, args) => mac.fails("policy_denied", tool, args);
  await refuse("mac_click", { element_index: mute, mechanism: "physical", force: true });
  await refuse("mac_click", { ...centreOf(sound.find("Stumm").frame), force: true });
  await refuse("mac_click", { element_index: view.index('button "Zurück"'), force: true });
  await refuse("mac_drag", { from_index: mute, to_index: mute });
  await refuse("mac_key", { key: "Space", force: true });
  // A pane that cannot be traced to its process is closed.
  for (const drawnBy of [undefined, { pid: 9_999 }]) {
    sound.drawnBy = drawnBy;
    await refuse("mac_click", { element_index: mute });
  }
  assert.deepEqual([settings.received, scene.events], [[], []]);

  for (const [name, box] of [["Datenschutz", "Terminal"], ["Teilen", "Entfernte Anmeldung"]]) {
    const pane = await mac.ok("mac_click", { element_index: view.index(`row "${name}"`) });
    const element_index = pane.index(`checkbox "${box}"`);
    await refuse("mac_click", { element_index, force: true });
    await refuse("mac_set_value", { element_index, value: "true" });
  }
  assert.deepEqual(settings.received.map(({ set }) => set), ["AXSelected", "AXSelected"]);

  // Nor through a pane's own process, which can hold the keyboard.
  scene.activate(sharing.drawnBy);
  await refuse("mac_key", { app: `pid:${sharing.drawnBy.pid}`, key: "Space" });
}, UNATTENDED);

macTest(
  "a dangerous item with no shortcut is known by its selector, or its place in the Dock",
  async (mac, scene) => {
    const finder = scene.app("Finder");
    const selectors = { "Papierkorb entleeren": "cmdEmptyTrash:", "Sofort löschen": "cmdDeleteImmediately:" };
    const items = Object.entries({ ...selectors, Beenden: "terminate:" })
      .map(([title, AXIdentifier]) => menuItem(title, "", undefined, { AXIdentifier }));
    popUp(finder.element, items, { x: 100, y: 100 });
    const context = await mac.ok("mac_ax_state", { app: "Finder", surface: "menu" });
    const click = (
      view,
      title,
      force,
    ) => ["mac_click", { element_index: view.index(`menuitem "${title}"`), force }];
    for (const title of Object.keys(selectors)) {
      (await mac.fails("policy_denied", ...click(context, title)))
        .has("force");
    }
    (await mac.fails("policy_denied", ...click(context, "Beenden", true))).has("never quit");
    closeMenus(scene);

    const dock = scene.app("Dock");
    dock.menuFor = () => ["Ausblenden", "Beenden", "Sofort beenden"].map((title) => menuItem(title));
    const icons = await mac.ok("mac_ax_state", { app: "Dock" });
    const menuOf = (name) =>
      mac.ok("mac_click", { element_index: icons.index(`button "${name}"`), button: "right" });
    const ofFinder = await menuOf("Finder");
    for (const title of ["Beenden", "Sofort beenden"]) {
      (await mac.fails("policy_denied", ...click(ofFinder, title, true))).has("never quit");
    }
    closeMenus(scene);
    const ofEditor = await menuOf("TextEdit");
    assert.equal(ofEditor.index('button "TextEdit"'), icons.index('button "TextEdit"'));
    (await mac.fails("policy_denied", ...click(ofEditor, "Sofort beenden"))).has("force-quit");
    const pointAt = (title) => ({ ...centreOf(dock.find(title).frame), app: "Dock" });
    (await mac.fails("policy_denied", "mac_click", pointAt("Sofort beenden"))).has("force-quit");
    await mac.ok("mac_click", pointAt("Ausblenden"));
    assert.deepEqual([finder, dock].flatMap((app) => app.received.flatMap((one) => one.command ?? [])), [
      "Ausblenden",
    ]);
  },
  UNATTENDED,
);

macTest("no text reaches the Help menu's search, whose results run any item", async (mac, scene) => {
  const editor = scene.app("TextEdit");
  const search = ui.field("Suchen");
  editor.menuBar.add(menuBarItem("Hilfe", [menuItem("").add(search)]));
  const bar = await mac.ok("mac_ax_state", { app: "TextEdit", surface: "menubar" });
  await mac.ok("mac_click", { element_index: bar.index('menu "Hilfe"') });
  editor.focus = search;
  for (const key of ["a", "shift+a", "cmd+v"]) await mac.fails("policy_denied", "mac_key", { key });
  await mac.fails("not_actionable", "mac_paste", { text: "Neustart" });
  await mac.fails("not_actionable", "mac_type", { text: "Neustart" });
  search.parent.set("AXTitle", "Suche");
  const item = await mac.ok("mac_find", { app: "TextEdit", role: "menuitem", text: "Suche" });
  await mac.fails("not_actionable", "mac_set_value", {
    element_index: item.index("menuitem"),
    value: "Neustart",
  });
  assert.deepEqual([search.text, scene.events], ["", []]);
  await mac.ok("mac_key", { key: "Escape" });
});
