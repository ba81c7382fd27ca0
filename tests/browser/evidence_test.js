import assert from "node:assert/strict";
import { browserSuite, times } from "../support/browser.js";

const click = (noracu, text) => noracu.ok("browser_click", { text });
const steps = (...texts) => ({
  steps: texts.map((text) => ({ tool: "browser_click", arguments: { text } })),
});
const LARGE = `<select>${times(900, (n) => `<option>${n}`)}</select>`;
const NEWS =
  `<p id="out"></p><script>let n = 0; const news = () => out.append(" news" + "abcdef"[n++ % 6])</script>`;

/** Each changes the page by itself, through a source that no timer of the page's drives. */
const UNTRACED = {
  "a CSS animation's laps":
    `<style>@keyframes lap { to { width: 9px } }</style><hr style="width:1px;animation:lap 60ms infinite" onanimationiteration="news()">`,
  "a size observer":
    `<style>@keyframes lap { to { width: 90px } }</style><hr id="bar" style="width:1px;animation:lap 1s infinite"><script>new ResizeObserver(() => news()).observe(bar)</script>`,
  "a worker, beside a click that reports itself":
    `<script>new Worker(URL.createObjectURL(new Blob(["setInterval(() => postMessage(0), 60)"]))).onmessage = () => news();
    onclick = () => fetch("/slow?ms=0", { method: "POST" })</script>`,
  "a frame's messages":
    `<iframe srcdoc="<script>setInterval(() => parent.postMessage(0, '*'), 60)</script>"></iframe><script>onmessage = () => news()</script>`,
};

/** Each is plain to see, and changes no text. */
const APPEARANCES = {
  "a like": [
    `<style>.on svg { fill: #f00 }</style><button onclick="classList.toggle('on')">Go <svg width="9" height="9"><path d="M0 0h9v9z"/></svg></button>`,
    /button "Go" now differs: fill #ff0000/,
  ],
  "a swatch, under a fade": [
    `<style>button { transition: all .3s; border: 2px solid #fff } .on { border-color: #000 }</style>
    <button class="on">Other</button><button onclick="previousSibling.className = ''; className = 'on'">Go</button>`,
    /button "Go" (now differs: border|highlighted)/,
  ],
  "a tick": [
    `<style>i { visibility: hidden; display: inline-block; width: 9px; height: 9px; background: #000 } .on i { visibility: visible }</style>
    <button onclick="className = 'on'"><i></i>Go</button>`,
    /button "Go" now differs: new mark/,
  ],
  "a mark on a board": [
    `<button onclick="board.innerHTML = '<circle r=9 cx=9 cy=9 />'">Go</button><svg id="board"></svg>`,
    /now differs: new mark/,
  ],
  "a moved box": [
    `<button onclick="box.style.left = '90px'">Go</button><div id="box" style="position:absolute;left:0;top:90px">Box</div>`,
    /"Box" now differs: position/,
  ],
  "a drawing": [
    `<button onclick="sheet.getContext('2d').fillRect(5, 5, 4, 4)">Go</button><canvas id="sheet"></canvas>`,
    /canvas now differs: drawing/,
  ],
};

