// The parts of rich text that its value has no letters for: pictures, rules, and marks that a style sheet draws.
import { FlatText } from "./flat-text.ts";

export const OBJECTS = "img,svg,video,audio,canvas,iframe,object,embed,hr,input,[contenteditable=false]";
/** In pixels. Editors keep the caret's place with smaller pictures. */
const NARROWEST_OBJECT = 4;

export const takesRoom = (part: Element) => part.getBoundingClientRect().width > NARROWEST_OBJECT;

/** A style sheet draws the prompt of an empty block in such a part. */
const isPlaceholder = (part: Element) =>
  part.localName === "span" && !part.hasChildNodes() && getComputedStyle(part).pointerEvents === "none";

export const isWordless = (part: Element) =>
  takesRoom(part) && !isPlaceholder(part) && !new FlatText(part).text.trim();

export const hasObjects = (host: Element) => host.querySelectorAll(OBJECTS).values().some(isWordless);
