// Each tool on awkward pages at two sizes, ten times apart, to show that time grows no faster than the work.
import { connectBrowser, times } from "../support/browser.js";
import { connectOwnBrowser, wish } from "../support/own-browser.js";
import { startSite } from "../support/site.js";
import { median, publishTable } from "./browser/report.js";

await using site = startSite();
const CONTROLS =
  `<p><input aria-label="Note"> <button onclick="out.textContent = 'Click ' + ++n">Go</button></p><p id="out"></p><script>n = 0</script>`;
const build = (script) => `<div id="all"></div><script>${script}</script>`;

/** By name: the larger size, and the page at a given size. */
const PAGES = {
  "elements": [
    200_000,
    (size) => times(size / 4, (n) => `<div><b>Row ${n}</b> <i>open</i> <a href="#${n}">More</a></div>`),
  ],
  "levels of nesting": [
    1_000,
    (size) =>
      build(
        `let last = all; for (let n = 0; n < ${size}; n++) (last = last.appendChild(document.createElement("div"))).append("Level " + n)`,
      ),
  ],
  "frames": [
    50,
    (size) =>
      times(
        size,
        (n) =>
          `<iframe height="40" src="${
            site.page(`<a href="#">Inside ${n}</a>`, `site${n % 5}.test`)
          }"></iframe>`,
      ),
  ],
  "shadow roots": [
    5_000,
    (size) =>
      build(
        `for (let n = 0; n < ${size}; n++) all.appendChild(document.createElement("div")).attachShadow({ mode: n % 2 ? "open" : "closed" }).innerHTML = "<span>Item " + n + "</span> <button>More</button>"`,
      ),
  ],
  "cells changing 20 times a second": [
    1_000,
    (size) =>
      build(
        `all.innerHTML = "<span>0</span> ".repeat(${size}); setInterval(() => { for (const cell of all.children) cell.firstChild.data = Math.random().toFixed(2) }, 50)`,
      ),
  ],
  "log lines": [100_000, (size) => build(`for (let n = 0; n < ${size}; n++) console.log("line", n)`)],
  "tabs": [30, () => ""],
};
const CALLS = {
  snapshot: () => ({}),
  find: () => ({ text: "Go" }),
  read: () => ({}),
  screenshot: () => ({}),
  click: (view) => ({ element_index: view.index('button "Go"') }),
  fill: (view, round) => ({ element_index: view.index("textbox"), value: `Note ${round}` }),
  logs: () => ({ pattern: "line 4\\d$" }),
  tabs: () => ({}),
};

/** By the name of each driver's table. */
const DRIVERS = {
  "wide": async () => {
    const noracu = await connectBrowser();
    return { noracu, [Symbol.asyncDispose]: noracu[Symbol.asyncDispose] };
  },
  "wide-extension": async (name) => {
    const own = await connectOwnBrowser();
    const hosts = name === "frames" ? Array.from({ length: 5 }, (_, n) => `site${n}.test`) : [];
    for (const host of ["127.0.0.1", ...hosts]) {
      await wish(own.person, { action: "grant", site: site.url("", host) });
    }
    await own.noracu.ok("browser_tabs", { action: "resize", width: 1280, height: 720 });
    await own.person.popup.close();
    return own;
  },
};

async function figuresFor(noracu, url, tabs) {
  await noracu.ok("browser_navigate", { url: site.page("<p>Warm</p>") });
  for (let tab = 1; tab < tabs; tab++) await noracu.ok("browser_tabs", { action: "new", url });
  const view = await noracu.ok("browser_navigate", { url });
  const figures = [view.ms];
  for (const [tool, argumentsFor] of Object.entries(CALLS)) {
    const samples = [];
    for (let round = 0; round < 3; round++) {
      samples.push((await noracu.ok(`browser_${tool}`, argumentsFor(view, round))).ms);
    }
    figures.push(median(samples));
  }
  return figures;
}

// MEASURE picks some pages, and TABLE one driver.
const [only, table] = [Deno.env.get("MEASURE"), Deno.env.get("TABLE")];
for (const [driver, connect] of Object.entries(DRIVERS).filter(([name]) => name === (table ?? name))) {
  const lines = [
    `| Page | navigate | ${Object.keys(CALLS).join(" | ")} |`,
    `|---|${"--:|".repeat(Object.keys(CALLS).length + 1)}`,
  ];
  for (const [name, [large, pageOf]] of Object.entries(PAGES).filter(([name]) => name.includes(only ?? ""))) {
    for (const size of [large / 10, large]) {
      await using browser = await connect(name);
      const figures = await figuresFor(
        browser.noracu,
        site.page(CONTROLS + pageOf(size)),
        name === "tabs" ? size : 1,
      );
      lines.push(`| ${size.toLocaleString("en")} ${name} | ${figures.map(Math.round).join(" | ")} |`);
      console.log(lines.at(-1));
    }
  }
  if (!only) publishTable(driver, lines);
}
