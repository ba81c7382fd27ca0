// A date field that is drawn as three spin buttons.
import { attempt } from "../../core/attempt.ts";
import { matches } from "./tree.ts";

/** The ranges in which the largest year, month and day lie. They tell the segments apart in any language. */
const LARGEST = [[1000, Infinity], [12, 12], [28, 31]] as const;

/** Year, month and day. Empty for anything but such a group. */
export function segmentsOf(group: Element): Element[] {
  const all = matches(group, "[role=group]") ? [...group.querySelectorAll("[role=spinbutton]")] : [];
  if (all.length !== LARGEST.length || all[0]!.closest("[role=group]") !== group) return [];
  const segments = LARGEST.flatMap(([least, most]) =>
    all.find((one) => Number(one.ariaValueMax) >= least && Number(one.ariaValueMax) <= most) ?? []
  );
  return segments.length === LARGEST.length && isGregorian(group) ? segments : [];
}

/** In another calendar the same digits would be another day. */
function isGregorian(group: Element): boolean {
  return [group.closest("[lang]")?.getAttribute("lang") || undefined, undefined].every((language) =>
    attempt(() => new Intl.DateTimeFormat(language).resolvedOptions().calendar) === "gregory"
  );
}
