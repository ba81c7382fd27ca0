// Web content in Mac apps. Roles, subroles and values are those that Chromium's tests expect on a Mac, in
// content/test/data/accessibility/{html,aria}/<name>-expected-mac.txt. Each comment gives the names.
import assert from "node:assert/strict";
import { Element } from "../rigs/element.js";
import { standardMenus } from "../rigs/menus.js";
import { macTest } from "../rigs/session.js";
import * as ui from "../rigs/widgets.js";

const node = (role, attributes, ...children) => new Element(`AX${role}`, attributes, children);
const page = (...children) => node("WebArea", {}, ...children);

function addApp(scene, children, facts) {
  const app = scene.addApp({ name: "Web", ...facts });
  app.openWindow("Web", [100, 30, 600, 780], children);
  standardMenus(app);
  return app;
}

macTest("Chromium's roles read in the web's words", async (mac, scene) => {
  const editor = node("Group", { AXDescription: "Post" }, ui.text("Draft"));
  editor.set("AXEditableAncestor", editor);
  const treeItem = (name, level, ...inner) =>
    node(
      "Row",
      { AXTitle: name, AXDisclosureLevel: level },
      ui.text(name),
      ...inner.map((one) => ui.group([one])),
    );
  const expected = [
    // heading: the value is the level.
    [node("Heading", { AXTitle: "Orders", AXValue: 2 }, ui.text("Orders")), "## Orders"],
    // a, input-search, input-password
    [node("Link", { AXDescription: "Home" }, ui.text("Home")), 'link "Home"'],
    [node("TextField", { AXSubrole: "AXSearchField", AXValue: "tea" }), 'searchbox = "tea"'],
    [node("TextField", { AXSubrole: "AXSecureTextField", AXValue: "••" }), "textbox secure"],
    // input-checkbox, aria-switch, aria-pressed
    [node("CheckBox", { AXTitle: "All", AXValue: 2 }), 'checkbox "All" mixed'],
    [node("CheckBox", { AXSubrole: "AXSwitch", AXTitle: "Dark", AXValue: 1 }), 'switch "Dark" checked'],
    [
      node("CheckBox", { AXSubrole: "AXToggleButton", AXTitle: "Bold", AXValue: 1 }),
      'checkbox "Bold" checked',
    ],
    // aria-tab: there may be no subrole.
    [node("TabGroup", {}, node("RadioButton", { AXTitle: "Open", AXValue: 1 })), 'tab "Open" selected'],
    // details
    [node("Button", { AXTitle: "More", AXExpanded: true }, ui.text("More")), 'button "More" expanded'],
    // select: an option has a value and no title.
    [node("PopUpButton", { AXValue: "Tea" }, node("MenuItem", { AXValue: "Tea" })), 'combobox = "Tea"'],
    [node("List", {}, node("MenuItem", { AXValue: "Milk", AXSelected: true })), 'option "Milk" selected'],
    // aria-listbox, aria-combobox: an option is a text.
    [node("List", {}, ui.text("Sugar")), 'option "Sugar"'],
    // ul
    [
      node(
        "List",
        { AXSubrole: "AXContentList" },
        ui.group([node("ListMarker", { AXValue: "• " }), ui.text("Cups")]),
      ),
      "Cups",
    ],
    // input-number, input-range, progress
    [node("Incrementor", { AXValue: 6 }), 'spinbutton = "6"'],
    [node("Slider", { AXValue: 5 }), 'slider = "5"'],
    [node("ProgressIndicator", { AXValue: 22 }), 'progressbar = "22"'],
    // input-date
    [
      node(
        "DateField",
        { AXValue: "2026-03-01" },
        ui.group([node("Incrementor", { AXDescription: "Day", AXValue: 1 })]),
      ),
      'datefield = "2026-03-01"\nspinbutton "Day" = "1"',
    ],
    // contenteditable-descendants: the root is a group.
    [editor, 'textbox "Post"\nDraft'],
    // aria-tree: a row holds its children.
    [node("Outline", {}, treeItem("Fruit", 0, treeItem("Pear", 1))), 'tree\nrow "Fruit"\n  row "Pear"'],
    // aria-menuitemcheckbox: the state is a value, not a mark.
    [node("Menu", {}, node("MenuItem", { AXTitle: "Wrap", AXValue: 1 })), '## menu\nmenuitem "Wrap" checked'],
    // aria-alertdialog
    [node("Group", { AXSubrole: "AXApplicationAlertDialog" }, ui.text("Sure?")), "## dialog\nSure?"],
  ];
  addApp(scene, [page(...expected.map(([element]) => element))]);
  const { body } = await mac.ok("mac_ax_state", { app: "Web" });
  assert.equal(
    body.replace(/\[\d+\] /g, "").split("\n").slice(2).join("\n"),
    expected.map(([, lines]) => lines).join("\n"),
  );
});

