// Screenshots, the coordinates that are read off them, and their OCR.
import { Buffer } from "node:buffer";
import { IMAGE_LIMITS, type Line } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Result } from "../core/tool.ts";
import { centreOf, contains, type Point, type Rect, sameFrame } from "../desktop/native/geometry.ts";
import type { Encoding, HelperProtocol } from "../desktop/native/helper-protocol.ts";
import { diffLines, isTick } from "../loop/diff.ts";
import { rowKey } from "../loop/identity.ts";
import { IndexTable } from "../loop/indexes.ts";
import type { Services } from "../loop/services.ts";
import type { Desktop } from "../desktop/desktop.ts";

export type Source = Omit<HelperProtocol["capture"]["args"], "encodings">;

/** Text that OCR found, and the window that showed it. */
export interface OcrLabel {
  source: Source;
  text: string;
  /** In points from the corner of the source, so that it follows a window that moves. */
  box: Rect;
  windowId?: number;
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
  #labels: IndexTable<OcrLabel>;
  /** The latest labels of each source. One that is found again keeps its index. */
  #known = new Map<string, OcrLabel[]>();

  constructor(private readonly desktop: Desktop, services: Services) {
    this.#labels = new IndexTable(services.indexes);
  }

  /** `longestSide` bounds the image, so that a window or display comes out at one pixel a point. */
  async take(source: Source, longestSide: number, ocr = false): Promise<Result> {
    const small = { ...JPEG_FOR_MODEL, maxSide: Math.min(IMAGE_LIMITS.side, Math.ceil(longestSide)) };
    const { frame, images: [image, full] } = await this.#capture(source, ocr ? [small, FULL_SIZE] : [small]);
    const scale = image!.width / frame.width;
    this.#latest = { source, frame, scale };
    return {
      notes: [
        `${image!.width}x${image!.height} px, ${
          Number(scale.toFixed(3))
        } px a point, from screen point ${frame.x},${frame.y}. ` +
        "x, y and region now count in this image's pixels.",
      ],
      content: full && { lines: this.#linesOf(await this.#read(source, frame, full.base64)) },
      image: { base64: image!.base64, mimeType: "image/jpeg" },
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
    return this.#labels.handleOf(index);
  }

  /** Reads the screen again, and gives the label's place if it still says the same there. */
  async confirm(label: OcrLabel): Promise<Point> {
    const { frame, labels } = await this.#reread(label.source);
    if (!labels.includes(label)) {
      throw new ToolError("element_no_longer_valid", "that text is no longer there. Use a current index.", {
        details: this.#linesOf(labels),
      });
    }
    const { x, y } = centreOf(label.box);
    return { x: frame.x + x, y: frame.y + y };
  }

  /** The text that came and went since the last reading of the label's source. */
  async changesAround({ source }: OcrLabel): Promise<Line[]> {
    const lineOf = (label: OcrLabel) => ({ parts: [label.text], label });
    const before = this.#known.get(JSON.stringify(source)) ?? [];
    const { labels } = await this.#reread(source).catch(() => ({ labels: [] }));
    return diffLines(
      before.map(lineOf),
      labels.map(lineOf),
      ({ label: { box } }) => `${Math.round(box.x / 8)} ${Math.round(box.y / 8)}`,
    )
      .filter((change) => !isTick(change)).map(({ mark, line }) => ({
        mark,
        parts: [this.#itemOf(line.label)],
      }));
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
    const readings = await this.desktop.readText(Buffer.from(base64, "base64"));
    const labels: OcrLabel[] = [];
    for (const { text, x, y, ...size } of readings) {
      const [width, height] = [size.width * frame.width, size.height * frame.height];
      const centre = { x: x * frame.width, y: y * frame.height };
      const windowId = source.windowId ??
        (await this.desktop.helper("windowAt", { x: frame.x + centre.x, y: frame.y + centre.y })).window?.id;
      labels.push({
        source,
        text,
        box: { x: centre.x - width / 2, y: centre.y - height / 2, width, height },
        windowId,
      });
    }
    const earlier = this.#known.get(JSON.stringify(source)) ?? [];
    const kept = labels.map((label) =>
      earlier.find((old) =>
        old.text === label.text && old.windowId === label.windowId &&
        contains(label.box, centreOf(old.box)) &&
        rowOf(old, earlier) === rowOf(label, labels)
      ) ?? label
    );
    this.#known.set(JSON.stringify(source), kept);
    return kept;
  }

  /** Labels that stand side by side share a line. */
  #linesOf(labels: OcrLabel[]): Line[] {
    const lines: Line[] = [];
    for (const [position, label] of labels.entries()) {
      const last = labels[position - 1];
      if (last && areLevel(last, label)) lines.at(-1)!.parts.push(this.#itemOf(label));
      else lines.push({ parts: [this.#itemOf(label)] });
    }
    return lines;
  }

  #itemOf(label: OcrLabel) {
    return { index: this.#labels.indexOf(label), role: "text", name: label.text };
  }
}

function areLevel(a: OcrLabel, b: OcrLabel): boolean {
  return a.windowId === b.windowId && Math.abs(centreOf(a.box).y - centreOf(b.box).y) < a.box.height / 2;
}

/** A "Delete" in the same place may now stand beside something else. */
function rowOf(label: OcrLabel, all: OcrLabel[]): string {
  return rowKey(all.filter((other) => areLevel(label, other)).map(({ text }) => text));
}
