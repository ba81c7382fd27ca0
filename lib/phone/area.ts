// Where the phone is within its window. Spots and boxes are shares of the window, which is what a capture shows.
import type { Point, Size } from "../desktop/native/geometry.ts";
import { type Box, heightOf, widthOf } from "../ocr/raster.ts";

export type Spot = Point;

/** The transparent margin of a 280×620 window, in points. How it scales is not known. */
const MARGIN = { top: 38, side: 8, bottom: 8 };
const CORNER_RADIUS = 0.13;
const STATUS_BAR = 0.055;
/** A notification with one or two lines of text, and with four. */
const BANNER = { usual: 0.19, long: 0.27 };

export class Area {
  /** The phone's screen. */
  readonly screen: Box;
  /** Where input is sure to reach it. */
  readonly safe: Box;

  /** `opaque` is what the capture shows, which is the whole window while a pointer hovers over it. */
  constructor(private readonly size: Size, opaque: Box) {
    const inside = (top: number, side: number, bottom: number): Box => ({
      left: Math.max(opaque.left, side / size.width),
      top: Math.max(opaque.top, top / size.height),
      right: Math.min(opaque.right, 1 - side / size.width),
      bottom: Math.min(opaque.bottom, 1 - bottom / size.height),
    });
    this.screen = inside(MARGIN.top, MARGIN.side, MARGIN.bottom);
    this.safe = inside(
      Math.max(48, size.height * 0.08),
      Math.max(12, Math.min(size.width, size.height) * 0.04),
      Math.max(12, size.height * 0.02),
    );
  }

  get centre(): Spot {
    return { x: (this.screen.left + this.screen.right) / 2, y: (this.screen.top + this.screen.bottom) / 2 };
  }

  /** The lower edge of the status bar, which a phone on its side does not show. */
  get statusBar(): number {
    return this.screen.top +
      (this.size.height > this.size.width ? heightOf(this.screen) * STATUS_BAR : 0);
  }

  /** How far down a notification reaches. */
  get banner(): number {
    return this.screen.top + heightOf(this.screen) * BANNER.usual;
  }

  get longBanner(): number {
    return this.screen.top + heightOf(this.screen) * BANNER.long;
  }

  /** The nearest spot that takes input: off the margin and off the rounded corners. */
  nearest(spot: Spot): Spot {
    const { width, height } = this.size;
    const radius = Math.min(widthOf(this.screen) * width, heightOf(this.screen) * height) * CORNER_RADIUS;
    const onEdge = clamp(spot, this.safe, 0, 0);
    const hub = clamp(onEdge, this.safe, radius / width, radius / height);
    const share = Math.min(1, radius / this.distance(hub, onEdge));
    return share < 1
      ? { x: hub.x + (onEdge.x - hub.x) * share, y: hub.y + (onEdge.y - hub.y) * share }
      : onEdge;
  }

  /** In points. */
  distance(a: Spot, b: Spot): number {
    return Math.hypot((a.x - b.x) * this.size.width, (a.y - b.y) * this.size.height);
  }
}

function clamp({ x, y }: Spot, box: Box, insetX: number, insetY: number): Spot {
  return {
    x: Math.min(Math.max(x, box.left + insetX), box.right - insetX),
    y: Math.min(Math.max(y, box.top + insetY), box.bottom - insetY),
  };
}
