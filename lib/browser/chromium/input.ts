import type { Page } from "playwright-core";
import { sleep } from "../../core/deadline.ts";
import { NotSent } from "../../core/errors.ts";
import { type Chord, type Modifier, NAMED_KEYS } from "../../core/keys.ts";
import type { Point, Press } from "../../page/protocol.ts";
import type { Input } from "../driver.ts";
import type { Session } from "./connection.ts";

/** What Command chords do on a Mac. Elsewhere Chromium has to be told. */
const EDITING_COMMANDS: Record<string, string> = {
  a: "selectAll",
  c: "copy",
  x: "cut",
  v: "paste",
  z: "undo",
};
const MODIFIER_BITS: Record<Modifier, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const DRAG_STEPS = 8;
const DRAG_PAUSE_MS = 60;

/** Real input: the page gets trusted events, routed as a person's would be. */
export class ChromiumInput implements Input {
  constructor(
    private readonly page: Page,
    private readonly session: Session,
    private readonly sharesClipboard: boolean,
  ) {}

  click({ x, y }: Point, { button, count, modifiers }: Press, drift?: () => Promise<Point>): Promise<void> {
    if (drift && button === "left" && count === 1 && !modifiers.length) {
      return this.#followPress({ x, y }, drift);
    }
    const bits = modifiers.reduce((all, modifier) => all | MODIFIER_BITS[modifier], 0);
    return this.#holding(modifiers, async () => {
      const sent = [
        this.session.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y, modifiers: bits }),
      ];
      for (let clickCount = 1; clickCount <= count; clickCount++) {
        const press = { x, y, button, clickCount, modifiers: bits };
        sent.push(this.#sendButton("mousePressed", press), this.#sendButton("mouseReleased", press));
      }
      await Promise.all(sent);
    });
  }

  move({ x, y }: Point): Promise<void> {
    return this.page.mouse.move(x, y);
  }

  async drag(from: Point, destination: () => Promise<Point>): Promise<void> {
    const { mouse, keyboard } = this.page;
    await this.move(from);
    await mouse.down();
    try {
      // A drag starts only after a few pixels, and libraries choose the drop place on a timer.
      await mouse.move(from.x + 6, from.y + 6, { steps: 2 });
      await sleep(DRAG_PAUSE_MS);
      const to = await destination();
      await mouse.move(to.x, to.y, { steps: DRAG_STEPS });
      await sleep(DRAG_PAUSE_MS);
      await this.move(to);
      await destination();
    } catch (error) {
      await keyboard.press("Escape");
      await this.move(from);
      throw error;
    } finally {
      await mouse.up();
    }
  }

  async wheel(point: Point, deltaX: number, deltaY: number): Promise<void> {
    await this.move(point);
    await this.page.mouse.wheel(deltaX, deltaY);
  }

  press({ modifiers, key }: Chord): Promise<void> {
    const has = (modifier: Modifier) => modifiers.includes(modifier);
    if (this.sharesClipboard) refusePaste({ modifiers, key });
    const command = has("Meta") && !has("Control") && !has("Alt") && Deno.build.os !== "darwin" &&
      EDITING_COMMANDS[key];
    return this.#holding(modifiers, () => {
      if (command) {
        return this.#pressCommand(key, command === "undo" && has("Shift") ? "redo" : command, has("Shift"));
      }
      if (!NAMED_KEYS.includes(key) && !/^[!-~]$/.test(key)) return this.type(key);
      // By its place, so that Shift gives the capital.
      return this.page.keyboard.press(/^[a-z]$/.test(key) ? `Key${key.toUpperCase()}` : key);
    });
  }

  type(text: string): Promise<void> {
    return this.page.keyboard.type(text);
  }

  async insert(text: string): Promise<void> {
    // Many filters and counters listen for a key's release rather than for input.
    await Promise.all([
      this.session.send("Input.insertText", { text: text.toWellFormed() }),
      this.session.send("Input.dispatchKeyEvent", { type: "keyUp", key: "Unidentified" }),
    ]);
  }

  async dropFiles({ x, y }: Point, files: string[], isAccepted: () => Promise<boolean>): Promise<boolean> {
    const send = (type: "dragEnter" | "dragOver" | "drop" | "dragCancel") =>
      this.session.send("Input.dispatchDragEvent", {
        type,
        x,
        y,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    await send("dragEnter");
    await send("dragOver");
    const accepted = await isAccepted().catch(() => false);
    await send(accepted ? "drop" : "dragCancel");
    return accepted;
  }

  /** Playwright releases only where the pointer has moved to, and a move with the button down can start a drag. */
  async #followPress({ x, y }: Point, drift: () => Promise<Point>): Promise<void> {
    const send = (type: "mousePressed" | "mouseReleased", by = { x: 0, y: 0 }) =>
      this.#sendButton(type, { x: x + by.x, y: y + by.y, button: "left", clickCount: 1 });
    await this.move({ x, y });
    await send("mousePressed");
    await send("mouseReleased", await drift().catch(() => undefined));
  }

  #sendButton(
    type: "mousePressed" | "mouseReleased",
    press: Point & { button: Press["button"]; clickCount: number; modifiers?: number },
  ) {
    const isDown = type === "mousePressed";
    return this.session.send("Input.dispatchMouseEvent", {
      ...press,
      type,
      buttons: isDown ? BUTTON_BITS[press.button] : 0,
      force: isDown ? 0.5 : 0,
    });
  }

  async #holding(modifiers: Modifier[], work: () => Promise<void>): Promise<void> {
    const { keyboard } = this.page;
    try {
      for (const modifier of modifiers) await keyboard.down(modifier);
      await work();
    } finally {
      for (const modifier of modifiers.toReversed()) await keyboard.up(modifier);
    }
  }

  async #pressCommand(key: string, command: string, isShifted: boolean): Promise<void> {
    const letter = key.toUpperCase();
    const event = {
      key,
      code: `Key${letter}`,
      windowsVirtualKeyCode: letter.charCodeAt(0),
      modifiers: MODIFIER_BITS.Meta | (isShifted ? MODIFIER_BITS.Shift : 0),
    };
    await this.session.send("Input.dispatchKeyEvent", { ...event, type: "rawKeyDown", commands: [command] });
    await this.session.send("Input.dispatchKeyEvent", { ...event, type: "keyUp" });
  }
}

export function refusePaste({ modifiers, key }: Chord): void {
  const has = (modifier: Modifier) => modifiers.includes(modifier);
  if (!(key === "v" ? has("Meta") || has("Control") : key === "Insert" && has("Shift"))) return;
  throw new NotSent(
    "policy_denied",
    "pasting would give the page the person's clipboard. Use browser_fill or browser_type.",
  );
}
