import * as z from "zod";
import { arg } from "../../core/arguments.ts";
import { poll } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import { type Call, defineTool, type Result, type Tool } from "../../core/tool.ts";
import { awaitIdlePerson, requireFrontmost } from "../../desktop/guards.ts";
import { clickSteps, sendInput } from "../../desktop/input.ts";
import { Keyboard, strokeSteps, textPieces, withLineFeeds } from "../../desktop/keyboard.ts";
import { comparable } from "../../loop/match.ts";
import { Action, type Goal, notOffered } from "../action.ts";
import { aimAt, conditionsFor, reveal } from "../aim.ts";
import { gained, textIn } from "../fields.ts";
import type { FoundElement, Mac } from "../mac.ts";
import { requireNoMenu } from "../menus.ts";
import { keyTarget, requireReachable, requireUsable, usable } from "../reach.ts";
import type { Node } from "../view/nodes.ts";
import type { Snapshot } from "../view/snapshot.ts";
import { macArg } from "./arguments.ts";

/** More keystrokes than this would not fit in a call. */
const MOST_PIECES = 600;
/** Between batches, the stop file, cancellation and the person get their say. */
const BATCH_PIECES = 25;

/** Control characters and AppKit's function keys. As keystrokes they would act, past the guards of `mac_key`. */
const KEY_CHARACTERS = /[^\P{Cc}\t\n]|[\uf700-\uf747]/u;
/** A reading holds only the start of a long text. */
const TELLING_START = 200;

const schema = z.strictObject({
  text: arg.text,
  element_index: arg.index.optional(),
  app: macArg.app.optional(),
  replace: z.boolean().optional(),
  mechanism: macArg.mechanism.optional(),
});
type Typing = z.output<typeof schema>;

export function typeTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_type",
    description: "Insert text into a field, or at the app's focus; in the background where it allows. " +
      "physical sends keystrokes. In a one-line field, \\n presses Enter.",
    schema,
    effect: "input",
    check: ({ text, replace }) =>
      text || replace ? undefined : "text is empty; to clear a field, add replace",
    async run(given, call) {
      const args = { ...given, text: withLineFeeds(given.text) };
      const { text, mechanism = "auto" } = args;
      const { snapshot, node } = await fieldFor(mac, args);
      if (node?.isSecure) {
        for (const part of [text, ...text.split(/[\t\n]/)]) mac.services.secrets.add(part);
      }
      const needsKeys = /[\t\n]/.test(text) && node?.ax.role !== "AXTextArea";
      const inserted = node?.isTextInput && mechanism !== "physical" && !needsKeys &&
        await insert(mac, call, { snapshot, node }, args);
      if (inserted) return inserted;
      if (mechanism === "semantic") throw notOffered("take that text");
      return typeKeys(mac, call, snapshot, args);
    },
  });
}

async function fieldFor(
  mac: Mac,
  { element_index, app }: Typing,
): Promise<{ snapshot: Snapshot; node?: Node }> {
  const state = await mac.state();
  if (element_index === undefined) {
    const snapshot = await mac.see(mac.lastApp = await mac.keyApp(state, app));
    const node = snapshot.focus;
    // A field outside the window may be a menu's.
    if (node?.isTextInput && !snapshot.node(node.ax.ref)) await requireNoMenu(mac, snapshot);
    await (node?.isTextInput
      ? requireUsable(mac, state, { snapshot, node })
      : requireReachable(mac, state, snapshot, node));
    return { snapshot, node };
  }
  const target = await usable(mac, state, element_index);
  if (app !== undefined && (await mac.app(state, app)).pid !== target.snapshot.app.pid) {
    throw new ToolError("focus_lost", "that element belongs to another app, so nothing was typed.");
  }
  // The click that gives it the focus would press it, or the button that it lies in.
  const control = target.node.chain.find((one) => one.isControl);
  if (control && !isField(control)) {
    throw new ToolError("not_actionable", "that element takes no text. Use mac_set_value or mac_click.");
  }
  return target;
}

function isField(node: Node): boolean {
  return node.isTextInput || /field$/.test(node.role);
}

/** All the text of a reading, with that of `field` as given. */
function allText({ nodes }: Snapshot, field?: Node, whole = ""): string {
  const others = nodes.filter(({ ax }) => ax.ref !== field?.ax.ref);
  return comparable([whole, ...others.flatMap(({ ax }) => [ax.title, ax.description, ax.value])].join(" "));
}

/** Judges by the text that shows. A secure field shows none, so it is never verified. */
async function goalOf(
  mac: Mac,
  snapshot: Snapshot,
  field: Node | undefined,
  { text, replace }: Typing,
): Promise<Goal> {
  const before = await textIn(mac, field);
  const pressesKeys = /[\t\n]/.test(text);
  return {
    retry: replace && !pressesKeys ? "safe" : "unsafe",
    async shows(after, explains) {
      const now = await textIn(
        mac,
        field && (after.node(field.ax.ref) ?? [after.focus].find((one) => one?.ax.ref === field.ax.ref)),
      );
      if (now !== undefined && (replace ? now === text : gained(text, before, now))) {
        return true;
      }
      if (!pressesKeys || !explains || field?.isSecure) return false;
      // Return or Tab may have sent the text on. That they did something proves nothing of the rest.
      const [was, is] = [replace ? "" : allText(snapshot, field, before), allText(after, field, now)];
      return text.split(/[\t\n]/).map((part) => comparable(part).slice(0, TELLING_START))
        .every((part) => !part || gained(part, was, is));
    },
  };
}

