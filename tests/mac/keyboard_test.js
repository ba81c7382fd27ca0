import assert from "node:assert/strict";
import { join } from "node:path";
import { Element } from "../rigs/element.js";
import { menuItem } from "../rigs/menus.js";
import { macTest } from "../rigs/session.js";
import * as ui from "../rigs/widgets.js";

const documentOf = (scene) => scene.app("TextEdit").mainWindow.body;
const keysOf = (app) => app.received.filter(({ type }) => type === "keyDown" || type === "text");

macTest("text is inserted in the background, after what the field holds", async (mac, scene) => {
  const name = scene.app("Sign Up").find("name");
  name.text = "Ann";
  const element_index = (await mac.ok("mac_ax_state", { app: "Sign Up" })).index('textbox "Name:"');
  (await mac.ok("mac_type", { element_index, text: " Lee" })).has(
    "delivered_verified retry=unsafe",
    '= "Ann Lee"',
  );
  (await mac.ok("mac_type", { text: "李" })).has('= "Ann Lee李"');
  (await mac.ok("mac_type", { element_index, text: "", replace: true })).has("delivered_verified retry=safe");
  documentOf(scene).onText("x".repeat(9_000));
  (await mac.ok("mac_type", { app: "TextEdit", text: "a\nb" })).has("delivered_verified", "9003 chars");
  assert.deepEqual([name.text, scene.events], ["", []]);
});

macTest("a write that the app ignores is not claimed, nor sent again as keys", async (mac, scene) => {
  scene.app("Sign Up").find("name").setters.AXSelectedText = () => {};
  const element_index = (await mac.ok("mac_ax_state", { app: "Sign Up" })).index('textbox "Name:"');
  (await mac.ok("mac_type", { element_index, text: "hi" })).has("delivered_unverified", "mechanism physical");
  assert.deepEqual(scene.events, []);
});

macTest(
  "a page's field gets keys or a paste, and never a write that it would only echo",
  async (mac, scene) => {
    const chat = scene.app("Chat");
    const input = chat.find.bind(chat, "Message");
    const view = await mac.ok("mac_ax_state", { app: "Chat" });
    const element_index = view.index("textbox");
    await mac.fails("not_actionable", "mac_type", { element_index, text: "hi", mechanism: "semantic" });
    (await mac.ok("mac_type", { element_index, text: "hi" })).has("delivered_verified");
    assert.equal(input().text, "hi");
    const text = `${"👩‍👩‍👧‍👦 ".repeat(3)}שלום, 你好, and a good deal more than twenty units`;
    (await mac.ok("mac_set_value", { element_index, value: text })).has("delivered_verified retry=safe");
    (await mac.ok("mac_type", { element_index, text: "\r\n" })).has("delivered_verified");
    assert.equal(chat.messages.at(-1), text);
    await mac.fails("not_actionable", "mac_type", {
      element_index: view.index('button "Delete"'),
      text: "x",
    });

    // Return would send the message, so the lines of a text area are pasted. So is what is too long for keys.
    input().set("AXRole", "AXTextArea");
    for (const value of ["one\ntwo", "x".repeat(20_000)]) {
      (await mac.ok("mac_set_value", { element_index, value })).has("delivered_verified");
      assert.deepEqual([input().text, chat.messages.length], [value, 3]);
    }
    assert.equal(scene.clipboardText, "the person's own clipboard");
    assert.deepEqual(chat.received.filter(({ set }) => /^AX(Value|SelectedText)$/.test(set)), []);
    await mac.fails("invalid_arguments", "mac_type", {
      element_index,
      text: "x\n".repeat(9_000),
      mechanism: "physical",
    });
  },
);

macTest("under an input method, text is pasted and Return is still pressed", async (mac, scene) => {
  scene.composes = true;
  const view = await mac.ok("mac_ax_state", { app: "Sign Up" });
  const typed = (label, text) =>
    mac.ok("mac_type", { element_index: view.index(`textbox "${label}"`), text });
  (await typed("Name:", "Ann\n")).has("delivered_verified", "Welcome, Ann");
  // A password never goes over the clipboard.
  const { changeCount } = scene.pasteboard;
  await typed("Password:", "first-secret\t");
  assert.deepEqual([scene.app("Sign Up").find("password").text, scene.pasteboard.changeCount], [
    "first-secret",
    changeCount,
  ]);
  assert.equal(scene.clipboardText, "the person's own clipboard");
});

