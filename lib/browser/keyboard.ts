import { ToolError } from "../core/errors.ts";
import type { Chord } from "../core/keys.ts";
import { withLineFeeds } from "../core/text.ts";
import { type Call, type Result, withNotes } from "../core/tool.ts";
import { isVerified, judge } from "../loop/evidence.ts";
import { flowStep } from "../loop/flow-step.ts";
import type { FillPlan } from "../page/acting/fields.ts";
import type { Focus } from "../page/acting/focus.ts";
import type { KeyProgress } from "../page/acting/typing.ts";
import { Action } from "./action.ts";
import { refuseSecretPaste } from "./copying.ts";
import type { ElementRef, PageDocument } from "./document.ts";
import { ignoreIfGone, type Input } from "./driver.ts";
import { EDITOR_MS, type Page } from "./page.ts";
import { inTerminal } from "./terminals.ts";

type Focused = Focus & { element?: ElementRef };

/** Longer text is entered at once, but for its end, which is what suggestions listen to. */
const MOST_KEYS = 200;
const PRESSING_KEYS = ["Enter", "Space", "Delete", "Backspace"];
const ALTERED =
  "the field added to what was typed, as by indenting or closing a bracket. browser_fill enters text exactly";

/** The element that has the focus, in whichever frame. */
export function focusedIn(page: Page, willPress = false): Promise<Focused> {
  const descend = async (document: PageDocument): Promise<Focused> => {
    const focus = await document.ask("describeFocus", willPress);
    if (focus.handle === undefined) return focus;
    const inner = focus.role === "iframe" && await document.inside(focus.handle);
    return inner ? descend(inner) : { ...focus, element: { document, handle: focus.handle } };
  };
  return page.read(descend);
}

export async function pressKey(page: Page, call: Call, chord: Chord, repeat = 1): Promise<Result> {
  refuseSecretPaste(chord, page.services.secrets);
  const focus = await focusedIn(page, PRESSING_KEYS.includes(chord.key));
  return inTerminal(focus, () => press(page, call, chord, repeat, focus));
}

function press(page: Page, call: Call, chord: Chord, repeat: number, focus: Focused): Promise<Result> {
  return Action.on(page, call, async (action) => {
    const { documents } = page.state;
    const willPress = PRESSING_KEYS.includes(chord.key);
    for (let pressed = 0; pressed < repeat; pressed++) {
      // Each press may hand a focused control to another record, which the model has not seen.
      if (!pressed || willPress) {
        const { element, isSecret } = !pressed ? focus : await focusedIn(page, true).catch((error) => {
          if (error instanceof ToolError) {
            error.message += ` The key was pressed ${pressed} of ${repeat} times.`;
            call.delivery.confirm();
          }
          throw error;
        });
        if (isSecret) flowStep.getStore()?.recording?.noteSecretKey(chord);
        await action.beginKeys(element);
      }
      await action.send(() => page.tab.input.press(chord));
      if (page.state.isNavigating || page.state.documents !== documents) {
        const result = await action.finish();
        const notes = pressed + 1 < repeat ? [`the page left after ${pressed + 1} of ${repeat} presses`] : [];
        return { ...result, notes: [...notes, ...result.notes ?? []] };
      }
    }
    const result = await action.finish();
    const isForMac = chord.modifiers.includes("Meta") && Deno.build.os !== "darwin" &&
      !isVerified(result.outcome);
    return isForMac ? withNotes(result, ["this is no Mac: apps here take ctrl for cmd"]) : result;
  });
}

export async function typeText(page: Page, call: Call, text: string): Promise<Result> {
  const [whole, focus] = [withLineFeeds(text), await focusedIn(page)];
  return inTerminal(focus, () => type(page, call, whole, focus.element), whole);
}

