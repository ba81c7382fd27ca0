import assert from "node:assert/strict";
import { phoneTest, stillPhoneTest } from "../rigs/phone/session.js";

phoneTest("a tap reaches only what the model saw", async (server, phone, scene) => {
  await phone.do("go", ["Mail"]);
  await server.ok("phone_launch");
  const inbox = await server.ok("phone_ocr");
  const [first, second] = ["Invoice", "Lunch"].map((row) => inbox.index('text "Delete"', row));
  (await server.fails("ambiguous_target", "phone_tap", { text: "Delete" })).has("4 places", "Weekly report");
  for (const text of ["Dele", "9"]) await server.fails("element_not_found", "phone_tap", { text });
  (await server.fails("element_not_found", "phone_tap", { text: "Weekly" })).has("only part of this label");
  await server.fails("element_not_found", "phone_tap", { element_index: 9_999 });

  // The second Delete is still at its spot after the first, but now on another row.
  const steps = [first, second].map((element_index) => ({ tool: "phone_tap", arguments: { element_index } }));
  const refused = await server.fails("element_no_longer_valid", "run_steps", { steps });
  assert.deepEqual((await phone.do("state")).mail, ["Lunch on Friday", "Boarding pass", "Weekly report"]);

  // A message arrives while the screen is being read for the tap.
  let captures = 0;
  scene.before.capture = () =>
    ++captures === 2 && phone.do("set", { mail: ["Salary slip", "Lunch on Friday"] });
  const element_index = refused.index('text "Delete"', "Lunch");
  (await server.fails("element_no_longer_valid", "phone_tap", { element_index })).has(
    "not_delivered",
    "Salary slip",
  );
  assert.deepEqual((await phone.do("state")).log, ["tap Delete"]);
});

phoneTest(
  "a Home Screen name taps its icon; a tab's label and a link are tapped themselves",
  async (server, phone) => {
    (await server.ok("phone_longpress", { text: "Clock" })).has(/^delivered_verified/, "Remove App");
    await phone.do("alert");
    (await server.ok("phone_tap", { text: "mail" })).has('"Inbox"', 'text "Archive"');
    await server.ok("phone_tap", { text: "Archive" });
    await server.ok("phone_tap", { text: "Mail" });
    // Words within a label may be a link, or part of a button that does something else.
    const { text } = await server.fails("element_not_found", "phone_tap", { text: "Terms" });
    const [, x, y] = /x=([\d.]+), y=(\d\.\d+)/.exec(text);
    await server.ok("phone_tap", { x, y });
    const { log } = await phone.do("state");
    assert.deepEqual(log, ["long press Clock", "tap ", "tap Archive", "tap Mail", "tap Terms"]);
  },
);

phoneTest("a tap is verified only by a change that it explains", async (server, phone, scene) => {
  await phone.do("go", ["Settings"]);
  await server.ok("phone_launch");
  const settings = await server.ok("phone_ocr");
  const wifi = { element_index: settings.index('text "Wi-Fi"') };
  (await server.ok("phone_tap", wifi)).has(/^delivered_verified/, /^\+ \[\d+\] text "Connected"/m).lacks(
    "Battery",
  );
  (await server.ok("phone_tap", wifi)).has(/^- \[\d+\] text "Connected"/m);
  (await server.ok("phone_tap", { text: "Bluetooth" })).has(/^delivered_verified/, "no text did");

  scene.afterEvent = ({ type }) => type === "up" && phone.do("banner", "Parcel delivered [1] today");
  (await server.ok("phone_tap", { text: "Battery" })).has(
    /^delivered_unverified retry=unsafe/,
    "Parcel delivered",
  );
  scene.afterEvent = undefined;
  await phone.do("banner", "");
  for (const app of ["Clock", "Videos"]) {
    await phone.do("go", [app]);
    await server.ok("phone_screenshot");
    (await server.ok("phone_tap", { text: "Nothing here" })).has(/^delivered_unverified/);
  }
  (await server.ok("phone_tap", { text: "Like" })).has(/^delivered_verified/, "Liked");
});

phoneTest("points are those of the screenshot, and stay off the margin", async (server, phone, scene) => {
  const shot = (await server.ok("phone_screenshot")).has("453×1000 px");
  assert.equal(shot.images[0].mimeType, "image/jpeg");
  await phone.hover();
  for (const [x, y] of [[0.5, 0.03], [0.01, 0.5], [0.5, 1], [0.05, 0.975]]) {
    (await server.fails("not_actionable", "phone_tap", { x, y })).has("margin", "not_delivered");
  }
  await server.fails("invalid_arguments", "phone_tap", { x: 120, y: 300 });
  await server.fails("invalid_arguments", "phone_tap", { x: 0.5 });
  assert.deepEqual([scene.events, scene.frontmost.name], [[], "TextEdit"]);
  await phone.do("hover", false);
  phone.blankFrames = 2;
  (await server.ok("phone_tap", { x: 0.39, y: 0.165 })).has("Shopping list");
  phone.blankFrames = 99;
  await server.fails("capture_failed", "phone_ocr");
});

phoneTest(
  "a number that changes far from a tap counts only if it then stays",
  async (server, phone, scene) => {
    let count = 10;
    const draw = () =>
      phone.do("markup", `<p style="margin:300px 0 200px">Received ${count++} files<p>Nothing here`);
    await draw();
    let timer;
    scene.afterEvent = ({ type }) => type === "up" && draw() && (timer = setInterval(draw, 700));
    const reply = await server.ok("phone_tap", { text: "Nothing here" }).finally(() => clearInterval(timer));
    reply.has(/^delivered_unverified/, "Received");
  },
);

stillPhoneTest(
  "near picks among equal labels by their row, or by the text right over them",
  async (server, phone) => {
    const row = (name) =>
      `<p style="display:flex;justify-content:space-between;margin:24px"><span>${name}</span><a>Pay</a>`;
    const card = (name) => `<p style="margin:70px 24px 0">${name}<p style="margin:14px 24px"><a>Call</a>`;
    await phone.do(
      "markup",
      `<div style="height:60px"></div>${["Invoice 70", "Invoice 7"].map(row).join("")}${
        ["Ann", "Bob"].map(card).join("")
      }`,
    );
    const { body } = await server.ok("phone_ocr");
    await server.fails("ambiguous_target", "phone_tap", { text: "Pay" });
    await server.fails("element_not_found", "phone_tap", { text: "Pay", near: "Ann" });
    const { frame } = phone.window;
    for (
      const [text, near, line] of [["Pay", "invoice 7", /y=(\S+) .*"Invoice 7"/], [
        "Call",
        "Bob",
        /"Bob"\ny=(\S+)/,
      ]]
    ) {
      await server.ok("phone_tap", { text, near });
      const { y } = server.scene.events.findLast(({ type }) => type === "down");
      assert(Math.abs((y - frame.y) / frame.height - line.exec(body)[1]) < 0.01, body);
    }
  },
);
