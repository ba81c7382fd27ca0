import { ToolError } from "../core/errors.ts";
import { withLineFeeds } from "../core/text.ts";
import type { Call, Result } from "../core/tool.ts";
import { Keyboard } from "../desktop/keyboard.ts";
import { judge } from "../loop/evidence.ts";
import { skeleton } from "../desktop/likeness.ts";
import { doubtAbout, isEntered, isSecretField } from "./entered.ts";
import type { Baseline } from "./evidence.ts";
import { chordSteps, typingSteps } from "./keys.ts";
import { freshLabels } from "./labels.ts";
import { paste, type PasteOptions } from "./paste.ts";
import type { Phone, Settled, Turn } from "./phone.ts";

/** Between pieces, the guards and the stop file are checked again. */
const KEYS_AT_ONCE = 16;

/** Enters text by keys or else by a paste. `clipboard` is there after a paste, and says what became of it. */
export async function enter(
  phone: Phone,
  turn: Turn,
  text: string,
  terms: PasteOptions,
): Promise<{ before: Baseline; after: Settled; clipboard?: string }> {
  const keyboard = await Keyboard.current(phone.desktop);
  const keys = typingSteps(keyboard, text);
  if (!keys) {
    const { before, clipboard } = await paste(phone, turn, keyboard, text, terms);
    const after = await phone.settle(turn, before).catch((error) => {
      if (error instanceof ToolError) error.message = `${clipboard}, and ${error.message}`;
      throw error;
    });
    return { before, after, clipboard };
  }
  if (terms.replace) keys.unshift(chordSteps(keyboard, "cmd+a", ...text ? [] : ["Backspace"]));
  const before = await phone.baseline(turn, terms.expect);
  phone.view.withheld.watchFor({ text, before: before.labels, isPaste: false, mayShow: terms.isAppName });
  while (keys.length) await phone.send(turn, keys.splice(0, KEYS_AT_ONCE).flat());
  return { before, after: await phone.settle(turn, before) };
}

export async function type(
  phone: Phone,
  call: Call,
  args: { text: string; replace?: boolean; expect?: string },
): Promise<Result> {
  const { replace = false, expect } = args;
  const text = withLineFeeds(args.text);
  const turn = await phone.begin(call, expect);
  const { before, after, clipboard } = await enter(phone, turn, text, { replace, expect, isAppName: false });
  if (!skeleton(text) && !clipboard) return phone.report(after, { typed: true });

  const { screen } = after;
  if (isSecretField(text, before, screen)) {
    // Keeps it out of replies if the field shows it later.
    phone.services.secrets.add(text);
    phone.view.withheld.addSecret(text);
  }
  const { changes, view } = phone.view.report(screen.labels, { typed: true });
  const notes = clipboard ? [`pasted; ${clipboard}`] : [];
  if (isEntered(text, before, screen, replace)) {
    return { outcome: judge({ isGoalMet: true }), notes, changes, view };
  }

  const doubt = doubtAbout(text, before, screen);
  if (doubt) return { outcome: judge({ isGoalMet: false }), notes: [doubt, ...notes], changes, view };
  const message = !freshLabels(before.labels, screen.labels).length
    ? `nothing appeared. ${
      clipboard ? "The paste may still arrive, or no" : "Perhaps no"
    } field has the focus.`
    : clipboard
    ? "other text appeared, perhaps the phone's older clipboard."
    : "other text appeared: autocorrect or the phone's keyboard layout may have changed it.";
  const advice = ["Look before typing again", ...notes].join("; ");
  throw new ToolError("type_not_confirmed", `${message} ${advice}.`, {
    details: changes ?? view?.lines,
  });
}
