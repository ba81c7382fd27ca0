import type { Point } from "../protocol.ts";

/** Edges in viewport coordinates. A `DOMRect` is one. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const NOWHERE: Box = { left: 0, top: 0, right: 0, bottom: 0 };

export function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

export function viewportBox(): Box {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

export function intersect(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** Whether the boxes share more than `least` pixels each way. */
export function overlaps(a: Box, b: Box, least = 0): boolean {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left) > least &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > least;
}

export function pointIn(box: Box, across = 0.5, down = 0.5): Point {
  return { x: box.left + (box.right - box.left) * across, y: box.top + (box.bottom - box.top) * down };
}

export function covers(box: Box, { x, y }: Point): boolean {
  return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}
