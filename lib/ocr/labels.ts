// From marks to labels: runs of letters on one line, parted where an interface would part them.
import { type Mark, possibleLetters, SMALLEST_LETTER } from "./marks.ts";
import { type Box, heightOf, overlapX, overlapY, quantile, shareInside, union, widthOf } from "./raster.ts";

export interface TextLine extends Box {
  marks: Mark[];
  light: boolean;
  baseline: number;
  /** From the baseline to the top of the tall letters. */
  size: number;
}

/** Gaps, in label sizes. A space is about 0.4, and Home Screen names come as close as 1. */
export const WORD_GAP = 0.3;
const LABEL_GAP = 0.88;
const MONOSPACED_LABEL_GAP = 1.7;

export function findLabels(marks: Mark[]): TextLine[] {
  const rows = chain(possibleLetters(marks)).filter((row) => row.length > 2 || couldBeText(labelOf(row)));
  // Small words beside a large icon must not be taken for its punctuation, which never has two strokes side by side.
  const inWords = new Set(
    rows.filter((row) => row.length > 1 && row.some((mark) => mark.crossings > 1.2)).flat(),
  );
  const byTop = marks.filter((mark) => !inWords.has(mark)).sort((a, b) => a.top - b.top);
  const letters = new Set(rows.flat());
  const lines = bridged(rows.map((row) => labelOf(withPunctuation(row, byTop))));
  const labels = lines.flatMap((line) =>
    split(line).filter((part) => part.marks.some((mark) => letters.has(mark)))
  );
  return withoutEchoes(labels.map(withoutCaret).flatMap(withoutEndIcons).filter(couldBeText));
}

/** Joins lines that claim the same punctuation, as both sides of "a = b" do. */
function bridged(lines: TextLine[]): TextLine[] {
  const joined: TextLine[] = [];
  const owners = new Map<Mark, number>();
  for (const line of lines) {
    let place = line.marks.map((mark) => owners.get(mark)).find((place) => {
      const other = joined[place ?? -1];
      return other && Math.abs(other.baseline - line.baseline) <= line.size * 0.15 &&
        Math.max(other.size, line.size) < Math.min(other.size, line.size) * 1.5;
    });
    if (place === undefined) place = joined.push(line) - 1;
    else {joined[place] = labelOf([...new Set([...joined[place]!.marks, ...line.marks])].sort((a, b) =>
        a.left - b.left
      ));}
    for (const mark of line.marks) owners.set(mark, place);
  }
  return joined;
}

/** Joins marks, given from left to right, that stand side by side like letters. */
function chain(marks: Mark[]): Mark[][] {
  const rows: Mark[][] = [];
  let open: Mark[][] = [];
  for (const mark of marks) {
    open = open.filter((row) => mark.left - row.at(-1)!.right < heightOf(row.at(-1)!) * 6);
    let best: Mark[] | undefined;
    let bestFit = 0;
    for (const row of open) {
      if (overlapY(row.at(-1)!, mark) < -heightOf(mark)) continue;
      const fit = Math.max(...row.slice(-3).map((last) => neighbourliness(last, mark)));
      if (fit > bestFit) [best, bestFit] = [row, fit];
    }
    if (best) best.push(mark);
    else {
      rows.push([mark]);
      open.push(rows.at(-1)!);
    }
  }
  return rows;
}

/** Above 0 when `next` could follow `last` in a line of text, and higher the better they line up. */
function neighbourliness(last: Mark, next: Mark): number {
  const tall = Math.max(heightOf(last), heightOf(next));
  const short = Math.min(heightOf(last), heightOf(next));
  if (last.light !== next.light || tall > short * 2.05 || overlapY(last, next) < short * 0.6) return 0;
  if (next.left - last.right > tall * 2.4 || !sameInk(last, next)) return 0;
  return overlapY(last, next) / tall;
}

/** Thin strokes of small text never reach the full colour, so they are given more room. */
export function sameInk(a: Mark, b: Mark): boolean {
  const contrast = Math.max(a.ground - a.ink, b.ground - b.ink);
  return Math.abs(a.ink - b.ink) <= contrast * (Math.min(a.stroke, b.stroke) < 2.5 ? 0.62 : 0.45);
}

