import assert from "node:assert/strict";
import * as fc from "fast-check";
import { poll } from "../../lib/core/deadline.ts";
import { Element } from "../rigs/element.js";
import { macTest } from "../rigs/session.js";
import * as ui from "../rigs/widgets.js";

const GONE = "element_no_longer_valid";

function open(scene, children) {
  const app = scene.addApp({ name: "Shop" });
  return app.openWindow("Shop", [100, 100, 500, 400], children);
}

macTest(
  "an index follows its row through reused elements, and is refused once the row is gone",
  async (mac, scene) => {
    const finder = scene.app("Finder");
    const view = await mac.ok("mac_ax_state", { app: "Finder" });
    finder.files.splice(2, 1);
    (await mac.fails(GONE, "mac_click", { element_index: view.index('row "Report 3.pdf"') })).has(
      "not_delivered retry=safe",
      "Report 4.pdf",
    );
    assert.equal(finder.table.state.selected, undefined);
    await mac.ok("mac_click", { element_index: view.index('row "Report 5.pdf"') });
    assert.equal(finder.table.state.selected[0], "Report 5.pdf");
    assert.equal(
      (await mac.ok("mac_ax_state", { app: "Finder" })).index('row "Report 9.pdf"'),
      view.index('row "Report 9.pdf"'),
    );
    await mac.fails("element_not_found", "mac_click", { element_index: 99_999 });
  },
);

macTest("a rebuilt element is accepted only as the single match", async (mac, scene) => {
  const chat = scene.app("Chat");
  chat.messages = ["one", "two", "same", "same"];
  const view = await mac.ok("mac_ax_state", { app: "Chat" });
  chat.messages.unshift("zero");
  chat.render();
  (await mac.ok("mac_click", { element_index: view.index("button", "two") })).has(
    `- "two" [${view.index("button", "two")}] button`,
  );
  await mac.fails(GONE, "mac_click", { element_index: view.index("button", "two") });
  await mac.fails(GONE, "mac_click", { element_index: view.index("button", "same") });
  assert.deepEqual(chat.messages, ["zero", "one", "same", "same"]);
});

macTest("an element belongs to its window, however alike another is", async (mac, scene) => {
  const app = scene.app("TextEdit");
  const view = await mac.ok("mac_ax_state", { app: "TextEdit", surface: "app" });
  const [front, back] = view.body.matchAll(/\[(\d+)\] checkbox "Bold"/g).map((match) => Number(match[1]));
  await mac.ok("mac_click", { element_index: back });
  assert.deepEqual(["Untitled", "Notes.txt"].map((title) => app.find(title).find("Bold").get("AXValue")), [
    0,
    1,
  ]);
  app.find("Untitled").remove();
  app.find("Notes.txt").set("AXTitle", "Untitled");
  await mac.fails(GONE, "mac_click", { element_index: front });
  app.kill();
  await mac.fails(GONE, "mac_click", { element_index: back });
});

macTest("a window without an id gets no input, but Finder's desktop does", async (mac, scene) => {
  scene.app("Sign Up").mainWindow.anonymous = true;
  const view = await mac.ok("mac_ax_state", { app: "Sign Up" });
  await mac.fails("policy_denied", "mac_click", { element_index: view.index('button "Create"') });
  const icon = (await mac.ok("mac_find", { app: "Finder", text: "Macintosh HD" })).index("img");
  (await mac.ok("mac_click", { element_index: icon })).has("delivered_verified", "selected");
});

macTest("without the private call, a window's id comes from its frame", async (mac, scene) => {
  scene.hasWindowIds = false;
  const notes = scene.app("TextEdit").find("Notes.txt");
  const view = await mac.ok("mac_ax_state", { window_id: notes.windowId });
  (await mac.ok("mac_click", { element_index: view.index("checkbox") })).has("delivered_verified");
  assert.equal(notes.find("Bold").get("AXValue"), 1);
  notes.layOut(760, 140);
  await mac.fails(GONE, "mac_click", { element_index: view.index("checkbox") });
});

macTest("after an engine restart, indexes are found again or refused", async (mac, scene) => {
  const pressed = [];
  const press = (title, id) => ui.button(title, () => pressed.push(id));
  open(scene, [ui.row(press("Buy", "buy")), ui.row(press("Go", "first"), press("Go", "second"))]);
  const view = await mac.ok("mac_ax_state", { app: "Shop" });
  scene.workers.engine.kill();
  await poll(async () => (await mac.call("mac_ax_state", { app: "Finder" })).isError ? undefined : true, {
    timeoutMs: 5_000,
    everyMs: 20,
  });
  await mac.ok("mac_click", { element_index: view.index('button "Buy"') });
  await mac.fails(GONE, "mac_click", { element_index: view.index('button "Go"') });
  assert.deepEqual([pressed, scene.counts.engineStarts], [["buy"], 2]);
  assert.equal(
    (await mac.ok("mac_ax_state", { app: "Shop" })).index('button "Buy"'),
    view.index('button "Buy"'),
  );
});

