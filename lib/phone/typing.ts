import { ToolError } from "../core/errors.ts";
import { delivered } from "../core/outcome.ts";
import type { Call, Result } from "../core/tool.ts";
import { Keyboard, withLineFeeds } from "../mac/keyboard.ts";
import { type Baseline, freshLabels } from "./evidence.ts";
import { chordSteps, typingSteps } from "./keys.ts";
import type { Label } from "./labels.ts";
import { hasAppeared, placesOf, resembles, skeleton } from "./matching.ts";
import { differences } from "./motion.ts";
import { paste, type PasteTerms } from "./paste.ts";
import type { Aftermath, Phone, Turn } from "./phone.ts";

/** At about 25 characters a second, more would not leave the call time to confirm them. */
const MOST_KEYS = 400;
/** Between pieces, the guards and the stop file are checked again. */
const KEYS_AT_ONCE = 16;
/** How much of its end must show for a text to count as having scrolled out of its field. */
const TAIL = 16;

/** Enters text by keys or else by a paste. `clipboard` is there after a paste, and says what became of it. */
export async function enter(
  phone: Phone,
  turn: Turn,
  text: string,
  terms: PasteTerms,
): Promise<{ before: Baseline; after: Aftermath; clipboard?: string }> {
  const keyboard = await Keyboard.current(phone.desktop);
  const keys = text.length <= MOST_KEYS ? typingSteps(keyboard, text) : undefined;
  if (!keys) {
    const { before, clipboard } = await paste(phone, turn, keyboard, text, terms);
    const after = await phone.aftermath(turn, before).catch((error) => {
      throw error instanceof ToolError
        ? new ToolError(error.code, `${clipboard}, and ${error.message}`, error)
        : error;
    });
    return { before, after, clipboard };
  }
  if (terms.replace) keys.unshift(chordSteps(keyboard, "cmd+a", ...text ? [] : ["Backspace"]));
  const before = await phone.baseline(turn, terms.expect);
  while (keys.length) await phone.send(turn, keys.splice(0, KEYS_AT_ONCE).flat());
  return { before, after: await phone.aftermath(turn, before) };
}

export async function type(
  phone: Phone,
  call: Call,
  args: { text: string; replace?: boolean; expect?: string },
): Promise<Result> {
  const { replace = false, expect } = args;
  const text = withLineFeeds(args.text);
  const turn = await phone.begin(call, expect);
  const { before, after, clipboard } = await enter(phone, turn, text, { replace, expect, mayRestore: true });
  if (!skeleton(text) && !clipboard) return phone.report(after);

  const { labels } = after.screen;
  const fresh = freshLabels(before, after.screen);
  const isConfirmed = hasAppeared(text, before.labels, labels);
  // A paste that does not read as the text may be the phone's older clipboard, which may be a password.
  const withhold = (label: Label) =>
    fresh.includes(label) && (resembles(label, text) || clipboard !== undefined && !isConfirmed);
  const { changes, view } = phone.view.report(labels, { withhold });
  const notes = clipboard ? [`pasted; ${clipboard}`] : [];
  if (isConfirmed) return { outcome: delivered(true), notes, changes, view };

  const doubt = doubtAbout(phone, text, before, after);
  if (doubt) return { outcome: delivered(false), notes: [doubt, ...notes], changes, view };
  const message = !fresh.length
    ? `nothing appeared. ${
      clipboard ? "The paste may still arrive, or no" : "Perhaps no"
    } field has the focus.`
    : clipboard
    ? "other text appeared, perhaps the phone's older clipboard."
    : "other text appeared: autocorrect or the phone's keyboard layout may have changed it.";
  const advice = ["Look before typing again", ...notes].join("; ");
  throw new ToolError("type_not_confirmed", `${message} ${advice}.`, {
    details: changes ?? view?.lines,
    outcome: delivered(false),
  });
}

/** Why text that was not seen to appear may well have arrived. */
function doubtAbout(phone: Phone, text: string, before: Baseline, { screen }: Aftermath) {
  if (placesOf(text, screen.labels).length) return "the text shows, but it did before too";
  if (text.length > TAIL * 2 && hasAppeared(text.slice(-TAIL), before.labels, screen.labels)) {
    return "only the end of the text could be read";
  }
  if (!differences(before, screen, before.restless).size) return undefined;
  const fresh = freshLabels(before, screen);
  const isOtherScript = /[^ -~]/.test(skeleton(text)) || !skeleton(text);
  if (isOtherScript || /[^\s -~]/.test(text) && fresh.some((label) => resembles(label, text))) {
    return "something appeared, but OCR cannot check such text; phone_screenshot can";
  }
  if (fresh.length) return undefined;
  // Should the field reveal it later, no reply will.
  phone.services.secrets.add(text);
  return "something appeared but no text, as in a password field";
}