/** Adds the dots, commas, dashes and accents that are too small to be chained. */
function withPunctuation(row: Mark[], byTop: Mark[]): Mark[] {
  const label = labelOf(row);
  const { size, baseline } = label;
  const band = { ...union(row), top: baseline - size * 1.35, bottom: baseline + size * 0.5 };
  const members = new Set(row);
  const ink = quantile(row.map((mark) => mark.ink), 0.5);
  const ground = quantile(row.map((mark) => mark.ground), 0.5);
  const near: Mark[] = [];
  for (let at = firstFrom(byTop, band.top); at < byTop.length && byTop[at]!.top < band.bottom; at++) {
    const mark = byTop[at]!;
    if (mark.light !== label.light || members.has(mark) || mark.bottom > band.bottom) continue;
    if (heightOf(mark) > size * 0.62 || widthOf(mark) > size * 1.6) continue;
    if (mark.fill > 0.7 && Math.min(widthOf(mark), heightOf(mark)) > size * 0.45) continue;
    // The tails of the line above, and the tops of the line below.
    const isUnderscore = widthOf(mark) > heightOf(mark) * 3;
    if (mark.top > baseline + size * 0.25 && !isUnderscore || mark.bottom < baseline - size * 1.15) continue;
    if (mark.ink < (ink + ground * 2) / 3 && mark.ground > (ink + ground) / 2) near.push(mark);
  }
  const reach = size * MONOSPACED_LABEL_GAP;
  for (const mark of near.sort((a, b) => a.left - b.left)) {
    if (mark.right > band.left && mark.left < band.right + reach) {
      members.add(mark);
      band.right = Math.max(band.right, mark.right);
    }
  }
  for (const mark of near.reverse()) {
    if (
      mark.right <= band.left &&
      mark.right > band.left - size * (widthOf(mark) > heightOf(mark) * 1.2 ? LABEL_GAP : WORD_GAP * 1.5)
    ) {
      members.add(mark);
      band.left = mark.left;
    }
  }
  return [...members].sort((a, b) => a.left - b.left);
}

function firstFrom(byTop: Mark[], top: number): number {
  let [low, high] = [0, byTop.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (byTop[middle]!.top < top) low = middle + 1;
    else high = middle;
  }
  return low;
}

function labelOf(marks: Mark[]): TextLine {
  const letters = lettersOf(marks);
  const baseline = quantile(letters.map((mark) => mark.bottom), 0.35);
  const size = Math.max(SMALLEST_LETTER, baseline - quantile(letters.map((mark) => mark.top), 0.12));
  return { ...union(marks), marks, light: marks[0]!.light, baseline, size };
}

export function lettersOf(marks: Mark[]): Mark[] {
  const tall = quantile(marks.map(heightOf), 0.85);
  return marks.filter((mark) => heightOf(mark) >= tall * 0.5);
}

/** The marks in groups, parted wherever a gap is wider than `gap` pixels. */
export function partedAt(marks: Mark[], gap: number): Mark[][] {
  const groups: Mark[][] = [];
  let right = -Infinity;
  for (const mark of marks) {
    if (mark.left - right > gap) groups.push([]);
    groups.at(-1)!.push(mark);
    right = Math.max(right, mark.right);
  }
  return groups;
}

function split(label: TextLine): TextLine[] {
  const groups = partedAt(label.marks, label.size * (isMonospaced(label) ? MONOSPACED_LABEL_GAP : LABEL_GAP));
  // Each part has its own size, by which it may part again.
  return groups.length > 1 ? groups.map(labelOf).flatMap(split) : [label];
}

function isMonospaced({ marks }: TextLine): boolean {
  const centres = partedAt(lettersOf(marks), -1).map(union).map((box) => (box.left + box.right) / 2);
  if (centres.length < 7) return false;
  const advances = centres.slice(1).map((centre, position) => centre - centres[position]!);
  const pitch = quantile(advances, 0.4);
  const onGrid = advances.filter((advance) => Math.abs(advance / pitch - Math.round(advance / pitch)) < 0.14);
  return onGrid.length >= advances.length * 0.88;
}

/** A symbol before or after the words, such as a row's icon, neither sits on their baseline nor fits their size. */
function withoutEndIcons(label: TextLine): TextLine[] {
  const words = partedAt(label.marks, label.size * WORD_GAP);
  if (words.length < 2) return [label];
  for (const [end, others] of [[words[0]!, words.slice(1)], [words.at(-1)!, words.slice(0, -1)]] as const) {
    const rest = labelOf(others.flat());
    if ((lettersOf(rest.marks).length > 1 || end[0]!.isChevron) && isIconBeside(end, rest)) {
      return [...withoutEndIcons(rest), labelOf(end)];
    }
  }
  return [label];
}

