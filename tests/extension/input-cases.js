// The default actions that synthetic input has to supply. They run in Chromium and in WebKit.
import assert from "node:assert/strict";

async function press(noracu, ...keys) {
  for (const key of keys) await noracu.ok("browser_press_key", { key });
}

export const INPUT_CASES = {
  async "a click sends a browser's events in order, with its button, count and modifiers"(
    { noracu, site, open },
  ) {
    await open(`<button onclick="this.append('!')">Target</button><script>
      for (const type of "pointerdown mousedown focusin pointerup mouseup click dblclick contextmenu".split(" "))
        addEventListener(type, (event) => clicks.push(type + (event.shiftKey ? "+" : "")))</script>`);
    await noracu.ok("browser_click", { selector: "button", count: 2, modifiers: ["shift"] });
    assert.equal(
      await site.run("clicks.splice(0).join(' ')"),
      "pointerdown+ mousedown+ focusin pointerup+ mouseup+ click+ pointerdown+ mousedown+ pointerup+ mouseup+ click+ dblclick+",
    );
    await noracu.ok("browser_click", { selector: "button", button: "right" });
    assert.equal(await site.run("clicks.join(' ')"), "pointerdown mousedown contextmenu pointerup mouseup");
  },

  async "Enter announces a change once and submits, and leaving a field blurs it"({ noracu, site, open }) {
    await open(`<form onsubmit="event.preventDefault(); clicks.push('submit')">
      <input id="one" onchange="clicks.push('change')" onblur="clicks.push('blur')"></form><input id="two">`);
    await noracu.ok("browser_fill", { selector: "#one", value: "a", submit: true });
    await press(noracu, "Tab");
    // The fill leaves the field once, to see what it keeps.
    assert.deepEqual(await site.run("clicks.splice(0)"), ["change", "blur", "submit", "blur"]);
    await noracu.ok("browser_fill", {
      fields: [{ selector: "#one", value: "b" }, { selector: "#two", value: "c" }],
    });
    assert.deepEqual(await site.run("clicks"), ["change", "blur"]);
  },

  async "a key activates a control once, even where the page hides the event"({ noracu, site, open }) {
    for (const hiding of ["", "stopPropagation", "stopImmediatePropagation"]) {
      await open(`<form onsubmit="event.preventDefault(); clicks.push('submit')"><input></form>
        <button onclick="clicks.push('button')">Go</button><a href="#" onclick="clicks.push('link')">Link</a><script>
        for (const type of ["keydown", "keypress", "keyup"]) document.addEventListener(type, (event) => event["${hiding}"]?.())</script>`);
      await press(noracu, "Tab", "Enter", "Tab", "Enter", "Space", "Tab", "Enter");
      assert.deepEqual(await site.run("clicks"), ["submit", "button", "button", "link"]);
    }
  },

  async "Tab follows the page's order, past what takes no focus"({ noracu, site, open }) {
    await open(`<input id="a"><input disabled><input hidden><input tabindex="-1"><div inert><input></div>
      <input type="radio" name="r"><input id="b" type="radio" name="r" checked><a id="c" href="#">Link</a><input id="first" tabindex="1">
      <script>addEventListener("focusin", (event) => clicks.push(event.target.id))</script>`);
    await press(noracu, "Tab", "Tab", "Tab", "Tab", "shift+Tab");
    assert.deepEqual(await site.run("clicks"), ["first", "a", "b", "c", "b"]);
  },

  async "keys edit text, work controls and close a dialog, unless the page cancels them"(
    { noracu, site, open },
  ) {
    await open(
      `<input id="text" value="abc" onkeydown="event.key == 'z' && event.preventDefault()"><input type="checkbox" id="box">
      <select id="list"><option>S<option disabled>M<option>L</select><input type="range" id="level" max="9" value="4">
      <button onclick="modal.showModal()">Open</button><dialog id="modal"><button>Inside</button></dialog>`,
    );
    await noracu.ok("browser_click", { selector: "#text" });
    await press(
      noracu,
      "ArrowLeft",
      "Backspace",
      "x",
      "z",
      "Tab",
      "Space",
      "Tab",
      "ArrowDown",
      "Tab",
      "ArrowRight",
      "Tab",
      "Enter",
    );
    assert.deepEqual(await site.run("[text.value, box.checked, list.value, level.value, modal.open]"), [
      "axc",
      true,
      "L",
      "5",
      true,
    ]);
    await press(noracu, "Escape");
    assert.equal(await site.run("modal.open"), false);
  },

  async "a field that tracks its value as React does hears the change"({ noracu, open }) {
    await open(`<input id="field"><p id="out"></p><script>
      const { get, set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value"); let known = "";
      Object.defineProperty(field, "value", { get, set(value) { set.call(this, known = value) } });
      addEventListener("input", () => field.value != known && (out.textContent = "State " + (field.value = field.value)))</script>`);
    (await noracu.ok("browser_fill", { selector: "input", value: "oak" })).has("State oak");
    (await noracu.ok("browser_type", { text: "s" })).has("State oaks");
  },
};
