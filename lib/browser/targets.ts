// From what the model named to an element, and from an element to a point on the screen.
import type { Line } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Aimed, Purpose } from "../page/acting/pointer.ts";
import { LOOSE_RANK, type Point } from "../page/protocol.ts";
import type { Locator } from "../page/reading/locate.ts";
import type { ElementRef, PageDocument } from "./document.ts";
import { DocumentGone } from "./driver.ts";
import { tellFlowOf, tellFlowOfPoint } from "./naming.ts";
import type { Page } from "./page.ts";

export interface Target extends Locator {
  element_index?: number;
}

const HIDDEN = {
  hovered: "that control appears only on hover. First browser_hover the one of these that you mean.",
  opened: "that control is hidden inside these. Open or hover over the one that you mean first.",
};

/** The one control that fits is hidden in `holder`. A style or a script may show it when the pointer is there. */
export class NeedsHover extends ToolError {
  constructor(readonly holder: ElementRef, message: string, details: Line[]) {
    super("element_not_found", message, { details });
  }
}

export async function resolveTarget(page: Page, target: Target, isForDrag = false): Promise<ElementRef> {
  const find = () => findTarget(page, target, isForDrag);
  const element = await (target.element_index === undefined ? page.seek(find) : find());
  await tellFlowOf(element, target, (other) => findTarget(page, other, isForDrag));
  return element;
}

async function findTarget(
  page: Page,
  { element_index: index, text, label, selector, near }: Target,
  isForDrag = false,
): Promise<ElementRef> {
  if (index !== undefined) return elementAt(page, index);
  const all = await page.read((document) =>
    acrossFrames(document, (one) => one.ask("locate", { text, label, selector, near }, isForDrag))
  );
  const rank = Math.max(...all.map(({ result }) => result.rank));
  const best = all.filter(({ result }) => result.rank === rank && result.count > 0);
  const count = best.reduce((sum, { result }) => sum + result.count, 0);
  if (count === 1 && rank > LOOSE_RANK) {
    return { document: best[0]!.document, handle: best[0]!.result.handles[0]! };
  }

  const kind = text !== undefined ? "text" : label !== undefined ? "label" : "selector";
  const linesOf = async (which: "handles" | "elsewhere") => {
    const sources = (count ? best : all).filter(({ result }) => result[which].length).slice(0, 4);
    const lines = await Promise.all(
      sources.map(async ({ document, result }) =>
        document.lines(await document.ask("excerpts", result[which]))
      ),
    );
    return lines.flat();
  };
  if (!count) {
    const details = await linesOf("elsewhere");
    const [hiding, second] = all.filter(({ result }) => result.hiddenUntil);
    const { hiddenUntil, elsewhere, isSole } = hiding?.result ?? {};
    if (hiddenUntil && isSole && !second) {
      throw new NeedsHover(
        { document: hiding!.document, handle: elsewhere![0]! },
        HIDDEN[hiddenUntil],
        details,
      );
    }
    const message = hiddenUntil
      ? HIDDEN[hiddenUntil]
      : details.length
      ? `nothing that fits that ${kind} is near that text. These are elsewhere.`
      : `nothing visible fits that ${kind}. Use browser_find or browser_snapshot.`;
    throw new ToolError("element_not_found", message, { details });
  }
  const details = await linesOf("handles");
  if (count === 1) {
    throw new ToolError(
      "element_not_found",
      `that ${kind} is only part of this control's name. If it is the one, use its element_index.`,
      { details },
    );
  }
  throw new ToolError(
    "ambiguous_target",
    `${count} elements fit that ${kind} equally. Use an element_index${near ? "" : ", or add near"}.`,
    { details },
  );
}

/** Whether the page replaced an element between finding it by its words and using it. It can then be sought again. */
export function wasReplaced({ text, label, selector }: Target, error: unknown): boolean {
  return (text ?? label ?? selector) !== undefined && error instanceof ToolError &&
    error.code === "element_no_longer_valid" && !(error instanceof DocumentGone);
}

export function elementAt(page: Page, index: number): ElementRef {
  const element = page.elementAt(index);
  if (!element) throw page.services.indexes.missing(index);
  return element;
}

/** Asks a document, then each frame that its answer lists, and so on down. */
export async function acrossFrames<T extends { frames: number[] }>(
  document: PageDocument,
  ask: (document: PageDocument) => Promise<T>,
): Promise<{ document: PageDocument; result: T }[]> {
  const result = await ask(document);
  const inner = await document.inFrames(result.frames, (child) => acrossFrames(child, ask));
  return [{ document, result }, ...inner.flat()];
}

/** A point of the tab's viewport where input reaches the element, through every frame around it. */
export async function aimAt(
  { document, handle }: ElementRef,
  { purpose, words }: { purpose?: Purpose; words?: string } = {},
): Promise<Aimed> {
  // Scrolling one level can move another, so aiming is repeated until nothing has to.
  for (let attempt = 1;; attempt++) {
    let { point, scrolled, leavesField } = await document.ask("aimAt", handle, purpose, words);
    for (const owner of document.owners) {
      const outer = await owner.document.ask("aimThroughFrame", owner.handle, point);
      point = outer.point;
      scrolled ||= outer.scrolled;
    }
    if (!scrolled || !document.owner || attempt === 3) return { point, scrolled, leavesField };
    // The browser routes input to a frame by the last picture that it drew.
    await document.owners.at(-1)!.document.ask("nextFrame");
  }
}

/** Where a point of a document's own viewport lies in the tab's. */
export async function outOfFrames(document: PageDocument, inner: Point): Promise<Point> {
  let point = inner;
  for (const owner of document.owners) point = await owner.document.ask("throughFrame", owner.handle, point);
  return point;
}

/** Where a point read off the latest screenshot lies in the viewport. */
export async function pointFromPicture(page: Page, { x, y }: Point): Promise<Point> {
  const document = await page.document();
  const { scale = 1, origin, isViewport = true } = page.picture ?? {};
  const point = isViewport
    ? await document.ask("aimAtViewportPoint", { x: x / scale, y: y / scale }, origin)
    : await document.ask("aimAtPagePoint", { x: origin!.x + x / scale, y: origin!.y + y / scale });
  await tellFlowOfPoint(page, { x, y }, point, (other) => findTarget(page, other));
  return point;
}
