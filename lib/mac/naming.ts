// Which words pick an element alone, for a flow. Each candidate goes through the search that a replay will use.
import type { Call } from "../core/tool.ts";
import { flowStep, isWholeName, type KeptTarget, nearChoices, type Recording } from "../loop/flow-step.ts";
import type { Mac } from "./mac.ts";
import { captionOf, indexOf, labelOf, nodesFitting, surroundingsOf, type Target } from "./targets.ts";
import type { Node } from "./view/nodes.ts";
import { MOST_NODES } from "./view/snapshot.ts";

/** `indexOf`, which also tells a recording what the element is called. */
export async function targetOf(
  mac: Mac,
  call: Call,
  given: Target,
  isField?: (node: Node) => boolean,
): Promise<number | undefined> {
  const index = await indexOf(mac, call, given, isField);
  const { recording } = flowStep.getStore() ?? {};
  // Text from OCR has no element, and is kept as a point.
  if (recording && index !== undefined && !mac.screenshots.label(index)) {
    recording.noteTarget(given, await wordsFor(mac, index, given, recording, isField).catch(() => undefined));
  }
  return index;
}

async function wordsFor(
  mac: Mac,
  index: number,
  given: Target,
  { takes }: Recording,
  isField?: (node: Node) => boolean,
): Promise<KeptTarget | undefined> {
  const state = await mac.state();
  const found = await mac.peek(index);
  // Words are sought in the app's front window only.
  const snapshot = await mac.read(state, found.snapshot.app, { scope: "window", maxNodes: MOST_NODES });
  const node = snapshot.node(found.node.ax.ref);
  if (!node || snapshot.look.cut) return undefined;

  // A row is clicked by its text.
  const meant = !isField && node.role === "row"
    ? node.all().find((one) => one.isText && one.name === node.name) ?? node
    : node;
  const name = isField ? labelOf(meant) : captionOf(meant);
  const words = given.text ?? given.label ?? name;
  if (!words) return undefined;
  const own = { ...isField ? { label: words } : { text: words }, isPartial: !isWholeName(words, [name]) };
  const around = surroundingsOf(snapshot, meant).flat();
  if (given.near !== undefined) {
    return { ...own, near: given.near, isNearWhole: isWholeName(given.near, around) };
  }

  const contexts = snapshot.contextsOf(meant);
  const row = contexts.of(meant, contexts.rowPositionOf(meant)).row?.texts ?? [];
  const texts = row.filter(({ kind }) => kind !== "caption" && kind !== "value").map(({ text }) => text);
  const kept = nearChoices(name, texts, around)
    .filter((near) => takes.near || near === undefined)
    .map((near) => ({ ...own, near }))
    .find((target) => {
      const { matches } = nodesFitting(snapshot, target, isField);
      return matches.length === 1 && matches[0] === meant;
    });
  return kept ? { ...kept, isNearWhole: true } : given.element_index === undefined ? own : undefined;
}
