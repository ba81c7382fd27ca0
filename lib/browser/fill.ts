import { ToolError } from "../core/errors.ts";
import { parseChord } from "../core/keys.ts";
import { delivered, NOT_DELIVERED } from "../core/outcome.ts";
import type { Call, Result } from "../core/tool.ts";
import type { FillPlan, ReadBack } from "../page/acting/fields.ts";
import { mergeChanges } from "../view/merge.ts";
import { Action } from "./action.ts";
import type { ElementRef } from "./document.ts";
import { DocumentGone } from "./driver.ts";

import type { Page } from "./page.ts";
import { clickOn } from "./pointer.ts";
import { resolveTarget, type Target } from "./targets.ts";

export interface Field extends Target {
  value: string;
}

interface Filled extends ElementRef {
  value: string;
  method: FillPlan["method"];
}

/** `left`: the page had moved on. */
type Reading = ReadBack | "left";

const SELECT_ALL = parseChord("cmd+a");

export async function fill(page: Page, call: Call, fields: Field[], submit: boolean): Promise<Result> {
  // A stale index should stop the whole call, not leave a form half filled.
  const indexed = await Promise.all(
    fields.filter((field) => field.element_index).map((field) => resolveTarget(page, field)),
  );
  if (fields.length > 1) {
    await Promise.all(
      Map.groupBy(indexed, (element) => element.document).entries()
        .map(([document, elements]) => document.ask("check", elements.map((element) => element.handle))),
    );
  }

  const filled: Filled[] = [];
  const entered = await Action.on(page, call, async (action) => {
    for (const field of fields) {
      try {
        filled.push(await enter(page, call, action, field));
      } catch (error) {
        throw fields.length > 1 ? atField(error, filled.length) : error;
      }
    }
    const last = filled.at(-1)!;
    if (!submit && last.method === "text") {
      await last.document.ask("commitField", last.handle).catch(ignoreIfGone);
    }
    return action.finish(false);
  });

  const readings = await readBack(filled);
  const isEqual = readings.every((reading) => reading === "equal");
  const retry = readings.includes("left") || filled.some(({ method }) => method === "choice")
    ? "unsafe"
    : "safe";
  const notes = [...entered.notes ?? [], ...readingNotes(readings)];
  if (!submit || readings.includes("left")) return { ...entered, notes, outcome: delivered(isEqual, retry) };
  if (readings.includes("different")) {
    throw new ToolError("type_not_confirmed", `${readingNotes(readings)[0]}, so nothing was submitted.`, {
      details: entered.changes,
      outcome: delivered(false, retry),
    });
  }

  const submitted = await submitFrom(page, call, filled);
  return {
    ...submitted,
    outcome: delivered(isEqual && submitted.outcome?.delivery === "delivered_verified"),
    notes: [...new Set([...notes, ...submitted.notes ?? []])],
    events: [...entered.events ?? [], ...submitted.events ?? []],
    view: submitted.view ?? entered.view,
    changes: submitted.view ? undefined : mergeChanges(entered.changes ?? [], submitted.changes ?? []),
  };
}

async function enter(page: Page, call: Call, action: Action, { value, ...target }: Field): Promise<Filled> {
  const named = await resolveTarget(page, target);
  const { document } = named;
  const { method, handle, isSecret } = await action.prepareKeys(
    named,
    () => document.ask("readyField", named.handle, value),
  );
  const element = { document, handle };
  const { input } = page.tab;
  if (isSecret) page.services.secrets.add(value);

  if (method === "direct") {
    await action.prepareKeys(element, () => (call.commit(), document.ask("setDirectly", handle, value)));
  } else if (method === "toggle") await clickOn(page, action, element);
  else if (method === "choice") {
    await clickOn(page, action, element);
    await document.ask("pause");
    const option = await resolveTarget(page, { text: value, role: "option" }).catch((error) => {
      if (!(error instanceof ToolError)) throw error;
      throw new ToolError(error.code, "the list was opened, but no single option has that text.", {
        details: error.details,
        outcome: delivered(false),
      });
    });
    await clickOn(page, action, option);
  } else if (method !== "ready") {
    await action.send(async () => {
      if (method === "editor") await input.press(SELECT_ALL);
      await (value ? input.insert(value) : input.press(parseChord("Backspace")));
    });
  }
  return { ...element, value, method };
}

/** Says which field failed. Those before it hold their values, and setting them again does no harm. */
function atField(error: unknown, position: number): unknown {
  if (!(error instanceof ToolError)) return error;
  const isRefusal = !["page_unresponsive", "page_crashed", "timeout"].includes(error.code);
  const outcome = error.outcome ??
    (!isRefusal ? undefined : position ? delivered(false, "safe") : NOT_DELIVERED);
  const progress = position
    ? ` The ${position === 1 ? "field before it was" : `${position} fields before it were`} entered.`
    : "";
  return new ToolError(error.code, `fields[${position}]: ${error.message}${progress}`, {
    details: error.details,
    outcome,
  });
}

async function readBack(filled: Filled[]): Promise<Reading[]> {
  const readings = new Map<Filled, Reading>();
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

function ignoreIfGone(error: unknown): undefined {
  if (!(error instanceof DocumentGone)) throw error;
}

function readingNotes(readings: Reading[]): string[] {
  const which = (kind: Reading) =>
    readings.length === 1
      ? "the field"
      : readings.flatMap((reading, position) => reading === kind ? `fields[${position}]` : []).join(", ");
  return [
    ...(readings.includes("different") ? [`${which("different")} did not read back as given`] : []),
    ...(readings.includes("left") ? ["the page moved on before the value could be read back"] : []),
    ...(readings.includes("reformatted") ? [`the page reformatted ${which("reformatted")}`] : []),
  ];
}

/** Enter submits from a line of text. On a select, or in a text area, it would do something else. */
function submitFrom(page: Page, call: Call, filled: Filled[]): Promise<Result> {
  return Action.on(page, call, async (action) => {
    const { document, handle } = filled.findLast(({ method }) => method === "text") ?? filled.at(-1)!;
    await document.frame.takeFocus?.();
    const { button } = await action.prepareKeys(
      { document, handle },
      () => document.ask("focusToSubmit", handle),
    );
    await (button === undefined
      ? action.send(() => page.tab.input.press(parseChord("Enter")))
      : clickOn(page, action, { document, handle: button }));
    return action.finish();
  });
}
