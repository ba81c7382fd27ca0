import { pointIn, viewportBox } from "../dom/boxes.ts";
import { contains, elementAt, lineage, matches, standingQuery } from "../dom/tree.ts";
import { isOffScreen, isSeen, type Look, lookOf } from "../dom/visibility.ts";

const overlays = standingQuery("dialog[open],[role=dialog],[role=alertdialog],[popover]");

/** Open dialogs and popovers, which a person deals with first. None is inside another. */
export function openOverlays(): Element[] {
  const open = overlays().filter((element) => {
    const look = lookOf(element);
    return look && isSeen(look) && !isOffScreen(look);
  });
  return open.filter((element) => !open.some((other) => other !== element && contains(other, element)))
    .reverse();
}

export function openModal(): Element | undefined {
  return openOverlays().find((element) =>
    matches(element, ":modal,[aria-modal=true]") || hasBackdrop(element)
  );
}

/** Many dialogs do not say that they are modal, but lie on a blank sheet that covers the page, or are one. */
function hasBackdrop(dialog: Element): boolean {
  const [hit, ...others] = [[0.005, 0.005], [0.98, 0.005], [0.005, 0.98]]
    .map(([across, down]) => elementAt(pointIn(viewportBox(), across, down)));
  return hit !== undefined && others.every((other) => other === hit) &&
    (hit === dialog || getComputedStyle(hit).position === "fixed") &&
    hit.textContent.trim() === (contains(hit, dialog) ? dialog.textContent.trim() : "");
}

/** A test for blocks that lie wholly off screen. */
export function offScreenTest(): (look: Look) => boolean {
  let drawn: Set<Element> | undefined;
  return (look) => isOffScreen(look) && !(drawn ??= drawnAtSpots()).has(look.element);
}

const SPOTS = [[0.5, 0.02], [0.5, 0.5], [0.5, 0.96], [0.04, 0.96], [0.96, 0.96], [0.04, 0.5], [0.96, 0.06]];

/** What is drawn at some points of the screen, with all around it. A block's box says nothing of a fixed banner inside it. */
export function drawnAtSpots(): Set<Element> {
  const hits = SPOTS.flatMap(([across, down]) => elementAt(pointIn(viewportBox(), across, down)) ?? []);
  return new Set(hits.flatMap((hit) => [...lineage(hit)]));
}
