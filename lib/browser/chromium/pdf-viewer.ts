// Chromium's PDF viewer is a page of a built-in extension, in a frame that the tab's document cannot reach.
// The protocol has no commands for it, so this uses the viewer's own objects. If they change, it finds nothing.
import { poll } from "../../core/deadline.ts";
import type { Point } from "../../page/protocol.ts";
import type { PdfViewer } from "../driver.ts";
import { LARGEST_FILE, requireReadableSize } from "../files/limits.ts";
import type { Session } from "./connection.ts";

const ORIGIN = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai";
const START_MS = 5_000;

/** A PDF's scripts can open dialogs and send forms. No switch stops them, but this page tells the plug-in if they may run. */
const NO_SCRIPTS = `if (location.origin === "${ORIGIN}") {
  for (const api of [chrome.pdfViewerPrivate, chrome.mimeHandlerPrivate]) {
    const set = api?.setPdfPluginAttributes?.bind(api);
    if (set) api.setPdfPluginAttributes = (attributes) => set({ ...attributes, allowJavascript: false });
  }
}`;

/** The plug-in hands the file over in blocks of the first one's size. */
const FILE = `async ({ currentController: plugin }, largest) => {
  const { dataToSave: first, totalFileSize: size } = await plugin.getSaveDataBlock("ORIGINAL", 0, 0);
  const blocks = [first];
  for (let at = first.byteLength; at < size && size <= largest; at += first.byteLength) {
    blocks.push((await plugin.getSaveDataBlock("ORIGINAL", at, Math.min(first.byteLength, size - at))).dataToSave);
  }
  return { size, base64: size > largest ? "" : (await new Blob(blocks).bytes()).toBase64() };
}`;

const TEXT = `async ({ currentController: plugin }) => {
  plugin.selectAll();
  return { text: (await plugin.getSelectedText()).selectedText };
}`;

const SCROLL = `({ viewport }, by) => {
  const { position, size, contentSize } = viewport;
  const room = { x: Math.max(0, contentSize.width - size.width), y: Math.max(0, contentSize.height - size.height) };
  const axis = by.x ? "x" : "y";
  const [from, to] = [position[axis], Math.max(0, Math.min(room[axis], position[axis] + by[axis]))];
  viewport.setPosition({ ...position, [axis]: to });
  return { moved: Math.abs(to - from) >= 1, percent: Math.round(100 * to / (room[axis] || 1)) };
}`;

/** The viewers of one tab. */
export class ChromiumPdfViewer implements PdfViewer {
  #sessions = new Set<Session>();

  /** For the session of any frame, since the viewer's has no address yet when it is attached. */
  follow(session: Session): void {
    this.#sessions.add(session);
    session.on("close", () => this.#sessions.delete(session));
    session.send("Page.addScriptToEvaluateOnNewDocument", { source: NO_SCRIPTS, runImmediately: true }).catch(
      () => {},
    );
  }

  async file(url: string): Promise<Uint8Array | undefined> {
    const file = await this.#call<{ size: number; base64: string }>(url, FILE, LARGEST_FILE);
    requireReadableSize(file?.size ?? 0);
    return file && Uint8Array.fromBase64(file.base64);
  }

  async text(url: string): Promise<string | undefined> {
    return (await this.#call<{ text: string }>(url, TEXT, null))?.text;
  }

  scroll(url: string, by: Point): ReturnType<PdfViewer["scroll"]> {
    return this.#call(url, SCROLL, by);
  }

  /** Calls the function with the viewer that shows `url`, once that has loaded. */
  #call<T>(url: string, source: string, argument: unknown): Promise<T | undefined> {
    const expression = `{
      const viewer = location.origin === "${ORIGIN}" && document.querySelector("pdf-viewer");
      const isIt = viewer?.loadState_ === "success" && viewer.originalUrl.split("#")[0] === ${
      JSON.stringify(url.split("#")[0])
    };
      isIt ? (${source})(viewer, ${JSON.stringify(argument)}) : undefined
    }`;
    const ask = async (session: Session) => {
      // No other site gets to see the address.
      const { targetInfo } = await session.send("Target.getTargetInfo");
      if (!targetInfo.url.startsWith(`${ORIGIN}/`)) return undefined;
      return (await session.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true }))
        .result.value;
    };
    return poll(async () => {
      for (const session of this.#sessions) {
        const answer = await ask(session).catch(() => undefined);
        if (answer && Object.keys(answer).length) return answer as T;
      }
    }, { timeoutMs: START_MS, everyMs: 50 });
  }
}
