// What differs between two readings of an app, and whether an action explains it.
import { type Change, diffLines, isReordered, lineKey } from "../../loop/diff.ts";
import type { Origin } from "../../loop/evidence.ts";
import { originOfChange } from "../../loop/polling.ts";
import type { Node } from "./nodes.ts";
import type { NodeLine, Shown } from "./outline.ts";
import type { Snapshot } from "./snapshot.ts";

/** A reused row that now stands for something else is a new line, not a changed one. */
function placeOf({ nodes: [node], lead }: NodeLine): string {
  return `${node!.ax.ref} ${lead} ${node!.role === "row" ? node!.name : ""}`;
}

/** Leaves out windows that only one of the readings has. Those are events of their own. */
export function changesBetween(before: Snapshot, after: Snapshot): Change<NodeLine>[] {
  const [old, now] = comparableLines(before, after);
  return diffLines(old, now, placeOf);
}

export function wasReordered(before: Snapshot, after: Snapshot): boolean {
  const [old, now] = comparableLines(before, after);
  return isReordered(old, now) && !diffLines(old, now, placeOf).length;
}

function comparableLines(before: Snapshot, after: Snapshot): [NodeLine[], NodeLine[]] {
  const within = (own: Snapshot, other: Snapshot) => {
    const lines = own.lines.filter(({ nodes: [node], parts }) => {
      if (!parts.length) return false;
      const { ref, role, windowId } = node!.chain.at(-1)!.ax;
      return role !== "AXWindow" ||
        other.roots.some(({ ax }) => ax.ref === ref || (windowId && ax.windowId === windowId));
    });
    if (!own.look.cut && !other.look.cut) return lines;
    // Two cut readings end in different places, and what lies beyond the shorter one has not changed.
    const isOverlay = ({ nodes: [node] }: NodeLine) =>
      node!.chain.some((one) => one.role === "dialog" || one.isPopUpMenu);
    // Each web page has a budget, and so an end, of its own.
    const pageOf = (node: Node) => node.chain.findLast(({ ax }) => ax.role === "AXWebArea")?.ax.ref;
    const cuts = new Set([...own.nodes, ...other.nodes].filter(({ ax }) => ax.cut).map(pageOf));
    const partOf = ({ nodes: [node] }: NodeLine) => cuts.has(pageOf(node!)) ? pageOf(node!) : undefined;
    const ends = new Map<string | undefined, number>();
    for (const [position, line] of lines.entries()) {
      if (!isOverlay(line) && other.node(line.nodes[0]!.ax.ref)) ends.set(partOf(line), position);
    }
    return lines.filter((line, position) =>
      !cuts.has(partOf(line)) || position < (ends.get(partOf(line)) ?? -1) || isOverlay(line)
    );
  };
  return [within(before, after), within(after, before)];
}

export interface Circumstances {
  /** The element that was acted on. */
  target?: Node;
  /** Changes that were seen with no input. */
  unrest: Change<NodeLine>[];
  /** Whether the window was watched for long enough that any counter would be among those. */
  hasRested: boolean;
  /** States that the gesture alters whether or not it works. */
  incidental?: string[];
}

/** What caused a change. Undefined for a mere move of the focus, or another incidental state. */
export function originOf(
  { line, was }: Change<NodeLine>,
  { target, unrest, hasRested, incidental = [] }: Circumstances,
): Origin | "pending" | undefined {
  const isTarget = (node?: Node) => node !== undefined && node.ax.ref === target?.ax.ref;
  if (was && without(was, ["focused", ...incidental]) === without(line, ["focused", ...incidental])) {
    const hasTakenFocus = line.nodes.some((node) =>
      node.ax.focused && node.isTextInput && (!target || isTarget(node))
    );
    return hasTakenFocus && without(was, incidental) !== without(line, incidental) ? "input" : undefined;
  }
  const keyOf = (one: NodeLine | undefined, isWanted: (part: Shown) => boolean) =>
    lineKey({ parts: one?.parts.filter((part) => typeof part !== "string" && isWanted(part)) ?? [] });
  if (keyOf(line, ({ node }) => isTarget(node)) !== keyOf(was, ({ node }) => isTarget(node))) return "input";
  // In a feed each line is new, so the list itself is marked as changing without input.
  const listOf = ({ nodes: [node] }: NodeLine) => node!.parent?.ax.ref;
  return originOfChange({
    before: was && lineKey(was),
    after: lineKey(line),
    isRestless: unrest.some((other) =>
      placeOf(other.line) === placeOf(line) || (!was && !other.was && listOf(other.line) === listOf(line))
    ),
    isAtTarget: line.nodes.some(isTarget),
    // Counters and feeds change text, and rarely controls.
    hasRested: hasRested ||
      keyOf(line, ({ node }) => !!node?.isControl) !== keyOf(was, ({ node }) => !!node?.isControl),
  });
}

/**
 * A line as a change report tells it: neighbouring texts as one, and without the controls that stayed as they
 * were. `keepsIndex` says whether the model's index for one still works.
 */
export function asChange(
  { mark, line, was }: Change<NodeLine>,
  keepsIndex: (node: Node) => boolean,
): NodeLine {
  const keyOf = (part: Shown) => lineKey({ parts: [part] });
  const earlier = new Set(
    was?.parts.length === line.parts.length
      ? was.parts.flatMap((part) => typeof part === "string" ? [] : keyOf(part))
      : [],
  );
  const stayed = (part: Shown) =>
    part.node && part.role !== "row" && earlier.has(keyOf(part)) && keepsIndex(part.node);
  const parts: NodeLine["parts"] = [];
  for (const part of line.parts) {
    if (typeof part !== "string") {
      if (!stayed(part)) parts.push(part);
    } else if (typeof parts.at(-1) === "string") parts.push(`${parts.pop()} ${part}`);
    else if (part !== "|") parts.push(part);
  }
  return { mark, nodes: line.nodes, parts: parts.length ? parts : line.parts };
}

/** A field that only lost the focus, which is not worth a line. */
export function isBlur({ line, was }: Change<NodeLine>): boolean {
  return was !== undefined && without(was, ["focused"]) === lineKey(line);
}

function without(line: NodeLine, states: string[]): string {
  const parts = line.parts.map((part) =>
    typeof part === "string"
      ? part
      : { ...part, states: part.states?.filter((state) => !states.includes(state)) }
  );
  return lineKey({ ...line, parts });
}
