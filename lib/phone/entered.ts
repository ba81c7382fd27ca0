// What the screen says of text that was typed or pasted.
import { isAtSameSpot } from "../desktop/labels.ts";
import { skeleton } from "../desktop/likeness.ts";
import { namesSecret } from "../policy/secret-words.ts";
import type { Baseline } from "./evidence.ts";
import { boxOf, freshLabels, type PhoneLabel, type Screen } from "./labels.ts";
import { hasAppeared, newPlacesOf, type Place, placesOf, resembles } from "./matching.ts";
import { cellsOf, differences } from "./motion.ts";

/** So few characters could be part of anything. */
export const LONGEST_INCONCLUSIVE = 3;
/** How much of its end must show for a text to count as having scrolled out of its field. */
const TAIL = 16;
/** How far over a field its name may stand, as a share of the window. */
const NAME_REACH = 0.06;

/** Whether the text has appeared, and what stands around it says that the keys put it there. */
export function isEntered(text: string, before: Baseline, after: Screen, isReplacing: boolean): boolean {
  const isShort = [...skeleton(text)].length <= LONGEST_INCONCLUSIVE;
  return newPlacesOf(text, before.labels, after.labels).some(({ label, lead, trail }: Place) => {
    const earlier = before.labels.filter((old) => Math.abs(old.y - label.y) < label.height).map(({ text }) =>
      bare(skeleton(text))
    );
    const rest = bare(lead + trail);
    const wasThere = (part: string) => !part || earlier.some((old) => old.includes(part));
    // A completion, or a correction that made the last word longer.
    if (!wasThere(bare(trail))) return false;
    // Selecting all did not work.
    if (isReplacing && earlier.some((old) => old.length > 1 && rest.includes(old))) return false;
    // A notification or a counter may happen to hold the text.
    const mayBeChance = isShort || label.y < after.area.longBanner;
    if (mayBeChance && rest && !(isReplacing ? wasThere(rest) : earlier.includes(rest))) return false;
    return !before.running.some((counter) => isAtSameSpot(counter, label)) &&
      cellsOf(boxOf(label)).isDisjointFrom(before.restless);
  });
}

/** Why text that was not seen to be entered may well have been. */
export function doubtAbout(text: string, before: Baseline, after: Screen): string | undefined {
  if (hasAppeared(text, before.labels, after.labels)) {
    return "the text shows, but beside other text that the keys do not explain";
  }
  if (placesOf(text, after.labels).length) return "the text shows, but it did before too";
  if (text.length > TAIL * 2 && hasAppeared(text.slice(-TAIL), before.labels, after.labels)) {
    return "only the end of the text could be read";
  }
  if (!differences(before, after, before.restless).size) return undefined;
  const fresh = freshLabels(before.labels, after.labels);
  if (isOtherScript(text) || /[^\s -~]/.test(text) && fresh.some((label) => resembles(label, text))) {
    return "something appeared, but OCR cannot check such text; phone_screenshot can";
  }
  return fresh.length ? undefined : "something appeared but no text, as in a password field";
}

/** Whether the field hides what it holds, or has the name of a secret. */
export function isSecretField(text: string, before: Baseline, after: Screen): boolean {
  const names = before.labels.filter((label) => namesSecret(label.text));
  const fresh = freshLabels(before.labels, after.labels);
  const shown = fresh.filter((label) => resembles(label, text));
  const isNameOf = (name: PhoneLabel, { y, height }: PhoneLabel) =>
    name.y < y + height && name.y > y - NAME_REACH;
  if (shown.length) return names.some((name) => shown.some((label) => isNameOf(name, label)));
  return differences(before, after, before.restless).size > 0 &&
    (names.length > 0 || !fresh.length && !isOtherScript(text));
}

function isOtherScript(text: string): boolean {
  return !/^[ -~]+$/.test(skeleton(text));
}

/** Without signs that a field adds, and without a caret, which reads as a letter. */
function bare(said: string): string {
  return said.replace(/[^\p{L}\p{N}]/gu, "").replace(/l$/, "");
}
