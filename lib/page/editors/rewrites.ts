// Works out the least that an edit has to rewrite, since what is left alone keeps its formatting and white space.
import { diffArrays } from "diff";
import { SCRIPT_SIGNS } from "../../view/raised.ts";
import type { Span } from "./code.ts";

export interface Rewrite extends Span {
  text: string;
  /** What `text` stands for, where it holds stand-ins. */
  meant?: string;
}

/** In words. The time of a diff grows with the square of this. */
const MOST_DIFFERENCES = 1_000;
const WORDS = new RegExp(
  String
    .raw`[${SCRIPT_SIGNS}]+|@?(?:(?![${SCRIPT_SIGNS}])[\p{L}\p{M}\p{Nd}])+|\s|[^\p{L}\p{M}\p{N}\s${SCRIPT_SIGNS}]+|[^]`,
  "gu",
);

export function applied(whole: string, { start, end, text }: Rewrite): string {
  return whole.slice(0, start) + text + whole.slice(end);
}

/** Whether a quarter of the old text's pairs of words are still there. Unrelated texts share words, but few pairs. */
export function isRevision(old: string, now: string): boolean {
  const [before, after] = [old, now].map((text) => {
    const words = text.match(WORDS)?.filter((word) =>
      /[\p{L}\p{N}]/u.test(word)
    ).map((word) => word.replace(/\d+/g, "0")) ?? [];
    return new Set(
      words.length
        ? [...words, ""].map((word, at) => `${words[at - 1]} ${word}`)
        : [],
    );
  }) as [Set<string>, Set<string>];
  const kept = before.intersection(after).size;
  // A first or last word alone is chance, unless it is the only one.
  return kept >= before.size / 4 && kept >= (before.size === 2 ? 1 : 2);
}

/** The stretches of `held`, which begins at `offset`, whose words differ from `wanted`. Undefined if too many do. */
export function rewritesOf(held: string, wanted: string, offset: number): Rewrite[] | undefined {
  // Whole lines are paired first, or one that begins like the next would lend it its link or its tick.
  const [old, now] = [held, wanted].map((text) =>
    text.matchAll(/[^\n]+/g).filter(([line]) => line.trim()).toArray()
  );
  const gaps = gapsBetween(old!, now!, held.length, wanted.length)?.map(([before, after]) =>
    wordRewrites(
      held.slice(before.start, before.end),
      wanted.slice(after.start, after.end),
      offset + before.start,
    )
  );
  return gaps?.every((gap) => gap !== undefined) ? gaps.flat() : undefined;
}

function wordRewrites(held: string, wanted: string, offset: number): Rewrite[] | undefined {
  // Any two texts share spaces, and lining those up would give the formatting to unrelated words.
  const [old, now] = [held, wanted].map((text) =>
    text.matchAll(WORDS).filter(([word]) => word !== " ").toArray()
  );
  const rewrites = gapsBetween(old!, now!, held.length, wanted.length)?.flatMap(([before, after]) =>
    inPairs(held.slice(before.start, before.end), wanted.slice(after.start, after.end), offset + before.start)
  );
  return rewrites && joined(rewrites, "", (a, b) => a.end === b.start);
}

/** What stands before, between and after the pieces that two texts share, in each of them. */
function gapsBetween(
  old: RegExpExecArray[],
  now: RegExpExecArray[],
  oldLength: number,
  nowLength: number,
): [Span, Span][] | undefined {
  const parts = diffArrays(old, now, {
    comparator: (a, b) => a[0] === b[0],
    maxEditLength: MOST_DIFFERENCES,
  });
  if (!parts) return undefined;
  const gaps: [Span, Span][] = [];
  let [oldAt, nowAt, oldFrom, nowFrom] = [0, 0, 0, 0];
  for (const { count, added, removed } of parts) {
    for (let kept = 0; !added && !removed && kept < count; kept++) {
      const [{ 0: { length }, index: oldTo }, { index: nowTo }] = [old[oldAt + kept]!, now[nowAt + kept]!];
      gaps.push([{ start: oldFrom, end: oldTo }, { start: nowFrom, end: nowTo }]);
      [oldFrom, nowFrom] = [oldTo + length, nowTo + length];
    }
    if (!added) oldAt += count;
    if (!removed) nowAt += count;
  }
  return [...gaps, [{ start: oldFrom, end: oldLength }, { start: nowFrom, end: nowLength }]];
}

/** Word for word if both have as many, and else as a whole, without the spaces that both begin or end with. */
function inPairs(held: string, wanted: string, start: number): Rewrite[] {
  const [old, now] = [held, wanted].map((text): string[] => text.match(/ |[^ ]+/g) ?? []) as [
    string[],
    string[],
  ];
  while (old.length && old[0] === now[0]) start += (now.shift(), old.shift()!.length);
  while (old.length && old.at(-1) === now.at(-1)) old.pop(), now.pop();
  const pairs = old.length === now.length
    ? old.map((word, at) => [word, now[at]!] as const)
    : [[old.join(""), now.join("")] as const];
  return pairs.flatMap(([word, text]) => {
    const span = { start, end: start += word.length };
    return word === text ? [] : { ...span, text };
  });
}

/** Makes one rewrite of neighbours, with what stands between them in `whole`. */
export function joined(
  rewrites: Rewrite[],
  whole: string,
  mayJoin: (first: Rewrite, second: Rewrite) => boolean,
): Rewrite[] {
  const all: Rewrite[] = [];
  for (const next of rewrites) {
    const last = all.at(-1);
    if (!last || !mayJoin(last, next)) all.push({ ...next });
    else [last.text, last.end] = [last.text + whole.slice(last.end, next.start) + next.text, next.end];
  }
  return all;
}

/**
 * What is typed at the edge of a link falls outside it. So the text goes between the first and last letters, which are
 * deleted afterwards. The steps are given last first.
 */
export function fromInside(rewrite: Rewrite, whole: string): Rewrite[] {
  const { start, end, text } = rewrite;
  const letters = [...new Intl.Segmenter().segment(whole.slice(start, end))].map(({ segment }) =>
    segment.length
  );
  if (!text || letters.length < 2) return [rewrite];
  const [inner, last] = [start + letters[0]!, letters.at(-1)!];
  return [
    { start, end: inner, text: "" },
    { start: inner + text.length, end: inner + text.length + last, text: "" },
    { start: inner, end: end - last, text },
  ];
}

/**
 * `replace`, with the white space that `held` has in place of that of `find`. Undefined if it changes indentation,
 * which would then be of the wrong kind.
 */
export function withSpacingOf(held: string, find: string, replace: string): string | undefined {
  if (held === find) return replace;
  const edgesOf = (
    text: string,
  ) => [text.slice(0, -text.trimStart().length), text.slice(text.trimEnd().length)];
  if (replace && edgesOf(find).join("|") !== edgesOf(replace).join("|")) return undefined;
  if (!replace && /[\n\t]| {2}/.test(edgesOf(find).join("|"))) return undefined;
  const [own, old, wanted] = [held, find, replace].map((text) => text.trim().match(/\s+|\S+/g) ?? []);
  const parts = diffArrays(old!, wanted!, { maxEditLength: MOST_DIFFERENCES });
  if (!parts || parts.some(({ added, value }) => added && /\t|\n /.test(value.join("")))) return undefined;
  return parts.flatMap(({ value, added, removed }) => {
    const kept = added ? value : own!.splice(0, value.length);
    return removed ? [] : kept;
  }).join("");
}
