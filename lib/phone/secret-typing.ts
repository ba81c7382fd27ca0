// Entering a named secret on the phone, where only pixels say what kind of field has the focus.
import { ToolError } from "../core/errors.ts";
import type { Call, Result } from "../core/tool.ts";
import { Keyboard } from "../desktop/keyboard.ts";
import { chordSteps, typingSteps } from "./keys.ts";
import { freshLabels } from "./labels.ts";
import { differences } from "./motion.ts";
import type { Phone } from "./phone.ts";
import { enter, type } from "./typing.ts";

/** Digits, which every field takes, and too few to complete a PIN. */
const TRIAL = "749";

export async function typeSecret(
  phone: Phone,
  call: Call,
  { secret, replace, expect }: { secret: string; replace?: boolean; expect?: string },
): Promise<Result> {
  const permit = phone.services.namedSecrets.permit(secret, "phone");
  const text = await permit.value(call.signal);
  phone.view.withheld.addSecret(text);
  const keyboard = await Keyboard.current(phone.desktop);
  if (!typingSteps(keyboard, text)) {
    throw new ToolError(
      "not_actionable",
      "that secret cannot be typed, and a paste would put it on the clipboard of every device.",
    );
  }
  if (!permit.takesAnyField) permit.requireField(await hidesText(phone, call, keyboard, expect));
  return type(phone, call, { text, replace, expect });
}

/** Types a few digits and takes them back. A password field changes, but shows no new text. */
async function hidesText(phone: Phone, call: Call, keyboard: Keyboard, expect?: string): Promise<boolean> {
  const turn = await phone.begin(call, expect);
  const { before, after: { screen } } = await enter(phone, turn, TRIAL, {
    replace: false,
    expect,
    isAppName: false,
  });
  const hasChanged = differences(before, screen, before.restless).size > 0;
  if (hasChanged) {
    const typed = await phone.baseline(turn);
    await phone.send(turn, chordSteps(keyboard, ...[...TRIAL].map(() => "Backspace")));
    await phone.settle(turn, typed);
  }
  call.delivery.confirm("safe");
  if (!hasChanged) {
    throw new ToolError("not_actionable", "no field seems to have the focus. Tap the password field first.");
  }
  // Dots can read as letters, but not as these digits. iOS shows the last one for a moment.
  const start = new RegExp(`[${TRIAL.slice(0, -1)}]|\\p{L}{4}`, "u");
  return !freshLabels(before.labels, screen.labels).some(({ text }) => start.test(text));
}
