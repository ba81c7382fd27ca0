import assert from "node:assert/strict";
import { browserSuite, times } from "../support/browser.js";

const FORM = `<form id="form" onsubmit="event.preventDefault(); out.textContent = 'Sent'">
  <p><label>Name <input name="name" value="old"></label></p>
  <p><label>Notes <textarea name="notes">old</textarea></label></p>
  <p><label>Size <select name="size"><option value="s">Small</option><option value="l">Large</option><option disabled>Huge</option></select></label></p>
  <p><label>Tags <select name="tags" multiple><option>red</option><option>green</option><option>blue</option></select></label></p>
  <p><label><input type="checkbox" name="gift"> Gift</label></p>
  <p><label><input type="radio" name="ship" value="air" checked> Air</label><label><input type="radio" name="ship" value="sea"> Sea</label></p>
  <p><label>Day <input type="date" name="day"></label></p>
  <p><label>Volume <input type="range" name="volume" max="10"></label></p>
  <p><label>Count <input type="number" name="count"></label></p>
  <div contenteditable aria-label="Story" id="story"><p>old</p><p>text</p></div><button>Send</button></form><p id="out"></p>`;

browserSuite("filling and typing", {
  async "a blank editor is filled from inside its block, where it watches for text"({ noracu, site, open }) {
    await open(`<div contenteditable aria-label="Note"
      onbeforeinput="clicks.push(getSelection().anchorNode.localName)"><p><span><img alt=""></span></p></div>`);
    await noracu.ok("browser_fill", { label: "Note", value: "Book" });
    assert.deepEqual(await site.run("[...new Set(clicks)]"), ["p"]);
  },

  async "every kind of control is filled and read back in one call"({ noracu, site, open }) {
    const view = await open(FORM);
    const values = {
      'textbox "Name"': "Zoë 山田 🙂",
      'textbox "Notes"': "one\ntwo",
      'combobox "Size"': "large",
      'listbox "Tags"': "red, blue",
      'checkbox "Gift"': true,
      'radio "Sea"': "true",
      'date "Day"': "2027-03-09",
      'slider "Volume"': 7,
      'spinbutton "Count"': 12,
      'textbox "Story"': "new story",
    };
    const fields = Object.entries(values).map(([label, value]) => ({
      element_index: view.index(label),
      value,
    }));
    assert.equal((await noracu.ok("browser_fill", { fields })).status, "delivered_verified retry=safe");
    assert.equal(
      await site.run(`[...new FormData(form).values(), story.innerText.trim()].join("|")`),
      "Zoë 山田 🙂|one\ntwo|l|red|blue|on|sea|2027-03-09|7|12|new story",
    );
    assert.equal((await noracu.ok("browser_fill", { fields })).status, "delivered_verified retry=safe");
    assert.equal(await site.run("form.gift.checked"), true);
  },

  async "an empty value clears, and submit sends the form"({ noracu, site, open }) {
    await open(FORM);
    (await noracu.ok("browser_fill", { selector: "[name=name]", value: "", submit: true })).has(
      "delivered_verified retry=unsafe",
      "Sent",
    );
    assert.equal(await site.run("form.elements.name.value"), "");
  },

  async "a value that does not stay is unverified, and is not submitted"({ noracu, open }) {
    await open(
      `<form onsubmit="event.preventDefault(); out.textContent = 'Sent'"><input id="short" maxlength="3">
      <input id="stubborn" oninput="setTimeout(() => this.value = 'mine', 100)"><input id="phone" oninput="this.value = this.value.replace(/(...)(....)/, '($1) $2')"><button>Go</button></form><p id="out"></p>`,
    );
    (await noracu.ok("browser_fill", { selector: "#stubborn", value: "yours" })).has(
      /^delivered_unverified retry=unsafe/,
      '= "mine"',
    );
    (await noracu.fails("type_not_confirmed", "browser_fill", {
      selector: "#short",
      value: "abcdef",
      submit: true,
    })).lacks("Sent");
    (await noracu.ok("browser_fill", { selector: "#phone", value: "5551234", submit: true })).has(
      "reformatted",
      "(555) 1234",
      "Sent",
    );
  },

  async "a value that cannot fit is refused by its cause"({ noracu, open }) {
    await open(FORM + `<input id="locked" readonly>`);
    (await noracu.fails("invalid_arguments", "browser_fill", { selector: "[name=day]", value: "01/02/2027" }))
      .has("2027-01-31", "not_delivered");
    (await noracu.fails("element_not_found", "browser_fill", { selector: "[name=size]", value: "Medium" }))
      .has("Small", "Large");
    await noracu.fails("not_actionable", "browser_fill", { selector: "[name=size]", value: "Huge" });
    await noracu.fails("invalid_arguments", "browser_fill", { selector: "[name=gift]", value: "maybe" });
    await noracu.fails("invalid_arguments", "browser_fill", { selector: "[name=count]", value: "many" });
    (await noracu.fails("not_actionable", "browser_fill", { selector: "#locked", value: "x" })).has(
      "read-only",
    );
    (await noracu.fails("not_actionable", "browser_click", { selector: "[name=size]" })).has("browser_fill");
    const fields = [{ selector: "[name=name]", value: "Ash" }, { selector: "button", value: "x" }];
    (await noracu.fails("not_actionable", "browser_fill", { fields })).has(
      "fields[1]",
      "delivered_unverified retry=unsafe",
    );
  },

  async "a stale index is named before any field is filled"({ noracu, site, open }) {
    const view = await open(`<input id="town" aria-label="Town"><input id="road" aria-label="Road">`);
    await site.run(`road.ariaLabel = "Price"`);
    const fields = ["Town", "Road"].map((name) => ({
      element_index: view.index(`textbox "${name}"`),
      value: "x",
    }));
    (await noracu.fails("element_no_longer_valid", "browser_fill", { fields })).has(
      "fields[1]",
      "not_delivered",
    );
    assert.equal(await site.run("town.value"), "");
  },

  async "text never lands in a field that took the focus"({ noracu, site, open }) {
    await open(`<input id="wanted" onfocus="Promise.resolve().then(() => thief.focus())"><input id="thief">`);
    const reply = await noracu.call("browser_fill", { selector: "#wanted", value: "private" });
    assert(reply.isError, reply.text);
    reply.has("not_delivered");
    assert.equal(await site.run("thief.value"), "");
  },

  async "Enter is not pressed once the field has given up the focus"({ noracu, site, open }) {
    await open(`<input aria-label="Note" oninput="this.onfocus = () => other.focus(); other.focus()">
      <button id="other" onclick="clicks.push(1)">Delete all</button>`);
    const reply = await noracu.fails("not_actionable", "browser_fill", {
      selector: "input",
      value: "x",
      submit: true,
    });
    reply.has("did not keep the focus");
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "a select with thousands of options stays short, and can be searched and set"({ noracu, open }) {
    const view = await open(
      `<select aria-label="Town">${times(5000, (n) => `<option>Town ${n}</option>`)}</select>`,
    );
    assert(view.text.length < 500);
    (await noracu.ok("browser_find", { text: "Town 4321" })).has('("Town 4321")');
    (await noracu.ok("browser_fill", { element_index: view.index("combobox"), value: "Town 432" })).has(
      /^delivered_verified/,
      '= "Town 432"',
    );
  },

  async "a custom combobox is opened and its option clicked"({ noracu, open }) {
    await open(
      `<div role="combobox" id="box" aria-label="Fruit" tabindex="0" onclick="setTimeout(() => menu.hidden = false, 50)">Apple</div>
      <ul role="listbox" id="menu" hidden onclick="box.textContent = event.target.textContent; this.hidden = true"><li role="option">Apple</li><li role="option">Pear</li></ul>`,
    );
    (await noracu.ok("browser_fill", { selector: "#box", value: "Pear" })).has(
      /^delivered_verified/,
      '= "Pear"',
    );
  },

  async "a choice that is not offered clicks nothing else"({ noracu, site, open }) {
    await open(
      `<div role="combobox" id="box" tabindex="0" onclick="menu.hidden = false">Open</div><ul role="listbox" id="menu" hidden><li role="option">Open</li></ul>
      <span onclick="clicks.push(1)">Archived</span><select><option>Not active</option></select>`,
    );
    await noracu.fails("element_not_found", "browser_fill", { selector: "#box", value: "Archived" });
    await noracu.fails("element_not_found", "browser_fill", { selector: "select", value: "active" });
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "submit presses Enter and no button, and never after a changed sign"({ noracu, site, open }) {
    await open(
      `<form onsubmit="clicks.push(event.submitter.textContent); return false"><button>Discard</button><textarea onkeydown="clicks.push(event.key)"></textarea>
      <input oninput="this.value = this.value.replace('-', '')"><button type="submit">Send</button></form>`,
    );
    await noracu.ok("browser_fill", { selector: "textarea", value: "hi", submit: true });
    await noracu.fails("type_not_confirmed", "browser_fill", {
      selector: "input",
      value: "-50",
      submit: true,
    });
    assert.deepEqual(await site.run("clicks"), ["Enter"]);
  },

  async "a fill fires keyup, and change exactly once"({ noracu, site, open }) {
    await open(
      `<input onkeyup="out.textContent = 'Filter ' + this.value" onchange="clicks.push(this.value)"><p id="out"></p><button>Away</button>`,
    );
    (await noracu.ok("browser_fill", { selector: "input", value: "oak" })).has("Filter oak");
    assert.deepEqual(await site.run("clicks"), ["oak"]);
    await noracu.ok("browser_click", { text: "Away" });
    assert.deepEqual(await site.run("clicks"), ["oak"]);
  },

  async "restyled checkboxes are listed and can be set"({ noracu, open }) {
    const hidings = [
      "opacity:0;position:absolute",
      "position:absolute;left:-9999px",
      "display:none",
      "position:absolute;clip:rect(0,0,0,0);width:1px;height:1px",
    ];
    const view = await open(
      times(
        4,
        (n) =>
          `<p><input type="checkbox" id="c${n}" style="${
            hidings[n - 1]
          }"><label for="c${n}">Choice ${n}</label></p>`,
      ),
    );
    for (const n of [1, 2, 3, 4]) {
      (await noracu.ok("browser_click", { element_index: view.index(`checkbox "Choice ${n}"`) })).has(
        /^delivered_verified/,
        `"Choice ${n}" checked`,
      );
    }
  },

  async "typing sends keys, and follows Tab, Enter and the boxes of a code"({ noracu, site, open }) {
    await open(
      `<form onsubmit="event.preventDefault(); clicks.push('sent')"><input id="first" value="a" onkeydown="clicks.push(event.key)"><input id="second"><button>Go</button></form>
      <div id="boxes">${times(3, () => `<input maxlength="1" oninput="this.nextSibling?.focus()">`)}</div>`,
    );
    await noracu.fails("not_actionable", "browser_type", { text: "lost" });
    (await noracu.ok("browser_click", { selector: "#first" })).has(/^delivered_verified/, "focused");
    await noracu.ok("browser_type", { text: "Bc\tשלום\n" });
    assert.deepEqual(await site.run("[first.value, second.value, ...clicks]"), [
      "aBc",
      "שלום",
      "B",
      "c",
      "Tab",
      "sent",
    ]);
    await noracu.ok("browser_click", { selector: "#boxes input:first-child" });
    await noracu.ok("browser_type", { text: "729" });
    assert.equal(await site.run(`[...boxes.children].map((box) => box.value).join("")`), "729");
  },

  async "a chord has one meaning in every spelling, and leaves no key held"({ noracu, site, open }) {
    await open(
      `<input id="field" value="text" onkeydown="event.key.length == 1 && clicks.push(event.key + event.metaKey)">`,
    );
    await noracu.ok("browser_click", { selector: "input" });
    for (const key of ["cmd+a", "Meta-A", "⌘a"]) await noracu.ok("browser_press_key", { key });
    await noracu.ok("browser_press_key", { key: "shift+b" });
    assert.deepEqual(await site.run("[field.value, ...clicks]"), ["B", "atrue", "atrue", "atrue", "Bfalse"]);
    (await noracu.ok("browser_press_key", { key: "F2" })).has(/^delivered_unverified/);
  },

  async "Tab reports where the focus went"({ noracu, open }) {
    await open(`<button>One</button>`);
    (await noracu.ok("browser_press_key", { key: "tab" })).has(/^delivered_verified/, 'button "One" focused');
  },
});
