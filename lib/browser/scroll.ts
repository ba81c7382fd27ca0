import type { Call, Result } from "../core/tool.ts";
import { isVerified, judge } from "../loop/evidence.ts";
import type { Direction } from "../page/acting/scroll.ts";
import { PDF_TYPE, type Point } from "../page/protocol.ts";
import { Action } from "./action.ts";
import type { PageDocument } from "./document.ts";
import type { Page } from "./page.ts";
import { outOfFrames, resolveTarget, type Target } from "./targets.ts";
import { roomIn, snapshotOf } from "./views.ts";

/** What is known of a pane after scrolling it. */
interface Position {
  moved: boolean;
  percent?: number;
}

/** The pixels of one turn of a wheel. Some panes move the same for every turn, whatever its size. */
const NOTCH = 100;
const MOST_NOTCHES = 2_000;
const ENDS = { up: "top", down: "bottom", left: "left edge", right: "right edge" };

export function scroll(
  page: Page,
  call: Call,
  direction: Direction,
  pages: number,
  target?: Target,
): Promise<Result> {
  return Action.on(page, call, async (action) => {
    const element = target && await resolveTarget(page, target);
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
    const notes = [
      ...(position?.percent !== undefined ? [`at ${position.percent}%`] : []),
      ...result.notes ?? [],
    ];
    return { outcome: judge({ isGoalMet: true }), notes, events: result.events, view };

    /** Undefined when the wheel had to be used, and no text shows what it did. */
    async function scrollIn(
      document: PageDocument,
      handle?: number,
      isNativeOnly = false,
    ): Promise<Position | undefined> {
      const scrolled = await document.ask("scroll", direction, pages, handle, isNativeOnly);
      if ("moved" in scrolled) return scrolled;
      const inner = scrolled.frame !== undefined && await document.inside(scrolled.frame);
      if (inner) return scrollIn(inner);
      const { distance, isClipped } = scrolled;
      const along = (size: number): Point =>
        direction === "up" || direction === "down" ? { x: 0, y: size } : { x: size, y: 0 };
      const isPdf = (await document.ask("about")).contentType === PDF_TYPE;
      const inViewer = isPdf && await page.tab.pdfViewer?.scroll(document.url, along(distance));
      if (inViewer) return inViewer;

      const point = await outOfFrames(document, scrolled.wheelAt);
      const turn = async (size: number, times = 1) => {
        await action.send(() => page.tab.input.wheel(point, along(size * Math.sign(distance)), times));
        return document.ask("wheelProgress");
      };
      const notch = Math.min(NOTCH, Math.abs(distance));
      const first = await turn(notch);
      if (isClipped && first.distance === 0) {
        // A pane that moves the other way is at its end. One that moves neither way is no pane.
        if ((await turn(-notch)).distance === 0) return scrollIn(document, handle, true);
        return await turn(notch), { moved: false };
      }
      const perNotch = first.distance || notch;
      const left = Math.min(Math.abs(distance) - perNotch, first.room ?? Infinity);
      const goesByPixels = Math.abs(perNotch - notch) < 2 && first.distance;
      const times = Math.min(MOST_NOTCHES, (goesByPixels ? Math.ceil : Math.round)(left / perNotch));
      const last = times > 0 ? await turn(goesByPixels ? left / times : notch, times) : first;
      const moved = [first, last].some((progress) => progress.distance);
      return moved ? { moved, percent: last.percent ?? first.percent } : undefined;
    }
  });
}
