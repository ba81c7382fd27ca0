import * as z from "zod";
import { poll, sleep } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import { type Call, defineTool, type Result, type Tool } from "../../core/tool.ts";
import { requireOpen } from "../../desktop/guards.ts";
import type { DesktopState } from "../../desktop/native/helper-protocol.ts";
import { judge } from "../../loop/evidence.ts";
import { comparable } from "../../loop/match.ts";
import { actionName, buttonsOf, cardLines, cardsOf, senderOf, titleOf } from "../cards.ts";
import type { FoundElement, Mac } from "../mac.ts";
import { requireReachable } from "../reach.ts";
import type { Node } from "../view/nodes.ts";

const SLIDE_MS = 500;
const CLOCK = "com.apple.menuextra.clock";
/** Never "Clear All", which would take a whole stack with it. */
const DISMISS = /^(close|clear|dismiss)$/i;

const identifier = z.string().trim().min(1).max(2_000).optional();
const schema = z.strictObject({
  action: z.enum(["list", "dismiss", "act"]).optional(),
  id: identifier,
  index: z.int().min(1).optional(),
  expected_app: identifier,
  expected_title: identifier,
  name: identifier.describe("the button to act with; default opens it"),
  open_center: z.boolean().optional(),
});
type Request = z.output<typeof schema>;

export function notificationsTool(mac: Mac): Tool {
  return defineTool({
    name: "mac_notifications",
    description:
      "List, dismiss or act on showing notifications, named by id, or by index with expected_app and expected_title. " +
      "open_center includes older ones.",
    schema,
    effect: ({ action = "list", open_center }) => action === "list" && !open_center ? "private" : "input",
    worstEffect: "input",
    check: ({ action = "list", id, index, expected_app, expected_title }) =>
      action === "list" || id || (index && expected_app && expected_title)
        ? undefined
        : "give id, or index with expected_app and expected_title",
    async run(args, call) {
      const state = await mac.state();
      const center = args.open_center ? await openCenter(mac, call, state) : undefined;
      try {
        if (args.action && args.action !== "list") return await act(mac, call, state, args);
        const lines = await cardLines(mac, await cardsOf(mac, state));
        return {
          outcome: center && judge({ isGoalMet: center.wasSeen, isRepeatable: true }),
          notes: lines.length ? [] : ["no notification is showing"],
          content: { lines },
        };
      } finally {
        // Opening a notification closes the center by itself.
        if (args.action !== "act" || args.name) await center?.close();
      }
    },
  });
}

async function act(mac: Mac, call: Call, state: DesktopState, args: Request): Promise<Result> {
  const cards = await cardsOf(mac, state);
  const fits = (expected: string | undefined, actual: string) =>
    expected === undefined || comparable(expected) === comparable(actual);
  const card = args.id
    ? cards.find(({ node }) => fits(args.id, node.ax.identifier ?? ""))
    : cards[args.index! - 1];
  if (
    !card || !fits(args.expected_app, senderOf(card.node)) || !fits(args.expected_title, titleOf(card.node))
  ) {
    throw new ToolError(
      "notification_not_found",
      "that notification is not showing, or another has taken its place.",
      {
        details: await cardLines(mac, cards),
      },
    );
  }
  const { snapshot, node } = card;
  // A newer one from the same sender may have taken the position.
  const isTwin = (other: Node) =>
    other !== node && senderOf(other) === senderOf(node) && titleOf(other) === titleOf(node);
  if (!args.id && cards.some((other) => isTwin(other.node))) {
    throw new ToolError("ambiguous_target", "several notifications have that app and title. Pass an id.", {
      details: await cardLines(mac, cards),
    });
  }
  await requireReachable(mac, state, snapshot, node);
  const [buttons = []] = await buttonsOf(mac, [card]);
  const action = args.action === "act" && args.name === undefined
    ? "AXPress"
    : buttons.find((button) =>
      args.name === undefined ? DISMISS.test(actionName(button)) : fits(args.name, actionName(button))
    );
  if (
    !action ||
    (await mac.desktop.act(call, { ref: node.ax.ref, step: { perform: [action] } })).status === "unsupported"
  ) {
    throw new ToolError("not_actionable", "the notification has no such button. Pass one of these as name.", {
      details: buttons.map((button) => ({ parts: [actionName(button)] })),
    });
  }
  const isIt = ({ node: { ax } }: FoundElement) =>
    ax.identifier ? ax.identifier === node.ax.identifier : ax.ref === node.ax.ref;
  const gone = await poll(async () => !(await cardsOf(mac, state)).some(isIt) || undefined, {
    timeoutMs: 1_500,
    everyMs: 100,
    signal: call.signal,
  });
  return { outcome: judge({ isGoalMet: gone === true }) };
}

/** The clock toggles the center, which shows only by the cards that come and go. `close` leaves it as it was. */
async function openCenter(
  mac: Mac,
  call: Call,
  state: DesktopState,
): Promise<{ wasSeen: boolean; close(): Promise<void> }> {
  const controls = await mac.app(state, "com.apple.controlcenter");
  await requireOpen(mac.desktop, state, controls);
  const press = async () => {
    const clock = (await mac.see(controls, { scope: "menubar", depth: 1 })).nodes.find(({ ax }) =>
      ax.identifier === CLOCK
    );
    if (!clock) {
      throw new ToolError(
        "element_not_found",
        "the menu bar shows no clock to open Notification Center with.",
      );
    }
    call.delivery.check();
    await mac.desktop.engine("act", { ref: clock.ax.ref, step: { perform: ["AXPress"] } });
  };
  const before = (await cardsOf(mac, state)).length;
  await press();
  await sleep(SLIDE_MS, call.signal);
  const after = (await cardsOf(mac, state)).length;
  if (after >= before) return { wasSeen: after > before, close: () => press().catch(() => {}) };
  // It was open, and that closed it.
  await press();
  await sleep(SLIDE_MS, call.signal);
  return { wasSeen: (await cardsOf(mac, state)).length > after, close: () => Promise.resolve() };
}
