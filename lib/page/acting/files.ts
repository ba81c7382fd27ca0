import { isControl } from "../dom/roles.ts";
import { shadowOf } from "../dom/tree.ts";
import { elementOf, handleOf } from "../identity/handles.ts";
import { on } from "../probe/signals.ts";
import { Refusal } from "../protocol.ts";
import { requireEnabled } from "./aim.ts";

/** Files go straight into an input, through the chooser that a button opens, or onto a drop zone. */
export type UploadPlan = { way: "input"; handle: number } | { way: "chooser" } | { way: "drop" };

let lastDragOver: Event | undefined;

export function listenToDrags(): void {
  on(globalThis, "dragover", (event) => lastDragOver = event);
}

export function planUpload(handle: number, count: number): UploadPlan {
  const element = elementOf(handle);
  requireEnabled(element);
  lastDragOver = undefined;
  const inner = (shadowOf(element) ?? element).querySelectorAll("input[type=file]");
  const input = element instanceof HTMLLabelElement
    ? element.control
    : inner.length === 1
    ? inner[0]
    : element;
  if (!(input instanceof HTMLInputElement) || input.type !== "file") {
    return { way: isControl(element) ? "chooser" : "drop" };
  }
  requireEnabled(input);
  if (count > 1 && !input.multiple) {
    throw new Refusal("invalid_arguments", "paths must hold one file for this input.");
  }
  return { way: "input", handle: input === element ? handle : handleOf(input) };
}

/** A drop that the page does not take would make the browser open the file. */
export function acceptsDrop(): boolean {
  return lastDragOver?.defaultPrevented ?? false;
}
