// Finding the model's words among what OCR read.
import { inRows } from "../ocr/readings.ts";
import { bestFits, comparable, Fit, fitter } from "../view/match.ts";
import { isAtSameSpot, type Label } from "./labels.ts";

/** The labels that fit best. Failing any, those that fit once I and l, one shape in the system font, are one. */
export function labelsFitting(wanted: string, labels: Label[]): Label[] {
  const fits = bestFits(wanted, labels, ({ text }) => text);
  return fits.length ? fits : bestFits(withBars(wanted), labels, ({ text }) => withBars(text));
}

export function fitOf(wanted: string, { text }: Label): Fit {
  return Math.max(fitter(wanted)(text), Math.min(Fit.Whole, fitter(withBars(wanted))(withBars(text))));
}

/** Whole words, which may wrap onto the next line. */
export function isShown(wanted: string, labels: Label[]): boolean {
  const all = labels.map(({ text }) => text).join(" ");
  return fitOf(wanted, { ...labels[0]!, text: all }) >= Fit.Words;
}

function withBars(text: string): string {
  return text.replace(/[I|]/g, "l");
}

/** Text without what OCR cannot be relied on for: case, spaces, accents, emoji and look-alikes. */
export function skeleton(text: string): string {
  return comparable(text).normalize("NFD").replace(
    /[\s\p{M}\p{Cf}\p{Extended_Pictographic}\p{Emoji_Modifier}\p{RI}]/gu,
    "",
  )
    .replace(/[i1|]/g, "l").replaceAll("0", "o");
}

/** For each place below the status bar where the text stands whole, the label in which it starts. */
export function placesOf(text: string, all: Label[]): Label[] {
  const wanted = skeleton(text);
  const rows = inRows(all.filter(({ inStatusBar }) => !inStatusBar))
    .map((row) => row.map((label) => ({ label, said: skeleton(label.text) })).filter(({ said }) => said));
  /** Whether `rest` follows that label, in its row or wrapped onto the next. */
  const goesOn = (rest: string, row: number, column: number): boolean =>
    [[row, column + 1], ...(rows[row + 1] ?? []).map((_, next) => [row + 1, next])].some(([row, column]) => {
      const said = rows[row!]![column!]?.said;
      return said !== undefined &&
        (said.startsWith(rest) || rest.startsWith(said) && goesOn(rest.slice(said.length), row!, column!));
    });
  return rows.flatMap((labels, row) =>
    labels.flatMap(({ label, said }, column) =>
      Array(wanted ? said.length : 0).keys().filter((at) =>
        said.startsWith(wanted, at) ||
        wanted.startsWith(said.slice(at)) && goesOn(wanted.slice(said.length - at), row, column)
      ).map(() => label).toArray()
    )
  );
}

/** Whether the text shows more often than before, and at a spot where it did not. */
export function hasAppeared(text: string, before: Label[], after: Label[]): boolean {
  const [earlier, now] = [placesOf(text, before), placesOf(text, after)];
  const countAt = (spot: Label, places: Label[]) =>
    places.filter((place) => isAtSameSpot(place, spot)).length;
  return now.length > earlier.length && now.some((spot) => countAt(spot, now) > countAt(spot, earlier));
}

/** Whether a label could give the text away: whole, in part, misread or autocorrected. */
export function resembles(label: Label, text: string): boolean {
  const [said, typed] = [skeleton(label.text), skeleton(text)];
  if (!said || !typed) return false;
  if (said.includes(typed) || typed.includes(said)) return true;
  const triples = Array.from({ length: said.length - 2 }, (_, at) => said.slice(at, at + 3));
  const shared = triples.filter((triple) => typed.includes(triple)).length;
  return shared >= Math.min(6, Math.max(1, (Math.min(said.length, typed.length) - 2) * 0.34));
}