macTest("ordinary work does not make an index stale", async (mac, scene) => {
  const item = (name, count = 1) =>
    ui.row(ui.text(name), ui.text(() => `× ${count}`), ui.button("Add", () => count++));
  const play = ui.button("Play", () => play.set("AXTitle", play.label === "Play" ? "Pause" : "Play"));
  let percent = 0;
  const window = open(scene, [
    ui.group([item("Tea"), item("Jam")]),
    play,
    ui.row(ui.text(() => `Copying ${percent++}%`), ui.button("Stop")),
  ]);
  const view = await mac.ok("mac_ax_state", { app: "Shop" });
  for (const count of [2, 3]) {
    (await mac.ok("mac_click", { element_index: view.index("button", "Jam") })).has(`Jam | × ${count}`);
  }
  for (const title of ["Pause", "Play"]) {
    (await mac.ok("mac_click", { element_index: view.index('button "Play"') })).has(
      `~ [${view.index('button "Play"')}] button "${title}"`,
    );
  }
  window.set("AXTitle", "Shop — Edited");
  // The count was running anyway, so it proves nothing.
  (await mac.ok("mac_click", { element_index: view.index('button "Stop"') })).has("delivered_unverified");
});

macTest("a control whose text now asks something else is refused", async (mac, scene) => {
  const total = ui.text("Total $5.00");
  const question = ui.text("Delete the draft?");
  const window = open(scene, [ui.row(total, ui.button("Pay"))]);
  const pay = (await mac.ok("mac_ax_state", { app: "Shop" })).index('button "Pay"');
  total.set("AXValue", "Total $900.00");
  (await mac.fails(GONE, "mac_click", { element_index: pay })).has("$900.00");
  ui.showSheet(window, [question, ui.button("OK")]);
  const ok = (await mac.ok("mac_ax_state", { app: "Shop" })).index('button "OK"');
  question.set("AXValue", "Erase the disk?");
  await mac.fails(GONE, "mac_click", { element_index: ok });
  assert.deepEqual(window.app.received, []);
});

macTest("a row of nothing but controls is known by their captions", async (mac, scene) => {
  const tasks = ["Milk", "Eggs", "Tea"];
  const rowAt = (place) =>
    ui.row(ui.checkbox(() => tasks[place]), ui.button("Remove", () => tasks.splice(place, 1)));
  open(scene, [ui.group([rowAt(0), rowAt(1)])]);
  const view = await mac.ok("mac_ax_state", { app: "Shop" });
  await mac.ok("mac_click", { element_index: view.index("button", "Milk") });
  await mac.fails(GONE, "mac_click", { element_index: view.index("button", "Milk") });
  await mac.ok("mac_click", { element_index: view.index("button", "Eggs") });
  assert.deepEqual(tasks, ["Tea"]);
});

macTest("a context menu's item dies with the menu that it was seen in", async (mac, scene) => {
  const view = await mac.ok("mac_ax_state", { app: "Finder" });
  const menuOf = (name) =>
    mac.ok("mac_click", { element_index: view.index(`row "${name}"`), button: "right" });
  const first = (await menuOf("Report 1.pdf")).index('menuitem "Move to Trash"');
  await mac.ok("mac_click", {
    element_index: (await mac.ok("mac_ax_state", { app: "Finder", surface: "menu" })).index(
      'menuitem "Get Info"',
    ),
  });
  const second = (await menuOf("Report 2.pdf")).index('menuitem "Move to Trash"');
  await mac.fails(GONE, "mac_click", { element_index: first });
  await mac.ok("mac_click", { element_index: second });
  assert.deepEqual(scene.app("Finder").files.slice(0, 2).map(([name]) => name), [
    "Report 1.pdf",
    "Report 3.pdf",
  ]);
});

/** The ways that apps lay out a list of things with a button each. */
const LAYOUTS = {
  rows: (parts) => [new Element("AXRow", { flow: "row" }, parts)],
  cards: (parts) => [ui.group(parts)],
  nested: ([text, button]) => [ui.group([ui.group([text]), ui.group([button])])],
  flat: (parts) => parts,
};

macTest(
  "however a list is laid out, changed and redrawn, an index reaches its own thing or nothing",
  async (mac, scene) => {
    const names = ["Invoice 7", "Invoice 8", "Invoice 71", "Ann", "Bob", "Ann Lee"];
    const listed = fc.shuffledSubarray(names, { minLength: 2 });
    const counts = { reached: 0, refused: 0 };
    const trial = async (layout, before, after, reuses, pick) => {
      let things = before;
      let hit;
      const list = ui.group([]);
      const partsAt = (place) => [
        ui.text(() => things[place]),
        ui.button("Delete", () => window.set("AXTitle", hit = things[place])),
      ];
      const drawn = () => names.map((_, place) => LAYOUTS[layout](partsAt(place)));
      const pool = drawn();
      const draw = (from) => list.replaceChildren(...from.slice(0, things.length).flat());
      draw(pool);
      const window = open(scene, [list]);
      const view = await mac.ok("mac_ax_state", { app: "Shop" });
      const place = pick % before.length;
      const element_index = Number([...view.body.matchAll(/\[(\d+)\] button "Delete"/g)][place][1]);
      things = after;
      draw(reuses ? pool : drawn());
      const reply = await mac.call("mac_click", { element_index });
      window.app.kill();
      assert.equal(hit, after.includes(before[place]) ? before[place] : undefined, reply.text);
      counts[hit ? "reached" : "refused"]++;
    };
    const trials = fc.asyncProperty(
      fc.constantFrom(...Object.keys(LAYOUTS)),
      listed,
      listed,
      fc.boolean(),
      fc.nat(9),
      trial,
    );
    await fc.assert(trials, { seed: 4, numRuns: 60, endOnFailure: true });
    assert(counts.reached > 10 && counts.refused > 10, JSON.stringify(counts));
  },
);
