// The phone fetches a paste late, from whatever the Mac's clipboard holds by then. Putting the person's clipboard
// back too early would paste that into the phone, so it goes back only when the paste was seen to be over.
import { sleep } from "../core/deadline.ts";
import { Delivery } from "../core/delivery.ts";
import { ToolError } from "../core/errors.ts";
import { ClipboardLoan, CONCEALED, TRANSIENT } from "../desktop/clipboard.ts";
import { sendInput } from "../desktop/input.ts";
import type { Keyboard } from "../desktop/keyboard.ts";
import { isEntered, LONGEST_INCONCLUSIVE } from "./entered.ts";
import type { Baseline } from "./evidence.ts";
import { focusedMirror } from "./guards.ts";
import { chordSteps } from "./keys.ts";
import { freshLabels } from "./labels.ts";
import { skeleton } from "./matching.ts";
import type { Phone, Turn } from "./phone.ts";

/** For Universal Clipboard to tell the phone of the new text. A judgement, not a measurement. */
const ANNOUNCE_MS = 1_500;
/** Only evidence this soon after the keystroke lets the clipboard go back. */
const CHECK_MS = 2_500;
/** How long a late paste is waited for, without and with the phone's progress box. */
const PATIENCE_MS = { quiet: 5_000, fetching: 15_000 };
/** How long a paste that was never seen may still be on its way. */
const UNSEEN_MS = 60_000;
const READ_EVERY_MS = 120;
const PROGRESS_BOX = /pasting\s*from/i;

const LEFT = "the text stays on the Mac's clipboard, in place of what the person had there";
const FATES = {
  restored: "the person's clipboard is back",
  cleared: "the clipboard held a secret or passing item, so it is now empty",
  changed: "the clipboard has changed since, and was left alone",
  left: `${LEFT}, which could not be copied`,
};

export interface Terms {
  replace: boolean;
  /** Spotlight repeats a name in its suggestions, so no sight of it brings the person's clipboard back. */
  isAppName: boolean;
  expect?: string;
}

/** Gives the screen from right before the keystroke, and a note on what became of the clipboard. */
export async function paste(
  phone: Phone,
  turn: Turn,
  keyboard: Keyboard,
  text: string,
  { replace, isAppName, expect }: Terms,
): Promise<{ before: Baseline; clipboard: string }> {
  const { desktop } = phone;
  const { call } = turn;
  const steps = chordSteps(keyboard, ...replace ? ["cmd+a"] : [], "cmd+v");
  let mayBeOnItsWay = false;
  call.delivery.check();
  const loan = await ClipboardLoan.take(desktop, text, {
    thisMacOnly: false,
    secretTypes: [CONCEALED, TRANSIENT],
    overwrite: true,
  });
  try {
    await sleep(ANNOUNCE_MS, call.signal);
    const before = await phone.baseline({ call, mirror: await focusedMirror(desktop) }, expect);
    const mirror = await focusedMirror(desktop);
    phone.view.withheld.watchFor({ text, before: before.labels, isPaste: true, mayShow: isAppName });
    // Its own delivery tells whether this keystroke went out, whatever the call sent before.
    const delivery = new Delivery(call.delivery.check);
    await sendInput(desktop, { ...call, delivery }, steps, {
      frontmostPid: mirror.app.pid,
      changeCount: loan.changeCount,
    }).finally(() => {
      mayBeOnItsWay = delivery.hasBegun;
      if (mayBeOnItsWay) call.delivery.outcome = delivery.outcome;
    });
    // The text on screen could come from an earlier keystroke, with this one still to fetch.
    const isAlone = performance.now() - phone.unseenPasteAt > UNSEEN_MS;
    const seen = await watch(phone, turn, text, before, replace);
    if (seen === "in time" && isAlone && !isAppName) {
      return { before, clipboard: FATES[await loan.giveBack()] };
    }
    if (!seen) phone.unseenPasteAt = performance.now();
    await loan.abandon();
    return { before, clipboard: LEFT };
  } catch (error) {
    let fate = LEFT;
    if (mayBeOnItsWay) {
      phone.unseenPasteAt = performance.now();
      await loan.abandon();
    } else fate = await loan.giveBack().then((status) => FATES[status], () => LEFT);
    if (error instanceof ToolError) error.message = `${fate}, and ${error.message}`;
    throw error;
  }
}

/** Watches until the paste shows or patience ends. A few characters could be anything, so they do not count. */
async function watch(
  phone: Phone,
  turn: Turn,
  text: string,
  before: Baseline,
  replace: boolean,
): Promise<"in time" | "late" | undefined> {
  const sentAt = performance.now();
  let sightings = 0;
  while (true) {
    const screen = await phone.look(turn);
    const elapsed = screen.takenAt - sentAt;
    const isFetching = screen.labels.some((label) => PROGRESS_BOX.test(label.text));
    sightings = !isFetching && isEntered(text, before, screen, replace) ? sightings + 1 : 0;
    if (sightings === 2) {
      if ([...skeleton(text)].length <= LONGEST_INCONCLUSIVE) return undefined;
      return elapsed <= CHECK_MS ? "in time" : "late";
    }
    // Something came that is not the text: either OCR cannot read it, or it is the phone's older clipboard.
    const isOther = !sightings && freshLabels(before.labels, screen.labels).length > 0;
    if (elapsed > (isFetching ? PATIENCE_MS.fetching : isOther ? CHECK_MS : PATIENCE_MS.quiet)) {
      return undefined;
    }
    await sleep(READ_EVERY_MS, turn.call.signal);
  }
}
