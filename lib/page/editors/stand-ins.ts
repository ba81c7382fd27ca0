// Rich text editors make formatting, embeds or other signs of what is pasted or typed. A stand-in letter prevents that.
import type { Rewrite } from "./rewrites.ts";

export const STAND_IN = "x";
/** Lines that a paste may alter: by their white space, their marks, their first sign, or as a lone address. */
const RISKY_LINE = /^(?!\p{L})|\s\s|\s$|[\t\u00a0*_~`[<|\\]|^\S+:\/\/\S+$/u;
/** What sets off a rule for typing when the caret follows it: a mark, a sign's name, a link, or a line's prefix. */
const TRIGGER =
  /(?:[*_~`>"'[\]{}=+|#-]|\.\.|\dx\d+|\^\d|:\w+:|\((?:c|r|tm|sm)\)|\]\(\S*\)|(?:^|\s)\d*[!-/:-@[-`]+\d* )$/i;
/** In signs. */
const LONGEST_PATTERN = 12;

/** The steps, last first, that put the text in as it is. Risky lines are pasted as stand-ins, and then typed. */
export function unaltered(rewrite: Rewrite): Rewrite[] {
  const lines = rewrite.text.split("\n");
  if (lines.length === 1) return shielded(rewrite);
  const pasted = lines.map((line) => RISKY_LINE.test(line) ? STAND_IN : line);
  let next = rewrite.start;
  const typed = lines.flatMap((text, at) => {
    const start = next;
    next += pasted[at]!.length + 1;
    return text === pasted[at] ? [] : shielded({ start, end: start + STAND_IN.length, text });
  });
  return [...typed, { ...rewrite, text: pasted.join("\n"), meant: rewrite.text }];
}

/** Types the last signs from the right, each after a stand-in, and then the words. So the caret follows no pattern. */
function shielded(rewrite: Rewrite): Rewrite[] {
  const { start, text } = rewrite;
  if (!TRIGGER.test(text.slice(-200))) return [rewrite];
  const words = /^[^]*\p{L}\p{M}*/u.exec(text)?.[0] ?? "";
  const parts = text.slice(words.length).split(/(?=[!-/:-@[-`{-~])/);
  const signs = parts.length > LONGEST_PATTERN ? [parts.join("")] : parts;
  const last = signs.pop()!;
  // The stand-ins take all the room at once, so that a limit on length refuses the first step and no later one.
  let end = start;
  const typed = [words, ...signs].map((text) => ({ start: end, end: end += text.length || 1, text }));
  return [
    ...typed,
    { start: end + last.length, end: end + last.length + 1, text: "" },
    { ...rewrite, text: STAND_IN.repeat(end - start) + last + STAND_IN, meant: text },
  ];
}

/** If the editor cut off the stand-ins that a step put into `before`: the step that puts what was meant there. */
export function repairOf(
  { start, end, text, meant }: Rewrite,
  before: string,
  now: string,
): Rewrite | undefined {
  const [head, tail] = [before.slice(0, start), before.slice(end)];
  const kept = now.slice(start, now.length - tail.length);
  const isCut = now !== before && now === head + kept + tail && kept !== "" && kept !== text &&
    text.startsWith(kept);
  return meant !== undefined && isCut ? { start, end: start + kept.length, text: meant } : undefined;
}
