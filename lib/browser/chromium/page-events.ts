// Carries what Playwright sees in a tab into the tab's state.
import type { Download, Page, Request } from "playwright-core";
import { ToolError } from "../../core/errors.ts";
import type { Settings } from "../../policy/settings.ts";
import { reserveDownload } from "../downloads.ts";
import { type Level, MOST_OPEN_REQUESTS, RequestEntry } from "../logs.ts";
import type { Dialog, TabState } from "../tab-state.ts";
import type { Arrivals } from "../arrivals.ts";

const LEVELS: Record<string, Level> = {
  error: "error",
  assert: "error",
  warning: "warning",
  debug: "debug",
  verbose: "debug",
  trace: "debug",
};
const AWAITED_RESOURCES = new Set(["script", "stylesheet", "document"]);

export function followPage(page: Page, state: TabState, settings: Settings, arrivals: Arrivals): void {
  const mayBeHeard = () => arrivals.areShowable(() => page.frames().map((frame) => frame.url()));
  page.on("close", () => state.update({ ending: "closed", dialog: undefined, isNavigating: false }));
  page.on("crash", () => state.update({ ending: "crashed", dialog: undefined, isNavigating: false }));
  page.on("pageerror", async ({ name, message }) => {
    if (await mayBeHeard()) state.reportError(name ? `${name}: ${message}` : message);
  });
  page.on("console", async (message) => {
    if (await mayBeHeard()) state.logs.console.add(LEVELS[message.type()] ?? "info", message.text());
  });
  page.on("download", (download) => keep(download, state, settings, arrivals));

  page.on("dialog", async (dialog) =>
    state.openDialog({
      type: dialog.type() as Dialog["type"],
      ...await mayBeHeard()
        ? { message: dialog.message(), defaultText: dialog.defaultValue() }
        : { message: "", defaultText: "" },
      answer: ({ accept, text }) => accept ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss(),
    }));

  // Listening also keeps the system's own chooser from opening.
  page.on("filechooser", (chooser) => {
    if (!state.onChooser) return state.report("(that opens a file chooser: use browser_upload on it)");
    state.onChooser({
      choose(paths) {
        if (paths.length === 1 || chooser.isMultiple()) return chooser.setFiles(paths);
        throw new ToolError("invalid_arguments", "paths must hold one file for this chooser.");
      },
    });
  });
  followStatus(page, state);
  followRequests(page, state);
}

/** Notes the status of the tab's own documents. */
function followStatus(page: Page, state: TabState): void {
  page.on("response", (response) => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) {
      state.arrival = { status: response.status() };
    }
  });
  page.on("requestfailed", (request) => {
    const error = request.failure()?.errorText;
    if (
      request.isNavigationRequest() && request.frame() === page.mainFrame() && error !== "net::ERR_ABORTED"
    ) state.arrival = { error };
  });
}

function followRequests(page: Page, state: TabState): void {
  const entries = new WeakMap<Request, RequestEntry>();
  // Playwright gives a request a new object once it has dropped the old one. It is then known by what it asks.
  const open = new Map<string, RequestEntry[]>();
  const keyOf = (request: Request) => `${request.method()} ${request.url()}`;

  page.on("request", (request) => {
    const entry = new RequestEntry(state.logs.network, request.method(), request.url());
    open.set(keyOf(request), [...open.get(keyOf(request)) ?? [], entry]);
    if (open.size > MOST_OPEN_REQUESTS) open.delete(open.keys().next().value!);
    entries.set(request, entry);
    if (AWAITED_RESOURCES.has(request.resourceType())) state.loading.set(entry, performance.now());
  });
  const entryOf = (request: Request) => entries.get(request) ?? open.get(keyOf(request))?.[0];
  page.on("response", (response) => entryOf(response.request())?.answered(response.status()));
  const end = (request: Request) => {
    const entry = entryOf(request);
    const others = open.get(keyOf(request))?.filter((other) => other !== entry) ?? [];
    if (others.length) open.set(keyOf(request), others);
    else open.delete(keyOf(request));
    entry?.ended(request.failure()?.errorText);
    if (state.loading.delete(entry)) state.update();
  };
  page.on("requestfinished", end);
  page.on("requestfailed", end);
}

async function keep(
  download: Download,
  state: TabState,
  settings: Settings,
  arrivals: Arrivals,
): Promise<void> {
  state.update({ awaited: state.awaited + 1, effects: state.effects + 1 });
  try {
    const finished = await download.path();
    await arrivals.requireShowable(download.url());
    const path = reserveDownload(settings, download.suggestedFilename());
    await Deno.copyFile(finished, path);
    await Deno.chmod(path, 0o600);
    await download.delete();
    state.report("download: ", path);
  } catch {
    state.report("download failed: ", download.suggestedFilename());
  }
  state.update({ awaited: state.awaited - 1 });
}
