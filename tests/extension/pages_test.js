// Where the extension must do by itself what a browser does for real input and for DevTools.
import assert from "node:assert/strict";
import { runCases } from "../support/browser.js";
import { alterAgentsWorld, connectOwnBrowser, eventually, wish } from "../support/own-browser.js";
import { html, startSite } from "../support/site.js";
import { INPUT_CASES } from "./input-cases.js";

Deno.test("pages", async (test) => {
  await using site = startSite();
  const folder = await Deno.makeTempDir();
  await using own = await connectOwnBrowser({ cwd: folder, env: { NORACU_ALLOW_EVAL: "1" } });
  await own.person.grant(own.noracu, site.url("/"));
  await runCases(test, { ...INPUT_CASES, ...CASES }, { ...own, site, folder });
  await Deno.remove(folder, { recursive: true });
});

const ASKING = `<button onclick="out.textContent = 'Got ' + confirm('Sure?')">Go</button>
  <button onclick="out.textContent = 'Got ' + prompt('Name?', 'none')">Name</button><p id="out"></p>`;

const CASES = {
  async "a dialog is the browser's own until an answer is armed, and then only once"(
    { noracu, person, open },
  ) {
    const leaveToPerson = async () => {
      (await noracu.ok("browser_click", { text: "Go" })).has('dialog: confirm "Sure?"', "only the person");
      (await noracu.fails("dialog_open", "browser_dialog", { accept: true })).has("not_delivered");
      await noracu.fails("dialog_open", "browser_snapshot");
      await (await eventually(() => person.dialogs.pop())).dismiss();
      await eventually(async () => (await noracu.call("browser_snapshot")).text.includes("Got false"));
    };
    await open(ASKING);
    await noracu.ok("browser_dialog", { accept: true });
    (await noracu.ok("browser_click", { text: "Go" })).has(
      /^delivered_verified/,
      "confirm accepted",
      "Got true",
    );
    await noracu.ok("browser_dialog", { accept: true, text: "Ash" });
    // What the person decides about another site changes nothing here.
    for (const action of ["grant", "revoke"]) await wish(person, { action, site: "https://other.test" });
    (await noracu.ok("browser_click", { text: "Name" })).has("Got Ash");
    await leaveToPerson();

    await noracu.ok("browser_dialog", { accept: true });
    await open(ASKING);
    await leaveToPerson();
  },

  async "an armed answer lapses after 30 s by the page's own clock"({ noracu, person, open }) {
    const url = /http\S+/.exec((await open(ASKING)).body)[0];
    for (const [seconds, expected] of [[20, "confirm accepted"], [31, "only the person"]]) {
      await noracu.ok("browser_dialog", { accept: true });
      await alterAgentsWorld(person, url, "clock", seconds * 1000);
      (await noracu.ok("browser_click", { text: "Go" })).has(expected);
    }
    await (await eventually(() => person.dialogs.pop())).dismiss();
    await eventually(async () => !(await noracu.call("browser_snapshot")).isError);
  },

  async "a new page is shown with the data that its first script asked for"({ open }) {
    (await open(
      `<p id="out">Loading</p><img src="/slow?ms=100"><script>const ask = (text) => fetch("/slow?ms=200&text=" + text).then((response) => response.text());
      ask("Signed").then((text) => ask(text + "+in")).then((text) => out.textContent = text)</script>`,
    )).has("Signed in");
  },

  async "what a page logs once its first script has been fetched is kept"({ noracu, open }) {
    await open(`<script src="/slow?ms=500&type=text/javascript&text=console.log('Started')"></script>`);
    (await noracu.ok("browser_logs")).has("info: Started");
  },

  async "a shadow root that is parsed after the agent came is searched for secrets"({ open }) {
    const view = await open(
      `<script src="/slow?ms=300&type=text/javascript&text="></script><p>Copy: canary-inner</p><div id="host"></div>
      <script>host.attachShadow({ mode: "open" }).innerHTML = "<input hidden type=password value=canary-inner>"</script>`,
    );
    view.has("Copy: [redacted]");
  },

  async "console and network are logged, and a long field says that it was cut"({ noracu, site, open }) {
    await open(
      `<button onclick="console.warn('careful'); console.error('broken', { code: 7 }); console.log('x'.repeat(9000));
      fetch('/missing?token=s3cret').then((response) => response.text()); alert('y'.repeat(9000))">Go</button>`,
    );
    await noracu.ok("browser_dialog", { accept: true });
    (await noracu.ok("browser_click", { text: "Go" })).has("more characters cut");
    (await noracu.ok("browser_logs", { level: "warning" })).has(
      "warning: careful",
      "error: broken {code: 7}",
    );
    const [, kept, cut] = /(x+) … \((\d+) more characters cut\)/.exec(
      (await noracu.ok("browser_logs", { pattern: "xx" })).body,
    );
    assert(kept.length <= 4096 && kept.length + Number(cut) === 9000);
    (await noracu.ok("browser_logs", { kind: "network" })).has(/GET \S+missing\?token=\[redacted\] 404/);
    await site.run("for (let n = 0; n < 1500; n++) console.log('line ' + n)");
    await eventually(async () =>
      /line 1499/.test((await noracu.ok("browser_logs", { pattern: "1499" })).text)
    );
  },

  async "files reach an input, a chooser and a drop zone, up to 10 MB"({ noracu, open, folder }) {
    await Deno.writeTextFile(`${folder}/a.txt`, "héllo");
    await Deno.writeFile(`${folder}/big.png`, new Uint8Array(10 << 20).fill(65));
    await open(`<label>Receipt <input type="file" multiple onchange="show(this.files)"></label>
      <button onclick="const input = Object.assign(document.createElement('input'), { type: 'file', onchange: () => show(input.files) }); input.click()">Loose</button>
      <button onclick="hiddenInput.click()">Hidden</button><input id="hiddenInput" type="file" hidden onchange="show(this.files)">
      <div ondragover="event.preventDefault()" ondrop="event.preventDefault(); show(event.dataTransfer.files)">Drop here</div>
      <p id="out"></p><script>let count = 0;
      const show = ([file]) => { window.last = file; out.textContent = ["Upload", ++count, file.name, file.type, file.size].join(" ") }</script>`);
    for (const [position, text] of ["Receipt", "Loose", "Hidden", "Drop here"].entries()) {
      (await noracu.ok("browser_upload", { text, paths: ["a.txt"] })).has(
        `Upload ${position + 1} a.txt text/plain 6`,
      );
      (await noracu.ok("browser_evaluate", { js: "last.text()" })).has("héllo");
    }
    (await noracu.ok("browser_upload", { text: "Receipt", paths: ["big.png"] })).has("image/png 10485760");
    (await noracu.ok("browser_click", { text: "Hidden" })).has("use browser_upload");
    for (const paths of [["big.png", "a.txt"], Array(11).fill("a.txt"), ["."]]) {
      (await noracu.fails("invalid_arguments", "browser_upload", { text: "Receipt", paths })).has(
        "not_delivered",
      );
    }
  },

  async "the token cannot be uploaded"({ noracu, home, open }) {
    await open(`<input type="file">`);
    const paths = [`${home.home}/tokens/${home.tokens()[0]}`];
    await noracu.fails("policy_denied", "browser_upload", { selector: "input", paths });
  },

  async "a script runs once, in any form, unless the page's policy forbids it"({ noracu, site, open }) {
    await open("<script>var runs = 0</script>");
    const forms = [
      "++runs",
      "const a = ++runs; a",
      "await 0; return ++runs",
      "() => ++runs",
      "await Promise.resolve(++runs);",
    ];
    for (const [position, js] of forms.entries()) {
      assert.equal((await noracu.ok("browser_evaluate", { js })).body, String(position + 1));
    }
    (await noracu.fails("script_failed", "browser_evaluate", { js: "runs++; JSON.parse('{')" })).has(
      "SyntaxError",
    );
    assert.equal(await site.run("runs"), 6);
    const url = site.route(
      "/strict",
      () => html("Strict", { headers: { "content-security-policy": "default-src 'none'" } }),
    );
    await noracu.ok("browser_navigate", { url });
    (await noracu.fails("script_failed", "browser_evaluate", { js: "1" })).has("Content Security Policy");
  },

  async "what needs real input says so"({ noracu, open }) {
    await open(`<button onclick="event.isTrusted && (this.textContent = 'Hit')">Strict</button>
      <button onclick="window.open('/other')">Window</button><button onclick="document.body.requestFullscreen().catch(() => {})">Full</button>
      <input type="color">`);
    (await noracu.ok("browser_click", { text: "Strict" })).has(
      /^delivered_unverified/,
      "input here is synthetic",
    );
    (await noracu.ok("browser_click", { text: "Window" })).has("open a window, which needs real input");
    (await noracu.ok("browser_click", { text: "Full" })).has("needs real input");
    (await noracu.ok("browser_click", { selector: "input" })).has("picker opens only to real input");
    (await noracu.fails("policy_denied", "browser_press_key", { key: "cmd+v" })).has("clipboard");
  },

  async "a new tab opens only on a granted site"({ noracu, site, open }) {
    await open(`<a target="_blank" href="${site.page("Far", "far.test")}">Far</a>`);
    (await noracu.ok("browser_click", { text: "Far" })).has("no new tab (site_not_granted)");
    assert(!site.requests.some((request) => request.startsWith("far.test")));
  },

  async "a failed load and a download are reported, and history still works"({ noracu, person, site, open }) {
    const closed = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    closed.close();
    const url = `http://127.0.0.1:${closed.addr.port}/`;
    await person.grant(noracu, url);
    site.route("/report", () => new Response("a,b", { headers: { "content-disposition": "attachment" } }));
    await open(`<a href="/report">Export</a>`);
    (await noracu.ok("browser_click", { text: "Export" })).has(/^delivered_verified/, "a download began");
    (await noracu.fails("navigation_failed", "browser_navigate", { url })).has("ERR_CONNECTION_REFUSED");
    (await noracu.ok("browser_navigate", { action: "back" })).has("Export");
    await open("<p>First</p>");
    await open("<p>Second</p>");
    (await noracu.ok("browser_navigate", { action: "back" })).has("First");
    (await noracu.ok("browser_navigate", { action: "forward" })).has("Second");
    await noracu.fails("navigation_failed", "browser_navigate", { action: "forward" });
  },
};