/** Undefined when the field offers no way, and then nothing was written. */
async function insert(
  mac: Mac,
  call: Call,
  { snapshot, node }: FoundElement,
  args: Typing,
): Promise<Result | undefined> {
  const { ref, focused } = node.ax;
  const { settable, node: whole } = await mac.desktop.engine("inspect", { ref });
  const goal = await goalOf(mac, snapshot, node, args);
  const action = new Action(mac, call, snapshot, node);
  if (args.replace) {
    if (!settable.includes("AXValue") || !await action.act(ref, { set: "AXValue", to: args.text })) {
      return undefined;
    }
  } else {
    if (!settable.includes("AXSelectedText")) return undefined;
    if (!focused) {
      // Taking the focus selects all of a field, and the text would replace that.
      if (node.isSecure || !settable.includes("AXSelectedTextRange")) return undefined;
      call.delivery.check();
      await mac.desktop.engine("act", { ref, step: { set: "AXFocused", to: true } });
      if (!await moveCaretToEnd(mac, call, whole)) return undefined;
    }
    if (!await action.act(ref, { set: "AXSelectedText", to: args.text })) return undefined;
  }
  const result = await action.report(goal);
  const isIgnored = result.outcome?.delivery === "delivered_unverified" && !node.isSecure;
  return isIgnored
    ? { ...result, notes: ["the field does not show that text. If it is unchanged, use mechanism physical"] }
    : result;
}

async function moveCaretToEnd(mac: Mac, call: Call, { ref, value, length }: Node["ax"]): Promise<boolean> {
  call.delivery.check();
  const to = { location: length ?? String(value ?? "").length, length: 0 };
  return (await mac.desktop.engine("act", { ref, step: { set: "AXSelectedTextRange", to } })).status ===
    "done";
}

async function typeKeys(mac: Mac, call: Call, { app }: Snapshot, args: Typing): Promise<Result> {
  const { desktop } = mac;
  const pieces = textPieces(args.text);
  if (pieces.length > MOST_PIECES) {
    throw new ToolError("invalid_arguments", "text is too long for keystrokes. Use mac_paste.");
  }
  if (KEY_CHARACTERS.test(args.text)) {
    throw new ToolError("invalid_arguments", "text holds a control character. Press such keys with mac_key.");
  }
  const snapshot = args.element_index === undefined
    ? await keyTarget(mac, await awaitIdlePerson(desktop, call), `pid:${app.pid}`)
    : await focusOn(mac, call, args.element_index);
  const field = snapshot.focus;
  await requireNoMenu(mac, snapshot);
  if (field?.isSecure) mac.services.secrets.add(args.text);
  const goal = await goalOf(mac, snapshot, field, args);
  if (args.replace) {
    // In a list, these two keys would select every item and delete them.
    if (!field?.isTextInput) {
      throw new ToolError("not_actionable", "replace needs the focus to be in a text field.");
    }
    const keyboard = await Keyboard.current(desktop);
    if (!args.text) pieces.push(strokeSteps(keyboard.stroke({ modifiers: [], key: "Backspace" })));
    pieces.unshift(strokeSteps(keyboard.stroke({ modifiers: ["Meta"], key: "a" })));
  }
  for (let done = 0; done < pieces.length; done += BATCH_PIECES) {
    if (done) await requireFrontmost(desktop, await awaitIdlePerson(desktop, call), app);
    await sendInput(desktop, call, pieces.slice(done, done + BATCH_PIECES).flat(), { frontmostPid: app.pid });
  }
  return new Action(mac, call, snapshot, field).report(goal);
}

/** Clicks the element unless it has the keys already. They go out only if it has them afterwards. */
async function focusOn(mac: Mac, call: Call, index: number): Promise<Snapshot> {
  const { desktop } = mac;
  await reveal(mac, call, (await usable(mac, await mac.state(), index)).node);
  let state = await awaitIdlePerson(desktop, call);
  const target = await usable(mac, state, index);
  const { snapshot: { app }, node } = target;
  const hasFocus = ({ focus }: Snapshot) => focus?.chain.some(({ ax }) => ax.ref === node.ax.ref);
  const needsClick = state.frontmostPid !== app.pid || !hasFocus(target.snapshot);
  if (needsClick) {
    const spot = await aimAt(mac, state, target);
    await sendInput(desktop, call, clickSteps(spot), conditionsFor(spot));
  }
  try {
    await poll(async () => {
      state = await mac.state();
      return state.frontmostPid === app.pid && (!needsClick || hasFocus(await mac.see(app))) || undefined;
    }, { timeoutMs: 600, everyMs: 50, signal: call.signal });
    const snapshot = await keyTarget(mac, state, `pid:${app.pid}`);
    // Some apps never say what has the focus.
    if (snapshot.focus && !hasFocus(snapshot)) {
      throw new ToolError("focus_lost", "the element did not take the focus, so nothing was typed.");
    }
    // The click left the caret wherever it fell.
    if (needsClick && node.isTextInput && !node.isSecure) await moveCaretToEnd(mac, call, node.ax);
    return snapshot;
  } catch (error) {
    // A click in a field only moves the focus, and is safe to repeat. Elsewhere it may have done anything.
    if (isField(node)) call.delivery.reset();
    throw error;
  }
}
