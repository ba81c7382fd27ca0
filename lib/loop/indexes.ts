import { ToolError } from "../core/errors.ts";

/** Hands out element indexes. One counter serves all layers, so that no index is ever reused. */
export class IndexCounter {
  #last = 0;

  next(): number {
    return ++this.#last;
  }

  /** The failure for an index that its layer does not hold. */
  missing(index: number): ToolError {
    return index > this.#last
      ? new ToolError(
        "element_not_found",
        `no reply has shown element_index ${index}. Take one from a current view.`,
      )
      : new ToolError(
        "element_no_longer_valid",
        `element ${index} is from a page or window that is gone, or from another layer. Look again and use a current index.`,
      );
  }
}

/** The indexes of one document, window or screen, by the handles that its reader uses. Drop it with them. */
export class IndexTable<Handle> {
  #indexes = new Map<Handle, number>();
  #handles = new Map<number, Handle>();

  constructor(private readonly counter: IndexCounter) {}

  indexOf(handle: Handle): number {
    let index = this.#indexes.get(handle);
    if (index === undefined) {
      index = this.counter.next();
      this.#indexes.set(handle, index);
      this.#handles.set(index, handle);
    }
    return index;
  }

  /** Gives an element the index that its like had in an earlier table. Both indexes then lead to it. */
  rename(index: number, earlier: number): void {
    const handle = this.#handles.get(index);
    if (handle === undefined) return;
    this.#indexes.set(handle, earlier);
    this.#handles.set(earlier, handle);
  }

  /** The index that views now show for the same element. */
  latest(index: number): number {
    return this.#indexes.get(this.#handles.get(index)!) ?? index;
  }

  handleOf(index: number): Handle | undefined {
    return this.#handles.get(index);
  }
}
