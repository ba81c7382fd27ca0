import { Buffer } from "node:buffer";
import { sleep } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Desktop } from "../desktop/desktop.ts";
import type { Encoding } from "../desktop/native/helper-protocol.ts";
import { Area } from "./area.ts";
import { type Cells, differences } from "./motion.ts";
import type { Picture } from "./picture.ts";

/** Stage Manager parks an inactive window at about 38×130 points. */
export const NARROWEST = 120;
const BLANK = { tries: 5, everyMs: 150 };
/** An effect crosses the wireless link twice before it shows. */
const SETTLE = { reactionMs: 800, stillMs: 200, longestMs: 3_000, everyMs: 50 };

export class Camera {
  constructor(private readonly desktop: Desktop) {}

  /** The first frames after an activation can be blank. A screen that stays one colour is taken as it is. */
  async take(windowId: number, signal: AbortSignal, extra?: Encoding): Promise<Picture> {
    for (let tries = 1;; tries++) {
      const picture = await this.#capture(windowId, extra);
      const isEmpty = picture.sketch.opaque.right === 0;
      if (!isEmpty && (tries === BLANK.tries || !isFlat(picture))) return picture;
      if (tries === BLANK.tries) {
        throw captureFailed("the Mirroring window is blank. Try again, or phone_launch.");
      }
      await sleep(BLANK.everyMs, signal);
    }
  }

  /** Waits for the screen to answer input and come to rest. `restless` parts were moving anyway. */
  async settle(
    windowId: number,
    signal: AbortSignal,
    before: Picture,
    restless: Cells,
  ): Promise<{ picture: Picture; isMoving: boolean }> {
    const started = performance.now();
    let [held, reacted] = [before, false];
    while (true) {
      const picture = await this.take(windowId, signal);
      if (differences(held, picture, restless).size) [held, reacted] = [picture, true];
      const isStill = reacted
        ? picture.takenAt - held.takenAt >= SETTLE.stillMs
        : picture.takenAt - started >= SETTLE.reactionMs;
      if (isStill || picture.takenAt - started >= SETTLE.longestMs) return { picture, isMoving: !isStill };
      await sleep(SETTLE.everyMs, signal);
    }
  }

  async #capture(windowId: number, extra?: Encoding): Promise<Picture> {
    const encodings: Encoding[] = [{ format: "png" }, ...extra ? [extra] : []];
    const takenAt = performance.now();
    const { frame, images } = await this.desktop.helper("capture", { windowId, encodings }).catch(
      (cause: ToolError) => {
        if (cause.code === "permission_missing") throw cause;
        throw captureFailed("the Mirroring window could not be captured. Try again, or phone_status.", cause);
      },
    );
    if (frame.width < NARROWEST) {
      throw captureFailed("Stage Manager has shrunk the Mirroring window. phone_launch brings it forward.");
    }
    const png = Buffer.from(images[0]!.base64, "base64");
    const sketch = await this.desktop.reader.sketch(png).catch((cause) => {
      throw captureFailed("the capture could not be read. Try again.", cause);
    });
    return { png, extra: images[1], frame, sketch, area: new Area(frame, sketch.opaque), takenAt };
  }
}

function isFlat({ sketch: { width, height, data }, area: { screen } }: Picture): boolean {
  // The middle of each row, because the rounded corners show the ground.
  const [left, right] = [Math.round(width * 0.2), Math.round(width * 0.8)];
  const shade = data[(height >> 1) * width + left]!;
  for (let y = Math.ceil(screen.top * height) + 2; y < screen.bottom * height - 2; y++) {
    for (let x = left; x < right; x++) if (Math.abs(data[y * width + x]! - shade) > 2) return false;
  }
  return true;
}

function captureFailed(message: string, cause?: unknown): ToolError {
  return new ToolError("capture_failed", message, { cause });
}
