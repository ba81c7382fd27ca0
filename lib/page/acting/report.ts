// Chooses what a reply says of the differences between two readings.
import { type Change, isReordered, lineKey } from "../../loop/diff.ts";
import { differsOnlyInNumbers } from "../../loop/words.ts";
import { sizeOf } from "../../view/render.ts";
import { describe, type DomLine } from "../dom/describe.ts";
import { isControl, takesText } from "../dom/roles.ts";
import { asShown, cutShown, isSecretField } from "../dom/secrets.ts";
import { closest, contains, focusedElement, hasPressListener, lineage } from "../dom/tree.ts";
import type { PageLine } from "../protocol.ts";
import { openOverlays } from "../reading/screen.ts";
import { readableText } from "../reading/search.ts";
import { isShown } from "../reading/targets.ts";
import { type Action, selectionNow, urlNow } from "./action.ts";
import type { Restyling } from "./appearance.ts";
import {
  type Baseline,
  controlsOf,
  hasScrolled,
  linesOf,
  offScreenChanges,
  placesOf,
  type Rereading,
} from "./baseline.ts";
import { changesBetween, publishChanges, renumbered } from "./changes.ts";
import type { Marks } from "./marks.ts";
import { selectedText } from "./observations.ts";
import { remark, summingUpInert, withCaption } from "./remarks.ts";

export interface Report {
  changes: PageLine[];
  /** So much changed that a new view says it better. */
  needsView: boolean;
}

const MOST_NEW_CHARS = 7_000;
/** In characters. */
const MANY_GONE = 600;
const MOST_RENUMBERED = 12;
const MOST_RESTYLED = 4;
const LONGEST_SELECTION = 200;

/** What changed with no action under way. What came is told before what went, since the model may be waiting for it. */
export function lateReport(before: Baseline, after: Rereading, marks: Marks, most: number): Report {
  const changes = newsBetween(before, after, marks);
  const [gone, others] = ["-", "+~"].map((wanted) => changes.filter(({ mark }) => wanted.includes(mark)));
  // A dialog that has opened matters most, and usually comes last in the page.
  const overlays = others!.length > most ? openOverlays() : [];
  const isInFront = ({ line }: Change<DomLine>) => overlays.some((overlay) => contains(overlay, line.place));
  const kept = others!.toSorted((a, b) => Number(isInFront(b)) - Number(isInFront(a))).slice(0, most);
  const lines = publishChanges([...gone!, ...kept]);
  if (others!.length > most) lines.push({ lead: "(and more: take a snapshot)", parts: [] });
  return { changes: lines, needsView: isSweeping(changes, before, after) || others!.length > most };
}

export function actionReport(
  action: Action,
  before: Baseline,
  after: Rereading,
  marks: Marks,
  restylings: Restyling[],
): Report {
  const { start } = action;
  const changes = newsBetween(before, after, marks, action.target);
  const isShuffled = isReordered(before.lines, after.lines) &&
    !changesBetween(before.lines, after.lines).length;
  const hasLeftScreen = before.skipped.size > 0 && hasScrolled(start.reading, innerHeight / 3);
  const signs = [urlNow() !== start.url, after.rebuilt.length > 0, sizeOfAll(changes, "-") > MANY_GONE];
  const isOtherPage = signs.filter(Boolean).length > 1;
  if (isSweeping(changes, before, after) || isShuffled || hasLeftScreen || isOtherPage) {
    return { changes: [], needsView: true };
  }

  // How a control came in is no news beside its line.
  const known = new Set(controlsOf(before.lines).map(({ element }) => element));
  const come = controlsOf(changes.map(({ line }) => line)).filter(({ element }) => !known.has(element));
  const untold = restylings.filter(({ element }) => !come.some((one) => contains(element, one.element)));
  changes.push(...focusNews(action, changes));
  const extras = [...fieldNews(action, after, changes), ...selectionNews(action), ...appearanceNews(untold)];
  return { changes: publishChanges([...changes, ...extras]), needsView: false };
}

function newsBetween(before: Baseline, after: Rereading, marks: Marks, target?: Element): Change<DomLine>[] {
  const isRestless = marks.restlessAmong(placesOf(before, after));
  let changes = summingUpInert(
    changesBetween(before.lines, after.lines).filter(({ line, was }) =>
      !(was && isRestless(line.place) && differsOnlyInNumbers(lineKey(was), lineKey(line)))
    ),
  );
  // The earlier lines may hold a part of what is now known as a secret.
  if (before.fragmentCount !== after.fragmentCount) {
    const gone = changes.some(({ mark }) => mark === "-") ? [remark("(some lines have gone)")] : [];
    changes = [
      ...changes.filter(({ mark }) => mark !== "-").map(({ mark, line }) => ({ mark, line })),
      ...gone,
    ];
  }
  if (!marks.all.size) return changes;
  const ended = renumbered(before.lines, after.lines, changes);
  const more = ended.length > MOST_RENUMBERED
    ? [remark("(more controls have new indexes: take a snapshot)")]
    : [];
  const rebuilt = linesOf(after.rebuilt, 1_500)?.map((line) => ({ ...line, mark: "~" as const }));
  const offScreen = [...offScreenChanges(before, marks), ...rebuilt ?? []];
  return [
    ...changes.map((change) => withCaption(change, after.lines, changes)),
    ...mostUseful(ended, target?.closest("form")),
    ...more,
    ...offScreen.map((line) => ({ mark: line.mark!, line })),
    ...after.rebuilt.length && !rebuilt?.length ? [remark("(content off screen)")] : [],
  ];
}