macTest("a page's values are set without a write", async (mac, scene) => {
  const volume = ui.slider("Volume", 3, [0, 9]);
  const { AXIncrement } = volume.actions;
  volume.actions.AXIncrement = () => scene.clock.after(80, AXIncrement);
  const seats = ui.echoingField("Seats", { role: "AXIncrementor" });
  const option = (name) =>
    ui.text(name, { actions: { AXPress: () => (size.set("AXValue", name), list.remove()) } });
  const list = node("List", {}, option("Small"), option("Large"));
  // aria-haspopup
  const size = node("PopUpButton", { AXDescription: "Size" });
  size.actions.AXPress = () => size.parent.add(list);
  const app = addApp(scene, [page(volume, seats, size)]);
  const view = await mac.ok("mac_ax_state", { app: "Web" });
  for (const [label, value] of [["slider", "5"], ["spinbutton", "12"], ["combobox", "large"]]) {
    (await mac.ok("mac_set_value", { element_index: view.index(label), value })).has("delivered_verified");
  }
  assert.deepEqual([volume.get("AXValue"), seats.text, size.get("AXValue")], [5, "12", "Large"]);
  assert(!app.received.some(({ set }) => set === "AXValue"));
});

macTest("a huge page hides neither the toolbar, the next page nor a control after it", async (mac, scene) => {
  const lines = (name, length) => Array.from({ length }, (_, n) => ui.text(`${name} ${n};`));
  const toolbar = node("Toolbar", {}, ui.button("Reload"));
  const app = addApp(scene, [
    page(...lines("Line", 1_500)),
    page(ui.button("Inspect")),
    ui.button("Done"),
    toolbar,
  ]);
  const text = (await mac.pages("mac_ax_state", { app: "Web", max_chars: 20_000 })).map(({ body }) => body)
    .join("\n");
  assert.match(text, /^.*\n.*\n\[\d+\] button "Reload"\n[^]*Inspect[^]*Done[^]*Line 1499;/);
  assert.equal(text.match(/Line \d+;/g).length, 1_500);

  // A line at the top pushes the last one beyond the cut, which is no change of that one.
  const [first] = app.mainWindow.children;
  toolbar.children[0].actions.AXPress = () => first.replaceChildren(ui.text("Fresh"), ...first.children);
  const element_index = (await mac.ok("mac_ax_state", { app: "Web" })).index('button "Reload"');
  (await mac.ok("mac_click", { element_index })).has('+ "Fresh"').lacks("Line");

  app.mainWindow.replaceChildren(ui.group(lines("Row", 1_500)), toolbar);
  (await mac.ok("mac_ax_state", { app: "Web" })).has('button "Reload"');
});

macTest("another extension's frame does not close a page to input", async (mac, scene) => {
  const frame = page(ui.button("Fill")).set("AXURL", new URL("chrome-extension://abc/frame.html"));
  const app = addApp(scene, [page(ui.checkbox("Remember"), frame)], { bundleId: "com.google.Chrome" });
  const element_index = (await mac.ok("mac_ax_state", { app: "Web" })).index("checkbox");
  await mac.ok("mac_click", { element_index });
  // Outside any page, it may be the popup.
  frame.remove();
  app.mainWindow.add(frame);
  await mac.fails("policy_denied", "mac_click", { element_index });
});
