import assert from "node:assert/strict";
import { encode } from "fast-png";
import { centreOf } from "../../lib/desktop/native/geometry.ts";
import { menuItem, popUp } from "../rigs/menus.js";
import { connectToScene, macTest } from "../rigs/session.js";

const TEXT = "public.utf8-plain-text";
const CONCEALED = "org.nspasteboard.ConcealedType";
const REMOTE = "com.apple.is-remote-clipboard";
const OWN = [{ [TEXT]: "mine", "public.rtf": "{mine}" }, { "public.file-url": "file:///Users/me/a%20b.txt" }];
const PASTE = { app: "TextEdit", text: "pasted" };

const documentOf = (scene) => scene.app("TextEdit").mainWindow.body;

/** How long the text stayed on the clipboard after the keystroke. */
async function heldMs(mac, scene) {
  let sentAt, restoredAt;
  scene.afterEvent = () => sentAt = scene.clock.now();
  scene.before.pasteboardRestore = () => restoredAt = scene.clock.now();
  return { reply: await mac.ok("mac_paste", PASTE), ms: restoredAt - sentAt };
}

macTest("every item and type is put back, after the hold", async (mac, scene) => {
  scene.copy(...structuredClone(OWN));
  scene.app("TextEdit").onPaste = (paste) => {
    scene.during = structuredClone(scene.pasteboard);
    paste();
  };
  const shown = await heldMs(mac, scene);
  shown.reply.has("delivered_verified retry=unsafe", '= "pasted"');
  assert.deepEqual([scene.during.items, scene.during.thisMacOnly], [[{
    [TEXT]: "pasted",
    "org.nspasteboard.TransientType": "",
  }], true]);
  assert.deepEqual(scene.pasteboard.items, OWN);
  assert(shown.ms >= 295, `${shown.ms} ms`);

  // The field holds that text already, which is no proof of this paste.
  scene.app("TextEdit").onPaste = () => {};
  const unseen = await heldMs(mac, scene);
  unseen.reply.has("delivered_unverified", "still on the clipboard");
  // An app that pastes late gets the text, and not what the person had copied.
  scene.clock.skip(3_000);
  assert.equal(scene.clipboardText, "pasted");
  scene.clock.skip(8_000);
  assert.deepEqual(scene.pasteboard.items, OWN);
});

macTest("the clipboard outlives a second server's paste, and a server that is killed", async (mac, scene) => {
  await using second = await connectToScene(scene);
  scene.copy(...structuredClone(OWN));
  let meanwhile;
  scene.before.input = async () => {
    delete scene.before.input;
    meanwhile = await second.call("mac_paste", PASTE);
    Deno.kill(mac.pid, "SIGKILL");
  };
  await assert.rejects(mac.call("mac_paste", PASTE));
  meanwhile.has("policy_denied", "lent to another", "not_delivered");
  scene.clock.skip(110_000);
  assert.deepEqual(scene.pasteboard.items, OWN);
});

macTest("a concealed item is never copied or returned", async (mac, scene) => {
  scene.copy({ [TEXT]: "harmless" }, { [TEXT]: "hunter2", [CONCEALED]: "" });
  for (const format of ["auto", "text", "types"]) {
    (await mac.ok("mac_clipboard_read", { format })).has("concealed").lacks("hunter2", "harmless");
  }
  (await mac.fails("policy_denied", "mac_paste", PASTE)).has("password manager");
  scene.answer = () => true;
  (await mac.ok("mac_paste", { ...PASTE, force: true })).has("delivered_verified", "clipboard is now empty");
  assert.deepEqual([scene.pasteboard.items, scene.pasteboard.reads], [[], []]);

  // Its owner adds the marker a moment later, without moving the change count.
  for (
    const [tool, args, op] of [["mac_clipboard_read", {}, "pasteboardRead"], [
      "mac_paste",
      PASTE,
      "pasteboardSave",
    ]]
  ) {
    scene.copy({ [TEXT]: "hunter2" });
    scene.before[op] = () => scene.pasteboard.items[0][CONCEALED] = "";
    await mac.fails("not_actionable", tool, args);
  }
  assert.deepEqual([scene.clipboardText, scene.pasteboard.reads], ["hunter2", []]);
});

macTest(
  "a clipboard that cannot be put back is overwritten only if the person agrees",
  async (mac, scene) => {
    const unsavable = [{ [TEXT]: "far", [REMOTE]: "" }, { "com.apple.pasteboard.promised-file-url": "" }, {
      "public.tiff": { length: 65 * 2 ** 20 },
    }];
    for (const item of unsavable) {
      scene.copy(item);
      (await mac.fails("policy_denied", "mac_paste", PASTE)).has("not_delivered retry=safe");
      scene.answer = () => false;
      await mac.fails("not_approved", "mac_paste", { ...PASTE, force: true });
      assert.deepEqual(scene.pasteboard.items, [item]);
      scene.answer = (question) => question.includes("lose the clipboard");
      (await mac.ok("mac_paste", { ...PASTE, force: true })).has("now empty");
    }
    assert.equal(documentOf(scene).text, "pasted".repeat(3));
    assert.deepEqual(new Set(scene.pasteboard.reads), new Set(["public.tiff"]));

    // What the person agreed to lose is not what they copy while they are asked.
    scene.copy(unsavable[0]);
    scene.answer = () => (scene.copy(unsavable[1]), true);
    await mac.fails("policy_denied", "mac_paste", { ...PASTE, force: true });
    // Keys that would go before a paste are held back too.
    const long = { app: "TextEdit", text: `a\n${"b".repeat(1_600)}`, mechanism: "physical", replace: true };
    (await mac.fails("policy_denied", "mac_type", long)).has("not_delivered");
    scene.copy({ [TEXT]: "mine" });
    scene.pasteboard.unreadable = true;
    (await mac.fails("policy_denied", "mac_paste", PASTE)).has("gave none of its content");
    assert.equal(scene.clipboardText, "mine");
  },
);

