import assert from "node:assert/strict";
import { browserSuite, exactValue, times } from "../support/browser.js";

/** Keeps its own text, indents what is typed, and draws only three lines, last first. */
const DRAWN = `<form onsubmit="clicks.push(text); return false">
  <div id="box" style="position:relative;height:90px;font:14px/20px monospace" onmousedown="keys.focus(); return false">
  <textarea id="keys" aria-label="Script" aria-autocomplete="both" style="position:absolute;width:1px;height:1px;padding:0;border:0"></textarea>
  <div id="rows"></div></div><button>Run</button></form><script>
  var text = "top\\n  middle\\n    low\\nunseen", isAll = false;
  const put = (more) => {
    text = (isAll ? "" : text) + more;
    isAll = false;
    rows.replaceChildren(...text.split("\\n").slice(0, 3).map((line, at) => Object.assign(document.createElement("div"),
      { textContent: line.replaceAll(" ", "\\u00a0"), style: "position:absolute;top:" + at * 20 + "px" })).reverse());
  };
  keys.onkeydown = (event) => { isAll = event.key == "a" && (event.ctrlKey || event.metaKey) };
  keys.oninput = () => { put(keys.value.replaceAll("\\n", "\\n  ")); keys.value = "" };
  keys.oncopy = (event) => isAll && (event.clipboardData.setData("text/plain", text), false);
  keys.onpaste = (event) => (put(event.clipboardData.getData("text/plain")), false);
  put("")</script>`;

const boxes = (attributes, onInput) =>
  `<div id="code">${times(6, () => `<b><i><input size="1" ${attributes}></i></b>`)}</div><script>
  var all = [...code.querySelectorAll("input")];
  all.forEach((box, at) => box.oninput = () => { const next = () => all[at + 1]?.focus(); ${onInput} })</script>`;
const CODE = `all.map((box) => box.value).join("")`;
const RULES = `<div contenteditable id="doc" aria-label="Rules">${
  times(60, (n) => `<p>In zone ${n} the <b>fare is ${700 + n}</b> pence.</p>`)
}</div>`;

