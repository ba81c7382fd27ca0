import assert from "node:assert/strict";
import { browserSuite } from "../support/browser.js";

/** The list stays open, and a click toggles a tick that no attribute tells of. */
const PICKER = `<style>a { display: block } a:not(.on) i { visibility: hidden }</style>
  <div id="box" role="combobox" aria-label="Assignees" tabindex="0"><b>Assignees</b><div id="menu" role="listbox" hidden>
  <a href="#" class="on"><i></i>alice</a><a href="#"><i></i>bob</a></div></div><script>
  box.onclick = ({ target }) => { menu.hidden = false; if (target.closest("a")) clicks.push(target.classList.toggle("on")); return false };
  box.onkeydown = () => menu.hidden = true</script>`;

const dropdown = (option) =>
  `<p>Cedar</p><div role="combobox" aria-label="Tree" aria-expanded="false" tabindex="0" id="box">Choose</div><div id="list"></div><script>
  const show = (isOpen) => list.innerHTML = (box.ariaExpanded = isOpen) ? ["Alder", "Cedar"].map((tree) => \`${option}\`).join("") : "";
  box.onclick = () => show(box.ariaExpanded !== "true");
  list.onclick = ({ target }) => { clicks.push(box.textContent = target.textContent); show(false) }</script>`;

/** It filters as it is typed into, says so when nothing matches, and drops the text when it is left. */
const TAGS =
  `<div style="border:1px solid"><span id="chosen"></span><input id="box" style="border:0" role="combobox" aria-label="Trees" aria-controls="menu" aria-expanded="false"></div>
  <div id="menu" role="listbox" aria-multiselectable="true" hidden></div><script>
  const show = (isOpen) => {
    menu.hidden = !(box.ariaExpanded = isOpen);
    menu.innerHTML = ["Ash", "Elm", "Oak, red"].filter((tree) => tree.includes(box.value) && !clicks.includes(tree))
      .map((tree) => '<p role="option">' + tree).join("") || "<p>Keine";
  };
  box.oninput = box.onclick = () => show(true);
  box.onblur = () => (box.value = "", show(false));
  box.onkeydown = ({ key }) => { if (key === "Escape") show(false) };
  menu.onmousedown = () => false;
  menu.onclick = ({ target }) => { clicks.push(target.textContent); chosen.append(target.cloneNode(true)); chosen.lastChild.role = ""; box.onblur() }</script>`;

