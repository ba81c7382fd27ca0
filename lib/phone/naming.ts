// Which words pick a label alone, for a flow. Each candidate goes through the search that a replay will use.
import { isInRow } from "../desktop/labels.ts";
import {
  flowStep,
  type GivenTarget,
  type KeptTarget,
  nearChoices,
  requireWholeName,
  requireWholeNear,
} from "../loop/flow-step.ts";
import { Fit } from "../loop/match.ts";
import type { PhoneLabel } from "./labels.ts";
import { fitOf, labelsFitting } from "./matching.ts";
import { labelsNear } from "./near.ts";
import type { WithheldText } from "./withheld.ts";

/** Outside a flow this does nothing. */
export function tellFlowOf(
  label: PhoneLabel,
  given: GivenTarget,
  labels: PhoneLabel[],
  withheld: WithheldText,
): void {
  // A misreading of the whole name is not a part of it.
  const isPartial = given.text !== undefined && fitOf(given.text, label) < Fit.Whole;
  if (isPartial) requireWholeName(given.text!, withheld.has(label) ? [] : [label.text]);
  // Pixels show no edge of a card, so any label will do, also one that OCR misread.
  const isOnScreen = (near?: string) =>
    near !== undefined && labels.some((other) => fitOf(near, other) >= Fit.Whole);
  requireWholeNear(given.near, () => isOnScreen(given.near) ? [given.near!] : []);
  const { recording } = flowStep.getStore() ?? {};
  if (!recording) return;
  const kept = wordsFor(label, given, labels, withheld);
  recording.noteTarget(given, kept && { ...kept, isPartial, isNearWhole: isOnScreen(kept.near) });
}

function wordsFor(
  label: PhoneLabel,
  given: GivenTarget,
  labels: PhoneLabel[],
  withheld: WithheldText,
): KeptTarget | undefined {
  if (given.near !== undefined) return { text: given.text, near: given.near };
  if (given.text === undefined && withheld.has(label)) return undefined;
  const text = given.text ?? label.text;
  const shown = labels.filter((other) => other.kind !== "bar" && !other.icon && !withheld.has(other));
  const row = shown.includes(label)
    ? shown.filter((other) => isInRow(label, other)).sort((a, b) => a.x - b.x)
    : [];
  const above = shown.filter((other) => other.y < label.y && !isInRow(label, other)).sort((a, b) =>
    b.y - a.y
  );
  const named = labelsFitting(text, labels);
  const kept = nearChoices(label.text, row.map(({ text }) => text), above.map(({ text }) => text))
    .map((near) => ({ text, near })).find(({ near }) => {
      const fits = near === undefined ? named : labelsNear(near, named, labels);
      return fits.length === 1 && fits[0] === label;
    });
  return kept ?? (given.text === undefined ? undefined : { text });
}
