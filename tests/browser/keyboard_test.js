import assert from "node:assert/strict";
import { browserSuite } from "../support/browser.js";

browserSuite("the keyboard", {
  async "each key has the code and key code of its place"({ noracu, site, open }) {
    await open(
      `<textarea id="box" autofocus onkeydown="clicks.push([event.key, event.code, event.keyCode].join())"></textarea>`,
    );
    await noracu.ok("browser_click", { selector: "textarea" });
    const printable = String.fromCharCode(...Array.from({ length: 95 }, (_, place) => 32 + place));
    await noracu.ok("browser_type", { text: `${printable}é🙂` });
    for (const key of ["shift+a", "shift+1", "F2", "Enter"]) await noracu.ok("browser_press_key", { key });
    assert.equal(await site.run("box.value"), `${printable}é🙂A!\n`);
    const seen = await site.run("clicks");
    for (
      const key of [
        "q,KeyQ,81",
        "%,Digit5,53",
        "?,Slash,191",
        " ,Space,32",
        "Shift,ShiftLeft,16",
        "F2,F2,113",
      ]
    ) {
      assert(seen.includes(key), key);
    }
  },

  async "Command chords move, select, delete and undo"({ noracu, site, open }) {
    await open(`<input id="box" value="one two">`);
    await noracu.ok("browser_click", { selector: "input" });
    const after = async (...keys) => {
      for (const key of keys) await noracu.ok("browser_press_key", { key });
      return site.run("[box.value, box.selectionStart, box.selectionEnd]");
    };
    assert.deepEqual(await after("cmd+left", "cmd+shift+right"), ["one two", 0, 7]);
    assert.deepEqual(await after("right", "cmd+backspace"), ["", 0, 0]);
    assert.equal((await after("cmd+z"))[0], "one two");
    assert.equal((await after("cmd+shift+z"))[0], "");
  },
});
