// When a label is still the one that the model saw. The phone gives no handles, so words and places must tell.
import { isSame, movedLikeClock, rowContinues, soleMatch, withoutCounts } from "../loop/identity.ts";
import { isAtSameSpot, type Label } from "./labels.ts";
import { skeleton } from "./matching.ts";

/** The same words at the same spot, beside and below the same words. */
export function isUnchanged(seen: Label, now: Label): boolean {
  return staysPut(seen, now) && isSame(seen.print, now.print) && keepsTime(seen, now);
}

/** Whether the label stayed while its row changed in place, as a setting's name does when its value changes. */
export function continues(seen: Label, before: Label[], now: Label, after: Label[]): boolean {
  if (!staysPut(seen, now) || seen.print.section !== now.print.section || !keepsTime(seen, now)) return false;
  const among = (label: Label, all: Label[]) => ({
    row: label.print.row,
    siblings: all.filter((other) => other !== label && other.text === label.text).map(({ print }) =>
      print.row
    ),
  });
  return rowContinues(among(seen, before), among(now, after));
}

/** Whether each is the other's only match, wherever a scroll has taken it. */
export function hasScrolled(seen: Label, before: Label[], now: Label, after: Label[]): boolean {
  const printOf = ({ print }: Label) => print;
  return seen.text === now.text && keepsTime(seen, now) &&
    soleMatch(seen.print, after, printOf) === now && soleMatch(now.print, before, printOf) === seen;
}

/**
 * The headings over `seen` that others have replaced: Bob's page has its Delete where Ann's had. A heading that is
 * only covered or scrolled away proves nothing.
 */
export function replacedHeadings(seen: Label, now: Label): string[] {
  const said = (text: string) => skeleton(withoutCounts(text));
  return seen.headings.filter((old) =>
    now.headings.some((other) => isAtSameSpot(old, other)) &&
    !now.headings.some(({ text }) => said(text) === said(old.text) && movedLikeClock([old.text], [text]))
  ).map(({ text }) => text);
}

/** A title and the back button that it turns into can share their words and nearly their spot, but not their size. */
function staysPut(seen: Label, now: Label): boolean {
  return seen.text === now.text && isAtSameSpot(seen, now) &&
    Math.abs(seen.width - now.width) < seen.width * 0.15 + 0.005;
}

/** Times are left out of a fingerprint, but the slot at 14:30 is not the one at 10:00. */
function keepsTime({ print: seen }: Label, { print: now }: Label): boolean {
  return movedLikeClock(seen.row, now.row) && movedLikeClock([seen.section], [now.section]);
}
