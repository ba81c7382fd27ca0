import assert from "node:assert/strict";
import { browserSuite, CLOSED_BROWSER, connectBrowser, times } from "../support/browser.js";
import { NORACU, serverEnv } from "../support/client.js";
import { startSite } from "../support/site.js";

const COUNTER =
  `<button onclick="clicks.push(1); out.textContent = 'Clicked ' + clicks.length">Go</button><p id="out"></p><input id="field">`;
const click = { tool: "browser_click", arguments: { text: "Go" } };

browserSuite("the dispatcher", {
  async "bad arguments are refused by name, and their values are not repeated"({ noracu }) {
    const cases = [
      ["browser_click", { element_idx: 1 }, /unknown argument "element_idx"; this tool takes element_index/],
      ["browser_click", { element_index: "hunter2" }, /element_index must be/],
      ["browser_click", { element_index: 1.5 }, /element_index must be a whole number/],
      ["browser_click", { element_index: 1, text: "hunter2" }, /only one of element_index and text/],
      ["browser_click", { x: 1 }, /y is missing/],
      ["browser_click", { x: "NaN", y: 1 }, /x must be/],
      ["browser_click", {}, /give one of element_index/],
      ["browser_click", { text: "a", modifiers: ["hunter2"] }, /modifiers\[0\]/],
      ["browser_fill", { fields: [{ selector: "a" }] }, /fields\[0\]: give one of value or secret/],
      ["browser_fill", { selector: "a" }, /value/],
      ["browser_type", { text: "hunter2".repeat(20000) }, /text must be at most 100000/],
      ["browser_press_key", { key: "hunter2" }, /key is not a key/],
      ["browser_scroll", { direction: "hunter2" }, /direction must be one of up, down/],
      ["browser_snapshot", { max_chars: 40001 }, /max_chars must be at most 40000/],
      ["browser_find", { text: "a", limit: 51 }, /limit/],
      ["browser_wait", { timeout_ms: 300001 }, /timeout_ms/],
      ["browser_navigate", { url: "two words" }, /url is not an address/],
      ["browser_nothing", {}, /no tool "browser_nothing"/],
      ["run_steps", { steps: Array(26).fill(click) }, /steps must be at most 25/],
    ];
    for (const [tool, args, expected] of cases) {
      (await noracu.fails("invalid_arguments", tool, args)).has(expected).lacks("hunter2");
    }
    await noracu.fails("layer_disabled", "phone_tap", { x: 0, y: 0 });
    assert.deepEqual([...Deno.readDirSync(noracu.home)], [], "no browser was started");
  },

  async "values sent as strings and nulls are understood"({ noracu, site, open }) {
    const view = await open(COUNTER);
    await noracu.ok("browser_click", {
      element_index: ` ${view.index("button")}`,
      count: "2",
      button: "Left",
      modifiers: '["Shift"]',
      text: null,
    });
    await noracu.ok("run_steps", {
      steps: JSON.stringify([{
        tool: "browser_fill",
        arguments: '{"fields":[{"selector":"#field","value":7,"element_index":null}],"submit":"False"}',
      }]),
    });
    assert.deepEqual(await site.run("[clicks.length, field.value]"), [2, "7"]);
  },

  async "an index may keep its brackets, and an empty string is no target but still a value"(
    { noracu, site, open },
  ) {
    const view = await open(`${COUNTER}<script>field.value = "Old"</script>`);
    const index = view.index("button");
    for (const element_index of [`[${index}]`, ` [ ${index} ]`, [index]]) {
      await noracu.ok("browser_click", { element_index, selector: "", text: "", x: "", y: "", button: "" });
    }
    await noracu.ok("browser_fill", { fields: [{ element_index: "", selector: "#field", value: "" }] });
    for (const args of [{ element_index: `[${index}, 2]` }, { element_index: "[]" }, { text: "" }]) {
      await noracu.fails("invalid_arguments", "browser_click", args);
    }
    assert.deepEqual(await site.run("[clicks.length, field.value]"), [3, ""]);
    await site.run("field.value = 'Again'");
    await noracu.ok("browser_fill", { element_index: "", selector: "#field", value: "", fields: "" });
    assert.equal(await site.run("field.value"), "");
  },

  async "an unknown tool's refusal names the nearest"({ noracu }) {
    const meant = {
      browser_clik: "browser_click",
      click: "browser_click",
      browserPressKey: "browser_press_key",
      browser_take_screenshot: "browser_screenshot",
      browser_fill_form: "browser_fill",
      mcp__noracu__browser_find: "browser_find",
      run_step: "run_steps",
    };
    for (const [asked, name] of Object.entries(meant)) {
      (await noracu.fails("invalid_arguments", asked)).has(`The nearest is ${name}.`);
    }
  },

  async "a request over 10 MiB is refused, and the page lives on"({ noracu, open }) {
    await open("<p>Half-filled form</p><input>");
    const value = '"}\\'.repeat(3 << 20);
    (await noracu.fails("invalid_arguments", "browser_fill", { selector: "input", value })).has("10 MiB");
    (await noracu.ok("browser_snapshot")).has("Half-filled form");
  },

  async "a batch is checked whole before it starts"({ noracu, site, open }) {
    await open(COUNTER);
    const lasts = [
      ["invalid_arguments", { tool: "browser_click", arguments: { nope: 1 } }],
      ["invalid_arguments", { tool: "run_steps", arguments: { steps: [click] } }],
      ["policy_denied", { tool: "browser_navigate", arguments: { url: "file:///" } }],
      ["eval_disabled", { tool: "browser_evaluate", arguments: { js: "1" } }],
    ];
    for (const [code, last] of lasts) {
      (await noracu.fails(code, "run_steps", { steps: [click, last] })).has(
        "step 2",
        "not_delivered retry=safe",
      );
    }
    assert.deepEqual(await site.run("clicks"), []);
  },

  async "a batch has one report, and stops at its first failure"({ noracu, site, open }) {
    await open(COUNTER);
    const done = await noracu.ok("run_steps", { steps: [click, click, click] });
    assert.deepEqual([done.status, done.body], ["delivered_verified retry=unsafe", '+ "Clicked 3"']);
    const failed = await noracu.fails("element_not_found", "run_steps", {
      steps: [click, { tool: "browser_click", arguments: { text: "None" } }, click],
    });
    failed.has("step 2 (browser_click)", "retry=unsafe", "not run: step 3", "Clicked 4");
    assert.equal((await site.run("clicks")).length, 4);

    const visit = (text) => ({
      tool: "browser_navigate",
      arguments: { url: site.page(`<p>${text}</p><p>Filler</p>`) },
    });
    const steps = [
      visit("First"),
      { tool: "browser_find", arguments: { text: "First" } },
      visit("Second"),
      visit("Third"),
    ];
    (await noracu.ok("run_steps", { steps })).has("First", "Third").lacks("Second");
  },

  async "a batch tells how things ended, and not what stood between its steps"({ noracu, site, open }) {
    await open(
      `<table><tr><td>7</td><td id="cell">Old</td><td><button onclick="cell.innerHTML = '<input>'">Edit</button></td></tr></table>
      <script>onkeydown = ({ key, target }) => { if (key == "Enter") cell.textContent = target.value }</script>`,
    );
    const edited = await noracu.ok("run_steps", {
      steps: [
        { tool: "browser_click", arguments: { text: "Edit" } },
        { tool: "browser_fill", arguments: { selector: "input", value: "New", submit: true } },
      ],
    });
    assert.match(edited.body, /^~ "7 \| New \|" \[\d+\] button "Edit"$/);

    const failed = await noracu.fails("invalid_arguments", "run_steps", {
      steps: [
        { tool: "browser_navigate", arguments: { url: site.page("<p>Arrived</p>") } },
        { tool: "browser_find", arguments: { selector: "[" } },
      ],
    });
    (await noracu.ok("browser_snapshot", { cursor: failed.cursor })).has("Arrived");
  },

  async "a batch hides no step's effect behind another's"({ noracu, site, open }) {
    const clicks = (...selectors) =>
      selectors.map((selector) => ({ tool: "browser_click", arguments: { selector } }));
    const batch = (...selectors) => noracu.ok("run_steps", { steps: clicks(...selectors) });
    await open(
      `<p><input type="checkbox" id="a" aria-label="Done"></p><p><input type="checkbox" id="b" aria-label="Done" checked></p>
      <p>${times(6, (n) => `<input type="checkbox" id="day${n}" aria-label="Day ${n}">`)}</p>
      <p id="low">Stock 1</p><p id="high">Stock 2</p>
      ${
        ["low", "high"].map((id) =>
          `<button id="to-${id}" onclick="${id}.textContent = 'Stock ' + (+${id}.textContent.slice(6) + 1)">Add ${id}</button>`
        )
      }`,
    );
    assert.equal((await batch("#a", "#b")).body.match(/"Done"/g).length, 2);
    (await batch("#day1", "#day3", "#day5")).has('"Day 1" checked', '"Day 3" checked', '"Day 5" checked');
    (await batch("#to-low", "#to-high")).has("Stock 2", "Stock 3");

    const url = site.page(
      `<p>Keep</p><p>Invoice 7 <button onclick="this.parentNode.remove()">Delete</button></p>`,
    );
    await noracu.ok("run_steps", {
      steps: [{ tool: "browser_navigate", arguments: { url } }, {
        tool: "browser_find",
        arguments: { text: "Keep" },
      }],
    });
    (await batch("button")).has('- "Invoice 7"');
  },

  async "the stop file halts input, also in the middle of a batch"({ noracu, site, open }) {
    const stop = `${noracu.home}/stop`;
    site.route("/stop", () => new Response(Deno.writeTextFileSync(stop, "")));
    await open(`<button onclick="clicks.push(1); fetch('/stop')">Go</button>`);
    (await noracu.fails("stopped", "run_steps", { steps: [click, click] })).has("step 2");
    (await noracu.fails("stopped", "browser_press_key", { key: "a" })).has("not_delivered retry=safe", stop);
    await noracu.ok("browser_snapshot");
    assert.deepEqual(await site.run("clicks"), [1]);

    await open(
      `<input id="first" oninput="const stop = new XMLHttpRequest(); stop.open('GET', '/stop', false); stop.send()"><input id="second">`,
    );
    const fields = ["#first", "#second"].map((selector) => ({ selector, value: "a" }));
    await noracu.fails("stopped", "browser_fill", { fields });
    assert.equal(await site.run("document.activeElement.id"), "", "not even the focus moved");
    await Deno.remove(stop);
    await noracu.fails("stopped", "browser_fill", { fields });
    assert.deepEqual(await site.run("[first.value, second.value]"), ["a", ""]);
    await Deno.remove(stop);
    await noracu.ok("browser_press_key", { key: "a" });
  },

  async "a long call sends progress"({ noracu }) {
    let heard = 0;
    await noracu.call("browser_wait", { timeout_ms: 5300 }, { onprogress: () => heard++ });
    assert(heard > 0);
  },
});

