// The texts around a control, and how they differ between two moments.

/** A surface's own key for where a text stands: a node, an element or a spot on the screen. */
export type Place = number | string;

export interface Text {
  text: string;
  place: Place;
  /** `caption`: a control's own words. `value`: a field's. `status`: a region that is declared to announce results. */
  kind?: "heading" | "caption" | "value" | "status" | "address";
}

export interface Replacement {
  old: Text[];
  now: Text[];
}

export interface TextDiff {
  replaced: Replacement[];
  added: Text[];
  removed: Text[];
}

export function wordingOf(texts: Text[]): string {
  return texts.map(({ text }) => text).join("\n");
}

export function readAlike(a: Text[], b: Text[]): boolean {
  return a === b || (a.length === b.length && a.every(({ text }, position) => text === b[position]!.text));
}

/** Texts pair up by place, then by wording. What went and what came between the same neighbours was replaced. */
export function diffTexts(before: Text[], after: Text[]): TextDiff {
  const diff: TextDiff = { replaced: [], added: [], removed: [] };
  if (readAlike(before, after)) return diff;
  const positions = new Map(after.map(({ place }, position) => [place, position]));
  let [oldStart, newStart] = [0, 0];
  for (const [oldEnd, text] of before.entries()) {
    const newEnd = positions.get(text.place);
    if (newEnd === undefined || newEnd < newStart) continue;
    diffByWording(before.slice(oldStart, oldEnd), after.slice(newStart, newEnd), diff);
    if (text.text !== after[newEnd]!.text) diff.replaced.push({ old: [text], now: [after[newEnd]!] });
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  }
  diffByWording(before.slice(oldStart), after.slice(newStart), diff);

  // A text that has moved now stands beside other words, as when payer and payee change places.
  const gone = new Set(diff.removed.map(({ text }) => text));
  if (!diff.added.some(({ text }) => gone.has(text))) return diff;
  return { replaced: [...diff.replaced, { old: diff.removed, now: diff.added }], added: [], removed: [] };
}

function diffByWording(before: Text[], after: Text[], diff: TextDiff): void {
  let [oldStart, newStart] = [0, 0];
  const closeGap = (oldEnd: number, newEnd: number) => {
    const [old, now] = [before.slice(oldStart, oldEnd), after.slice(newStart, newEnd)];
    if (old.length === now.length) {
      diff.replaced.push(...old.map((text, position) => ({ old: [text], now: [now[position]!] })));
    } else if (old.length && now.length) diff.replaced.push({ old, now });
    else {
      diff.removed.push(...old);
      diff.added.push(...now);
    }
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  };
  const wordings = after.map(({ text }) => text);
  for (const [position, { text }] of before.entries()) {
    const match = wordings.indexOf(text, newStart);
    if (match >= 0) closeGap(position, match);
  }
  closeGap(before.length, after.length);
}
