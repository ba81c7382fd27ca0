// Handles name what the model saw: an element together with what it and its row said at the time.
import { type Fingerprint, movedLikeClock, rowKey, soleMatch } from "../../loop/identity.ts";
import { type Control, type DomLine, identify, type Identity } from "../dom/describe.ts";
import { untilMutation } from "../dom/mutations.ts";
import { holdsTicker } from "../dom/restless.ts";
import { queryAll } from "../dom/tree.ts";
import { type PageItem, type PageLine, Refusal } from "../protocol.ts";
import { fingerprintOf, rowTextOf, stillMatches } from "./fingerprint.ts";
import { ancestorAt, type Shape, shapeOf } from "./rows.ts";
import { dependsOnSubject, isSameSubject, type Subject, subjectNow } from "./subject.ts";

export interface Entry {
  handle: number;
  element: WeakRef<Element>;
  tag: string;
  shape: Shape;
  print: Fingerprint;
  /** For a control whose meaning is the page's. */
  subject?: Subject;
}

/** Thrown bare, so that the one place that answers the server can add the current candidates. */
export class Stale extends Refusal {
  constructor(readonly entry: Entry | undefined, why: string) {
    super("element_no_longer_valid", `${why}. Use a current index.`);
  }
}

const MOST_ENTRIES = 300_000;
const entries = new Map<number, Entry>();
const byElement = new WeakMap<Element, Entry>();
const byWording = new Map<string, Entry>();
let lastHandle = 0;

export function entryOf(element: Element): Entry | undefined {
  return byElement.get(element);
}

export function isCurrent(entry: Entry, element: Element, identity?: Identity): boolean {
  const { print: seen, shape, subject } = entry;
  if (subject && !isSameSubject(subject, subjectNow())) return false;
  const now = fingerprintOf(element, shape, identity);
  const isTicking = () => holdsTicker(ancestorAt(element, shape.row ?? shape.flat?.steps) ?? element);
  if (stillMatches(seen, now)) {
    return String(seen.row) === String(now.row) || movedLikeClock(seen.row, now.row) || isTicking();
  }
  // A number that runs on by itself beside a lone control is not what the control is for.
  const withoutDigits = (print: Fingerprint) => ({
    ...print,
    row: print.row.map((piece) => piece.replace(/\d+/g, "")),
  });
  return shape.leadOnly === true && stillMatches(withoutDigits(seen), withoutDigits(now)) && isTicking();
}

export function handleOf(element: Element, identity = identify(element)): number {
  const known = byElement.get(element);
  if (known && isCurrent(known, element, identity)) return known.handle;

  const shape = shapeOf(element);
  const print = fingerprintOf(element, shape, identity);
  const wording = `${print.role}\n${print.name}\n${print.section}\n${print.row.join("\n")}`;
  const earlier = byWording.get(wording);
  if (earlier && !earlier.element.deref()?.isConnected && rebuiltAs(earlier) === element) {
    return bind(earlier, element).handle;
  }

  const subject = (shape.row === undefined || shape.leadOnly) && dependsOnSubject(element)
    ? subjectNow()
    : undefined;
  const entry = {
    handle: ++lastHandle,
    element: new WeakRef(element),
    tag: element.localName,
    shape,
    print,
    subject,
  };
  entries.set(entry.handle, entry);
  byElement.set(element, entry);
  if (byWording.size > MOST_ENTRIES) byWording.clear();
  byWording.set(wording, entry);
  entries.delete(entry.handle - MOST_ENTRIES);
  return entry.handle;
}

export function bind(entry: Entry, element: Element): Entry {
  entry.element = new WeakRef(element);
  byElement.set(element, entry);
  return entry;
}

/** The element that the handle names, if it still is what the model saw. */
export function elementOf(handle: number): Element {
  const entry = entries.get(handle);
  if (!entry) throw new Stale(entry, "the element is gone");
  const element = entry.element.deref();
  if (element?.isConnected) {
    if (isCurrent(entry, element)) return element;
    throw new Stale(entry, "the element or its row now says something else");
  }
  const rebuilt = rebuiltAs(entry);
  if (!rebuilt) throw new Stale(entry, "the element is gone, and no single element has taken its place");
  // The rebuilt node may already have an index of its own, which stays the one that views show.
  if (byElement.has(rebuilt)) entry.element = new WeakRef(rebuilt);
  else bind(entry, rebuilt);
  return rebuilt;
}

function rebuiltAs(entry: Entry): Element | undefined {
  const match = soleMatch(entry.print, inSameRow(entry), (element) => fingerprintOf(element, entry.shape));
  return match && isCurrent(entry, match) ? match : undefined;
}

/** Visible elements of the entry's kind whose row says what the entry's did. */
export function inSameRow({ tag, shape, print }: Entry): Element[] {
  const all = byRowText(JSON.stringify([tag, shape])).get(rowKey(print.row)) ?? [];
  return all.filter((element) => element.checkVisibility());
}

const byRowText = untilMutation((kind: string) => {
  const [tag, shape] = JSON.parse(kind) as [string, Shape];
  return Map.groupBy(queryAll(CSS.escape(tag)), (element) => rowKey(rowTextOf(element, shape)));
});

/** Gives each element a handle, so that the lines can leave the page. */
export function publish(lines: DomLine[], handleFor = currentHandle): PageLine[] {
  return lines.map(({ mark, lead, parts, replaces, block }) => ({
    mark,
    lead,
    replaces,
    block,
    parts: parts.map((part): string | PageItem => {
      if (typeof part === "string") return part;
      const { role, name, value, states, hint, isNew } = part;
      return { handle: handleFor(part), role, name: name || undefined, value, states, hint, isNew };
    }),
  }));
}

function currentHandle({ element, identity }: Control): number | undefined {
  return element?.isConnected ? handleOf(element, identity) : undefined;
}
