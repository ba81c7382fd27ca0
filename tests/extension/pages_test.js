// Without the debugger, as in Safari, the extension must do by itself what a browser does for real input and DevTools.
import assert from "node:assert/strict";
import { runCases } from "../support/browser.js";
import { alterAgentsWorld, connectOwnBrowser, eventually, showsRed, wish } from "../support/own-browser.js";
import { html, startSite } from "../support/site.js";
import { INPUT_CASES } from "./input-cases.js";
import { PAGE_CASES } from "./page-cases.js";

Deno.test("pages", async (test) => {
  await using site = startSite();
  const folder = await Deno.makeTempDir();
  await using own = await connectOwnBrowser({
    likeSafari: true,
    cwd: folder,
    env: { NORACU_ALLOW_EVAL: "1" },
  });
  await own.person.grant(own.noracu, site.url("/"));
  await runCases(test, { ...INPUT_CASES, ...PAGE_CASES, ...CASES }, { ...own, site, folder });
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

  async "what a page logs once its first script has been fetched is kept"({ noracu, open }) {
    await open(`<script src="/slow?ms=500&type=text/javascript&text=console.log('Started')"></script>`);
    (await noracu.ok("browser_logs")).has("info: Started");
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
    await site.run(`fetch("/cb?code=canary&pad=${"x".repeat(5000)}&state=1").then(() => 0)`);
    const { body } = (await noracu.ok("browser_logs", { kind: "network", pattern: "cb" })).has("/cb").lacks(
      "canary",
    );
    await noracu.fails("not_actionable", "browser_logs", { request: Number(/#(\d+)/.exec(body)[1]) });
    await site.run("for (let n = 0; n < 1500; n++) console.log('line ' + n)");
    await eventually(async () =>
      /line 1499/.test((await noracu.ok("browser_logs", { pattern: "1499" })).text)
    );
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

  async "a tab that is not being drawn gives no picture, since the last one had no masks"(
    { noracu, person, open },
  ) {
    const url = /http\S+/.exec((await open(`<input type="password" value="canary">`)).body)[0];
    await alterAgentsWorld(person, url, "undrawn");
    (await noracu.fails("capture_failed", "browser_screenshot")).has("uncover");
  },

  async "what loads or moves while a long page is pictured is masked too"({ noracu, site, open }) {
    const late = site.page(`<body style="background:#f00">`, "lazy.test");
    await open(`<p style="height:1500px"></p><input type="password" value="canary-secret">
      <b style="position:fixed;bottom:0;color:red;font-size:30px">canary-secret</b>
      <script>onscroll = () => scrollY && frames.length < 1 && document.body.append(Object.assign(document.createElement("iframe"),
        { src: "${late}", style: "position:fixed;top:0;right:0", onload: () => clicks.push(1) }))</script>`);
    assert(!await showsRed(noracu, { fullPage: true }));
    assert.deepEqual(await site.run("[clicks, getComputedStyle(document.querySelector('iframe')).filter]"), [[
      1,
    ], "none"]);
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
};
