import { ToolError } from "../core/errors.ts";
import type { Call, Result } from "../core/tool.ts";
import { clickSteps } from "../desktop/input.ts";
import { pointIn } from "../desktop/native/geometry.ts";
import { asWholeWords, comparable, Fit } from "../loop/match.ts";
import { whileUnsure } from "../loop/registry.ts";
import { type Spot } from "./area.ts";
import type { Baseline } from "./evidence.ts";
import type { PhoneLabel, Screen } from "./labels.ts";
import { fitOf, labelsFitting } from "./matching.ts";
import { cellsOf } from "./motion.ts";
import { tellFlowOf } from "./naming.ts";
import { labelsNear } from "./near.ts";
import { refusePasteButton } from "./paste-button.ts";
import type { Phone, Settled, Turn } from "./phone.ts";

export const HOLD_MS = { tap: 50, long: 800 };
/** How often a target is looked for anew because the screen moved under it. */
const MOST_AIMS = 4;

export interface TapTarget {
  element_index?: number;
  text?: string;
  near?: string;
  x?: number;
  y?: number;
  expect?: string;
}

/** Where to press, and the label that put it there. */
export interface TapPoint {
  spot: Spot;
  label?: PhoneLabel;
}

export async function touch(phone: Phone, call: Call, target: TapTarget, holdMs: number): Promise<Result> {
  if (target.element_index !== undefined) phone.view.requireKnown(target.element_index);
  let turn: Turn | undefined;
  const { after } = await whileUnsure(async (isLast) => {
    const aimAt = (screen: Screen) => {
      const aim = aimOf(phone, screen, target, !isLast);
      if (aim.label) tellFlowOf(aim.label, target, screen.labels, phone.view.withheld);
      return aim;
    };
    turn ??= await phone.begin(call, target.expect, aimAt);
    return press(phone, turn, aimAt, holdMs, target.expect);
  });
  return phone.report(after);
}

/** Presses what `aimAt` finds on a fresh screen, once that holds still. */
export async function press(
  phone: Phone,
  turn: Turn,
  aimAt: (screen: Screen) => TapPoint,
  holdMs: number,
  expect?: string,
): Promise<{ before: Baseline; after: Settled }> {
  let previous: TapPoint | undefined;
  for (let aims = 0; aims < MOST_AIMS; aims++) {
    const before = await phone.baseline(turn, expect);
    const aim = aimAt(before);
    // Over a video the pixels never rest, but the label is at the same spot twice running.
    const isSteady = !aim.label || isQuietAround(aim, before) ||
      aims > 1 && before.area.distance(previous!.spot, aim.spot) < 1;
    previous = aim;
    if (!isSteady) continue;
    await refusePasteButton(phone.desktop, before.labels, aim.spot);
    const point = pointIn(aim.spot, before.frame);
    await phone.send(turn, clickSteps(point, "left", 1, holdMs), before, [point]);
    return { before, after: await phone.settle(turn, before, aim.spot) };
  }
  throw new ToolError(
    "not_actionable",
    "the target keeps moving. Wait for the screen to rest, then try again.",
  );
}

/** The whole width, because the rest of a row says which row it is. */
function isQuietAround({ spot, label }: TapPoint, { restless }: Baseline): boolean {
  const [top, bottom] = [Math.min(spot.y, label!.y - label!.height), label!.y + label!.height];
  return restless.isDisjointFrom(cellsOf({ left: 0, top, right: 1, bottom }));
}

function aimOf(
  phone: Phone,
  screen: Screen,
  { element_index, text, near, x, y }: TapTarget,
  mayWatch: boolean,
): TapPoint {
  const { labels } = screen;
  if (element_index !== undefined) {
    return aimAtLabel(screen, phone.view.resolve(element_index, labels, mayWatch));
  }
  if (text === undefined) return { spot: reachable(screen, { x: x!, y: y! }, 0) };

  const named = labelsFitting(text, labels);
  const fits = near === undefined ? named : labelsNear(near, named, labels);
  if (named.length && !fits.length) {
    throw new ToolError("element_not_found", "that text is on the screen, but not near those words.", {
      details: phone.view.rowsWith(named, labels),
    });
  }
  if (fits.length === 1) {
    const [label] = fits as [PhoneLabel];
    if (fitOf(text, label) > Fit.Words) return aimAtLabel(screen, label);
    // The words may be a link, but "Settings" must not press "Erase All Content and Settings".
    throw new ToolError(
      "element_not_found",
      `that text is only part of this label. Use its element_index, or for a link in it x=${
        xOfWords(label, text).toFixed(3)
      }, y=${label.y.toFixed(3)}.`,
      { details: phone.view.rowsWith(fits, labels) },
    );
  }
  if (fits.length) {
    throw new ToolError(
      "ambiguous_target",
      `that text is in ${fits.length} places. Add near, or use an element_index.`,
      {
        details: phone.view.rowsWith(fits, labels),
      },
    );
  }
  throw new ToolError("element_not_found", "that text is not on the screen. phone_find can scroll to it.", {
    details: phone.view.whole(labels),
  });
}

/** At a name's icon, if it has one. */
export function aimAtLabel(screen: Screen, label: PhoneLabel): TapPoint {
  const spot = label.icon ?? { x: label.x, y: label.y };
  return { label, spot: reachable(screen, spot, label.height * screen.frame.height / 2) };
}

function xOfWords(label: PhoneLabel, words: string): number {
  const [all, part] = [comparable(label.text), comparable(words)];
  const start = all.search(asWholeWords(part));
  return label.x + label.width * (start < 0 ? 0 : (start + part.length / 2) / all.length - 0.5);
}

/** A press is moved by no more than `slack` points, since it would otherwise land on something else. */
function reachable({ area }: Screen, spot: Spot, slack: number): Spot {
  const nearest = area.nearest(spot);
  if (area.distance(spot, nearest) <= slack + 0.5) return nearest;
  const [left, right, top, bottom] = [area.safe.left, area.safe.right, area.safe.top, area.safe.bottom]
    .map((share) => share.toFixed(2));
  throw new ToolError(
    "not_actionable",
    `that spot is on the window's margin or a corner. Taps reach x ${left} to ${right}, y ${top} to ${bottom}.`,
  );
}
