import assert from "node:assert/strict";
import { showConsentPrompt } from "../rigs/system-apps.js";
import { button, text } from "../rigs/widgets.js";
import { OWN_CLIPBOARD, stillPhoneTest } from "../rigs/phone/session.js";
import { connect } from "../support/client.js";

const WITH_EXPECT = {
  phone_tap: { x: 0.5, y: 0.5 },
  phone_longpress: { text: "Notes" },
  phone_swipe: { from: [0.8, 0.5], to: [0.2, 0.5] },
  phone_scroll: { direction: "down" },
  phone_type: { text: "naïve" },
  phone_key: { key: "Enter" },
};
const INPUT = {
  ...WITH_EXPECT,
  phone_find: { text: "Teleport", scroll: true },
  phone_open: { app: "Notes" },
  phone_home: {},
  phone_app_switcher: {},
};

async function allRefused(server, code, tools = INPUT, more = {}) {
  const { scene, phone } = server;
  for (const [tool, args] of Object.entries(tools)) {
    (await server.fails(code, tool, { ...args, ...more })).has("not_delivered retry=safe");
  }
  assert.deepEqual([scene.events, phone.app.received, phone.pressed], [[], [], []]);
  assert.deepEqual([scene.frontmost.name, scene.clipboardText], ["TextEdit", OWN_CLIPBOARD]);
}

stillPhoneTest(
  "all input fails closed, and takes no focus, unless the mirror is live and open to it",
  async (server, phone, scene) => {
    await allRefused(server, "expect_not_met", WITH_EXPECT, { expect: "Sign in" });
    await Deno.writeTextFile(`${server.home}/stop`, "");
    await allRefused(server, "stopped");
    await Deno.remove(`${server.home}/stop`);
    scene.locked = true;
    await allRefused(server, "policy_denied");
    scene.locked = false;
    phone.app.hung = true;
    await allRefused(server, "mirror_state_unknown");
    phone.app.hung = false;

    const states = { paused: "paused", inUse: "waiting", setup: "setup", authentication: "authentication" };
    await phone.hover();
    for (const [state, word] of Object.entries(states)) {
      phone.show(state);
      (await server.ok("phone_status")).has(new RegExp(`^${word}: `));
      await allRefused(server, "mirror_not_live");
      await server.fails("mirror_not_live", "phone_screenshot");
    }
    phone.show("live");
    assert.equal((await server.ok("phone_status")).text, "live");
    phone.window.set("AXMinimized", true);
    await allRefused(server, "mirror_not_live");
    phone.app.kill();
    await allRefused(server, "mirror_not_live");
  },
);

stillPhoneTest("read-only mode looks but refuses all input", async (server) => {
  await allRefused(server, "read_only", { ...INPUT, phone_launch: {} });
  (await server.ok("phone_find", { text: "Notes" })).has('app "Notes"');
}, { NORACU_READ_ONLY: "1" });

stillPhoneTest("NORACU_DENY_APPS closes the phone too", (server) => allRefused(server, "policy_denied"), {
  NORACU_DENY_APPS: "iPhone Mirroring",
});

stillPhoneTest("what changes at the last moment stops the input", async (server, phone, scene) => {
  const editor = scene.app("TextEdit");
  const tap = async (code) =>
    (await server.fails(code, "phone_tap", { text: "Notes" })).has("not_delivered retry=safe");
  const once = (op, act) =>
    scene.before[op] = () => {
      if (scene.frontmost !== phone.app) return;
      delete scene.before[op];
      act();
    };
  once("input", () => scene.activate(editor));
  await tap("focus_lost");
  let cover;
  once("input", () => cover = editor.openWindow("Palette", [1080, 60, 326, 400], [], { layer: 3 }));
  await tap("occluded");
  cover.remove();
  once("capture", () => phone.show("paused"));
  await tap("mirror_not_live");
  phone.show("live");
  once("capture", () => once("desktop", () => phone.window.layOut(1000, 60)));
  await tap("not_actionable");
  let prompt;
  once("capture", () => prompt = showConsentPrompt(scene));
  await tap("policy_denied");
  prompt.kill();
  (await server.fails("expect_not_met", "phone_key", { key: "Enter", expect: "Sign in" })).has(
    "not_delivered",
  );
  once("capture", () => scene.personActs());
  await tap("user_active");
  assert.deepEqual(scene.events, []);

  // With the app's own settings in front, keys would go to them.
  const preferences = phone.app.openWindow("Einstellungen", [300, 300, 520, 260], [
    text("Zugriff"),
    button("Widerrufen"),
  ]);
  await phone.do("go", ["Notes"], "Write something");
  await server.fails("mirror_not_live", "phone_type", { text: "milk" });
  phone.isListed = true;
  await server.ok("phone_type", { text: "milk" });
  once("capture", () => scene.raise(preferences));
  (await server.fails("focus_lost", "phone_key", { key: "Enter" })).has("not_delivered");
  scene.afterEvent = ({ type }) => type === "up" && phone.show("paused");
  (await server.fails("mirror_not_live", "phone_tap", { text: "milk" })).has(
    "delivered_unverified retry=unsafe",
  );
}, { NORACU_USER_IDLE_S: "1" });

stillPhoneTest(
  "phone_launch opens and resumes, and leaves the rest to the person",
  async (server, phone, scene) => {
    for (const state of ["setup", "authentication", "inUse"]) {
      phone.show(state);
      (await server.fails("mirror_not_live", "phone_launch")).has("person", "not_delivered");
    }
    assert.deepEqual([phone.pressed, scene.frontmost.name], [[], "TextEdit"]);

    await phone.hover();
    phone.show("paused");
    phone.resumesTo = "authentication";
    (await server.fails("mirror_not_live", "phone_launch")).has("authentication");
    phone.show("paused");
    phone.resumesTo = "live";
    (await server.ok("phone_launch")).has(/^delivered_verified/, 'app "Settings"');
    assert.deepEqual(phone.pressed, ["paused", "paused"]);

    phone.window.set("AXMinimized", true);
    await server.ok("phone_launch");
    phone.app.kill();
    (await server.ok("phone_launch")).has('app "Settings"');
    assert.deepEqual([scene.frontmost, scene.events], [phone.app, []]);
  },
);

stillPhoneTest(
  "chords that the Mac would act on, and the person's paste, are refused",
  async (server, _, scene) => {
    for (
      const key of ["cmd+v", "⇧⌘V", "cmd+q", "cmd+w", "cmd+space", "cmd+tab", "ctrl+cmd+q", "ctrl+up", "F11"]
    ) {
      await server.fails("policy_denied", "phone_key", { key });
    }
    // There, 3 needs Shift, which makes this the Mac's screenshot chord.
    scene.layout = "azerty";
    await server.fails("policy_denied", "phone_key", { key: "cmd+3" });
    assert.deepEqual(scene.events, []);
  },
);

Deno.test("the layer is off unless it is named", async () => {
  await using server = await connect();
  await server.fails("layer_disabled", "phone_status");
});

Deno.test("off a Mac the tools say so", { ignore: Deno.build.os === "darwin" }, async () => {
  await using server = await connect({ env: { NORACU_LAYERS: "phone" } });
  await server.fails("unsupported_platform", "phone_ocr");
});