macTest("a secure field is never read or echoed, wherever the app copies it", async (mac, scene) => {
  const form = scene.app("Sign Up");
  form.find("Clause 1").set("AXValue", () => `You chose ${form.find("password").text}`);
  const view = await mac.ok("mac_ax_state", { app: "Sign Up" });
  const element_index = view.index('textbox "Password:"');
  const replies = [
    await mac.ok("mac_set_value", { element_index, value: "first-secret" }),
    await mac.ok("mac_type", { element_index, text: "second-secret", replace: true, mechanism: "physical" }),
    await mac.ok("mac_paste", { text: "third-secret" }),
  ];
  for (const reply of replies) reply.has("delivered_unverified").lacks("-secret");
  (await mac.ok("mac_ax_state", { app: "Sign Up" })).has("You chose [redacted]").lacks("-secret");
  (await mac.ok("mac_get", { element_index })).lacks("-secret");
  assert.equal(form.find("password").text, "second-secretthird-secret");
});

macTest("keys go only to the process that was meant", async (mac, scene) => {
  const editor = scene.app("TextEdit");
  await mac.fails("invalid_arguments", "mac_key", { key: "a" });
  await mac.ok("mac_ax_state", { app: "TextEdit" });
  const namesake = scene.addApp({ name: "TextEdit" });
  for (const front of [scene.host, namesake]) {
    scene.activate(front);
    for (
      const [tool, args] of [["mac_key", { key: "Enter" }], ["mac_paste", { text: "x" }], ["mac_type", {
        text: "x",
        mechanism: "physical",
      }]]
    ) {
      (await mac.fails("focus_lost", tool, args)).has("not_delivered retry=safe");
    }
  }
  scene.activate(editor);
  scene.before.input = () => scene.activate(scene.host);
  (await mac.fails("focus_lost", "mac_key", { key: "Enter" })).has("not_delivered retry=safe");
  assert.deepEqual(scene.events, []);

  scene.before = {};
  for (
    const [tool, args] of [["mac_key", { key: "cmd+shift+s" }], ["mac_type", {
      text: "one\ntwo\n",
      mechanism: "physical",
    }]]
  ) {
    scene.activate(editor);
    scene.afterEvent = () => scene.activate(scene.host);
    (await mac.fails("focus_lost", tool, args)).has("unknown retry=unsafe");
  }
  assert.deepEqual([keysOf(scene.host), keysOf(namesake), scene.heldKeys], [[], [], []]);
});

macTest("keys follow a click only if that brought the element's app and focus", async (mac, scene) => {
  const element_index = (await mac.ok("mac_ax_state", { app: "Sign Up" })).index('textbox "Name:"');
  const typing = { element_index, text: "x", mechanism: "physical" };
  scene.afterEvent = ({ type }) => type === "up" && scene.activate(scene.host);
  (await mac.fails("focus_lost", "mac_type", typing)).has("not_delivered retry=safe");
  scene.afterEvent = ({ type }) =>
    type === "up" && (scene.app("Sign Up").focus = scene.app("Sign Up").find("password"));
  await mac.fails("focus_lost", "mac_type", typing);
  await mac.fails("focus_lost", "mac_type", { ...typing, app: "TextEdit" });
  assert.deepEqual(scene.apps.flatMap(keysOf), []);
});

macTest("a chord means its letter on every layout", async (mac, scene) => {
  for (const layout of ["azerty", "dvorak", "dvorak-qwerty", "russian"]) {
    scene.layout = layout;
    documentOf(scene).text = "old";
    (await mac.ok("mac_type", { app: "TextEdit", text: layout, replace: true, mechanism: "physical" })).has(
      "delivered_verified",
    );
    assert.equal(documentOf(scene).text, layout);
    await mac.fails("policy_denied", "mac_key", { key: "cmd+q" });
  }
  await mac.fails("policy_denied", "mac_key", { key: "cmd+й" });
  await mac.fails("invalid_arguments", "mac_key", { key: "é" });
  scene.layout = "azerty";
  scene.events = [];
  (await mac.ok("mac_key", { key: "1" })).has('= "russian1"');
  assert.deepEqual(scene.events.map(({ type, code }) => `${type} ${code}`), [
    "flagsChanged 56",
    "keyDown 18",
    "keyUp 18",
    "flagsChanged 56",
  ]);
});

macTest("an app that implements no accessibility still takes keys and clicks", async (mac, scene) => {
  const arcade = Object.assign(scene.app("Arcade"), { inaccessible: true });
  (await mac.ok("mac_click", { x: 150, y: 720, app: "Arcade" })).has("delivered_unverified");
  (await mac.ok("mac_key", { key: "ArrowUp" })).has("delivered_unverified");
  assert.deepEqual([arcade.labels[0].painted, keysOf(arcade).map(({ code }) => code)], ["Level one", [126]]);
});

