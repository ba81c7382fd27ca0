// Carries what happens in a tab into the tab's state.
import type { Page } from "playwright-core";
import { ToolError } from "../../core/errors.ts";
import type { Arrivals } from "../arrivals.ts";
import { TabState } from "../tab-state.ts";
import type { Session } from "./connection.ts";
import { followConsole } from "./console.ts";
import { followDialogs } from "./dialogs.ts";
import { Emulation } from "./emulation.ts";
import { Frames } from "./frames.ts";
import { followNetwork } from "./network.ts";
import { ChromiumPdfViewer } from "./pdf-viewer.ts";
import type { Receiver } from "./receiver.ts";

/** Listens from the moment that a tab exists, which is before Playwright has a page for it. */
export class PageEvents {
  readonly state = new TabState();
  readonly pdfViewer = new ChromiumPdfViewer();
  readonly emulation: Emulation;

  constructor(
    readonly session: Session,
    private readonly arrivals: Arrivals,
    private readonly receiver?: Receiver,
  ) {
    this.emulation = new Emulation(session);
    followDialogs(session, this.state, () => this.state.update({ isNavigating: false }));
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
    followNetwork(session, { state, arrivals, tab: this.session });
    if (session.target.type !== "page" && session.target.type !== "iframe") return;
    Frames.equip(session).catch(() => {});
    if (session !== this.session) {
      this.emulation.follow(session);
      this.pdfViewer.follow(session);
    }
    if (this.receiver) this.receiver.follow(session, state);
    else session.on("Page.downloadWillBegin", () => state.reportUnkeptDownload());
    // A blob has its maker's origin, and no response.
    session.on(
      "Page.frameNavigated",
      ({ frame }) => state.expectDocument(frame.id === mainFrameId, !!arrivals.whyRefused(frame.url)),
    );
  }
}

/** What is left to Playwright. Its events may come before `found` says which tab the page is. */
export function followPage(page: Page, found: Promise<PageEvents>): void {
  const withState = (use: (state: TabState) => void) => void found.then(({ state }) => use(state), () => {});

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
