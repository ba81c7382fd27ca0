import assert from "node:assert/strict";
import { OWN_CLIPBOARD, phoneTest } from "../rigs/phone/session.js";
import { FIELD, ready, typed } from "./field.js";

phoneTest(
  "keys leave the clipboard alone, and the reply says what OCR saw of them",
  async (server, phone, scene) => {
    await ready(server);
    scene.layout = phone.layout = "azerty";
    (await server.ok("phone_type", { text: "Buy 2 mangoes" })).has(/^delivered_verified/).lacks(
      "mango",
      "pasted",
    );
    const long = "A longer note that has to wrap onto a second line";
    (await server.ok("phone_type", { text: long, replace: true })).has(/^delivered_verified/).lacks(
      "wrap",
      "line",
    );
    assert.equal(await typed(phone), long);
    (await server.ok("phone_key", { key: "Backspace" })).has(/^delivered_verified/).lacks("second", "lin");
    await server.ok("phone_type", { text: "", replace: true });
    assert.equal(await typed(phone), "");

    (await server.fails("type_not_confirmed", "phone_type", { text: "try noracu today" }))
      .has("autocorrect", "delivered_unverified retry=unsafe").lacks("today");
    await phone.do("set", { focus: null });
    (await server.fails("type_not_confirmed", "phone_type", { text: "lost" })).has("nothing appeared");

    await phone.do("set", { stack: ["Passwords"], focus: "Password" });
    (await server.ok("phone_type", { text: "opensesame" })).has(/^delivered_unverified/, "password field");
    (await server.ok("phone_tap", { text: "Reveal" })).has("[redacted]").lacks("sesame");
    assert.deepEqual([scene.clipboardText, scene.pasteboard.reads], [OWN_CLIPBOARD, []]);
  },
);

phoneTest("typing stops when the mirror stops being live", async (server, phone, scene) => {
  await ready(server);
  scene.afterEvent = () => phone.show("authentication");
  (await server.fails("mirror_not_live", "phone_type", { text: "a".repeat(100) })).has(
    "unknown retry=unsafe",
  );
  assert(scene.events.length <= 32);
  scene.afterEvent = undefined;
  phone.show("live");
  await phone.do("set", { fields: { [FIELD]: "a".repeat(16) } });
  (await server.ok("phone_launch")).has("[redacted]").lacks("aaa");
});
