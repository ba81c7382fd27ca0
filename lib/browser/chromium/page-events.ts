// Carries what Playwright sees in a tab into the tab's state.
import type { Download, Page, Request } from "playwright-core";
import { ToolError } from "../../core/errors.ts";
import type { Settings } from "../../policy/settings.ts";
import { reserveDownload } from "../downloads.ts";
import { type Level, RequestEntry } from "../logs.ts";
import type { Dialog, TabState } from "../tab-state.ts";

const LEVELS: Record<string, Level> = {
  error: "error",
  assert: "error",
  warning: "warning",
  debug: "debug",
  verbose: "debug",
  trace: "debug",
};
const AWAITED_RESOURCES = new Set(["script", "stylesheet", "document"]);

export function followPage(page: Page, state: TabState, settings: Settings): void {
  page.on("close", () => state.update({ ending: "closed", dialog: undefined, isNavigating: false }));
  page.on("crash", () => state.update({ ending: "crashed", dialog: undefined, isNavigating: false }));
  page.on(
    "pageerror",
    (error) => state.reportError(error.name ? `${error.name}: ${error.message}` : error.message),
  );
  page.on("console", (message) => state.logs.console.add(LEVELS[message.type()] ?? "info", message.text()));
  page.on("download", (download) => keep(download, state, settings));

  page.on("dialog", (dialog) =>
    state.openDialog({
      type: dialog.type() as Dialog["type"],
      message: dialog.message(),
      defaultText: dialog.defaultValue(),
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
  followRequests(page, state);
}

function followRequests(page: Page, state: TabState): void {
  const entries = new WeakMap<Request, RequestEntry>();
  page.on("request", (request) => {
    entries.set(request, new RequestEntry(state.logs.network, request.method(), request.url()));
    if (AWAITED_RESOURCES.has(request.resourceType())) state.loading.set(request, performance.now());
  });
  page.on("response", (response) => entries.get(response.request())?.answered(response.status()));
  const end = (request: Request) => {
    entries.get(request)?.ended(request.failure()?.errorText);
    if (state.loading.delete(request)) state.update();
  };
  page.on("requestfinished", end);
  page.on("requestfailed", end);
}

async function keep(download: Download, state: TabState, settings: Settings): Promise<void> {
  state.update({ awaited: state.awaited + 1, effects: state.effects + 1 });
  try {
    const finished = await download.path();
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
