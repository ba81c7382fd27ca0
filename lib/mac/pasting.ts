import { poll, sleep } from "../core/deadline.ts";
import type { ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import {
  CLIPBOARD_NOTES,
  ClipboardLoan,
  type ClipboardOutcome,
  type LoanTerms,
} from "../desktop/clipboard.ts";
import { sendInput } from "../desktop/input.ts";
import { Keyboard, strokeSteps } from "../desktop/keyboard.ts";
import { gained, textIn } from "./fields.ts";
import type { Mac } from "./mac.ts";
import type { Snapshot } from "./view/snapshot.ts";

/** An app reads the clipboard some time after the keystroke. */
const HOLD_MS = { withProof: 300, without: 1_000, unchanged: 10_000 };

export const PASTE_TERMS: LoanTerms = {
  thisMacOnly: true,
  advice: "Type it a line at a time, or pass force to mac_paste",
};

/** Pastes at the focus of a window that has passed `keyTarget`. Gives a note if the clipboard is not as it was. */
export async function paste(
  mac: Mac,
  call: Call,
  { app, focus }: Snapshot,
  text: string,
  expendable?: number,
): Promise<string[]> {
  const { desktop } = mac;
  const before = await textIn(mac, focus);
  const stroke = (await Keyboard.current(desktop)).stroke({ modifiers: ["Meta"], key: "v" });
  call.delivery.check();
  const loan = await ClipboardLoan.take(desktop, text, { ...PASTE_TERMS, expendable });
  let isUnchanged = false;
  const earlier = call.delivery.outcome;
  call.delivery.reset();
  try {
    await sendInput(desktop, call, strokeSteps(stroke), {
      frontmostPid: app.pid,
      changeCount: loan.changeCount,
    });
    const sentAt = performance.now();
    // Not cancellable: if the clipboard went back before the app read it, the person's content would be pasted.
    const isSeen = await poll(async () => {
      const now = (await mac.see(app)).focus;
      const after = now?.ax.ref === focus?.ax.ref ? await textIn(mac, now) : null;
      isUnchanged = focus?.takesText === true && !focus.isSecure && after === before;
      return after !== null && gained(text, before, after) || undefined;
    }, { timeoutMs: HOLD_MS.without, everyMs: 100 });
    if (isSeen) await sleep(Math.max(0, sentAt + HOLD_MS.withProof - performance.now()));
  } catch (error) {
    const mayBePending = call.delivery.hasBegun;
    if (!mayBePending) call.delivery.outcome = earlier;
    const clipboard = await (mayBePending ? loan.giveBackLater() : loan.giveBack()).catch(() =>
      "lost" as const
    );
    for (const note of notesOn(clipboard)) (error as ToolError).message += ` Also, ${note}.`;
    throw error;
  }
  // A busy web page has yet to paste, although its app answers.
  return notesOn(await (isUnchanged ? loan.giveBackLater(HOLD_MS.unchanged) : loan.giveBack()));
}

function notesOn(outcome: ClipboardOutcome): string[] {
  return outcome === "restored" ? [] : [CLIPBOARD_NOTES[outcome]];
}
