import assert from "node:assert/strict";
import { sleep } from "../../lib/core/deadline.ts";
import { TICK_MS } from "../../lib/loop/tickers.ts";
import { Element } from "../rigs/element.js";
import { menuItem } from "../rigs/menus.js";
import { macTest } from "../rigs/session.js";
import * as ui from "../rigs/widgets.js";

macTest("a form is filled in the background, moving neither pointer nor focus", async (mac, scene) => {
  const view = await mac.ok("mac_ax_state", { app: "Sign Up" });
  const set = (label, value) => mac.ok("mac_set_value", { element_index: view.index(label), value });
  for (
    const [label, value, shown] of [
      ['textbox "Name:"', 'Zoë "); 😀', String.raw`= "Zoë \"); 😀"`],
      ['combobox "Country"', " japan", '= "Japan"'],
      ['checkbox "Newsletter"', true, "checked"],
      ['switch "Sync"', "Off", /switch "Sync"$/m],
      ['radio "Yearly"', "yes", 'radio "Yearly" checked'],
      ['slider "Volume"', "72,5", '= "72.5"'],
      ['spinbutton "Seats"', 4, '= "4"'],
      ['button "Privacy"', "expanded", '+ "Nothing is shared."'],
      ['checkbox "Newsletter"', 1, "already"],
    ]
  ) (await set(label, value)).has("delivered_verified retry=safe", shown);

  // A window that has been at rest for a while needs no second look.
  await sleep(TICK_MS);
  const trips = scene.counts.engineRequests;
  (await mac.ok("mac_click", { element_index: view.index('button "Create"') })).has(
    "delivered_verified retry=unsafe",
    '+ "Welcome, Zoë',
  );
  assert.equal(scene.counts.engineRequests - trips, 2);
  assert.deepEqual(
    [scene.events, scene.frontmost.name, scene.counts.engineStarts, scene.counts.helperStarts],
    [[], "TextEdit", 1, 1],
  );
});

macTest("a value that does not fit is refused, and nothing is left open", async (mac, scene) => {
  const view = await mac.ok("mac_ax_state", { app: "Sign Up" });
  const refused = async (code, label, value) =>
    (await mac.fails(code, "mac_set_value", { element_index: view.index(label), value })).has(
      "not_delivered retry=safe",
    );
  (await refused("element_not_found", 'combobox "Country"', "Jap")).has("Germany");
  assert(!scene.stack.some((window) => window.role === "AXMenu"));
  (await refused("invalid_arguments", "slider", 101)).has("from 0 to 100");
  await refused("invalid_arguments", "slider", "");
  await refused("invalid_arguments", "checkbox", "maybe");
  await refused("not_actionable", 'radio "Monthly"', false);
  await refused("not_actionable", 'button "Create"', "x");
  await refused("not_actionable", 'button "Delete"', "x");
});

macTest("only an effect that the click explains verifies it", async (mac, scene) => {
  const app = scene.addApp({ name: "Clock" });
  let minute = 10;
  const status = ui.text("Idle");
  const spinner = new Element("AXBusyIndicator");
  const work = () => {
    window.add(spinner);
    let looks = 0;
    spinner.set("AXTitle", () => void (++looks === 5 && (spinner.remove(), status.set("AXValue", "Loaded"))));
  };
  app.focus = ui.field("Note");
  const blur = ui.button("Nothing", () => app.focus = blur);
  const window = app.openWindow("Clock", [0, 30, 400, 400], [
    ui.text(() => `9:${minute++}`),
    status,
    app.focus,
    blur,
    ui.button("Load", work),
  ]);
  const view = await mac.ok("mac_ax_state", { app: "Clock" });

  const nothing = () => mac.ok("mac_click", { element_index: view.index('button "Nothing"') });
  assert.equal((await nothing()).text, "delivered_unverified retry=unsafe");
  // Once the clock is known for one, it costs no more looks.
  const trips = scene.counts.engineRequests;
  window.add(ui.text("Late news"));
  (await nothing()).has("delivered_unverified", '+ "Late news"');
  assert.equal(scene.counts.engineRequests - trips, 3);
  (await mac.ok("mac_click", { element_index: view.index('button "Load"') })).has(
    "delivered_verified",
    "Loaded",
  )
    .lacks("busy");
  assert.equal(app.received.length, 3);
});

