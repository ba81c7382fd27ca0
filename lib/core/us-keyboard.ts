// Where each key is on a US keyboard, as a web page hears of it.
import { type Modifier, MODIFIERS } from "./keys.ts";

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What it types. */
  text?: string;
  location?: number;
}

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

/** Undefined for a character that the keyboard does not have. */
export function keyFor(name: string, isShifted = false): Key | undefined {
  if (Object.hasOwn(NAMED_CODES, name)) {
    const key = { key: name, code: name, keyCode: NAMED_CODES[name]! };
    if (MODIFIERS.includes(name as Modifier)) return { ...key, code: `${name}Left`, location: 1 };
    return name === "Enter" ? { ...key, text: "\r" } : key;
  }
  const character = name === "Space" ? " " : name;
  const found = TYPING_KEYS.find(([characters]) => characters.includes(character));
  if (!found) return undefined;
  const text = isShifted ? found[0][1]! : character;
  return { key: text, text, code: found[1], keyCode: found[2] };
}