browserSuite("only a traced and lasting change is an effect", {
  async "work of another origin is none"({ noracu, open }) {
    for (const source of Object.values(UNTRACED)) {
      await open(`<button onclick="className = Math.random()">Nothing</button>${NEWS}${source}`);
      (await click(noracu, "Nothing")).has(/^delivered_unverified/, "news");
    }
  },

  async "what a press does to any control is none"({ noracu, open }) {
    await open(
      `<style>button { transition: all .2s } button:hover { color: #00f } button:focus { box-shadow: 0 0 0 3px #00f }
      button:active { background: #888 } input:focus { border-color: #00f } u { position: absolute; width: 9px; height: 9px; background: #888 }</style>
      <p><input autofocus onblur="this.after('Required')"></p><p id="tip"></p>
      <button onfocus="tip.textContent = 'Does nothing'" onmousedown="document.body.dataset.input = 'mouse'"
        onclick="className = 'used'; const ripple = appendChild(document.createElement('u')); setTimeout(() => ripple.remove(), 600)">Nothing</button>`,
    );
    (await click(noracu, "Nothing")).has(/^delivered_unverified/, "Required").lacks("now differs");
  },

  async "a change inside a hidden block is none"({ noracu, open }) {
    await open(
      `<button onclick="tip.style.display = 'none'">Nothing</button><div hidden><p id="tip">Tip</p></div>`,
    );
    (await click(noracu, "Nothing")).has(/^delivered_unverified/).lacks("now differs");
  },

  async "a change of appearance is one, and the reply says what looks different"({ noracu, open }) {
    for (const [page, said] of Object.values(APPEARANCES)) {
      await open(page);
      (await click(noracu, "Go")).has(/^delivered_verified/, said);
    }
  },

  async "a canvas that is redrawn as it was, or by itself, is none"({ noracu, open }) {
    const paint = (colour) =>
      `Object.assign(sheet.getContext('2d'), { fillStyle: ${colour} }).fillRect(0, 0, 50, 50)`;
    for (
      const [own, ambient] of [[paint("'#000'"), paint("'#000'")], [
        "",
        `setInterval(() => ${paint("'#' + (100 + Date.now() % 900)")}, 30)`,
      ]]
    ) {
      await open(
        `<button onclick="${own}">Nothing</button><canvas id="sheet"></canvas><script>${ambient}</script>`,
      );
      (await click(noracu, "Nothing")).has(/^delivered_unverified/);
    }
  },

  async "selected text is one, and is quoted unless it is part of a secret"({ noracu, open }) {
    await open(
      `<p><span>Birchwood</span></p><input type="password" value="plum-tree-4711"><p>Key: plum-<span id="part">tree</span>-4711</p>`,
    );
    (await noracu.ok("browser_click", { text: "Birchwood", count: 2 })).has(
      /^delivered_verified/,
      'selected: "Birchwood"',
    );
    (await noracu.ok("browser_click", { selector: "#part", count: 2 })).has("text is selected").lacks("tree");
  },

  async "a failed request is reported, and a change that it undid is none"({ noracu, site, open }) {
    site.route(
      "/save",
      async () => (await new Promise((done) => setTimeout(done, 200)), new Response("", { status: 500 })),
    );
    const sends = [
      `fetch('/save?key=k3y', { method: 'POST' }).then(undo)`,
      `const request = new XMLHttpRequest(); request.open('POST', '/save'); request.onload = undo; request.send()`,
    ];
    for (const send of sends) {
      await open(
        `<button onclick="const undo = () => textContent = 'Save'; textContent = 'Saved'; ${send}">Save</button>`,
      );
      (await click(noracu, "Save")).has(/^delivered_unverified/, "request failed: POST /save 500").lacks(
        "k3y",
      );
    }
  },

  async "a script-driven slide is waited for, and a loop that changes nothing is not"({ noracu, open }) {
    await open(
      `<button onclick="let height = 0; const id = setInterval(() => { pane.style.height = (height += 4) + 'px'; height < 100 || clearInterval(id) }, 13)">Slide</button>
      <button onclick="this.after('Spun'); (function spin() { pane.style.width = '300px'; requestAnimationFrame(spin) })()">Spin</button>
      <button onclick="this.after('Polled'); (function poll() { setTimeout(poll, 200) })()">Poll</button>
      <div id="pane" style="height:0;overflow:hidden">First<br><br><br><br>Last</div>`,
    );
    (await click(noracu, "Slide")).has(/^delivered_verified/, "Last");
    for (const text of ["Spin", "Poll"]) (await click(noracu, text)).has(/^delivered_verified/).lacks("busy");
  },

  async "a batch waits for a step's longer timers, and stops at a busy page"({ noracu, site, open }) {
    const page = (start) =>
      `<nav><button onclick="const show = () => who.textContent = 'Birch'; ${start}">Open</button></nav>
      <h2 id="who">Ash</h2><button onclick="clicks.push(who.textContent)">Delete</button>`;
    const due = "const end = Date.now() + 600, isDue = () => Date.now() > end;";
    for (
      const start of [
        "setTimeout(show, 700)",
        `${due} const poll = setInterval(() => isDue() && (clearInterval(poll), show()), 100)`,
        `${due} const tick = () => isDue() ? show() : setTimeout(tick, 80); tick()`,
        `${due} const tick = () => isDue() ? show() : requestAnimationFrame(tick); tick()`,
      ]
    ) {
      await open(page(start));
      await noracu.ok("run_steps", steps("Open", "Delete"));
      assert.deepEqual(await site.run("clicks"), ["Birch"], start);
    }
    await open(page("fetch('/slow?ms=9000').then(show)"));
    (await noracu.fails("timeout", "run_steps", steps("Open", "Delete"))).has("step 2", "still busy");
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "a batch gives a poll that was already running its turn after an edit"({ noracu, site, open }) {
    const read =
      `let last = ""; const read = (then) => query.value !== last && (last = query.value, then());`;
    for (
      const start of [
        "setInterval(() => read(show), 900)",
        "const tick = () => (setTimeout(tick, 700), read(show)); tick()",
        "setInterval(() => read(() => setTimeout(show, 400)), 200)",
        "setInterval(() => read(() => fetch('/slow?ms=400').then(show)), 600)",
        "let isDirty; query.oninput = () => isDirty = true; setInterval(() => isDirty && (isDirty = show()), 800)",
      ]
    ) {
      await open(`<input id="query" aria-label="Name"><ul id="list"></ul><script>${read}
        const show = () => { const name = query.value || "Alder";
          list.innerHTML = "<li>" + name + " <button>Delete</button></li>";
          list.querySelector("button").onclick = () => clicks.push(name) };
        show(); ${start}</script>`);
      await noracu.ok("run_steps", {
        steps: [
          { tool: "browser_fill", arguments: { label: "Name", value: "Birch" } },
          { tool: "browser_click", arguments: { text: "Delete" } },
        ],
      });
      assert.deepEqual(await site.run("clicks"), ["Birch"], start);
    }
  },

  async "Enter that only adds a line break has submitted nothing"({ noracu, open }) {
    await open(`<form><textarea></textarea><button>Delete all</button></form>`);
    (await noracu.ok("browser_fill", { selector: "textarea", value: "x", submit: true })).has(
      /^delivered_unverified/,
      "line break",
    );
  },
});

browserSuite("a reply tells what is so", {
  async "a line that is still there is not said to be gone"({ noracu, site, open }) {
    await open(
      `<div><div><p>Still here</p></div></div><button>Nothing</button>${
        times(900, (n) => `<p>Line ${n}</p>`)
      }<p id="last">End</p>`,
    );
    await site.run("scrollTo(0, 9000); last.remove()");
    (await click(noracu, "Nothing")).lacks("Still here");
  },

  async "a wait tells what came"({ noracu, site, open }) {
    await open(`<div id="all">${times(70, (n) => `<p>Old ${n}</p>`)}</div>`);
    await site.run(`void setTimeout(() => all.innerHTML = "<button>Save</button>", 50)`);
    (await noracu.ok("browser_wait", { text: "Save" })).has('button "Save"');
  },

  async "a menu that a hover brings in from off screen is told"({ noracu, open }) {
    await open(
      `<style>ul { position: absolute; top: -999em } .out ul { top: 90px }</style><p style="height:40px"></p>
      <div onmouseenter="setTimeout(() => className = 'out', 60)"><a href="#p">Posts</a><ul><li><a href="#n">Add</a></ul></div>${LARGE}`,
    );
    (await noracu.ok("browser_hover", { text: "Posts" })).has(/^delivered_verified/, 'link "Add"');
  },

  async "what an action rebuilds below the screen is told"({ noracu, open }) {
    await open(
      `<button onclick="pane.innerHTML = '<p style=height:900px>New</p><p><button>Import</button></p>'">Go</button>
      <div id="pane"><p style="height:900px">Old</p><p>Export</p></div>${LARGE}`,
    );
    (await click(noracu, "Go")).has('button "Import"');
  },

  async "a long panel that gives way to another brings a new view"({ noracu, open }) {
    const panel = (name) => times(60, (n) => `<p>${name} setting number ${n} of this panel</p>`);
    await open(
      `<button onclick="pane.innerHTML = '${panel("Print")}'">Go</button><div id="pane">${
        panel("Sound")
      }</div>
      <p>${times(20, (n) => `Footer word ${n} `)}</p><aside style="position:fixed;top:0;right:0">${
        panel("Help")
      }</aside>${LARGE}`,
    );
    (await click(noracu, "Go")).has(/^page /m, "Print setting number 1 ");
  },

  async "a refusal tells what has changed since the last reply"({ noracu, site, open }) {
    const view = await open(
      `<p id="sum">$40</p><p>Fee included</p><p><button>Pay</button></p><dialog id="ask">Trust this folder?</dialog>`,
    );
    await site.run(`sum.textContent = "Sold out"`);
    (await noracu.fails("element_no_longer_valid", "browser_click", { element_index: view.index("button") }))
      .has("Sold out");
    await site.run("ask.showModal()");
    (await noracu.fails("element_not_found", "browser_click", { text: "New file" })).has(
      "Trust this folder?",
    );
  },

  async "a blank page is waited for while it has timers, and else said to be blank"({ open }) {
    (await open(`<body><script>setTimeout(() => document.body.innerHTML = "Ready", 800)</script>`)).has(
      "Ready",
    );
    (await open("<body>")).has("blank, and may still be loading");
  },

  async "filling an editable cell ends no index of its row, but the page's own text there does"(
    { noracu, site, open },
  ) {
    const cell = (name) =>
      `<td role="textbox" aria-label="${name}" contenteditable style="width:90px;height:20px">`;
    const view = await open(`<table>${times(2, () => `<tr>${cell("Left")}${cell("Right")}`)}</table>`);
    const [left, right] = ["Left", "Right"].map((name) => view.index(`textbox "${name}"`));
    await noracu.ok("browser_fill", {
      fields: [{ element_index: left, value: "a" }, { element_index: right, value: "b" }],
    });
    assert.equal(await site.run("document.querySelector('tr').textContent"), "ab");
    await site.run("document.querySelector('td').textContent = 'another'");
    await noracu.fails("element_no_longer_valid", "browser_fill", { element_index: right, value: "c" });
  },

  async "a field that a script wraps keeps its index and its record"({ noracu, site, open }) {
    const view = await open(
      `<form><p id="who">Ann</p><p>Oslo</p><p>Paid</p><textarea id="note"></textarea></form>`,
    );
    const element_index = view.index("textbox");
    await site.run(
      `note.insertAdjacentHTML("beforebegin", "<div><button>Bold</button><div id=inner></div></div>"); inner.append(note)`,
    );
    await noracu.ok("browser_fill", { element_index, value: "a" });
    await site.run(`who.textContent = "Bob"`);
    await noracu.fails("element_no_longer_valid", "browser_fill", { element_index, value: "b" });
  },

  async "filling a blank row, or moving the caret, ends no index"({ noracu, open }) {
    const view = await open(
      `<table>${
        times(
          3,
          () => `<tr><td><input title="Name"><td><select><option>A<option>B</select><td><input title="Size">`,
        )
      }</table>
      <div class="part"><textarea title="Code" oninput="caret.textContent = 'Column ' + value.length"></textarea><a role="button">Close</a></div>
      <div class="part"><div><a role="button" onclick="this.after('!')">Problems</a></div><div><a role="button" id="caret">Column 0</a></div></div>`,
    );
    const fields = [['textbox "Name"', "id"], ["combobox", "B"], ['textbox "Size"', "80"], [
      'textbox "Code"',
      "abc",
    ]];
    (await noracu.ok("browser_fill", {
      fields: fields.map(([label, value]) => ({ element_index: view.index(label), value })),
    }))
      .has(/^delivered_verified/).lacks("Problems");
    await noracu.ok("browser_click", { element_index: view.index('button "Problems"') });
  },

  async "a label that was tied to its field while the page loaded names it"({ open }) {
    (await open(`<input id="a" value="x"><input type="checkbox" id="box"><label id="text">Private</label>
      <script>a.dispatchEvent(new Event("change", { bubbles: true })); text.htmlFor = "box"</script>`)).has(
      'checkbox "Private"',
    );
  },
});
