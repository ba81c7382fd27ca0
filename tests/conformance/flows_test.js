// Recording and replay on the simulated Mac and phone, across all three layers, and with a server that is killed.
import assert from "node:assert/strict";
import { poll } from "../../lib/core/deadline.ts";
import { readFlow } from "../../lib/flows/format.ts";
import { noracu } from "../cli/command.js";
import { phoneTest, stillPhoneTest } from "../rigs/phone/session.js";
import { macTest } from "../rigs/session.js";
import { CLOSED_BROWSER, connectBrowser } from "../support/browser.js";
import { secretsHome } from "../support/secrets.js";
import { startSite } from "../support/site.js";

const folder = Deno.makeTempDirSync({ prefix: "noracu-test-" });
addEventListener("unload", () => Deno.removeSync(folder, { recursive: true }));
const [MAC, SECRET, GESTURES, PHONE, ALL, KILLED] = [1, 2, 3, 4, 5, 6].map((name) =>
  `${folder}/${name}.json`
);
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

macTest("a named secret is kept by its name", async (mac) => {
  const step = { app: "Sign Up", label: "Password", secret: "signup" };
  await mac.ok("mac_set_value", step);
  assert.deepEqual(argumentsIn(SECRET), [step]);
  const { code, stdout, stderr } = await mac.replay(SECRET);
  assert.equal(code, 0, stdout + stderr);
}, {
  NORACU_RECORD: SECRET,
  NORACU_HOME: secretsHome('[signup]\napps = ["com.example.signup"]\nvalue = "canary-42"'),
});

macTest(
  "a Mac drag and scroll are kept in words, with their app",
  async (mac, scene) => {
    const finder = scene.app("Finder");
    const files = await mac.ok("mac_ax_state", { app: "Finder" });
    const [from_index, to_index] = [1, 12].map((number) => files.index(`row "Report ${number}.pdf"`));
    await mac.ok("mac_drag", { from_index, to_index });
    await mac.ok("mac_scroll", { direction: "down", element_index: from_index });
    await mac.ok("mac_ax_state", { app: "Chat" });
    await mac.ok("mac_ax_state", { app: "Finder" });
    await mac.ok("mac_scroll", { direction: "up" });
    assert.deepEqual(argumentsIn(GESTURES), [
      { from_text: "Report 1.pdf", to_text: "Report 12.pdf", app: "Finder" },
      { direction: "down", app: "Finder" },
      { direction: "up", app: "Finder" },
    ]);

    finder.said = undefined;
    finder.files.unshift(["Report 1.pdf copy", "", ""]);
    const { code, stdout, stderr } = await mac.replay(GESTURES);
    assert.equal(code, 0, stdout + stderr);
    assert.equal(finder.said, "Moved Report 1.pdf to Report 12.pdf");

    (await mac.ok("mac_scroll", { direction: "down", text: "Report 3.pdf" })).has("delivered_verified");
    await mac.fails("invalid_arguments", "mac_scroll", {
      direction: "up",
      element_index: files.index("table"),
      app: "Chat",
    });
    await mac.fails("invalid_arguments", "mac_drag", { from_index });
    // Both ends would be sought in one app.
    const share = (await mac.ok("mac_ax_state", { app: "TextEdit" })).index('button "Share"');
    (await mac.ok("mac_drag", { from_text: "Report 20.pdf", to_index: share, app: "Finder" })).has(
      "recorded as incomplete",
    );
  },
  { NORACU_RECORD: GESTURES, NORACU_USER_IDLE_S: "0" },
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

phoneTest(
  "one flow crosses the browser, the Mac and the phone, and stops in whichever lacks its target",
  async (server, phone, scene) => {
    await using site = startSite();
    const paid = [];
    site.route("/paid", (_, { search }) => (paid.push(search), new Response()));
    const rows = (names, control) =>
      names.map((name) =>
        `<p style="display:flex;justify-content:space-between;margin:24px"><span>${name}</span>${
          control(name)
        }`
      ).join("");
    const show = async (bills, onPhone = bills) => {
      const pay = (name) =>
        `<button onclick="fetch('/paid?${name.at(-1)}').then(() => this.replaceWith('Paid'))">Pay</button>`;
      await phone.do("markup", `<div style="height:60px"></div>${rows(onPhone, () => "<a>Confirm</a>")}`);
      return site.route("/bills", rows(bills, pay));
    };
    // Chat is on the display to the left.
    const taps = () => scene.events.filter(({ type, x }) => type === "down" && x > 0).map(({ y }) => y);

    const bills = await server.ok("browser_navigate", { url: await show(["Invoice 7", "Invoice 8"]) });
    await server.ok("browser_click", { element_index: bills.index('button "Pay"', "Invoice 7") });
    const chat = await server.ok("mac_ax_state", { app: "Chat" });
    await server.ok("mac_type", { element_index: chat.index('textbox "Message"'), text: "Paid Invoice 7" });
    await server.ok("mac_click", { element_index: chat.index('button "Send"') });
    await server.ok("phone_tap", {
      element_index: (await server.ok("phone_ocr")).index('text "Confirm"', "Invoice 7"),
    });
    Deno.writeTextFileSync(ALL, Deno.readTextFileSync(ALL).replaceAll("Invoice 7", () => "${bill}"));

    await show(["Invoice 8", "Invoice 7", "Invoice 9"]);
    const { code, stdout, stderr } = await server.replay(ALL, "bill=Invoice 9");
    assert.equal(code, 0, stdout + stderr);
    assert.deepEqual(paid, ["?7", "?9"]);
    assert.deepEqual(scene.app("Chat").messages.slice(-2), ["Paid Invoice 7", "Paid Invoice 9"]);
    const [recorded, replayed] = taps().slice(-2);
    assert(replayed > recorded + 40, `${taps()}`);

    await show(["Invoice 8"], ["Invoice 9"]);
    const before = taps();
    const stopped = await server.replay(ALL, "bill=Invoice 8");
    assert.match(stopped.stdout, /step 5 \(phone_tap .*\) failed: element_not_found/);
    assert.deepEqual([stopped.code, taps()], [1, before]);
  },
  { ...CLOSED_BROWSER, NORACU_LAYERS: "browser,mac,phone", NORACU_RECORD: ALL },
);

Deno.test("the file is whole at every moment, and keeps each answered step when the server is killed", async () => {
  await using site = startSite();
  await using server = await connectBrowser({ env: { NORACU_RECORD: KILLED } });
  await server.ok("browser_navigate", { url: site.page("<textarea aria-label=Note></textarea>") });
  let answered = 1;
  const filling = (async () => {
    // Long values make each write of the file take a while.
    for (;; answered++) {
      await server.ok("browser_fill", { label: "Note", value: `${answered} `.repeat(30_000) });
    }
  })().catch((error) => error);

  const isLongEnough = await poll(async () => await readFlow(KILLED).length >= 12 || undefined, {
    timeoutMs: 60_000,
    everyMs: 0,
  });
  Deno.kill(server.pid, "SIGKILL");
  assert(isLongEnough, await filling);
  const steps = readFlow(KILLED);
  assert([answered, answered + 1].includes(steps.length), `${steps.length} steps, ${answered} answered`);
  const { code, stdout, stderr } = await noracu(["run", KILLED], { env: CLOSED_BROWSER });
  assert.equal(code, 0, stdout + stderr);
});
