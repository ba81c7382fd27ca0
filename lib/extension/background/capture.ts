// A browser pictures only what a window shows, so a larger area is scrolled through and joined.
import { sleep, within } from "../../core/deadline.ts";
import type { Shown } from "../../page/synthetic/picture.ts";
import { api } from "../api.ts";
import type { ArgumentsOf } from "../protocol.ts";
import { Failure } from "./failure.ts";
import { call, childFramesOf, closedFramesOf, reachAfresh } from "./frames.ts";
import { progressOf } from "./progress.ts";
import { BROWSER } from "./tokens.ts";

type Shot = Shown & { address: string };

/** Chrome allows two pictures a second. */
const QUOTA_MS = 1_020;
/** The person's own styles outrank the page's, and reach into every shadow root. */
export const GREY_FRAMES = {
  css: "iframe,frame,fencedframe,object,embed{filter:contrast(0)!important;background:#888!important}",
  origin: "USER",
} as const;
/** A frame that does not answer by then is masked. */
export const FRAME_MS = 1_500;
const shotsAt = [0, 0];
let queue: Promise<unknown> = Promise.resolve();

export function capture(options: ArgumentsOf<"capture">): Promise<string> {
  const capturing = queue.then(() => inFront(options.tab, (window) => picture(window, options)));
  queue = capturing.catch(() => {});
  return capturing;
}

/** The picture is of whichever tab is in front, so it is thrown away if another came forward even briefly. */
async function inFront<T>(tab: number, work: (window: number) => Promise<T>): Promise<T> {
  const { documentId } = await reachAfresh(tab);
  const { windowId, active } = await api.tabs.get(tab);
  // Safari would ask for access to that tab's site, but names it in the event.
  let front = active || BROWSER === "safari"
    ? undefined
    : (await api.tabs.query({ windowId, active: true }))[0]?.id;
  let wasSwapped = false;
  const notice = (now: { tabId: number; windowId: number; previousTabId?: number }) => {
    if (now.tabId === tab) front ??= now.previousTabId;
    else wasSwapped ||= now.windowId === windowId;
  };
  api.tabs.onActivated.addListener(notice);
  try {
    if (!active) await api.tabs.update(tab, { active: true });
    const result = await work(windowId);
    const after = await api.tabs.get(tab);
    if (wasSwapped || !after.active || after.windowId !== windowId) throw new Failure("capture_failed");
    if ((await reachAfresh(tab)).documentId !== documentId) throw new Failure("gone");
    return result;
  } finally {
    api.tabs.onActivated.removeListener(notice);
    if (front !== undefined && !wasSwapped) await api.tabs.update(front, { active: true }).catch(() => {});
  }
}

async function picture(window: number, options: ArgumentsOf<"capture">): Promise<string> {
  const { tab, format, quality, area } = options;
  const greying = { target: { tabId: tab }, ...GREY_FRAMES };
  let isGreyed = false;
  await requireMaskable(tab);

  async function shoot(how: chrome.extensionTypes.ImageDetails, ...place: number[]): Promise<Shot> {
    await sleep(Math.max(0, shotsAt[0]! + QUOTA_MS - Date.now()));
    const view = await viewOf(tab, ...place);
    const address = await api.tabs.captureVisibleTab(window, how).catch(() => {
      throw new Failure("capture_failed");
    }).finally(() => (shotsAt.shift(), shotsAt.push(Date.now())));
    // Scrolling loads lazy frames. One that came after the masking is not masked, and may not be granted.
    if (isGreyed || (progressOf(tab).closedFrameAt ?? -1) < view.maskedAt) return { ...view, address };
    isGreyed = true;
    await api.scripting.insertCSS(greying);
    return shoot(how, ...place);
  }

  try {
    const address = area
      ? await joined({ ...options, area }, (...place) => shoot({ format: "png" }, ...place))
      : (await shoot({ format, quality })).address;
    return address.slice(address.indexOf(",") + 1);
  } finally {
    if (isGreyed) await api.scripting.removeCSS(greying).catch(() => {});
  }
}

/** A browser that opens no closed shadow roots may show a frame that the page agent cannot find, and so cannot mask. */
async function requireMaskable(tab: number): Promise<void> {
  const countIn = async (parent: number) => (await childFramesOf(tab, parent)).length;
  for (const parent of new Set((await closedFramesOf(tab)).map((frame) => frame.parentFrameId))) {
    // A parent that does not answer is masked whole. Counting twice allows for a frame that comes or goes.
    const before = await countIn(parent);
    const found = await within(call(tab, parent, "countFrames"), FRAME_MS, () => Infinity).catch(() =>
      Infinity
    );
    if (found < Math.min(before, await countIn(parent))) throw new Failure("unmaskable");
  }
}

/** The area as a `data:` address. */
async function joined(
  { tab, format, quality, scale, area }: Required<ArgumentsOf<"capture">>,
  shootAt: (left: number, top: number) => Promise<Shot>,
): Promise<string> {
  const { viewport: start, pixelRatio } = await call(tab, 0, "geometry");
  const zoom = scale * pixelRatio;
  const [width, height] = [area.width, area.height].map((side) => Math.max(1, Math.round(side * zoom)));
  const canvas = new OffscreenCanvas(width!, height!);
  const context = canvas.getContext("2d")!;
  context.imageSmoothingQuality = "high";
  const stops = (from: number, length: number, shown: number, screen: number) =>
    from >= shown && from + length <= shown + screen
      ? [shown]
      : Array.from({ length: Math.ceil(length / screen) }, (_, step) => from + step * screen);
  let isAtStart = true;
  try {
    // From the far end, so that scroll bars and fixed headers in an overlap are drawn over.
    for (const top of stops(area.y, area.height, start.y, start.height).reverse()) {
      for (const left of stops(area.x, area.width, start.x, start.width).reverse()) {
        isAtStart = left === start.x && top === start.y;
        const { viewport, address } = await shootAt(left, top);
        const shot = await createImageBitmap(await (await fetch(address)).blob());
        const [x, y] = [viewport.x - area.x, viewport.y - area.y];
        context.drawImage(shot, x * zoom, y * zoom, viewport.width * zoom, viewport.height * zoom);
        shot.close();
      }
    }
  } finally {
    if (!isAtStart) await viewOf(tab, start.x, start.y);
  }
  const blob = await canvas.convertToBlob({ type: `image/${format}`, quality: quality / 100 });
  const reader = new FileReader();
  await new Promise((done) => (reader.onloadend = done, reader.readAsDataURL(blob)));
  return String(reader.result);
}

/** Where the page is scrolled to once it has been drawn, after moving it to `place` if that is given. */
function viewOf(tab: number, ...place: number[]): Promise<Shown> {
  return call(tab, 0, "showForPicture", ...place);
}
