export type Modifier = "Control" | "Alt" | "Shift" | "Meta";

export interface Chord {
  /** Without repeats, in the order of `MODIFIERS`. */
  modifiers: Modifier[];
  /** One of `NAMED_KEYS`, or a single character. A letter is lower case whenever there are modifiers. */
  key: string;
}

export const MODIFIERS: Modifier[] = ["Control", "Alt", "Shift", "Meta"];

export const NAMED_KEYS = [
  ..."Enter Tab Space Escape Backspace Delete Insert Home End PageUp PageDown".split(" "),
  ..."ArrowUp ArrowDown ArrowLeft ArrowRight".split(" "),
  ...Array.from({ length: 12 }, (_, number) => `F${number + 1}`),
];

const MODIFIER_NAMES = spellings<Modifier>({
  Control: "control ctrl ctl ⌃",
  Alt: "alt option opt ⌥",
  Shift: "shift ⇧",
  Meta: "meta cmd command super win ⌘",
});

const KEY_NAMES = spellings({
  ...Object.fromEntries(NAMED_KEYS.map((key) => [key, key.toLowerCase()])),
  Enter: "enter return ↩ ⏎",
  Tab: "tab ⇥",
  Space: "space spacebar",
  Escape: "escape esc ⎋",
  Backspace: "backspace ⌫",
  Delete: "delete del forwarddelete ⌦",
  PageUp: "pageup pgup",
  PageDown: "pagedown pgdn pgdown",
  ArrowUp: "arrowup up ↑",
  ArrowDown: "arrowdown down ↓",
  ArrowLeft: "arrowleft left ←",
  ArrowRight: "arrowright right →",
  "+": "plus",
  "-": "minus",
  ",": "comma",
  ".": "period",
  "/": "slash",
});

export function parseModifier(name: string): Modifier | undefined {
  return MODIFIER_NAMES.get(name.trim().toLowerCase());
}

/** Reads `Enter`, `cmd+c`, `cmd-c`, `Meta+C`, `⌘C` and the like. Throws a `SyntaxError` that says why not. */
export function parseChord(text: string): Chord {
  const held = new Set<Modifier>();
  let rest = text.trim() || text;
  while (true) {
    const prefix = /^(?:([a-z]+)\s*[-+\s]\s*|([⌃⌥⇧⌘])(?:\s*[-+](?=.))?\s*)(?=.)/iu.exec(rest);
    const modifier = prefix && parseModifier(prefix[1] ?? prefix[2]!);
    if (!modifier) break;
    held.add(modifier);
    rest = rest.slice(prefix[0].length);
  }
  const key = keyNamed(rest);
  if (!key) {
    throw new SyntaxError("is not a key; use one character or a name such as Enter, esc, ArrowUp or cmd+c");
  }
  const modifiers = MODIFIERS.filter((modifier) => held.has(modifier));
  return { modifiers, key: modifiers.length && !NAMED_KEYS.includes(key) ? key.toLowerCase() : key };
}

/** Whether a US keyboard types the character with Shift. */
export function needsShift(key: string): boolean {
  return /^[A-Z~!@#$%^&*()_+{}|:"<>?]$/.test(key);
}

export function keyProblem(text: string): string | undefined {
  try {
    parseChord(text);
  } catch (error) {
    return (error as SyntaxError).message;
  }
}

function keyNamed(name: string): string | undefined {
  if (name === " ") return "Space";
  const plain = name.toLowerCase().replace(/(?<=[a-z])[-_ ](?=[a-z])/g, "");
  // Web code names physical keys KeyA and Digit1, and models copy that.
  return KEY_NAMES.get(plain) ?? /^(?:key|digit)([a-z\d])$/.exec(plain)?.[1] ??
    (/^[^\p{C}]$/u.test(name) ? name : undefined);
}

function spellings<Name extends string>(table: Record<Name, string>): Map<string, Name> {
  return new Map(
    Object.entries<string>(table).flatMap(([name, all]) => all.split(" ").map((one) => [one, name as Name])),
  );
}

export function isPasteChord({ modifiers, key }: Chord): boolean {
  const has = (modifier: Modifier) => modifiers.includes(modifier);
  return key === "v" ? has("Meta") || has("Control") : key === "Insert" && has("Shift");
}
