// Finding the element that a call names by its words. It is given an index, and the call goes on by that.
import { poll } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import type { DesktopState } from "../desktop/native/helper-protocol.ts";
import { requireWholeName, requireWholeNear } from "../loop/flow-step.ts";
import { bestFits, Fit, fitter, nearest } from "../loop/match.ts";
import type { FoundElement, Mac } from "./mac.ts";
import { linesAround } from "./view/elements.ts";
import type { Node } from "./view/nodes.ts";
import { shown } from "./view/outline.ts";
import { MOST_NODES, type Snapshot } from "./view/snapshot.ts";

export interface Target {
  element_index?: number;
  /** What the element says. */
  text?: string;
  /** The name of a field. */
  label?: string;
  near?: string;
  app?: string;
}

/** In a batch, the step before may still be bringing the element. */
const ARRIVAL = { timeoutMs: 1_500, everyMs: 250 };
const MOST_SHOWN = 12;

/** Undefined for a call that names no element. `isField` says what a `label` may name. */
export async function indexOf(
  mac: Mac,
  call: Call,
  { element_index, text, label, near, app: query }: Target,
  isField?: (node: Node) => boolean,
): Promise<number | undefined> {
  const words = text ?? label;
  if (words === undefined) return element_index;
  const state = await mac.state();
  const app = await mac.keyApp(state, query);

  let snapshot!: Snapshot;
  let named: Node[] = [];
  const matches = await poll(async () => {
    snapshot = await mac.read(state, app, { scope: "window", maxNodes: MOST_NODES });
    const found = nodesFitting(snapshot, { text, label, near }, isField);
    named = found.named;
    return found.matches.length ? found.matches : undefined;
  }, { ...ARRIVAL, signal: call.signal });

  const linesOf = (nodes: Node[]) =>
    mac.elements.publish(snapshot, linesAround(snapshot, nodes.slice(0, MOST_SHOWN)));
  if (!matches) {
    throw named.length
      ? new ToolError("element_not_found", "none of the elements with that name is near that text.", {
        details: linesOf(named),
      })
      : new ToolError(
        "element_not_found",
        "nothing in sight in the app's front window has that name. Try mac_find.",
      );
  }
  if (matches.length > 1 || snapshot.look.cut) {
    const why = matches.length > 1
      ? `${matches.length} elements fit. Add near, or use`
      : "the window is too large to rule out another. Use";
    throw new ToolError("ambiguous_target", `${why} an element_index.`, { details: linesOf(matches) });
  }
  requireWholeName(words, [(text === undefined ? labelOf : captionOf)(matches[0]!)]);
  requireWholeNear(near, () => surroundingsOf(snapshot, matches[0]!).flat());
  const [line] = mac.elements.publish(snapshot, [{ parts: [shown(matches[0]!)], nodes: matches }]);
  return line!.parts.find((part) => typeof part !== "string")!.index;
}

/** The elements that fit best, and all that have the name, near or not. */
export function nodesFitting(
  snapshot: Snapshot,
  { text, label, near }: Target,
  isField: (node: Node) => boolean = () => false,
): { matches: Node[]; named: Node[] } {
  const words = text ?? label!;
  const nameOf = text === undefined ? labelOf : captionOf;
  const fit = fitter(words);
  const candidates = text === undefined ? snapshot.nodes.filter(isField) : clickablesIn(snapshot);
  const named = inFront(snapshot, candidates.filter((node) => fit(nameOf(node)) >= Fit.Words));
  const best = bestFits(words, nearest(near, named, (node) => surroundingsOf(snapshot, node)), nameOf);
  // A heading or a message may repeat a button's caption.
  const controls = best.filter((node) => node.isControl);
  return { matches: controls.length ? controls : best, named };
}

export async function requireInApp(
  mac: Mac,
  state: DesktopState,
  { snapshot }: FoundElement,
  query?: string,
): Promise<void> {
  if (query !== undefined && (await mac.app(state, query)).pid !== snapshot.app.pid) {
    throw new ToolError("invalid_arguments", "that element belongs to another app.");
  }
}

/** A text inside a control, or one that labels a control, stands for that control. */
function clickablesIn({ nodes }: Snapshot): Node[] {
  const labels = new Set(nodes.map(({ label }) => label));
  return nodes.filter((node) =>
    node.isControl || node.takesText ||
    (!labels.has(node) && !node.parent?.chain.some((one) => one.isControl || one.isText) &&
      (node.isText || !node.children.length))
  );
}

export function captionOf(node: Node): string {
  return node.name || (node.clue ?? "");
}

/** A field that its app has not tied to a label goes by the text before it. */
export function labelOf(node: Node): string {
  const before = node.parent?.children[node.parent.children.indexOf(node) - 1];
  return node.ownName || (before?.isText ? before.name : captionOf(node));
}

/** An open menu or dialog is what a click would reach, so its elements go before those behind it. */
function inFront({ nodes }: Snapshot, candidates: Node[]): Node[] {
  const top =
    nodes.findLast((node) => node.isPopUpMenu && !node.closest("AXWebArea") && node.ax.frame?.width) ??
      nodes.findLast((node) => node.isDialog);
  const within = candidates.filter((node) => node.chain.includes(top!));
  return within.length ? within : candidates;
}

/** Its row or card, as identity reads that, then its section. */
export function surroundingsOf(snapshot: Snapshot, node: Node): string[][] {
  const contexts = snapshot.contextsOf(node);
  const position = contexts.rowPositionOf(node);
  // An element with no namesake shows no pattern of cards. The smallest block with other text stands in.
  const block = () => node.chain.slice(1).find((one) => one.texts().some((text) => text !== node.name));
  const row = contexts.of(node, position).row?.texts.map(({ text }) => text) ??
    (block()?.all().some((one) => one.role === "row" || one.role === "window") ? [] : block()?.texts() ?? []);
  const heading = snapshot.nodes.slice(0, snapshot.nodes.indexOf(node)).findLast(({ role }) =>
    role === "heading"
  );
  const groups = node.chain.slice(1).filter(({ role }) => role !== "row").map(({ ownName }) => ownName);
  return [row, [heading?.name ?? ""], groups];
}
