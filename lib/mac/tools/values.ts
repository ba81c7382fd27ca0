import * as z from "zod";
import { arg, exactlyOne, nearNeeds } from "../../core/arguments.ts";
import { poll } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import { withLineFeeds } from "../../core/text.ts";
import { type Call, defineTool, type Result, type Tool } from "../../core/tool.ts";
import { judge } from "../../loop/evidence.ts";
import { bestFits, comparable, Fit } from "../../loop/match.ts";
import { Action, notOffered } from "../action.ts";
import { ignoresWrites } from "../fields.ts";
import { typeKeys } from "../keystrokes.ts";
import type { FoundElement, Mac } from "../mac.ts";
import { targetOf } from "../naming.ts";
import { usable } from "../reach.ts";
import { choiceRisk } from "../risks.ts";
import { secretEntry } from "../secrets.ts";
import { requireInApp } from "../targets.ts";
import type { Node } from "../view/nodes.ts";
import type { Snapshot } from "../view/snapshot.ts";
import { write } from "../writing.ts";
import { macArg } from "./arguments.ts";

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
      "Set a field's text, a checkbox or row (true/false), a slider's number or a pop-up's choice. In the background, but for text in web content.",
    schema: z.strictObject({
      element_index: arg.index.optional(),
      label: arg.phrase.optional(),
      near: arg.phrase.optional(),
      app: macArg.app.optional(),
      value: arg.text.optional(),
      secret: arg.secret.optional(),
    }),
    effect: "input",
    idempotent: true,
    check: (args) =>
      exactlyOne(args, "element_index", "label") ?? nearNeeds(args, args.label) ??
        exactlyOne(args, "value", "secret"),
    async run({ value: given = "", secret, ...named }, call) {
      const element_index = (await targetOf(mac, call, named, hasValue))!;
      const find = async () => {
        const state = await mac.state();
        const target = await usable(mac, state, element_index);
        await requireInApp(mac, state, target, named.app);
        return target;
      };
      const { target, entry } = secret
        ? await secretEntry(mac, call, secret, find)
        : { target: await find(), entry: { text: given } };
      const value = entry.text;
      const { node } = target;
      if (node.isSecure) mac.services.secrets.add(value);
      if (node.takesText && ignoresWrites(node)) {
        return typeKeys(mac, call, target.snapshot.app, element_index, {
          ...entry,
          text: withLineFeeds(value),
          replace: true,
        });
      }
      const setter = node.ax.role === "AXPopUpButton"
        ? choose
        : node.isToggle || node.role === "option" || node.ax.role === "AXDisclosureTriangle" ||
            node.role === "row"
        ? toggle
        : typeof node.ax.value === "number" && !node.isTextInput
        ? setNumber
        : setText;
      return setter(mac, call, target, value);
    },
  });
}

function hasValue(node: Node): boolean {
  return node.ax.editable || node.ax.role === "AXDisclosureTriangle" ||
    (node.isControl && !/^(button|link|menuitem|progressbar|meter)$/.test(node.role));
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

async function setText(mac: Mac, call: Call, target: FoundElement, value: string): Promise<Result> {
  const entry = { text: withLineFeeds(value), replace: true };
  // A date field cannot be set as text. Its parts are changed with keys.
  const result = !ignoresWrites(target.node) && target.node.ax.role !== "AXDateTimeArea" &&
    await write(mac, call, target, entry, true);
  if (!result) throw notOffered("take a value");
  return result;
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
  const isRow = node.role === "row" || node.role === "option";
  const folds = isRow && (word === "expanded" || word === "collapsed");
  const holds = ({ ax }: Node) =>
    isRow ? Boolean(folds ? ax.expanded : ax.selected) === wanted : Number(ax.value) === Number(wanted);
  if (holds(node)) return ALREADY;
  if (!wanted && (node.role === "radio" || node.role === "tab")) {
    throw new ToolError("not_actionable", "one of a group cannot be switched off. Choose another.");
  }
  if (!isRow && node.ax.value === undefined) throw notOffered("tell its state");

  const action = new Action(mac, call, snapshot, node);
  // A page selects or unfolds on a press, and only echoes a write.
  const isWritten = isRow && !ignoresWrites(node);
  if (isRow && !isWritten && (folds || !wanted)) throw notOffered("take that value");
  const step = isWritten
    ? { set: folds ? "AXDisclosing" : "AXSelected", to: wanted }
    : { perform: ["AXPress"] };
  if (!await action.act(node.ax.ref, step)) throw notOffered("take a value");
  if (Number(node.ax.value) === 2) {
    // A mixed box may have to pass through the other state.
    const now = (await action.next())?.node(node.ax.ref);
    if (now && Number(now.ax.value) === Number(!wanted)) await action.act(node.ax.ref, step);
  }
  const result = await readBack(action, node, holds);
  // A press that has not shown yet would be undone by another.
  return result.outcome?.delivery === "delivered_unverified" && !isWritten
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
  const isWritable = settable.includes("AXValue") && !ignoresWrites(node);
  if (!isWritable || !await action.act(ref, { set: "AXValue", to: wanted })) {
    const step = { perform: [gapOf(node.ax) > 0 ? "AXIncrement" : "AXDecrement"] };
    for (let gap = gapOf(node.ax), steps = 0; gap && steps < MOST_STEPS; steps++) {
      if ((await mac.desktop.act(call, { ref, step })).status === "unsupported") {
        throw notOffered("take a value");
      }
      // A page answers from a copy of its tree, which follows a moment later.
      const left = await poll(async () => {
        const now = gapOf((await mac.desktop.engine("read", { ref, depth: 0 })).node);
        return now === gap ? undefined : now;
      }, { timeoutMs: 500, everyMs: 20, signal: call.signal }) ?? gap;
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
      after?.nodes.find((one) => (one.isPopUpMenu || one.isListBox) && !snapshot.node(one.ax.ref));
  let menu: Node | undefined;
  for (let tries = 0; !menu && tries < 8; tries++) menu = menuIn(await action.next(100));
  if (!menu) {
    throw new ToolError("not_actionable", "the pop-up showed no menu. Look at it, and click the choice.");
  }

  const items = menu.all().filter((one) =>
    /^(menuitem|option)$/.test(one.role) && one.name && one.ax.enabled !== false
  );
  const matches = bestFits(value, items, (item) => item.name, Fit.Caption);
  const [item] = matches;
  if (!item || matches.length > 1 || await choiceRisk(mac, snapshot, item)) {
    const { status } = await mac.desktop.act(call, { ref: menu.ax.ref, step: { perform: ["AXCancel"] } });
    // A page's own list cannot be cancelled, and stays open.
    if (status === "unsupported") call.delivery.confirm();
    else call.delivery.reset();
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
  return readBack(
    action,
    node,
    ({ ax }) => comparable(String(ax.value || ax.title || "")) === comparable(item.name),
  );
}
