import assert from "node:assert/strict";
import * as fc from "fast-check";
import { nearest } from "../../lib/loop/match.ts";
import { Element } from "../rigs/element.js";
import { macTest } from "../rigs/session.js";
import * as ui from "../rigs/widgets.js";

macTest("a batch reaches elements that no view has shown", async (mac, scene) => {
  const steps = [
    ["mac_type", { app: "Sign Up", label: "name", text: "Ann" }],
    ["mac_set_value", { label: "Country", value: "Japan" }],
    ["mac_set_value", { label: "newsletter", value: true }],
    ["mac_click", { text: "Create" }],
    ["mac_type", { app: "Chat", label: "Message", text: "Hello" }],
    ["mac_click", { text: "Send" }],
    ["mac_click", { text: "Delete", near: "build is green" }],
    ["mac_menu_command", { app: "TextEdit", command: "File > Save" }],
    ["mac_set_value", { label: "Save As", value: "Plan.txt" }],
    ["mac_click", { text: "Save" }],
    ["mac_click", { app: "Finder", text: "Report 1.pdf" }],
  ];
  await mac.ok("run_steps", { steps: steps.map(([tool, args]) => ({ tool, arguments: args })) });
  const form = scene.app("Sign Up");
  assert.deepEqual(["Country", "Newsletter"].map((name) => form.find(name).get("AXValue")), ["Japan", 1]);
  form.find("Welcome, Ann");
  assert.deepEqual(scene.app("Chat").messages, ["Lunch at noon?", "Hello"]);
  assert.equal(scene.app("TextEdit").mainWindow.label, "Plan.txt");
  assert.equal(scene.app("Finder").table.state.selected[0], "Report 1.pdf");
});

macTest("near picks by whole words of a row, card or section, and never guesses", async (mac, scene) => {
  const done = [];
  const button = (title, what) => ui.button(title, () => done.push(what));
  const row = (name, ...rest) => new Element("AXRow", { flow: "row" }, [ui.text(name), ...rest]);
  const card = (name) => ui.group([ui.text(name), ui.row(button("Call", `call ${name}`), ui.field("Note"))]);
  const section = (
    name,
  ) => [new Element("AXHeading", {}, [ui.text(name)]), ui.row(ui.text("Street"), ui.field(""))];
  const window = scene.addApp({ name: "Bills" }).openWindow("Bills", [100, 30, 500, 700], [
    new Element("AXTable", {}, [
      row("Invoice 70", button("Pay", "pay 70"), button("Remind", "remind 70")),
      row("Invoice 7", button("Pay", "pay 7")),
      row("Invoice 9"),
    ]),
    ui.group([card("Ann"), card("Bob")]),
    ...section("Billing"),
    ...section("Shipping"),
  ]);
  const click = (text, near) => ["mac_click", { app: "Bills", text, near }];
  (await mac.fails("ambiguous_target", ...click("Pay"))).has("Invoice 70", "not_delivered");
  await mac.fails("ambiguous_target", ...click("Pay", "Invoice"));
  for (
    const target of [
      click("Pay", "Invoice 9"),
      click("Remind", "Invoice 7"),
      click("Pa"),
      click("Call", "An"),
    ]
  ) {
    await mac.fails("element_not_found", ...target);
  }
  await mac.fails("invalid_arguments", "mac_click", { element_index: 1, near: "Ann" });
  await mac.fails("invalid_arguments", "mac_type", { element_index: 1, label: "Note", text: "x" });
  assert.deepEqual(done, []);

  await mac.ok(...click("pay", "invoice 7"));
  await mac.ok(...click("Call", "Bob"));
  await mac.ok("mac_type", { label: "Street", near: "Shipping", text: "Elm Road" });
  assert.deepEqual([-3, -1].map((at) => window.children.at(at).children[1].text), ["", "Elm Road"]);
  scene.clock.after(600, () => window.add(button("Later", "later")));
  await mac.ok(...click("Later"));
  assert.deepEqual(done, ["pay 7", "call Bob", "later"]);
});

Deno.test("near finds the row with that very number, or none, whatever its section says", () => {
  const numbers = fc.uniqueArray(fc.integer({ min: 1, max: 120 }), { maxLength: 30 });
  fc.assert(
    fc.property(numbers, fc.integer({ min: 1, max: 120 }), (rows, wanted) => {
      const surroundingsOf = (number) => [["Invoice", `${number}`, "due"], [`Invoice ${wanted}0 and others`]];
      assert.deepEqual(
        nearest(`invoice ${wanted}`, rows, surroundingsOf),
        rows.filter((one) => one === wanted),
      );
    }),
    { seed: 19 },
  );
});
