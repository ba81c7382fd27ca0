import { sleep } from "../../core/deadline.ts";
import { NotSent } from "../../core/errors.ts";
import { type Chord, isPasteChord, type Modifier } from "../../core/keys.ts";
import type { Point, Press } from "../../page/protocol.ts";
import { type Input, stopsOf } from "../driver.ts";
import type { Session } from "./connection.ts";
import { Keyboard, modifierBits } from "./keyboard.ts";

interface DragData {
  items: { mimeType: string; data: string }[];
  files?: string[];
  dragOperationsMask: number;
}

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const MOST_SINGLE_TURNS = 60;
const LEFT = { button: "left", clickCount: 1 } as const;
const DRAG_STEPS = 8;
const DRAG_PAUSE_MS = 60;

/** Real input, in noracu's Chromium and in the person's: the page gets trusted events, routed as a person's would be. */
export class ChromiumInput implements Input {
  readonly #keyboard: Keyboard;

  constructor(private readonly session: Session, private readonly sharesClipboard: boolean) {
    this.#keyboard = new Keyboard(session);
  }

  async click(
    point: Point,
    { button, count, modifiers, holdMs }: Press,
    drift?: () => Promise<Point>,
  ): Promise<void> {
    const presses = Array.from({ length: count }, (_, earlier) => ({
      button,
      clickCount: earlier + 1,
      modifiers: modifierBits(modifiers),
    }));
    await this.#keyboard.holding(modifiers, async () => {
      if (drift || holdMs) {
        await this.move(point, modifiers);
        for (const press of presses) {
          await this.#sendButton("mousePressed", point, press);
          if (holdMs) await sleep(holdMs);
          // No move comes between, since one with the button down can start a drag.
          const { x, y } = await drift?.().catch(() => undefined) ?? { x: 0, y: 0 };
          await this.#sendButton("mouseReleased", { x: point.x + x, y: point.y + y }, press);
        }
        return;
      }
      const sent = [this.move(point, modifiers)];
      for (const press of presses) {
        sent.push(
          this.#sendButton("mousePressed", point, press),
          this.#sendButton("mouseReleased", point, press),
        );
      }
      // A failure is told only once it is known what else went out.
      await Promise.allSettled(sent);
      await Promise.all(sent);
    });
  }

  async move({ x, y }: Point, modifiers: Modifier[] = []): Promise<void> {
    await this.session.send("Input.dispatchMouseEvent", {
      type: "mouseMoved",
      x,
      y,
      modifiers: modifierBits(modifiers),
    });
  }

  /** An HTML drag would be run by the system, which follows the real pointer. So the browser hands it over. */
  async drag(from: Point, lead: Point, destination: () => Promise<Point>): Promise<void> {
    const { session } = this;
    let [at, hasEntered] = [from, false];
    let data: DragData | undefined;
    const takeOver = (event: { data: DragData }) => data = event.data;
    const moveTo = async (to: Point, steps = 1) => {
      const start = at;
      for (let step = 1; step <= steps; step++) {
        at = { x: start.x + (to.x - start.x) * step / steps, y: start.y + (to.y - start.y) * step / steps };
        if (!data) await this.#sendButton("mouseMoved", at, { button: "left" });
        if (data && !hasEntered) await this.#sendDrag("dragEnter", at, data).then(() => hasEntered = true);
        if (data) await this.#sendDrag("dragOver", at, data);
      }
    };
    await this.move(from);
    await this.#sendButton("mousePressed", from, LEFT);
    session.on("Input.dragIntercepted", takeOver);
    try {
      await session.send("Input.setInterceptDrags", { enabled: true });
      await moveTo(lead, 2);
      // Libraries start the drag, and choose the drop place, on a timer.
      await sleep(DRAG_PAUSE_MS);
      for await (const to of stopsOf(destination)) {
        await moveTo(to, DRAG_STEPS);
        await sleep(DRAG_PAUSE_MS);
        await moveTo(to);
      }
      if (data) await this.#sendDrag("drop", at, data);
    } catch (error) {
      if (data) await this.#sendDrag("dragCancel", at, data);
      else await this.press({ modifiers: [], key: "Escape" }).then(() => moveTo(from));
      throw error;
    } finally {
      session.off("Input.dragIntercepted", takeOver);
      session.send("Input.setInterceptDrags", { enabled: false }).catch(() => {});
      if (!data) await this.#sendButton("mouseReleased", at, LEFT);
    }
  }

  async wheel({ x, y }: Point, delta: Point, times: number): Promise<void> {
    await this.move({ x, y });
    const turn = { type: "mouseWheel", x, y, deltaX: delta.x, deltaY: delta.y } as const;
    // Turns that are sent together may reach the page as one, so only a long way is sent in bunches.
    const bunch = Math.ceil(times / MOST_SINGLE_TURNS);
    for (let left = times; left > 0; left -= bunch) {
      await Promise.all(
        Array.from(
          { length: Math.min(bunch, left) },
          () => this.session.send("Input.dispatchMouseEvent", turn),
        ),
      );
    }
  }

  press(chord: Chord): Promise<void> {
    if (this.sharesClipboard) refusePaste(chord);
    return this.#keyboard.press(chord);
  }

  type(text: string): Promise<void> {
    return this.#keyboard.type(text);
  }

  insert(text: string): Promise<void> {
    return this.#keyboard.insert(text);
  }

  async dropFiles(point: Point, files: string[], isAccepted: () => Promise<boolean>): Promise<boolean> {
    const data = { items: [], files, dragOperationsMask: 1 };
    await this.#sendDrag("dragEnter", point, data);
    await this.#sendDrag("dragOver", point, data);
    const accepted = await isAccepted().catch(() => false);
    await this.#sendDrag(accepted ? "drop" : "dragCancel", point, data);
    return accepted;
  }

  async #sendDrag(type: "dragEnter" | "dragOver" | "drop" | "dragCancel", { x, y }: Point, data: DragData) {
    await this.session.send("Input.dispatchDragEvent", { type, x, y, data });
  }

  async #sendButton(
    type: "mousePressed" | "mouseMoved" | "mouseReleased",
    { x, y }: Point,
    press: { button: Press["button"]; clickCount?: number; modifiers?: number },
  ): Promise<void> {
    const isDown = type !== "mouseReleased";
    const buttons = isDown ? BUTTON_BITS[press.button] : 0;
    await this.session.send("Input.dispatchMouseEvent", {
      ...press,
      type,
      x,
      y,
      buttons,
      force: isDown ? 0.5 : 0,
    });
  }
}

export function refusePaste(chord: Chord): void {
  if (!isPasteChord(chord)) return;
  throw new NotSent(
    "policy_denied",
    "pasting would give the page the person's clipboard. Use browser_fill or browser_type.",
  );
}
