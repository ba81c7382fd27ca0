// Times every Mac tool through MCP, on a usual input and on one ten times the size. The Mac is simulated, so
// the times show how noracu's own work grows, and say nothing of how fast real apps answer.
import { menuBarItem, menuItem, standardMenus } from "../../rigs/menus.js";
import { connectToScene } from "../../rigs/session.js";
import { bareScene, notify } from "../../rigs/system-apps.js";
import * as ui from "../../rigs/widgets.js";

const RUNS = 3;
const GROWTH = 10;
/** Leaves room for noise. Work that grew with the square of the input would be far beyond it. */
const WORST_RATIO = 15;
const NOISE_MS = 5;

const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** At scale 1: a window of 100 rows and 100 like buttons, 100 menu items, 20 more apps and 3 notifications. */
function sceneAt(scale) {
  const scene = bareScene();
  many(
    20 * scale,
    (n) => scene.addApp({ name: `Other ${n}` }).openWindow(`Document ${n}`, [-1_800, 0, 300, 200]),
  );
  many(3 * scale, (n) => notify(scene, "Mail", `Message ${n}`, "See you at noon", ["Reply"]));
  const app = scene.addApp({ name: "Orders" });
  let count = 0;
  const bump = () => void count++;
  app.focus = ui.field("Note", "", { role: "AXTextArea", onKey: bump });
  const rows = many(
    100 * scale,
    (n) => ui.row(ui.text(`Order ${n}`), ui.checkbox("Paid"), ui.button("Open", bump)),
  );
  app.openWindow("Orders", [20, 40, 900, 700], [
    ui.text(() => `Done ${count} times`),
    ui.row(ui.button("Add", bump), ui.button("Basket", undefined, { onDrop: bump })),
    app.focus,
    ui.field("Title"),
    ui.scrollArea([800, 400], rows),
    ui.row(...many(100 * scale, () => ui.button("Open"))),
  ]);
  standardMenus(
    app,
    ...many(
      10,
      (menu) => menuBarItem(`Menu ${menu}`, many(10 * scale, (n) => menuItem(`Item ${menu}.${n}`, "", bump))),
    ),
  );
  scene.copy({ "public.utf8-plain-text": "A line of the clipboard\n".repeat(100 * scale) });
  scene.activate(app);
  scene.layOut();
  return scene;
}

/** Each tool's arguments in a run. `at` gives an element's index. */
function callsAt(scale, at) {
  const app = "Orders";
  const text = (run) => `Run ${run}. `.padEnd(200 * scale, "words ");
  return {
    mac_status: () => ({}),
    mac_apps: () => ({}),
    mac_windows: () => ({}),
    mac_ax_state: () => ({ app, max_chars: 40_000 }),
    mac_find: () => ({ app, text: "Open" }),
    mac_get: () => ({ element_index: at.last }),
    mac_screenshot: () => ({ region: [20, 40, 90 * scale, 600] }),
    mac_wait: () => ({ condition: "text", app, text: `Order ${100 * scale - 1}` }),
    mac_clipboard_read: () => ({}),
    mac_notifications: () => ({}),
    mac_click: () => ({ element_index: at.last }),
    mac_set_value: (run) => ({ element_index: at.title, value: text(run) }),
    mac_type: (run) => ({ element_index: at.note, text: text(run) }),
    mac_paste: (run) => ({ app, text: text(run) }),
    mac_key: () => ({ app, key: "F5" }),
    mac_drag: () => ({ app, from_text: "Add", to_text: "Basket" }),
    mac_scroll: () => ({ direction: "down" }),
    mac_menu_command: () => ({ app, command: `Item 9.${10 * scale - 1}` }),
    mac_window: (run) => ({ action: "move", app, x: 21 + run, y: 40 }),
    mac_app: () => ({ action: "launch", app }),
  };
}

async function mediansAt(scale) {
  await using mac = await connectToScene(sceneAt(scale));
  const find = async (text) => await mac.ok("mac_find", { app: "Orders", text });
  const at = {
    last: (await find(`Order ${100 * scale - 1}`)).index('button "Open"'),
    note: (await find("Note")).index("textbox"),
    title: (await find("Title")).index("textbox"),
  };
  const medians = {};
  for (const [tool, argsOf] of Object.entries(callsAt(scale, at))) {
    const times = [];
    // The first run warms up.
    for (let run = 0; run <= RUNS; run++) {
      const started = performance.now();
      const reply = await mac.ok(tool, argsOf(run));
      if (run) times.push(performance.now() - started);
      reply.lacks(/^(delivered_unverified|not_delivered|unknown)/);
    }
    medians[tool] = times.sort((a, b) => a - b)[RUNS >> 1];
  }
  return medians;
}

const [usual, large] = [await mediansAt(1), await mediansAt(GROWTH)];
const table = Object.keys(usual).map((tool) => [tool, {
  "usual, ms": Math.round(usual[tool]),
  "ten times, ms": Math.round(large[tool]),
  ratio: Number((large[tool] / usual[tool]).toFixed(1)),
}]);
console.log(`Mac: median of ${RUNS} calls on the simulated Mac`);
console.table(Object.fromEntries(table));
if (Object.keys(usual).some((tool) => large[tool] > WORST_RATIO * Math.max(usual[tool], NOISE_MS))) {
  Deno.exitCode = 1;
}
