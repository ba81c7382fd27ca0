// Clicking and dragging.
import * as z from "zod";
import { arg, exactlyOne, nearNeeds } from "../../core/arguments.ts";
import { sleep } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import { type Call, defineTool, type Result, type Tool } from "../../core/tool.ts";
import type { Risk } from "../../desktop/approver.ts";
import { awaitIdlePerson } from "../../desktop/guards.ts";
import { clickSteps, dragSteps, sendInput } from "../../desktop/input.ts";
import type { DesktopState } from "../../desktop/native/helper-protocol.ts";
import { lineKey } from "../../loop/diff.ts";
import { isVerified, judge } from "../../loop/evidence.ts";
import { flowStep } from "../../loop/flow-step.ts";
import { Action, notOffered } from "../action.ts";
import { aimAt, aimAtPoint, type ClickTarget, conditionsFor, reveal } from "../aim.ts";
import { ignoresWrites } from "../fields.ts";
import { aimedInFront, prepareWith } from "../focus.ts";
import type { FoundElement, Mac } from "../mac.ts";
import { targetOf } from "../naming.ts";
import { usable } from "../reach.ts";
import { approved, choiceRisk } from "../risks.ts";
import { requireInApp } from "../targets.ts";
import type { Node } from "../view/nodes.ts";
import { Snapshot } from "../view/snapshot.ts";
import { macArg } from "./arguments.ts";

const clickSchema = z.strictObject({
  element_index: arg.index.optional(),
  text: arg.phrase.optional(),
  near: arg.phrase.optional(),
  x: macArg.coordinate.optional(),
  y: macArg.coordinate.optional(),
  app: macArg.app.optional(),
  button: arg.button.optional(),
  count: arg.count.optional(),
  mechanism: macArg.mechanism.optional(),
  force: z.boolean().optional(),
});
type Click = z.output<typeof clickSchema>;

export function pointerTools(mac: Mac): Tool[] {
  const click = defineTool({
    name: "mac_click",
    description:
      "Click an element, by index or by text (near: words of its row), in the background where it allows. Or click x,y of the latest screenshot " +
      "(screen points before any), if app's window is on top there.",
    schema: clickSchema,
    effect: "input",
    check: (args) =>
      exactlyOne(args, "element_index", "text", "x,y") ?? nearNeeds(args, args.text) ??
        (args.x !== undefined && args.mechanism === "semantic"
          ? "a point can only be clicked physically"
          : undefined),
    async run(args, call) {
      const index = await targetOf(mac, call, args);
      return index === undefined || mac.screenshots.label(index)
        ? clickPoint(mac, call, args)
        : clickElement(mac, call, index, args);
    },
  });

  const drag = defineTool({
    name: "mac_drag",
    description: "Drag one element onto another, each by index or text. Both must be in sight.",
    schema: z.strictObject({
      from_index: arg.index.optional(),
      from_text: arg.phrase.optional(),
      to_index: arg.index.optional(),
      to_text: arg.phrase.optional(),
      app: macArg.app.optional(),
      hold_ms: z.int().min(0).max(5_000).optional(),
    }),
    effect: "input",
    check: (args) => exactlyOne(args, "from_index", "from_text") ?? exactlyOne(args, "to_index", "to_text"),
    async run({ app, hold_ms = 150, ...args }, call) {
      const source = { element_index: args.from_index, text: args.from_text, app };
      const goal = { element_index: args.to_index, text: args.to_text, app };
      const [fromIndex, toIndex] = [await targetOf(mac, call, source), await targetOf(mac, call, goal)];
      const aim = async (state: DesktopState) => {
        const [from, to] = [await usable(mac, state, fromIndex!), await usable(mac, state, toIndex!)];
        // Letting go over a menu item chooses it.
        if ([from, to].some(({ node }) => node.closest("AXMenu", "AXMenuBar"))) {
          throw new ToolError(
            "not_actionable",
            "menus cannot be dragged. Use mac_click or mac_menu_command.",
          );
        }
        return { ...from, to, spot: await aimAt(mac, state, from), drop: await aimAt(mac, state, to, true) };
      };
      const first = await aim(await awaitIdlePerson(mac.desktop, call));
      const { to, spot, drop, ...from } = await aimedInFront(mac, call, first, aim);
      // A step has one app, in which both ends would be sought.
      if (from.snapshot.app.pid !== to.snapshot.app.pid) {
        flowStep.getStore()?.recording?.noteTarget(goal, undefined);
      }
      const ends = [spot, drop] as const;
      await sendInput(
        mac.desktop,
        call,
        dragSteps(...ends, { holdMs: hold_ms, restMs: 150 }),
        conditionsFor(...ends),
      );
      const incidental = ["selected"];
      const atDrop = await new Action(mac, call, to.snapshot, to.node).report({ incidental });
      if (from.snapshot.roots[0]?.ax.ref === to.snapshot.roots[0]?.ax.ref) return atDrop;
      const atSource = await new Action(mac, call, from.snapshot, from.node).report({ incidental });
      const told = [atSource.events, atSource.changes, atSource.view?.lines, atDrop.events].flatMap((lines) =>
        lines ?? []
      );
      return {
        ...atDrop,
        events: told,
        outcome: judge({ isGoalMet: [atDrop, atSource].some((one) => isVerified(one.outcome)) }),
      };
    },
  });

  return [click, drag];
}

