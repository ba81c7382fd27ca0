// Pictures and PDFs of a tab, which must show nothing of a frame that is not granted.
import { within } from "../../../core/deadline.ts";
import { api } from "../../api.ts";
import type { ParamsOf } from "../../devtools.ts";
import { FRAME_MS, GREY_FRAMES } from "../capture.ts";
import { Failure } from "../failure.ts";
import { call, closedFramesOf, isClosed, reachAfresh } from "../frames.ts";
import { progressOf } from "../progress.ts";
import { controlOf } from "../store.ts";
import type { Attachment, Message } from "./attachment.ts";

export function screenshot(
  attachment: Attachment,
  params: ParamsOf<"Page.captureScreenshot">,
): Promise<Message> {
  const { tab } = attachment;
  async function shoot(): Promise<Message> {
    // The protocol's clip does not follow the person's zoom.
    const zoom = await api.tabs.getZoom(tab);
    const { clip } = params;
    const zoomed = clip &&
      { ...clip, x: clip.x * zoom, y: clip.y * zoom, width: clip.width * zoom, height: clip.height * zoom };
    return attachment.pass("Page.captureScreenshot", { ...params, clip: zoomed });
  }
  const shooting = inOneDocument(tab, async (since) => {
    // A script of the agent's could lift a mask, but not the person's own styles.
    const isMasked = await maskClosedFrames(tab).then(
      (any) => !any || !controlOf(tab)?.hasRunScript,
      () => false,
    );
    const picture = isMasked && await shoot();
    if (picture && (progressOf(tab).closedFrameAt ?? 0) < since) return picture;
    const greying = { target: { tabId: tab }, ...GREY_FRAMES };
    await api.scripting.insertCSS(greying);
    return shoot().finally(() => api.scripting.removeCSS(greying).catch(() => {}));
  });
  progressOf(tab).picturing = shooting.catch(() => {});
  return shooting;
}

export function print(attachment: Attachment, params: ParamsOf<"Page.printToPDF">): Promise<Message> {
  const { tab } = attachment;
  return inOneDocument(tab, async (since) => {
    if ((await closedFramesOf(tab)).length) throw new Failure("unprintable");
    const { data } = await attachment.pass("Page.printToPDF", params);
    if ((progressOf(tab).closedFrameAt ?? 0) >= since) throw new Failure("unprintable");
    return { data };
  });
}

async function inOneDocument<T>(tab: number, work: (since: number) => Promise<T>): Promise<T> {
  const since = Date.now();
  const { documentId } = await reachAfresh(tab);
  const result = await work(since);
  const isSame = (await reachAfresh(tab)).documentId === documentId &&
    (progressOf(tab).committedAt ?? 0) <= since;
  if (!isSame) throw new Failure("gone");
  return result;
}

/** Whether there are any. The server masks them too, and lifts all masks afterwards. */
async function maskClosedFrames(tab: number): Promise<boolean> {
  const closed = await closedFramesOf(tab);
  if (!closed.length) return false;
  const all = await api.webNavigation.getAllFrames({ tabId: tab }) ?? [];
  await Promise.all([...new Set(closed.map((frame) => frame.parentFrameId))].map(async (parent) => {
    const open = all.filter((frame) => frame.parentFrameId === parent && !isClosed(frame.url));
    const places = await Promise.all(open.map(async ({ frameId, url }) => ({
      position: await within(call(tab, frameId, "ownPosition"), FRAME_MS, () => -1).catch(() => -1),
      address: url,
    })));
    await within(
      call(tab, parent, "maskFramesBut", places),
      2 * FRAME_MS,
      () => Promise.reject(new Failure("gone")),
    );
  }));
  return true;
}
