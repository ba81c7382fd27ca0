// Screenshots, the coordinates that are read off them, and their OCR.
import { Buffer } from "node:buffer";
import { IMAGE_LIMITS, type Item, type Line } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Result } from "../core/tool.ts";
import { covered, showsSecret } from "../desktop/covering.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { type Label, LabelIndexes } from "../desktop/labels.ts";
import { reveals } from "../desktop/likeness.ts";
import { contains, type Point, pointIn, type Rect, sameFrame } from "../desktop/native/geometry.ts";
import type { Encoding, HelperProtocol } from "../desktop/native/helper-protocol.ts";
import { Unsure, whileUnsure } from "../loop/registry.ts";
import type { Services } from "../loop/services.ts";
import { inRows } from "../ocr/readings.ts";
import { REDACTED } from "../policy/redaction.ts";

export type Source = Omit<HelperProtocol["capture"]["args"], "encodings">;

/** Text that OCR found, and the window that showed it. */
export interface OcrLabel extends Label {
  source: Source;
}

const FULL_SIZE: Encoding = { format: "png" };
/** The limit on bytes holds for the image as it travels, in base64. */
export const JPEG_FOR_MODEL: Encoding = {
  format: "jpeg",
  maxSide: IMAGE_LIMITS.side,
  maxBytes: IMAGE_LIMITS.bytes * 3 / 4,
};

export class Screenshots {
  #latest?: { source: Source; frame: Rect; scale: number };
  /** By source. */
  #sources = new Map<string, LabelIndexes<OcrLabel>>();

  constructor(private readonly desktop: Desktop, private readonly services: Services) {}

  /** `longestSide` bounds the image, so that a window or display comes out at one pixel a point. */
  async take(source: Source, longestSide: number, ocr = false): Promise<Result> {
    const small = { ...JPEG_FOR_MODEL, maxSide: Math.min(IMAGE_LIMITS.side, Math.ceil(longestSide)) };
    const { secrets } = this.services;
    const encodings = ocr || secrets.version ? [small, FULL_SIZE] : [small];
    const { frame, images: [image, full] } = await this.#capture(source, encodings);
    const readings = full && secrets.version
      ? await this.desktop.readText(Buffer.from(full.base64, "base64"))
      : [];
    const base64 = await covered(image!.base64, readings.filter((label) => showsSecret(label, secrets)));
    const scale = image!.width / frame.width;
    this.#latest = { source, frame, scale };
    return {
      notes: [
        `${image!.width}x${image!.height} px, ${
          Number(scale.toFixed(3))
        } px a point, from screen point ${frame.x},${frame.y}. ` +
        "x, y and region now count in this image's pixels.",
      ],
      content: ocr ? { lines: this.#show(source, await this.#read(source, frame, full!.base64)) } : undefined,
      image: { base64, mimeType: "image/jpeg" },
    };
  }

  /** Where a pixel of the latest screenshot is now. Before any screenshot, coordinates are screen points. */
  async toScreen(pixel: Point): Promise<{ point: Point; scale: number; windowId?: number }> {
    if (!this.#latest) return { point: pixel, scale: 1 };
    const { source: { windowId }, frame, scale } = this.#latest;
    let now: Rect | undefined = frame;
    if (windowId !== undefined) {
      const { windows } = await this.desktop.helper("windows", { onScreenOnly: false });
      now = windows.find(({ id }) => id === windowId)?.frame;
    }
    if (!now || !sameFrame({ ...now, x: frame.x, y: frame.y }, frame)) {
      throw new ToolError(
        "element_no_longer_valid",
        "the window of the latest screenshot is gone or resized. Take another.",
      );
    }
    const point = { x: now.x + pixel.x / scale, y: now.y + pixel.y / scale };
    if (!contains(now, point)) {
      throw new ToolError("invalid_arguments", "that point is outside the latest screenshot.");
    }
    return { point, scale, windowId };
  }

  label(index: number): OcrLabel | undefined {
    return this.#sources.values().map((indexes) => indexes.seenAs(index)).find(Boolean);
  }

  /** Reads the screen again, and gives the label's place if it is still what the index was given for. */
  confirm(index: number): Promise<Point> {
    const { source } = this.label(index)!;
    return whileUnsure(async (isLast) => {
      const { frame, labels } = await this.#reread(source);
      const found = this.#of(source).find(index, labels);
      if (found.element) return pointIn(found.element, frame);
      throw found.isUnsure && !isLast
        ? new Unsure()
        : new ToolError("element_no_longer_valid", "that text is no longer there. Use a current index.", {
          details: this.#show(source, labels),
        });
    });
  }

  /** The text that came and went since the last reading of the label's source. */
  async changesAround(touched: OcrLabel): Promise<Line[]> {
    const { labels } = await this.#reread(touched.source).catch(() => ({ labels: [] }));
    const { added, removed } = this.#of(touched.source).show(labels, { touched });
    return [
      ...removed.map((shown): Line => ({ mark: "-", parts: [this.#item(...shown)] })),
      ...added.map((shown): Line => ({ mark: "+", parts: [this.#item(...shown)] })),
    ];
  }

  #item(label: OcrLabel, index: number): Item {
    const isSecret = this.services.secrets.hunted().some((value) => reveals(label, value));
    return { index, role: "text", name: isSecret ? REDACTED : label.text };
  }

  #of(source: Source) {
    const key = JSON.stringify(source);
    if (!this.#sources.has(key)) this.#sources.set(key, new LabelIndexes(this.services.indexes));
    return this.#sources.get(key)!;
  }

  async #capture(source: Source, encodings: Encoding[]) {
    try {
      return await this.desktop.helper("capture", { ...source, encodings });
    } catch (error) {
      const { code, details } = error as ToolError;
      if (code === "permission_missing" || code === "unsupported_platform") throw error;
      throw new ToolError(
        "capture_failed",
        "macOS gave no image. The window may be gone, minimized or protected.",
        { details },
      );
    }
  }

  async #reread(source: Source): Promise<{ frame: Rect; labels: OcrLabel[] }> {
    const { frame, images: [image] } = await this.#capture(source, [FULL_SIZE]);
    return { frame, labels: await this.#read(source, frame, image!.base64) };
  }

  async #read(source: Source, frame: Rect, base64: string): Promise<OcrLabel[]> {
    const labels: OcrLabel[] = [];
    for (const reading of await this.desktop.readText(Buffer.from(base64, "base64"))) {
      const windowId = source.windowId ??
        (await this.desktop.helper("windowAt", pointIn(reading, frame))).window?.id;
      labels.push({ ...reading, source, windowId });
    }
    return labels;
  }

  /** Labels that stand side by side share a line. */
  #show(source: Source, labels: OcrLabel[]): Line[] {
    const indexes = this.#of(source);
    indexes.show(labels);
    return inRows(labels).flatMap((row) => [...Map.groupBy(row, ({ windowId }) => windowId).values()]).map((
      row,
    ) => ({
      parts: row.map((label) => this.#item(label, indexes.indexOf(label))),
    }));
  }
}
