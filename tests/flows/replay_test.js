import assert from "node:assert/strict";
import { noracu, scratchFolder } from "../cli/command.js";
import { CLOSED_BROWSER } from "../support/browser.js";
import { startSite } from "../support/site.js";

async function run(steps, words = [], env = {}) {
  using folder = scratchFolder();
  const path = `${folder.path}/flow.json`;
  // As Notepad saves it.
  Deno.writeTextFileSync(
    path,
    `\ufeff${JSON.stringify({ version: 1, steps }, null, 2).replaceAll("\n", "\r\n")}`,
  );
  return await noracu(["run", path, ...words], { env: { ...CLOSED_BROWSER, ...env } });
}

Deno.test("run waits for a target and for slow work, and stops at a step that is no longer verified", async () => {
  await using site = startSite();
  const url = site.page(
    `<input id="q"><button>Dead</button><button onclick="fetch('/after')">After</button><p id="out"></p>
    <script>setTimeout(() => document.body.insertAdjacentHTML("beforeend", '<button onclick="go()">Late</button>'), 700);
    const go = async () => { await fetch("/slow?ms=3300"); out.textContent = "got " + q.value; }</script>`,
  );
  const { code, stdout } = await run([
    { tool: "browser_navigate", arguments: { url } },
    { tool: "browser_fill", arguments: { selector: "#q", value: "${q}" }, verified: true },
    { tool: "browser_click", arguments: { text: "Late" }, verified: true },
    { tool: "browser_read", arguments: { selector: "#out", format: "text" } },
    { tool: "browser_click", arguments: { text: "Dead" }, verified: true },
    { tool: "browser_click", arguments: { text: "After" } },
  ], ['q=a=b "${q}"']);
  assert.equal(code, 1, stdout);
  assert(stdout.includes('got a=b "${q}"'), stdout);
  assert.match(
    stdout,
    /step 5 \(browser_click text "Dead"\) failed: it was verified[^]*not run: the last step/,
  );
  assert(!site.requests.includes("127.0.0.1/after"));
});

Deno.test("run checks every step, and the settings' guards, before the first", async () => {
  await using site = startSite();
  const open = { tool: "browser_navigate", arguments: { url: site.page("<button>Go</button>") } };
  const [bad, readOnly] = await Promise.all([
    run([open, { tool: "browser_click", arguments: {} }]),
    run([open, { tool: "browser_click", arguments: { text: "Go" } }], [], { NORACU_READ_ONLY: "1" }),
  ]);
  assert.deepEqual([bad.code, readOnly.code, site.requests], [2, 1, []]);
  assert.match(bad.stderr, /flow\.json: step 2: give one of .*No step was run/);
  assert.match(readOnly.stderr, /read_only: step 2: /);
});
