// The page changes after noracu has aimed, so only the check inside the event itself can hold the input back.
import assert from "node:assert/strict";
import { browserSuite } from "../support/browser.js";

const COVER = `<div id="cover" hidden style="position:fixed;inset:0" onclick="clicks.push('cover')"></div>`;

browserSuite("the last moment", {
  async "a cover that comes with the pointer gets no click"({ noracu, site, open }) {
    await open(`<button onpointermove="cover.hidden = false">Pay</button>${COVER}`);
    (await noracu.fails("occluded", "browser_click", { text: "Pay" })).has("not_delivered");
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "nor does one that comes over the target's frame"({ noracu, site, open }) {
    const inner = site.page(`<button onpointermove="parent.cover.hidden = false">Pay</button>`);
    await open(`<iframe src="${inner}"></iframe>${COVER}`);
    (await noracu.fails("occluded", "browser_click", { text: "Pay" })).has("not_delivered");
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "a press that hands the node to another row is not finished"({ noracu, site, open }) {
    const row = (name) =>
      `<li><span>${name}</span> <button onpointerdown="this.parentNode.firstChild.textContent = 'Invoice 9'" onclick="clicks.push(1)">Delete</button></li>`;
    const view = await open(`<ul>${row("Invoice 7")}${row("Invoice 8")}</ul>`);
    (await noracu.ok("browser_click", { element_index: view.index("button", "Invoice 7") })).has("held back");
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "a press that is not finished leaves no button held"({ noracu, site, open }) {
    await open(
      `<li><b id="title">Invoice 7</b> <button onpointerdown="document.querySelector('b').textContent = 'Invoice 9'">Delete</button></li>
      <li><b>Invoice 8</b> <button>Delete</button></li>
      <script>for (const type of ["pointerup", "mouseup", "click"]) document.addEventListener(type, ({ target }) => clicks.push(type + " " + target.localName))</script>`,
    );
    (await noracu.ok("browser_click", { text: "Delete", near: "Invoice 7" })).has("held back");
    assert.deepEqual(await site.run("clicks"), ["pointerup html", "mouseup html"]);
  },

  async "a tab that goes to another address on the press gets its click"({ noracu, site, open }) {
    await open(
      `<button role="tab" onpointerdown="ariaSelected = true; history.pushState(0, '', '/two'); document.title = 'Two'"
      onclick="clicks.push(1)">Two</button>`,
    );
    (await noracu.ok("browser_click", { text: "Two" })).has(/^delivered_verified/);
    assert.deepEqual(await site.run("clicks"), [1]);
  },

  async "typing stops when another kind of field takes the focus"({ noracu, site, open }) {
    await open(`<input id="wanted" oninput="thief.focus()"><textarea id="thief"></textarea>`);
    await noracu.ok("browser_click", { selector: "#wanted" });
    (await noracu.call("browser_type", { text: "private" })).has("the first 1 of 7 characters went in");
    assert.equal(await site.run("thief.value"), "");
  },
});
