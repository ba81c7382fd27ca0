import assert from "node:assert/strict";
import { FlowFile } from "../../lib/flows/flow-file.ts";
import { readFlow } from "../../lib/flows/format.ts";
import { noracu, scratchFolder } from "../cli/command.js";
import { CLOSED_BROWSER, connectBrowser } from "../support/browser.js";
import { startSite } from "../support/site.js";

const bills = (...names) =>
  `<label>Memo <input id="memo"></label><label>Password <input type="password" id="pin"></label>
  <table>${
    names.map((name) => `<tr><td>${name}<td><button onclick="pay(this, '${name}')">Pay</button>`).join("")
  }</table>
  <script>const pay = (button, name) => fetch("/paid?" + new URLSearchParams({ name, memo: memo.value, pin: pin.value }))
    .then(() => button.replaceWith("Paid"))</script>`;

Deno.test("a recorded job replays on changed data, and never on another row or a longer name", async () => {
  using folder = scratchFolder();
  await using site = startSite();
  const path = `${folder.path}/flow.json`;
  const paid = [];
  site.route("/paid", (_, { searchParams }) => (paid.push([...searchParams.values()]), new Response()));
  const url = site.route("/bills", bills("Invoice 7", "Invoice 8"));
  await using server = await connectBrowser({ env: { NORACU_RECORD: path } });

  const view = await server.ok("browser_navigate", { url });
  await server.fails("ambiguous_target", "browser_click", { text: "Pay" });
  await server.ok("browser_snapshot");
  await server.ok("run_steps", {
    steps: [{
      tool: "browser_fill",
      arguments: {
        fields: [{ element_index: view.index('textbox "Memo"'), value: "${HOME}" }, {
          selector: "#pin",
          value: "open",
        }],
      },
    }, { tool: "browser_click", arguments: { element_index: view.index('button "Pay"', "Invoice 7") } }],
  });
  const steps = readFlow(path);
  assert.deepEqual(steps, [
    { tool: "browser_navigate", arguments: { url } },
    {
      tool: "browser_fill",
      arguments: {
        fields: [{ label: "Memo", value: "${$}{HOME}" }, { label: "Password", value: "${secret1}" }],
      },
      verified: true,
    },
    {
      tool: "browser_click",
      arguments: { text: "Pay", near: "Invoice 7" },
      verified: true,
      whole_near: true,
    },
  ]);
  assert.equal(Deno.statSync(path).mode & 0o777, 0o600);

  // What words cannot pick is marked, and a secret is kept out however it is typed.
  const odd = await server.ok("browser_navigate", {
    url: site.page(`<button style="position:fixed;inset:0 auto auto 0;width:90px;height:40px">Top</button>
      <canvas style="position:fixed;top:100px;left:0"></canvas><p style="margin-top:300px"><button>Twin</button><button>Twin</button>
      <input type="password" autofocus>`) + "?token=abc123def",
  });
  await server.ok("browser_press_key", { key: "z" });
  await server.ok("browser_click", { x: 20, y: 20 });
  await server.ok("browser_click", { x: 20, y: 120 });
  (await server.ok("browser_click", { element_index: odd.index('button "Twin"') })).has(
    "recorded as incomplete",
  );
  const [address, key, top, canvas, twin] = readFlow(path).slice(3);
  assert.match(address.arguments.url, /\?token=\$\{secret2\}$/);
  assert.deepEqual([key.arguments, top.arguments, top.point, canvas.point], [
    { key: "${secret3}" },
    { text: "Top" },
    undefined,
    true,
  ]);
  assert.match(twin.incomplete, /no words/);

  const onward = (text, near) => ({
    tool: "browser_click",
    arguments: { text, near },
    whole_near: true,
    timeout_ms: 0,
  });
  const replay = (more) => {
    Deno.writeTextFileSync(path, JSON.stringify({ version: 1, steps: [...steps, more] }));
    return noracu(["run", path, "secret1=other"], { env: { ...CLOSED_BROWSER, NORACU_RECORD: path } });
  };
  site.route(
    "/bills",
    `${bills("Invoice 70", "Invoice 7 copy", "Invoice 7")}<a href="/copy">Report (copy)</a>`,
  );
  const otherRow = await replay(onward("Pay", "Invoice 7"));
  const longerName = await replay(onward("Report"));
  assert.match(
    otherRow.stdout,
    /step 4 \(browser_click text "Pay" near "Invoice 7"\) failed: element_not_found/,
  );
  assert.match(longerName.stdout, /step 4 .* failed: element_not_found: .*only part[^]*Report \(copy\)/);
  assert.deepEqual(paid, ["open", "other", "other"].map((pin) => ["Invoice 7", "${HOME}", pin]));
});

