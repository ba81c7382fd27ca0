// An extension pictures a page screen by screen, and gets whatever was last drawn, masked or not.
import { within } from "../../core/deadline.ts";
import { watcher } from "../acting/watcher.ts";
import { unobserved } from "../dom/mutations.ts";
import { nextFrame } from "../dom/timing.ts";
import { queryAll } from "../dom/tree.ts";
import { handleOf } from "../identity/handles.ts";
import { Refusal } from "../protocol.ts";
import { type Geometry, geometry, isMasked, maskFrame, maskSecrets } from "../reading/picture.ts";
import { revealRoots } from "./catch-up.ts";
import { FRAME_ELEMENTS, type FramePlace, placeOfFrame } from "./frames.ts";

export interface Shown extends Geometry {
  /** When the frames were listed for masking. */
  maskedAt: number;
}

const DRAW_MS = 3_000;
/** Stand in for the browser's word that it has drawn, where it gives none. */
const FRAMES = PerformanceObserver.supportedEntryTypes.includes("element") ? 30 : 4;
let maskedAt = 0;

export async function maskForPicture(): Promise<number[]> {
  maskedAt = Date.now();
  revealRoots();
  const frames = maskSecrets();
  // A frame from another site is drawn in its own time.
  if (parent !== self && isMasked() && watcher.isInputSynthetic) await untilDrawn();
  return frames;
}

/** Masks every frame that shows something, except these. In a shadow tree only the address tells them apart. */
export function maskFramesBut(open: Pick<FramePlace, "position" | "address">[]): void {
  revealRoots();
  const frames = queryAll(FRAME_ELEMENTS).filter((frame) => frame.checkVisibility());
  for (const handle of frames.map((frame) => handleOf(frame))) {
    const { position, address, isOwn } = placeOfFrame(handle);
    const isOpen = open.some((one) => position >= 0 ? one.position === position : one.address === address);
    if (!isOpen && !isOwn) maskFrame(handle);
  }
}

/** Resolves once the page has been drawn, at that place if one is given. */
export async function showForPicture(left = scrollX, top = scrollY): Promise<Shown> {
  if (left !== scrollX || top !== scrollY) {
    scrollTo({ left, top, behavior: "instant" });
    await nextFrame();
    // A fixed bar has moved from under its mask, and a long list may have drawn new rows.
    maskSecrets();
  }
  await untilDrawn();
  return { ...geometry(), maskedAt };
}

/** Chrome tells when a piece of text has reached the screen, and with it all that came before. */
async function untilDrawn(): Promise<void> {
  const speck = document.createElementNS("http://www.w3.org/1999/xhtml", "div");
  speck.setAttribute("elementtiming", "noracu");
  speck.style.cssText =
    "all:initial;position:fixed;inset:0 auto auto 0;font-size:8px;color:#8881;pointer-events:none";
  // It leaves no ink, since it may still be on screen when the picture is taken.
  speck.textContent = "\u00a0";
  const { promise: drawn, resolve } = Promise.withResolvers<void>();
  const observer = new PerformanceObserver((list) =>
    list.getEntries().some((entry) => "element" in entry && entry.element === speck) && resolve()
  );
  observer.observe({ type: "element" });
  let frame = 0;
  const count = (left: number) => left ? frame = requestAnimationFrame(() => count(left - 1)) : resolve();
  count(FRAMES);
  unobserved(() => document.documentElement.append(speck));
  try {
    await within(drawn, DRAW_MS, () => {
      throw new Refusal("capture_failed", "the tab is not being drawn.");
    });
  } finally {
    cancelAnimationFrame(frame);
    observer.disconnect();
    unobserved(() => speck.remove());
  }
}
