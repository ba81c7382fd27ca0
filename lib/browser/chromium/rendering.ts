// What the browser has drawn of a tab, and whether it is still at it.
import type { Image } from "../../core/content.ts";
import { within } from "../../core/deadline.ts";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { Tab } from "../driver.ts";
import type { Session } from "./connection.ts";

const LONGEST_LAYOUT_MS = 25_000;

export async function capture(
  session: Session,
  { format, quality, area, scale, beyondViewport }: Parameters<Tab["capture"]>[0],
): Promise<Image> {
  const { data } = await session.send("Page.captureScreenshot", {
    format,
    quality: format === "jpeg" ? quality : undefined,
    clip: area && { ...area, scale },
    captureBeyondViewport: beyondViewport,
    optimizeForSpeed: true,
  }).catch((cause) => {
    if (cause instanceof ToolError) throw cause;
    throw new ToolError("capture_failed", "the browser took no picture. Try again.", {
      details: [{ parts: [messageOf(cause)] }],
    });
  });
  return { base64: data, mimeType: `image/${format}` };
}

export async function print(session: Session): Promise<Uint8Array> {
  const { data } = await session.send("Page.printToPDF", { printBackground: true, preferCSSPageSize: true });
  return Uint8Array.fromBase64(data);
}

export async function isLayingOut(session: Session, committedAt: number): Promise<boolean> {
  if (performance.now() - committedAt > LONGEST_LAYOUT_MS) return false;
  // Chromium interrupts a running script to answer this, but not its own work.
  return await within(session.send("Performance.getMetrics").then(() => false, () => false), 300, () => true);
}