macTest("the person goes first, and noracu's own events are not the person", async (mac, scene) => {
  const bold = (await mac.ok("mac_ax_state")).index("checkbox");
  scene.before.desktop = () => scene.personActs();
  (await mac.fails("user_active", "mac_key", { key: "a" })).has("not_delivered retry=safe");
  await mac.ok("mac_click", { element_index: bold });
  await mac.fails("user_active", "mac_app", { action: "activate", app: "Chat" });
  await mac.fails("user_active", "mac_window", { action: "focus", app: "Chat" });
  (await mac.ok("mac_app", { action: "launch", app: "Chat" })).has("background");
  await mac.ok("mac_ax_state", { app: "TextEdit" });
  assert.deepEqual([scene.events, scene.frontmost.name], [[], "TextEdit"]);

  scene.before = {};
  scene.personActs();
  const stoppedAt = scene.lastInputAt;
  scene.before.input = () => scene.firstInputAt ??= scene.clock.now();
  await mac.ok("mac_key", { key: "a" });
  assert(scene.firstInputAt - stoppedAt >= 990);
  // Each time that the guard finds the person active, it asks for the state once more.
  let asked = 0;
  scene.before.desktop = () => asked++;
  await mac.ok("mac_key", { key: "b" });
  assert.deepEqual([asked, documentOf(scene).text], [1, "ab"]);
}, { NORACU_USER_IDLE_S: "1" });

macTest("the stop file ends typing that has begun", async (mac, scene) => {
  scene.afterEvent = () => Deno.writeTextFileSync(join(mac.home, "stop"), "");
  (await mac.fails("stopped", "mac_type", {
    app: "TextEdit",
    text: "x".repeat(1_000),
    mechanism: "physical",
  })).has("unknown");
  assert.equal(documentOf(scene).text.length, 100);
});

macTest("that Return did something does not verify the text before it", async (mac, scene) => {
  const form = scene.app("Sign Up");
  const view = await mac.ok("mac_ax_state", { app: "Sign Up" });
  const [name, password] = [form.find("name"), form.find("password")];
  const typed = (label, text) =>
    mac.ok("mac_type", { element_index: view.index(`textbox "${label}"`), text });
  const { onText } = name;
  name.onText = (text) => name.text.length < 3 && onText(text);
  (await typed("Name:", "Annabel\n")).has("delivered_unverified", "Welcome, Ann");
  name.onText = onText;
  (await typed("Name:", " Lee\n")).has("delivered_verified", "Welcome, Ann Lee");
  password.onKey = () => form.find("Clause 1").set("AXValue", "Wrong password");
  (await typed("Password:", "first-secret\n")).has("delivered_unverified", "Wrong password");
});

macTest("typing presses no button, and owns up to a click outside a field", async (mac, scene) => {
  const editor = scene.app("TextEdit");
  let presses = 0;
  const press = () => presses++;
  editor.mainWindow.replaceChildren(
    editor.focus,
    ui.button("Pay", press).add(ui.text("Pay now")),
    ui.text("Order again", { onClick: press }),
  );
  const typeOn = async (code, text) => {
    const found = await mac.ok("mac_find", { app: "TextEdit", role: "text", text });
    return mac.fails(code, "mac_type", { element_index: found.index(`text "${text}"`), text: "x" });
  };
  await typeOn("not_actionable", "Pay now");
  for (const text of ["a\x03", "\x1b", "\uf701"]) {
    await mac.fails("invalid_arguments", "mac_type", { text, mechanism: "physical" });
  }
  assert.deepEqual(scene.events, []);
  (await typeOn("focus_lost", "Order again")).has("unknown retry=unsafe");
  assert.equal(presses, 1);
});

macTest("a page's own menu neither stops typing nor hides an open menu", async (mac, scene) => {
  const editor = scene.app("TextEdit");
  const navigation = new Element("AXMenu", { AXFrame: { x: 770, y: 460, width: 90, height: 20 } }, [
    menuItem("Home"),
  ]);
  editor.mainWindow.add(new Element("AXWebArea", {}, [navigation]));
  const typing = { app: "TextEdit", text: "two words", mechanism: "physical" };
  (await mac.ok("mac_type", typing)).has("delivered_verified");
  (await mac.ok("mac_ax_state", { app: "TextEdit", surface: "menu" })).has("Home");

  scene.events = [];
  editor.find("Apple").actions.AXPress();
  editor.find("Lock Screen").set("AXSelected", true);
  for (const key of ["Enter", "ctrl+m"]) await mac.fails("policy_denied", "mac_key", { key });
  await mac.fails("not_actionable", "mac_type", { ...typing, text: "x" });
  assert.deepEqual(scene.events, []);
});

macTest("no key goes out while a Dock menu is open", async (mac, scene) => {
  const dock = await mac.ok("mac_ax_state", { app: "Dock" });
  await mac.ok("mac_click", { element_index: dock.index('button "TextEdit"'), button: "right" });
  (await mac.fails("focus_lost", "mac_key", { app: "TextEdit", key: "Enter" })).has("Dock menu");
  assert.deepEqual(scene.events, []);
});
