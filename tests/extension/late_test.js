// A tab that the person shares has been running for a while before any script of noracu's is in it.
import { runCases } from "../support/browser.js";
import { connectOwnBrowser, shareTab } from "../support/own-browser.js";
import { startSite } from "../support/site.js";
import { EVIDENCE_CASES } from "./evidence-cases.js";

Deno.test("a shared tab", async (test) => {
  await using site = startSite();
  await using own = await connectOwnBrowser();
  const late = (body) => shareTab(own, site.remotePage(body));
  await runCases(test, { ...EVIDENCE_CASES, ...CASES }, { ...own, site, late });
});

const CASES = {
  async "a script that writes into its own frame is followed there"({ noracu, late }) {
    await late(
      `<button onclick="frames[0].document.body.textContent = 'Written'">Write</button><iframe srcdoc="Empty"></iframe>`,
    );
    (await noracu.ok("browser_click", { text: "Write" })).has(/^delivered_verified/, "Written");
  },

  async "a page that has replaced Promise still reads its answers"({ noracu, late }) {
    await late(
      `<button onclick="fetch('/slow?ms=0').then((response) => response.text()).then((text) => out.textContent = text)">Load</button>
      <p id="out"></p><script>Promise = class { #own; then() { this.#own } }</script>`,
    );
    (await noracu.ok("browser_click", { text: "Load" })).has(/^delivered_verified/, "late answer");
  },

  async "an older timer that leaves the page is no effect"({ noracu, site, late }) {
    const next = site.page("<p>Signed out</p>");
    for (const leave of [`location = "${next}"`, "form.submit()", "link.click()"]) {
      await late(
        `<button onclick="isDue = true">Nothing</button><form id="form" action="${next}"></form><a id="link" href="${next}"></a>
        <script>let isDue; setInterval(() => isDue && (isDue = false, ${leave}), 1)</script>`,
      );
      (await noracu.ok("browser_click", { text: "Nothing" })).has(/^delivered_unverified/, "Signed out");
    }
  },

  async "a password that was revealed beforehand stays hidden"({ noracu, late }) {
    await late(
      `<input id="a" type="password" value="canary-one"><input id="b" type="password" spellcheck="false" value="canary-two">
      <form spellcheck="false"><input id="c" type="password" value="canary-three"><input value="Town"></form><input spellcheck="false" value="Street">
      <p id="host"></p><script>const root = host.attachShadow({ mode: "closed" }); root.innerHTML = "<input type=password value=canary-four>";
      for (const field of [a, b, c, root.firstChild]) field.type = "text"</script>`,
    );
    (await noracu.ok("browser_find", { role: "textbox" })).has("6 matches", "Town", "Street").lacks("canary");
    (await noracu.ok("browser_read", { format: "html" })).lacks("canary");
  },

  async "click listeners that a library added beforehand are found"({ noracu, late }) {
    await late(
      `<div id="own">Property</div><div id="query">Query</div><div id="vue">Record</div><div id="data">Plain</div>
      <script>own.onclick = () => {}; query.jQuery371 = { events: { click: [] } };
      vue[Symbol("_vei")] = { onClick() {} }; data.model = { title: "click" };
      data.addEventListener("click", () => data.textContent = "Heard")</script>`,
    );
    (await noracu.ok("browser_snapshot")).has(
      'clickable "Property"',
      'clickable "Query"',
      'clickable "Record"',
    )
      .lacks('clickable "Plain"');
    (await noracu.ok("browser_click", { text: "Plain" })).has(/^delivered_verified/, "Heard");
  },
};
