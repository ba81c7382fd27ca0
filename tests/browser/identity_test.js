import assert from "node:assert/strict";
import { browserSuite, times } from "../support/browser.js";

const SHAPES = {
  "list items": ["ul", (text) => `<li><span>${text}</span> <button>Delete</button></li>`],
  "table rows": ["table", (text) => `<tr><td>${text}</td><td>Open</td><td><button>Delete</button></td></tr>`],
  "bare blocks": ["div", (text) => `<div><span>${text}</span><button>Delete</button></div>`],
  "cards with a strip of actions": [
    "div",
    (text) =>
      `<div class="product"><h3><span>${text}</span></h3><p>In stock</p>` +
      `<ul><li><button>Edit</button></li><li><button>Delete</button></li></ul></div>`,
  ],
  "cards with a labelled footer": [
    "div",
    (text) =>
      `<section><b><span>${text}</span></b><div><i>Actions:</i><button>Delete</button></div></section>`,
  ],
};

/** A list whose Delete buttons note which row they stand in. `show` rewrites its nodes, and `rebuild` replaces them. */
function list([tag, row], texts) {
  return `<${tag} id="list"></${tag}><script>
    const row = ${row};
    const list = document.getElementById("list");
    const rows = () => [...(list.tBodies?.[0] ?? list).children];
    const labelOf = (row) => row.querySelector("span,td");
    var rebuild = (texts) => { list.innerHTML = texts.map(row).join("") };
    var show = (texts) => rows().forEach((row, at) => at < texts.length ? labelOf(row).textContent = texts[at] : row.remove());
    list.onclick = ({ target }) => target.closest("button") && clicks.push(labelOf(rows().find((row) => row.contains(target))).textContent);
    rebuild(${JSON.stringify(texts)});
  </script>`;
}

function deleteButtons(view) {
  return [...view.body.matchAll(/\[(\d+)\] button "Delete"/g)].map((match) => Number(match[1]));
}

function cart(render) {
  return `<table><tbody id="cart"></tbody></table><p id="total"></p><script>
    const items = [["Apples", 2, 1], ["Pears", 3, 1]];
    const cells = ([name, price, count]) => [name, count, "$" + (price * count).toFixed(2)];
    const rebuild = () => cart.innerHTML = items.map((item, at) =>
      "<tr>" + cells(item).map((cell) => "<td>" + cell + "</td>").join("") +
      '<td><button onclick="add(' + at + ', 1)">+</button> <button onclick="add(' + at + ', -1)">Less</button></td></tr>').join("");
    const patch = () => items.forEach((item, at) => cells(item).forEach((cell, column) => cart.rows[at].cells[column].textContent = cell));
    function add(at, more) { items[at][2] += more; ${render}(); }
    rebuild();
  </script>`;
}

const INVOICES = ["Invoice 7", "Invoice 8", "Invoice 9"];

