// A browser pictures only what a window shows, so a larger area is scrolled through and joined.
import { sleep } from "../../core/deadline.ts";
import type { Geometry } from "../../page/reading/picture.ts";
import { api } from "../api.ts";
import type { ArgumentsOf } from "../protocol.ts";
import { Failure } from "./failure.ts";
import { ask, reach } from "./frames.ts";

/** Chrome allows two pictures a second. */
const PAUSE_MS = 520;
let lastShotAt = 0;
let queue: Promise<unknown> = Promise.resolve();

export function capture(options: ArgumentsOf<"capture">): Promise<string> {
  const capturing = queue.then(() => inFront(options.tab, (window) => picture(window, options)));
  queue = capturing.catch(() => {});
  return capturing;
}

/** The picture is of whichever tab is in front, so it is thrown away if another came forward even briefly. */
async function inFront<T>(tab: number, work: (window: number) => Promise<T>): Promise<T> {
  const { documentId } = await reach(tab, 0);
  const { windowId } = await api.tabs.get(tab);
  const [front] = await api.tabs.query({ windowId, active: true });
  if (front?.id !== tab) await api.tabs.update(tab, { active: true });
  let wasSwapped = false;
  const notice = (now: { tabId: number; windowId: number }) =>
    void (wasSwapped ||= now.windowId === windowId && now.tabId !== tab);
  api.tabs.onActivated.addListener(notice);
  try {
    const result = await work(windowId);
    const after = await api.tabs.get(tab);
    if (wasSwapped || !after.active || after.windowId !== windowId) throw new Failure("capture_failed");
    if ((await reach(tab, 0)).documentId !== documentId) throw new Failure("gone");
    return result;
  } finally {
    api.tabs.onActivated.removeListener(notice);
    if (front && front.id !== tab && !wasSwapped) {
      await api.tabs.update(front.id!, { active: true }).catch(() => {});
    }
  }
}

async function picture(
  window: number,
  { tab, format, quality, scale, area: wanted }: ArgumentsOf<"capture">,
) {
  const { viewport: start, pixelRatio } = await viewOf(tab);
  const area = wanted ?? start;
  const zoom = scale * pixelRatio;
  const [width, height] = [area.width, area.height].map((side) => Math.max(1, Math.round(side * zoom)));
  const canvas = new OffscreenCanvas(width!, height!);
  const context = canvas.getContext("2d")!;
  context.imageSmoothingQuality = "high";
  const stops = (from: number, length: number, shown: number, screen: number) =>
    from >= shown && from + length <= shown + screen
      ? [shown]
      : Array.from({ length: Math.ceil(length / screen) }, (_, step) => from + step * screen);
  try {
    // From the far end, so that scroll bars and fixed headers in an overlap are drawn over.
    for (const top of stops(area.y, area.height, start.y, start.height).reverse()) {
      for (const left of stops(area.x, area.width, start.x, start.width).reverse()) {
        const { viewport } = await viewOf(tab, left, top);
        const shot = await shoot(window);
        const [x, y] = [viewport.x - area.x, viewport.y - area.y];
        context.drawImage(shot, x * zoom, y * zoom, viewport.width * zoom, viewport.height * zoom);
        shot.close();
      }
    }
  } finally {
    await viewOf(tab, start.x, start.y);
  }
  const blob = await canvas.convertToBlob({ type: `image/${format}`, quality: quality / 100 });
  const reader = new FileReader();
  await new Promise((done) => (reader.onloadend = done, reader.readAsDataURL(blob)));
  return String(reader.result).replace(/^[^,]*,/, "");
}

/** Where the page is scrolled to once it has been drawn, after moving it to `place` if that is given. */
export async function viewOf(tab: number, ...place: number[]): Promise<Geometry> {
  return JSON.parse(await ask(tab, 0, JSON.stringify({ method: "showForPicture", args: place }))).value;
}

async function shoot(window: number): Promise<ImageBitmap> {
  await sleep(Math.max(0, lastShotAt + PAUSE_MS - Date.now()));
  const address = await api.tabs.captureVisibleTab(window, { format: "png" }).catch(() => {
    throw new Failure("capture_failed");
  }).finally(() => lastShotAt = Date.now());
  return createImageBitmap(await (await fetch(address)).blob());
}