macTest("no keystroke goes out once the clipboard or the frontmost app has changed", async (mac, scene) => {
  scene.copy(...structuredClone(OWN));
  scene.before.input = () => scene.activate(scene.host);
  (await mac.fails("focus_lost", "mac_paste", PASTE)).has("not_delivered retry=safe");
  assert.deepEqual(scene.pasteboard.items, OWN);

  scene.activate(scene.app("TextEdit"));
  scene.before.input = () => scene.copy({ [TEXT]: "newer" });
  (await mac.fails("not_actionable", "mac_paste", PASTE)).has("not_delivered retry=safe");
  assert.deepEqual([scene.clipboardText, scene.events], ["newer", []]);
});

macTest("nothing is put back over a newer copy, or while the paste may still happen", async (mac, scene) => {
  const editor = scene.app("TextEdit");
  editor.onPaste = (paste) => (paste(), scene.copy({ [TEXT]: "newer" }));
  (await mac.ok("mac_paste", PASTE)).has("something else wrote");
  assert.equal(scene.clipboardText, "newer");

  editor.onPaste = () => editor.hung = true;
  (await mac.fails("timeout", "mac_paste", PASTE)).has("unknown retry=unsafe", "still on the clipboard");
  assert.equal(scene.clipboardText, "pasted");
  scene.clock.skip(61_000);
  assert.equal(scene.clipboardText, "newer");

  editor.hung = false;
  scene.copy(...structuredClone(OWN));
  scene.afterEvent = ({ type }) =>
    type === "flagsChanged" && scene.heldKeys.length && scene.workers.helper.kill();
  (await mac.fails("internal_error", "mac_paste", PASTE)).has("unknown retry=unsafe", "comes back");
  assert.equal(scene.clipboardText, "pasted");
  scene.clock.skip(61_000);
  assert.deepEqual(scene.pasteboard.items, OWN);

  editor.onPaste = (paste) => (paste(), scene.workers.keeper.kill());
  scene.afterEvent = () => {};
  (await mac.ok("mac_paste", PASTE)).has("was lost");
});

macTest("the clipboard reads as text, files or an image, and says when it is remote", async (mac, scene) => {
  scene.copy(...OWN);
  assert.equal((await mac.ok("mac_clipboard_read")).body, "/Users/me/a b.txt");
  assert.equal((await mac.ok("mac_clipboard_read", { format: "text" })).body, "mine");
  (await mac.ok("mac_clipboard_read", { format: "html" })).has("only these types", "public.rtf");
  scene.copy({ [TEXT]: "far", [REMOTE]: "" });
  (await mac.ok("mac_clipboard_read")).has("remote: true", "far");
  scene.copy({
    "public.png": encode({ width: 3_136, height: 8, channels: 1, data: new Uint8Array(3_136 * 8) }),
  });
  assert.equal((await mac.ok("mac_clipboard_read")).has("1568x4 px").images.length, 1);
  scene.copy();
  (await mac.ok("mac_clipboard_read")).has("empty");
});

macTest("a concealed item is pasted unasked only into a secure field", async (mac, scene) => {
  const editor = scene.app("TextEdit");
  scene.copy({ [TEXT]: "hunter2", [CONCEALED]: "" });
  const bar = await mac.ok("mac_ax_state", { app: "TextEdit", surface: "menubar" });
  const refused = async (tool, args) => (await mac.fails("policy_denied", tool, args)).has("reveal a secret");
  await refused("mac_key", { key: "cmd+v" });
  await refused("mac_key", { key: "cmd+alt+shift+v" });
  await refused("mac_menu_command", { command: "Edit > Paste" });
  await refused("mac_click", { element_index: bar.index('menuitem "Paste"') });

  const item = menuItem("Coller", "", undefined, { AXIdentifier: "paste:" });
  popUp(editor.element, [item], { x: 800, y: 300 });
  await refused("mac_click", centreOf(item.frame));
  // The person copies the secret while the click waits.
  const element_index = (await mac.ok("mac_ax_state", { app: "TextEdit" })).index('menuitem "Coller"');
  scene.copy({ [TEXT]: "plain" });
  let looks = 0;
  scene.before.pasteboardTypes = () => ++looks === 2 && scene.copy({ [TEXT]: "hunter2", [CONCEALED]: "" });
  await mac.fails("not_approved", "mac_click", { element_index, mechanism: "physical" });
  item.set("AXSelected", true);
  await refused("mac_key", { key: "Enter" });
  item.parent.remove();
  assert.deepEqual([scene.events, documentOf(scene).text], [[], ""]);

  const form = scene.app("Sign Up");
  form.focus = form.find("password");
  scene.activate(form);
  (await mac.ok("mac_key", { app: "Sign Up", key: "cmd+v" })).lacks("hunter2");
  assert.equal(form.focus.text, "hunter2");

  scene.copy({ [TEXT]: "plain" });
  scene.activate(editor);
  (await mac.ok("mac_key", { app: "TextEdit", key: "cmd+v" })).has("delivered_verified", "plain");
});
