import { type Chord, type Modifier, needsShift } from "../../core/keys.ts";
import { type Key, keyFor } from "../../core/us-keyboard.ts";
import type { Session } from "./connection.ts";

const MODIFIER_BITS: Record<Modifier, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

/** Blink leaves these chords to macOS, which never sees this input, so the event has to name their command. */
const COMMAND_CHORDS: Record<string, string> = {
  a: "selectAll",
  c: "copy",
  x: "cut",
  v: "paste",
  z: "undo",
  Backspace: "deleteToBeginningOfLine",
  ArrowLeft: "moveToLeftEndOfLine",
  ArrowRight: "moveToRightEndOfLine",
  ArrowUp: "moveToBeginningOfDocument",
  ArrowDown: "moveToEndOfDocument",
};
const MAC_CONTROL_CHORDS: Record<string, string> = {
  a: "moveToBeginningOfParagraph",
  e: "moveToEndOfParagraph",
  b: "moveBackward",
  f: "moveForward",
  p: "moveUp",
  n: "moveDown",
  h: "deleteBackward",
  d: "deleteForward",
  k: "deleteToEndOfParagraph",
};

export function modifierBits(modifiers: Modifier[]): number {
  return modifiers.reduce((all, modifier) => all | MODIFIER_BITS[modifier], 0);
}

export class Keyboard {
  constructor(private readonly session: Session) {}

  press(chord: Chord): Promise<void> {
    const { modifiers } = chord;
    const key = keyFor(chord.key, modifiers.includes("Shift"));
    return this.holding(modifiers, async () => {
      if (!key) return void await this.session.send("Input.insertText", { text: chord.key.toWellFormed() });
      const text = modifiers.every((modifier) => modifier === "Shift") ? key.text : undefined;
      const command = commandFor(chord);
      const flags: Modifier[] = !modifiers.length && needsShift(chord.key) ? ["Shift"] : modifiers;
      await this.#down({ ...key, text }, flags, command ? [command] : undefined);
      await this.#up(key, flags);
    });
  }

  async type(text: string): Promise<void> {
    for (const key of text) await this.press({ modifiers: [], key });
  }

  async insert(text: string): Promise<void> {
    // Many filters and counters listen for a key's release rather than for input.
    await Promise.all([
      this.session.send("Input.insertText", { text: text.toWellFormed() }),
      this.session.send("Input.dispatchKeyEvent", { type: "keyUp", key: "Unidentified" }),
    ]);
  }

  async holding(modifiers: Modifier[], work: () => Promise<void>): Promise<void> {
    const held: Modifier[] = [];
    try {
      for (const modifier of modifiers) {
        held.push(modifier);
        await this.#down(keyFor(modifier)!, held);
      }
      await work();
    } finally {
      while (held.length) await this.#up(keyFor(held.pop()!)!, held);
    }
  }

  #down({ keyCode, ...key }: Key, held: Modifier[], commands?: string[]): Promise<unknown> {
    return this.session.send("Input.dispatchKeyEvent", {
      ...key,
      windowsVirtualKeyCode: keyCode,
      type: key.text ? "keyDown" : "rawKeyDown",
      unmodifiedText: key.text,
      modifiers: modifierBits(held),
      commands,
    });
  }

  #up({ text: _, keyCode, ...key }: Key, held: Modifier[]): Promise<unknown> {
    return this.session.send("Input.dispatchKeyEvent", {
      ...key,
      windowsVirtualKeyCode: keyCode,
      type: "keyUp",
      modifiers: modifierBits(held),
    });
  }
}

function commandFor({ modifiers, key }: Chord): string | undefined {
  const held = modifiers.filter((modifier) => modifier !== "Shift").join();
  const isMacControl = held === "Control" && Deno.build.os === "darwin";
  const command = held === "Meta" ? COMMAND_CHORDS[key] : isMacControl ? MAC_CONTROL_CHORDS[key] : undefined;
  if (!command || !modifiers.includes("Shift")) return command;
  return command === "undo"
    ? "redo"
    : command.startsWith("move")
    ? `${command}AndModifySelection`
    : undefined;
}
