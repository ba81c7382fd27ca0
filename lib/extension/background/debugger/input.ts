// Real input goes wherever the pointer or the focus is, so each event is sent only if that place is granted.
import type { Point } from "../../../page/protocol.ts";
import { Failure } from "../failure.ts";
import { call, childOf, closedFramesOf } from "../frames.ts";
import { noteInput } from "../focus.ts";
import { guardNewTabs } from "../rules.ts";
import { controlOf } from "../store.ts";
import type { Attachment, Message } from "./attachment.ts";

export async function sendInput(attachment: Attachment, method: string, params: Message): Promise<void> {
  // The next event waits for this one's verdict, but not for the page.
  const admitting = attachment.inputQueue.then(async () => {
    const server = controlOf(attachment.tab)?.server;
    if (server) await guardNewTabs(server);
    if (!await admits(attachment, params)) return {};
    if (!controlOf(attachment.tab)) throw new Failure("tab_not_shared");
    if (params.type === "mousePressed") attachment.isPressed = true;
    if (!/^(mouseMoved|mouseReleased|keyUp)$/.test(params.type)) noteInput(attachment.tab);
    return { sent: attachment.send(method, params) };
  });
  attachment.inputQueue = admitting.catch(() => {});
  // The input itself may bring in a frame that ends the debugger. The agent then tells what arrived.
  await (await admitting).sent?.catch((error) => {
    if (/not attached/.test(String(error))) throw new Failure("no_debugger");
  });
}

async function admits(attachment: Attachment, { type, x, y }: Message): Promise<boolean> {
  const { tab, isPressed } = attachment;
  if (type === "mouseReleased" || type === "drop" || type === "dragCancel") attachment.isPressed = false;
  // The browser gives a release to the frame that got the press.
  if (type === "mouseReleased" || type === "dragCancel") return isPressed;
  const judging = requireGranted(tab, x === undefined ? undefined : { x, y });
  // Tab may have moved the focus into such a frame. Its release is then dropped.
  return await judging.then(() => true, (error) => type === "keyUp" ? false : Promise.reject(error));
}

/** Follows the point, or else the focus, down through the frames. */
async function requireGranted(tab: number, point?: Point): Promise<void> {
  if (!(await closedFramesOf(tab)).length) return;
  // A script of the agent's could move such a frame into place between this check and the event.
  if (controlOf(tab)?.hasRunScript) throw new Failure("no_real_input");
  for (let frame = 0;;) {
    const inner = await call(tab, frame, "frameAt", point);
    if (!inner) return;
    const child = await childOf(tab, frame, inner.position, inner.address).catch((error) => {
      if (!inner.isOwn) throw error;
      return null;
    });
    if (child === null && inner.isOwn) return;
    if (child === null) throw new Failure("unscriptable");
    [frame, point] = [child, inner.point];
  }
}
