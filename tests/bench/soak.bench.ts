// 5,000 calls over 200 navigations. The server's memory at the end must be within 20% of that after 500.
import { connectBrowser, times } from "../support/browser.js";
import { residentMegabytes } from "../support/processes.js";
import { startSite } from "../support/site.js";
import { median, publishTable } from "./browser/report.js";

await using site = startSite();
await using noracu = await connectBrowser();
const frame = site.page("<button>Inside</button>", "frame.test");
const url = site.page(
  `<input aria-label="Note"><button onclick="console.log(out.textContent = 'Click ' + ++n); fetch('/slow?ms=0')">Go</button>
  <p id="out"></p><iframe src="${frame}"></iframe><script>n = 0</script><ul>${
    times(300, (n) => `<li>Row ${n} <a href="#${n}">Open</a></li>`)
  }</ul>`,
);

const resident = [];
let calls = 0;
const call = (tool, args) => (calls++, noracu.ok(`browser_${tool}`, args));
for (let visit = 1; visit <= 200; visit++) {
  const view = await call("navigate", { url: `${url}?visit=${visit}` });
  for (let round = 0; round < 4; round++) {
    (await call("click", { element_index: view.index('button "Go"') })).has(`Click ${round + 1}`);
    await call("fill", { element_index: view.index("textbox"), value: `Note ${visit} ${round}` });
    await call("snapshot", { cursor: (await call("snapshot")).cursor });
    await call("find", { text: `Row ${visit}` });
    await call(["screenshot", "read", "logs", "tabs"][round]);
  }
  resident.push(await residentMegabytes(noracu.pid));
}

// Collections make it saw up and down, so each figure is the middle of five visits.
const [early, late] = [median(resident.slice(18, 23)), median(resident.slice(-5))];
const growth = Math.round(100 * (late / early - 1));
const lines = [
  "| Calls | Server MB after 500 | At the end | Growth | Target |",
  "|--:|--:|--:|--:|---|",
  `| ${calls} | ${Math.round(early)} | ${Math.round(late)} | ${growth}% | 20% ${
    growth <= 20 ? "met" : "**missed**"
  } |`,
];
console.log(
  lines.join("\n"),
  Deno.env.get("VERBOSE") ? resident.filter((_, at) => at % 10 === 0).map(Math.round).join(" ") : "",
);
publishTable("soak", lines);
