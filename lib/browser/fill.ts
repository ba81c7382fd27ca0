import { ToolError } from "../core/errors.ts";
import { parseChord } from "../core/keys.ts";
import type { Call, Result } from "../core/tool.ts";
import { isVerified, judge } from "../loop/evidence.ts";
import { mergeChanges } from "../loop/merge.ts";
import type { FillPlan, ReadBack } from "../page/acting/fields.ts";
import { REDACTED } from "../policy/redaction.ts";
import { Action } from "./action.ts";
import { choose, chooseTyped, slide } from "./choice.ts";
import type { ElementRef } from "./document.ts";
import { ignoreIfGone } from "./driver.ts";
import { enterText } from "./keyboard.ts";
import type { Page } from "./page.ts";
import { clickOn } from "./pointer.ts";
import { fillSecret } from "./secret-entry.ts";
import { resolveTarget, type Target, wasReplaced } from "./targets.ts";
import { STILL_LOADING } from "./views.ts";

export interface Field extends Target {
  value?: string;
  /** The name of a secret, in place of a value. */
  secret?: string;
}

interface Filled extends ElementRef {
  value: string;
  method: FillPlan["method"];
  isPasted?: boolean;
}

/** `left`: the page had moved on. */
type FieldCheck = ReadBack | "left";

const KEPT: FieldCheck[] = ["equal", "reformatted", "taken", "offering"];
const MOST_WAIT_BETWEEN_MS = 1_500;
const ONLY_LINE_BREAK = "Enter only added a line break. Click the button that sends the form";

export async function fill(page: Page, call: Call, fields: Field[], submit: boolean): Promise<Result> {
  for (const { value = "" } of fields) requireNoMark(page, value);
  // A stale index should stop the whole call, not leave a form half filled.
  await checkIndexes(page, fields);

  // A page that has not run its scripts takes the text, but its app never hears of it.
  const isReady = await page.untilScriptsLoaded(call.signal);

  const filled: Filled[] = [];
  let waitedMs = 0;
  const entered = await Action.on(page, call, async (action) => {
    for (const field of fields) {
      try {
        await readPasted(filled.at(-1));
        if (waitedMs < MOST_WAIT_BETWEEN_MS) waitedMs += await untilAnswered(filled.at(-1));
        filled.push(await enter(page, action, field, submit, filled.at(-1)));
        if (call.delivery.hasBegun) call.delivery.confirm();
      } catch (error) {
        if (fields.length > 1 && error instanceof ToolError) {
          error.message = atField(error.message, filled.length);
        }
        throw error;
      }
    }
    // The fields before it were left when the next one took the focus.
    const last = filled.findLast(({ method }) => method === "text" || method === "editor");
    await last?.document.ask("leaveField", last.handle, last.value, submit).catch(ignoreIfGone);
    return action.finish(false);
  });

  // Only now, since the keys that read an editor start timers that need not be waited for.
  await readPasted(filled.at(-1));
  const readings = await readBack(filled);
  const isEqual = isReady && readings.every((reading) => KEPT.includes(reading));
  // An editor that kept its old text would get the new one twice.
  const retry = isEqual ? "safe" : "unsafe";
  const notes = [...entered.notes ?? [], ...readingNotes(readings), ...isReady ? [] : [STILL_LOADING]];
  if (!submit || readings.includes("left") || readings.includes("taken")) {
    if (submit) notes.push("Enter was not pressed");
    const isMisentered = filled.some(({ method }, position) =>
      (method === "text" || method === "editor") && readings[position] === "different"
    );
    return { ...entered, notes, isMisentered, outcome: judge({ isGoalMet: isEqual, isRepeatable: isEqual }) };
  }
  if (readings.includes("different")) {
    call.delivery.confirm(retry);
    throw new ToolError("type_not_confirmed", `${readingNotes(readings)[0]}, so nothing was submitted.`, {
      details: entered.changes,
    });
  }

  const submitted = await submitFrom(page, call, filled);
  const last = filled.findLast(isTyped) ?? filled.findLast(({ method }) => method === "editor");
  const isLineBreak = last !== undefined &&
    await last.document.ask("hasLineBreakAfter", last.handle, last.value).catch(ignoreIfGone);
  return {
    ...submitted,
    outcome: judge({ isGoalMet: isEqual && !isLineBreak && isVerified(submitted.outcome) }),
    notes: [...new Set([...notes, ...submitted.notes ?? [], ...isLineBreak ? [ONLY_LINE_BREAK] : []])],
    events: [...entered.events ?? [], ...submitted.events ?? []],
    view: submitted.view ?? entered.view,
    changes: submitted.view ? undefined : mergeChanges(entered.changes ?? [], submitted.changes ?? []),
  };
}

/** A value that was read and is filled back would put the mark in the secret's place. */
function requireNoMark(page: Page, value: string): void {
  if (!/\[redacted secret-\d+\]/.test(value) && !(page.hasRedactedValue && value.includes(REDACTED))) return;
  throw new ToolError(
    "invalid_arguments",
    "value holds the mark of a secret, which would be lost. Change the text with browser_edit, or pass its name as secret.",
  );
}

