// Sliders that a page draws itself.
import { faceElementOf } from "../dom/faces.ts";
import { roleOf } from "../dom/roles.ts";
import { elementOf } from "../identity/handles.ts";
import { Refusal } from "../protocol.ts";
import { linesFor } from "./aim.ts";

export interface SliderState {
  now: number;
  min: number;
  max: number;
}

/** One that hides a native slider in its thumb may tell its app of a value only after a key or a drag. */
export function isDrawnSlider(field: Element): boolean {
  if (!(field instanceof HTMLInputElement)) return roleOf(field) === "slider";
  // Keys cannot reach every value of a slider that has no steps.
  return field.type === "range" && field.step !== "any" && faceElementOf(field) !== undefined;
}

/** One step from the value, where a native slider is put so that a single key takes it there. */
export function stepBefore(slider: Element, value: string): string | undefined {
  if (!(slider instanceof HTMLInputElement)) return undefined;
  const [wanted, step] = [Number(value), Number(slider.step) || 1];
  return Math.abs(wanted - slider.valueAsNumber) > step
    ? String(wanted - Math.sign(wanted - slider.valueAsNumber) * step)
    : undefined;
}

/** ARIA's defaults stand in for a range that is not stated. */
export function stateOf(slider: Element): SliderState {
  const read = (name: string, otherwise: number) =>
    Number(slider.getAttribute(name) ?? slider.getAttribute(`aria-value${name}`) ?? otherwise);
  const now = slider instanceof HTMLInputElement ? slider.valueAsNumber : read("now", NaN);
  return { now, min: read("min", 0), max: read("max", 100) };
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
