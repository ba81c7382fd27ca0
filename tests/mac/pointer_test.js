import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import jpeg from "jpeg-js";
import { centreOf } from "../../lib/desktop/native/geometry.ts";
import { Element } from "../rigs/element.js";
import { macTest } from "../rigs/session.js";
import * as ui from "../rigs/widgets.js";

const presses = (scene) => scene.events.filter(({ type }) => type === "down");

function cover(scene, frame) {
  return scene.addApp({ name: "Cover" }).openWindow("Cover", frame);
}

macTest("a physical click lands on its element, and the pointer is put back", async (mac, scene) => {
  const start = scene.pointer;
  const view = await mac.ok("mac_ax_state", { app: "Sign Up" });
  const click = (label) => mac.ok("mac_click", { element_index: view.index(label), mechanism: "physical" });
  (await click('checkbox "I agree"')).has("delivered_verified", "checked");
  // The button itself does not change, so the effect is reported but not claimed.
  (await click('button "Create"')).has("delivered_unverified", "Welcome");
  assert.deepEqual(scene.pointer, start);

  const rows = await mac.ok("mac_ax_state", { app: "Finder" });
  const element_index = rows.index('row "Report 2.pdf"');
  (await mac.fails("not_actionable", "mac_click", { element_index, count: 2, mechanism: "semantic" })).has(
    "not_delivered",
  );
  (await mac.ok("mac_click", { element_index, count: 2 })).has("Opened Report 2.pdf");
  assert.deepEqual(presses(scene).slice(-2).map(({ clicks }) => clicks), [1, 2]);
});

macTest("a window comes forward before a click, which must then find it again", async (mac, scene) => {
  const editor = scene.app("TextEdit");
  const notes = editor.find("Notes.txt");
  const bold = (await mac.ok("mac_ax_state", { app: "TextEdit", window: "Notes.txt" })).index("checkbox");
  // Some windows rearrange themselves when they become active.
  const { AXRaise } = notes.actions;
  notes.actions.AXRaise = () => (AXRaise(), notes.layOut(640, 100));
  (await mac.ok("mac_click", { element_index: bold, mechanism: "physical" })).has("delivered_verified");
  assert.deepEqual([notes.find("Bold").get("AXValue"), presses(scene).length], [1, 1]);

  const finder = scene.app("Finder");
  scene.before.appAction = () => finder.openWindow("Info", [0, 30, 600, 600]);
  const point = centreOf(finder.find("13 KB").frame);
  (await mac.fails("occluded", "mac_click", { ...point, app: "Finder" })).has("not_delivered");
  assert.equal(presses(scene).length, 1);
});

macTest("a covered element gets no click, even when its own app covers it", async (mac, scene) => {
  const view = await mac.ok("mac_ax_state", { app: "TextEdit", window: "Notes.txt" });
  const physical = (label) => ({ element_index: view.index(label), mechanism: "physical", force: true });
  for (const noHitTest of [false, true]) {
    scene.app("TextEdit").noHitTest = noHitTest;
    (await mac.fails("occluded", "mac_click", physical('button "Share"'))).has("not_delivered retry=safe");
  }
  assert.deepEqual(scene.events, []);
  // Its left edge is in sight, and the window on top there decides when the hit test cannot.
  (await mac.ok("mac_click", physical('checkbox "Bold"'))).has("delivered_verified");
  assert.equal(scene.app("TextEdit").find("Notes.txt").find("Bold").get("AXValue"), 1);
});

macTest(
  "a click for a row avoids the button in its middle, and one under a sibling is refused",
  async (mac, scene) => {
    const done = [];
    const row = new Element("AXRow", { size: [400, 22], onClick: () => done.push("row") }, [
      ui.text("Invoice"),
      ui.button("Delete", () => done.push("delete"), { at: [150, 0], size: [100, 22] }),
    ]);
    const veil = ui.group([], { at: [0, 60], size: [500, 300] });
    scene.addApp({ name: "Bills" }).openWindow("Bills", [100, 100, 500, 400], [
      row,
      ui.button("Pay", () => done.push("pay")),
      veil,
    ]);
    const view = await mac.ok("mac_ax_state", { app: "Bills" });
    await mac.ok("mac_click", { element_index: view.index("row") });
    await mac.fails("occluded", "mac_click", {
      element_index: view.index('button "Pay"'),
      mechanism: "physical",
    });
    scene.app("Bills").noHitTest = true;
    await mac.ok("mac_click", { element_index: view.index("row") });
    assert.deepEqual(done, ["row", "row"]);
  },
);

macTest(
  "the window on top is checked again at the last moment, and once more afterwards",
  async (mac, scene) => {
    const bold = { element_index: (await mac.ok("mac_ax_state")).index("checkbox"), mechanism: "physical" };
    scene.before.input = () => cover(scene, [700, 100, 600, 500]);
    (await mac.fails("occluded", "mac_click", bold)).has("not_delivered retry=safe");
    assert.deepEqual(scene.events, []);

    scene.app("Cover").kill();
    scene.before = {};
    scene.afterEvent = ({ type }) => type === "up" && cover(scene, [700, 100, 600, 500]);
    (await mac.ok("mac_click", bold)).has("delivered_unverified", "checked");
    scene.app("Cover").kill();
    (await mac.fails("occluded", "mac_click", { ...bold, count: 2 })).has("unknown retry=unsafe");
    assert.deepEqual(scene.app("Cover").received, []);
  },
);

