import { type Chord, type Modifier, MODIFIERS } from "../core/keys.ts";
import type { AxNode } from "./native/engine-protocol.ts";
import type { Desktop } from "./desktop.ts";
import { NAMED_CODES } from "./keyboard.ts";

/** Carbon's menu glyphs, and the characters that AppKit gives for the same keys. */
const GLYPHS = new Map([[0x17, "Backspace"], [0x0a, "Delete"], [0x1b, "Escape"], [0x0b, "Enter"], [
  0x09,
  "Space",
]]);
const CHARACTERS = new Map(
  Object.entries({
    Backspace: "\b\x7f⌫",
    Delete: "\uf728⌦",
    Escape: "\x1b⎋",
    Enter: "\r↩",
    Tab: "\t⇥",
    Space: " ",
  })
    .flatMap(([key, characters]) => [...characters].map((character) => [character, key] as const)),
);

/** A menu item's shortcut, which is the same in every language. */
export function shortcutOf({ shortcut }: AxNode): Chord | undefined {
  if (!shortcut) return undefined;
  const { character = "", virtualKey, glyph = 0, modifiers: bits } = shortcut;
  const key = [...NAMED_CODES].find(([, code]) => code === virtualKey)?.[0] ?? GLYPHS.get(glyph) ??
    CHARACTERS.get(character) ?? character.toLowerCase();
  const held: Record<Modifier, unknown> = {
    Shift: bits & 1,
    Alt: bits & 2,
    Control: bits & 4,
    Meta: !(bits & 8),
  };
  return key ? { modifiers: MODIFIERS.filter((modifier) => held[modifier]), key } : undefined;
}

/** As `mac_key` takes it. */
export function spell({ modifiers, key }: Chord): string {
  const names = { Control: "ctrl", Alt: "alt", Shift: "shift", Meta: "cmd" };
  return [...modifiers.map((modifier) => names[modifier]), key].join("+");
}

/** The items of the app's own menus, not the Apple menu's, that have this shortcut. */
export async function menuItemsWith(desktop: Desktop, pid: number, chord: Chord): Promise<AxNode[]> {
  const { roots: [bar] } = await desktop.look({ pid, scope: "menubar", depth: 3, maxNodes: 3_000 });
  const items = bar?.children.slice(1).flatMap((title) => title.children).flatMap((menu) => menu.children) ??
    [];
  return items.filter((item) => {
    const shortcut = shortcutOf(item);
    return shortcut && spell(shortcut) === spell(chord);
  });
}
