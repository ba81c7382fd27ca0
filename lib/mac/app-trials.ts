// Selftest trials of what real apps are reported to do. They run the tools themselves, on nothing of the person's.
import { join } from "node:path";
import type { Call, Result, Tool } from "../core/tool.ts";
import { activate } from "../desktop/input.ts";
import type { App } from "../desktop/native/helper-protocol.ts";
import { eventually, expect, Skipped, type Trial } from "../desktop/trials.ts";
import { isVerified } from "../loop/evidence.ts";
import { embedsChromium, isChromeFamily } from "../policy/apps.ts";
import { privateFolder } from "../policy/home.ts";
import type { Mac } from "./mac.ts";
import { requireUsable } from "./reach.ts";
import type { Scratch } from "./scratch.ts";
import { keyTool } from "./tools/keys.ts";
import { stateTool } from "./tools/reading.ts";
import { typeTool } from "./tools/typing.ts";
import { setValueTool } from "./tools/values.ts";
import type { Snapshot } from "./view/snapshot.ts";

const LAUNCH_MS = 15_000;
/** Electron apps that only open a window when they start. A chat app would sign the person in. */
const EDITORS = ["com.microsoft.VSCode", "com.vscodium", "md.obsidian"];
const PAGE_TITLE = "Scratch page of the selftest";
const PAGE = `<!doctype html><title>${PAGE_TITLE}</title>
<input aria-label="Scratch field" oninput="echo.textContent = 'The page got ' + value"><p id="echo"></p>`;

export function appTrials(mac: Mac, call: Call, scratch: Scratch): Trial[] {
  const run = (make: (mac: Mac) => Tool, args: object) => make(mac).run(args as never, call);
  return [
    ["click into an inactive window, then type", async () => {
      const finder = (await mac.state()).apps.find(({ bundleId }) => bundleId === "com.apple.finder");
      if (!finder) throw new Skipped("Finder is not running");
      await scratch.act((await scratch.see()).body, { set: "AXValue", to: "1" });
      await activate(mac.desktop, call, finder);
      await scratch.act((await scratch.see()).window, { perform: ["AXRaise"] });
      const point = await scratch.middle();
      if ((await mac.desktop.helper("windowAt", point)).window?.id !== scratch.windowId) {
        throw new Skipped("a Finder window covers the document");
      }
      const element_index = fieldIn(await run(stateTool, { window_id: scratch.windowId }));
      await run(typeTool, { element_index, text: "2", mechanism: "physical" });
      await scratch.reads("12");
    }],

    ["web content in Safari", async () => {
      const path = join(privateFolder(mac.desktop.settings, "selftest"), "page.html");
      await Deno.writeTextFile(path, PAGE);
      return await withApp(mac, call, "com.apple.Safari", [path], async (app) => {
        const isPage = ({ nodes }: Snapshot) => nodes.some(({ name }) => name === "Scratch field");
        const snapshot = await readUntil(mac, app, isPage, "the page's field did not show");
        const named = { app: `pid:${app.pid}` };
        try {
          const element_index = fieldIn(await run(stateTool, named), "Scratch field");
          const { outcome } = await run(setValueTool, { element_index, value: "7é😀" });
          const isEchoed = ({ nodes }: Snapshot) => nodes.some(({ name }) => name === "The page got 7é😀");
          await readUntil(mac, app, isEchoed, "the page did not get the text");
          expect(isVerified(outcome), "the page got the text, but that was not seen");
        } finally {
          if (isPage(await mac.see(app))) await run(keyTool, { ...named, key: "cmd+w" });
        }
        return `${new Set(snapshot.nodes.map(({ pid }) => pid)).size} processes draw the window`;
      }).finally(() => Deno.remove(path));
    }],

    [
      "the first reading of an Electron app",
      async () =>
        withApp(mac, call, await electronApp(mac), [], async (app) => {
          await eventually(
            async () => (await mac.see(app, { scope: "none" })).look.windows.length,
            "it has no window",
            LAUNCH_MS,
          );
          const { nodes } = await mac.read(await mac.state(), app, { scope: "window" });
          const count = nodes.filter((node) => node.parent?.closest("AXWebArea")).length;
          expect(count, `${app.bundleId} showed nothing of its page`);
          return `${app.bundleId}, ${count} elements`;
        }),
    ],

    [
      "a pane of System Settings would take input",
      () =>
        withApp(mac, call, "com.apple.systempreferences", [APPEARANCE], async (app) => {
          const controlIn = ({ nodes }: Snapshot) =>
            nodes.find((node) => node.isControl && node.ax.enabled !== false && node.pid !== app.pid);
          const snapshot = await readUntil(mac, app, controlIn, "no control is drawn by another process");
          const [state, node] = [await mac.state(), controlIn(snapshot)!];
          const drawer = (await mac.desktop.identify(state, node.pid!))?.bundleId;
          await requireUsable(mac, state, { snapshot, node }).catch(() =>
            expect(false, `${drawer} is refused`)
          );
          return drawer;
        }),
    ],
  ];
}

const APPEARANCE = "/System/Library/PreferencePanes/Appearance.prefPane";

function fieldIn({ content }: Result, name?: string): number {
  const field = content?.lines.flatMap(({ parts }) => parts).filter((part) => typeof part !== "string")
    .find((part) => part.role === "textbox" && (name === undefined || part.name === name));
  expect(field?.index, "the view has no such field");
  return field.index;
}

async function readUntil(
  mac: Mac,
  app: App,
  holds: (one: Snapshot) => unknown,
  otherwise: string,
): Promise<Snapshot> {
  let snapshot: Snapshot | undefined;
  await eventually(
    async () => (snapshot = await mac.see(app).catch(() => undefined)) && holds(snapshot),
    otherwise,
    LAUNCH_MS,
  );
  return snapshot!;
}

/** The path of one that is running, else of an editor that is installed. */
async function electronApp(mac: Mac): Promise<string> {
  const running = (await mac.state()).apps.filter((app) => app.regular && !isChromeFamily(app));
  for (const query of [...running.flatMap(({ path }) => path ?? []), ...EDITORS]) {
    const { app } = await mac.desktop.helper("locateApp", { query });
    if (app && embedsChromium(app)) return app.path;
  }
  throw new Skipped("none is running, and no Electron editor is installed");
}

/** Opens the app, and quits it afterwards unless it was running. */
async function withApp<T>(
  mac: Mac,
  call: Call,
  query: string,
  documents: string[],
  work: (app: App) => Promise<T>,
): Promise<T> {
  const { desktop } = mac;
  const { app: installed } = await desktop.helper("locateApp", { query });
  if (!installed) throw new Skipped("it is not installed");
  const before = (await mac.state()).apps;
  call.delivery.check();
  const request = { path: installed.path, arguments: [], documents, activate: documents.length > 0 };
  const { pid } = await desktop.helper("launch", request);
  try {
    let app: App | undefined;
    await eventually(
      async () => app = (await mac.state()).apps.find((one) => one.pid === pid),
      "it did not start",
    );
    return await work(app!);
  } finally {
    if (!before.some((app) => app.pid === pid)) {
      await desktop.helper("appAction", { pid, action: "terminate" });
    }
  }
}
