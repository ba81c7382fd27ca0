import type { Call, Result } from "../core/tool.ts";
import type { Point, Press } from "../page/protocol.ts";
import { Action } from "./action.ts";
import type { ElementRef } from "./document.ts";
import type { Page } from "./page.ts";
import { aimAt, outOfFrames, pointFromPicture, resolveTarget, type Target } from "./targets.ts";

/** A target, or a point read off the latest screenshot. */
export type PointerTarget = Target & Partial<Point>;

const PLAIN_CLICK: Press = { button: "left", count: 1, modifiers: [] };

export function click(page: Page, call: Call, spot: PointerTarget, press: Press): Promise<Result> {
  return Action.on(page, call, async (action) => {
    if (spot.x === undefined) {
      const element = await resolveTarget(page, spot);
      await clickOn(page, action, element, press);
    } else {
      const point = await pointFromPicture(page, spot as Point);
      await action.beginPointer("pointer");
      await action.send(() => page.tab.input.click(point, press));
    }
    return action.finish();
  });
}

export async function clickOn(
  page: Page,
  action: Action,
  element: ElementRef,
  press = PLAIN_CLICK,
): Promise<void> {
  const { point, leavesField } = await aimAt(element, { isClick: true });
  const drift = leavesField ? () => element.document.ask("driftOfPress") : undefined;
  await action.beginPointer("pointer", element);
  await action.send(() => page.tab.input.click(point, press, drift));
}

export function hover(page: Page, call: Call, spot: PointerTarget): Promise<Result> {
  return Action.on(page, call, async (action) => {
    const { element, point } = await locate(page, spot);
    await action.beginPointer("hover", element);
    await action.send(() => page.tab.input.move(point));
    const result = await action.finish();
    return { ...result, outcome: result.outcome && { ...result.outcome, retry: "safe" } };
  });
}

export function drag(page: Page, call: Call, from: PointerTarget, to: PointerTarget): Promise<Result> {
  return Action.on(page, call, async (action) => {
    // The far end is checked first, so that the button never goes down for a drop that cannot happen.
    const end = await locate(page, to);
    const start = await locate(page, from);
    await action.beginPointer("drag", start.element);
    const destination = async () => {
      if (!end.element) return end.point;
      // Whatever is being dragged now covers it, so only its identity can be checked.
      const { document, handle } = end.element;
      return outOfFrames(document, await document.ask("dropPoint", handle));
    };
    await action.send(() => page.tab.input.drag(start.point, destination), 8_000);
    return action.finish();
  });
}

async function locate(page: Page, spot: PointerTarget): Promise<{ element?: ElementRef; point: Point }> {
  if (spot.x !== undefined) return { point: await pointFromPicture(page, spot as Point) };
  const element = await resolveTarget(page, spot);
  return { element, point: (await aimAt(element)).point };
}