Deno.test("a row's control keeps its row even when it is the only one, and a tab loses its count", async () => {
  using folder = scratchFolder();
  await using site = startSite();
  const path = `${folder.path}/flow.json`;
  await using server = await connectBrowser({ env: { NORACU_RECORD: path } });
  const view = await server.ok("browser_navigate", {
    url: site.page(
      `<nav><a href="#a">Inbox <span style="background:#ddd">3</span></a> <a href="#b">Room <span>4</span></a></nav>
      <table><tr><td><a href="#c">Edit</a><td><a href="#d">Copy</a><td>12<td>Invoice 7</table>`,
    ),
  });
  for (const name of ["Inbox", "Room"]) {
    await server.ok("browser_hover", { element_index: view.index(`link "${name}`) });
  }
  await server.ok("browser_click", { text: "Edit" });
  assert.deepEqual(readFlow(path).slice(1).map((step) => step.arguments), [
    { text: "Inbox" },
    { text: "Room 4" },
    { text: "Edit", near: "Invoice 7" },
  ]);
});

Deno.test("a recording never costs what the file held", () => {
  using folder = scratchFolder();
  const at = (name) => `${folder.path}/${name}`;
  const step = (tool) => [{ tool }];
  new FlowFile(at("a.json")).write(step("first"));
  const second = new FlowFile(at("a.json"));
  assert.deepEqual(readFlow(at("a.json")), step("first"));
  second.write(step("second"));
  second.write(step("third"));
  assert.deepEqual([readFlow(at("a.json")), readFlow(at("a.1.json"))], [step("third"), step("first")]);
  assert.equal([...Deno.readDirSync(folder.path)].length, 2);

  Deno.writeTextFileSync(at("notes"), "mine");
  Deno.symlinkSync(at("a.json"), at("link"));
  for (const name of ["notes", "link", "none/a.json"]) {
    assert.throws(() => new FlowFile(at(name)), /NORACU_RECORD: cannot use/);
  }
});

Deno.test("a drag is recorded by its words, and one between points keeps its points", async () => {
  using folder = scratchFolder();
  await using site = startSite();
  const path = `${folder.path}/flow.json`;
  await using server = await connectBrowser({ env: { NORACU_RECORD: path } });
  const view = await server.ok("browser_navigate", {
    url: site.page(`<button style="width:300px;height:60px">Pad</button><button>Bin</button>
      <ul><li>Ash <button>Move</button><li>Elm <button>Move</button></ul>`),
  });
  const byPoints = { from: [20, 20], to: [200, 20] };
  await server.ok("browser_drag", byPoints);
  await server.ok("browser_drag", { from_text: "Move", near: "Elm", to_index: view.index('button "Bin"') });
  assert.deepEqual(readFlow(path).slice(1).map((step) => step.arguments), [
    byPoints,
    { from_text: "Move", near: "Elm", to_text: "Bin" },
  ]);
});

Deno.test("a cell is kept by the text inside it, and a bracketed link by its own heading", async () => {
  using folder = scratchFolder();
  await using site = startSite();
  const path = `${folder.path}/flow.json`;
  await using server = await connectBrowser({ env: { NORACU_RECORD: path } });
  const sections = ["Oak 2", "Oak"].map((name, number) =>
    `<h2><span>${name}</span><span><span>[</span><a href="#s${number}">edit</a><span>]</span></span></h2><p>Stands.</p>`
  );
  const view = await server.ok("browser_navigate", {
    url: site.page(`${sections.join("")}<table><tr><td onclick=""><span>Elm</span></table>`),
  });
  await server.ok("browser_click", { element_index: view.index('clickable "Elm"') });
  assert.deepEqual(readFlow(path)[1].arguments, { text: "Elm" });
  (await server.ok("browser_click", { text: "edit", near: "Oak" })).has("#s1");
});