macTest("a save sheet blocks its window, and new and closed windows are reported", async (mac, scene) => {
  const view = await mac.ok("mac_ax_state", { app: "TextEdit" });
  const sheet = await mac.ok("mac_menu_command", { command: "file->save..." });
  (await mac.fails("dialog_open", "mac_click", { element_index: view.index("checkbox") })).has(
    'button "Cancel"',
  );
  await mac.fails("dialog_open", "mac_type", { element_index: view.index("textbox"), text: "x" });
  (await mac.ok("run_steps", {
    steps: [
      {
        tool: "mac_type",
        arguments: { element_index: sheet.index("textbox"), text: "Plan.txt", replace: true },
      },
      { tool: "mac_click", arguments: { element_index: sheet.index('button "Save"') } },
    ],
  })).has("delivered_verified", 'window "Plan.txt"');
  const opened = (await mac.ok("mac_menu_command", { command: "New" })).has('opened: window "Untitled 2"');
  (await mac.ok("mac_click", { element_index: opened.index('button "close window"') })).has(
    "delivered_verified",
    'closed: window "Untitled 2"',
  );
  assert.equal(scene.app("TextEdit").windows.length, 2);
});

macTest("a menu command needs a whole, single, enabled title", async (mac, scene) => {
  const app = scene.app("TextEdit");
  const command = (command) => ({ app: "TextEdit", command });
  app.find("New").parent.add(menuItem("Print Setup…"), menuItem("PDF…"));
  (await mac.fails("element_not_found", "mac_menu_command", command("File > Print"))).has(
    "File > Print Setup…",
  );
  (await mac.fails("ambiguous_target", "mac_menu_command", command("PDF"))).has("File > Export > PDF…");
  (await mac.fails("not_actionable", "mac_menu_command", command("File > Export"))).has("Plain Text…");
  (await mac.fails("not_actionable", "mac_menu_command", command("File > Revert"))).has("not_delivered");
  await mac.fails("invalid_arguments", "mac_menu_command", command(" > "));
  assert(!scene.stack.some((window) => window.role === "AXMenu"));
  assert.deepEqual(app.received.filter((one) => one.command), []);

  (await mac.ok("mac_menu_command", command("Format > Wrap to Page"))).has("delivered_verified");
  // Like AppKit, it decides only when its menu opens.
  app.find("Revert").set("AXEnabled", (item) => item.parent.windowId !== undefined);
  (await mac.ok("mac_menu_command", command("File > Revert"))).has("delivered_unverified");
  assert.deepEqual(app.received.flatMap((one) => one.command ?? []), ["Wrap to Page", "Revert"]);
});

macTest("apps launch, hide, come forward and quit, each seen to happen", async (mac, scene) => {
  const act = (action, app) => mac.ok("mac_app", { action, app });
  const view = (await act("launch", "calculator.app")).has("delivered_verified retry=safe", 'button "7"');
  const steps = [..."7+5="].map((key) => ({
    tool: "mac_click",
    arguments: { element_index: view.index(`button "${key}"`) },
  }));
  (await mac.ok("run_steps", { steps })).has('"12"');
  (await act("hide", "Calculator")).has("delivered_verified");
  assert(scene.app("Calculator").hidden);
  (await act("unhide", "Calculator")).has("delivered_verified");
  (await act("quit", "Calculator")).has("delivered_verified", 'quit: app "Calculator"');
  await mac.fails("app_not_found", "mac_app", { action: "launch", app: "Nothing" });

  scene.app("TextEdit").mainWindow.body.text = "unsaved";
  (await act("quit", "TextEdit")).has("delivered_unverified", "has not quit", 'button "Save"');
  (await act("activate", "Finder")).has("delivered_verified");
  assert.equal(scene.frontmost.name, "Finder");
  scene.app("Chat").refusesFocus = true;
  await mac.fails("focus_lost", "mac_app", { action: "activate", app: "Chat" });
});

macTest("windows are arranged, on either display, and read back", async (mac, scene) => {
  const notes = scene.app("TextEdit").find("Notes.txt");
  const arrange = (action, more) => mac.ok("mac_window", { action, window_id: notes.windowId, ...more });
  (await arrange("move", { x: -1000, y: 50 })).has("delivered_verified retry=safe", "-1000,50 460x360");
  (await arrange("maximize")).has("1920x1056");
  // The app has a smallest size, and the reply says what it made of the request.
  (await arrange("resize", { width: 10, height: 10 })).has("delivered_unverified", "200x120");
  (await arrange("fullscreen")).has("delivered_verified", "fullscreen");
  (await arrange("exit_fullscreen")).lacks("fullscreen");
  (await arrange("minimize")).has("delivered_verified", "minimized");
  (await mac.ok("mac_window", { action: "restore", app: "TextEdit" })).has("Notes.txt").lacks("minimized");
  scene.activate(scene.app("Finder"));
  (await arrange("focus")).has("delivered_verified");
  assert.equal(scene.frontmost.mainWindow, notes);
  await mac.fails("invalid_arguments", "mac_window", { action: "move", app: "TextEdit", x: 9_000, y: 0 });
  await mac.fails("invalid_arguments", "mac_window", { action: "move", app: "TextEdit", x: 5 });
});

