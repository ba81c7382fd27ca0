// Follows secrets along every way out: replies, pictures, saved files, the trace, the log, a flow and process arguments.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { connectBrowser, runCases, times } from "../support/browser.js";
import { countRed } from "../support/pictures.js";
import { processesWith } from "../support/processes.js";
import { homeWithSecrets } from "../support/secrets.js";
import { startSite } from "../support/site.js";

/** Each part is too short to be known alone, and occurs in no id, port or path. */
const PARTS = { named: ["Zyq7-", "Wuxj", "!Qov4"], typed: ["Kiwz", "9+Jyx", "Vuq2"] };
const [NAMED, TYPED] = Object.values(PARTS).map((parts) => parts.join(""));
const PRINTED = "Hq4Zx81mVu7Jw2Ky9Tn5";
const FORMATTED = `ghp_${"Xw52Jq".repeat(6)}`;
const [SHORT, COMMON] = ["qx!z", "sunshine"];
const LEAK = /Zyq7|Wuxj|Qov4|Kiwz|Jyx|Vuq2|Hq4Zx|Ky9Tn|Xw52Jq|qx!z/;

const SPREADS = {
  emphasis: ([a, b, c]) => `<p>Was <b>${a}</b><i>${b}</i>${c} then</p>`,
  link: ([a, b, c]) => `<p>Was ${a}<a href="/more">${b}</a>${c} then</p>`,
  buttons: (parts) => `<p>${parts.map((part) => `<button>${part}</button>`).join("")}</p>`,
  lines: (parts) => `<p>${parts.join("<br>")}</p>`,
  struck: ([a, b, c]) => `<p>${a}<del>${b}</del><code>${c}</code></p>`,
  cells: (parts) =>
    `<table><tr><th>${parts.join("<th>")}<tr><td>${parts.join("<td>")}<tr><td>Ash<td>1<td>2</table>`,
  items: (parts) => `<ul><li>${parts.join("<li>")}</ul>`,
  cut: (parts) => `<p><input aria-label="Note" placeholder="${"z".repeat(72)} ${parts.join("")}"></p>`,
  fields: (parts) => `<p>${parts.map((part) => `<input aria-label="Part" value="${part}">`).join("")}</p>`,
};
const INK = "<style>p, p *, th, tr:nth-child(2) { color: red; font-size: 24px }</style>";
/** Puts what follows beyond all that a first view or a baseline reads. */
const FILLER = times(55, () => `<p style="height:200px">${"Some words. ".repeat(90)}</p>`);
const spread = (parts) => INK + Object.values(SPREADS).map((make) => make(parts)).join("<hr>");
const savedPath = (reply) => /saved: (.*)/.exec(reply.text)[1];