/** A text field's caret is a bar at one end that reaches from above the letters to below them. */
function withoutCaret(label: TextLine): TextLine {
  const { marks } = label;
  const isCaret = (mark: Mark) => {
    if (marks.length < 2 || mark.fill <= 0.8 || widthOf(mark) >= heightOf(mark) * 0.2) return false;
    // Measured without it, since in a short word it would set the baseline itself.
    const { baseline, size } = labelOf(marks.filter((other) => other !== mark));
    return mark.bottom > baseline + size * 0.1 && heightOf(mark) > size;
  };
  const kept = marks.filter((mark, place) => place > 0 && place < marks.length - 1 || !isCaret(mark));
  return kept.length && kept.length < marks.length ? labelOf(kept) : label;
}

function isIconBeside(marks: Mark[], words: TextLine): boolean {
  const box = union(marks);
  const [height, aspect] = [heightOf(box), widthOf(box) / heightOf(box)];
  if (marks.every((mark) => mark.isChevron)) return true;
  if (aspect > 1.8 || height < words.size * 0.7) return false;
  const slack = Math.max(1, words.size * 0.1);
  const offBaseline = Math.abs(box.bottom - words.baseline) > slack;
  const sticksOut = offBaseline && box.top < words.top - slack / 2;
  const isApart = -overlapX(box, words) > words.size * 0.52;
  if (partedAt(marks, 0).length > 1) return sticksOut && isApart && aspect < 1.3;

  const stroke = Math.max(quantile(words.marks.map((mark) => mark.stroke), 0.5) * 2.4, words.size / 2);
  const isSolid = marks.some((mark) => mark.stroke > stroke && mark.fill > 0.6);
  // Beside words without tall letters, a capital is itself half as tall again.
  return sticksOut || isSolid || height > words.size * (-overlapX(box, words) > words.size ? 1.25 : 1.6) ||
    offBaseline && isApart;
}

function couldBeText(label: TextLine): boolean {
  const letters = lettersOf(label.marks);
  if (heightOf(label) < SMALLEST_LETTER + 1 || heightOf(label) > label.size * 2.2) return false;
  if (letters.every((mark) => mark.isChevron)) return false;
  // Dots, bars, tiles and switches are solid. So is an "l", but never a whole label of them.
  const drawn = letters.filter((mark) => mark.fill < 0.8 && mark.stroke < heightOf(mark) * 0.62);
  const bars = letters.filter((mark) => widthOf(mark) < heightOf(mark) * 0.3);
  if (letters.length > 1) return drawn.length >= Math.max(1, (letters.length - bars.length) * 0.25);
  return drawn.length === 1 || widthOf(label) < heightOf(label) * 0.45;
}

/** Drops what lies within a longer label: the gaps between its letters, its accents, its second outline. */
function withoutEchoes(labels: TextLine[]): TextLine[] {
  const kept: TextLine[] = [];
  const weight = (label: TextLine) => lettersOf(label.marks).reduce((sum, mark) => sum + heightOf(mark), 0);
  const weighed = labels.map((label) => ({ label, weight: weight(label) })).sort((a, b) =>
    b.weight - a.weight
  );
  for (const { label } of weighed) {
    const isEcho = kept.some((other) =>
      overlapX(label, other) > 0 && shareInside(label, other) > 0.6 &&
      (label.light === other.light
        ? label.size * 3 > other.size
        : other.marks.length > 1 && label.size * 2 > other.size ||
          label.marks.every((mark) => mark.fill > 0.5))
    );
    if (!isEcho) kept.push(label);
  }
  return kept;
}

/** The share of a label's letters that stand on its baseline, one beside the other. 0 for a single mark. */
export function regularity({ marks, baseline, size }: TextLine): number {
  const letters = lettersOf(marks);
  const standing = letters.filter((mark) => Math.abs(mark.bottom - baseline) <= Math.max(1, size * 0.08));
  return letters.length > 1 ? partedAt(standing, -size * 0.2).length / letters.length : 0;
}