macTest("a hung app or a dead engine costs one call, and nothing is sent twice", async (mac, scene) => {
  const importer = scene.app("Importer");
  const element_index = (await mac.ok("mac_ax_state", { app: "Importer" })).index("button");
  (await mac.fails("timeout", "mac_click", { element_index })).has("unknown retry=unsafe");
  (await mac.fails("timeout", "mac_click", { element_index })).has("not_delivered retry=safe");
  assert.equal(importer.received.length, 1);

  const bold = (await mac.ok("mac_ax_state", { app: "TextEdit" })).index("checkbox");
  scene.before.act = () => scene.workers.engine.kill();
  (await mac.fails("internal_error", "mac_click", { element_index: bold })).has("unknown retry=unsafe");
  scene.before = {};
  (await mac.ok("mac_click", { element_index: bold })).has("delivered_verified", "checked");
});

macTest("a missing permission names the host app and the pane", async (mac, scene) => {
  scene.granted = { accessibility: false, screenRecording: false };
  (await mac.fails("permission_missing", "mac_ax_state")).has(
    "to Terminal",
    "Privacy & Security > Accessibility",
  );
  (await mac.fails("permission_missing", "mac_key", { key: "a", app: "TextEdit" })).has("not_delivered");
  (await mac.fails("permission_missing", "mac_screenshot")).has("to Terminal", "> Screen Recording");
  (await mac.ok("mac_status")).has("accessibility missing, screen recording missing");
  scene.granted.accessibility = true;
  await mac.ok("mac_ax_state");
  assert.deepEqual(scene.accessRequests, ["accessibility", "screenRecording"]);
});

macTest(
  "a client that disowns its server is still the host, but the server needs the grant",
  async (mac, scene) => {
    scene.responsible = scene.addApp({ name: "noracu", path: "/opt/homebrew/bin/noracu", unlisted: true });
    scene.granted.accessibility = false;
    (await mac.fails("permission_missing", "mac_ax_state")).has(
      "to /opt/homebrew/bin/noracu.",
      "add it with +",
    )
      .lacks("Terminal");
    (await mac.ok("mac_status")).has("to /opt/homebrew/bin/noracu.", 'host: app "Terminal"');
    scene.granted.accessibility = true;
    await mac.fails("policy_denied", "mac_key", { app: "Terminal", key: "a" });
  },
);

macTest("a semantic click takes at most three round trips, wherever it lands", async (mac, scene) => {
  const tripsOf = async (element_index, args) => {
    const before = scene.counts.engineRequests;
    const reply = await mac.ok("mac_click", { element_index, mechanism: "semantic", ...args });
    return [reply.text.split(" ", 1)[0], scene.counts.engineRequests - before];
  };
  const bar = await mac.ok("mac_ax_state", { app: "TextEdit", surface: "menubar" });
  assert.deepEqual(await tripsOf(bar.index('menuitem "About TextEdit"')), ["delivered_unverified", 3]);
  assert.deepEqual(await tripsOf(bar.index('menuitem "New"')), ["delivered_verified", 2]);

  const cell = (await mac.ok("mac_find", { app: "Finder", role: "text", text: "13 KB" })).index("text");
  scene.app("Finder").find("13 KB").chain.find(({ role }) => role === "AXRow").actions.AXOpen = () => {};
  assert.deepEqual(await tripsOf(cell, { count: 2 }), ["delivered_unverified", 3]);

  // Where macOS tells no window ids, finding the element's window takes one more.
  scene.hasWindowIds = false;
  scene.workers.engine.kill();
  await mac.call("mac_ax_state", { app: "TextEdit" });
  const share = (await mac.ok("mac_ax_state", { app: "TextEdit" })).index('button "Share"');
  assert.deepEqual(await tripsOf(share), ["delivered_unverified", 4]);
});
