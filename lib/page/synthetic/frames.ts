// Events do not cross into a frame, so the server takes input down to the document that it is for.
import { throughFrame } from "../acting/aim.ts";
import { elementAt, focusedElement, matches } from "../dom/tree.ts";
import { elementOf, handleOf } from "../identity/handles.ts";
import { EMBEDDED, PDF_TYPE, type Point } from "../protocol.ts";
import { throughClosedRoots } from "./catch-up.ts";

/** The input belongs to this frame, at this point of its viewport. */
export interface Detour {
  frame: number;
  point?: Point;
}

/** Enough to tell the element's frame from the document's others. */
export interface FramePlace {
  /** Stays the same for as long as the element holds the same frame, and is never that of another. */
  key: string;
  /** Its place in `window.frames`: -1 in a shadow tree, and `EMBEDDED` where the element does not tell. */
  position: number;
  address: string;
  isFrame: boolean;
  /** It shows nothing but what this document wrote into it. */
  isOwn: boolean;
  /** It may be the browser's PDF viewer, which no extension sees. */
  isInPdf: boolean;
}

export const FRAME_ELEMENTS = "iframe,frame,object,embed,fencedframe";

const keys = new WeakMap<object, string>();

function holdsFrame(element: Element | undefined): element is HTMLIFrameElement {
  return Boolean((element as HTMLIFrameElement | undefined)?.contentWindow);
}

export function detourAt(point: Point): Detour | undefined {
  const hit = elementAt(point);
  if (!holdsFrame(hit)) return undefined;
  const frame = handleOf(hit);
  return { frame, point: intoFrame(frame, point) };
}

export function detourOfFocus(): Detour | undefined {
  const focused = focusedElement();
  return holdsFrame(focused) ? { frame: handleOf(focused) } : undefined;
}

/** The frame that real input at that point would go to, or without a point, keys. */
export function frameAt(point?: Point): (FramePlace & { point?: Point }) | undefined {
  const element = throughClosedRoots(() => point ? elementAt(point) : focusedElement());
  if (!element || !(holdsFrame(element) || matches(element, "embed,fencedframe"))) return undefined;
  const handle = handleOf(element);
  return { ...placeOfFrame(handle), point: point && intoFrame(handle, point) };
}

/** The inverse of `throughFrame`, which three points determine. */
export function intoFrame(handle: number, outer: Point): Point {
  const [origin, across, down] = [{ x: 0, y: 0 }, { x: 1, y: 0 }, { x: 0, y: 1 }]
    .map((point) => throughFrame(handle, point)) as [Point, Point, Point];
  const columns = [across, down].flatMap(({ x, y }) => [x - origin.x, y - origin.y]);
  const { x, y } = new DOMMatrix([...columns, origin.x, origin.y]).inverse().transformPoint(outer);
  return { x, y };
}

export function placeOfFrame(handle: number): FramePlace {
  const element = elementOf(handle) as HTMLIFrameElement;
  const inner = element.contentWindow ?? {};
  if (!keys.has(inner)) keys.set(inner, crypto.getRandomValues(new Uint32Array(2)).join());
  return {
    key: keys.get(inner)!,
    position: element.localName === "embed" ? EMBEDDED : positionAmong(self, element.contentWindow),
    address: element.hasAttribute("srcdoc") ? "about:srcdoc" : element.src || "about:blank",
    isFrame: matches(element, FRAME_ELEMENTS),
    isOwn: element.contentDocument?.URL === "about:blank",
    isInPdf: document.contentType === PDF_TYPE,
  };
}

export function ownPosition(): number {
  return positionAmong(parent, self);
}

function positionAmong(outer: Window, inner: Window | null): number {
  for (let position = 0; position < outer.length; position++) if (outer[position] === inner) return position;
  return -1;
}
