// A Mac app or a phone can only be read before and after input, so a change is traced by when and where it shows.
import type { Origin } from "./evidence.ts";
import type { Author } from "./identity.ts";
import type { Place, Text } from "./texts.ts";
import { followsWallClock } from "./words.ts";

export interface PolledChange {
  before?: string;
  after?: string;
  /** It is at the target or in the target's row. */
  isAtTarget: boolean;
  /** That place was seen to change with no input. */
  isRestless: boolean;
  /** That place was seen to stay as it is for longer than a counter would. */
  hasRested: boolean;
}

/** `pending`: the input's, unless a later reading shows that the place goes on changing. */
export function originOfChange(
  { before, after, isAtTarget, isRestless, hasRested }: PolledChange,
): Origin | "pending" {
  if (isRestless || (before && after && followsWallClock(before, after))) return "self";
  return isAtTarget || hasRested ? "input" : "pending";
}

const MOST_PLACES = 20_000;

/** Which action made each text what it is, or took it away. */
export class PolledAuthors {
  #known = new Map<Place, { author: Author; text: string }>();

  /** Of two texts at one place, the later counts. */
  note(author: Author, texts: Text[]): void {
    if (this.#known.size > MOST_PLACES) this.#known.clear();
    for (const { place, text } of texts) this.#known.set(place, { author, text });
  }

  authorOf = ({ place, text }: Text): Author | undefined => {
    const known = this.#known.get(place);
    return known?.text === text ? known.author : undefined;
  };
}
