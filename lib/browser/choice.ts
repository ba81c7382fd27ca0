// Sets a widget that is not typed into.
import { ToolError } from "../core/errors.ts";
import type { Action } from "./action.ts";
import type { ElementRef } from "./document.ts";
import type { Page } from "./page.ts";
import { clickOn } from "./pointer.ts";
import { resolveTarget } from "./targets.ts";

export async function choose(page: Page, action: Action, field: ElementRef, value: string): Promise<void> {
  await clickOn(page, action, field);
  await field.document.ask("pause");
  const option = await resolveTarget(page, { text: value, role: "option" }).catch((error) => {
    action.call.delivery.confirm();
    if (error instanceof ToolError) {
      error.message = "the list was opened, but no single option has that text.";
    }
    throw error;
  });
  await clickOn(page, action, option);
}