const CASES = {
  async "named, typed and printed secrets are entered"({ noracu, site, open }) {
    const view = await open(
      `<label>Password <input type="password"></label><label>Passphrase <input></label><label>Secret key <input></label>
      <ul><li>API key: ${PRINTED} <button>Revoke</button><li>Old <button>Revoke</button></ul>
      <script>oninput = ({ target }) => { console.log(target.value); throw new Error(target.value) }</script>`,
    );
    await noracu.ok("browser_click", { element_index: view.index('button "Revoke"', "API key") });
    await noracu.ok("browser_fill", {
      fields: [{ label: "Password", secret: "bank" }, {
        label: "Secret key",
        secret: /secret-\d+/.exec(view.text)[0],
      }],
    });
    await noracu.ok("browser_click", { selector: "label:nth-of-type(2) input" });
    await noracu.ok("browser_type", { text: TYPED });
    assert.deepEqual(
      await site.run(`[...document.querySelectorAll("input")].map((field) => field.value)`),
      [NAMED, TYPED, PRINTED],
    );
    await noracu.ok("browser_logs");
    await noracu.ok("browser_navigate", { url: `${site.page("Bye")}?q=${encodeURIComponent(TYPED)}` });
  },

  async "no part of a spread copy shows, on the secret's origin or another"({ noracu, site }) {
    for (const [parts, host] of [[PARTS.named, "b.test"], [PARTS.typed, "127.0.0.1"]]) {
      const view = await noracu.ok("browser_navigate", { url: site.page(spread(parts), host) });
      view.has('link "[redacted]"', "then", "Ash | 1 | 2");
      for (const format of ["markdown", "html"]) (await noracu.ok("browser_read", { format })).has("then");
      await noracu.ok("browser_read", { selector: "i" });
      await noracu.ok("browser_find", { selector: "p *", limit: 50 });
      (await noracu.ok("browser_click", { element_index: view.index("button") })).lacks("redacted");
    }
  },

  async "nor is one in a saved file or a picture"({ noracu, site }) {
    await noracu.ok("browser_navigate", {
      url: site.page(`${spread(PARTS.named)}<textarea>${PARTS.typed.join("\n")}</textarea>`, "c.test"),
    });
    for (const format of ["markdown", "text", "csv"]) {
      assert.match(Deno.readTextFileSync(savedPath(await noracu.ok("browser_save", { format }))), /Ash/);
    }
    const pdf = savedPath(await noracu.ok("browser_save", { format: "pdf" }));
    (await noracu.ok("browser_read", { download: basename(pdf) })).has("Ash");
    const redIn = async () => countRed((await noracu.ok("browser_screenshot", { format: "png" })).images[0]);
    const { buttons, cells, fields } = SPREADS;
    const body = (parts) => INK + [buttons, cells, fields].map((make) => make(parts)).join("");
    const show = (parts) => noracu.ok("browser_navigate", { url: site.page(body(parts), "c.test") });
    await show(["plain", "old", "words"]);
    assert(await redIn() > 500);
    await show(PARTS.named);
    assert.equal(await redIn(), 0);
  },

  async "a copy is hidden when a click brings it, under a cursor, and when only its format tells"(
    { noracu, site },
  ) {
    const { link, cells, lines } = SPREADS;
    const url = site.remotePage(
      `<button onclick="out.innerHTML = late.innerHTML">Show</button><div id="out"></div>
      <template id="late">${link(PARTS.named)}${cells(PARTS.typed)}${lines(PARTS.named)}</template>`,
      "d.test",
    );
    await noracu.ok("browser_navigate", { url });
    (await noracu.ok("browser_click", { text: "Show" })).has("Ash");
    await site.run(`out.append("Done")`);
    (await noracu.ok("browser_wait", { text: "Done" })).has("Done");

    const long = `${FILLER}<p><b>Kiwz</b><i>9+JyxVuq</i>… cut</p>`;
    await noracu.ok("browser_navigate", { url: site.page(long, "d.test") });
    (await noracu.pages("browser_read", { format: "html", max_chars: 40_000 })).at(-1).has("cut");

    const code = `${FILLER}<pre><b>${FORMATTED.slice(0, 14)}</b>${FORMATTED.slice(14)}</pre>`;
    await noracu.ok("browser_navigate", { url: site.page(code, "d.test") });
    (await noracu.ok("browser_read", { format: "html", selector: "pre" })).has(/redacted secret-\d/);
  },

  async "on another origin, a right guess fares as a wrong one"({ noracu, site }) {
    const unseen = `ghp_${"Xw52Jq".repeat(5)}Other9`;
    const body = `${FILLER}<p>Was ${NAMED}</p>
      ${SPREADS.link(PARTS.named)}<p><input aria-label="Note ${NAMED}"></p><p>${unseen}</p>
      <p>Menu <button hidden>${NAMED}</button></p><p><a href="/in?token=Wuxj" data-x="${NAMED}">In</a></p>
      <p>Row ${NAMED} <button>Open</button></p><textarea cols="60">Mine is ${NAMED}</textarea>`;
    const tries = [
      ["browser_find", { text: "Zyq7-W" }],
      ["browser_wait", { text: "Wuxj", timeout_ms: 0 }],
      ["browser_wait", { text: unseen.slice(0, 9), timeout_ms: 0 }],
      ["browser_click", { text: NAMED }],
      ["browser_click", { text: "Open", near: "Zyq7" }],
      ["browser_fill", { label: `Note ${NAMED}`, value: "x" }],
      ["browser_edit", { selector: "textarea", find: "is Zyq" }],
      ["browser_find", { selector: "a[href*='token=W']" }],
      ["browser_find", { selector: "p:has([/**/data-x^=Zyq i])" }],
    ];
    const url = site.page(body, "b.test");
    for (const [tool, args] of tries) {
      // A new document each time, whose agent has learned nothing.
      await noracu.ok("browser_navigate", { url });
      (await noracu.call(tool, args)).has(/no matches|^timeout|^element_not_found/).lacks("is hidden inside");
    }
    await noracu.ok("browser_navigate", { url });
    await noracu.ok("browser_click", { selector: "textarea" });
    await noracu.ok("browser_press_key", { key: "End" });
    (await noracu.ok("browser_press_key", { key: "shift+ArrowLeft", repeat: 4 })).has("text is selected");
    (await noracu.ok("browser_find", { selector: "a[href^='/in?token=']" })).has('link "In"');
  },

  async "a short or common secret is hidden in what the page says while the field holds it"(
    { noracu, site, open },
  ) {
    await open(
      `<input type="password" id="word"><label>PIN <input id="pin"></label><table><tr><td>Ash<td>none<tr><td>Bo<td></table>
      <input id="mirror"><button onclick="alert('Got ' + pin.value)">Tell</button>
      <script>console.log("before: ${COMMON}");
      oninput = ({ target: { value } }) => {
        document.querySelector("tr + tr td + td").append(value + " ");
        console.log("got", value);
        document.title = mirror.title = mirror.value = value;
        history.replaceState(0, "", "#" + value);
        fetch("/${COMMON}/check?v=" + value, { method: "POST", body: "is " + value });
        throw new Error("no " + value);
      }</script>`,
    );
    const fields = [{ selector: "#word", value: COMMON }, { selector: "#pin", value: SHORT }];
    (await noracu.ok("browser_fill", { fields })).has("no [redacted]").lacks(new RegExp(`(?<!/)${COMMON}`));
    const csv = Deno.readTextFileSync(savedPath(await noracu.ok("browser_save", { format: "csv" })));
    assert.equal(csv, "Ash,none\r\nBo,[redacted] [redacted]\r\n");
    for (const tool of ["browser_snapshot", "browser_tabs"]) (await noracu.ok(tool)).has("#[redacted]");
    await noracu.ok("browser_read", { format: "html" });
    const requests = (await noracu.ok("browser_logs", { kind: "network", pattern: "check" }))
      .has(`/${COMMON}/check`).lacks(`=${COMMON}`);
    (await noracu.ok("browser_logs", { request: Number(/#(\d+)/.exec(requests.body)[1]) })).has(
      "is [redacted]",
    );
    (await noracu.ok("browser_click", { text: "Tell" })).has("Got [redacted]");
    await noracu.ok("browser_dialog", { accept: true });

    await site.run(`word.value = ""`);
    await noracu.ok("browser_snapshot");
    await site.run(`console.log("after: ${COMMON}")`);
    await noracu.ok("browser_navigate", {
      url: site.page(`<p>${COMMON} today<script>console.log("later: ${COMMON}")</script>`),
    })
      .then((reply) => reply.has(`${COMMON} today`));
    const log = await noracu.ok("browser_logs");
    assert.deepEqual(log.body.match(new RegExp(`\\S+(?= ${COMMON})`, "g")), ["before:", "after:", "later:"]);
  },
};

Deno.test("canaries", async (test) => {
  await using site = startSite();
  using home = homeWithSecrets(
    `[bank]\nsites = ["${site.url("")}"]\ncommand = ["sh", "-c", "echo \\"$TEST_PASSWORD\\""]`,
  );
  const [log, trace, flow] = ["log", "trace", "flow.json"].map((name) => `${home.path}/${name}`);
  await using noracu = await connectBrowser({
    home: home.path,
    env: { NORACU_LOG: log, NORACU_TRACE: trace, NORACU_RECORD: flow, TEST_PASSWORD: NAMED },
  });
  const callTool = noracu.client.callTool.bind(noracu.client);
  noracu.client.callTool = async (...args) => {
    const result = await callTool(...args);
    assert.doesNotMatch(result.content[0].text, LEAK);
    return result;
  };
  Deno.mkdirSync(`${home.path}/downloads`, { recursive: true });
  await runCases(test, CASES, { noracu, site });

  await test.step("no file or process argument holds one", async () => {
    const saved = [...Deno.readDirSync(`${home.path}/downloads`)].map(({ name }) =>
      `${home.path}/downloads/${name}`
    );
    for (const path of [log, trace, flow, ...saved.filter((path) => !path.endsWith(".pdf"))]) {
      assert.doesNotMatch(path + Deno.readTextFileSync(path), LEAK, path);
    }
    assert.match(Deno.readTextFileSync(flow), /"secret": ?"bank"[^]*"text": ?"\$\{secret\d\}"/);
    assert(!Deno.readTextFileSync(flow).includes(COMMON));
    assert((await processesWith(home.path)).length > 0);
    for (const secret of [NAMED, TYPED, PRINTED]) assert.deepEqual(await processesWith(secret), []);
  });
});
