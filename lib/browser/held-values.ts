/**
 * What a tab's secret fields hold. A short or common secret is hidden in what the tab says meanwhile, and is ordinary
 * text before and after.
 */
export class HeldValues {
  /** Whatever is said keeps this set, which still gains the values that turn out to have been held at the time. */
  now = new Set<string>();
  /** Those that the main document did not say before, and so are hidden in its title and address. */
  unsaid: string[] = [];
  #byDocument = new Map<string, string[]>();

  /** A value that is about to be entered. */
  expect(value: string): void {
    this.now = new Set(this.now).add(value);
  }

  /** All that a document's fields hold. */
  note(document: string, values: string[]): void {
    if (String(values) === String(this.#byDocument.get(document) ?? [])) return;
    for (const value of values) this.now.add(value);
    this.#byDocument.set(document, values);
    this.now = new Set([...this.#byDocument.values()].flat());
  }
}
