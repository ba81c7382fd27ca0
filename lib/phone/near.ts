// Picking among labels that read the same, by the words around them.
import { isInRow } from "../desktop/labels.ts";
import { nearest } from "../loop/match.ts";
import type { PhoneLabel } from "./labels.ts";
import { corrected, withBars } from "./matching.ts";

export function labelsNear(near: string, candidates: PhoneLabel[], all: PhoneLabel[]): PhoneLabel[] {
  const body = all.filter(({ kind }) => kind !== "bar");
  const isRepeated = (label: PhoneLabel) =>
    body.some((other) => other !== label && other.text === label.text);
  // The window is about twice as tall as it is wide.
  const distance = (a: PhoneLabel, b: PhoneLabel) => Math.hypot((a.x - b.x) / 2, a.y - b.y);
  const surroundingsOf = (label: PhoneLabel) => {
    const row = body.filter((other) => other !== label && isInRow(label, other));
    const above = body.filter((other) => other.y < label.y && !isInRow(label, other));
    // OCR cannot see the edges of a card, so text above buttons belongs to them only if they are its nearest.
    const isOnItsOwnLine = candidates.length > 1 && row.every(isRepeated);
    const card = above.filter((other) =>
      isOnItsOwnLine && candidates.every((rival) => distance(other, label) <= distance(other, rival))
    );
    const heading = above.filter(({ kind }) => kind === "heading").slice(-1);
    return [row, card, heading].map((labels) => labels.map(({ text }) => text));
  };
  const asRead = nearest(near, candidates, surroundingsOf);
  const asMeant = (label: PhoneLabel) =>
    surroundingsOf(label).map((texts) => texts.map((text) => corrected(text, near)));
  return asRead.length ? asRead : nearest(withBars(near), candidates, asMeant);
}
