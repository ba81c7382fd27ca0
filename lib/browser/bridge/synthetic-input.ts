import { NotSent, ToolError } from "../../core/errors.ts";
import type { Chord } from "../../core/keys.ts";
import type { Point, Press } from "../../page/protocol.ts";
import type { Detour } from "../../page/synthetic/frames.ts";
import { refusePaste } from "../chromium/input.ts";
import { ignoreIfGone, type Input, stopsOf } from "../driver.ts";
import { readFiles } from "./files.ts";
import type { BridgeFrame } from "./frames.ts";

type Path = { frame: BridgeFrame; handle: number }[];

/** Events made by the agent in the page. Each goes to the main frame, which may name a frame that it belongs to. */
export class SyntheticInput implements Input {
  #aimed: BridgeFrame;

  constructor(private readonly main: BridgeFrame) {
    this.#aimed = main;
  }

  aim(frame: BridgeFrame): void {
    this.#aimed = frame;
    for (const one of [this.main, frame]) one.holdInput();
  }

  async click(point: Point, press: Press): Promise<void> {
    await this.#route((frame, at) => frame.input("click", at, press), point, true);
  }

  async move(point: Point): Promise<void> {
    await this.#route((frame, at) => frame.input("hover", at), point);
  }

  async wheel(point: Point, delta: Point, times: number): Promise<void> {
    await this.#route((frame, at) => frame.input("wheel", at, delta, times), point);
  }

  /** The whole drag stays in the document where it began. */
  async drag(from: Point, lead: Point, destination: () => Promise<Point>): Promise<void> {
    const by = { x: lead.x - from.x, y: lead.y - from.y };
    const { frame, path } = await this.#route((frame, at) => frame.input("startDrag", at, by), from, true);
    const aim = async () => {
      let point = await destination();
      for (const outer of path) point = await outer.frame.run("intoFrame", outer.handle, point);
      return point;
    };
    let to: Point | undefined;
    try {
      let last: Point | undefined;
      for await (last of stopsOf(aim)) await frame.run("dragTo", last);
      to = last;
    } finally {
      await frame.run("endDrag", to).catch(ignoreIfGone);
    }
  }

  async press(chord: Chord): Promise<void> {
    refusePaste(chord);
    await this.#route((frame) => frame.input("press", chord));
  }

  async type(text: string): Promise<void> {
    await this.#route((frame) => frame.input("type", text));
  }

  async insert(text: string): Promise<void> {
    await this.#route((frame) => frame.input("insert", text.toWellFormed()));
  }

  async dropFiles(point: Point, paths: string[], isAccepted: () => Promise<boolean>): Promise<boolean> {
    // A page can read synthetic files as they pass over it, so empty ones ask whether it takes a drop.
    const files = await readFiles(paths);
    const empty = files.map((file) => ({ ...file, base64: "" }));
    const { frame } = await this.#route((frame, at) => frame.input("offerFiles", at, empty), point);
    const accepted = await isAccepted().catch(() => false);
    await frame.run("endOffer", accepted ? files : undefined).catch(ignoreIfGone);
    return accepted;
  }

  async #route(
    send: (frame: BridgeFrame, point: Point) => Promise<Detour | undefined>,
    point?: Point,
    takesFocus = false,
  ): Promise<{ frame: BridgeFrame; path: Path }> {
    const path: Path = [];
    for (let frame = point ? this.main : this.#aimed;;) {
      const detour = await send(frame, point!).catch(ignoreIfGone);
      if (!detour) return { frame, path };
      // It may have moved on to a site that is not granted since it was last found.
      const inner = await frame.child(detour.frame).then(async (
        found,
      ) => (await found?.run("ownPosition"), found))
        .catch((error) => {
          throw error instanceof ToolError ? new NotSent(error.code, error.message) : error;
        });
      if (!inner) {
        throw new NotSent("not_actionable", "the frame there has not loaded.");
      }
      if (takesFocus) await inner.takeFocus();
      path.push({ frame, handle: detour.frame });
      [frame, point] = [inner.id === this.#aimed.id ? this.#aimed : inner, detour.point];
    }
  }
}
