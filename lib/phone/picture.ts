import type { Rect } from "../desktop/native/geometry.ts";
import type { EncodedImage } from "../desktop/native/helper-protocol.ts";
import type { Sketch } from "../ocr/reader.ts";
import type { Area } from "./area.ts";

/** The Mirroring window at one moment. */
export interface Picture {
  png: Uint8Array;
  /** The same capture in a second encoding, if one was asked for. */
  extra?: EncodedImage;
  frame: Rect;
  sketch: Sketch;
  area: Area;
  takenAt: number;
}
