import type { ActResult, AxNode, AxStep, EngineProtocol } from "../lib/desktop/native/engine-protocol.ts";
import * as ax from "./bridge.ts";
import { alone, look } from "./look.ts";
import { elementOf } from "./references.ts";
import { elementsOf, numberOf, tolerating, Walk } from "./tree.ts";

const WRITABLE = ["AXValue", "AXSelectedText", "AXSelectedTextRange", "AXFocused", "AXSelected"]
  .concat("AXDisclosing", "AXExpanded");
const LONGEST_TEXT = 1_000_000;
const MOST_ANCESTORS = 80;
const NOT_OFFERED = [ax.AX.attributeUnsupported, ax.AX.actionUnsupported, ax.AX.notImplemented];

type Handlers = {
  [Op in keyof EngineProtocol]: (args: EngineProtocol[Op]["args"]) => EngineProtocol[Op]["result"];
};

export const OPERATIONS: Handlers = {
  status: () => ({ trusted: ax.isTrusted(), windowIds: ax.hasWindowIds, actualPids: ax.hasActualPids }),
  look,

  read({ ref, ...limits }) {
    const walk = new Walk(limits);
    return { node: walk.root(elementOf(ref)), cut: walk.cut };
  },

  inspect({ ref }) {
    const element = elementOf(ref);
    return {
      characters: numberOf(ax.attributes(element, ["AXNumberOfCharacters"]).AXNumberOfCharacters),
      node: alone(element, LONGEST_TEXT),
      actions: ax.actionsOf(element),
      settable: WRITABLE.filter((name) => ax.isSettable(element, name)),
    };
  },

  actions: ({ refs }) => ({
    actions: refs.map((ref) => tolerating(() => ax.actionsOf(elementOf(ref))) ?? []),
  }),

  act({ ref, otherwise, step, look: request, pauseMs = 0 }) {
    let status = take(elementOf(ref), step);
    if (status === "unsupported" && otherwise) status = take(elementOf(otherwise), step);
    if (!request || status === "unsupported") return { status };
    ax.pause(pauseMs);
    try {
      return { status, after: look(request) };
    } catch {
      // What became of the step matters more than why the app cannot be read.
      return { status };
    }
  },

  hit(point) {
    const chain: AxNode[] = [];
    let element = ax.elementAt(point);
    while (element && chain.length < MOST_ANCESTORS) {
      const current = element;
      const node = tolerating(() => alone(current));
      if (!node) break;
      chain.push(node);
      [element] = elementsOf(tolerating(() => ax.attributes(current, ["AXParent"]).AXParent));
    }
    return { chain };
  },
};

function take(element: ax.Element, step: AxStep): ActResult["status"] {
  let status: number;
  if ("set" in step) {
    status = ax.set(element, step.set, step.to);
    if (NOT_OFFERED.includes(status) || status === ax.AX.illegalArgument) return "unsupported";
  } else {
    // Finder reports success for any action at all. Others report an error for one that they then carry out.
    const offered = ax.actionsOf(element);
    const action = step.perform.find((name) => offered.includes(name));
    if (!action) return "unsupported";
    status = ax.perform(element, action);
  }
  if (status === ax.AX.apiDisabled) throw ax.failureOf(status);
  return status === ax.AX.success ? "done" : status === ax.AX.cannotComplete ? "no_answer" : "failed";
}
