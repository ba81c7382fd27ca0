// Giving a window or a field the keyboard, and placing the caret.
import { poll } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import { awaitIdlePerson } from "../desktop/guards.ts";
import { activate, clickSteps, sendInput } from "../desktop/input.ts";
import type { AxStep } from "../desktop/native/engine-protocol.ts";
import type { DesktopState } from "../desktop/native/helper-protocol.ts";
import { aimAt, conditionsFor, reveal, type ScreenPoint } from "./aim.ts";
import type { Mac } from "./mac.ts";
import { isKeyWindow, keyTarget, usable } from "./reach.ts";
import type { Node } from "./view/nodes.ts";
import type { Snapshot } from "./view/snapshot.ts";

const ARRIVAL = { timeoutMs: 600, everyMs: 50 };

/** A preparatory step, which does not count as the call's input. True if the app accepted it. */
export async function prepareWith(mac: Mac, call: Call, ref: string, step: AxStep): Promise<boolean> {
  call.delivery.check();
  return (await mac.desktop.engine("act", { ref, step })).status === "done";
}

/**
 * Most views let a click into an inactive window only activate it. So a window that `first` aims at is brought
 * forward, and since that can move things, `aim` must then find the same window again.
 */
export async function aimedInFront<Aim extends { spot: ScreenPoint; snapshot?: Snapshot }>(
  mac: Mac,
  call: Call,
  first: Aim,
  aim: (state: DesktopState) => Promise<Aim>,
): Promise<Aim> {
  const { spot: { app, windowId }, snapshot } = first;
  if (!app) return first;
  const { window, look } = snapshot ?? {};
  const isBehind = window && !isKeyWindow(window, look!.windows);
  if (!isBehind && (await mac.state()).frontmostPid === app.pid) return first;
  if (isBehind) {
    await prepareWith(mac, call, window.ref, { perform: ["AXRaise"] });
    await prepareWith(mac, call, window.ref, { set: "AXMain", to: true });
  }
  await activate(mac.desktop, call, app);
  const second = await aim(await awaitIdlePerson(mac.desktop, call));
  if (second.spot.windowId === windowId) {
    return { ...second, spot: { ...second.spot, frontmostPid: app.pid } };
  }
  throw new ToolError("occluded", "another window came over the point as its app came forward. Look again.");
}

/** Selects from `from` to the end of the text. Without `from`, puts the caret there. */
export async function selectToEnd(
  mac: Mac,
  call: Call,
  { ax: { ref } }: Node,
  from?: number,
): Promise<boolean> {
  const { characters = 0, node: { value, length } } = await mac.desktop.engine("inspect", { ref });
  const end = Math.max(characters, length ?? String(value ?? "").length);
  const location = from ?? end;
  return prepareWith(mac, call, ref, {
    set: "AXSelectedTextRange",
    to: { location, length: end - location },
  });
}

export function isField(node: Node): boolean {
  return node.takesText || /field$/.test(node.role);
}

/** Clicks the element unless it has the keyboard focus. Throws if the focus is elsewhere afterwards. */
export async function focusOn(mac: Mac, call: Call, index: number): Promise<Snapshot> {
  const { desktop } = mac;
  await reveal(mac, call, (await usable(mac, await mac.state(), index)).node);
  let state = await awaitIdlePerson(desktop, call);
  const target = await usable(mac, state, index);
  const { snapshot: { app }, node } = target;
  const hasFocus = ({ focus }: Snapshot) => focus?.chain.some(({ ax }) => ax.ref === node.ax.ref);
  const needsClick = state.frontmostPid !== app.pid || !hasFocus(target.snapshot);
  if (needsClick) {
    const aim = async (state: DesktopState, found = target) => ({
      ...found,
      spot: await aimAt(mac, state, found),
    });
    const again = async (state: DesktopState) => aim(state, await usable(mac, state, index));
    const { spot } = await aimedInFront(mac, call, await aim(state), again);
    await sendInput(desktop, call, clickSteps(spot), conditionsFor(spot));
  }
  try {
    await poll(async () => {
      state = await mac.state();
      return state.frontmostPid === app.pid && (!needsClick || hasFocus(await mac.see(app))) || undefined;
    }, { ...ARRIVAL, signal: call.signal });
    const snapshot = await keyTarget(mac, state, `pid:${app.pid}`);
    // Some apps never say what has the focus.
    if (snapshot.focus && !hasFocus(snapshot)) {
      throw new ToolError("focus_lost", "the element did not take the focus, so nothing was typed.");
    }
    // The click left the caret wherever it fell.
    if (needsClick && node.isTextInput && !node.isSecure) await selectToEnd(mac, call, node);
    return snapshot;
  } finally {
    // A click in a field only moves the focus, and is safe to repeat. Elsewhere it may have done anything.
    if (isField(node)) call.delivery.reset();
  }
}
