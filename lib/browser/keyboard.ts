import { ToolError } from "../core/errors.ts";
import type { Chord } from "../core/keys.ts";
import type { Call, Result } from "../core/tool.ts";
import { flowStep } from "../loop/flow-step.ts";
import type { Focus } from "../page/acting/focus.ts";
import { Action } from "./action.ts";
import { refuseSecretPaste } from "./copying.ts";
import type { ElementRef, PageDocument } from "./document.ts";
import type { Page } from "./page.ts";

/** Longer text is entered at once, but for its end, which is what suggestions listen to. */
const MOST_KEYS = 200;
const KEYS_AT_ONCE = 20;

/** The element that has the focus, in whichever frame. */
function focusedIn(page: Page, willPress = false): Promise<Focus & { element?: ElementRef }> {
  const descend = async (document: PageDocument): Promise<Focus & { element?: ElementRef }> => {
    const focus = await document.ask("describeFocus", willPress);
    if (focus.handle === undefined) return focus;
    const inner = focus.role === "iframe" && await document.inside(focus.handle);
    return inner ? descend(inner) : { ...focus, element: { document, handle: focus.handle } };
  };
  return page.read(descend);
}

export function pressKey(page: Page, call: Call, chord: Chord): Promise<Result> {
  refuseSecretPaste(chord, page.services.secrets);
  return Action.on(page, call, async (action) => {
    const willPress = ["Enter", "Space", "Delete", "Backspace"].includes(chord.key);
    const { element, isSecret } = await focusedIn(page, willPress);
    if (isSecret) flowStep.getStore()?.recording?.noteSecretKey(chord);
    await action.beginKeys(element);
    await action.send(() => page.tab.input.press(chord));
    return action.finish();
  });
}

export function typeText(page: Page, call: Call, text: string): Promise<Result> {
  return Action.on(page, call, async (action) => {
    const { input } = page.tab;
    // Enter and Tab may move the focus, so each stretch between them is checked for itself.
    for (const stretch of text.replace(/\r\n?/g, "\n").match(/[^\n\t]+|[\n\t]/g) ?? []) {
      const { element, takesText, isSecret, maxLength } = await focusedIn(page);
      if (stretch === "\t" || (stretch === "\n" && takesText)) {
        await action.beginKeys(element);
        await action.send(() => input.press({ modifiers: [], key: stretch === "\n" ? "Enter" : "Tab" }));
        continue;
      }
      // Anywhere else, letters would be taken for shortcuts, and a line break would press a button.
      if (!element || !takesText) {
        throw new ToolError(
          "not_actionable",
          "no text field has the focus. Click one first, or use browser_fill.",
        );
      }
      if (isSecret) page.services.secrets.add(stretch);
      await action.prepareKeys(element, () => element.document.ask("focusField", element.handle, false));
      const characters = [...stretch];
      // Typed key by key, a secret would pass through beginnings that a page could log and nothing would hide.
      const isWhole = isSecret && characters.length <= (maxLength ?? Infinity);
      const bulkLength = isWhole
        ? characters.length
        : characters.length > MOST_KEYS
        ? characters.length - 1
        : 0;
      const bulk = characters.splice(0, bulkLength).join("");
      if (bulk) await action.send(() => input.insert(bulk));
      while (characters.length) {
        await action.send(() => input.type(characters.splice(0, KEYS_AT_ONCE).join("")));
      }
    }
    return action.finish();
  });
}
