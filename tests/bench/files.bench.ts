// Reading PDFs, saving tables, and the memory that large requests leave behind.
import assert from "node:assert/strict";
import { serveApps } from "../apps/pages.js";
import { connectBrowser, times } from "../support/browser.js";
import { pdfOf, pdfResponse } from "../support/files.js";
import { residentMegabytes } from "../support/processes.js";
import { startSite } from "../support/site.js";
import { median, publishTable } from "./browser/report.js";

type Server = Awaited<ReturnType<typeof connectBrowser>>;

const ROUNDS = Number(Deno.env.get("ROUNDS") ?? 3);

await using site = startSite();
const lines = ["| Work | Unit | Measured | Target |", "|---|---|--:|---|"];

/** Each round has a new server, so that it pays for whatever loads on first use. */
async function measure(
  name: string,
  unit: string,
  url: string,
  take: (noracu: Server) => Promise<number>,
  target?: number,
) {
  const all = [];
  for (let round = 0; round < ROUNDS; round++) {
    await using noracu = await connectBrowser();
    await noracu.ok("browser_navigate", { url });
    all.push(await take(noracu));
  }
  const figure = Math.round(median(all));
  const verdict = target ? `${target.toLocaleString("en")} ${figure <= target ? "met" : "**missed**"}` : "";
  lines.push(`| ${name} | ${unit} | ${figure.toLocaleString("en")} | ${verdict} |`);
  console.log(lines.at(-1));
}

const csv = (rows: number) => async (noracu: Server) =>
  (await noracu.ok("browser_save", { format: "csv" })).has(`${rows} rows`).lacks("INCOMPLETE").ms;

const pdf = pdfOf(
  Array.from({ length: 500 }, (_, at) => `Clause ${at + 1}. ${"The parties agree. ".repeat(4)}`),
);
await measure(
  "First part of a 500-page PDF",
  "ms",
  site.route("/long.pdf", () => pdfResponse(pdf)),
  async (noracu) => (await noracu.ok("browser_read")).has("Clause 1.").ms,
  1_000,
);

const row = (n: number) =>
  `<tr><td>${n}<td><a href="#${n}">Name ${n}</a><td>-${n}.50<td>2027-01-02<td><b>open</b>`;
await measure(
  "CSV of a table, 50,000 rows of 5",
  "ms",
  site.page(`<table>${times(50_000, row)}</table>`),
  csv(50_000),
  3_000,
);
await measure(
  "CSV of AG Grid, 1,000 virtual rows",
  "ms",
  site.page(serveApps(site).grid.replace("length: 5000", "length: 1000")),
  csv(1_001),
);

const VIRTUAL = `<div id="grid" role="grid" aria-rowcount="50000" style="height:600px;overflow:auto">
  <div id="rows" style="height:1200000px;position:relative"></div></div><script>
  (grid.onscroll = () => {
    const first = Math.floor(grid.scrollTop / 24);
    rows.innerHTML = Array.from({ length: Math.min(30, 50000 - first) }, (_, at) => first + at).map((n) =>
      '<div role="row" aria-rowindex="' + (n + 1) + '" style="position:absolute;height:24px;top:' + n * 24 + 'px">' +
      '<span role="gridcell">' + n + '</span> <span role="gridcell">Name ' + n + '</span></div>').join("");
  })()</script>`;
await measure("CSV of a plain virtual grid, 50,000 rows", "ms", site.page(VIRTUAL), csv(50_000), 3_000);

let posts = 0;
site.route("/save", async (request: Request) => (await request.bytes(), posts++, new Response()));
const POSTING = `(async () => {
  for (let n = 0; n < 450; n++) await (await fetch("/save", { method: "POST", body: "y".repeat(5e5) })).text();
})()`;
await measure("Server's growth after 450 posts of 500 KB", "MB", "about:blank", async (noracu) => {
  await noracu.ok("browser_navigate", { url: site.remotePage("Posting") });
  const before = await residentMegabytes(noracu.pid);
  posts = 0;
  await site.run(POSTING);
  assert.equal(posts, 450);
  return await residentMegabytes(noracu.pid) - before;
});
publishTable("files", lines);
