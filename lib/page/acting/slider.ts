// Sliders that a page draws itself.
import { roleOf } from "../dom/roles.ts";
import { elementOf } from "../identity/handles.ts";
import { Refusal } from "../protocol.ts";
import { linesFor } from "./aim.ts";

export interface SliderState {
  now: number;
  min: number;
  max: number;
}

export function isDrawnSlider(field: Element): boolean {
  return roleOf(field) === "slider" && !(field instanceof HTMLInputElement);
}

/** ARIA's defaults stand in for a range that is not stated. */
export function stateOf(slider: Element): SliderState {
  const read = (name: string, otherwise: number) =>
    Number(slider.getAttribute(`aria-value${name}`) ?? otherwise);
  return { now: read("now", NaN), min: read("min", 0), max: read("max", 100) };
}

export function requireInRange(slider: Element, value: string): void {
  const { now, min, max } = stateOf(slider);
  if (![now, min, max].every(Number.isFinite)) {
    throw new Refusal("not_actionable", "the slider states no value. Use keys or a drag.", linesFor(slider));
  }
  if (!value.trim() || !(Number(value) >= min && Number(value) <= max)) {
    throw new Refusal("invalid_arguments", `value must be a number from ${min} to ${max} for this slider.`);
  }
}

export function sliderState(handle: number): SliderState {
  return stateOf(elementOf(handle));
}
