import { type Image, IMAGE_LIMITS, indexesOn } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Result } from "../core/tool.ts";
import type { Area } from "../page/protocol.ts";
import type { Geometry } from "../page/reading/picture.ts";
import { DEEPEST_FRAME, type ElementRef, leniently, type PageDocument } from "./document.ts";
import type { Page } from "./page.ts";
import { outOfFrames } from "./targets.ts";
import { snapshotOf } from "./views.ts";

export interface ScreenshotOptions {
  fullPage?: boolean;
  element?: ElementRef;
  /** In the viewport's CSS pixels. */
  clip?: Area;
  format: "jpeg" | "png";
  labels?: boolean;
}

/** Scaled down further, a page's text is no longer even a hint. */
const SMALLEST_SCALE = 0.2;

/** Chromium draws no larger picture reliably. */
const LARGEST_FILE = { side: 65_000, pixels: 80_000_000 };

export function screenshot(page: Page, options: ScreenshotOptions): Promise<Result> {
  return masked(page, options, async (geometry, box) => {
    const { area, isCut } = areaFor(geometry, options.fullPage, box, IMAGE_LIMITS.side / SMALLEST_SCALE);
    const { image, scale } = await captureWithin(page, geometry, area, options.format);
    page.picture = { scale, origin: area, isViewport: area === geometry.viewport };
    const notes = [`${sizeOf(area, scale)}; x,y read off it work as they are`];
    if (isCut) notes.push(`only the top ${Math.round(area.height)} px of the page fit`);
    if (options.fullPage && !box) notes.push(...await paneNotes(page));
    return { notes, image };
  });
}

/** A PNG of the page or an element for a file, scaled down only if it could not be drawn otherwise. */
export function wholePicture(
  page: Page,
  element?: ElementRef,
): Promise<{ data: Uint8Array; notes: string[] }> {
  return masked(page, { element }, async (geometry, box) => {
    const { area } = areaFor(geometry, true, box, Infinity);
    const scale = Math.min(
      geometry.pixelRatio,
      LARGEST_FILE.side / Math.max(area.width, area.height),
      Math.sqrt(LARGEST_FILE.pixels / (area.width * area.height)),
    );
    const { base64 } = await capture(page, geometry, area, { format: "png", quality: 100, scale });
    return {
      data: Uint8Array.fromBase64(base64),
      notes: [sizeOf(area, scale), ...box ? [] : await paneNotes(page)],
    };
  });
}

async function paneNotes(page: Page): Promise<string[]> {
  const height = await (await page.document()).ask("heightScrolledAway");
  return height > 24 ? [`a pane scrolls by itself, and ${height} px more of it are not in the picture`] : [];
}

function sizeOf({ width, height }: Area, scale: number): string {
  return `${Math.round(width * scale)}x${Math.round(height * scale)} px, scale ${Number(scale.toFixed(3))}`;
}

/** Runs `take` while the page's secrets are covered. */
async function masked<T>(
  page: Page,
  { element, clip, labels }: Partial<ScreenshotOptions>,
  take: (geometry: Geometry, box?: Area) => Promise<T>,
): Promise<T> {
  const document = await page.document();
  const touched = new Set<PageDocument>();
  try {
    const box = element ? await boxOf(element) : clip;
    const [geometry] = await Promise.all([document.ask("geometry"), maskSecrets(document, touched)]);
    if (labels) await drawLabels(page, document, touched);
    const taken = await take(geometry, box);
    // A document that arrived meanwhile was never masked.
    await document.ask("check", []);
    return taken;
  } finally {
    for (const one of touched) one.ask("restorePicture").catch(() => {});
  }
}

/** A frame that does not confirm its own masking is greyed out whole. */
async function maskSecrets(document: PageDocument, touched: Set<PageDocument>): Promise<void> {
  touched.add(document);
  // Only the server knows secrets by their format, which it looks for in every answer.
  await document.ask("untoldText");
  const frames = await document.ask("maskSecrets");
  const maskInside = async (handle: number) => {
    const inner = await document.inside(handle);
    if (inner) await maskSecrets(inner, touched);
    return document.owners.length < DEEPEST_FRAME;
  };
  await Promise.all(frames.map(async (handle) => {
    if (!await leniently(maskInside(handle), frames.length)) await document.ask("maskFrame", handle);
  }));
}

async function drawLabels(page: Page, document: PageDocument, touched: Set<PageDocument>): Promise<void> {
  const { lines } = await snapshotOf(document, { scope: "screen", interactive: true, chars: 40_000 });
  const labelled = lines.flatMap(indexesOn).map((index) => ({ index, ...page.elementAt(index)! }));
  for (const [holder, labels] of Map.groupBy(labelled, (label) => label.document)) {
    touched.add(holder);
    await holder.ask("drawLabels", labels.map(({ handle, index }) => [handle, index]));
  }
}

async function boxOf({ document, handle }: ElementRef): Promise<Area> {
  const own = await document.ask("cornersOf", handle);
  const corners = await Promise.all(own.map((corner) => outOfFrames(document, corner)));
  const [xs, ys] = [corners.map((corner) => corner.x), corners.map((corner) => corner.y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** What to capture, in page coordinates. */
function areaFor(
  { viewport, pageWidth, pageHeight }: Geometry,
  fullPage: boolean | undefined,
  box: Area | undefined,
  longest: number,
): { area: Area; isCut: boolean } {
  if (!fullPage && !box) return { area: viewport, isCut: false };
  const wanted = box
    ? { ...box, x: box.x + viewport.x, y: box.y + viewport.y }
    : { x: 0, y: 0, width: pageWidth, height: pageHeight };
  const [x, y] = [Math.max(0, Math.floor(wanted.x)), Math.max(0, Math.floor(wanted.y))];
  const width = Math.ceil(Math.min(wanted.x + wanted.width, pageWidth) - x);
  const height = Math.ceil(Math.min(wanted.y + wanted.height, pageHeight) - y);
  if (width < 1 || height < 1) throw new ToolError("invalid_arguments", "clip lies outside the page.");
  return {
    area: { x, y, width: Math.min(width, longest), height: Math.min(height, longest) },
    isCut: height > longest,
  };
}

function capture(
  page: Page,
  { viewport, pixelRatio }: Geometry,
  area: Area,
  { format, quality, scale }: { format: "jpeg" | "png"; quality: number; scale: number },
): Promise<Image> {
  const beyondViewport = area.x < viewport.x || area.y < viewport.y ||
    area.x + area.width > viewport.x + viewport.width || area.y + area.height > viewport.y + viewport.height;
  const isAsItIs = area === viewport && scale === pixelRatio;
  const capturing = page.tab.capture({
    format,
    quality,
    area: isAsItIs ? undefined : area,
    scale: scale / pixelRatio,
    beyondViewport,
  });
  return page.watch(capturing, true, 20_000);
}

async function captureWithin(
  page: Page,
  geometry: Geometry,
  area: Area,
  format: "jpeg" | "png",
): Promise<{ image: Image; scale: number }> {
  let scale = Math.min(1, (IMAGE_LIMITS.side - 0.5) / Math.max(area.width, area.height));
  for (let quality = 70; scale > 0.02; quality = 50) {
    const image = await capture(page, geometry, area, { format, quality, scale });
    // The limit is applied to the text that is sent, which is the larger form.
    if (image.base64.length <= IMAGE_LIMITS.bytes) return { image, scale };
    scale *= Math.min(0.9, Math.sqrt(IMAGE_LIMITS.bytes / image.base64.length) * 0.97);
  }
  throw new ToolError("capture_failed", "no picture of that area fits in a reply. Use a smaller clip.");
}
