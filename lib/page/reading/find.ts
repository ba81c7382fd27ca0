import { Fit, fitter } from "../../loop/match.ts";
import { watcher } from "../acting/watcher.ts";
import { describe, identify } from "../dom/describe.ts";
import { isControl, roleOf } from "../dom/roles.ts";
import { asShown, isSecretField } from "../dom/secrets.ts";
import { closest, contains, hasPressListener, queryAll } from "../dom/tree.ts";
import { boxOf, type Look, lookOf } from "../dom/visibility.ts";
import { handleOf, publish } from "../identity/handles.ts";
import { stringsOf } from "../identity/texts.ts";
import { LOOSE_RANK, type PageLine } from "../protocol.ts";
import { excerpts } from "./excerpt.ts";
import { openModal } from "./screen.ts";
import { isShown, loosePattern, mentions, readableText, select } from "./search.ts";

export interface Query {
  text?: string;
  role?: string;
  selector?: string;
}

export interface Found {
  count: number;
  hasMore: boolean;
  lines: PageLine[];
  /** Handles of the visible frames, which their own agents must search. */
  frames: number[];
}

export interface Located {
  /** Higher is a better fit. It compares across frames. */
  rank: number;
  handles: number[];
  count: number;
  frames: number[];
}

const MOST_CANDIDATES = 8;

/** Visible elements that meet every part of the query, in page order. */
function* search({ text, role, selector }: Query): Generator<Element> {
  const known = new Map<Element, Look | undefined>();
  const pattern = text === undefined ? undefined : loosePattern(text);
  const wantedRole = role?.trim().toLowerCase();
  const isTextOnly = pattern && selector === undefined && role === undefined;
  for (const element of isTextOnly ? mentions(pattern) : select(selector ?? "*")) {
    if (wantedRole && !hasRole(element, wantedRole)) continue;
    if (!isShown(element, known)) continue;
    if (!pattern || labelsFor(element).some((label) => pattern.test(asShown(label)))) yield element;
  }
}

function hasRole(element: Element, wanted: string): boolean {
  const role = roleOf(element);
  return role === wanted || (wanted === "textbox" && role === "searchbox") ||
    (wanted === "image" && role === "img");
}

/** Everything that an element could be called by. Never a secret, or matching would give it away. */
function labelsFor(element: Element): string[] {
  if (!isControl(element) && roleOf(element) !== "img") {
    return [
      readableText(element),
      element.getAttribute("aria-label") ?? "",
      element.getAttribute("title") ?? "",
    ];
  }
  const { name = "", value = "" } = describe(element);
  const content = element instanceof HTMLSelectElement ? element.textContent! : readableText(element);
  return [
    name,
    element.getAttribute("placeholder") ?? "",
    ...(isSecretField(element) ? [] : [content, value]),
  ];
}

export function find(query: Query, limit: number): Found {
  const matches = withoutEchoes(search(query).take(limit * 2 + 1).toArray());
  const lines = excerpts(
    matches.slice(0, limit),
    query.text === undefined ? undefined : loosePattern(query.text),
  );
  return {
    count: Math.min(limit, matches.length),
    hasMore: matches.length > limit,
    lines: publish(lines),
    frames: visibleFrames(),
  };
}

/** A label or a host that matched only says again what its control does. */
function withoutEchoes(matches: Element[]): Element[] {
  const controls = new Set(matches.filter((element) => isControl(element)));
  return matches.filter((element) =>
    controls.has(element) ||
    !(controls.has(element.closest("label")?.control as Element) ||
      (element.shadowRoot && controls.values().some((control) => contains(element, control))))
  );
}

export function isPresent(query: Query): { isPresent: boolean; frames: number[] } {
  return { isPresent: !search(query).next().done, frames: visibleFrames() };
}

/** The elements that fit a target best. More than one is an ambiguity, which is the server's to report. */
export function locate({ text, selector, role }: Query): Located {
  let candidates = text === undefined ? bySelector(selector!) : search({ text }).take(2_000).toArray();
  if (role === "option") candidates = candidates.filter(isOption);
  const modal = candidates.length > 1 && openModal();
  const inModal = modal ? candidates.filter((element) => contains(modal, element)) : [];
  if (inModal.length) candidates = inModal;

  const fit = fitter(text ?? "");
  const ranks = candidates.map((element) => text === undefined ? 2 : rankOf(element, fit));
  const rank = ranks.reduce((a, b) => Math.max(a, b), 0);
  const best = rank ? candidates.filter((_, position) => ranks[position] === rank) : [];
  const handles = best.slice(0, MOST_CANDIDATES).map((element) => handleOf(element));
  return { rank, handles, count: best.length, frames: visibleFrames() };
}

/** One of a list's choices, or whatever has just appeared in the place of such a list. */
function isOption(element: Element): boolean {
  return closest(
    element,
    (ancestor) =>
      /^(option|listbox|menu|tree)$/.test(roleOf(ancestor)) ||
      watcher.marks.all.get(ancestor)?.kind === "added",
  ) !== undefined;
}

/** A hidden element is a candidate only when no other is: its failure then names the cause. */
function bySelector(selector: string): Element[] {
  const all = select(selector);
  const known = new Map<Element, Look | undefined>();
  const shown = all.values().filter((element) => isShown(element, known)).take(1_000).toArray();
  return shown.length ? shown : all.slice(0, 1_000);
}

/** A whole match beats a partial one; then a control beats plain text. */
function rankOf(element: Element, fit: (label: string) => Fit): number {
  const isActionable = isControl(element);
  const labels = isActionable && "value" in element
    ? [
      identify(element).name,
      element.getAttribute("placeholder") ?? "",
      element.localName === "button" ? readableText(element) : "",
    ]
    : labelsFor(element);
  const best = Math.max(...labels.map(fit));
  if (best < Fit.Words) return 0;
  // "Save" must not press "Do not save", unless it is a line of the control's own, such as a card's title.
  const isOwnLine = () =>
    element.childElementCount > 0 &&
    stringsOf(element).some((piece) => fit(piece) >= Fit.Whole && piece.includes(" "));
  if (
    best === Fit.Words && !isOwnLine() && (isActionable || closest(element, hasPressListener) === element)
  ) return LOOSE_RANK;
  return (best >= Fit.Whole ? 6 : best === Fit.Caption ? 4 : 2) + (isActionable ? 1 : 0);
}

function visibleFrames(): number[] {
  return queryAll("iframe,frame,embed,object").filter((frame) =>
    roleOf(frame) === "iframe" && isShown(frame) && boxOf(lookOf(frame)!).height > 8
  )
    .map((frame) => handleOf(frame));
}
