import assert from "node:assert/strict";
import { browserSuite, times } from "../support/browser.js";

const LOG = `<p id="out"></p><script>addEventListener("click", ({ target }) =>
  out.textContent = "hit " + target.closest("[data-is]")?.dataset.is)</script>`;
const remove = (name) => `<button data-is="${name}">Delete</button>`;
const NAMES = ["Invoice 70", "Invoice 7", "Invoice 7 copy"];
const LAYOUTS = {
  table: (rows) =>
    `<table>${rows.map(([name, button]) => `<tr><td>${name}<td>$40<td>${button}`).join("")}</table>`,
  list: (rows) =>
    `<ul>${rows.map(([name, button]) => `<li><a href="#${name}">${name}</a> ${button}`).join("")}</ul>`,
  cards: (rows) =>
    `<div>${
      rows.map(([name, button]) => `<div class="card"><b>${name}</b><div>${button}</div></div>`).join("")
    }</div>`,
  sections: (rows) => rows.map(([name, button]) => `<h2>${name}</h2><p>Due soon</p>${button}`).join(""),
};

browserSuite("targets by words", {
  async "near picks the row with those whole words, in any layout"({ noracu, open }) {
    for (const layout of Object.values(LAYOUTS)) {
      await open(layout(NAMES.map((name) => [name, remove(name)])) + LOG);
      (await noracu.ok("browser_click", { text: "Delete", near: "invoice 7" })).has('"hit Invoice 7"');
    }
  },

  async "near never lends a row the control of another"({ noracu, open }) {
    for (const layout of Object.values(LAYOUTS)) {
      await open(`<p>Invoice 7 is paid</p>${layout([["Invoice 7", ""], ["Invoice 8", remove(8)]])}${LOG}`);
      (await noracu.fails("element_not_found", "browser_click", { text: "Delete", near: "Invoice 7" }))
        .has("elsewhere", 'button "Delete"');
    }
  },

  async "near picks a field by its own value, and an open menu's item by the row that it belongs to"(
    { noracu, site, open },
  ) {
    const card = (text) =>
      `<article><p>${text}</p><div aria-expanded="true"><div role="menu"><p role="menuitem">Copy</p>
      <p role="menuitem" onclick="clicks.push('${text}')">Edit</p></div></div></article>`;
    await open(`<div><input aria-label="Tag" value="cat"><input aria-label="Tag" value="dog"></div>
      <section>${card("Looks good") + card("Needs work")}</section>`);
    await noracu.ok("browser_fill", { label: "Tag", near: "cat", value: "cow" });
    assert.deepEqual(await site.run(`[...document.querySelectorAll("input")].map((one) => one.value)`), [
      "cow",
      "dog",
    ]);
    await noracu.ok("browser_click", { text: "Edit", near: "Needs work" });
    assert.deepEqual(await site.run("clicks"), ["Needs work"]);
  },

  async "near does not choose between the fields of one row by the value of one"({ noracu, open }) {
    const row = (...values) =>
      `<tr>${values.map((one) => `<td><input aria-label="Cell" value="${one}">`).join("")}`;
    await open(`<table>${row("Rent", 100) + row("Food", 50)}</table>`);
    await noracu.fails("ambiguous_target", "browser_fill", { label: "Cell", near: "Rent", value: "120" });
  },

  async "near picks a bar by another of its entries"({ noracu, open }) {
    const bar = (...names) =>
      `<nav><ul data-is="${names[0]}">${
        names.map((name) => `<li class="entry"><a href="#${name}"><img alt="${name}">${name}</a>`).join("")
      }</ul></nav>`;
    await open(bar("Browse", "Export") + bar("Print", "Export") + LOG);
    (await noracu.ok("browser_click", { text: "Export", near: "Print" })).has('"hit Print"');
    await open(bar("Budget", "Photos").replace("Photos</a>", `$&<button aria-label="Delete"></button>`));
    await noracu.fails("element_not_found", "browser_click", { text: "Delete", near: "Budget" });
  },

  async "near takes neither a later section nor a whole page for a control's own"({ noracu, open }) {
    const pages = [
      `<div onsubmit="return false"><form><div><button>Reset</button>${
        remove("form")
      }</div></form><h2>Rules</h2><form>${remove("rules")}</form></div>`,
      `<div><div><a href="#">Home</a><button>Help</button></div><div><aside>${remove("side")}</aside><main>${
        times(35, (n) => `<p>Line ${n}`)
      }<div><b>Rules</b>${remove("rules")}</div></main></div></div>`,
    ];
    for (const page of pages) {
      await open(page + LOG);
      (await noracu.ok("browser_click", { text: "Delete", near: "Rules" })).has('"hit rules"');
    }
  },

  async "near does not lend a form's title to the button of the form before it"({ noracu, open }) {
    const form = (title, tag) =>
      `<${tag} onsubmit="return false"><input type="hidden"><div>${title}</div>${
        times(7, (n) => `<p>Option ${n}</p>`)
      }
      <input type="submit" value="Go" data-is="${title}"></${tag}>`;
    const page = (...tags) =>
      `<div>${["Move", "Rename", "Copy"].map((title, at) => form(title, tags[at])).join("")}Help</div>${LOG}`;
    const target = { text: "Go", near: "Copy" };
    await open(page("form", "form", "form"));
    (await noracu.ok("browser_click", target)).has('"hit Copy"');
    await open(page("section", "form", "div"));
    assert.doesNotMatch((await noracu.call("browser_click", target)).text, /hit Rename/);
  },

  async "a repeated link is one target, unless it stands in rows"({ noracu, open }) {
    const link = `<a href="/time">Log time</a>`;
    await open(`<ul><li>Ash ${link}<li>Elm ${link}</ul>`);
    await noracu.fails("ambiguous_target", "browser_click", { text: "Log time" });
    const head = `<tr><th>Who<th>${link}`;
    for (
      const html of [
        `<p>${link}</p><h2>Task</h2><div>${link.replace("/time", "time")}</div>`,
        `<table><thead>${head}</thead><tr><td>Ash<td>2<tfoot>${head}</table>`,
      ]
    ) {
      await open(html);
      (await noracu.ok("browser_click", { text: "Log time" })).has("/time");
    }
  },

  async "a control beats its name in a sentence, and its access key is no part of it"({ noracu, open }) {
    const view = await open(`<p>Click <b>Inbox</b> to begin.</p><button data-is="inbox">Inbox (3)</button>
      <button data-is="bold" title="Bold [b]" accesskey="b"></button><input title="[f]" accesskey="f" placeholder="Find">${LOG}`);
    view.has('button "Bold"', 'textbox "Find"');
    (await noracu.ok("browser_click", { text: "Inbox" })).has('"hit inbox"');
    await open(`<p>Saved. <span data-is="one">Discard</span></p><button>Discard (all)</button>${LOG}`);
    (await noracu.ok("browser_click", { text: "Discard" })).has('"hit one"');
  },

  async "a control that shows on hover is brought out, if only one fits"({ noracu, open }) {
    await open(`<style>.actions { visibility: hidden } tr:hover .actions { visibility: visible }</style>
      <div style="height:900px"></div><table>${
      NAMES.map((name) => `<tr><td>${name}<div class="actions">${remove(name)}</div>`).join("")
    }</table>${LOG}`);
    (await noracu.fails("element_not_found", "browser_click", { text: "Delete" })).has("only on hover");
    await noracu.fails("element_not_found", "browser_click", { text: "Delete", near: "Invoice 7" });
    // The last one finds the pointer on a row that has its words too.
    for (const near of ["Invoice 70", "Invoice 7 copy", "Invoice 7"]) {
      (await noracu.ok("browser_click", { text: "Delete", near })).has(`"hit ${near}"`);
    }
  },

  async "a resting pointer does not choose the row, unless it was sent there"({ noracu, site, open }) {
    const show = (display) => `this.lastChild.style.display = '${display}'`;
    const script = `onmouseenter="${show("inline")}" onmouseleave="${show("")}"`;
    for (const [style, handlers] of [["li:hover button { display: inline }", ""], ["", script]]) {
      const rows = ["Ash", "Elm", "Oak"].map((name) => `<li ${handlers}><b>${name}</b> ${remove(name)}</li>`);
      await open(`<style>li { height: 40px } button { display: none } ${style}</style>
        <ul onclick="event.target.closest('li').remove()">${rows.join("")}</ul>${LOG}`);
      await noracu.ok("browser_hover", { text: "Ash" });
      (await noracu.ok("browser_click", { text: "Delete" })).has('"hit Ash"');
      await noracu.ok("browser_wait", { selector: "li:hover button" });
      await noracu.fails("ambiguous_target", "browser_click", { text: "Delete" });
      assert.equal(await site.run("document.querySelectorAll('li').length"), 2);
    }
  },

  async "the row whose very name the pointer was sent to has no rival"({ noracu, open }) {
    const row = (name) =>
      `<li><a href="#" aria-label="Open “${name}” now">${name}</a> <span>${remove(name)}</span></li>`;
    await open(
      `<style>li:not(:hover) span { visibility: hidden }</style><ul>${row("Oak 2")}${row("Oak")}</ul>${LOG}`,
    );
    await noracu.ok("browser_hover", { text: "Oak 2" });
    await noracu.fails("ambiguous_target", "browser_click", { text: "Delete", near: "Oak" });
    await noracu.ok("browser_hover", { text: "Oak" });
    (await noracu.ok("browser_click", { text: "Delete", near: "Oak" })).has('"hit Oak"');
  },

  async "near prefers the row of that name, wherever its control is hidden"({ noracu, open }) {
    const row = (name) => `<ul><li>${name} <span>${remove(name)}</span></ul>`;
    await open(`<style>li:not(:hover) span { visibility: hidden }</style>
      <h2>Mine</h2>${row("Elm copy")}<h2>Shared</h2>${row("Elm")}${LOG}`);
    await noracu.ok("browser_hover", { text: "Elm copy" });
    (await noracu.ok("browser_click", { text: "Delete", near: "Elm" })).has('"hit Elm"');

    await open(`<style>li:not(:hover) span { visibility: hidden }</style>
      <h1>Elm files</h1><p>${remove("all")}</p>${row("Elm")}${LOG}`);
    (await noracu.ok("browser_click", { text: "Delete", near: "Elm" })).has('"hit Elm"');

    await open(`<ul><li>Elm copy ${remove("copy")}<li>Elm</ul>`);
    await noracu.fails("element_not_found", "browser_click", { text: "Delete", near: "Elm" });
  },

  async "a row that is one control answers to near by its cells"({ noracu, open }) {
    await open(`<style>div { visibility: hidden } tr:hover div { visibility: visible }</style>
      <table onclick=""><tr><td>Ann<td>A reply to <a href="#bo">Bo</a><div>${remove("Ann")}</div>
      <tr><td>Bo<td>Hello<div>${remove("Bo")}</div></table>${LOG}`);
    await noracu.ok("browser_hover", { text: "Ann" });
    await noracu.fails("ambiguous_target", "browser_click", { text: "Delete", near: "Bo" });
  },

  async "a click that hovers in vain says what the hover changed"({ noracu, open }) {
    await open(`<div style="margin-top:200px" onmouseenter="tip.hidden = false">Posts
      <button hidden>Tags</button></div><p id="tip" hidden>Sign in first</p>`);
    (await noracu.fails("element_not_found", "browser_click", { text: "Tags" }))
      .has(/pointer was moved[^]*Sign in first/);
  },

  async "what the pointer brings out does not verify a dead control"({ noracu, open }) {
    await open(`<style>button { visibility: hidden } li:hover button { visibility: visible }</style>
      <ul style="margin-top:90px"><li>Ash <button>Drop</button><li>Elm <button>Drop</button></ul>`);
    (await noracu.ok("browser_click", { text: "Drop", near: "Elm" })).has(/^delivered_unverified/);
  },

  async "a click opens the one menu that a script shows on hover"({ noracu, open }) {
    await open(
      `<p style="height:60px">Sort by tags or by date.</p><div onmouseenter="sub.hidden = false">Posts
      <div id="sub" hidden><button data-is="tags">Tags</button></div></div>${LOG}`,
    );
    (await noracu.ok("browser_click", { text: "Tags" })).has('"hit tags"');
  },

  async "near does not lend a heading's control to the heading before it"({ noracu, open }) {
    const section = (title, button) => `<h3><span>${title}</span> ${button}</h3><div>None yet</div>`;
    await open(section("Drafts", "") + section("Orders", remove("orders")) + LOG);
    await noracu.fails("element_not_found", "browser_click", { text: "Delete", near: "Drafts" });
    (await noracu.ok("browser_click", { text: "Delete", near: "Orders" })).has('"hit orders"');
  },

  async "a box answers to the start of its sentence, and a tab to its name before a count"(
    { noracu, site, open },
  ) {
    await open(`<label><input type="checkbox" id="mail"> Send me a reminder before each visit.</label>
      <label><input type="checkbox" id="drop"> Drop copy "spring-2"</label>
      <div role="tab" aria-label="Inbox - 2 unread letters" data-is="inbox">✉</div>${LOG}`);
    await noracu.fails("element_not_found", "browser_fill", { label: "Send me", value: "true" });
    const fields = ["Send me a reminder", "Drop copy"].map((label) => ({ label, value: "true" }));
    await noracu.ok("browser_fill", { fields });
    assert(await site.run("mail.checked && drop.checked"));
    (await noracu.ok("browser_click", { text: "Inbox" })).has('"hit inbox"');
  },

  async "capitals pick among equals, and lower case does not"({ noracu, open }) {
    await open(
      `<button data-is="page">Edit</button><h2>Soil <button data-is="part">edit</button></h2>${LOG}`,
    );
    await noracu.fails("ambiguous_target", "browser_click", { text: "edit" });
    (await noracu.ok("browser_click", { text: "Edit" })).has('"hit page"');
  },

  async "a label that offers alternatives answers to each"({ noracu, site, open }) {
    await open(
      `<label>Login or Email Address <input id="who"></label><label>Manager's phone or fax <input></label>`,
    );
    await noracu.ok("browser_fill", { label: "Login", value: "ann" });
    assert.equal(await site.run("who.value"), "ann");
    await noracu.fails("element_not_found", "browser_fill", { label: "Fax", value: "1" });
  },

  async "equals are one target only if they do the same, or one lies over the other"({ noracu, site, open }) {
    const url = site.page("Arrived");
    const links = (more) =>
      `<a href="${url}" class="top">Edit</a><h2>Task</h2><a href="${url}" ${more}><b>Edit</b></a>`;
    for (const difference of [`data-method="delete"`, `title="Edit the list"`]) {
      await open(links(difference));
      await noracu.fails("ambiguous_target", "browser_click", { text: "Edit" });
    }
    await open(links(`class="bottom"`));
    (await noracu.ok("browser_click", { text: "Edit" })).has("Arrived");

    const panel = (inset) =>
      `<button>Publish</button><div style="position:fixed;inset:${inset};background:#fff">
      <p style="height:60px"></p><button onclick="this.after('Done')">Publish</button></div>`;
    for (const inset of ["80px 0 0", "0 0 auto"]) {
      await open(panel(inset));
      await noracu.fails("ambiguous_target", "browser_click", { text: "Publish" });
    }
    await open(panel(0));
    (await noracu.ok("browser_click", { text: "Publish" })).has("Done");
  },

  async "a menu is hovered over through the box that lies on it"({ noracu, open }) {
    await open(
      `<style>nav:not(:hover) a { display: none }</style><nav style="position:relative;width:80px">More
      <input type="checkbox" style="position:absolute;inset:0;width:100%;height:100%;margin:0;opacity:0"><a href="#">Move</a></nav>`,
    );
    (await noracu.ok("browser_hover", { selector: "nav" })).has('link "Move"');
  },

  async "a label's first sentence names its field"({ noracu, open }) {
    await open(`<label>Return address. Give one on each line. <textarea></textarea></label>`);
    await noracu.ok("browser_fill", { label: "Return address", value: "Here" });
    await noracu.fails("element_not_found", "browser_fill", { label: "each line", value: "Here" });
  },

  async "a row's header names its only field, unless that is a box"({ noracu, open }) {
    await open(`<table><tr><th>Blocked words<td><label>One on each line <textarea></textarea></label>
      <tr><th>Size<td><label>Wide <input></label><label>High <input hidden></label>
      <tr><th>Visibility<td><label><input type="checkbox"> Hide or show</label></table>`);
    await noracu.ok("browser_fill", { label: "Blocked words", value: "moss" });
    for (const label of ["Size", "Visibility", "show"]) {
      await noracu.fails("element_not_found", "browser_fill", { label, value: "true" });
    }
  },

  async "a dialog that covers the page has the first claim to a name"({ noracu, open }) {
    await open(
      `${NAMES.map(remove).join("")}<dialog open style="inset:0;width:auto;height:auto;margin:0;padding:90px">
      ${remove("dialog")}</dialog>${LOG}`,
    );
    (await noracu.ok("browser_click", { text: "Delete" })).has('"hit dialog"');
  },

  async "words that two neighbours spell by chance are no target"({ noracu, open }) {
    await open(`<div><p><label><input type="checkbox"> Select all</label></p> <h3>Notes by date</h3></div>`);
    await noracu.fails("element_not_found", "browser_click", { text: "All notes" });
  },

  async "a nameless box is known by its tree's item"({ noracu, site, open }) {
    await open(
      `<div role="tree">${
        ["Maps", "Photos"].map((name) =>
          `<div role="treeitem" aria-label="${name}"><input type="checkbox"><i>${name[0]}</i></div>`
        ).join("")
      }</div>`,
    );
    await noracu.ok("browser_fill", { label: "Photos", value: true });
    assert.deepEqual(await site.run(`[...document.querySelectorAll("input")].map((box) => box.checked)`), [
      false,
      true,
    ]);
  },

  async "a page that builds itself in idle callbacks is viewed once it has"({ open }) {
    (await open(`<p>${"Static text. ".repeat(9)}</p><script>onload = () => {
      const step = (left) => (left === 1 ? requestIdleCallback : setTimeout)(() => {
        document.body.append(left ? "." : "Built");
        if (left) step(left - 1);
      });
      step(5);
    }</script>`)).has("Built");
  },

  async "a form is filled unseen, by labels of every kind"({ noracu, site, open }) {
    const address = (title) =>
      `<div class="card"><div class="title">${title}</div><div class="field"><label>Street <input></label></div>
      <div class="field"><label>City <input></label></div></div>`;
    await open(`<h1>Name</h1><form id="form"><label>Name: * <input></label><label>Last name <input></label>
      <p><input placeholder="Email"></p><table><tr><td>Phone<td><input></table>
      <p><input type="checkbox" value="yes"> Gift wrap</p>${address("Billing")}${address("Shipping")}
      <table><tr><th>Item<th>Count<tr><td>Nails<td><input><tr><td>Screws<td><input></table></form>`);
    const fields = [
      { label: "Name", value: "Ada" },
      { label: "email", value: "a@example.test" },
      { label: "Phone", value: "555" },
      { label: "Gift wrap", value: "true" },
      { label: "City", near: "Shipping", value: "Oslo" },
      { label: "Count", near: "Screws", value: "9" },
    ];
    (await noracu.ok("browser_fill", { fields })).has("delivered_verified");
    assert.equal(
      await site.run(`[...form.elements].map((one) => one.checked || one.value).join()`),
      "Ada,,a@example.test,555,true,,,,Oslo,,9",
    );
    await noracu.fails("ambiguous_target", "browser_fill", { label: "City", value: "Rome" });
    await noracu.fails("element_not_found", "browser_fill", { label: "Last", value: "L" });
    await noracu.fails("invalid_arguments", "browser_click", { element_index: 1, near: "Billing" });
  },

  async "a word in a sentence does not stand in for a control that shows on hover"({ noracu, site, open }) {
    const answer = `<div class="more"><button>Answer</button></div>`;
    await open(
      `<style>.more { visibility: hidden } tr:hover .more { visibility: visible }</style><table onclick="clicks.push(event.target.localName)">
      <tr><td>Ann<td>An answer to <a href="#bo">Bo</a>${answer}<tr><td>Bo<td>Hello${answer}</table>`,
    );
    (await noracu.fails("element_not_found", "browser_click", { text: "Answer", near: "Bo" })).has("hover");
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "a row's label beats a word in another row's description"({ noracu, site, open }) {
    const row = (name, about) =>
      `<tr><td><label>${name}</label> <span>${about}</span><td><input id="${name}" type="checkbox" title="Allow">`;
    await open(`<table>${row("Files", "Read and write.")}${row("Mail", "Send files to others.")}</table>`);
    await noracu.ok("browser_fill", { label: "Allow", near: "Files", value: "true" });
    assert.deepEqual(await site.run("[Files.checked, Mail.checked]"), [true, false]);
  },

  async "a transparent control over its own caption takes the click"({ noracu, site, open }) {
    await open(
      `<div style="position:relative;width:80px"><input id="box" type="checkbox" role="button" aria-labelledby="word"
      style="position:absolute;inset:0;width:100%;height:100%;margin:0;opacity:0"><label id="word"><span>Tools</span></label></div>`,
    );
    await noracu.ok("browser_click", { text: "Tools" });
    assert(await site.run("box.checked"));
  },

  async "a shortcut, a description or a repeating title does not spoil a match"({ noracu, open }) {
    await open(`<ul role="menu">
      <li role="menuitem" data-is="rename" style="display:flex;gap:40px"><div>Rename</div><div>F2</div>
      <li role="menuitem" data-is="copy">Copy <kbd>Ctrl+C</kbd>
      <li role="option" data-is="bug">bug<div>Something is broken</div>
      <li role="option" data-is="plan">Basic<br><i>for one person</i></ul>
      <div title="notes.txt" data-is="file"><span>notes.txt</span> 4 kB</div>
      <div role="tab" style="display:flex">Shell<i title="Close Shell" data-is="cross" style="width:16px"></i></div>
      <a href="#" data-is="tab" style="display:flex;gap:20px">Boards <b>3</b></a><p data-is="boards" style="cursor:pointer">Boards</p>
      <button><b>Erase</b> everything</button>${LOG}`);
    const hits = {
      Rename: "rename",
      Copy: "copy",
      bug: "bug",
      Basic: "plan",
      Boards: "boards",
      "notes.txt": "file",
      "Close Shell": "cross",
    };
    for (const [text, hit] of Object.entries(hits)) {
      (await noracu.ok("browser_click", { text })).has(`hit ${hit}`);
    }
    await noracu.fails("element_not_found", "browser_click", { text: "Erase" });
  },
});
