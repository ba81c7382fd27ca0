import assert from "node:assert/strict";
import { poll } from "../../lib/core/deadline.ts";
import { browserSuite } from "../support/browser.js";

browserSuite("interruptions", {
  async "a dialog is reported at once, blocks other tools, and its answer finishes the action"(
    { noracu, open },
  ) {
    await open(
      `<button onclick="out.textContent = confirm('Delete it?') ? 'Deleted ' + prompt('Why?', 'none') : 'Kept'">Go</button><p id="out"></p>`,
    );
    (await noracu.ok("browser_click", { text: "Go" })).has(
      /^delivered_verified/,
      'dialog: confirm "Delete it?"',
    );
    (await noracu.fails("dialog_open", "browser_snapshot")).has("Delete it?");
    (await noracu.fails("dialog_open", "browser_click", { text: "Go" })).has("not_delivered");
    (await noracu.ok("browser_dialog", { accept: true })).has('dialog: prompt "Why?" = "none"');
    (await noracu.ok("browser_dialog", { accept: true, text: "old" })).has(
      /^delivered_verified/,
      "Deleted old",
    );
    await noracu.ok("browser_click", { text: "Go" });
    (await noracu.ok("browser_dialog", { accept: false })).has("Kept");
  },

  async "an armed answer serves one dialog"({ noracu, open }) {
    await open(`<button onclick="out.textContent = confirm('Sure?')">Go</button><p id="out"></p>`);
    const steps = [{ tool: "browser_dialog", arguments: { accept: true } }, {
      tool: "browser_click",
      arguments: { text: "Go" },
    }];
    (await noracu.ok("run_steps", { steps })).has(/^delivered_verified/, "confirm accepted", '"true"');
    (await noracu.ok("browser_click", { text: "Go" })).has("a dialog is open");
    await noracu.ok("browser_dialog", { accept: false });
  },

  async "a dialog during loading or from a timer is reported"({ noracu, site, open }) {
    (await open(`<script>alert("Welcome")</script><p>Behind</p>`)).has('dialog: alert "Welcome"');
    (await noracu.ok("browser_dialog", { accept: true })).has("Behind");
    await site.run(`setTimeout(() => alert("Later"), 200)`);
    (await noracu.fails("dialog_open", "browser_wait", { text: "never" })).has("Later");
    await noracu.ok("browser_dialog", { accept: true });
  },

  async "leaving a page with unsaved work asks first"({ noracu, site, open }) {
    const url = site.page("<p>Elsewhere</p>");
    await open(`<button>Edit</button><script>onbeforeunload = (event) => event.preventDefault()</script>`);
    await noracu.ok("browser_click", { text: "Edit" });
    (await noracu.ok("browser_navigate", { url })).has("dialog: beforeunload");
    (await noracu.ok("browser_dialog", { accept: false })).has('button "Edit"');
    await noracu.ok("browser_navigate", { url });
    (await noracu.ok("browser_dialog", { accept: true })).has("Elsewhere");
  },

  async "a new tab is listed, and followed only when asked"({ noracu, site, open }) {
    const url = site.page(`<title>Other</title><button onclick="window.close()">Done</button>`);
    const view = await open(`<a href="${url}" target="_blank">Open</a><p>First tab</p>`);
    const reply = (await noracu.ok("browser_click", { text: "Open" })).has(/^delivered_verified/);
    // On a busy machine the tab may outlast the action's wait, and the reply says so.
    if (!reply.text.includes("still busy")) reply.has("(not selected)", url);
    const listed = async () => /^tab (\d+) "Other"/m.exec((await noracu.ok("browser_tabs")).body)?.[1];
    const tab_id = Number(await poll(listed, { timeoutMs: 20_000, everyMs: 100 }));
    (await noracu.ok("browser_snapshot")).has("First tab");
    (await noracu.ok("browser_tabs", { action: "list" })).has(
      `tab ${tab_id} "Other" ${url}`,
      /tab \d+ current/,
    );
    (await noracu.ok("browser_tabs", { action: "select", tab_id })).has('button "Done"');
    (await noracu.fails("not_actionable", "browser_click", { element_index: view.index('link "Open"') })).has(
      "Select that tab",
    );
    (await noracu.ok("browser_click", { text: "Done" })).has(
      /^delivered_verified/,
      `tab ${tab_id} has closed`,
    );
    (await noracu.ok("browser_snapshot")).has("First tab");
  },

  async "a pop-up that closes itself leads back to its opener, with the result"({ noracu, site, open }) {
    const last = site.page(`<script>opener.document.body.append("Saved"); close()</script>`);
    const form = site.page(`<title>Group</title><form action="${last}"><button>Save</button></form>`);
    await open(`<button onclick="window.open('${form}')">Add</button>`);
    await noracu.ok("browser_click", { text: "Add" });
    const listed = async () => /^tab (\d+) "Group"/m.exec((await noracu.ok("browser_tabs")).body)?.[1];
    const tab_id = Number(await poll(listed, { timeoutMs: 20_000, everyMs: 100 }));
    await noracu.ok("browser_tabs", { action: "select", tab_id });
    const saved = (await noracu.ok("browser_click", { text: "Save" })).has(/^delivered_verified/);
    // On a busy machine the pop-up may outlast the reply.
    if (saved.text.includes("has closed")) saved.has('button "Add" Saved');
    else await poll(async () => await listed() ? undefined : true, { timeoutMs: 20_000, everyMs: 100 });
  },

  async "Enter's release does not make a form that was just sent count as unsaved"({ noracu, site, open }) {
    const sent = site.page("Sent");
    for (let round = 0; round < 4; round++) {
      await open(
        `<form action="${sent}" onsubmit="isDirty = false" onkeyup="isDirty = true"><input name="code"></form>
        <script>var isDirty; onbeforeunload = (event) => isDirty ? event.preventDefault() : undefined</script>`,
      );
      (await noracu.ok("browser_fill", { selector: "input", value: "oak", submit: true })).has("Sent");
    }
  },

  async "tabs are opened, resized and closed, down to the last"({ noracu, site }) {
    const url = site.page(
      `<p id="size"></p><script>(onresize = () => size.textContent = innerWidth + " by " + innerHeight)()</script>`,
    );
    (await noracu.ok("browser_tabs", { action: "new", url })).has("now in tab", /\d+ by \d+/);
    (await noracu.ok("browser_tabs", { action: "resize", width: 500, height: 400 })).has("500 by 400");
    await noracu.fails("invalid_arguments", "browser_tabs", { action: "select", tab_id: 999 });
    await noracu.ok("browser_tabs", { action: "close" });
    assert.match(
      (await noracu.ok("browser_tabs", { action: "close" })).body,
      /^tab \d+ current about:blank$/,
    );
  },

  async "a download is kept under a safe name of its own"({ noracu, site, open }) {
    const headers = { "content-disposition": 'attachment; filename="../.my report;$(x).csv"' };
    const url = site.route("/report", () => new Response("a,b", { headers }));
    await open(`<a href="${url}">Export</a>`);
    const replies = [
      await noracu.ok("browser_click", { text: "Export" }),
      await noracu.ok("browser_navigate", { url }),
    ];
    replies[0].has(/^delivered_verified/);
    const paths = replies.map((reply) =>
      /^download: (.*)$/m.exec(reply.text)?.[1] ?? assert.fail(reply.text)
    );
    assert.notEqual(paths[0], paths[1]);
    for (const path of paths) {
      assert.match(path.slice(noracu.home.length), /^\/downloads\/\w[\w.-]*\.csv$/);
      assert.equal(await Deno.readTextFile(path), "a,b");
    }
  },

  async "a hung page is reported, and the next navigation recovers"({ noracu, open }) {
    await open(`<button onclick="for (;;);">Hang</button>`);
    (await noracu.fails("page_unresponsive", "browser_click", { text: "Hang" })).has("unknown retry=unsafe");
    (await open("<p>Recovered</p>")).has("Recovered", "was hung");
  },

  async "a load that fails names the cause, and history still works"({ noracu, site, open }) {
    await open("<p>Start</p>");
    const closed = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    closed.close();
    (await noracu.fails("navigation_failed", "browser_navigate", { url: `127.0.0.1:${closed.addr.port}` }))
      .has("ERR_CONNECTION_REFUSED");
    (await noracu.ok("browser_navigate", { action: "back" })).has("Start");
    (await noracu.ok("browser_navigate", { action: "reload" })).has("HTTP 200", "Start");
    (await noracu.ok("browser_navigate", { url: ` ${site.url("/missing")} ` })).has("HTTP 404");
    await noracu.fails("navigation_failed", "browser_navigate", { action: "forward" });
  },

  async "a page that moves on by itself is followed"({ noracu, site, open }) {
    const url = site.page("<p>Destination</p>");
    (await open(`<script>location.replace("${url}")</script>`)).has("Destination");
    await open("<p>Waiting</p>");
    await site.run(`setTimeout(() => location = "${url}", 100)`);
    (await noracu.ok("browser_wait", { url: new URL(url).pathname })).has("Destination");
  },

  async "waits see text, its going and selectors, and hold up no other call"({ noracu, open }) {
    await open(
      `<button onclick="out.innerHTML = '<b>Ready</b>'">Go</button><p id="out">Busy</p><p hidden>Ready</p>`,
    );
    (await noracu.fails("timeout", "browser_wait", { text: "Ready", timeout_ms: 100 })).lacks("delivered");
    const waits = [{ text: "ready" }, { text_gone: "Busy" }, { selector: "#out b" }].map((condition) =>
      noracu.ok("browser_wait", condition)
    );
    await noracu.ok("browser_click", { text: "Go" });
    for (const reply of await Promise.all(waits)) reply.has("met after");
    assert.match((await noracu.ok("browser_wait", { timeout_ms: 50 })).text, /^waited \d+ ms$/);
  },

  async "parallel input is not interleaved"({ noracu, site, open }) {
    await open(`<input id="one"><input id="two">`);
    const batch = (selector, text) =>
      noracu.ok("run_steps", {
        steps: [{ tool: "browser_click", arguments: { selector } }, {
          tool: "browser_type",
          arguments: { text },
        }],
      });
    await Promise.all([batch("#one", "first words"), batch("#two", "second words")]);
    assert.deepEqual(await site.run("[one.value, two.value]"), ["first words", "second words"]);
  },

  async "a cancelled batch sends nothing more, and leaves no key or button down"({ noracu, site, open }) {
    await open(`<button onclick="clicks.push('click'); fetch('/slow?ms=600')">Go</button><script>let held = 0;
      onmousedown = onkeydown = () => held++; onmouseup = onkeyup = () => held--;</script>`);
    const step = { tool: "browser_click", arguments: { text: "Go", modifiers: ["shift"] } };
    const abort = new AbortController();
    const batch = noracu.call("run_steps", { steps: [step, step, step] }, { signal: abort.signal });
    await site.run(
      `new Promise((done) => { const look = () => clicks.length ? done() : setTimeout(look, 5); look() })`,
    );
    abort.abort();
    await assert.rejects(batch);
    await noracu.ok("browser_snapshot");
    assert.deepEqual(await site.run("[clicks.length, held]"), [1, 0]);
  },

  async "each of many requests at once is logged with its end"({ noracu, open }) {
    await open(
      `<script>Promise.all(Array.from({ length: 650 }, (_, n) => fetch("/slow?ms=0&n=" + n).then((answer) => answer.text())))
      .then(() => document.body.append("All in"))</script><body>`,
    );
    await noracu.ok("browser_wait", { text: "All in", timeout_ms: 30_000 });
    await noracu.ok("browser_wait", { timeout_ms: 300 });
    (await noracu.ok("browser_logs", { kind: "network", pattern: "&n=\\d+ 200 \\d+ms" })).has(/^650 entries/);
  },

  async "logs are filtered, bounded, and tell how requests ended"({ noracu, open }) {
    await open(
      `<button onclick="Promise.allSettled([fetch('/missing'), fetch('/slow?ms=30'), fetch('http://127.0.0.1:1/')]).then((all) => all[0].value.text())">Go</button>
      <script>for (let n = 0; n < 100000; n++) console.log("line " + n); console.warn("careful"); console.error("broken", { code: 7 })</script>`,
    );
    await noracu.ok("browser_click", { text: "Go" });
    (await noracu.ok("browser_logs", { level: "warning" })).has(
      "warning: careful",
      "error: broken {code: 7}",
      "dropped",
    ).lacks("line 1");
    (await noracu.ok("browser_logs", { pattern: "^line 9999[89]$" })).has("2 entries");
    (await noracu.ok("browser_logs")).has("line 99999", "more: cursor").lacks("line 600\n");
    (await noracu.ok("browser_logs", { kind: "network" })).has(
      /GET \S+\/missing 404 \d+ms/,
      /slow\?ms=30 200/,
      /:1\/ failed net::ERR_/,
    );
    await noracu.ok("browser_logs", { pattern: "(a+)+(.*)*(.*)*$x" });
    await noracu.fails("invalid_arguments", "browser_logs", { pattern: "(" });
    await noracu.fails("invalid_arguments", "browser_logs", { pattern: "a".repeat(201) });
  },
});