/** What does a click's job through accessibility: an element, its step, and the row to try after it. */
function semanticStep(
  node: Node,
  { button = "left", count = 1 }: Click,
): Parameters<Action["act"]> | undefined {
  const { ref } = node.ax;
  const row = node.isControl ? undefined : node.closest("AXRow")?.ax.ref;
  const otherwise = row === ref ? undefined : row;
  if (button === "right" && count === 1) return [ref, { perform: ["AXShowMenu"] }, otherwise];
  if (button !== "left" || count > 2) return undefined;
  if (count === 2) return [ref, { perform: ["AXOpen"] }, otherwise];
  // AXConfirm would submit a field.
  if (node.takesText && !node.isText) {
    // Catalyst accepts a request for the focus, and ignores it.
    return ignoresWrites(node) && !node.closest("AXWebArea")
      ? undefined
      : [ref, { set: "AXFocused", to: true }];
  }
  if (row && !node.closest("AXWebArea")) return [row, { set: "AXSelected", to: true }];
  return [ref, { perform: node.isControl ? ["AXPress", "AXConfirm", "AXPick"] : ["AXPress"] }];
}

/** Taking the focus selects all of a one-line field, which the next text would replace. A click leaves a caret. */
async function unselect(mac: Mac, call: Call, { ax, isSecure }: Node): Promise<void> {
  const location = ax.length ?? String(ax.value ?? "").length;
  if (ax.focused || isSecure || ax.role === "AXTextArea" || !location) return;
  await prepareWith(mac, call, ax.ref, { set: "AXSelectedTextRange", to: { location, length: 0 } });
}

async function clickElement(mac: Mac, call: Call, index: number, args: Click): Promise<Result> {
  const { mechanism = "auto" } = args;
  const prepare = async (state: DesktopState) => {
    const target = await usable(mac, state, index);
    await requireInApp(mac, state, target, args.app);
    return { ...target, risk: await choiceRisk(mac, target.snapshot, target.node) };
  };
  const target = await approved(mac, call, args.force, async () => prepare(await mac.state()));
  const watched = async ({ snapshot }: FoundElement) =>
    snapshot.look.ofWindow
      ? await Snapshot.of(mac.desktop, snapshot.app, { scope: "window" }, snapshot.look.ofWindow)
      : snapshot;

  if (mechanism !== "physical") {
    const action = new Action(mac, call, await watched(target), target.node);
    const step = semanticStep(target.node, args);
    if (step && await action.act(...step)) {
      if ("set" in step[1] && step[1].set === "AXFocused") await unselect(mac, call, target.node);
      const result = await action.report();
      // Many views offer AXShowMenu and have nothing behind it.
      const isMenuMissing = args.button === "right" && !isVerified(result.outcome);
      return isMenuMissing
        ? { ...result, notes: ["no menu opened. Mechanism physical may open one"] }
        : result;
    }
    if (mechanism === "semantic") throw notOffered("offer that click");
  }
  await reveal(mac, call, target.node);
  const aim = async (state: DesktopState) => {
    const found = await prepare(state);
    return { ...found, spot: await aimAt(mac, state, found) };
  };
  const now = await aimedInFront(mac, call, await aim(await awaitIdlePerson(mac.desktop, call)), aim);
  requireNoNewRisk(target, now);
  return clickPhysically(mac, call, args, { ...now, snapshot: await watched(now) });
}

/** The target, or the clipboard that it pastes, can change during the wait for the person and for the app. */
function requireNoNewRisk(before: { risk?: Risk }, now: { risk?: Risk }): void {
  if (now.risk && now.risk.action !== before.risk?.action) {
    throw new ToolError("not_approved", "the click became one that needs the person's approval. Look again.");
  }
}

async function clickPoint(mac: Mac, call: Call, args: Click): Promise<Result> {
  const label = args.element_index === undefined ? undefined : mac.screenshots.label(args.element_index);
  if (args.mechanism === "semantic") {
    throw new ToolError("not_actionable", "text from OCR can only be clicked physically.");
  }
  const aim = async (state: DesktopState) => {
    const { point, windowId } = label
      ? { point: await mac.screenshots.confirm(args.element_index!), windowId: label.windowId }
      : await mac.screenshots.toScreen({ x: args.x!, y: args.y! });
    const pid = args.app !== undefined || windowId === undefined
      ? (await mac.app(state, args.app)).pid
      : undefined;
    return aimAtPoint(mac, state, point, args.force && !label ? undefined : { pid, windowId });
  };
  const first = await approved(
    mac,
    call,
    args.force,
    async () => aim(await awaitIdlePerson(mac.desktop, call)),
  );
  const shot = await aimedInFront(mac, call, first, aim);
  requireNoNewRisk(first, shot);
  const { recording } = flowStep.getStore() ?? {};
  recording?.noteTarget(args, { x: Math.round(shot.spot.x), y: Math.round(shot.spot.y) });
  recording?.noteApp(mac.lastApp!.name);
  const result = await clickPhysically(mac, call, args, shot);
  return label
    ? { ...result, changes: [...result.changes ?? [], ...await mac.screenshots.changesAround(label)] }
    : result;
}

async function clickPhysically(
  mac: Mac,
  call: Call,
  { button, count }: Click,
  { spot, snapshot, node }: ClickTarget,
): Promise<Result> {
  await sendInput(mac.desktop, call, clickSteps(spot, button, count), conditionsFor(spot));
  if (!snapshot) {
    await sleep(300, call.signal);
    return { outcome: judge({ isGoalMet: false }) };
  }
  // Anything else could have happened to the app meanwhile, so only the element's own change is proof.
  const stateOf = (one: Node) =>
    lineKey({ parts: [one, one.closest("AXRow") ?? one].map((each) => each.item()) });
  return new Action(mac, call, snapshot, node).report({
    async shows(after, explains) {
      const now = node && after.node(node.ax.ref);
      return explains && now !== undefined && stateOf(now) !== stateOf(node!) &&
        (await mac.desktop.helper("windowAt", spot)).window?.id === spot.windowId;
    },
  });
}
