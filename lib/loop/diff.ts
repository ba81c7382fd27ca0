import type { Item, Line } from "../core/content.ts";

export interface Change<L> {
  mark: "+" | "-" | "~";
  line: L;
  /** The earlier form of a `~` line. */
  was?: L;
}

/** All that a line says, without indexes. Equal lines have equal keys. */
export function lineKey({ lead = "", parts }: Line<Omit<Item, "index">>): string {
  let key = lead;
  for (const part of parts) {
    key += typeof part === "string"
      ? `\n${part}`
      : `\n${part.role}\t${part.name ?? ""}\t${part.value ?? ""}\t${part.states?.join(" ") ?? ""}`;
    // A select's hint is its options.
    if (typeof part !== "string" && part.hint && /^(list|combo)box$/.test(part.role)) key += `\t${part.hint}`;
  }
  return key;
}

/**
 * What differs between two readings: removed lines first, then the others in reading order. `placeOf` names
 * where a line lives (a node, an index), so that a line rewritten in place is one `~`, not a `-` and a `+`.
 */
export function diffLines<L extends Line<Omit<Item, "index">>>(
  before: L[],
  after: L[],
  placeOf: (line: L) => unknown,
): Change<L>[] {
  const earlier = Map.groupBy(before, lineKey);
  const keys = after.map(lineKey);
  const take = (position: number, fits: (line: L) => boolean) => {
    const equal = earlier.get(keys[position]!) ?? [];
    const found = equal.findIndex(fits);
    return found < 0 ? undefined : equal.splice(found, 1)[0];
  };
  // Of equal lines, those that stayed in place pair up first, so that the right one is reported gone.
  const unmoved = after.map((line, position) => take(position, (old) => placeOf(old) === placeOf(line)));
  const added = after.filter((_, position) => !unmoved[position] && !take(position, () => true));
  const unmatched = new Set([...earlier.values()].flat());
  const removed = before.filter((line) => unmatched.has(line));

  const vacated = Map.groupBy(removed, placeOf);
  const changes = added.map((line): Change<L> => {
    const was = placeOf(line) === undefined ? undefined : vacated.get(placeOf(line))?.shift();
    if (was) unmatched.delete(was);
    return was ? { mark: "~", line, was } : { mark: "+", line };
  });
  return [
    ...removed.filter((line) => unmatched.has(line)).map((line) => ({ mark: "-" as const, line })),
    ...changes,
  ];
}

/** Whether the same lines now stand in another order, as after sorting or dragging. */
export function isReordered(
  before: Line<Omit<Item, "index">>[],
  after: Line<Omit<Item, "index">>[],
): boolean {
  return before.length === after.length &&
    before.some((line, position) => lineKey(line) !== lineKey(after[position]!));
}
