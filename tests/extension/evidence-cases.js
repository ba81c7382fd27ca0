// What counts as an effect where the page's scripts ran first. They run in Chromium and in WebKit.
import assert from "node:assert/strict";
import { ROOT } from "../support/client.js";

const click = (noracu, text) => noracu.ok("browser_click", { text });

/** It restyles itself and grows a ripple, which is a mutation of the click's own that shows nothing. */
const RIPPLE =
  `<button onclick="this.className = 'pressed' + Math.random(); this.append(document.createElement('u')); start()">Nothing</button>`;

/**
 * Each goes off once, just after the press, so no watching beforehand could tell it from an effect. Its timer
 * holds the browser's own functions, as a script that was there first does.
 */
const STRAYS = {
  text: `out.textContent = "Changed"`,
  "text beside the button": `beside.textContent = "Changed"`,
  "a sibling's style": `flag.className = "up"`,
  request: `fetch("/slow?ms=20").then((response) => response.text()).then((text) => out.textContent = text)`,
  timer: `setTimeout(() => out.textContent = "Changed", 20)`,
  value: `setValue.call(field, "Changed")`,
  check: `box.checked = true`,
  focus: `field.focus()`,
  scroll: `far.focus()`,
  address: `history.pushState(0, "", "?moved")`,
  message: `channel.port2.postMessage(0)`,
  "frame's message": `frames[0].eval("parent.postMessage(0, '*')")`,
  "thousands of cells": `for (const cell of cells.children) cell.firstChild.data = "y"`,
  popover: `pop.showPopover()`,
};
const STAGE = `<style>#flag + p { display: none } #flag.up + p { display: block }</style>
  <p>${RIPPLE} <span id="beside"></span></p><p id="out">Same</p><div><b id="flag"></b><p>Revealed</p></div>
  <input id="field"><input id="box" type="checkbox"><div id="pop" popover>Popped</div><iframe srcdoc="Frame"></iframe>
  <div id="cells" hidden></div><p style="margin-top:2000px"><a id="far" href="#">Far</a></p><script>
  const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set;
  const channel = new MessageChannel();
  onmessage = channel.port1.onmessage = ({ data }) => out.textContent = "Message " + data + Math.random();
  let stray, isDue; const start = () => isDue = true;
  setInterval(() => isDue && (isDue = false, stray()), 5)</script>`;

const APP = `<div id="app"></div><script src="/lib/react/umd/react.production.min.js"></script>
  <script src="/lib/react-dom/umd/react-dom.production.min.js"></script><script>
  const { createElement: h, useEffect, useState } = React;
  const ask = (text) => fetch("/slow?ms=30&text=" + text).then((response) => response.text());
  function App() {
    const [[said, say], [wanted, want], [isAll, setAll], [news, setNews]] = [useState("Idle"), useState(), useState(false), useState(0)];
    useEffect(() => void (wanted && ask(wanted).then(say)), [wanted]);
    useEffect(() => void (window.feed = setInterval(() => setNews((count) => count + 1), 50)), []);
    const buttons = {
      Nothing() {},
      Now: () => say("At once"),
      Fetch: () => ask("Fetched").then(say),
      Timer: () => setTimeout(say, 30, "Timed"),
      Chain: () => ask("Chained").then(want),
      Transition: () => React.startTransition(() => say("Deferred")),
      Tick: () => setAll(true),
    };
    return [...Object.entries(buttons).map(([name, onClick]) => h("p", { key: name }, h("button", { onClick }, name))),
      h("p", { key: 1 }, said), h("p", { key: 2 }, "News " + news), h("input", { key: 3, type: "checkbox", checked: isAll, readOnly: true })];
  }
  ReactDOM.createRoot(app).render(h(App))</script>`;

/** Each shows its one effect in a later task, through something that the page made beforehand. */
const LATER = {
  request:
    `const request = new XMLHttpRequest(); request.onload = show; request.open("GET", "/slow?ms=20"); request.send()`,
  worker: `worker.postMessage(0)`,
  file: `Object.assign(new FileReader(), { onload: show }).readAsText(new Blob(["x"]))`,
  database: `database.transaction("notes", "readwrite").objectStore("notes").put(1, 1).onsuccess = show`,
  transition: `dot.ontransitionend = show; dot.style.opacity = 0.5`,
  animation: `dot.animate({ opacity: [1, 0.9] }, 30).finished.then(show)`,
};

/** `late(html)` opens a page whose scripts have run before any of noracu's. */
export const EVIDENCE_CASES = {
  async "nothing that an older timer does passes for a click's effect"({ noracu, site, late }) {
    await late(STAGE);
    for (const [name, script] of Object.entries(STRAYS)) {
      if (name.startsWith("thousands")) {
        await site.run(
          `cells.innerHTML = "<i>x</i>".repeat(2500) + "<i id=last>x</i>"; cells.hidden = false; [...cells.children].slice(0, -1).forEach((cell) => cell.hidden = true)`,
        );
      }
      await site.run(`document.activeElement.blur(); void (stray = () => { ${script}; clicks.push(1) })`);
      const { text } = await click(noracu, "Nothing");
      assert.match(text, /^delivered_unverified(?![^]*busy)/, `${name}:\n${text}`);
      assert.equal(await site.run("clicks.splice(0).length"), 1, name);
    }
  },

  async "a feed is no answer, though the click wrote to it"({ noracu, site, late }) {
    await late(`<button onclick="worker.postMessage(0)">Nothing</button><p id="out"></p><script>
      const worker = new Worker(URL.createObjectURL(new Blob(["setInterval(() => postMessage(' news'), 40)"])));
      let heard; worker.onmessage = ({ data }) => (out.append(data), heard?.())</script>`);
    await site.run("new Promise((done) => heard = done)");
    (await click(noracu, "Nothing")).has(/^delivered_unverified/);
  },

  async "a React app's effects are verified, however it schedules them, and its feed is not"(
    { noracu, site, late },
  ) {
    site.folder("/lib/", `${ROOT}node_modules/`);
    await late(APP);
    (await click(noracu, "Nothing")).has(/^delivered_unverified/);
    // React would draw the feed and an effect in one task, whenever both were due.
    await site.run("clearInterval(feed)");
    const effects = {
      Now: "At once",
      Fetch: "Fetched",
      Timer: "Timed",
      Chain: "Chained",
      Transition: "Deferred",
      Tick: "checked",
    };
    for (const [text, effect] of Object.entries(effects)) {
      (await click(noracu, text)).has(/^delivered_verified/, effect);
    }
  },

  async "an effect is followed through requests, workers, storage and animations"({ noracu, site, late }) {
    await late(
      `<p id="dot" style="transition:opacity 30ms">Dot</p><p id="out"></p>${
        Object.entries(LATER).map(([name, script]) =>
          `<p><button onclick='last = "${name}"; ${script}'>${name}</button></p>`
        ).join("")
      }<script>const show = () => out.textContent = "Shown " + last;
      const worker = new Worker(URL.createObjectURL(new Blob(["onmessage = () => postMessage(0)"])));
      worker.onmessage = ({ data }) => show();
      const opening = indexedDB.open("evidence"); opening.onupgradeneeded = () => opening.result.createObjectStore("notes");
      var database, opened = new Promise((done) => opening.onsuccess = () => done(database = opening.result))</script>`,
    );
    await site.run("opened.then(() => 0)");
    for (const name of Object.keys(LATER)) {
      (await click(noracu, name)).has(`Shown ${name}`, /^delivered_verified/);
    }
  },
};
