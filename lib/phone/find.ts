import { NOT_DELIVERED } from "../core/delivery.ts";
import type { Call, Result } from "../core/tool.ts";
import { judge, showsEffect } from "../loop/evidence.ts";
import { Fit } from "../loop/match.ts";
import { scrollOnce } from "./gestures.ts";
import type { Screen } from "./labels.ts";
import { fitOf } from "./matching.ts";
import type { Phone, Turn } from "./phone.ts";

/** A step leaves a good part of the list on screen, even between a tall header and a tab bar. */
const SEARCH = { step: 0.55, longestMs: 36_000 };

/** With `scrolling`, goes down the list until whole words match. */
export async function find(phone: Phone, call: Call, text: string, scrolling: boolean): Promise<Result> {
  const started = performance.now();
  const fitting = ({ labels }: Screen, least: Fit) => labels.filter((label) => fitOf(text, label) >= least);
  let screen = await phone.observe(call);
  let [moves, reason] = [0, ""];
  let turn: Turn | undefined;
  while (scrolling && !reason && !fitting(screen, Fit.Words).length) {
    if (performance.now() - started > SEARCH.longestMs) {
      reason = "time ran out before the end; call again to go on";
    } else {
      call.progress("scrolling");
      turn ??= await phone.begin(call);
      const after = await scrollOnce(phone, turn, await phone.baseline(turn), "down", SEARCH.step);
      screen = after.screen;
      if (showsEffect(after.observations)) moves++;
      else reason = "the list moves no further";
    }
  }
  const matches = fitting(screen, Fit.Fragment);
  phone.view.withheld.release(matches);
  const notes = [
    ...matches.length ? [] : ["no match"],
    ...moves ? [`scrolled ${moves}×`] : [],
    ...reason ? [reason] : [],
  ];
  return {
    outcome: scrolling
      ? turn ? judge({ isGoalMet: moves > 0, isRepeatable: true }) : NOT_DELIVERED
      : undefined,
    notes: notes.length ? [notes.join("; ")] : [],
    content: { lines: phone.view.rowsWith(matches, screen.labels, { scrolled: moves > 0 }) },
  };
}
