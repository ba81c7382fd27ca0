// `noracu call` and `noracu ocr` from spawn to exit, beside the same calls through MCP.
import assert from "node:assert/strict";
import { capture, scratchFolder } from "../cli/command.js";
import { render } from "../ocr/screens.js";
import { launchChromium } from "../rigs/phone/chromium.js";
import { CLOSED_BROWSER, connectBrowser, times } from "../support/browser.js";
import { NORACU, serverEnv } from "../support/client.js";
import { startSite } from "../support/site.js";
import { median, publishTable } from "./browser/report.js";

type Step = [tool: string, args: Record<string, unknown>];

const ROUNDS = Number(Deno.env.get("ROUNDS") ?? 3);
const CONTROLS =
  `<p><input id="note" aria-label="Note"> <button id="go" onclick="this.after('Saved')">Go</button>`;

await using site = startSite();
using home = scratchFolder();

/** The median time of work that gives a text, which must hold `expected`. */
async function time(expected: string, work: () => Promise<string>): Promise<string> {
  const all = [];
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now();
    const text = await work();
    all.push(performance.now() - started);
    assert(text.includes(expected), text);
  }
  return Math.round(median(all)).toLocaleString("en");
}

async function inShell(...words: string[]): Promise<string> {
  const env = serverEnv(home.path, CLOSED_BROWSER);
  const { code, stdout, stderr } = await capture(NORACU, words, { clearEnv: true, env });
  if (code) throw new Error(stdout + stderr);
  return stdout;
}

async function throughMcp(
  server: Awaited<ReturnType<typeof connectBrowser>>,
  steps: Step[],
): Promise<string> {
  let all = "";
  for (const [tool, args] of steps) all += (await server.ok(tool, args)).text;
  return all;
}

async function timeCalls(steps: Step[], expected: string): Promise<string[]> {
  const words = steps.flatMap(([tool, args]) => [tool, JSON.stringify(args)]);
  const inCall = await time(expected, () => inShell("call", ...words));
  const inNewServer = await time(expected, async () => {
    await using server = await connectBrowser({ home: home.path });
    return await throughMcp(server, steps);
  });
  await using server = await connectBrowser({ home: home.path });
  await throughMcp(server, steps);
  return [inCall, inNewServer, await time(expected, () => throughMcp(server, steps))];
}

const lines = ["| Work | Command | MCP, new server | MCP, running server |", "|---|--:|--:|--:|"];
function report(...cells: string[]) {
  lines.push(`| ${cells.join(" | ")} |`);
  console.log(lines.at(-1));
}

// The first start makes the browser's profile.
await inShell("call", "browser_launch");
const rows = times(5_000, (n: number) => `<div><b>Row ${n}</b> <i>open</i> <a href="#${n}">More</a></div>`);
for (const [name, body] of [["small page", CONTROLS], ["20,000 elements", CONTROLS + rows]]) {
  const navigate: Step = ["browser_navigate", { url: site.page(body) }];
  report(`Navigate, ${name}`, ...await timeCalls([navigate], 'button "Go"'));
  const chain: Step[] = [
    navigate,
    ["browser_fill", { selector: "#note", value: "milk" }],
    ["browser_click", { selector: "#go" }],
    ["browser_read", {}],
  ];
  report(`Navigate, fill, click and read, ${name}`, ...await timeCalls(chain, "Saved"));
}

const browser = await launchChromium();
const screens = [
  await render(browser, { font: "Inter", layout: "form", seed: 4 }),
  await render(browser, { font: "Roboto", layout: "desktop", seed: 3, scale: 3 }),
];
await browser.close();
for (const { image, labels } of screens) {
  const path = `${home.path}/screen.png`;
  await Deno.writeFile(path, image);
  const size = [16, 20].map((at) => new DataView(image.buffer, image.byteOffset).getUint32(at)).join("×");
  report(
    `\`ocr\`, ${size} px, ${labels.length} labels`,
    await time(labels[0].text, () => inShell("ocr", path)),
    "",
    "",
  );
}
publishTable("call", lines);
