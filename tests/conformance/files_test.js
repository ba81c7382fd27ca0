// Getting things out, where that takes too long for `make test`: large inputs, the PDF viewer, and the extension.
import assert from "node:assert/strict";
import { serveApps } from "../apps/pages.js";
import { browserSuite, connectBrowser, times } from "../support/browser.js";
import { pdfOf, pdfResponse, savedPath, savedText } from "../support/files.js";
import { runInOwnBrowser } from "../support/shared-suites.js";
import { startSite } from "../support/site.js";

const IN_BOTH = {
  async "every row and column of AG Grid is saved"({ noracu, site, open }) {
    serveApps(site);
    await open(`<div id="grid" style="height:420px"></div>
      <script src="/npm/ag-grid-community/dist/ag-grid-community.min.js"></script><script>
      const columns = Array.from({ length: 14 }, (_, column) => "c" + column);
      agGrid.createGrid(grid, {
        rowData: Array.from({ length: 400 }, (_, row) => Object.fromEntries(columns.map((name) => [name, row + name]))),
        columnDefs: columns.map((field) => ({ field, pinned: { c0: "left", c13: "right" }[field] })),
      })</script>`);
    await noracu.ok("browser_wait", { text: "0c1" });
    const line = (cell) => `${Array.from({ length: 14 }, (_, column) => cell(column)).join()}\r\n`;
    assert.equal(
      await savedText(noracu, { format: "csv" }),
      line((column) => `C${column}`) + times(400, (n) => line((column) => `${n - 1}c${column}`)),
    );
  },

  async "50,000 rows are saved"({ noracu, open }) {
    await open(
      `<table>${times(50_000, (n) => `<tr><td>${n}<td><a href="#${n}">Name ${n}</a><td>-${n}.5`)}</table>`,
    );
    assert.equal(
      await savedText(noracu, { format: "csv" }),
      times(50_000, (n) => `${n},Name ${n},-${n}.5\r\n`),
    );
  },

  async "a grid that shows one page of many says so"({ noracu, open }) {
    await open(`<table role="grid" aria-rowcount="90"><tr aria-rowindex="1"><td>Only</table>`);
    (await noracu.ok("browser_save", { format: "csv" })).has("INCOMPLETE", "90 rows");
  },

  async "500 pages are read to the end"({ noracu, site }) {
    const pdf = pdfOf(Array.from({ length: 500 }, (_, at) => `Clause ${at + 1}`));
    await noracu.ok("browser_navigate", { url: site.route("/long.pdf", () => pdfResponse(pdf)) });
    const text = (await noracu.pages("browser_read")).map((part) => `${part.body}\n`).join("");
    assert.equal(text, times(500, (n) => `(page ${n} of 500)\nClause ${n}\n`));
  },

  async "a long page is saved whole, as text and as a picture"({ noracu, open }) {
    await open(`<body style="margin:0">${times(30, (n) => `<div style="height:50px">Line ${n}</div>`)}`);
    assert.equal(await savedText(noracu, { format: "text" }), times(30, (n) => `Line ${n}\n`));
    const png = await Deno.readFile(savedPath(await noracu.ok("browser_save", { format: "png" })));
    assert.equal(new DataView(png.buffer).getUint32(20), 1_500);
  },
};

