// Sets a widget that is not typed into: a list of options, or a slider.
import { parseChord } from "../core/keys.ts";
import type { ChoiceStep } from "../page/acting/choice.ts";
import type { Action } from "./action.ts";
import type { ElementRef } from "./document.ts";
import { DocumentGone } from "./driver.ts";
import type { Page } from "./page.ts";
import { clickOn } from "./pointer.ts";

const MOST_PRESSES = 1_000;
const PRESSES_AT_ONCE = 50;

export async function choose(page: Page, action: Action, field: ElementRef, value: string): Promise<void> {
  const { document, handle } = field;
  const { input } = page.tab;
  await document.ask("beginChoice", handle, value);
  let [hasSent, isAfterInput] = [false, false];
  while (true) {
    // Choosing may itself load another page.
    const step: ChoiceStep = await document.ask("nextChoiceStep", isAfterInput).catch((error) => {
      if (hasSent && error instanceof DocumentGone) return "done" as const;
      if (hasSent) action.call.delivery.confirm();
      throw error;
    });
    if (step === "done") return;
    isAfterInput = step !== "wait";
    if (step === "wait") continue;
    hasSent = true;
    if (step === "escape") await action.send(() => input.press(parseChord("Escape")));
    else if ("click" in step) await clickOn(page, action, { document, handle: step.click });
    else await action.send(() => step.type ? input.insert(step.type) : input.press(parseChord("Backspace")));
  }
}

/** For a field that offers what was just typed into it. False if it takes any text, and so needs no choice. */
export async function chooseTyped(
  page: Page,
  action: Action,
  field: ElementRef,
  value: string,
  willSubmit: boolean,
): Promise<boolean> {
  const text = await field.document.ask("leaveSuggestions", field.handle, value, willSubmit);
  if (text === "dropped") await choose(page, action, field, value);
  // Leaving closed its suggestions.
  if (text === "kept") await action.send(() => page.tab.input.insert(value));
  return text === "dropped";
}

/** Presses the keys that ARIA gives a slider, measuring the step of each, until none brings it nearer. */
export async function slide(page: Page, action: Action, slider: ElementRef, value: string): Promise<void> {
  const { document, handle } = slider;
  const wanted = Number(value);
  const { min, max, now: start } = await document.ask("sliderState", handle);
  let now = start;
  let budget = MOST_PRESSES;
  const press = async (key: string, times = 1) => {
    budget -= times;
    await action.prepareKeys(slider, () => document.ask("focusField", handle));
    for (let count = 0; count < times; count++) {
      await action.send(() => page.tab.input.press(parseChord(key)));
    }
    await document.ask("nextFrame");
    const before = now;
    now = (await document.ask("sliderState", handle)).now;
    return (now - before) / times;
  };
  if (now !== wanted && (wanted === min || wanted === max)) await press(wanted === min ? "Home" : "End");

  const isFar = Math.abs(wanted - now) > (max - min) / 5;
  const pairs = [...isFar ? [["PageUp", "PageDown"]] : [], ["ArrowRight", "ArrowLeft"], [
    "ArrowUp",
    "ArrowDown",
  ]];
  for (const [more, less] of pairs as [string, string][]) {
    if (now === wanted) return;
    const isRising = wanted > now;
    const step = await press(isRising ? more : less) * (isRising ? 1 : -1);
    if (!step) continue;
    // A right-to-left slider has a negative step.
    for (let count; budget > 0 && (count = Math.round((wanted - now) / step));) {
      const gap = Math.abs(wanted - now);
      await press(count > 0 ? more : less, Math.min(Math.abs(count), PRESSES_AT_ONCE));
      if (Math.abs(wanted - now) >= gap) break;
    }
    if (more !== "PageUp") return;
  }
}
