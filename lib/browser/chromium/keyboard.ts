// Key events as a US keyboard makes them.
import { type Chord, type Modifier, needsShift } from "../../core/keys.ts";
import type { Session } from "./connection.ts";

interface Key {
  key: string;
  code: string;
  windowsVirtualKeyCode: number;
  text?: string;
  location?: number;
}

const MODIFIER_BITS: Record<Modifier, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const NAMED_CODES = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Escape: 27, Meta: 91 },
  ...{ PageUp: 33, PageDown: 34, End: 35, Home: 36, Insert: 45, Delete: 46 },
  ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, place) => [`F${place + 1}`, 112 + place])),
} as Record<string, number>;

/** Each key that types: its character without and with Shift, its `code` and its virtual key code. */
const TYPING_KEYS: [characters: string, code: string, keyCode: number][] = [
  ...[..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter): [string, string, number] => [
    letter.toLowerCase() + letter,
    `Key${letter}`,
    letter.charCodeAt(0),
  ]),
  ...[...")!@#$%^&*("].map((
    sign,
    digit,
  ): [string, string, number] => [digit + sign, `Digit${digit}`, 48 + digit]),
  ["  ", "Space", 32],
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
];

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

  #down(key: Key, held: Modifier[], commands?: string[]): Promise<unknown> {
    return this.session.send("Input.dispatchKeyEvent", {
      ...key,
      type: key.text ? "keyDown" : "rawKeyDown",
      unmodifiedText: key.text,
      modifiers: modifierBits(held),
      commands,
    });
  }

  #up({ text: _, ...key }: Key, held: Modifier[]): Promise<unknown> {
    return this.session.send("Input.dispatchKeyEvent", {
      ...key,
      type: "keyUp",
      modifiers: modifierBits(held),
    });
  }
}

/** Undefined for a character that the keyboard does not have. */
function keyFor(name: string, isShifted = false): Key | undefined {
  if (Object.hasOwn(NAMED_CODES, name)) {
    const key = { key: name, code: name, windowsVirtualKeyCode: NAMED_CODES[name]! };
    if (name in MODIFIER_BITS) return { ...key, code: `${name}Left`, location: 1 };
    return name === "Enter" ? { ...key, text: "\r" } : key;
  }
  const character = name === "Space" ? " " : name;
  const found = TYPING_KEYS.find(([characters]) => characters.includes(character));
  if (!found) return undefined;
  const text = isShifted ? found[0][1]! : character;
  return { key: text, text, code: found[1], windowsVirtualKeyCode: found[2] };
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
