import assert from "node:assert/strict";
import { OWN_CLIPBOARD, phoneTest } from "../rigs/phone/session.js";

phoneTest(
  "a whole job: open Settings, scroll to a row, open it, type, go home",
  async (server, phone, scene) => {
    const { tools } = await server.client.listTools();
    assert.equal(tools.filter(({ name }) => name.startsWith("phone_")).length, 14);
    const pointer = scene.pointer;

    (await server.ok("phone_open", { app: "settings" })).has(/^delivered_verified/, 'text "Bluetooth"');
    const found = await server.ok("phone_find", { text: "Device Name", scroll: true });
    (await server.ok("phone_tap", { element_index: found.index('text "Device Name"') })).has('text "Name"');
    const typed = await server.ok("phone_type", { text: "Kitchen phone #2", expect: "Device Name" });
    typed.has(/^delivered_verified retry=unsafe/, '"[redacted]"').lacks(/kitchen/i);
    (await server.ok("phone_key", { key: "return" })).has(/^delivered_verified/, 'text "Saved"');
    (await server.ok("phone_home")).has(/^delivered_verified/, 'app "Settings"');

    const { stack, log } = await phone.do("state");
    assert.deepEqual([stack, log], [["home"], ["tap ", "tap Device Name", "return Kitchen phone #2"]]);
    assert.deepEqual([scene.clipboardText, scene.pasteboard.reads, scene.pointer], [
      OWN_CLIPBOARD,
      [],
      pointer,
    ]);
  },
);

phoneTest(
  "phone_open taps only an app of exactly that name, and sees it open",
  async (server, phone, scene) => {
    (await server.fails("app_not_found", "phone_open", { app: "Note" })).has(
      'app "Notes"',
      'app "Note Taker"',
    );
    assert.deepEqual((await phone.do("state")).log, []);
    (await server.fails("open_not_confirmed", "phone_open", { app: "Broken" })).has("delivered_unverified");

    // A playing video changes much of the screen, which is no sign of Spotlight.
    await phone.do("go", ["Videos"]);
    for (const title of ["Home-Bildschirm", "Spotlight"]) phone.app.find(title).actions.AXPress = () => {};
    scene.events.length = 0;
    (await server.fails("open_not_confirmed", "phone_open", { app: "Mail" })).has("nothing was typed");
    assert.deepEqual(scene.events, []);
  },
);

phoneTest(
  "menu commands are found by shortcut, and an uncertain one is never followed by another try",
  async (server, phone, scene) => {
    (await server.ok("phone_app_switcher")).has(/^delivered_verified/, '"Recent"');
    const item = phone.app.find("Home-Bildschirm");
    item.set("AXEnabled", false);
    (await server.fails("mirror_not_live", "phone_home")).has("not_delivered retry=safe");
    item.set("AXEnabled", true);
    item.blocks = true;
    (await server.fails("menu_unknown", "phone_home")).has("unknown retry=unsafe");
    assert.equal(phone.app.received.filter(({ command }) => command === "Home-Bildschirm").length, 1);
    scene.before.act = () => scene.workers.engine.kill();
    (await server.fails("menu_unknown", "phone_home")).has("unknown retry=unsafe");
    assert.deepEqual(scene.events, []);
  },
);

phoneTest("scrolls and swipes move the screen and never land as a tap", async (server, phone) => {
  (await server.ok("phone_swipe", { from: [1, 0.5], to: [0, 0.5] })).has(
    /^delivered_verified/,
    "App Library",
  );
  (await server.ok("phone_swipe", { from: [0, 0.5], to: [0.9, 0.5] })).has(
    /^delivered_unverified/,
    "back button",
  );
  await server.fails("invalid_arguments", "phone_swipe", { from: [0.5, 0.5], to: [0.51, 0.5] });

  await phone.do("go", ["Settings"]);
  const top = await server.ok("phone_ocr");
  const swiped = (await server.ok("phone_swipe", { from: [0.5, 0.7], to: [0.5, 0.45] })).lacks("Wi-Fi").has(
    "Game Centre",
  );
  assert.equal(swiped.index('text "Emergency"'), top.index('text "Emergency"'));
  (await server.ok("phone_scroll", { direction: "down", distance: 1 })).has(
    /^delivered_verified/,
    "Device Name",
  );
  (await server.ok("phone_find", { text: "Teleport", scroll: true })).has("no match", "moves no further");
  (await server.ok("phone_find", { text: "legal" })).has('text "Legal"').lacks("Storage", "deliver");
  (await server.ok("phone_scroll", { direction: "up", distance: 0.2 })).has(/^delivered_verified/).lacks(
    "Legal",
  );
  assert.deepEqual((await phone.do("state")).log, ["swipe left", "swipe right"]);
});
