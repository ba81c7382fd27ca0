// Recording and replay on the simulated Mac and phone.
import assert from "node:assert/strict";
import { readFlow } from "../../lib/flows/format.ts";
import { stillPhoneTest } from "../rigs/phone/session.js";
import { macTest } from "../rigs/session.js";

const folder = Deno.makeTempDirSync({ prefix: "noracu-test-" });
addEventListener("unload", () => Deno.removeSync(folder, { recursive: true }));
const [MAC, PHONE] = ["mac", "phone"].map((name) => `${folder}/${name}.json`);
const argumentsIn = (path) => readFlow(path).map((step) => step.arguments);

macTest(
  "Mac steps are kept with their app and row, and replay after the rows have moved",
  async (mac, scene) => {
    const form = await mac.ok("mac_ax_state", { app: "Sign Up" });
    await mac.ok("mac_set_value", { element_index: form.index('textbox "Name:"'), value: "Ann" });
    await mac.ok("mac_type", { label: "Password", text: "hunter2-xyz", replace: true });
    const chat = await mac.ok("mac_ax_state", { app: "Chat" });
    await mac.ok("mac_click", { element_index: chat.index('button "Delete"', "Lunch at noon?") });
    assert.deepEqual(argumentsIn(MAC), [
      { label: "Name:", value: "Ann", app: "Sign Up" },
      { label: "Password", text: "${secret1}", replace: true, app: "Sign Up" },
      { text: "Delete", near: "Lunch at noon?", app: "Chat" },
    ]);

    const job = `${folder}/job.json`;
    Deno.copyFileSync(MAC, job);
    for (const text of ["Lunch at noon?", "Later"]) {
      await mac.ok("mac_type", { label: "Message", text });
      await mac.ok("mac_click", { text: "Send" });
    }
    const left = scene.app("Chat").messages.filter((text) => text !== "Lunch at noon?");
    const { code, stdout, stderr } = await mac.replay(job, "secret1=another-one");
    assert.equal(code, 0, stdout + stderr);
    assert.deepEqual(scene.app("Chat").messages, left);
  },
  { NORACU_RECORD: MAC },
);

stillPhoneTest(
  "a tap is kept by its label and row, and replays after the rows have moved",
  async (server, phone) => {
    const show = async (...names) => {
      const rows = names.map((name) =>
        `<p style="display:flex;justify-content:space-between;margin:24px"><span>${name}</span><a>Pay</a>`
      );
      await phone.do("markup", `<div style="height:60px"></div>${rows.join("")}`);
    };
    await show("Invoice 7", "Invoice 8");
    await server.ok("phone_tap", {
      element_index: (await server.ok("phone_ocr")).index('text "Pay"', "Invoice 7"),
    });
    assert.deepEqual(argumentsIn(PHONE), [{ text: "Pay", near: "Invoice 7" }]);

    await show("Invoice 70", "Invoice 9", "Invoice 7");
    const { code, stdout, stderr } = await server.replay(PHONE);
    assert.equal(code, 0, stdout + stderr);
    const { body } = await server.ok("phone_ocr");
    const taps = server.scene.events.filter(({ type }) => type === "down");
    const { frame } = phone.window;
    assert.equal(taps.length, 2);
    assert(
      Math.abs((taps[1].y - frame.y) / frame.height - /y=(\S+) .*"Invoice 7"/.exec(body)[1]) < 0.01,
      body,
    );
  },
  { NORACU_RECORD: PHONE },
);