/** Of too many new indexes, those of the form being filled are needed next, and its last most of all. */
function mostUseful(ended: Change<DomLine>[], form?: Element | null): Change<DomLine>[] {
  const inForm = ended.filter(({ line }) => form && contains(form, line.place));
  const kept = new Set([...new Set([...inForm.reverse(), ...ended])].slice(0, MOST_RENUMBERED));
  return ended.filter((change) => kept.has(change));
}

function isSweeping(changes: Change<DomLine>[], before: Baseline, after: Rereading): boolean {
  return after.overflowed || sizeOfAll(changes, "-") > Math.max(MANY_GONE, before.size * 0.6) ||
    sizeOfAll(changes, "+~") > MOST_NEW_CHARS;
}

function sizeOfAll(changes: Change<DomLine>[], marks: string): number {
  return changes.reduce((sum, { mark, line }) => sum + (marks.includes(mark) ? sizeOf(line) : 0), 0);
}

function focusNews({ gesture, start, target }: Action, changes: Change<DomLine>[]): Change<DomLine>[] {
  const focused = focusedElement();
  const isNews = gesture === "keys" && focused && focused !== start.focus &&
    !(target && focused !== target && contains(focused, target)) &&
    !controlsOf(changes.map(({ line }) => line)).some(({ element }) => element === focused);
  return isNews ? [changeOf(focused, "focused")] : [];
}

/** A value changes without a mutation, so nothing else tells of a field off the screen. */
function fieldNews(
  { fields }: Action,
  { skipped }: Rereading,
  changes: Change<DomLine>[],
): Change<DomLine>[] {
  const told = new Set(controlsOf(changes.map(({ line }) => line)).map(({ element }) => element));
  return fields.values().filter((field) =>
    !told.has(field) && closest(field, (block) => skipped.has(block)) && isControl(field) && isShown(field)
  ).take(MOST_RENUMBERED).map((field) => changeOf(field)).toArray();
}

function changeOf(element: Element, ...more: string[]): Change<DomLine> {
  const control = describe(element);
  const states = [...new Set([...control.states ?? [], ...more])];
  return { mark: "~", line: { parts: [{ ...control, states }], place: element } };
}

/** Part of a secret would not be recognized as one, so a selection is quoted only from text that holds none. */
function selectionNews({ start }: Action): Change<DomLine>[] {
  const text = selectionNow() === start.selection ? "" : selectedText().replace(/\s+/g, " ");
  if (!text) return [];
  const focused = focusedElement();
  const field = focused && takesText(focused) && "value" in focused ? focused : undefined;
  const holder = getSelection()?.rangeCount
    ? lineage(getSelection()!.getRangeAt(0).commonAncestorContainer).next().value
    : undefined;
  const around = field
    ? String(field.value)
    : holder
    ? readableText(holder.parentElement ?? holder, 20_000)
    : "";
  const shown = asShown(around).replace(/\s+/g, " ");
  const isQuotable = !(focused && isSecretField(focused)) && shown.includes(text);
  const quoted = text.length > LONGEST_SELECTION
    ? `${text.slice(0, LONGEST_SELECTION).replace(/\S*$/, "")}…`
    : text;
  const line = isQuotable
    ? { lead: "selected: ", parts: [quoted] }
    : { lead: "(text is selected)", parts: [] };
  return [{ mark: "~", line: { ...line, place: document.documentElement } }];
}

function appearanceNews(restylings: Restyling[]): Change<DomLine>[] {
  const subjectOf = ({ element }: Restyling) =>
    lineage(element).take(4).find((one) =>
      isControl(one) || (hasPressListener(one) && one.childElementCount < 4)
    ) ?? element;
  return Map.groupBy(restylings, subjectOf).entries().take(MOST_RESTYLED).map(
    ([element, [first]]): Change<DomLine> => {
      const control = describe(element);
      const name = isControl(element)
        ? control.name
        : cutShown(readableText(element, 200), 80).replace(/(?<=.{60}) .*/, "…");
      const role = control.role === "text" && !name ? "shape" : control.role;
      const parts = [{
        ...control,
        role,
        name,
        states: [...control.states ?? [], `now differs: ${first!.how}`],
      }];
      return { mark: "~", line: { parts, place: element } };
    },
  ).toArray();
}