/** Valid arguments for each tool that needs some. */
const ARGUMENTS = {
  browser_navigate: { url: "about:blank" },
  browser_find: { text: "a" },
  browser_save: { format: "text" },
  browser_wait: { timeout_ms: 1 },
  browser_click: { x: 1, y: 1 },
  browser_hover: { x: 1, y: 1 },
  browser_drag: { from: [1, 1], to: [2, 2] },
  browser_fill: { selector: "a", value: "" },
  browser_type: { text: "a" },
  browser_edit: { find: "a" },
  browser_press_key: { key: "a" },
  browser_upload: { text: "a", paths: ["a"] },
  browser_dialog: { accept: true },
  browser_evaluate: { js: "1" },
};

Deno.test("read-only mode lets only looking and steering through, by every route", async () => {
  await using noracu = await connectBrowser({ env: { NORACU_READ_ONLY: "TRUE", NORACU_ALLOW_EVAL: "1" } });
  const allowed = [];
  for (
    const { name, annotations } of (await noracu.client.listTools()).tools.filter((tool) =>
      tool.name !== "run_steps"
    )
  ) {
    const args = ARGUMENTS[name] ?? {};
    const [direct, batched] = [
      await noracu.call(name, args),
      await noracu.call("run_steps", { steps: [{ tool: name, arguments: args }] }),
    ];
    if (!direct.isError && !batched.isError) allowed.push(name.replace("browser_", ""));
    else for (const reply of [direct, batched]) reply.has(/^read_only: /, "not_delivered retry=safe");
    assert.equal(annotations.destructiveHint, direct.isError, name);
  }
  assert.deepEqual(
    allowed.sort(),
    "close find launch logs navigate read save screenshot snapshot tabs wait".split(" "),
  );
  for (const browser of ["chrome", "safari"]) await noracu.fails("read_only", "browser_launch", { browser });
});