browserSuite("choices and sliders", {
  async "text that a list would drop does not pass for a choice"({ noracu, open }) {
    await open(TAGS);
    for (const submit of [false, true]) {
      (await noracu.fails("element_not_found", "browser_fill", { label: "Trees", value: "Yew", submit })).has(
        "Elm",
      );
    }
    (await noracu.ok("browser_fill", { label: "Trees", value: "El" })).has("no option is chosen");
  },

  async "a notice that poses as an option offers nothing"({ noracu, site, open }) {
    await open(TAGS.replace("<p>Keine", "<div role=option style='display:contents'><p>Keine</div>"));
    await noracu.fails("element_not_found", "browser_fill", { label: "Trees", value: "Yew" });
    await noracu.ok("browser_fill", { label: "Trees", value: "Elm, Ash" });
    assert.deepEqual(await site.run("clicks"), ["Elm", "Ash"]);
  },

  async "a choice that is listed under its button is verified, unless it stood there before"(
    { noracu, open },
  ) {
    const widget = (below, effect) =>
      `<div role="combobox" tabindex="0" id="box" aria-controls="list" aria-expanded="false" aria-label="Tree">Tree</div>
      <p id="below">${below}</p><div id="list" role="listbox" hidden><p role="option">Elm</div><script>
      box.onclick = () => list.hidden = !(box.ariaExpanded = list.hidden);
      list.onclick = () => (box.onclick(), ${effect})</script>`;
    const fill = () => noracu.ok("browser_fill", { label: "Tree", value: "Elm" });
    await open(widget("None", "below.textContent = 'Elm'"));
    (await fill()).has(/^delivered_verified/);
    await open(widget("Elm", "0"));
    (await fill()).has(/^delivered_unverified/);
  },

  async "a field that opened for one edit is not left to see whether it keeps its text"(
    { noracu, site, open },
  ) {
    await open(`<button onclick="pop.hidden = false; url.focus()">Link</button><div id="pop" hidden>
      <input id="url" aria-label="Address" role="combobox" aria-controls="offers" onblur="pop.hidden = true"
        oninput="offers.innerHTML = '<p role=option>' + value; ariaExpanded = true"
        onkeydown="event.key === 'Enter' && clicks.push(value)"><div id="offers" role="listbox"></div></div>`);
    await noracu.ok("browser_click", { text: "Link" });
    await noracu.ok("browser_fill", { label: "Address", value: "pears.test", submit: true });
    assert.deepEqual(await site.run("clicks"), ["pears.test"]);
  },

  async "commas separate several choices, unless they belong to one"({ noracu, site, open }) {
    await open(TAGS);
    await noracu.fails("element_not_found", "browser_fill", { label: "Trees", value: "Elm, Yew" });
    for (const value of ["Oak, red", "Elm, Ash"]) {
      (await noracu.ok("browser_fill", { label: "Trees", value })).has(/^delivered_verified/);
    }
    assert.deepEqual(await site.run("clicks"), ["Oak, red", "Elm", "Ash"]);
  },

  async "options that the page's own timer draws are waited for"({ noracu, site, open }) {
    await open(`${dropdown('<div role="option">${tree}</div>')}<script>
      let turns = 0;
      box.onclick = () => box.ariaExpanded = true;
      setInterval(() => box.ariaExpanded === "true" && ++turns === 6 && show(true), 50)</script>`);
    (await noracu.ok("browser_fill", { label: "Tree", value: "Cedar" })).has(/^delivered_verified/);
    assert.deepEqual(await site.run("clicks"), ["Cedar"]);
  },

  async "a date that its field gives up is not verified, though a calendar is open"({ noracu, open }) {
    await open(
      `<input aria-label="Day" onfocus="days.hidden = false" onblur="if (value > '2028') value = '2027-01-15'">
      <div id="days" hidden style="position:absolute"><button>1</button><button>2</button></div>`,
    );
    (await noracu.ok("browser_fill", { label: "Day", value: "2029-06-15" })).has(/^delivered_unverified/);
    (await noracu.ok("browser_fill", { label: "Day", value: "2027-06-15" })).has(/^delivered_verified/);
  },

  async "a date in segments shows as one field, and takes an ISO date"({ noracu, site, open }) {
    const segment = (most) =>
      `<span role="spinbutton" tabindex="0" aria-valuemax="${most}" style="opacity:0"
      onfocus="this.typed = ''" onkeydown="style.opacity = 1; textContent = ariaValueNow = Math.min(this.typed += event.key, ${most})">__</span>`;
    const field = (language, lastYear) =>
      `<p lang="${language}"><label id="due" for="copy">Due</label>
      <span role="group" id="date" aria-labelledby="due" style="border:1px solid">${
        [31, 12, lastYear].map(segment).join(".")
      }</span>
      <input id="copy" aria-hidden="true" style="position:absolute;width:1px;height:1px;clip-path:inset(50%);border:0;padding:0">`;
    const fill = (value) => noracu.call("browser_fill", { label: "Due", value });
    (await open(field("de", 2030))).has(/Due \[\d+\] date "Due"/);
    (await fill("2027-03-09")).has(/^delivered_verified/);
    assert.equal(await site.run("date.textContent"), "9.3.2027");
    (await fill("2031-03-09")).has(/^delivered_unverified/);
    (await fill("03/09/2027")).has(/^invalid_arguments/);
    (await open(field("th", 9999))).lacks("date");
  },

  async "an option that comes when the field before is left can be chosen"({ noracu, open }) {
    await open(
      `<input aria-label="Name" onblur="shown.add(new Option(value))"><select id="shown" aria-label="Shown as"><option>admin</select>`,
    );
    const fields = [{ label: "Name", value: "Neil" }, { label: "Shown as", value: "Neil" }];
    (await noracu.ok("browser_fill", { fields })).has(/^delivered_verified/);
  },

  async "a drawn select in a line of text, whose caption is a text box, is set"({ noracu, open }) {
    await open(
      `<span id="box" role="combobox" aria-controls="menu" aria-expanded="false" onclick="menu.hidden = false"><span role="textbox">Ash</span></span>
      <div id="menu" role="listbox" hidden onclick="box.firstChild.textContent = 'Elm'; hidden = true"><p role="option">Elm</div>`,
    );
    (await noracu.ok("browser_fill", { selector: "#box", value: "Elm" })).has(/^delivered_verified/);
  },

  async "a row's field keeps its index when the drawn select beside it is set, but not when the page sets that"(
    { noracu, site, open },
  ) {
    const view = await open(
      `<ul><li>New title <select id="real" hidden><option>Ash<option>Elm<option>Oak</select>
      <span id="box" role="combobox" aria-label="Kind" aria-controls="menu" aria-expanded="false" onclick="menu.hidden = false">Ash</span>
      <input></li><li>Reason <input></li></ul>
      <div id="menu" role="listbox" hidden onclick="real.options[1].selected = true; box.textContent = 'Elm'; hidden = true"><p role="option">Elm</div>`,
    );
    const [kind, title] = [view.index("combobox"), view.index("combobox") + 1];
    const fields = [{ element_index: kind, value: "Elm" }, { element_index: title, value: "Start" }];
    (await noracu.ok("browser_fill", { fields })).has(/^delivered_verified/);
    await site.run("box.textContent = 'Oak'");
    await noracu.fails("element_no_longer_valid", "browser_fill", fields[1]);
  },

  async "a choice that is set stays set"({ noracu, site, open }) {
    await open(PICKER);
    for (const value of ["alice", "bob", "bob"]) {
      (await noracu.ok("browser_fill", { label: "Assignees", value })).has(/^delivered_verified/);
    }
    assert.equal(await site.run("clicks[0]"), true, "alice was cleared on the way");
    assert.deepEqual(await site.run(`[menu.querySelectorAll(".on").length, menu.hidden]`), [2, true]);
  },

  async "a list that is open already is chosen from, with or without roles"({ noracu, site, open }) {
    for (
      const option of ['<div role="option">${tree}</div>', '<div title="${tree}"><div>${tree}</div></div>']
    ) {
      await open(dropdown(option));
      await noracu.ok("browser_click", { label: "Tree" });
      (await noracu.ok("browser_fill", { label: "Tree", value: "Cedar" })).has(/^delivered_verified/);
      assert.deepEqual(await site.run("clicks"), ["Cedar"]);
    }
  },

  async "a select that serves as a menu is no failure"({ noracu, open }) {
    await open(
      `<select aria-label="Add" onchange="this.after('Added ' + value); selectedOptions[0].disabled = true; value = ''">
      <option><option>Status</select>`,
    );
    (await noracu.ok("browser_fill", { label: "Add", value: "Status" })).has("Added Status");
    await noracu.fails("not_actionable", "browser_fill", { label: "Add", value: "Status" });
  },

  async "a list box's option can be clicked, and new options are told"({ noracu, open }) {
    await open(
      `<select multiple aria-label="Free" ondblclick="taken.append(event.target); taken.value = ''"><option>Ash<option>Elm</select>
      <p><select multiple id="taken" aria-label="Taken"></select>`,
    );
    (await noracu.ok("browser_click", { text: "Elm", count: 2 }))
      .has(/^delivered_verified/, 'listbox "Free" = "" ("Ash")', 'listbox "Taken" = "" ("Elm")');
  },

  async "suggestions with no roles stay open after a fill"({ noracu, open }) {
    await open(`<input aria-label="Task" oninput="menu.hidden = false" onchange="menu.hidden = true">
      <div id="menu" hidden style="position:absolute"><a href="#">Pack the archive</a></div>`);
    (await noracu.ok("browser_fill", { label: "Task", value: "Pack" })).has("Pack the archive");
  },

  async "a choice's options are awaited by the next field of the same fill"({ noracu, open }) {
    await open(
      `<select aria-label="Land" onchange="fetch('/slow?ms=150').then(() => town.add(new Option('Oslo')))">
      <option><option>Norway</select><select id="town" aria-label="Town"><option></select>`,
    );
    const fields = [{ label: "Land", value: "Norway" }, { label: "Town", value: "Oslo" }];
    (await noracu.ok("browser_fill", { fields })).has(/^delivered_verified/);
  },

  async "a group of radios takes the label of one"({ noracu, site, open }) {
    const radios = (name) =>
      ["Post", "Post abroad"].map((way) =>
        `<label><input type="radio" name="${name}" value="${way}">${way}</label>`
      ).join("");
    await open(
      `<form id="order"><fieldset><legend>Out</legend>${
        radios("out")
      }<fieldset><label><input type="radio">Air</label></fieldset></fieldset>
      <div role="radiogroup" aria-label="Back">${radios("back")}</div></form>`,
    );
    const fields = [{ label: "Out", value: "Post abroad" }, { label: "Back", value: "Post" }];
    (await noracu.ok("browser_fill", { fields })).has(/^delivered_verified/);
    assert.deepEqual(await site.run("[order.out.value, order.back.value]"), ["Post abroad", "Post"]);
    (await noracu.fails("element_not_found", "browser_fill", { label: "Out", value: "Air" })).has(
      'radio "Post"',
    );
  },

  async "a search box keeps its text, and no suggestion is clicked"({ noracu, site, open }) {
    await open(
      `<input role="combobox" aria-label="Search" aria-controls="menu" oninput="menu.hidden = false" onblur="menu.hidden = true">
      <ul role="listbox" id="menu" hidden onclick="clicks.push(1)"><li role="option">Oslo</ul>`,
    );
    (await noracu.ok("browser_fill", { label: "Search", value: "Oslo" })).has(
      /^delivered_verified/,
      'option "Oslo"',
    );
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "a field that drops free text has its option chosen, whatever its role"({ noracu, site, open }) {
    await open(
      `<input id="box" role="listbox" aria-label="Tree" aria-controls="menu" aria-expanded="false" onblur="show(false); value = clicks.at(-1) ?? ''"
        onfocus="show(true)"><ul id="menu" hidden onmousedown="clicks.push(event.target.textContent)"><li role="option">Ash<li role="option">Elm</ul>
      <script>const show = (isOpen) => menu.hidden = !(box.ariaExpanded = isOpen)</script>`,
    );
    (await noracu.ok("browser_fill", { label: "Tree", value: "Elm" })).has(/^delivered_verified/);
    assert.deepEqual(await site.run("clicks"), ["Elm"]);
  },

  async "a native slider hidden in a drawn thumb shows, and its app hears of the value once"(
    { noracu, site, open },
  ) {
    const view = await open(
      `<div style="position:relative;margin:40px;height:20px"><div style="position:absolute;width:12px;height:12px;background:red">
        <div style="position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)"><input type="range" id="fee" aria-label="Fee"
          aria-labelledby="fee fee" max="900000" step="5" value="20" onkeyup="clicks.push(value)"></div>
        <span style="position:absolute;top:-24px;color:red">low</span></div></div>`,
    );
    view.has('slider "Fee" = "20" ("0 to 900000")', "low");
    for (const value of ["123455", "35"]) {
      (await noracu.ok("browser_fill", { label: "Fee", value })).has(/^delivered_verified/);
    }
    assert.deepEqual(await site.run("clicks"), ["123455", "35"]);
  },

  async "a drawn slider takes a value, and one between its steps is not verified"({ noracu, site, open }) {
    await open(
      `<div id="price" role="slider" tabindex="0" aria-label="Price" aria-valuenow="20" aria-valuemax="500" style="width:20px;height:20px"
      onkeydown="ariaValueNow = +ariaValueNow + ({ ArrowRight: 5, ArrowLeft: -5, PageUp: 50, PageDown: -50 }[event.key] ?? 0)"></div>`,
    );
    (await noracu.ok("browser_fill", { label: "Price", value: "335" })).has(/^delivered_verified/);
    assert.equal(await site.run("price.ariaValueNow"), "335");
    (await noracu.ok("browser_fill", { label: "Price", value: "321" })).has(/^delivered_unverified/, '"320"');
    await noracu.fails("invalid_arguments", "browser_fill", { label: "Price", value: "501" });
  },
});