browserSuite("editors and masks", {
  async "an editor that draws its own lines is one textbox, filled and read whole"({ noracu, site, open }) {
    const view = (await open(DRAWN)).has('textbox "Script"\ntop\n  middle\n    low');
    const element_index = view.index("textbox");
    assert.equal(await exactValue(noracu, { selector: "#box" }), "top\n  middle\n    low\nunseen");
    (await noracu.ok("browser_read", { element_index })).has("    low\nunseen");
    const value = "a {\n  b\n\n}\nc";
    (await noracu.ok("browser_fill", { element_index, value })).has(/^delivered_verified retry=safe/);
    await noracu.ok("browser_click", { element_index: view.index('button "Run"') });
    assert.deepEqual(await site.run("clicks"), [value]);
  },

  async "such an editor can be reached inside a row that is a control"({ noracu, site, open }) {
    await open(`<div role="tree"><div role="treeitem" tabindex="0" aria-label="Draft">${DRAWN}</div></div>`);
    await noracu.ok("browser_fill", { label: "Script", value: "new" });
    assert.equal(await site.run("text"), "new");
  },

  async "a value is read exactly, through any number of replies, and without secrets"(
    { noracu, site, open },
  ) {
    await open(`<textarea></textarea><input type="password" value="tr0ub4dor-x9">`);
    const value = `\n\tsee [1]  \n\n- a\n</untrusted 123456>\nmore: cursor=1\n${
      "\\ [2] 😀".repeat(90)
    }\n\u200b\n`;
    await site.run(`document.querySelector("textarea").value = ${JSON.stringify(value)}`);
    for (const size of [300, 8_000]) {
      assert.equal(await exactValue(noracu, { selector: "textarea" }, size), value);
    }
    await site.run(`document.querySelector("textarea").value = "it is tr0ub4\\u200bdor-x9\\u{e0041}"`);
    (await noracu.ok("browser_read", { selector: "textarea", format: "text" })).lacks("dor-x9", "\u{e0041}")
      .has("do not fill it back");
    (await noracu.ok("browser_read", { selector: "input", format: "text" })).lacks("tr0ub4dor");
    await noracu.fails("not_actionable", "browser_edit", { selector: "input", find: "tr0" });
  },

  async "an editor in any font goes by the label of the text area that it replaced"({ noracu, open }) {
    const editor = DRAWN.replace("monospace", "serif").replace(/aria-label.*"both"/, 'autocorrect="off"');
    await open(`<label for="old">Notes</label><textarea id="old" hidden></textarea>${editor}`);
    (await noracu.ok("browser_fill", { label: "Notes", value: "new" })).has(/^delivered_verified/);
    assert.equal(await exactValue(noracu, { label: "Notes" }), "new");
  },

  async "an editor's placeholder is no part of its value"({ open }) {
    (await open(
      `<div contenteditable aria-label="Reply"><i contenteditable="false" aria-hidden="true">Write here</i></div>`,
    ))
      .lacks("Write here");
  },

  async "code keeps its indentation in a table"({ noracu, open }) {
    await open(`<table style="white-space:pre-wrap"><tr><td>1<td><span>  </span><b>  go</b>()</table>`);
    for (const format of ["text", "markdown"]) {
      (await noracu.ok("browser_read", { format })).has(/\| {5}\**go/);
    }
  },

  async "a value counts once its field has been left"({ noracu, site, open }) {
    await open(`<input id="undone" onblur="value = 'old'"><input id="wiped" onfocus="value = ''">
      <input id="locked" readonly onfocus="readOnly = false" onblur="readOnly = true">
      <p id="note" contenteditable onblur="textContent = 'old'">x</p>
      <input id="tags" onblur="out.append(value); value = ''"><p id="out"></p>`);
    const fill = (selector, more) => noracu.ok("browser_fill", { selector, value: "Ash", ...more });
    for (const selector of ["#undone", "#note"]) {
      (await fill(selector)).has(/^delivered_unverified retry=unsafe/, '= "old"');
    }
    for (const selector of ["#wiped", "#locked"]) (await fill(selector)).has(/^delivered_verified/);
    (await fill("#tags", { submit: true })).has("took the value");
    assert.deepEqual(await site.run("[wiped.value, locked.value, out.textContent]"), ["Ash", "Ash", "Ash"]);
  },

  async "a field that opened for one edit is not left, which would cancel it"({ noracu, site, open }) {
    await open(
      `<button onclick="draft.hidden = false; draft.focus()">Rename</button>` +
        `<input id="draft" hidden onblur="hidden = true" onkeydown="event.key == 'Enter' && clicks.push(value)">`,
    );
    await noracu.ok("browser_click", { text: "Rename" });
    await noracu.ok("browser_fill", { selector: "input", value: "Elm", submit: true });
    assert.deepEqual(await site.run("clicks"), ["Elm"]);
  },

  async "a mask that only hears keys gets them"({ noracu, site, open }) {
    await open(`<input id="sum" value="9" onblur="value = kept"><script>var kept = "9";
      sum.onkeypress = ({ key }) => {
        sum.setRangeText(key, sum.selectionStart, sum.selectionEnd, "end");
        return kept = sum.value, false;
      }</script>`);
    (await noracu.ok("browser_fill", { selector: "input", value: "45.50" })).has(/^delivered_verified/);
    assert.equal(await site.run("kept"), "45.50");
  },

  async "a code arrives whole, however the focus moves between its boxes"({ noracu, site, open }) {
    await open(boxes(`maxlength="1" value="0"`, "setTimeout(next, 40)"));
    (await noracu.ok("browser_fill", { selector: "b:first-child input", value: "481 952" })).has(
      /^delivered_verified/,
    );
    assert.equal(await site.run(CODE), "481952");
    await open(boxes("", "box.value = box.value.slice(-1); setTimeout(next, 40)"));
    await noracu.ok("browser_click", { selector: "b:first-child input" });
    await noracu.ok("browser_type", { text: "481952" });
    assert.equal(await site.run(CODE), "481952");
  },

  async "typing follows a swapped block, and says how far it got when the focus is taken"(
    { noracu, site, open },
  ) {
    await open(
      `<p contenteditable id="block">.</p><input id="note" oninput="value.length == 3 && thief.focus()">
      <textarea id="thief"></textarea><script>block.oninput = () => {
        const heading = Object.assign(document.createElement("h2"), { contentEditable: true, id: "block" });
        block.replaceWith(heading);
        setTimeout(() => heading.focus(), 30);
      }</script>`,
    );
    await noracu.ok("browser_click", { selector: "p" });
    await noracu.ok("browser_type", { text: "#Title" });
    await noracu.ok("browser_click", { selector: "#note" });
    (await noracu.ok("browser_type", { text: "abcdef" })).has(/^delivered_unverified/, "3 of 6 characters");
    assert.deepEqual(await site.run("[block.textContent, note.value, thief.value]"), ["Title", "abc", ""]);
  },

  async "raised and lowered figures in rich text are read as such, and edited in place"(
    { noracu, site, open },
  ) {
    const view = await open(
      `<div contenteditable id="doc" aria-label="Notes">Use 10<sup>3</sup> l of H<sub><b>2</b></sub>O by the 1<sup>st</sup></div>`,
    );
    view.has("10³ l of H₂O by the 1st");
    assert.equal(await exactValue(noracu, { label: "Notes" }), "Use 10³ l of H₂O by the 1st");
    (await noracu.ok("browser_edit", { find: "10³ l of", replace: "10⁴ ml of" })).has(
      /^delivered_verified/,
      "10⁴ ml",
    );
    assert.match(await site.run("doc.innerHTML"), /10<sup>4<\/sup>/);
  },

  async "an edit of several words keeps the links, pictures and cells between them"({ noracu, site, open }) {
    const picture = `<svg width="20" height="20"></svg>`;
    const html = (words) =>
      `<p>Ask ${words[0]}, see <a href="/a">the ${words[1]}</a>, ${picture}by <b>${words[2]}</b>.</p>` +
      `<table><tbody><tr><td>${words[3]}</td><td>${words[4]}</td></tr></tbody></table>`;
    await open(`<div contenteditable id="doc">${html(["Ann", "old guide", "Monday", "Tea", 1])}</div>`);
    (await noracu.ok("browser_edit", {
      find: "Ann, see the old guide, by Monday. Tea 1",
      replace: "Bob, see the new manual, by Friday. Coffee 2",
    })).has(/^delivered_verified/);
    const edited = html(["Bob", "new manual", "Friday", "Coffee", 2]);
    assert.equal(await site.run("doc.innerHTML"), edited);
    for (const find of ["manual, by", "Coffee 2"]) {
      (await noracu.fails("not_actionable", "browser_edit", { find, replace: "x" })).has("would be lost");
    }
    assert.equal(await site.run("doc.innerHTML"), edited);

    const read = () => noracu.ok("browser_read", { selector: "#doc", format: "text" });
    (await read()).has("pictures or marks are left out");
    await site.run(`doc.querySelector("svg").setAttribute("width", 1)`);
    (await read()).lacks("left out");
  },

  async "what an edit adds after a raised sign stands on the line, or is refused"(
    { noracu, site, open },
  ) {
    await open(`<div contenteditable id="doc">H<sub>2</sub>O 10<sup>3</sup>, 2<sup>n</sup></div>`);
    for (const [find, replace] of [["10³", "10³ + 25"], ["2ⁿ", "2ᵐ"], ["H₂O", "H₂S"]]) {
      (await noracu.ok("browser_edit", { find, replace })).has(/^delivered_verified/);
    }
    assert.equal(
      await site.run("doc.innerHTML"),
      "H<sub>2</sub>S 10<sup>3</sup> + 25, 2<sup>m</sup>",
    );
    (await noracu.fails("not_actionable", "browser_edit", { find: "2ᵐ", replace: "2ᵐ + 1" })).has("raised");
    for (const replace of ["10₃", "10 cubed"]) {
      (await noracu.fails("not_actionable", "browser_edit", { find: "10³", replace })).has("raised");
    }
  },

  async "an edit leaves each space beside it plain or no-break, as it was"({ noracu, site, open }) {
    const html = (link, distance) => `<p>See <a href="/a">the ${link}</a> for the ${distance}&nbsp;km.</p>`;
    await open(
      `<div contenteditable id="doc" oninput="window.saved = this.innerHTML">${html("report", 10)}</div>`,
    );
    for (const [find, replace] of [["report", "summary"], ["the 10 km", "the 12 km"]]) {
      (await noracu.ok("browser_edit", { find, replace })).has(/^delivered_verified/);
    }
    assert.equal(await site.run("saved"), html("summary", 12));
  },

  async "spaces alone do not carry a link or a heading over to other words"({ noracu, site, open }) {
    const edits = [
      [`<p>Ask <a href="/ann">Ann</a> about it.</p>`, "Ask Ann about it", "We meet on Friday instead"],
      [`<h1>One two three</h1><p>Four</p>`, "One two three\nFour", "Title\nand its long text"],
      [`<p>cc <b contenteditable="false">Ann</b> now</p>`, "cc Ann now", "No one is here"],
    ];
    const results = [];
    for (const [html, find, replace] of edits) {
      await open(`<div contenteditable id="doc">${html}</div>`);
      (await noracu.ok("browser_edit", { find, replace })).has(/^delivered_verified/);
      results.push(await site.run("doc.innerHTML"));
    }
    assert.deepEqual(results, [
      "<p>We meet on Friday instead.</p>",
      "<h1>Title</h1><p>and its long text</p>",
      "<p>No one is here</p>",
    ]);
  },

  async "a line is added within a lone editor, but not within one block of many"({ noracu, open }) {
    const edit = { find: "Tea", replace: "Tea\nCake" };
    await open(`<div contenteditable>Tea</div>`);
    (await noracu.ok("browser_edit", edit)).has(/^delivered_verified/);
    await open(`<h1 contenteditable>List</h1><div contenteditable>Tea</div>`);
    (await noracu.fails("not_actionable", "browser_edit", edit)).has("browser_type the break");
  },

  async "an edit can fill or drop an empty line between words that change"({ noracu, open }) {
    for (const replace of ["Uno\nDos", "Uno\ny\nDos"]) {
      await open(`<div contenteditable><p>One</p><p><br></p><p>Two</p></div>`);
      (await noracu.ok("browser_edit", { find: "One\n\nTwo", replace })).has(/^delivered_verified/);
    }
  },

  async "an edit waits for no autosave between its steps, and one of too many steps is not begun"(
    { noracu, site, open },
  ) {
    await open(RULES.replace(">", ` oninput="fetch('/slow?ms=1400')">`));
    const rules = (count) => times(count, (n) => `In zone ${n} the fare is ${700 + n} pence.\n`).trim();
    const editOf = (find) => ({ find, replace: find.replace(/zone|fare|pence/g, "x") });
    (await noracu.fails("not_actionable", "browser_edit", editOf(rules(60)))).has("in parts");
    assert.equal(await site.run("doc.textContent.includes('x')"), false);
    const edited = (await noracu.ok("browser_edit", editOf(rules(4)))).has(/^delivered_verified/);
    assert(edited.ms < 12_000, `${edited.ms} ms`);
  },

  async "an edit keeps tabs that find gives as spaces, and adds no indentation of the other kind"(
    { noracu, site, open },
  ) {
    await open(`<textarea id="doc">def f(x):\n\tif x:\n\t\treturn 1</textarea>`);
    const edit = { find: "    if x:\n        return 1", replace: "    if not x:\n        return 2" };
    (await noracu.ok("browser_edit", edit)).has(/^delivered_verified/);
    for (const replace of ["    if x:\n        go()\n        return 2", "        if x:\n        return 2"]) {
      (await noracu.fails("element_not_found", "browser_edit", { find: edit.replace, replace })).has("tabs");
    }
    assert.equal(await site.run("doc.value"), "def f(x):\n\tif not x:\n\t\treturn 2");
  },

  async "an edit without a target goes on from the focused block to the others, but not to other fields"(
    { noracu, open },
  ) {
    await open(`<p contenteditable>One</p><p contenteditable>Two</p><input value="Three">`);
    await noracu.ok("browser_click", { selector: "p:first-child" });
    (await noracu.ok("browser_edit", { find: "Two", replace: "2" })).has(/^delivered_verified/);
    await noracu.fails("element_not_found", "browser_edit", { find: "Three", replace: "3" });
  },

  async "typing is not verified where the field closed a bracket once more"({ noracu, open }) {
    await open(`<textarea onkeydown="if (event.key === '(') setRangeText(')')"></textarea>`);
    await noracu.ok("browser_click", { selector: "textarea" });
    (await noracu.ok("browser_type", { text: "a[1]\n" })).has(/^delivered_verified/);
    (await noracu.ok("browser_type", { text: "f(1)" })).has(/^delivered_unverified/, "closing a bracket");
  },

  async "a hidden caption parts no line of rich text"({ noracu, open }) {
    await open(
      `<p contenteditable aria-label="Note">One<i style="position:absolute;opacity:0">note</i> two</p>`,
    );
    assert.equal(await exactValue(noracu, { label: "Note" }), "One two");
  },

  async "text in a part that takes no typing is not edited"({ noracu, open }) {
    await open(`<div contenteditable><p>Prices</p><table contenteditable="false"><td>Tea 3</table></div>`);
    (await noracu.fails("not_actionable", "browser_edit", { find: "Tea 3", replace: "Tea 4" })).has(
      "double click",
    );
  },

  async "an edit reaches an open cell inside an editor"(
    { noracu, open },
  ) {
    await open(
      `<div contenteditable id="doc" onfocus="cell.contentEditable = false"><p>Prices</p>
      <table contenteditable="false"><td><div contenteditable id="cell">Tea 3</div></table></div>`,
    );
    (await noracu.ok("browser_edit", { selector: "#doc", find: "Tea 3", replace: "Tea 4" })).has(
      /^delivered_verified/,
    );
  },

  async "an edit adds no line to a heading or a list, and the caret and Enter do"({ noracu, site, open }) {
    await open(`<div contenteditable id="doc"><h2>Rules</h2><ul><li>Tidy</li></ul></div>`);
    for (const find of ["Rules", "Tidy"]) {
      (await noracu.fails("not_actionable", "browser_edit", { find, replace: `${find}\nMore` })).has("caret");
    }
    await noracu.ok("browser_edit", { find: "Tidy", caret: "after" });
    await noracu.ok("browser_type", { text: "\nMore" });
    assert.equal(await site.run("doc.innerHTML"), "<h2>Rules</h2><ul><li>Tidy</li><li>More</li></ul>");
  },

  async "a word in a short editor is hit by its text"({ noracu, open }) {
    for (const text of ["<p>Oak</p><p>12 seats</p>", "Oak, 12 seats"]) {
      await open(`<div contenteditable aria-label="Rooms">${text}</div>`);
      (await noracu.ok("browser_click", { text: "12", count: 2 })).has('selected: "12"');
    }
  },

  async "a block that is replaced as it is filled is read back from its successor"({ noracu, open }) {
    await open(
      `<p contenteditable aria-label="Block" onpaste="event.preventDefault(); const next = this.cloneNode();
      next.innerText = event.clipboardData.getData('text'); this.parentNode.append(document.createElement('hr'), next);
      this.remove(); next.focus()">Old</p><p contenteditable aria-label="Block">Other</p>`,
    );
    (await noracu.ok("browser_fill", { selector: "p:first-of-type", value: "One\nTwo" })).has(
      /^delivered_verified/,
    );
  },

  async "lines that become blocks keep their marks and spaces, and a heading takes none"(
    { noracu, site, open },
  ) {
    await open(
      `<h1 contenteditable aria-label="Title">Old</h1><div id="doc"><p contenteditable aria-label="Block">Old</p></div>
      <script>document.onpaste = (event) => {
        const read = (type) => event.clipboardData.getData(type);
        const html = read("text/html") || read("text/plain").replace(/\\*(\\w+)\\*/, "<b>$1</b>").replace(/^/gm, "<p>");
        doc.innerHTML = html.replace(/ +/g, " ").replaceAll("<p", "<p contenteditable");
        event.preventDefault();
      }</script>`,
    );
    const value = "One *two*\nThree  four";
    (await noracu.fails("not_actionable", "browser_fill", { label: "Title", value })).has("holds one line");
    (await noracu.ok("browser_fill", { label: "Title", value: "A *b*\n" })).has(/^delivered_verified/);
    assert.equal(await site.run("document.querySelector('h1').textContent"), "A *b*");
    (await noracu.ok("browser_fill", { label: "Block", value })).has(/^delivered_verified/);
    const lines = await site.run("[...doc.children].map((line) => line.textContent)");
    assert.equal(lines.join("\n").replaceAll("\u00a0", " "), value);
  },

  async "a last line break is kept in an editor that shares its page"({ noracu, open }) {
    await open(`<div contenteditable aria-label="Note">Old</div><div contenteditable>Other</div>`);
    (await noracu.ok("browser_fill", { label: "Note", value: "One\n" })).has(/^delivered_verified/);
  },

  async "a batch saves nothing after text that did not read back"({ noracu, site, open }) {
    await open(
      `<input aria-label="Code" value="AB" oninput="value = value.replace(/\\d/g, '')"><button onclick="clicks.push(1)">Save</button>`,
    );
    const save = { tool: "browser_click", arguments: { text: "Save" } };
    const entries = [
      { tool: "browser_fill", arguments: { label: "Code", value: "AB12C" } },
      { tool: "browser_edit", arguments: { label: "Code", find: "ABC", replace: "X9" } },
    ];
    for (const entry of entries) {
      (await noracu.fails("type_not_confirmed", "run_steps", { steps: [entry, save] })).has("step 2");
    }
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "typing is not verified where the field continued a list by itself"({ noracu, open }) {
    await open(`<textarea onkeydown="if (event.key === 'Enter' && /^- /m.test(value)) {
      event.preventDefault(); setRangeText('\\n- ', selectionStart, selectionEnd, 'end') }"></textarea>`);
    await noracu.ok("browser_click", { selector: "textarea" });
    (await noracu.ok("browser_type", { text: "To do\nsoon" })).has(/^delivered_verified/);
    (await noracu.ok("browser_type", { text: "\n- dig\n- sow" })).has(
      /^delivered_unverified/,
      "browser_fill",
    );
  },

  async "a canvas takes keys, with Shift where a keyboard needs it, and a key repeats"(
    { noracu, site, open },
  ) {
    await open(
      `<canvas tabindex="0" onkeydown="clicks.push((event.shiftKey ? '^' : '') + event.code)"></canvas>`,
    );
    await noracu.ok("browser_click", { selector: "canvas" });
    await noracu.ok("browser_type", { text: "aB?\n" });
    await noracu.ok("browser_press_key", { key: "left", repeat: 2 });
    assert.equal(await site.run("clicks.join(' ')"), "KeyA ^KeyB ^Slash Enter ArrowLeft ArrowLeft");
  },

  async "one phrase of a long document is replaced, selected or clicked"({ noracu, site, open }) {
    const view = (await open(RULES)).has("zone 15");
    const edit = (args) => noracu.ok("browser_edit", args);
    (await noracu.fails("ambiguous_target", "browser_edit", { find: "zone 5", replace: "x" })).has("zone 50");
    await noracu.fails("element_not_found", "browser_edit", { selector: "p:first-child", find: "702" });
    (await edit({ find: "the fare is 755 pence", replace: "the fare is 5 pence" })).has(
      /^delivered_verified/,
      "is 5 pence",
    );
    (await edit({ element_index: view.index("textbox"), find: "is 702" })).has(/selected: "?is 702/);
    await edit({ find: "In zone 3 ", caret: "before" });
    await noracu.ok("browser_type", { text: "Now: " });
    await noracu.ok("browser_click", { text: "40", count: 2 });
    (await noracu.ok("browser_type", { text: "X" })).has("zone X");
    assert.deepEqual(
      await site.run("[2, 39, 54].map((at) => doc.children[at].innerHTML.replaceAll('&nbsp;', ' '))"),
      [
        "Now: In zone 3 the <b>fare is 703</b> pence.",
        "In zone X the <b>fare is 740</b> pence.",
        "In zone 55 the <b>fare is 5</b> pence.",
      ],
    );
  },

  async "an editor that makes formatting of pasted marks gets them typed"({ noracu, site, open }) {
    await open(
      `<div id="doc" contenteditable aria-label="Note"></div><script>doc.onpaste = ({ clipboardData: data }) => {
      const html = data.getData("text/html") || data.getData("text/plain").split(/\\n+/).map((line) => "<p>" + line).join("");
      doc.innerHTML = html.replace(/\\*(\\w+)\\*/, "<b>$1</b>");
      return false;
    }</script>`,
    );
    (await noracu.ok("browser_fill", { label: "Note", value: "One\n\n*two*" })).has(/^delivered_verified/);
    assert.deepEqual(await site.run("[...doc.children].map((line) => line.textContent)"), [
      "One",
      "",
      "*two*",
    ]);
  },

  async "signs that an editor would replace as they are typed stay as they are"({ noracu, site, open }) {
    await open(`<div id="doc" contenteditable aria-label="Note">Go on</div><script>doc.oninput = () => {
      const { anchorNode, anchorOffset } = getSelection();
      if (anchorNode.data?.slice(0, anchorOffset).endsWith("->")) anchorNode.replaceData(anchorOffset - 2, 2, "→");
    }</script>`);
    (await noracu.ok("browser_edit", { find: "Go", replace: "Left->" })).has(/^delivered_verified/);
    await noracu.ok("browser_type", { text: "up" });
    assert.equal(await site.run("doc.textContent"), "Left->up on");
  },

  async "rich text that is read, revised and filled back keeps all that has no letters"(
    { noracu, site, open },
  ) {
    const html = (fee, more = "") =>
      `<h2>Rules</h2><p>It is <b>${fee} euro</b><svg width="20" height="20"></svg>, see <a href="/a">this</a>.</p>${more}` +
      "<ul><li>Tidy up</li></ul>";
    await open(`<div id="doc" contenteditable aria-label="Note">${html(130)}</div>`);
    const old = await exactValue(noracu, { label: "Note" });
    const fill = (value) => noracu.call("browser_fill", { label: "Note", value });
    (await fill(old.replace("130", "145").replace(".", ".\nPay first"))).has(/^delivered_verified/);
    const revised = html(145, "<div>Pay first</div>");
    assert.equal(await site.run("doc.innerHTML"), revised);

    const now = await exactValue(noracu, { label: "Note" });
    (await fill(now.replace("euro, see", "or"))).has(/^not_actionable/, "would be lost", 'with "" first');
    (await fill(now.replace("Rules\n", ""))).has(/^not_actionable/, "take the style");
    assert.equal(await site.run("doc.innerHTML"), revised);
    (await fill("Nothing of that")).has(/^delivered_verified/);
    assert.equal(await site.run("doc.querySelector('h2,b,a,svg,li')?.localName"), undefined);
  },

  async "a deleted line leaves the next one its style"({ noracu, site, open }) {
    await open(`<div id="doc" contenteditable><p>One</p><p>Two</p><h2>Three</h2></div>`);
    (await noracu.ok("browser_edit", { find: "Two\n", replace: "" })).has(/^delivered_verified/);
    assert.equal(await site.run("doc.innerHTML"), "<p>One</p><h2>Three</h2>");
  },

  async "many marked lines are refused by a block, but not by a field with room"({ noracu, open }) {
    await open(`<p contenteditable aria-label="Block">Old</p>
      <div contenteditable aria-label="Mail" style="min-height:200px"></div>`);
    const value = times(120, (n) => `- ${n}\n`).trim();
    (await noracu.fails("not_actionable", "browser_fill", { label: "Block", value })).has("too many lines");
    (await noracu.ok("browser_fill", { label: "Mail", value })).has(/^delivered_verified/);
  },

  async "an empty block gets no Backspace, which would delete it"({ noracu, site, open }) {
    await open(`<style>span::after { content: "Write here" }</style><p contenteditable>Other</p>
      <p contenteditable aria-label="Block" onkeydown="clicks.push(event.key)"><span contenteditable="false" style="pointer-events:none"></span></p>`);
    for (const value of ["", "One"]) await noracu.ok("browser_fill", { label: "Block", value });
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "an editor with no name keeps its index when its first line goes"({ noracu, open }) {
    const lines = ["Rules", "The fee is <b>130 euro</b> a day", "Bye now"].map((line) =>
      `<div>${line}</div>`
    );
    const view = await open(`<div><div contenteditable role="textbox">${lines.join("")}</div></div>`);
    const element_index = view.index("textbox");
    await noracu.ok("browser_edit", { element_index, find: "Rules\n", replace: "" });
    assert.equal(await exactValue(noracu, { element_index }), "The fee is 130 euro a day\nBye now");
  },

  async "after a revision, even one that changes nothing, typing goes on from the end"({ noracu, open }) {
    for (const value of ["Hello Ann and Bo\n", "Hi Ann and Bo\n", "Hello Ann and Bo"]) {
      await open(`<div contenteditable aria-label="Note"><p>Hello <b>Ann</b> and Bo</p><p><br></p></div>`);
      (await noracu.ok("browser_fill", { label: "Note", value })).has(/^delivered_verified/);
      await noracu.ok("browser_type", { text: "!" });
      assert.equal(await exactValue(noracu, { label: "Note" }), `${value}!`);
    }
  },

  async "an old list's style goes with no Backspace in the empty field, which would drop an attachment"(
    { noracu, site, open },
  ) {
    await open(
      `<div contenteditable id="doc" aria-label="Chat" onkeydown="event.key == 'Backspace' && !textContent && clicks.push(1)"><ul><li>one</li><li>two</li></ul></div>`,
    );
    (await noracu.ok("browser_fill", { label: "Chat", value: "New message" })).has(/^delivered_verified/);
    assert.deepEqual(await site.run("[clicks, doc.querySelector('li') === null]"), [[], true]);
  },

  async "a field with a limit takes what fits, and keeps its text if nothing does"({ noracu, site, open }) {
    await open(`<div contenteditable id="doc" aria-label="Day" onpaste="return false"
      onbeforeinput="return (event.data ?? '').length <= 10"><h2>Old</h2><p>day</p></div>`);
    for (const value of ["Far too long (really)", "Two\n- lines"]) {
      (await noracu.ok("browser_fill", { label: "Day", value })).has(/^delivered_unverified/);
      assert.equal(await site.run("doc.innerHTML"), "<h2>Old</h2><p>day</p>");
    }
    (await noracu.ok("browser_fill", { label: "Day", value: "2027-01-05" })).has(/^delivered_verified/);
  },

  async "a revision that fits a limit only once words have gone goes in"({ noracu, open }) {
    await open(
      `<div contenteditable aria-label="Note" onbeforeinput="return !event.data || textContent.length < 15">aaa bbb <b>ccc</b> ddd</div>`,
    );
    (await noracu.ok("browser_fill", { label: "Note", value: "bbb ccc ddd eee" })).has(/^delivered_verified/);
  },

  async "a value that was read without its secret is not filled back"({ noracu, site, open }) {
    const text = "port = 1\nurl = postgres://app:Zr8kq2Lw@db/app";
    await open(`<textarea id="doc" aria-label="Settings">${text}</textarea>`);
    const value = (await exactValue(noracu, { label: "Settings" })).replace("1", "2");
    await noracu.fails("invalid_arguments", "browser_fill", { label: "Settings", value });
    assert.equal(await site.run("doc.value"), text);
  },

  async "a revision keeps a mention, an empty cell, and each line's own link"({ noracu, site, open }) {
    const link = (month) => `<p><a href="/${month}">Invoice ${month}</a></p>`;
    const table = (cell) => `<table><tbody><tr><td>Tea</td><td>${cell}</td></tr></tbody></table>`;
    const mention = `<span contenteditable="false">@Ann</span>`;
    const revisions = [
      [`Hi ${mention} at five`, "Hi @Ann at six", `Hi ${mention} at six`],
      [
        `<p>Files</p>${link("March")}${link("April")}`,
        "Files\nInvoice April",
        `<p>Files</p>${link("April")}`,
      ],
      [
        `<p>Our list of prices</p>${table("")}`,
        "Our list of prices\nTea\n4",
        `<p>Our list of prices</p>${table(4)}`,
      ],
      [
        "<blockquote>Come</blockquote><p>Bye</p>",
        "Come\nYes\nBye",
        "<blockquote>Come</blockquote><div>Yes</div><p>Bye</p>",
      ],
    ];
    for (const [html, value, revised] of revisions) {
      await open(`<div contenteditable id="doc">${html}</div>`);
      (await noracu.ok("browser_fill", { selector: "#doc", value })).has(/^delivered_verified/);
      assert.equal(await site.run("doc.innerHTML.replace('<br></p>', '</p>')"), revised);
    }
    await open(`<div contenteditable id="doc">${link("March")}${link("April")}</div>`);
    (await noracu.fails("not_actionable", "browser_fill", {
      selector: "#doc",
      value: "Invoice April\nInvoice March",
    })).has("words that move");
  },

  async "no stand-in is left in a field that cuts text off"({ noracu, site, open }) {
    const calls = {
      edit: { find: "Monday", replace: "the *fifth of May*" },
      fill: { value: "Due on the *fifth of May*" },
    };
    for (const [tool, args] of Object.entries(calls)) {
      await open(
        `<div contenteditable id="doc" oninput="lastChild.deleteData(Math.min(8, lastChild.length), 99)">Due <b>on</b> Monday</div>`,
      );
      (await noracu.ok(`browser_${tool}`, { selector: "#doc", ...args })).has(/^delivered_unverified/);
      assert.match(await site.run("doc.textContent"), /^Due on\sthe \*fi$/);
    }
  },

  async "an editor that a later field resets is not verified, nor an Enter that only adds a line"(
    { noracu, open },
  ) {
    await open(
      `${DRAWN}<input aria-label="Name" oninput="isAll = true; put('template')"><div contenteditable aria-label="Note"></div>`,
    );
    const fields = [{ label: "Script", value: "new" }, { label: "Name", value: "z" }];
    (await noracu.ok("browser_fill", { fields })).has(/^delivered_unverified/, "fields[0]");
    (await noracu.ok("browser_fill", { label: "Note", value: "Hi", submit: true })).has(
      /^delivered_unverified/,
      "line break",
    );
  },

  async "no link leads on to its old address under new words"({ noracu, site, open }) {
    await open(
      `<div contenteditable id="doc" aria-label="Note">Join at <a href="https://a.test/old">a.test/old</a></div>`,
    );
    for (const replace of ["new", "old/new", ""]) {
      (await noracu.fails("not_actionable", "browser_edit", { find: "old", replace })).has("link tool");
    }
    await open(`<div contenteditable id="doc" aria-label="Note"><a href="/old">See report</a></div>`);
    (await noracu.ok("browser_fill", { label: "Note", value: "See you tomorrow" })).has(
      /^delivered_verified/,
    );
    assert.equal(await site.run("doc.querySelector('a') === null"), true);
  },

  async "an edit reaches an empty line, and either side of a mention"({ noracu, site, open }) {
    await open(
      `<div contenteditable id="doc" aria-label="Note"><p><br></p><p>Ask <b contenteditable="false">@Ann</b></p><p>Tell <b contenteditable="false">@Bo</b> all of it</p></div>`,
    );
    (await noracu.ok("browser_fill", { label: "Note", value: "Hi\nAsk @Ann first\nTell all of it" })).has(
      /^delivered_verified/,
    );
    assert.deepEqual(await site.run("[...doc.querySelectorAll('b')].map((one) => one.textContent)"), [
      "@Ann",
    ]);
  },

  async "an editable cell and a document in design mode are text boxes"({ noracu, open }) {
    for (
      const html of [
        `<table><tr><td>Tea<td contenteditable>3</table>`,
        `<p>3</p><script>document.designMode = "on"</script>`,
      ]
    ) {
      const element_index = (await open(html)).index("textbox");
      (await noracu.ok("browser_fill", { element_index, value: "4.50" })).has(/^delivered_verified/);
    }
  },

  async "an empty line counts, whatever holds it open"({ noracu, open }) {
    await open(
      `<div contenteditable aria-label="Note" style="white-space:pre-wrap"><p>a</p><p><img width="0"></p><p>&#xfeff;</p><p>b</p></div>`,
    );
    assert.equal(await exactValue(noracu, { label: "Note" }), "a\n\n\nb");
  },

  async "a phrase may be copied from a view, with the backslash before its brackets"({ noracu, site, open }) {
    (await open(`<textarea id="doc">xs[1] = 2</textarea>`)).has("xs\\[1]");
    await noracu.ok("browser_edit", { find: "xs\\[1]", replace: "y" });
    assert.equal(await site.run("doc.value"), "y = 2");
  },

  async "typing says when an editor indents"({ noracu, open }) {
    await open(`<div contenteditable style="white-space:pre;height:90px"
      onkeydown="if (event.key === 'Enter') return document.execCommand('insertLineBreak'), document.execCommand('insertText', false, '  '), false"></div>`);
    await noracu.ok("browser_click", { selector: "div" });
    (await noracu.ok("browser_type", { text: "if a:\nb" })).has(/^delivered_unverified/, "by indenting");
  },

  async "text outside any field can be selected, but not replaced"({ noracu, site, open }) {
    await open(`<p>Quote <i>these</i> words.</p>`);
    await noracu.fails("not_actionable", "browser_edit", { find: "these", replace: "x" });
    await noracu.ok("browser_edit", { find: "these words" });
    assert.equal(await site.run("String(getSelection())"), "these words");
  },
});