browserSuite("getting things out", {
  ...IN_BOTH,

  async "a PDF that a page made is read after its blob has gone, and scrolls"({ noracu, open }) {
    const pdf = JSON.stringify(pdfOf(["Made here", "Two", "Three"]));
    await open(`<button id="go">Show</button><script>
      go.onclick = () => location = URL.createObjectURL(new Blob([${pdf}], { type: "application/pdf" }))</script>`);
    await noracu.ok("browser_click", { text: "Show" });
    (await noracu.ok("browser_read")).has("Made here");
    (await noracu.ok("browser_scroll", { direction: "down" })).has(/^delivered_verified/, /at \d+%/);
    await noracu.ok("browser_scroll", { direction: "up" });
    (await noracu.ok("browser_scroll", { direction: "up" })).has("already at the top");
  },

  async "a PDF's scripts do not run in the viewer"({ noracu, site }) {
    const pdf = pdfOf(["Quiet", "Two"], { catalog: "/OpenAction<</S/JavaScript/JS(app.alert('ran'))>>" });
    await noracu.ok("browser_navigate", { url: site.route("/script.pdf", () => pdfResponse(pdf)) });
    // Scrolling waits until the viewer has loaded the file.
    await noracu.ok("browser_scroll", { direction: "down" });
    (await noracu.ok("browser_wait", { timeout_ms: 1_500 })).lacks("dialog");
    (await noracu.ok("browser_read")).has("Quiet");
  },

  async "a page that is still arriving is waited for"({ noracu, site }) {
    let stream;
    const write = (html) => stream.enqueue(new TextEncoder().encode(html));
    const body = new ReadableStream({
      start: (controller) => (stream = controller, write(`<table><tr><td>First`)),
    });
    const url = site.route(
      "/arriving",
      () => new Response(body, { headers: { "content-type": "text/html;charset=utf-8" } }),
    );
    (await noracu.ok("browser_navigate", { url })).has("still busy");
    setTimeout(() => (write("<tr><td>Last</table>"), stream.close()), 1_000);
    assert.equal(await savedText(noracu, { format: "csv" }), "First\r\nLast\r\n");
  },

  async "a PDF past the limit is refused"({ noracu, site }) {
    const pdf = pdfOf(["Large"]) + " ".repeat(50_000_000);
    await noracu.ok("browser_navigate", { url: site.route("/large.pdf", () => pdfResponse(pdf)) });
    (await noracu.fails("unreadable_file", "browser_read")).has("50 MB");
  },

  async "downloads that the browser drops from a burst are told"({ noracu, open }) {
    await open(`<button id="go">All</button><script>go.onclick = () => {
      for (let n = 1; n <= 14; n++) {
        Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([n])), download: n + ".txt" }).click();
      }
    }</script>`);
    const said = (await noracu.ok("browser_click", { text: "All" })).text +
      (await noracu.ok("browser_wait", { timeout_ms: 3_000 })).text;
    assert.equal(said.match(/^download( failed)?: /gm).length, 14, said);
  },

  async "closing says which download it drops"({ noracu, site, open }) {
    const endless = new ReadableStream({ start: (controller) => controller.enqueue(new Uint8Array(4_000)) });
    const headers = { "content-disposition": "attachment; filename=endless.bin" };
    await open(`<a href="${site.route("/endless", () => new Response(endless, { headers }))}">Get</a>`);
    await noracu.ok("browser_click", { text: "Get" });
    (await noracu.ok("browser_close")).has("download failed: endless.bin (dropped");
    assert(![...Deno.readDirSync(`${noracu.home}/downloads`)].some(({ name }) => name.includes("endless")));
  },
});

Deno.test("getting things out of the person's browser", (test) =>
  runInOwnBrowser(test, [{ name: "works", cases: IN_BOTH }]));

Deno.test("getting things out as in Safari", (test) =>
  runInOwnBrowser(test, [{
    name: "refuses",
    cases: {
      async "what needs the debugger is refused with the reason"({ noracu, open }) {
        await open(`<button onclick="fetch('/slow?ms=0')">Mine</button>`);
        await noracu.ok("browser_click", { text: "Mine" });
        const { text } = await noracu.ok("browser_logs", { kind: "network" });
        for (
          const [tool, args] of [
            ["browser_save", { format: "pdf" }],
            ["browser_tabs", { action: "emulate", color_scheme: "dark" }],
            ["browser_logs", { request: text.match(/(?<=^#)\d+/gm).at(-1) }],
          ]
        ) (await noracu.fails("not_actionable", tool, args)).has(/debugger|noracu's Chromium/);
      },
    },
  }], { likeSafari: true }));

Deno.test("read-only mode saves and emulates, since neither acts on a site", async () => {
  await using site = startSite();
  await using noracu = await connectBrowser({ env: { NORACU_READ_ONLY: "1" } });
  await noracu.ok("browser_navigate", { url: site.page("<p>Kept</p>") });
  await noracu.ok("browser_tabs", { action: "emulate", device: "Pixel 7" });
  assert.equal(await savedText(noracu, { format: "text" }), "Kept\n");
});
