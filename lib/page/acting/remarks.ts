// What a change report says in its own words, in place of lines or beside them.
import { type Change, lineKey } from "../../loop/diff.ts";
import { hasLetters } from "../../loop/words.ts";
import type { DomLine } from "../dom/describe.ts";
import { contains, lineage } from "../dom/tree.ts";
import { controlsOf } from "./baseline.ts";

const MOST_INERT = 4;
const LONGEST_CAPTION = 60;

/** A modal dialog may make all the rest inert, which one line can say. */
export function summingUpInert(changes: Change<DomLine>[]): Change<DomLine>[] {
  const keyOf = (line: DomLine) =>
    lineKey({
      ...line,
      parts: line.parts.map((part) =>
        typeof part === "string"
          ? part
          : { ...part, states: part.states?.filter((state) => state !== "inert") }
      ),
    });
  const toggled = new Set(changes.filter(({ line, was }) => was && keyOf(was) === keyOf(line)));
  if (toggled.size <= MOST_INERT) return changes;
  const isInert = controlsOf([...toggled].map(({ line }) => line)).some(({ states }) =>
    states?.includes("inert")
  );
  const summary = remark(`(${toggled.size} lines of controls are ${isInert ? "now" : "no longer"} inert)`);
  return [summary, ...changes.filter((change) => !toggled.has(change))];
}

/** A bare number says nothing of what it counts, so the nearest name follows it. */
export function withCaption(
  change: Change<DomLine>,
  lines: DomLine[],
  changes: Change<DomLine>[],
): Change<DomLine> {
  const { line, was } = change;
  const [text] = line.parts;
  if (!was || line.parts.length > 1 || typeof text !== "string" || /\p{L}{3}/u.test(text)) return change;
  const position = lines.indexOf(line);
  const depthWith = ({ place }: DomLine) =>
    lineage(line.place).toArray().findIndex((one) => contains(one, place));
  const [neighbour] = [lines[position - 1], lines[position + 1]].filter((one) => one !== undefined)
    .sort((a, b) => depthWith(a) - depthWith(b));
  const name = neighbour?.parts.map((part) => typeof part === "string" ? part : part.name ?? "").find(
    hasLetters,
  );
  if (!name || name.length > LONGEST_CAPTION || changes.some((other) => other.line === neighbour)) {
    return change;
  }
  const captioned = (one: DomLine) => ({ ...one, parts: [...one.parts, { role: "beside", name }] });
  return { ...change, line: captioned(line), was: captioned(was) };
}

export function remark(lead: string): Change<DomLine> {
  return { mark: "~", line: { lead, parts: [], place: document.documentElement } };
}