async function checkIndexes(page: Page, fields: Field[]): Promise<void> {
  const indexed = fields.filter((field) => field.element_index);
  const elements = await Promise.all(indexed.map((field) => resolveTarget(page, field)));
  if (fields.length === 1) return;
  const check = (some: ElementRef[]) => some[0]!.document.ask("check", some.map(({ handle }) => handle));
  await Promise.all(Map.groupBy(elements, ({ document }) => document).values().map(check)).catch(
    async (error) => {
      for (const [position, element] of elements.entries()) {
        await check([element]).catch((stale) => {
          stale.message = `fields[${fields.indexOf(indexed[position]!)}]: ${stale.message}`;
          throw stale;
        });
      }
      throw error;
    },
  );
}

async function enter(
  page: Page,
  action: Action,
  { value = "", secret, ...target }: Field,
  willSubmit: boolean,
  previous?: Filled,
): Promise<Filled> {
  if (secret) {
    return { ...await fillSecret(action, await resolveTarget(page, target), secret), method: "text" };
  }
  const ready = async () => {
    const named = await resolveTarget(page, target);
    const { document } = named;
    return {
      document,
      ...await action.prepareKeys(named, () => document.ask("readyField", named.handle, value)),
    };
  };
  const { document, method, handle, isSecret, preset, entry, suggests, ...plan } = await ready().catch(
    async (error) => {
      // A page may add a field or an option only when the one before is left.
      const isEarly = error.code === "element_not_found" && previous && isTyped(previous);
      if (isEarly) await previous.document.ask("leaveField", previous.handle, previous.value, false);
      return isEarly || wasReplaced(target, error) ? ready() : Promise.reject(error);
    },
  );
  const element = { document, handle };
  if (isSecret) page.expectSecret(value);

  if (preset !== undefined) {
    await action.prepareKeys(
      element,
      () => (action.call.delivery.commit(), document.ask("setDirectly", handle, preset)),
    );
  }
  for (const [segment, digits] of plan.segments ?? []) {
    await action.prepareKeys({ document, handle: segment }, () => document.ask("focusField", segment));
    await action.send(() => page.tab.input.type(digits));
    await document.ask("untilQuiet");
  }
  if (method === "toggle") await clickOn(page, action, element);
  else if (method === "choice") await choose(page, action, element, value);
  else if (method === "slider") await slide(page, action, element, value);
  else if (entry) await enterText(action, element, entry);
  if (suggests && await chooseTyped(page, action, element, value, willSubmit)) {
    return { ...element, value, method: "choice" };
  }
  return { ...element, value: plan.value ?? value, method, isPasted: entry?.route === "paste" };
}

/** A choice may load the next field's options, or be saved by a timer that the next one would take over. Returns the time that it took. */
async function untilAnswered(field?: Filled): Promise<number> {
  const start = performance.now();
  if (field?.method === "direct" || field?.method === "toggle") {
    await field.document.ask("untilQuiet").catch(ignoreIfGone);
  }
  return performance.now() - start;
}

async function readPasted(field?: Filled): Promise<void> {
  if (field?.isPasted) await field.document.ask("readPasted", field.handle).catch(ignoreIfGone);
}

function isTyped({ method }: Filled): boolean {
  return method === "text";
}

function atField(message: string, position: number): string {
  const earlier = position === 1 ? "field before it was" : `${position} fields before it were`;
  return `fields[${position}]: ${message}${position ? ` The ${earlier} entered.` : ""}`;
}

async function readBack(filled: Filled[]): Promise<FieldCheck[]> {
  const readings = new Map<Filled, FieldCheck>();
  await Promise.all(
    Map.groupBy(filled, (field) => field.document).entries().map(async ([document, fields]) => {
      const values = await document.ask("readBack", fields.map(({ handle, value }) => [handle, value])).catch(
        ignoreIfGone,
      );
      fields.forEach((field, position) => readings.set(field, values?.[position] ?? "left"));
    }),
  );
  return filled.map((field) => readings.get(field)!);
}

function readingNotes(readings: FieldCheck[]): string[] {
  const which = (kind: FieldCheck) =>
    readings.length === 1
      ? "the field"
      : readings.flatMap((reading, position) => reading === kind ? `fields[${position}]` : []).join(", ");
  return [
    ...(readings.includes("different") ? [`${which("different")} did not read back as given`] : []),
    ...(readings.includes("left") ? ["the page moved on before the value could be read back"] : []),
    ...(readings.includes("reformatted") ? [`the page reformatted ${which("reformatted")}`] : []),
    ...(readings.includes("respaced") ? [`the page changed the white space of ${which("respaced")}`] : []),
    ...(readings.includes("offering")
      ? [`${which("offering")} holds only the text: no option is chosen`]
      : []),
    ...(readings.includes("taken")
      ? [`the page took the value out of ${which("taken")} when it was left`]
      : []),
  ];
}

/** Presses Enter in the last text field, since on a select it would not submit. */
function submitFrom(page: Page, call: Call, filled: Filled[]): Promise<Result> {
  return Action.on(page, call, async (action) => {
    const { document, handle } = filled.findLast(isTyped) ?? filled.at(-1)!;
    await action.prepareKeys({ document, handle }, () => document.ask("focusToSubmit", handle));
    await action.send(() => page.tab.input.press(parseChord("Enter")));
    return action.finish();
  });
}
