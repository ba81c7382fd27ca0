import { ToolError } from "../core/errors.ts";
import type { Call, Result } from "../core/tool.ts";
import type { Point, Press } from "../page/protocol.ts";
import { Action, HeldBack } from "./action.ts";
import type { ElementRef } from "./document.ts";
import { HUNG_AFTER_MS, type Page } from "./page.ts";
import { aimAt, NeedsHover, pointFromPicture, resolveTarget, type Target, wasReplaced } from "./targets.ts";

/** A target, or a point read off the latest screenshot. */
export type PointerTarget = Target & Partial<Point>;

const MOST_ATTEMPTS = 3;
const FADE_IN_MS = 1_000;
const BY_HOVER = "the pointer was moved there, which changed:";
const PLAIN_CLICK: Press = { button: "left", count: 1, modifiers: [] };

/** A page that changes between aiming and pressing gets no press. If the target still holds, it is aimed at again. */
export async function click(page: Page, call: Call, target: PointerTarget, press: Press): Promise<Result> {
  for (let attempt = 1;; attempt++) {
    try {
      return await clickOnce(page, call, target, press);
    } catch (error) {
      const isPassing = error instanceof HeldBack || wasReplaced(target, error);
      if (!isPassing || call.delivery.hasBegun || attempt === MOST_ATTEMPTS) throw error;
    }
  }
}

function clickOnce(page: Page, call: Call, target: PointerTarget, press: Press): Promise<Result> {
  return Action.on(page, call, async (action) => {
    if (target.x === undefined) {
      const element = await bringOut(page, call, target);
      await clickOn(page, action, element, press, target.text);
    } else {
      const point = await pointFromPicture(page, target as Point);
      await action.beginPointer("pointer");
      await action.send(() => page.tab.input.click(point, press), limitOf(press));
    }
    return action.finish();
  });
}

/** Finds the target, after moving the pointer over its row if only that shows it. */
async function bringOut(page: Page, call: Call, target: Target): Promise<ElementRef> {
  try {
    return await resolveTarget(page, target);
  } catch (error) {
    if (!(error instanceof NeedsHover)) throw error;
    const { point } = await aimAt(error.holder, { purpose: "hover" }).catch(() => Promise.reject(error));
    const hovering = new Action(page, call);
    try {
      await hovering.beginPointer("hover", error.holder);
      call.delivery.check();
      await page.watch(page.tab.input.move(point));
      return await onceShown(page, target);
    } catch (failure) {
      // No click goes out, but the page is no longer as the model saw it.
      if (failure instanceof ToolError && /^(element_not_found|ambiguous_target)$/.test(failure.code)) {
        const { changes = [] } = await hovering.finish(false);
        if (changes.length) failure.details.push({ lead: BY_HOVER, parts: [] }, ...changes);
      }
      throw failure;
    } finally {
      hovering.abandon();
    }
  }
}

async function onceShown(page: Page, target: Target): Promise<ElementRef> {
  const giveUpAt = performance.now() + FADE_IN_MS;
  while (true) {
    try {
      return await resolveTarget(page, target);
    } catch (error) {
      if (!(error instanceof NeedsHover) || performance.now() > giveUpAt) throw error;
      await error.holder.document.ask("nextFrame");
    }
  }
}

export async function clickOn(
  page: Page,
  action: Action,
  element: ElementRef,
  press = PLAIN_CLICK,
  words?: string,
): Promise<void> {
  const { point, leavesField } = await action.beginClick(element, Boolean(press.holdMs), words);
  const drift = leavesField ? () => element.document.ask("driftOfPress") : undefined;
  await action.send(() => page.tab.input.click(point, press, drift), limitOf(press));
}

function limitOf({ holdMs, count }: Press): number | undefined {
  return holdMs ? holdMs * count + HUNG_AFTER_MS : undefined;
}

export function hover(page: Page, call: Call, target: PointerTarget): Promise<Result> {
  return Action.on(page, call, async (action) => {
    const { element, point } = await locate(page, target);
    await action.beginPointer("hover", element);
    await action.send(() => page.tab.input.move(point));
    return action.finish();
  });
}

async function locate(page: Page, target: PointerTarget): Promise<{ element?: ElementRef; point: Point }> {
  if (target.x !== undefined) return { point: await pointFromPicture(page, target as Point) };
  const element = await resolveTarget(page, target);
  return { element, point: (await aimAt(element, { purpose: "hover" })).point };
}
