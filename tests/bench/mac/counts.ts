// What the Mac tools ask of the system, counted on the simulated Mac.
import { standardScene } from "../../rigs/apps.js";
import { connectToScene } from "../../rigs/session.js";
import * as ui from "../../rigs/widgets.js";

/** What a listing with a line and an index for every element takes for a window of 500. */
const PLAIN_LISTING_BYTES = 24_000;

// deno-lint-ignore no-explicit-any
const scene: any = standardScene();
const files = Array.from(
  { length: 44 },
  (
    _,
    n,
  ) => [
    `Quarterly report ${n + 1}.pdf`,
    `${1 + n % 28} March 2026 at 09:41`,
    `${120 + n} KB`,
    "PDF document",
  ],
);
const places = Array.from({ length: 26 }, (_, n) => [`Project folder ${n + 1}`]);
const tools = ["Back", "Forward", "Icons", "List", "Columns", "Gallery", "Group", "Share", "Tags", "Action"];
scene.addApp({ name: "Files" }).openWindow("Reports", [0, 30, 1_400, 2_000], [
  ui.row(...tools.map((title) => ui.button(title))),
  ui.table(["Favourites"], places, { shown: places.length }),
  ui.table(["Name", "Date Modified", "Size", "Kind"], files, { shown: files.length }),
  ...ui.windowButtons(),
]);

await using mac = await connectToScene(scene);
// The first reading of an app also asks it for its web content, once.
for (const app of ["Files", "Finder", "Sign Up"]) await mac.ok("mac_ax_state", { app });

async function measure(tool: string, args: object) {
  const before = { ...scene.counts };
  scene.touched.clear();
  const reply = await mac.ok(tool, args);
  const after = { ...scene.counts };
  const spent = (name: string): number => after[name] - before[name];
  return { reply, spent, nodes: scene.touched.size as number };
}

const large = await measure("mac_ax_state", { app: "Files", max_chars: 40_000 });
const table = await measure("mac_ax_state", { app: "Finder" });
const rowsRead = [...scene.touched].filter(({ role }) => role === "AXRow").length +
  table.spent("hiddenRowsBuilt");
const form = await measure("mac_ax_state", { app: "Sign Up" });
const changing = await measure("mac_click", { element_index: form.reply.index('checkbox "Newsletter"') });
const idle = await measure("mac_click", { element_index: form.reply.index('link "Help"') });
const perNode = ({ spent, nodes }: typeof form) => Number((spent("axCalls") / nodes).toFixed(2));

const figures: [string, number, number][] = [
  ["processes started in all 8 calls", scene.counts.engineStarts + scene.counts.helperStarts, 2],
  ["engine round trips, a click that changes something", changing.spent("engineRequests"), 3],
  ["engine round trips, a click that changes nothing", idle.spent("engineRequests"), 3],
  [`accessibility calls a node, window of ${large.nodes}`, perNode(large), 2],
  [`accessibility calls a node, form of ${form.nodes}`, perNode(form), 2],
  ["rows read of 10,000, with 15 in sight", rowsRead, 15],
  [
    `bytes in the view of ${large.nodes} elements`,
    new TextEncoder().encode(large.reply.text).length,
    PLAIN_LISTING_BYTES / 3,
  ],
];
console.log("Mac: counted on the simulated Mac");
console.table(
  Object.fromEntries(figures.map(([name, measured, most]) => [name, { measured, "at most": most }])),
);
if (figures.some(([, measured, most]) => measured > most)) Deno.exitCode = 1;
