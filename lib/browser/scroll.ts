import type { Call, Result } from "../core/tool.ts";
import { isVerified, judge } from "../loop/evidence.ts";
import type { Direction } from "../page/acting/scroll.ts";
import { PDF_TYPE } from "../page/protocol.ts";
import { Action } from "./action.ts";
import type { PageDocument } from "./document.ts";
import type { Page } from "./page.ts";
import { elementAt, outOfFrames } from "./targets.ts";
import { roomIn, snapshotOf } from "./views.ts";

const ENDS = { up: "top", down: "bottom", left: "left edge", right: "right edge" };

export function scroll(
  page: Page,
  call: Call,
  direction: Direction,
  pages: number,
  index?: number,
): Promise<Result> {
  return Action.on(page, call, async (action) => {
    const element = index === undefined ? undefined : elementAt(page, index);
    await element?.document.ask("check", [element.handle]);
    const main = await page.document();
    await action.beginKeys(element);
    call.delivery.commit();
    const position = await scrollIn(element?.document ?? main, element?.handle);
    const result = await action.finish(!position);
    const moved = position?.moved ?? isVerified(result.outcome);
    if (!moved) {
      const why = position ? `already at the ${ENDS[direction]}` : "nothing here scrolls that way";
      return {
        ...result,
        outcome: judge({ isGoalMet: false, isRepeatable: true }),
        notes: [why, ...result.notes ?? []],
      };
    }
    const view = await page.read((document) =>
      snapshotOf(document, { scope: "screen", chars: roomIn(call.maxChars) })
    );
    const notes = [...(position ? [`at ${position.percent}%`] : []), ...result.notes ?? []];
    return { outcome: judge({ isGoalMet: true }), notes, events: result.events, view };

    /** Undefined when the wheel had to be used, which tells nothing of the position. */
    async function scrollIn(
      document: PageDocument,
      handle?: number,
    ): Promise<{ moved: boolean; percent: number } | undefined> {
      const scrolled = await document.ask("scroll", direction, pages, handle);
      if ("moved" in scrolled) return scrolled;
      const inner = scrolled.frame !== undefined && await document.inside(scrolled.frame);
      if (inner) return scrollIn(inner);
      const isVertical = direction === "up" || direction === "down";
      const by = isVertical ? { x: 0, y: scrolled.distance } : { x: scrolled.distance, y: 0 };
      const isPdf = (await document.ask("about")).contentType === PDF_TYPE;
      const inViewer = isPdf && await page.tab.pdfViewer?.scroll(document.url, by);
      if (inViewer) return inViewer;
      const point = await outOfFrames(document, scrolled.wheelAt);
      await action.send(() => page.tab.input.wheel(point, by.x, by.y));
    }
  });
}
