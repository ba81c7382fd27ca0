import * as z from "zod";
import { arg, atMostOne, exactlyOne, nearNeeds } from "../../core/arguments.ts";
import { ToolError } from "../../core/errors.ts";
import { withLineFeeds } from "../../core/text.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { notOffered } from "../action.ts";
import { ignoresWrites } from "../fields.ts";
import { isField } from "../focus.ts";
import { typeKeys } from "../keystrokes.ts";
import type { Mac } from "../mac.ts";
import { requireNoMenu } from "../menus.ts";
import { targetOf } from "../naming.ts";
import { requireReachable, requireUsable, usable } from "../reach.ts";
import { secretEntry } from "../secrets.ts";
import type { Node } from "../view/nodes.ts";
import type { Snapshot } from "../view/snapshot.ts";
import { write } from "../writing.ts";
import { macArg } from "./arguments.ts";

const schema = z.strictObject({
  text: arg.text.optional(),
  secret: arg.secret.optional(),
  element_index: arg.index.optional(),
  label: arg.phrase.optional(),
  near: arg.phrase.optional(),
  app: macArg.app.optional(),
  replace: z.boolean().optional(),
  mechanism: macArg.mechanism.optional(),
});
type Typing = z.output<typeof schema>;

export function typeTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_type",
    description:
      "Insert text into a field (index or label), or at the app's focus; in the background where it allows. " +
      "physical sends keystrokes. In a one-line field, \\n presses Enter.",
    schema,
    effect: "input",
    check: (args) =>
      exactlyOne(args, "text", "secret") ?? atMostOne(args, "element_index", "label") ??
        nearNeeds(args, args.label) ??
        (args.text !== "" || args.replace ? undefined : "text is empty; to clear a field, add replace"),
    async run(named, call) {
      const isWanted = (node: Node) => isField(node) && !node.isText;
      const args = {
        ...named,
        element_index: await targetOf(mac, call, { ...named, text: undefined }, isWanted),
      };
      const { secret, mechanism = "auto" } = args;
      const { target: { snapshot, node }, entry: given } = secret
        ? await secretEntry(mac, call, secret, () => fieldFor(mac, args))
        : { target: await fieldFor(mac, args), entry: { text: withLineFeeds(args.text!) } };
      const { text } = given;
      if (node?.isSecure) {
        for (const part of [text, ...text.split(/[\t\n]/)]) mac.services.secrets.add(part);
      }
      const isMultiline = node?.ax.role === "AXTextArea" || node?.ax.editable;
      const pressesKeys = !secret && /[\t\n]/.test(text) && (mechanism === "physical" || !isMultiline);
      const entry = { ...given, replace: args.replace, pressesKeys };
      const written = node?.isTextInput && mechanism !== "physical" && !pressesKeys && !ignoresWrites(node) &&
        await write(mac, call, { snapshot, node }, entry);
      if (written) return written;
      if (mechanism === "semantic") throw notOffered("take that text");
      return typeKeys(mac, call, snapshot.app, args.element_index, entry);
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
  const control = target.node.chain.find((one) => one.isControl || one.ax.editable);
  if (control && !isField(control)) {
    throw new ToolError("not_actionable", "that element takes no text. Use mac_set_value or mac_click.");
  }
  return target;
}
