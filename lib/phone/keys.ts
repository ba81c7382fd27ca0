import { ToolError } from "../core/errors.ts";
import { type Chord, parseChord } from "../core/keys.ts";
import type { Call, Result } from "../core/tool.ts";
import { Keyboard, strokeSteps } from "../desktop/keyboard.ts";
import { spell } from "../desktop/shortcuts.ts";
import type { InputStep } from "../desktop/native/helper-protocol.ts";
import { PASTE_REFUSAL } from "./paste-button.ts";
import type { Phone } from "./phone.ts";

/** Mirroring loses or reorders a modifier that changes faster. */
const KEY_GAP_MS = 14;
/** At about 25 characters a second, more would not leave the call time to confirm them. */
export const MOST_KEYS = 400;

/**
 * The Mac sees each chord first, and would quit, hide, switch apps or open its own Spotlight. So only editing and
 * navigation chords pass. cmd+v is not one: it would paste the person's own clipboard into the phone.
 */
const COMMAND_CHORD =
  /^(cmd\+([abcfilnrtuxz123.[\]]|Enter|Backspace)|shift\+cmd\+z|(shift\+)?cmd\+Arrow\w+)$/;

export function isForPhone(chord: Chord): boolean {
  if (chord.modifiers.includes("Meta")) return COMMAND_CHORD.test(spell(chord));
  // Launchers and assistants claim Option-Space.
  const isHotKey = chord.modifiers.includes("Alt") && ["Space", "Escape", "Tab"].includes(chord.key);
  return !chord.modifiers.includes("Control") && !/^(F\d+|Insert)$/.test(chord.key) && !isHotKey;
}

export function chordSteps(keyboard: Keyboard, ...chords: string[]): InputStep[] {
  return chords.flatMap((chord) => strokeSteps(keyboard.stroke(parseChord(chord)), KEY_GAP_MS));
}

/** One piece for each character. Undefined when keys cannot be trusted to give this text. */
export function typingSteps(keyboard: Keyboard, text: string): InputStep[][] | undefined {
  // Return would send a message half written, and Option types other signs on the phone's layout than on the Mac's.
  const strokes = text.length <= MOST_KEYS && /^[ -~]*$/.test(text) ? keyboard.strokesFor(text) : undefined;
  if (!strokes || strokes.some(({ modifiers }) => modifiers.includes("Alt"))) return undefined;
  return strokes.map((stroke) => strokeSteps(stroke, KEY_GAP_MS));
}

export async function pressKey(phone: Phone, call: Call, key: string, expect?: string): Promise<Result> {
  const chord = parseChord(key);
  requireForPhone(chord);
  const turn = await phone.begin(call, expect);
  const stroke = (await Keyboard.current(phone.desktop)).stroke(chord);
  // The layout may turn a character into another chord. A digit only gains Shift, which makes cmd+3 a screenshot.
  requireForPhone(stroke);
  const before = await phone.baseline(turn, expect);
  await phone.send(turn, strokeSteps(stroke, KEY_GAP_MS));
  return phone.report(await phone.settle(turn, before));
}

function requireForPhone(chord: Chord): void {
  if (isForPhone(chord)) return;
  throw new ToolError(
    "policy_denied",
    chord.key === "v" && chord.modifiers.includes("Meta")
      ? PASTE_REFUSAL
      : "the Mac would act on that chord, not the phone. Editing and navigation keys pass.",
  );
}
