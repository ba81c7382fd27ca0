// What a page does with its values: gives them out, shows them as part of a file, or knows its records by them.
import type { Usage } from "../../policy/hinted.ts";
import { isGenerated } from "../../policy/shapes.ts";
import { untilMutation } from "./mutations.ts";
import { queryAll } from "./tree.ts";
import { textOfBox } from "./value-layout.ts";

const EDITOR = "textarea:not([readonly]),[contenteditable]:not([contenteditable=false]),[role=code]";
const LISTING = "pre,code,textarea";
const WORD = /[\w+/~-][\w+/.~-]{4,}[\w+/~-](?:==?(?!\w))?/g;
const LONGEST_LABEL = 80;

/** It is told of texts as they are read, and searches them only when a value needs it. */
export class ValueUsage implements Usage {
  #readOnly = new Set<string>();
  #texts: string[] = [];
  #elements: Element[] = [];
  #holders?: Map<string, { holder: Element }[]>;

  noteText(text: string, holder: Element | null): void {
    if (!holder || text.length < 6) return;
    if ((holder as HTMLInputElement).readOnly || (holder as HTMLInputElement).disabled) {
      this.#readOnly.add(text.trim());
    }
    this.#texts.push(text);
    this.#elements.push(holder);
  }

  isReadOnly(value: string): boolean {
    return this.#readOnly.has(value);
  }

  isInSource(value: string): boolean {
    this.#holders ??= Map.groupBy(
      this.#texts.flatMap((text, at) =>
        [text.trim(), ...text.match(WORD) ?? []].filter((word) => text.length <= word.length + LONGEST_LABEL)
          .map((word) => ({ word, holder: this.#elements[at]! }))
      ),
      ({ word }) => word,
    );
    // A key in a box of its own is often repeated in a sample of code.
    return (this.#holders.get(value) ?? []).every(({ holder }) => showsSource(holder, value));
  }

  isLinked(value: string): boolean {
    return pathSegments().has(value);
  }
}

function showsSource(holder: Element, value: string): boolean {
  if (holder.localName === "input") return false;
  if (holder.closest(EDITOR)) return true;
  const listing = holder.closest(LISTING);
  if (listing) {
    return ((listing as HTMLTextAreaElement).value?.trim() ?? textOfBox(listing)) !== value ||
      isLineOfFile(listing);
  }
  // Editors and terminals draw their lines themselves.
  const { whiteSpace, fontFamily } = getComputedStyle(holder);
  return whiteSpace === "pre" && /mono/i.test(fontFamily);
}

/** Code hosts give each line a row. In a table of keys, the next row holds another key. */
function isLineOfFile(listing: Element): boolean {
  const cell = listing.closest("td");
  const row = cell?.parentElement;
  return [row?.previousElementSibling, row?.nextElementSibling].some((other) => {
    const line = other?.children[cell!.cellIndex]?.querySelector(LISTING)?.textContent;
    return line !== undefined && !isGenerated(line.trim());
  });
}

const pathSegments = untilMutation<void, Set<string>>(() =>
  new Set(queryAll("a[href]").flatMap((link) => link.getAttribute("href")!.split(/[?#]/, 1)[0]!.split("/")))
);