function type(page: Page, call: Call, whole: string, field?: ElementRef): Promise<Result> {
  let typed = 0;
  const howFar = () => `${typed} of ${[...whole].length} characters went in`;
  const hasOpener = /[([{"'`]/.test(whole);
  return Action.on(page, call, async (action) => {
    if (hasOpener) await field?.document.ask("noteLines", field.handle);
    // Enter and Tab may move the focus, so each stretch between them is checked for itself.
    for (const stretch of whole.match(/[^\n\t]+|[\n\t]/g) ?? []) {
      const count = await typeStretch(page, action, stretch).catch((error) => {
        if (typed && error instanceof ToolError) {
          error.message += ` The first ${howFar()}.`;
          if (error.code === "not_actionable") call.delivery.confirm();
        }
        throw error;
      });
      typed += count;
      if (count === [...stretch].length) continue;
      const result = await action.finish();
      const outcome = judge({ isGoalMet: false });
      return { ...result, outcome, notes: [`typing stopped: the first ${howFar()}`, ...result.notes ?? []] };
    }
    const result = await action.finish();
    const mayBeAltered = hasOpener || whole.trim().includes("\n");
    if (!mayBeAltered || result.view || !await isAltered(page, whole.trim())) return result;
    return withNotes({ ...result, isMisentered: true, outcome: judge({ isGoalMet: false }) }, [ALTERED]);
  });
}

async function isAltered(page: Page, text: string): Promise<boolean> {
  const { element } = await focusedIn(page);
  return await element?.document.ask("holdsAltered", element.handle, text).catch(ignoreIfGone) ?? false;
}

/** Returns how many characters went in. */
async function typeStretch(page: Page, action: Action, stretch: string): Promise<number> {
  const { input } = page.tab;
  const { element, takesText, takesKeys, isSecret, maxLength } = await focusedIn(page);
  if (stretch === "\t" || (stretch === "\n" && (takesText || takesKeys))) {
    await action.beginKeys(element);
    await action.send(() => input.press({ modifiers: [], key: stretch === "\n" ? "Enter" : "Tab" }));
    return 1;
  }
  // Anywhere else, letters would be taken for shortcuts, and a line break would press a button.
  if (!element || !(takesText || takesKeys)) {
    throw new ToolError(
      "not_actionable",
      "no text field has the focus. Click one first, or use browser_fill.",
    );
  }
  if (isSecret) page.expectSecret(stretch);
  await action.prepareKeys(element, () => element.document.ask("focusField", element.handle));
  const characters = [...stretch];
  // Typed key by key, a secret would pass through beginnings that a page could log and nothing would hide.
  const isWhole = isSecret && characters.length <= (maxLength ?? Infinity);
  const bulk = isWhole
    ? characters.length
    : takesText && characters.length > MOST_KEYS
    ? characters.length - 1
    : 0;
  if (bulk) await action.send(() => input.insert(characters.slice(0, bulk).join("")));
  return sendKeys(action, element.document, characters, bulk);
}

/** Types on from `sent`, as fast as the page can take it. Returns how many characters went in. */
async function sendKeys(
  action: Action,
  document: PageDocument,
  characters: string[],
  sent = 0,
): Promise<number> {
  let [done, batch] = [0, sent];
  while (true) {
    const { admitted = batch, room } = await progressIn(document, batch, characters.length - done - batch);
    done += admitted;
    if (!room || (batch && !admitted) || done === characters.length) return done;
    const keys = characters.slice(done, done + room);
    await action.send(() => document.page.tab.input.type(keys.join("")));
    batch = keys.length;
  }
}

async function progressIn(document: PageDocument, sent: number, left: number): Promise<KeyProgress> {
  return await document.ask("keyProgress", sent, left).catch(ignoreIfGone) ?? { room: 0, isMasked: false };
}

/** Replaces the selection of a field that has been readied. */
export async function enterText(
  action: Action,
  { document, handle }: ElementRef,
  { route, text }: NonNullable<FillPlan["entry"]>,
): Promise<void> {
  const { input } = document.page.tab;
  if (route === "paste") return action.send(() => document.ask("pasteValue", handle), EDITOR_MS);
  while (route === "steps") {
    const keys = await action.send(() => document.ask("nextKeys", handle), EDITOR_MS);
    if (keys === undefined) return;
    await typeOver(action, input, keys);
  }
  if (route === "boxes") return void await sendKeys(action, document, [...text]);
  if (route === "probe") {
    await action.send(() => input.type(text[0]!));
    const { isMasked } = await progressIn(document, 1, 0);
    if (isMasked) return void await sendKeys(action, document, [...text.slice(1)]);
    if (text.length === 1) return;
    await document.ask("selectValue", handle);
  }
  await typeOver(action, input, text);
}

export function typeOver(action: Action, input: Input, text: string): Promise<void> {
  return action.send(() => text ? input.insert(text) : input.press({ modifiers: [], key: "Backspace" }));
}