macTest("a raw point must be on the named app's window", async (mac, scene) => {
  const row = centreOf(scene.app("Finder").table.children[0].children[2].frame);
  const banner = centreOf(scene.app("Notification Center").shown.children[0].frame);
  const icon = centreOf(scene.app("Dock").find("Finder").frame);
  for (const hitsOverlays of [false, true]) {
    scene.hitsOverlays = hitsOverlays;
    scene.activate(scene.app("TextEdit"));
    const before = presses(scene).length;
    for (
      const [point, owner] of [[row, "Finder"], [banner, "Notification Center"], [icon, "Dock"], [{
        x: 20,
        y: 880,
      }, "Dock"]]
    ) {
      (await mac.fails("occluded", "mac_click", point)).has(`on top: app "${owner}"`, "not_delivered");
    }
    await mac.fails("occluded", "mac_click", { x: 5_000, y: 0, force: true });
    await mac.fails("occluded", "mac_click", { x: 200, y: 10, app: "Finder" });
    assert.equal(presses(scene).length, before);
    // The menu bar is the frontmost app's.
    await mac.ok("mac_click", { x: 200, y: 10 });
    await mac.ok("mac_click", { ...icon, app: "Dock" });
    assert.equal(scene.frontmost.name, "Finder");
  }
  scene.activate(scene.app("TextEdit"));
  (await mac.ok("mac_click", { ...row, force: true })).has('row "Report 2.pdf" selected');

  // An overlay whose banners cannot be read counts everywhere.
  scene.app("Notification Center").hung = true;
  (await mac.fails("occluded", "mac_click", { ...row, app: "Finder" })).has("Notification Center");
});

macTest("a drag needs both ends in sight, and one that fails leaves nothing held", async (mac, scene) => {
  const view = await mac.ok("mac_ax_state", { app: "Finder" });
  const drag = {
    from_index: view.index('row "Report 1.pdf"'),
    to_index: view.index('row "Report 12.pdf"'),
    hold_ms: 0,
  };
  cover(scene, [0, 400, 690, 200]);
  await mac.fails("occluded", "mac_drag", drag);
  scene.app("Cover").kill();
  scene.before.input = () => cover(scene, [0, 400, 690, 200]);
  (await mac.fails("occluded", "mac_drag", drag)).has("not_delivered");
  assert.deepEqual(scene.events, []);
  scene.app("Cover").kill();
  scene.before = {};

  scene.afterEvent = ({ type }) => type === "drag" && scene.workers.helper.kill();
  (await mac.fails("internal_error", "mac_drag", drag)).has("unknown retry=unsafe");
  assert.deepEqual([scene.heldButton, scene.app("Finder").said], [undefined, undefined]);
  scene.afterEvent = undefined;
  (await mac.ok("mac_drag", drag)).has("delivered_verified", "Moved Report 1.pdf to Report 12.pdf");
}, { NORACU_USER_IDLE_S: "0" });

macTest("a point read off a screenshot lands there, at any scale and origin", async (mac, scene) => {
  const form = scene.app("Sign Up").mainWindow;
  const box = form.find("Newsletter");
  const shoot = async (args, origin, size) => {
    const reply = await mac.ok("mac_screenshot", args);
    const { width, height } = jpeg.decode(Buffer.from(reply.images[0].data, "base64"));
    assert.deepEqual([width, height], size);
    const scale = Number(/([\d.]+) px a point/.exec(reply.text)[1]);
    const { x, y } = centreOf(box.frame);
    return { x: (x - origin.x) * scale, y: (y - origin.y) * scale, app: "Sign Up" };
  };
  await mac.ok("mac_click", await shoot({ display: 2 }, { x: -1920, y: -180 }, [1568, 882]));
  assert.equal(box.get("AXValue"), 1);

  const pixel = await shoot({ window_id: form.windowId }, form.frame, [520, 640]);
  form.layOut(300, 100);
  (await mac.ok("mac_click", pixel)).has("delivered_verified");
  assert.equal(box.get("AXValue"), 0);
  await mac.fails("invalid_arguments", "mac_click", { x: 600, y: 10 });
  // On the Retina display, a region keeps every pixel.
  await mac.ok("mac_click", await shoot({ region: [0, 150, 200, 100] }, { x: 300, y: 250 }, [400, 200]));
  assert.equal(box.get("AXValue"), 1);

  await mac.ok("mac_screenshot", { window_id: form.windowId });
  form.size = [300, 300];
  await mac.fails("element_no_longer_valid", "mac_click", pixel);
  await mac.fails("element_not_found", "mac_screenshot", { window_id: 9 });
  await mac.fails("invalid_arguments", "mac_screenshot", { display: 3 });
});

macTest("text from OCR is clicked by index, after it is read again", async (mac, scene) => {
  const arcade = scene.app("Arcade");
  (await mac.ok("mac_ax_state", { app: "Arcade" })).has("try mac_screenshot with ocr");
  const read = await mac.ok("mac_screenshot", { window_id: arcade.mainWindow.windowId, ocr: true });
  const start = { element_index: read.index('text "Start game"') };
  cover(scene, [40, 600, 400, 200]);
  await mac.fails("occluded", "mac_click", { ...start, force: true });
  scene.app("Cover").kill();
  await mac.fails("not_actionable", "mac_type", { ...start, text: "x" });
  (await mac.ok("mac_click", start)).has('text "Level one"');

  arcade.labels[1].painted = "Erase save";
  (await mac.fails("element_no_longer_valid", "mac_click", start)).has("Erase save", "not_delivered");
  assert.equal(presses(scene).length, 1);
});
