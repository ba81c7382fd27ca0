import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import { ToolError } from "../../core/errors.ts";
import { type Call, defineTool, type Result, type Tool } from "../../core/tool.ts";
import { withLineFeeds } from "../../desktop/keyboard.ts";
import { judge } from "../../loop/evidence.ts";
import { bestFits, comparable, Fit } from "../../loop/match.ts";
import { Action, notOffered } from "../action.ts";
import { textIn } from "../fields.ts";
import type { FoundElement, Mac } from "../mac.ts";
import { usable } from "../reach.ts";
import { choiceRisk } from "../risks.ts";
import type { Node } from "../view/nodes.ts";
import type { Snapshot } from "../view/snapshot.ts";

const ON = ["true", "1", "on", "yes", "checked", "selected", "expanded"];
const OFF = ["false", "0", "off", "no", "unchecked", "collapsed"];
const MOST_STEPS = 200;
const ALREADY: Result = {
  outcome: judge({ isGoalMet: true, isRepeatable: true }),
  notes: ["it already had that value"],
};

export function setValueTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_set_value",
    description:
      "Set a field's text, a checkbox or row (true/false), a slider's number or a pop-up's choice, in the background.",
    schema: z.strictObject({ element_index: arg.index, value: arg.text }),
    effect: "input",
    idempotent: true,
    async run({ element_index, value }, call) {
      const target = await usable(mac, await mac.state(), element_index);
      const { node } = target;
      const setter = node.ax.role === "AXPopUpButton"
        ? choose
        : node.isToggle || node.ax.role === "AXDisclosureTriangle" || node.role === "row"
        ? toggle
        : typeof node.ax.value === "number" && !node.isTextInput
        ? setNumber
        : setText;
      return setter(mac, call, target, value);
    },
  });
}

/** Verified only by the element's own value, read back. */
function readBack(
  action: Action,
  { ax }: Node,
  holds: (now: Node) => boolean | Promise<boolean>,
): Promise<Result> {
  return action.report({
    retry: "safe",
    shows: (after) => after.node(ax.ref) !== undefined && holds(after.node(ax.ref)!),
  });
}

async function setText(
  mac: Mac,
  call: Call,
  { snapshot, node }: FoundElement,
  value: string,
): Promise<Result> {
  if (node.isSecure) mac.services.secrets.add(value);
  const action = new Action(mac, call, snapshot, node);
  // Apps report success for writes to what cannot be written.
  const { settable } = await mac.desktop.engine("inspect", { ref: node.ax.ref });
  if (!settable.includes("AXValue") || !await action.act(node.ax.ref, { set: "AXValue", to: value })) {
    throw notOffered("take a value");
  }
  const result = await readBack(
    action,
    node,
    async (now) => await textIn(mac, now) === withLineFeeds(value),
  );
  return node.isSecure ? { ...result, notes: ["a secure field cannot be read back"] } : result;
}

async function toggle(
  mac: Mac,
  call: Call,
  { snapshot, node }: FoundElement,
  value: string,
): Promise<Result> {
  const word = comparable(value);
  if (![...ON, ...OFF].includes(word)) {
    throw new ToolError("invalid_arguments", "value must be true or false for this element.");
  }
  const wanted = ON.includes(word);
  const isRow = node.role === "row";
  const folds = isRow && (word === "expanded" || word === "collapsed");
  const holds = ({ ax }: Node) =>
    isRow ? Boolean(folds ? ax.expanded : ax.selected) === wanted : Number(ax.value) === Number(wanted);
  if (holds(node)) return ALREADY;
  if (!wanted && (node.role === "radio" || node.role === "tab")) {
    throw new ToolError("not_actionable", "one of a group cannot be switched off. Choose another.");
  }
  if (!isRow && node.ax.value === undefined) throw notOffered("tell its state");

  const action = new Action(mac, call, snapshot, node);
  const step = isRow ? { set: folds ? "AXDisclosing" : "AXSelected", to: wanted } : { perform: ["AXPress"] };
  if (!await action.act(node.ax.ref, step)) throw notOffered("take a value");
  if (Number(node.ax.value) === 2) {
    // A mixed box may have to pass through the other state.
    const now = (await action.next())?.node(node.ax.ref);
    if (now && Number(now.ax.value) === Number(!wanted)) await action.act(node.ax.ref, step);
  }
  const result = await readBack(action, node, holds);
  // A press that has not shown yet would be undone by another.
  return result.outcome?.delivery === "delivered_unverified" && !isRow
    ? { ...result, outcome: judge({ isGoalMet: false }) }
    : result;
}

