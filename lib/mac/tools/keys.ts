import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import { parseChord } from "../../core/keys.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { Aftermath } from "../aftermath.ts";
import type { Risk } from "../approver.ts";
import { awaitIdlePerson } from "../guards.ts";
import { sendInput } from "../input.ts";
import { Keyboard, NAMED_CODES, strokeSteps } from "../keyboard.ts";
import type { Mac } from "../mac.ts";
import { isMenuSearch, menuSearchError, nativeMenus } from "../menus.ts";
import { keyTarget } from "../reach.ts";
import { approved, choiceRisk, chordRisk, isPaste, pasteRisk } from "../risks.ts";
import { spell } from "../shortcuts.ts";
import type { Node } from "../view/nodes.ts";
import type { Sight } from "../view/sight.ts";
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
      const { sight, stroke } = await approved(mac, call, force, async () => {
        const sight = await keyTarget(mac, await awaitIdlePerson(mac.desktop, call), app);
        const stroke = (await Keyboard.current(mac.desktop)).stroke(chord);
        const choosesItem = chord.key === "Enter" || chord.key === "Space" || RETURNS.includes(spell(stroke));
        const types = !NAMED_CODES.has(chord.key) && (!chord.modifiers.includes("Meta") || isPaste(stroke));
        const inMenus = choosesItem || types
          ? (await nativeMenus(mac, sight)).roots.flatMap((menu) => menu.all())
          : [];
        if (types && inMenus.some(isMenuSearch)) throw menuSearchError();
        return {
          sight,
          stroke,
          risk: chordRisk(sight.app, chord, stroke) ??
            ([chord, stroke].some(isPaste) ? await pasteRisk(mac, sight) : undefined) ??
            (choosesItem ? await highlightedRisk(mac, sight, inMenus) : undefined),
        };
      });
      await sendInput(mac.desktop, call, strokeSteps(stroke), { frontmostPid: sight.app.pid });
      return new Aftermath(mac, call, sight).report();
    },
  });
}

/** Return in an open menu chooses its highlighted item. */
async function highlightedRisk(mac: Mac, sight: Sight, inMenus: Node[]): Promise<Risk | undefined> {
  const items = inMenus.filter(({ ax }) => ax.selected);
  return (await Promise.all(items.reverse().map((item) => choiceRisk(mac, sight, item)))).find(Boolean);
}
