// Chords and pasting, which go to whatever has the focus.
import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import { sleep } from "../../core/deadline.ts";
import type { ToolError } from "../../core/errors.ts";
import { parseChord } from "../../core/keys.ts";
import { UNKNOWN } from "../../core/outcome.ts";
import { type Call, defineTool, type Result, type Tool } from "../../core/tool.ts";
import type { DesktopState } from "../../native/helper-protocol.ts";
import { Aftermath } from "../aftermath.ts";
import type { Risk } from "../approver.ts";
import { ClipboardLoan, CONCEALED } from "../clipboard.ts";
import { awaitIdlePerson, requireFrontmost, requireOpen } from "../guards.ts";
import { sendInput } from "../input.ts";
import { Keyboard, strokeSteps, withLineFeeds } from "../keyboard.ts";
import type { Mac } from "../mac.ts";
import { approved, choiceRisk, chordRisk, isPaste, pasteRisk, requireReachable } from "../reach.ts";
import { spell } from "../shortcuts.ts";
import type { Node } from "../view/nodes.ts";
import type { Sight } from "../view/sight.ts";
import { macArg } from "./arguments.ts";
import { nativeMenus } from "./reading.ts";

/** An app reads the clipboard some time after the keystroke. */
const HOLD_MS = { withProof: 300, without: 1_000 };

/** These type the same characters as Return and the keypad's Enter. */
const RETURNS = ["ctrl+m", "ctrl+c"];

const CLIPBOARD_NOTES = {
  restored: [],
  cleared: ["the clipboard is now empty: what it held was a secret, or could not be put back"],
  changed: ["something else wrote to the clipboard meanwhile, and that was left there"],
  left: ["the text replaced the person's clipboard"],
};

/** Every guard that keystrokes pass. Gives the window that they will reach. */
export async function keyTarget(mac: Mac, state: DesktopState, query?: string): Promise<Sight> {
  const app = await mac.keyApp(state, query);
  await requireOpen(mac.desktop, state, app);
  await requireFrontmost(mac.desktop, state, app);
  const sight = await mac.see(app);
  await requireReachable(mac, state, sight, sight.focus);
  mac.lastApp = app;
  return sight;
}

/** The whole text of a field, of which a reading holds only the start. Undefined if it shows none. */
export async function textIn(mac: Mac, field?: Node): Promise<string | undefined> {
  if (!field || field.isSecure) return undefined;
  const { value } = field.ax.length
    ? (await mac.desktop.engine("inspect", { ref: field.ax.ref })).node
    : field.ax;
  return typeof value === "string" ? withLineFeeds(value) : undefined;
}

/** Whether a field's text changed so that it now holds `text` where it did not, or once more. */
export function gained(text: string, before = "", after = before): boolean {
  const count = (within: string) => within.split(withLineFeeds(text)).length;
  return after !== before && (count(after) > count(before) || after === withLineFeeds(text));
}

export function keyTools(mac: Mac): Tool[] {
  const key = defineTool({
    name: "mac_key",
    description:
      "Press a key or chord (Enter, cmd+s, Backspace) in the app, which must be frontmost. Quit-like chords need force.",
    schema: z.strictObject({ key: arg.key, app: macArg.app.optional(), force: z.boolean().optional() }),
    effect: "input",
    async run({ key, app, force }, call) {
      const chord = parseChord(key);
      const { sight, stroke } = await approved(mac, call, force, async () => {
        const sight = await keyTarget(mac, await awaitIdlePerson(mac.desktop, call), app);
        const stroke = (await Keyboard.current(mac.desktop)).stroke(chord);
        const choosesItem = chord.key === "Enter" || chord.key === "Space" || RETURNS.includes(spell(stroke));
        return {
          sight,
          stroke,
          risk: chordRisk(sight.app, chord, stroke) ??
            ([chord, stroke].some(isPaste) ? await pasteRisk(mac, sight) : undefined) ??
            (choosesItem ? await highlightedRisk(mac, sight) : undefined),
        };
      });
      await sendInput(mac.desktop, call, strokeSteps(stroke), { frontmostPid: sight.app.pid });
      return new Aftermath(mac, call, sight).report();
    },
  });

  const paste = defineTool({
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

  return [key, paste];
}

/** Return in an open menu chooses its highlighted item. */
async function highlightedRisk(mac: Mac, sight: Sight): Promise<Risk | undefined> {
  const items = (await nativeMenus(mac, sight)).roots.flatMap((menu) => menu.all()).filter(({ ax }) =>
    ax.selected
  );
  return (await Promise.all(items.reverse().map((item) => choiceRisk(mac, sight, item)))).find(Boolean);
}

async function pasteText(
  mac: Mac,
  call: Call,
  text: string,
  app: string | undefined,
  force: boolean,
): Promise<Result> {
  const { desktop } = mac;
  const sight = await keyTarget(mac, await awaitIdlePerson(desktop, call), app);
  const field = sight.focus;
  if (field?.isSecure) mac.services.secrets.add(text);
  const before = await textIn(mac, field);
  const stroke = (await Keyboard.current(desktop)).stroke({ modifiers: ["Meta"], key: "v" });

  call.commit();
  const loan = await ClipboardLoan.take(desktop, text, {
    thisMacOnly: true,
    secretTypes: [CONCEALED],
    overwrite: force,
  });
  let result: Result;
  try {
    await sendInput(desktop, call, strokeSteps(stroke), {
      frontmostPid: sight.app.pid,
      changeCount: loan.changeCount,
    });
    const sentAt = performance.now();
    const held = (ms: number) => sleep(Math.max(0, sentAt + ms - performance.now()));
    // Cancelling must not cut the hold short, nor leave the clipboard as it is.
    const steady = { ...call, signal: new AbortController().signal };
    const shows = async ({ focus }: Sight) =>
      focus?.ax.ref === field?.ax.ref && gained(text, before, await textIn(mac, focus));
    const aftermath = new Aftermath(mac, steady, sight, field);
    // The app has to answer after the hold, or it may yet read the clipboard.
    result = await aftermath.report({ shows, patienceMs: HOLD_MS.without });
    await held(result.outcome?.delivery === "delivered_verified" ? HOLD_MS.withProof : HOLD_MS.without);
  } catch (error) {
    // Once the keystroke may be on its way, the person's clipboard could be what gets pasted.
    if (desktop.outcomeSoFar(call)) await loan.giveBack();
    else {
      await loan.abandon();
      Object.assign(error as ToolError, { outcome: UNKNOWN }).message +=
        " The text is still on the clipboard.";
    }
    throw error;
  }
  return { ...result, notes: [...result.notes ?? [], ...CLIPBOARD_NOTES[await loan.giveBack()]] };
}