async function setNumber(
  mac: Mac,
  call: Call,
  { snapshot, node }: FoundElement,
  value: string,
): Promise<Result> {
  const wanted = value.trim() ? Number(value.trim().replace(/^(-?\d+),(\d\d?)$/, "$1.$2")) : NaN;
  const { ref, min = -Infinity, max = Infinity } = node.ax;
  if (!(Number.isFinite(wanted) && wanted >= min && wanted <= max)) {
    throw new ToolError(
      "invalid_arguments",
      `value must be a number${Number.isFinite(max - min) ? ` from ${min} to ${max}` : ""}.`,
    );
  }
  // Some apps keep the value as a 32-bit float.
  const gapOf = ({ value }: Node["ax"]) =>
    Math.abs(wanted - Number(value)) <= 1e-6 * Math.max(1, Math.abs(wanted)) ? 0 : wanted - Number(value);
  if (!gapOf(node.ax)) return ALREADY;

  const action = new Action(mac, call, snapshot, node);
  const { settable } = await mac.desktop.engine("inspect", { ref });
  if (!settable.includes("AXValue") || !await action.act(ref, { set: "AXValue", to: wanted })) {
    const step = { perform: [gapOf(node.ax) > 0 ? "AXIncrement" : "AXDecrement"] };
    for (let gap = gapOf(node.ax), steps = 0; gap && steps < MOST_STEPS; steps++) {
      if ((await mac.desktop.act(call, { ref, step })).status === "unsupported") {
        throw notOffered("take a value");
      }
      const left = gapOf((await mac.desktop.engine("read", { ref, depth: 0 })).node);
      // It has passed the value, or no longer moves.
      if (left === gap || left * gap < 0) break;
      gap = left;
    }
  }
  return readBack(action, node, ({ ax }) => !gapOf(ax));
}

async function choose(
  mac: Mac,
  call: Call,
  { snapshot, node }: FoundElement,
  value: string,
): Promise<Result> {
  if (comparable(String(node.ax.value ?? "")) === comparable(value)) return ALREADY;
  const action = new Action(mac, call, snapshot, node);
  if (!await action.act(node.ax.ref, { perform: ["AXPress", "AXShowMenu"] })) {
    throw notOffered("open its menu");
  }
  const menuIn = (after?: Snapshot) =>
    after?.node(node.ax.ref)?.children.find((child) => child.isPopUpMenu) ??
      after?.nodes.find((one) => one.isPopUpMenu && !snapshot.node(one.ax.ref));
  let menu: Node | undefined;
  for (let tries = 0; !menu && tries < 8; tries++) menu = menuIn(await action.next(100));
  if (!menu) {
    throw new ToolError("not_actionable", "the pop-up showed no menu. Look at it, and click the choice.");
  }

  const items = menu.all().filter((one) => one.role === "menuitem" && one.name && one.ax.enabled !== false);
  const matches = bestFits(value, items, (item) => item.name, Fit.Caption);
  const [item] = matches;
  if (!item || matches.length > 1 || await choiceRisk(mac, snapshot, item)) {
    await mac.desktop.act(call, { ref: menu.ax.ref, step: { perform: ["AXCancel"] } });
    call.delivery.reset();
    const extras = { details: (item ? matches : items).map(({ name }) => ({ parts: [name] })) };
    if (!item) {
      throw new ToolError("element_not_found", "the pop-up has no such choice. It has these.", extras);
    }
    if (matches.length > 1) {
      throw new ToolError("ambiguous_target", "several choices fit. Give one in full.", extras);
    }
    throw new ToolError("policy_denied", "that choice needs approval. Click it with force.", extras);
  }
  if (!await action.act(item.ax.ref, { perform: ["AXPress", "AXPick"] })) {
    throw notOffered("take that choice");
  }
  return readBack(action, node, ({ ax }) => comparable(String(ax.value ?? "")) === comparable(item.name));
}
