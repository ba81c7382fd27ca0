// Finding the model's words among what OCR read.
import { escapePattern } from "../core/text.ts";
import { isAtSameSpot } from "../desktop/labels.ts";
import { sharedTriples, skeleton } from "../desktop/likeness.ts";
import { bestFits, Fit, fitter } from "../loop/match.ts";
import { inRows } from "../ocr/readings.ts";
import type { PhoneLabel } from "./labels.ts";

/** What the English model makes of letters that it lacks, besides the bare letter or é. */
const MISREAD = new Map(
  Object.entries({
    ü: "[il]{1,2}|[il]u|u[il]",
    û: "[il]{1,2}",
    ß: "b|ss",
    ç: "g",
    ô: "d",
    ö: "6",
    œ: "oe|ce",
  }),
);

/** The labels that fit best. Failing any, those that fit as OCR may have misread the text. */
export function labelsFitting(wanted: string, labels: PhoneLabel[]): PhoneLabel[] {
  const fits = bestFits(wanted, labels, ({ text }) => text);
  return fits.length ? fits : bestFits(withBars(wanted), labels, ({ text }) => corrected(text, wanted));
}

export function fitOf(wanted: string, { text }: PhoneLabel): Fit {
  return Math.max(
    fitter(wanted)(text),
    Math.min(Fit.Whole, fitter(withBars(wanted))(corrected(text, wanted))),
  );
}

/** Whole words, which may wrap onto the next line. */
export function isShown(wanted: string, labels: PhoneLabel[]): boolean {
  const all = labels.map(({ text }) => text).join(" ");
  return fitOf(wanted, { ...labels[0]!, text: all }) >= Fit.Words;
}

/** The text, with what may be a misreading of `wanted` spelled as that. */
export function corrected(text: string, wanted: string): string {
  const meant = withBars(wanted).normalize("NFC").trim();
  if (/^[ -~]*$/.test(meant)) return withBars(text);
  const pattern = [...meant].map((letter) => {
    const base = letter.normalize("NFD").replace(/(?<=[a-z])\p{M}+/giu, "");
    const forms = [letter, base].map(escapePattern).concat(MISREAD.get(letter.toLowerCase()) ?? []);
    return letter === " " ? "\\s*" : `(?:${forms.join("|")}${base !== letter ? "|é" : ""})`;
  }).join("");
  return withBars(text).replace(new RegExp(pattern, "iu"), () => meant);
}

/** I and l are one shape in the system font. */
export function withBars(text: string): string {
  return text.replace(/[I|]/g, "l");
}

/** Where a text stands: the label in which it starts, and the skeletons of what that has before and after it. */
export interface Place {
  label: PhoneLabel;
  lead: string;
  trail: string;
}

/** Each place below the status bar where the text stands whole. */
export function placesOf(text: string, all: PhoneLabel[]): Place[] {
  const wanted = skeleton(text);
  const rows = inRows(all.filter(({ inStatusBar }) => !inStatusBar))
    .map((row) => row.map((label) => ({ label, said: skeleton(label.text) })).filter(({ said }) => said));
  // A grid of equal labels has more ways through it than could ever be tried.
  const known = new Map<string, boolean>();
  /** Whether the text from `start` on follows that label, in its row or wrapped onto the next. */
  const goesOn = (start: number, row: number, column: number): boolean => {
    const key = `${start} ${row} ${column}`;
    if (!known.has(key)) {
      const next = [[row, column + 1], ...(rows[row + 1] ?? []).map((_, next) => [row + 1, next])];
      known.set(
        key,
        next.some(([row, column]) => {
          const said = rows[row!]![column!]?.said;
          return said !== undefined && (said.startsWith(wanted.slice(start)) ||
            wanted.startsWith(said, start) && goesOn(start + said.length, row!, column!));
        }),
      );
    }
    return known.get(key)!;
  };
  return rows.flatMap((labels, row) =>
    labels.flatMap(({ label, said }, column) =>
      Array(wanted ? said.length : 0).keys().filter((at) =>
        said.startsWith(wanted, at) ||
        wanted.startsWith(said.slice(at)) && goesOn(said.length - at, row, column)
      ).map((at) => ({ label, lead: said.slice(0, at), trail: said.slice(at + wanted.length) })).toArray()
    )
  );
}

/** The places at spots where the text shows more often than before. None if it only moved. */
export function newPlacesOf(text: string, before: PhoneLabel[], after: PhoneLabel[]): Place[] {
  const [earlier, now] = [placesOf(text, before), placesOf(text, after)];
  const countAt = (spot: PhoneLabel, places: Place[]) =>
    places.filter(({ label }) => isAtSameSpot(label, spot)).length;
  return now.length > earlier.length
    ? now.filter(({ label }) => countAt(label, now) > countAt(label, earlier))
    : [];
}

export function hasAppeared(text: string, before: PhoneLabel[], after: PhoneLabel[]): boolean {
  return newPlacesOf(text, before, after).length > 0;
}

/** Whether a label could give the text away: whole, in part, misread or autocorrected. */
export function resembles(label: PhoneLabel, text: string): boolean {
  const [said, typed] = [skeleton(label.text), skeleton(text)];
  if (!said || !typed) return false;
  if (said.includes(typed) || typed.includes(said)) return true;
  return sharedTriples(said, typed) >=
    Math.min(6, Math.max(1, (Math.min(said.length, typed.length) - 2) * 0.34));
}
