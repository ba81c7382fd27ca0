// Handles name what the model saw: an element together with the text around it at the time.
import type { Author, Match } from "../../loop/identity.ts";
import { type Entry, Registry } from "../../loop/registry.ts";
import type { Control, DomLine } from "../dom/describe.ts";
import { lineage } from "../dom/tree.ts";
import { type PageItem, type PageLine, Refusal } from "../protocol.ts";
import { Authors } from "./authors.ts";
import { type Anchor, PageSurface } from "./context.ts";
import { targetOf } from "./rows.ts";
import { lastRead } from "./texts.ts";

export const registry = new Registry<Element, Anchor>();
export const authors = new Authors(registry.tickers);
export const surface = new PageSurface(authors);

/** Thrown bare, so that the one place that answers the server can add the current candidates. */
export class Stale extends Refusal {
  constructor(readonly entry: Entry<Anchor> | undefined, why: string, readonly isUnsure = false) {
    super("element_no_longer_valid", `${why}. Use a current index.`);
  }
}

export function handleOf(element: Element): number {
  return registry.show(surface, element).id;
}

/** For a target that was given by its name alone. */
export function handleByName(element: Element): number {
  return registry.byName(registry.show(surface, element)).id;
}

let pointed: number | undefined;

/** Remembers what the model sent the pointer to, with its row as it reads now. */
export function notePointed(handle: number | undefined): void {
  pointed = handle === undefined ? undefined : handleOf(elementOf(handle));
}

/** What the model last sent the pointer to, if it still is the same thing. */
export function lastPointed(): Element | undefined {
  const entry = pointed === undefined ? undefined : registry.entry(pointed);
  return entry && registry.resolve(surface, entry).element;
}

/** The handle that the element was last shown with, whether or not it still holds. */
export function lastHandleOf(element: Element): number | undefined {
  return entryOf(element)?.id;
}

/** How the element compares with what it was last shown as. */
export function matchOf(element: Element): Match | undefined {
  const entry = entryOf(element);
  return entry && registry.match(surface, entry, element);
}

/** Whether the element was shown, and no element answers to its handle now. */
export function hasLostIndex(element: Element): boolean {
  const entry = entryOf(element);
  return entry !== undefined && !registry.resolve(surface, entry).element;
}

function entryOf(element: Element): Entry<Anchor> | undefined {
  const read = lastRead(element);
  return read && registry.entryAt(read.place);
}

/** Notes the rows of `others` that hold the target too. A form may be its button's row, though its fields have none. */
export function noteRowsAround(target: Element, others: Element[], author: Author): void {
  const around = new Set(lineage(target).map((block) => lastRead(block)?.place));
  for (const other of others) {
    const entry = entryOf(other);
    const place = entry?.context.row?.place;
    if (place && around.has(place) && !author.rows.has(place)) {
      registry.noteRow(surface, author, entry, other);
    }
  }
}

/** The element that the handle names, if it still is what the model saw. */
export function elementOf(handle: number): Element {
  const entry = registry.entry(handle);
  if (!entry) throw new Stale(entry, "the element is gone");
  const found = registry.resolve(surface, entry);
  if (found.element) return found.element;
  const why = !surface.elementAt(entry.anchor)
    ? "the element is gone, and no single element has taken its place"
    : entry.context.record.length
    ? "the element, or the record that it acts on, now says something else"
    : "the element or its row now says something else";
  throw new Stale(entry, why, found.isUnsure);
}

/** Gives each element a handle, so that the lines can leave the page. */
export function publish(lines: DomLine[], handleFor = currentHandle): PageLine[] {
  return lines.map(({ mark, lead, parts, replaces, block, isInBar }) => ({
    mark,
    lead,
    replaces,
    block,
    links: isInBar && !mark ? linksIn(parts) : undefined,
    parts: parts.map((part): string | PageItem => {
      if (typeof part === "string") return part;
      const { role, name, value, states, hint, isNew, takesSecret } = part;
      return {
        handle: handleFor(part),
        role,
        name: name || undefined,
        value,
        states,
        hint,
        isNew,
        takesSecret,
      };
    }),
  }));
}

function linksIn(parts: DomLine["parts"]): string[] | undefined {
  const controls = parts.flatMap((part) => typeof part === "string" ? [] : part.element ?? []);
  const isPlainLink = (element: Element) => element instanceof HTMLAnchorElement && targetOf(element);
  return controls.every(isPlainLink) ? controls.map((link) => (link as HTMLAnchorElement).href) : undefined;
}

function currentHandle({ element }: Control): number | undefined {
  return element?.isConnected ? handleOf(element) : undefined;
}
