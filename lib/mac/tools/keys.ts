import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import { parseChord } from "../../core/keys.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { flowStep } from "../../loop/flow-step.ts";
import { Action } from "../action.ts";
import type { Risk } from "../../desktop/approver.ts";
import { awaitIdlePerson } from "../../desktop/guards.ts";
import { sendInput } from "../../desktop/input.ts";
import { Keyboard, NAMED_CODES, strokeSteps } from "../../desktop/keyboard.ts";
import type { Mac } from "../mac.ts";
import { isMenuSearch, menuSearchError, nativeMenus } from "../menus.ts";
import { keyTarget } from "../reach.ts";
import { approved, choiceRisk, chordRisk, isPaste, pasteRisk } from "../risks.ts";
import { spell } from "../../desktop/shortcuts.ts";
import type { Node } from "../view/nodes.ts";
import type { Snapshot } from "../view/snapshot.ts";
import { macArg } from "./arguments.ts";

/** These type the same characters as Return and the keypad's Enter. */
const RETURNS = ["ctrl+m", "ctrl+c"];

export function keyTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_key",
    description:
      "Press a key or chord (Enter, cmd+s, Backspace) in the app, which must be frontmost. Quit-like chords need force.",
    schema: z.strictObject({ key: arg.key, app: macArg.app.optional(), force: z.boolean().optional() }),
    effect: "input",
    async run({ key, app, force }, call) {
      const chord = parseChord(key);
      const { snapshot, stroke } = await approved(mac, call, force, async () => {
        const snapshot = await keyTarget(mac, await awaitIdlePerson(mac.desktop, call), app);
        const stroke = (await Keyboard.current(mac.desktop)).stroke(chord);
        const choosesItem = chord.key === "Enter" || chord.key === "Space" || RETURNS.includes(spell(stroke));
        const types = !NAMED_CODES.has(chord.key) && (!chord.modifiers.includes("Meta") || isPaste(stroke));
        const inMenus = choosesItem || types
          ? (await nativeMenus(mac, snapshot)).roots.flatMap((menu) => menu.all())
          : [];
        if (types && inMenus.some(isMenuSearch)) throw menuSearchError();
        return {
          snapshot,
          stroke,
          risk: chordRisk(snapshot.app, chord, stroke) ??
            ([chord, stroke].some(isPaste) ? await pasteRisk(mac, snapshot) : undefined) ??
            (choosesItem ? await highlightedRisk(mac, snapshot, inMenus) : undefined),
        };
      });
      if (snapshot.focus?.isSecure) flowStep.getStore()?.recording?.noteSecretKey(chord);
      await sendInput(mac.desktop, call, strokeSteps(stroke), { frontmostPid: snapshot.app.pid });
      return new Action(mac, call, snapshot).report();
    },
  });
}

/** Return in an open menu chooses its highlighted item. */
async function highlightedRisk(mac: Mac, snapshot: Snapshot, inMenus: Node[]): Promise<Risk | undefined> {
  const items = inMenus.filter(({ ax }) => ax.selected);
  return (await Promise.all(items.reverse().map((item) => choiceRisk(mac, snapshot, item)))).find(Boolean);
}