browserSuite("an index names what the model saw", {
  ...Object.fromEntries(
    Object.entries(SHAPES).map((
      [name, shape],
    ) => [`${name}: reuse is refused, a rebuild is followed`, async ({ noracu, site, open }) => {
      const [, second] = deleteButtons(await open(list(shape, INVOICES)));
      await site.run(`rebuild(["Invoice 9", "Invoice 6", "Invoice 8"])`);
      await noracu.ok("browser_click", { element_index: second });
      await site.run(`show(["Invoice 8", "Invoice 9", "Invoice 6"])`);
      (await noracu.fails("element_no_longer_valid", "browser_click", { element_index: second })).has(
        "not_delivered retry=safe",
        "Invoice 8",
      );
      assert.deepEqual(await site.run("clicks"), ["Invoice 8"]);
    }]),
  ),

  ...Object.fromEntries(
    Object.entries(SHAPES).map((
      [name, shape],
    ) => [`${name}: a list of one is still a list`, async ({ noracu, site, open }) => {
      const [only] = deleteButtons(await open(list(shape, ["Invoice 7"])));
      await site.run(`show(["Invoice 8"])`);
      await noracu.fails("element_no_longer_valid", "browser_click", { element_index: only });
    }]),
  ),

  async "lists with no element around each row are told apart too"({ noracu, site, open }) {
    const button = `<button onclick="clicks.push(1)">Delete</button>`;
    const layouts = [
      ["div", `<span>*</span>${button}`],
      ["dl", `<dt><span>*</span></dt><dd>${button}</dd>`],
      ["div", `${button} <span>*</span><br>`],
      ["table", `<tr><td><span>*</span></td></tr><tr><td>Actions: ${button}</td></tr>`],
      ["div", `<form onsubmit="return false">${button} <span>*</span></form>`],
      ["ul", `<li>#. <input value="*">${button}</li>`],
    ];
    for (const [tag, row] of layouts) {
      const rows = times(14, (n) => row.replace("*", `Person ${n}`).replace("#", n));
      const [first, second] = deleteButtons(await open(`<${tag}>${rows}</${tag}>`));
      await site.run(
        `{ const name = document.querySelector("span,input"); name.firstChild ? name.firstChild.data = "Other" : name.value = "Other" }`,
      );
      (await noracu.fails("element_no_longer_valid", "browser_click", { element_index: first })).has(
        tag === "table" ? "Delete" : "Other",
      );
      await noracu.ok("browser_click", { element_index: second });
      assert.deepEqual(await site.run("clicks"), [1], row);
    }
  },

  async "a detail page that shows another record is another page"({ noracu, site, open }) {
    const changes = [
      `title.textContent = "Invoice 8"`,
      `title.textContent = "Birch"; history.pushState(0, "", "/birch")`,
      `history.pushState(0, "", "/invoice/8")`,
    ];
    for (const change of changes) {
      const view = await open(
        `<div><button>Delete</button></div><h1 id="title">Invoice 7</h1><nav><a href="/menu" onclick="return false">Menu</a></nav>`,
      );
      await site.run(change);
      await noracu.fails("element_no_longer_valid", "browser_click", {
        element_index: view.index('button "Delete"'),
      });
      await noracu.ok("browser_click", { element_index: view.index('link "Menu"') });
    }
  },

  async "a slot that jumps to another time is another row"({ noracu, site, open }) {
    const [slot] = deleteButtons(await open(list(SHAPES["list items"], ["Dr Ann 09:00", "Dr Bob 10:00"])));
    await site.run(`show(["Dr Ann 16:30", "Dr Bob 10:00"])`);
    await noracu.fails("element_no_longer_valid", "browser_click", { element_index: slot });
  },

  async "Enter does not press a focused button whose row has changed"({ noracu, site, open }) {
    await open(list(SHAPES["list items"], INVOICES));
    await noracu.ok("browser_press_key", { key: "Tab" });
    await site.run(`show(["Invoice 8", "Invoice 9"])`);
    await noracu.fails("element_no_longer_valid", "browser_press_key", { key: "Enter" });
    await noracu.fails("not_actionable", "browser_type", { text: "\n" });
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "counts in a heading, a dialog or a toolbar do not end an index"({ noracu, open }) {
    const pages = [
      `<div id="all"></div><script>let n = 0; (window.add = () => all.innerHTML = "<h2>Cart: " + ++n + (n > 1 ? " items" : " item") + "</h2><ul><li>Ash <button onclick='add()'>Add</button></li><li>Birch <a href='#'>x</a></li></ul>")()</script>`,
      `<dialog open><h2>Cart</h2><p id="note"></p><div>Ash <span id="n">1</span><button onclick="n.textContent++; note.textContent = 'Added'">Add</button></div></dialog>`,
      `<div><span id="n">0 selected</span><button onclick="n.textContent = parseInt(n.textContent) + 1 + ' selected'">Add</button></div>`,
    ];
    for (const page of pages) {
      const step = {
        tool: "browser_click",
        arguments: { element_index: (await open(page)).index('button "Add"') },
      };
      (await noracu.ok("run_steps", { steps: [step, step, step] })).has(/^delivered_verified/);
    }
  },

  async "a bar of buttons outlives a change in one of them"({ noracu, site, open }) {
    const bar = (...captions) =>
      `<div class="part">${
        captions.map((text) => `<div role="button" tabindex="0">${text}</div>`).join("")
      }</div>`;
    const view = await open(`<p>Notes</p>${bar("Open", "Close")}${bar("Remote", "UTF-8", "Tabs", "Line 1")}`);
    await site.run(`document.body.lastChild.lastChild.textContent = "Line 20"`);
    await noracu.ok("browser_click", { element_index: view.index('button "UTF-8"') });
  },

  async "a question that has grown, and another picture, are other records"({ noracu, site, open }) {
    const changes = {
      [`<div role="dialog">Delete these?<ul id="part"><li>a.txt</ul><button>Yes</button></div>`]:
        `part.insertAdjacentHTML("beforeend", "<li>b.txt<li>c.txt<li>d.txt")`,
      [`<h1>Review</h1><img id="part" alt="A cat" width="90" height="90"><button>Yes</button>`]:
        `part.alt = "A dog"`,
    };
    for (const [page, change] of Object.entries(changes)) {
      const element_index = (await open(page)).index('button "Yes"');
      await site.run(change);
      await noracu.fails("element_no_longer_valid", "browser_click", { element_index });
    }
  },

  async "what a canvas keeps for screen readers is no row's title"({ noracu, site, open }) {
    const row = (name) =>
      `<div class="row">${name} <button onclick="clicks.push('${name}')">Drop</button></div>`;
    const view = await open(
      `<div class="part"><canvas id="grid"></canvas><p>Packing</p>${row("Visa")}${row("Socks")}</div>
      <div class="part"><p>Other</p>${row("Hat")}${row("Map")}</div>`,
    );
    await site.run(`grid.innerHTML = "<table><tr><td>item</table>"`);
    await noracu.ok("browser_click", { element_index: view.index('button "Drop"') });
    assert.deepEqual(await site.run("clicks"), ["Visa"]);
  },

  async "a re-rendered element keeps its index in the next view"({ noracu, site, open }) {
    const before = await open(list(SHAPES["table rows"], INVOICES));
    await site.run(`rebuild(${JSON.stringify(INVOICES)})`);
    assert.deepEqual(deleteButtons(await noracu.ok("browser_snapshot")), deleteButtons(before));
  },

  async "deleting by one index twice does not take the row that slid into the node"({ noracu, site, open }) {
    const [first] = deleteButtons(
      await open(
        list(SHAPES["list items"], INVOICES) +
          `<script>let left = ${
            JSON.stringify(INVOICES)
          }; addEventListener("click", () => show(left = left.slice(1)))</script>`,
      ),
    );
    const step = { tool: "browser_click", arguments: { element_index: first } };
    const reply = await noracu.fails("element_no_longer_valid", "run_steps", { steps: [step, step] });
    reply.has(`- "Invoice 7" [${first}] button "Delete"`);
    assert.deepEqual(await site.run("clicks"), ["Invoice 7"]);
    await noracu.ok("browser_click", { element_index: reply.index('button "Delete"', "Invoice 9") });
    assert.deepEqual(await site.run("clicks"), ["Invoice 7", "Invoice 9"]);
  },

  async "a queue that refills its row in place is a new row"({ noracu, site, open }) {
    const [first] = deleteButtons(
      await open(
        list(SHAPES["list items"], ["Invoice 7 for Ann", "Invoice 8 for Bob"]) +
          `<script>addEventListener("click", () => show(["Invoice 9 for Ann", "Invoice 8 for Bob"]))</script>`,
      ),
    );
    await noracu.ok("browser_click", { element_index: first });
    await noracu.fails("element_no_longer_valid", "browser_click", { element_index: first });
    assert.equal((await site.run("clicks")).length, 1);
  },

  async "of two rows that read alike, neither stands in for the other"({ noracu, site, open }) {
    for (const change of ["rebuild", "show"]) {
      const [first] = deleteButtons(await open(list(SHAPES["list items"], ["Milk", "Milk", "Eggs"])));
      await site.run(`${change}(["Milk", "Eggs"])`);
      await noracu.fails("element_no_longer_valid", "browser_click", { element_index: first });
    }
  },

  async "a rebuilt row that now has a double is refused"({ noracu, site, open }) {
    const [first] = deleteButtons(await open(list(SHAPES["list items"], INVOICES)));
    await site.run(`rebuild(["Invoice 7", "Invoice 7"])`);
    await noracu.fails("element_no_longer_valid", "browser_click", { element_index: first });
  },

  async "a time is identity, unless its markup gives the moment that it stands for"({ noracu, site, open }) {
    const [ann] = deleteButtons(
      await open(
        list(SHAPES["list items"], ['Ann, <time datetime="2027-01-02T10:00">2 minutes ago</time>', "Bob"]),
      ),
    );
    await site.run(`document.querySelector("time").textContent = "3 minutes ago"`);
    await noracu.ok("browser_click", { element_index: ann });

    const [early] = deleteButtons(await open(list(SHAPES["list items"], ["Slot 9:00", "Slot 9:30"])));
    await site.run(`show(["Slot 9:30", "Slot 10:00"])`);
    await noracu.fails("element_no_longer_valid", "browser_click", { element_index: early });
  },

  async "rows that differ only in their fields are told apart"({ noracu, site, open }) {
    const [first] = deleteButtons(
      await open(`<ul>${times(2, (n) => `<li><input value="Name ${n}"><button>Delete</button></li>`)}</ul>`),
    );
    await site.run(
      `document.querySelectorAll("input").forEach((input, at) => input.value = "Name " + (2 - at))`,
    );
    await noracu.fails("element_no_longer_valid", "browser_click", { element_index: first });
  },

  ...Object.fromEntries(
    ["patch", "rebuild"].map((
      render,
    ) => [`a cart's + works three times by one index (${render})`, async ({ noracu, open }) => {
      const view = await open(cart(render));
      const step = { tool: "browser_click", arguments: { element_index: view.index('button "+"', "Pears") } };
      (await noracu.ok("run_steps", { steps: [step, step, step] })).has(
        "delivered_verified",
        "Pears | 4 | $12.00",
      );
      (await noracu.ok("browser_click", { element_index: view.index('button "Less"', "Pears") })).has(
        "Pears | 3 | $9.00",
      );
      (await noracu.ok("browser_click", { element_index: view.index('button "+"', "Apples") })).has(
        "Apples | 2 | $4.00",
      );
    }]),
  ),

  async "Play becomes Pause under one index"({ noracu, open }) {
    const toggle =
      `<button onclick="this.textContent = this.textContent == 'Play' ? 'Pause' : 'Play'">Play</button>`;
    for (
      const page of [
        toggle,
        `<ul><li>Song A ${toggle}</li><li>Song B ${toggle}</li></ul>`,
        `<p>${toggle}</p><p><button>Stop</button></p>`,
      ]
    ) {
      const play = (await open(page)).index('button "Play"');
      (await noracu.ok("browser_click", { element_index: play })).has(`[${play}] button "Pause"`);
      (await noracu.ok("browser_click", { element_index: play })).has(`[${play}] button "Play"`);
    }
  },

  async "validation messages leave a form's indexes alone"({ noracu, open }) {
    const view = await open(
      `<form novalidate onsubmit="event.preventDefault(); for (const field of this.querySelectorAll('.field')) field.append('Required')">
      <div class="field"><label>Name <input></label></div><div class="field"><label>Email <input></label></div><button>Save</button></form>`,
    );
    (await noracu.ok("browser_click", { element_index: view.index('button "Save"') })).has("Required");
    await noracu.ok("browser_fill", {
      fields: ["Name", "Email"].map((name) => ({
        element_index: view.index(`textbox "${name}"`),
        value: "x",
      })),
    });
    await noracu.ok("browser_click", { element_index: view.index('button "Save"') });
  },

  async "a control that pages on gets a new index in each reply, and its neighbour keeps its own"(
    { noracu, open },
  ) {
    const view = await open(
      `<div><h2 id="month">January 2027</h2><button onclick="go(-1)">Earlier</button><button onclick="go(1)">Later</button></div>
      <script>let at = 0; const go = (by) => month.textContent = ["January", "February", "March"][at += by] + " 2027"</script>`,
    );
    let reply = view;
    for (const month of ["February", "March"]) {
      reply = (await noracu.ok("browser_click", { element_index: reply.index('button "Later"') })).has(month);
    }
    await noracu.fails("element_no_longer_valid", "browser_click", {
      element_index: view.index('button "Later"'),
    });
    (await noracu.ok("browser_click", { element_index: view.index('button "Earlier"') })).has("February");
  },

  async "a reused pane or dialog is another one"({ noracu, site, open }) {
    for (const frame of ["<section>*</section>", "<dialog open>*</dialog>"]) {
      const view = await open(
        frame.replace("*", `<h2 id="title">Project Ash</h2><p>Some text</p><button>Delete</button>`),
      );
      await site.run(`title.textContent = "Project Birch"`);
      await noracu.fails("element_no_longer_valid", "browser_click", {
        element_index: view.index('button "Delete"'),
      });
    }
  },

  async "buttons that a row mounts under the pointer do not make it stale"({ noracu, site, open }) {
    const row = (name) =>
      `<li onmouseenter="this.insertAdjacentHTML('beforeend', '<button>Edit</button>')" onmouseleave="this.lastChild.remove()">
      ${name} <a href="#" onclick="clicks.push('${name}'); return false">Open</a></li>`;
    const view = await open(`<ul>${row("Ash")}${row("Birch")}</ul>`);
    for (const name of ["Ash", "Birch", "Ash"]) {
      await noracu.ok("browser_click", { element_index: view.index('link "Open"', name) });
    }
    assert.deepEqual(await site.run("clicks"), ["Ash", "Birch", "Ash"]);
  },

  async "a row that changes as the pointer arrives gets no click"({ noracu, site, open }) {
    const [first] = deleteButtons(
      await open(
        `<p style="height:300px"></p>` + list(SHAPES["list items"], INVOICES) +
          `<script>list.addEventListener("pointerover", ({ target }) => target.closest("button") && show(["Invoice 8", "Invoice 9"]))</script>`,
      ),
    );
    (await noracu.fails("element_no_longer_valid", "browser_click", { element_index: first })).has(
      "not_delivered retry=safe",
    );
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "a double click does not reach the row that slides under it"({ noracu, site, open }) {
    const [first] = deleteButtons(
      await open(
        list(SHAPES["list items"], INVOICES) +
          `<script>addEventListener("click", ({ target }) => target.closest("li").remove())</script>`,
      ),
    );
    (await noracu.ok("browser_click", { element_index: first, count: 2 })).has("held back");
    assert.deepEqual(await site.run("clicks"), ["Invoice 7"]);
  },

  async "a form among like blocks keeps its button's index while the model fills it in"(
    { noracu, site, open },
  ) {
    const form = `<div class="block"><b>Claim</b><p hidden>Saved</p>
      <label>Name <input oninput="hint.textContent = 'Press Enter to apply'"></label><i id="hint"></i>
      <label>Tag <input oninput="hint.textContent = ''; this.parentNode.after(this.value)"></label>
      <button onclick="clicks.push('Claim')">Send</button></div>`;
    await open(`${form}<div class="block"><b>Help</b><p>Ask us</p><button>Chat</button></div>`);
    await noracu.ok("browser_fill", { label: "Name", value: "Ann" });
    const send = (await noracu.ok("browser_snapshot")).index('button "Send"');
    await noracu.ok("browser_fill", { label: "Tag", value: "Travel" });
    await noracu.ok("browser_click", { element_index: send });
    assert.deepEqual(await site.run("clicks"), ["Claim"]);
  },

  async "a removed control's namesake is offered, but no stranger that is only as nameless"(
    { noracu, site, open },
  ) {
    const view = await open(
      `<div id="bar"><button>Export</button><button style="height:30px"></button></div>
      <h2>Reports</h2><p><button>Export</button> <button style="height:30px"></button></p>`,
    );
    const [named, nameless] = [...view.body.matchAll(/\[(\d+)\] button/g)].map((match) => Number(match[1]));
    await site.run("bar.remove()");
    const refusal = (element_index) =>
      noracu.fails("element_no_longer_valid", "browser_click", { element_index });
    assert.match((await refusal(named)).body, /button "Export"/);
    assert.doesNotMatch((await refusal(nameless)).body ?? "", /\] button/);
  },

  async "a tab keeps its index as a count comes and goes, unless another tab could be meant"(
    { noracu, site, open },
  ) {
    for (
      const [before, after, isKept] of [
        [["Inbox", "Sent"], ["Inbox (3)", "Sent"], true],
        [["Inbox - 2 unread", "Sent"], ["Inbox", "Sent"], true],
        [["Draft", "Draft 2"], ["Draft 2", "Sent"], false],
        [["Order 7", "Sent"], ["Order", "Sent"], false],
        [["Order", "Sent"], ["Order #7", "Sent"], false],
        [["notes", "Sent"], ["notes-2.txt", "Sent"], false],
      ]
    ) {
      const view = await open(
        `<div id="strip" role="tablist">${before.map((name) => `<p role="tab">${name}</p>`).join("")}</div>`,
      );
      await site.run(`${JSON.stringify(after)}.forEach((name, at) => strip.children[at].textContent = name)`);
      const reply = await noracu.call("browser_hover", { element_index: view.index("tab") });
      reply.has(isKept ? /^delivered/ : /^element_no_longer_valid/);
    }
  },

  async "an app's bars keep their indexes while its work area changes"({ noracu, site, open }) {
    const view = await open(
      `<div class="part"><nav><ul role="menubar"><li role="menuitem" aria-haspopup="true">File</ul></nav></div>
      <div class="part"><main><button>Run</button><select id="kind" aria-label="Kind"><option>Code<option>Text</select>
        <p id="cell">First cell</p><button onclick="cell.textContent = 'Second cell'; kind.value = 'Text'">Next</button></main></div>
      <div class="part"><button>Help</button><p>Tips</p></div>`,
    );
    await noracu.ok("browser_click", { text: "Next" });
    await noracu.ok("browser_hover", { element_index: view.index('button "Run"') });
    await site.run(`cell.textContent = "Another's cell"`);
    await noracu.ok("browser_hover", { element_index: view.index('menuitem "File"') });
    await noracu.fails("element_no_longer_valid", "browser_hover", {
      element_index: view.index('button "Run"'),
    });
  },

  async "a block keeps its index when its edit removes a button after the last block"({ noracu, open }) {
    const view = await open(
      `<div oninput="more.remove()">${
        ["Ash", "Elm"].map((text) => `<p class="block" contenteditable aria-label="Block">${text}</p>`).join(
          "",
        )
      }<button id="more">Add</button></div>`,
    );
    const element_index = view.index("textbox");
    await noracu.ok("browser_edit", { element_index, find: "Ash", replace: "Oak" });
    await noracu.ok("browser_edit", { element_index, find: "Oak", replace: "Yew" });
  },

  async "an icon that only the active row has does not move on to the next row"({ noracu, site, open }) {
    const view = await open(`<ul><li><a>Changes</a></li><li><a id="file">shop.js</a>
      <button aria-label="Discard" onclick="clicks.push(file.text)" style="height:20px"></button>
      <button aria-label="Stage" onclick="file.text = 'notes.md'" style="height:20px"></button></li></ul>`);
    await noracu.ok("browser_click", { element_index: view.index('button "Stage"') });
    await noracu.fails("element_no_longer_valid", "browser_click", {
      element_index: view.index('button "Discard"'),
    });
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "a button that moves on as it is pressed is verified, and gets no click"({ noracu, site, open }) {
    const view = await open(`<h1 id="step">Soil</h1>
      <button onmousedown="event.preventDefault(); step.textContent = 'Water'" onclick="clicks.push(1)">Run</button>`);
    (await noracu.ok("browser_click", { element_index: view.index("button") }))
      .has(/^delivered_verified/).has("no click event");
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "tabs with only icons keep their indexes when one gains a badge"({ noracu, site, open }) {
    const tab = (name) =>
      `<li role="tab" aria-label=""><a aria-label="${name}" style="padding:9px"></a><b></b>`;
    const view = await open(`<ul role="tablist">${["Files", "Search", "Sync"].map(tab).join("")}</ul>`);
    await site.run(`document.querySelector("b").textContent = 1`);
    await noracu.ok("browser_hover", { element_index: view.index('tab "Search"') });
  },

  async "of many new indexes, a reply tells those of the form being filled"({ noracu, open }) {
    const tools = [..."abcdefghijklmn"].map((name) => `<button>Tool ${name}</button><br>`).join("");
    await open(`<main><h1 id="kind">Ash</h1>${tools}<form><input aria-label="Kind" oninput="redraw()">
      <p><button>Send</button></form></main><script>function redraw() {
        kind.textContent = "Elm";
        for (const one of document.querySelectorAll("button")) one.replaceWith(one.cloneNode(true));
      }</script>`);
    const reply = await noracu.ok("browser_fill", { label: "Kind", value: "tree" });
    reply.has("more controls have new indexes").has('button "Send"');
  },

  async "an index dies with its page, and is never given out again"({ noracu, open }) {
    const old = (await open("<button>Go</button>")).index('button "Go"');
    assert((await open("<button>Go</button>")).index('button "Go"') > old);
    await noracu.fails("element_no_longer_valid", "browser_click", { element_index: old });
    await noracu.fails("element_not_found", "browser_click", { element_index: 9_999_999 });
  },
});
