// Carries what happens in a tab into the tab's state.
import type { Download, Page } from "playwright-core";
import { ToolError } from "../../core/errors.ts";
import type { Settings } from "../../policy/settings.ts";
import type { Arrivals } from "../arrivals.ts";
import { reserveDownload } from "../downloads.ts";
import { type Dialog, TabState } from "../tab-state.ts";
import type { Session } from "./connection.ts";
import { followConsole } from "./console.ts";
import { followNetwork } from "./network.ts";

/** Listens from the moment that a tab exists, which is before Playwright has a page for it. */
export class PageEvents {
  readonly state = new TabState();

  constructor(readonly session: Session, private readonly arrivals: Arrivals) {
    const end = (ending: TabState["ending"]) => () =>
      this.state.update({ ending, dialog: undefined, isNavigating: false });
    session.on("close", end("closed"));
    session.on("Inspector.targetCrashed", end("crashed"));
  }

  /** For the tab's own session, and for that of each of its frames and workers. */
  follow(session: Session): void {
    const { state, arrivals } = this;
    const mainFrameId = this.session.target.targetId;
    followConsole(session, state);
    followNetwork(session, { state, arrivals, mainFrameId });
    // A blob has its maker's origin, and no response.
    session.on(
      "Page.frameNavigated",
      ({ frame }) => state.expectDocument(frame.id === mainFrameId, !!arrivals.whyRefused(frame.url)),
    );
  }
}

/** What is left to Playwright. Its events may come before `found` says which tab the page is. */
export function followPage(
  page: Page,
  found: Promise<PageEvents>,
  settings: Settings,
  arrivals: Arrivals,
): void {
  const withState = (use: (state: TabState) => void) => void found.then(({ state }) => use(state), () => {});
  page.on("download", (download) => withState((state) => keep(download, state, settings, arrivals)));

  page.on("dialog", (dialog) =>
    withState((state) =>
      state.openDialog({
        type: dialog.type() as Dialog["type"],
        message: dialog.message(),
        defaultText: dialog.defaultValue(),
        answer: ({ accept, text }) =>
          accept ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss(),
      })
    ));

  // Listening also keeps the system's own chooser from opening.
  page.on("filechooser", (chooser) =>
    withState((state) => {
      if (!state.onChooser) return state.report("(that opens a file chooser: use browser_upload on it)");
      state.onChooser({
        choose(paths) {
          if (paths.length === 1 || chooser.isMultiple()) return chooser.setFiles(paths);
          throw new ToolError("invalid_arguments", "paths must hold one file for this chooser.");
        },
      });
    }));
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
    arrivals.requireShowable(download.url());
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
