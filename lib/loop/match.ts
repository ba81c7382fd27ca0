import { escapePattern } from "../core/text.ts";
import { visibleText } from "../view/escape.ts";

/** Text as people retype it: any case, any spacing, straight quotes and three dots. */
export function comparable(text: string): string {
  return visibleText(text).normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, "-").replace(/\s+/g, " ").trim();
}

export const enum Fit {
  None,
  Fragment,
  Words,
  /** The whole label but for counts, symbols and remarks in brackets: "Inbox (3)", "Next »". */
  Caption,
  Whole,
  Exact,
}

/** Between two digits a point, comma or colon is inside one number. Empty cents add nothing to it. */
const WORD_START = String.raw`(?<![\p{L}\p{N}])(?!(?<=\d[.,:])\d)`;
const WORD_END = String.raw`(?![\p{L}\p{N}])(?!(?<=\d)(?![.,]00(?![.,]?\d))[.,:]\d)`;

/** Finds the text only where it cuts no word and no number. */
export function asWholeWords(text: string): RegExp {
  return new RegExp(WORD_START + escapePattern(text) + WORD_END, "u");
}

/** How well a label answers to the wanted text. */
export function fitter(wanted: string): (label: string) => Fit {
  const query = comparable(wanted);
  const words = asWholeWords(query);
  return (label) => {
    if (label.trim() === wanted.trim()) return Fit.Exact;
    const text = comparable(label);
    if (!query || !text.includes(query)) return Fit.None;
    if (text === query) return Fit.Whole;
    if (!words.test(text)) return Fit.Fragment;
    return /\p{L}/u.test(text.replace(words, "").replace(/\([^)]*\)/g, "")) ? Fit.Words : Fit.Caption;
  };
}

/**
 * The candidates that fit a target's text best. More than one is an ambiguity. A fragment of a word never
 * fits: "Invoice 1" must not act on "Invoice 12".
 */
export function bestFits<T>(
  wanted: string,
  candidates: T[],
  labelOf: (candidate: T) => string,
  least = Fit.Words,
): T[] {
  const fit = fitter(wanted);
  const fits = candidates.map((candidate) => fit(labelOf(candidate)));
  const best = fits.reduce((a, b) => Math.max(a, b), least);
  return candidates.filter((_, position) => fits[position] === best);
}

/**
 * The candidates that have `near` around them, as whole words. `surroundingsOf` gives a candidate's texts from the
 * inside out, such as its row's and then its section's, and the innermost level at which any has it decides.
 */
export function nearest<T>(
  near: string | undefined,
  candidates: T[],
  surroundingsOf: (candidate: T) => string[][],
): T[] {
  if (near === undefined) return candidates;
  const fit = fitter(near);
  // The words may run over several cells.
  const fitOf = (texts: string[]) => Math.max(...[...texts, texts.join(" ")].map(fit));
  const fits = candidates.map((candidate) => surroundingsOf(candidate).map(fitOf));
  const levels = fits.map((all) => all.findIndex((one) => one >= Fit.Words));
  const level = levels.reduce((a, b) => b < 0 ? a : Math.min(a, b), Infinity);
  const best = fits.reduce((most, all) => Math.max(most, all[level] ?? Fit.None), Fit.Words);
  return candidates.filter((_, position) => fits[position]![level] === best);
}
