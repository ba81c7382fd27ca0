import { ToolError } from "../core/errors.ts";
import { type Chord, type Modifier, MODIFIERS } from "../core/keys.ts";
import { withLineFeeds } from "../core/text.ts";
import type { InputStep, LayoutKey } from "./native/helper-protocol.ts";
import type { Desktop } from "./desktop.ts";
import { wait } from "./input.ts";

const MODIFIER_CODES: Record<Modifier, number> = { Meta: 55, Shift: 56, Alt: 58, Control: 59 };

/** Keys that are in the same place on every layout. */
export const NAMED_CODES = new Map(Object.entries({
  Enter: 36,
  Tab: 48,
  Space: 49,
  Backspace: 51,
  Escape: 53,
  Insert: 114,
  Home: 115,
  PageUp: 116,
  Delete: 117,
  End: 119,
  PageDown: 121,
  ArrowLeft: 123,
  ArrowRight: 124,
  ArrowDown: 125,
  ArrowUp: 126,
  ...Object.fromEntries(
    [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111].map((code, n) => [`F${n + 1}`, code]),
  ),
}));

const WHITESPACE = new Map([["\n", "Enter"], ["\t", "Tab"], [" ", "Space"]]);
const LAYERS = [["plain", []], ["shift", ["Shift"]], ["option", ["Alt"]], ["shiftOption", [
  "Alt",
  "Shift",
]]] as const;
const KEYPAD = { first: 65, last: 92 };
/** In UTF-16 units. Blink keeps no more of one key event. */
const LONGEST_PAYLOAD = 4;

/** A physical key with its modifiers, and the chord that macOS will take it for. */
export interface Stroke extends Chord {
  code: number;
}

/** Key codes are places, not letters: the place of A on QWERTY is Q on AZERTY. */
export class Keyboard {
  #keys: LayoutKey[];

  /** Read for each call, because the layout can change with the app. */
  static async current(desktop: Desktop): Promise<Keyboard> {
    const { keys, composes } = await desktop.helper("layout", {});
    return new Keyboard(keys, composes);
  }

  /** `composes`: an input method would take typed text for the start of a word of its own. */
  constructor(keys: LayoutKey[], readonly composes = false) {
    this.#keys = keys.filter(({ code }) => code < KEYPAD.first || code > KEYPAD.last);
  }

  /** Undefined when no key of this layout types the character. Judge a chord by its stroke, too. */
  find({ modifiers, key }: Chord): Stroke | undefined {
    const named = NAMED_CODES.get(key);
    if (named !== undefined) return { code: named, modifiers, key };
    const hasCommand = modifiers.includes("Meta");
    const shortcut = hasCommand && this.#keys.find(({ command }) => command.toLowerCase() === key);
    if (shortcut) return { code: shortcut.code, modifiers, key };
    for (const [layer, needed] of LAYERS) {
      const found = this.#keys.find((one) => one[layer] === key);
      if (!found) continue;
      const all = MODIFIERS.filter((modifier) => [...modifiers, ...needed].includes(modifier));
      // On a Russian layout, cmd+й is cmd+q.
      return { code: found.code, modifiers: all, key: hasCommand ? found.command || found.plain : key };
    }
    // Control chords of a non-Latin layout use its Latin letters.
    const latin = modifiers.includes("Control") && this.#keys.find(({ command }) => command === key);
    return latin ? { code: latin.code, modifiers, key } : undefined;
  }

  stroke(chord: Chord): Stroke {
    const stroke = this.find(chord);
    if (stroke) return stroke;
    throw new ToolError("invalid_arguments", "no key of the Mac's keyboard layout types that character.");
  }

  /** Undefined when some character has no key. For surfaces that ignore Unicode payloads. */
  strokesFor(text: string): Stroke[] | undefined {
    const strokes = [...withLineFeeds(text).normalize("NFC")].map((character) =>
      /\p{Cc}/u.test(character) && !WHITESPACE.has(character)
        ? undefined
        : this.find({ modifiers: [], key: WHITESPACE.get(character) ?? character })
    );
    return strokes.every((stroke) => stroke !== undefined) ? strokes : undefined;
  }
}

/** Modifiers go down as keys of their own, and up in reverse. */
export function strokeSteps({ code, modifiers }: Pick<Stroke, "code" | "modifiers">, gapMs = 8): InputStep[] {
  const codes = [...modifiers.map((modifier) => MODIFIER_CODES[modifier]), code];
  return [
    ...codes.flatMap((code): InputStep[] => [{ type: "keyDown", code }, wait(gapMs)]),
    ...codes.toReversed().flatMap((code): InputStep[] => [{ type: "keyUp", code }, wait(gapMs)]),
  ];
}

/** Text as Unicode payloads, which need no layout, one character in each. Return and Tab go as keys. */
export function textPieces(text: string): InputStep[][] {
  const isKey = (piece: string) => piece === "\n" || piece === "\t";
  const payloads = [...new Intl.Segmenter().segment(withLineFeeds(text).toWellFormed())]
    .flatMap(({ segment }) => segment.length > LONGEST_PAYLOAD ? [...segment] : segment);
  return payloads.map((text) =>
    isKey(text)
      ? strokeSteps({ code: NAMED_CODES.get(WHITESPACE.get(text)!)!, modifiers: [] })
      : [{ type: "text", text }, wait(8)]
  );
}
