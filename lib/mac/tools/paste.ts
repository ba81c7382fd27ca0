import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import { sleep } from "../../core/deadline.ts";
import type { ToolError } from "../../core/errors.ts";
import { type Call, defineTool, type Result, type Tool } from "../../core/tool.ts";
import { ClipboardLoan, CONCEALED } from "../../desktop/clipboard.ts";
import { awaitIdlePerson } from "../../desktop/guards.ts";
import { sendInput } from "../../desktop/input.ts";
import { Keyboard, strokeSteps } from "../../desktop/keyboard.ts";
import { isVerified } from "../../loop/evidence.ts";
import { Action } from "../action.ts";
import { gained, textIn } from "../fields.ts";
import type { Mac } from "../mac.ts";
import { requireNoMenu } from "../menus.ts";
import { keyTarget } from "../reach.ts";
import type { Snapshot } from "../view/snapshot.ts";
import { macArg } from "./arguments.ts";

/** An app reads the clipboard some time after the keystroke. */
const HOLD_MS = { withProof: 300, without: 1_000 };

const CLIPBOARD_NOTES = {
  restored: [],
  cleared: ["the clipboard is now empty: what it held was a secret, or could not be put back"],
  changed: ["something else wrote to the clipboard meanwhile, and that was left there"],
  left: ["the text replaced the person's clipboard"],
};

export function pasteTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_paste",
    description:
      "Paste text at the focus of the app, which must be frontmost. The clipboard is put back. For long text.",
    schema: z.strictObject({
      text: arg.text.min(1),
      app: macArg.app.optional(),
      force: z.boolean().optional(),
    }),
    effect: "input",
    run: ({ text, app, force = false }, call) => pasteText(mac, call, text, app, force),
  });
}

async function pasteText(
  mac: Mac,
  call: Call,
  text: string,
  app: string | undefined,
  force: boolean,
): Promise<Result> {
  const { desktop } = mac;
  const snapshot = await keyTarget(mac, await awaitIdlePerson(desktop, call), app);
  await requireNoMenu(mac, snapshot);
  const field = snapshot.focus;
  if (field?.isSecure) mac.services.secrets.add(text);
  const before = await textIn(mac, field);
  const stroke = (await Keyboard.current(desktop)).stroke({ modifiers: ["Meta"], key: "v" });

  call.delivery.check();
  const loan = await ClipboardLoan.take(desktop, text, {
    thisMacOnly: true,
    secretTypes: [CONCEALED],
    overwrite: force,
  });
  let result: Result;
  try {
    await sendInput(desktop, call, strokeSteps(stroke), {
      frontmostPid: snapshot.app.pid,
      changeCount: loan.changeCount,
    });
    const sentAt = performance.now();
    const held = (ms: number) => sleep(Math.max(0, sentAt + ms - performance.now()));
    // Cancelling must not cut the hold short, nor leave the clipboard as it is.
    const steady = { ...call, signal: new AbortController().signal };
    const shows = async ({ focus }: Snapshot) =>
      focus?.ax.ref === field?.ax.ref && gained(text, before, await textIn(mac, focus));
    const action = new Action(mac, steady, snapshot, field);
    // The app has to answer after the hold, or it may yet read the clipboard.
    result = await action.report({ shows, patienceMs: HOLD_MS.without });
    await held(isVerified(result.outcome) ? HOLD_MS.withProof : HOLD_MS.without);
  } catch (error) {
    // Once the keystroke may be on its way, the person's clipboard could be what gets pasted.
    if (!call.delivery.hasBegun) await loan.giveBack();
    else {
      await loan.abandon();
      (error as ToolError).message += " The text is still on the clipboard.";
    }
    throw error;
  }
  return { ...result, notes: [...result.notes ?? [], ...CLIPBOARD_NOTES[await loan.giveBack()]] };
}
