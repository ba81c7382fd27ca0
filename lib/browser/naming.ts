// Which words pick an element alone, for a flow. Each candidate goes through the search that a replay will use.
import {
  flowStep,
  isWholeName,
  type KeptTarget,
  nearChoices,
  type Recording,
  requireWholeName,
  requireWholeNear,
} from "../loop/flow-step.ts";
import type { Point } from "../page/protocol.ts";
import type { Locator } from "../page/reading/locate.ts";
import type { ElementRef } from "./document.ts";
import type { Page } from "./page.ts";

type Target = Locator & { element_index?: number };
type Search = (target: Target) => Promise<ElementRef>;

/** Each try searches the whole page. */
const MOST_TRIES = 24;

/** Outside a flow this does nothing. */
export async function tellFlowOf(element: ElementRef, given: Target, search: Search): Promise<void> {
  const { recording, needsWholeNames, needsWholeNear } = flowStep.getStore() ?? {};
  // An option is a fill's value, and no target.
  const words = given.text ?? given.label;
  if (needsWholeNames && words !== undefined) {
    const { text, label } = await element.document.ask("namesOf", element.handle);
    requireWholeName(words, [...text, ...label]);
  }
  if (needsWholeNear && given.near !== undefined) {
    const { row, section } = await element.document.ask("surroundingsFor", element.handle);
    requireWholeNear(given.near, () => [...row, ...section]);
  }
  recording?.noteTarget(given, await wordsFor(element, given, recording, search).catch(() => undefined));
}

/** `point` is in the viewport. One that was read off a picture of the whole page depends on a scroll that is no step. */
export async function tellFlowOfPoint(page: Page, given: Point, point: Point, search: Search): Promise<void> {
  const { recording } = flowStep.getStore() ?? {};
  if (!recording) return;
  const document = await page.document();
  // Where the ends of a drag lie on an element matters.
  const handle = recording.takes.near ? await document.ask("controlAt", point) : undefined;
  const words = handle === undefined
    ? undefined
    : await wordsFor({ document, handle }, {}, recording, search).catch(() => undefined);
  const place = page.picture?.isViewport === false
    ? undefined
    : { x: Math.round(point.x), y: Math.round(point.y) };
  recording.noteTarget(given, words ?? place);
}

async function wordsFor(
  element: ElementRef,
  given: Target,
  { takes }: Recording,
  search: Search,
): Promise<KeptTarget | undefined> {
  const { document, handle } = element;
  const [names, { row, section, selectors }] = await Promise.all([
    document.ask("namesOf", handle),
    document.ask("surroundingsFor", handle),
  ]);
  const all = [...names.text, ...names.label];
  const words = given.text ?? given.label;
  const own = given.text !== undefined ? { text: given.text } : { label: given.label };
  const isPartial = words !== undefined && !isWholeName(words, all);
  if (words !== undefined && given.near !== undefined) {
    return {
      ...own,
      near: given.near,
      isPartial,
      isNearWhole: isWholeName(given.near, [...row, ...section]),
    };
  }

  const named: KeptTarget[] = words !== undefined ? [own] : [
    ...takes.text ? names.text.slice(0, 3).map((text) => ({ text })) : [],
    ...takes.label ? names.label.slice(0, 3).map((label) => ({ label })) : [],
  ];
  // A caller's selector may go by position, so it comes after the words.
  const bySelector = takes.selector && words === undefined
    ? [...selectors, ...given.selector === undefined ? [] : [given.selector]].map((selector) => ({
      selector,
    }))
    : [];
  const withNear = (target: KeptTarget): KeptTarget[] => {
    const choices = target.selector?.includes("[id=")
      ? [undefined]
      : nearChoices(target.text ?? target.label ?? "", row, section);
    return (takes.near ? choices : choices.filter((near) => near === undefined))
      .map((near) => ({ ...target, near, isPartial, isNearWhole: true }));
  };
  for (const targets of [named, bySelector]) {
    for (const target of targets.flatMap(withNear).slice(0, MOST_TRIES)) {
      const found = await search(target).catch(() => undefined);
      if (found?.document === document && await document.ask("areSame", handle, found.handle)) return target;
    }
  }
  // What the call gave has just picked it alone.
  if (words !== undefined) return { ...own, isPartial };
  return given.selector === undefined ? undefined : { selector: given.selector, near: given.near };
}
