// Measures how far the wheel moves a pane that the page scrolls by script.
import { isText } from "../dom/tree.ts";
import { pause } from "./settle.ts";
import { watcher } from "./watcher.ts";

export interface Progress {
  /** Pixels since the last look. Undefined if the content changed, and no text shows by how much. */
  distance?: number;
  percent?: number;
  /** How much further it can go the same way, where its offset tells. */
  room?: number;
}

const MOST_TEXTS = 600;

let measure: (() => Progress) | undefined;

export function spareOf(box: Element, isVertical: boolean): number {
  return isVertical ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth;
}

/** With `isContained`, a turn that the pane does not take scrolls nothing around it. */
export function watchWheel(pane: Element, isVertical: boolean, isContained: boolean): void {
  const look = () => ({
    offset: isVertical ? pane.scrollTop : pane.scrollLeft,
    texts: placesOfTexts(pane, isVertical),
  });
  let before = look();
  measure = () => {
    const [was, now] = [before, before = look()];
    if (was.offset !== now.offset) {
      const percent = Math.round(100 * Math.abs(now.offset) / spareOf(pane, isVertical));
      const [from, to] = [Math.abs(was.offset), Math.abs(now.offset)];
      return {
        distance: Math.abs(to - from),
        percent,
        room: to > from ? spareOf(pane, isVertical) - to : to,
      };
    }
    const shifts = [...now.texts].map(([text, place]) => Math.abs(place - (was.texts.get(text) ?? NaN)));
    const moves = shifts.filter((shift) => shift >= 1).sort((a, b) => a - b);
    const isRedrawn =
      now.texts.keys().filter((text) => !was.texts.has(text)).toArray().length > now.texts.size / 2;
    return { distance: moves[moves.length >> 1] ?? (isRedrawn ? undefined : 0) };
  };
  if (!isContained) return;
  const { action } = watcher;
  const contain = (event: Event) =>
    watcher.action === action ? event.preventDefault() : removeEventListener("wheel", contain);
  addEventListener("wheel", contain, { passive: false });
}

export async function wheelProgress(): Promise<Progress> {
  await pause();
  return measure!();
}

/** A text that occurs twice has no one place. */
function placesOfTexts(pane: Element, isVertical: boolean): Map<string, number> {
  const places = new Map<string, number>();
  const walker = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (places.size < MOST_TEXTS && walker.nextNode()) {
    const node = walker.currentNode;
    if (!isText(node) || !/\S/.test(node.data)) continue;
    range.selectNodeContents(node);
    const { top, left, height } = range.getBoundingClientRect();
    if (height) places.set(node.data, places.has(node.data) ? NaN : isVertical ? top : left);
  }
  return places;
}
