import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import { type Call, defineTool, type Result, type Tool, withNotes } from "../../core/tool.ts";
import { requireApproval } from "../../desktop/approver.ts";
import { ClipboardInUse } from "../../desktop/clipboard.ts";
import { awaitIdlePerson } from "../../desktop/guards.ts";
import { Action } from "../action.ts";
import { goalOf } from "../fields.ts";
import type { Mac } from "../mac.ts";
import { requireNoMenu } from "../menus.ts";
import { paste } from "../pasting.ts";
import { keyTarget } from "../reach.ts";
import { macArg } from "./arguments.ts";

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
    async run({ text, app, force }, call) {
      try {
        return await pasteAtFocus(mac, call, text, app);
      } catch (error) {
        if (!(force && error instanceof ClipboardInUse)) throw error;
        const { name, pid } = mac.lastApp!;
        const risk = { action: `paste in ${name}`, does: `lose the clipboard, which ${error.reason}` };
        await requireApproval(mac, call, risk, force);
        return pasteAtFocus(mac, call, text, `pid:${pid}`, error.changeCount);
      }
    },
  });
}

async function pasteAtFocus(
  mac: Mac,
  call: Call,
  text: string,
  app?: string,
  expendable?: number,
): Promise<Result> {
  const snapshot = await keyTarget(mac, await awaitIdlePerson(mac.desktop, call), app);
  await requireNoMenu(mac, snapshot);
  const field = snapshot.focus;
  if (field?.isSecure) mac.services.secrets.add(text);
  const goal = await goalOf(mac, snapshot, field, { text });
  const notes = await paste(mac, call, snapshot, text, expendable);
  const result = await new Action(mac, call, snapshot, field).report({ ...goal, patienceMs: 0 });
  return withNotes(result, notes);
}
