// Learns which texts keep changing by themselves, as a clock or a progress line does, by watching them change.
import type { Place } from "./texts.ts";
import { type Edit, editBetween, followsWallClock } from "./words.ts";

interface Change {
  after: string;
  at: number;
  /** How many replies had been given by then. */
  replies: number;
  edit: Edit;
}

/** Most clocks and counters move at least once in this time. */
export const TICK_MS = 1_200;
/** Progress lines that change their words do so faster. */
const WORD_TICK_MS = 450;
const SLOWEST_IRREGULAR_MS = 2_500;
/** Two changes may be one record giving way to the next, through a placeholder. */
const LEAST_CHANGES = 3;
const MOST_CHANGES = 12;
const MOST_PLACES = 5_000;

export class Tickers {
  #changes = new Map<Place, Change[]>();
  #feeds = new Map<Place, { turns: number }>();
  #replies = 0;

  constructor(private readonly now = () => performance.now()) {}

  /**
   * Records a change that no action explains. The same change may be noted twice. `isWatched`: every change is seen
   * as it happens, so a gap means that the text rested, and not that nobody looked.
   */
  note(place: Place, before: string, after: string, isWatched = false): void {
    let changes = this.#changes.get(place) ?? [];
    const last = changes.at(-1)?.after ?? before;
    if (last === after) return;
    const change = { after, at: this.now(), replies: this.#replies, edit: editBetween(last, after) };
    // Text that had come to rest, or that now changes in another part, has to prove itself again.
    const goesOn = changes.length < LEAST_CHANGES ||
      ((!isWatched || isRunning(changes, change.at)) &&
        changes.some(({ edit }) => covers(edit, change.edit)));
    changes = [...goesOn ? changes.slice(1 - MOST_CHANGES) : [], change];
    remember(this.#changes, place, changes);
  }

  /** Records that a text dropped off the end of a list that gained another. */
  noteDropped(place: Place, feed: { turns: number }): void {
    remember(this.#feeds, place, feed);
  }

  /** A text that changes only once for each reply is following the model's steps, and is no clock. */
  noteReply(): void {
    this.#replies++;
  }

  isFromFeed(place: Place): boolean {
    return (this.#feeds.get(place)?.turns ?? 0) >= LEAST_CHANGES;
  }

  /** Whether the part that differs is one that keeps changing. `maybe`: watching a little longer will tell. */
  isTick(place: Place, before: string, after: string): "yes" | "maybe" | "no" {
    if (followsWallClock(before, after)) return "yes";
    const edit = editBetween(before, after);
    const changes = (this.#changes.get(place) ?? []).filter((change) => covers(change.edit, edit));
    if (!changes.length) return "no";
    if (changes.length >= LEAST_CHANGES && isUnprompted(changes) && isRunning(changes, this.now())) {
      return "yes";
    }
    const quietMs = this.now() - changes.at(-1)!.at;
    return quietMs < (edit.hasWords && changes.length === 1 ? WORD_TICK_MS : TICK_MS) ? "maybe" : "no";
  }
}

function gapsOf(changes: Change[]): number[] {
  return changes.slice(1).map((change, position) => change.at - changes[position]!.at);
}

/** A number that counted up to its new value and stopped is a new value. */
function isRunning(changes: Change[], now: number): boolean {
  return now - changes.at(-1)!.at <= 2 * Math.max(...gapsOf(changes).slice(-2)) + 100;
}

/** A record that loads through a placeholder also changes twice between two replies, but at no steady pace. */
function isUnprompted(changes: Change[]): boolean {
  const gaps = gapsOf(changes);
  const [previous, latest] = gaps.slice(-2) as [number, number];
  const isSteady = latest > WORD_TICK_MS && Math.abs(latest - previous) < latest / 10;
  const inOneGo = isSteady ? 2 : LEAST_CHANGES;
  return (isSteady || Math.min(...gaps) <= SLOWEST_IRREGULAR_MS) &&
    changes.some(({ replies }, position) => replies === changes[position + inOneGo - 1]?.replies);
}

function covers(wide: Edit, narrow: Edit): boolean {
  return wide.keptAtStart <= narrow.keptAtStart && wide.keptAtEnd <= narrow.keptAtEnd &&
    (wide.hasWords || !narrow.hasWords);
}

function remember<Value>(map: Map<Place, Value>, place: Place, value: Value): void {
  map.delete(place);
  map.set(place, value);
  if (map.size > MOST_PLACES) map.delete(map.keys().next().value!);
}