Deno.test("scripts run only when allowed, and disabling wins", async () => {
  await using site = startSite();
  await using both = await connectBrowser({ env: { NORACU_ALLOW_EVAL: "1", NORACU_DISABLE_EVAL: "1" } });
  await both.fails("eval_disabled", "browser_evaluate", { js: "1" });

  await using noracu = await connectBrowser({ env: { NORACU_ALLOW_EVAL: "1" } });
  await noracu.ok("browser_navigate", { url: site.page(`<p id="out">Old</p><script>var own = 7</script>`) });
  const scripts = {
    "own * 6": "42",
    "() => ({ own })": '{"own":7}',
    "const a = 2; return a": "2",
    "await Promise.resolve('x')": "x",
    "Promise.resolve([1, 2])": "[1,2]",
    "void 0": "undefined",
  };
  for (const [js, value] of Object.entries(scripts)) {
    assert.equal((await noracu.ok("browser_evaluate", { js })).body, value);
  }
  (await noracu.ok("browser_evaluate", { js: "out.textContent = 'New'; 1" })).has('~ "New"');
  (await noracu.fails("script_failed", "browser_evaluate", { js: "missing()" })).has("ReferenceError");
});

async function runNoracu(args, env, input = "") {
  const home = await Deno.makeTempDir();
  const child = new Deno.Command(NORACU, {
    args,
    clearEnv: true,
    env: serverEnv(home, { ...CLOSED_BROWSER, ...env }),
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  await new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await child.output();
  await Deno.remove(home, { recursive: true });
  return { code, out: new TextDecoder().decode(stdout), err: new TextDecoder().decode(stderr) };
}

Deno.test("a malformed line does not end the server", async () => {
  const { code, out, err } = await runNoracu(
    [],
    {},
    `hunter2\n{"jsonrpc":"2.0"}\n[]\n\n{"jsonrpc":"2.0","id":1,"method":"ping"}\n`,
  );
  assert.deepEqual([code, JSON.parse(out).id, err.includes("hunter2")], [0, 1, false]);
});

Deno.test("a mistyped setting stops start-up", async () => {
  for (const [name, value] of [["NORACU_READ_ONLY", "ture"], ["NORACU_READONLY", "1"]]) {
    const { code, out, err } = await runNoracu([], { [name]: value });
    assert.deepEqual([code, out, err.includes(name)], [2, "", true]);
  }
});

Deno.test("noracu call runs tools in order, through the same guards", async () => {
  await using site = startSite();
  const steps = [
    "call",
    "browser_navigate",
    JSON.stringify({ url: site.page(`<button onclick="this.textContent = '100%s'">Go</button>`) }),
    "browser_click",
    '{"element_index":1}',
    "browser_screenshot",
  ];
  const free = await runNoracu(steps);
  assert.equal(free.code, 0);
  assert.match(free.out, /delivered_verified[^]*\[1\] button "100%s"[^]*\nimage: \S+\.jpeg\n$/);
  const guarded = await runNoracu(steps, { NORACU_READ_ONLY: "1" });
  assert.deepEqual([guarded.code, /read_only: /.test(guarded.out), /image:/.test(guarded.out)], [
    1,
    true,
    false,
  ]);
  assert.match((await runNoracu(["call", "browser_click", "{oops"])).err, /browser_click are not JSON/);
});

Deno.test("the trace is private, and holds names and sizes only", async () => {
  const folder = await Deno.makeTempDir();
  const trace = `${folder}/trace.jsonl`;
  await Deno.writeTextFile(trace, "", { mode: 0o644 });
  {
    await using noracu = await connectBrowser({ env: { NORACU_TRACE: trace } });
    await noracu.call("browser_type", { text: "hunter2", hunter2: 1 });
    await noracu.call("hunter2");
    await noracu.call("run_steps", { steps: [{ tool: "browser_close" }] });
  }
  const text = await Deno.readTextFile(trace);
  const entries = text.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(Object.keys(entries[0]), ["ts", "tool", "args", "ms", "error", "code"]);
  assert.deepEqual(entries.map(({ tool, args, error, code }) => [tool, args, error, code]), [
    ["browser_type", { text: 7 }, true, "invalid_arguments"],
    ["unknown", {}, true, "invalid_arguments"],
    ["browser_close", {}, false, null],
    ["run_steps", { steps: 26 }, false, null],
  ]);
  assert.equal(Deno.statSync(trace).mode & 0o777, 0o600);

  await Deno.symlink(trace, `${folder}/link`);
  const linked = await runNoracu(["call", "browser_close"], { NORACU_TRACE: `${folder}/link` });
  assert.deepEqual([linked.code, /symlink/.test(linked.err), await Deno.readTextFile(trace)], [
    2,
    true,
    text,
  ]);
  await Deno.remove(folder, { recursive: true });
});
