// Splits an edit into steps that keep the formatting, links and pictures of rich text.
import { inScript, withoutScripts } from "../../view/raised.ts";
import { closest } from "../dom/tree.ts";
import { Refusal } from "../protocol.ts";
import { styledBlockOf } from "./blocks.ts";
import { isRichText, type Span } from "./code.ts";
import {
  losesObject,
  requireNoAddress,
  requireNoMove,
  requireOnlyText,
  requireParagraph,
  requireSameStyle,
} from "./edit-checks.ts";
import { FlatText } from "./flat-text.ts";
import { fromInside, joined, type Rewrite, rewritesOf } from "./rewrites.ts";
import { unaltered } from "./stand-ins.ts";
import { isInCode } from "./text.ts";

/** On a page that is never quiet, more steps would outlast the call and leave half an edit. */
export const MOST_STEPS = 100;

/** The steps, last first, that replace a span of the holder's text. Plain text takes one. */
export function planEdit(holder: Element, text: string, { start, end }: Span, replace: string): Rewrite[] {
  const rewrites = rewritesOf(text.slice(start, end), replace, start) ?? [{ start, end, text: replace }];
  if (!isRichText(holder)) return joined(rewrites, text, () => true);
  const flat = new FlatText(holder);
  const rangeOf = (first: Span, last = first) => flat.rangeOf(first.start, last.end);
  // A stretch that begins or ends in an empty line can be selected only together with its neighbour.
  const mayJoin = (a: Span, b: Span) =>
    !rangeOf(a) || !rangeOf(b) || rangeOf(a, b)?.commonAncestorContainer instanceof Text;
  requireNoMove(rewrites, flat, holder);
  const steps = joined(rewrites, text, mayJoin).map((one) => fromLineEnd(one, flat, holder)).flatMap(
    (one) => {
      const parts = stepsOf(one, flat, holder);
      // No rules act on what goes into a code block.
      return isInCode(rangeOf(one)!.startContainer) ? parts : parts.flatMap(unaltered);
    },
  );
  if (steps.length > MOST_STEPS) throw tooManyPlaces();
  return steps;
}

export function tooManyPlaces(): Refusal {
  return new Refusal("not_actionable", "too many places would change at once. Make the edit in parts.");
}

/** Whole lines come and go at the end of the line before them, so that the one after keeps its style. */
function fromLineEnd({ start, end, text }: Rewrite, flat: FlatText, holder: Element): Rewrite {
  while (start < end && flat.text[end - 1] === "\n" && text.endsWith("\n")) {
    [end, text] = [end - 1, text.slice(0, -1)];
  }
  const lines = start === end ? text : text ? "" : flat.text.slice(start, end);
  const range = lines.endsWith("\n") && flat.text[start - 1] === "\n" && flat.rangeOf(start - 1, end - 1);
  const fits = range && (text ? !styledBlockOf(range.startContainer, holder) : !losesObject(range));
  return fits
    ? { start: start - 1, end: end - 1, text: text && `\n${text.slice(0, -1)}` }
    : { start, end, text };
}

function stepsOf(rewrite: Rewrite, flat: FlatText, holder: Element): Rewrite[] {
  const range = flat.rangeOf(rewrite.start, rewrite.end);
  if (!range) {
    throw new Refusal("not_actionable", "an empty line cannot be selected without the words around it.");
  }
  requireOnlyText(range);
  requireNoAddress(rewrite, flat);
  if (rewrite.text.includes("\n")) {
    requireParagraph(range, holder);
    return [rewrite];
  }
  const { start, end, text } = rewrite;
  if (!text && (flat.text[start - 1] ?? "\n") === "\n" && flat.text[end - 1] === "\n") {
    requireSameStyle(range, holder);
  }
  // An editor may miss typing that joins blocks, so those are joined by Backspace first.
  const lineEnd = flat.text.indexOf("\n", start);
  if (text && lineEnd >= 0 && lineEnd < end && flat.rangeOf(lineEnd, end)) {
    return [...stepsOf({ start, end: lineEnd, text }, flat, holder), { start: lineEnd, end, text: "" }];
  }
  const followsRaised = start > 0 && isRaised(start - 1, start, flat);
  // Where markup raises signs, they are typed as plain ones.
  if (start < end ? isRaised(start, end, flat) : followsRaised && withoutScripts(text) !== text) {
    requireSameLevel(flat.text.slice(start < end ? start : start - 1, end), text);
    return [{ start, end, text: withoutScripts(text) }];
  }
  if (followsRaised && text) return afterRaised(rewrite, flat.text);
  return isAtEdgeOfLink(range) || isAllBeforeObject(range) ? fromInside(rewrite, flat.text) : [rewrite];
}

/** Whether markup raises or lowers all of that text. */
function isRaised(start: number, end: number, flat: FlatText): boolean {
  const [range, read] = [flat.rangeOf(start, end), flat.text.slice(start, end)];
  return range?.commonAncestorContainer instanceof Text && read !== String(range) &&
    withoutScripts(read) === String(range);
}

/** What is typed at a raised sign is raised too, and at a lowered one lowered. */
function requireSameLevel(held: string, text: string): void {
  const script = inScript(withoutScripts(held), "super") === held ? "super" : "sub";
  if (inScript(withoutScripts(text), script) !== text) throw wouldBeRaised();
}

function wouldBeRaised(): Refusal {
  return new Refusal(
    "not_actionable",
    "words typed there would be raised or lowered too. Put the caret there, and switch that style off first.",
  );
}

/** What is typed right after a raised sign is raised too. So it goes after the next sign, which is then deleted. */
function afterRaised({ start, end, text }: Rewrite, whole: string): Rewrite[] {
  const [next = "\n"] = whole.slice(start, start + 2);
  if (next === "\n" || withoutScripts(next) !== next) throw wouldBeRaised();
  const inner = start + next.length;
  return [
    { start, end: inner, text: "" },
    start < end ? { start: inner, end, text } : { start: inner, end: inner, text: text + next },
  ];
}

function isAtEdgeOfLink({ commonAncestorContainer: run, startOffset, endOffset }: Range): boolean {
  return run instanceof Text && (!startOffset || endOffset === run.length) &&
    closest(run, (one) => one.localName === "a") !== undefined;
}

/** Where such a run is typed over, an editor may be left with a stray line break. */
function isAllBeforeObject({ commonAncestorContainer: run, startOffset, endOffset }: Range): boolean {
  return run instanceof Text && !startOffset && endOffset === run.length &&
    run.nextSibling instanceof HTMLElement && !run.nextSibling.isContentEditable;
}
