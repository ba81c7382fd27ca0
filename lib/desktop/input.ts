import { poll } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import type { Point } from "./native/geometry.ts";
import type { App, InputResult, InputStep, MouseButton, Preconditions } from "./native/helper-protocol.ts";
import type { Desktop } from "./desktop.ts";
import { appLine, lockedError } from "./guards.ts";

/** An app that hangs makes each check of the focus take this long. */
const SLOWEST_STEP_MS = 20;

/** The pointer rests this long before a press and after a gesture. Apps ask where it is when they handle an event. */
const REST_MS = 100;

const REFUSALS: Record<NonNullable<InputResult["refused"]>, () => ToolError> = {
  locked: lockedError,
  frontmost: () => new ToolError("focus_lost", "another app took the focus. Look again before going on."),
  window: () => new ToolError("occluded", "another window came over the point. Look again before going on."),
  pasteboard: () =>
    new ToolError("not_actionable", "something else wrote to the clipboard, so nothing was pasted."),
};

/**
 * Posts events, as a piece of the call's input. The caller has checked the guards; the helper checks `require`
 * at the last moment.
 */
export async function sendInput(
  desktop: Desktop,
  call: Call,
  steps: InputStep[],
  require: Preconditions,
): Promise<void> {
  call.delivery.commit();
  if (steps.some(({ type }) => type === "move")) steps = [...steps, wait(REST_MS)];
  const timeoutMs = steps.reduce(
    (sum, step) => sum + (step.type === "wait" ? step.ms : SLOWEST_STEP_MS),
    8_000,
  );
  const { sent, refused } = await desktop.helper("input", { steps, require, restorePointer: true }, timeoutMs)
    .catch(async (error: ToolError) => {
      if (error.code === "permission_missing") call.delivery.retract();
      else await release(desktop, steps);
      throw error;
    });
  if (!sent) call.delivery.retract();
  if (refused) throw REFUSALS[refused]();
}

/** A helper that died mid-gesture left keys or a button held. Releasing where it was pressed avoids a drop. */
async function release(desktop: Desktop, steps: InputStep[]): Promise<void> {
  const ups = new Map<unknown, InputStep>();
  for (const step of steps.toReversed()) {
    if (step.type === "keyDown") ups.set(step.code, { ...step, type: "keyUp" });
    if (step.type === "down") ups.set(step.button, { ...step, type: "up", clicks: 1 });
  }
  await desktop.helper("input", { steps: [...ups.values()], require: {}, restorePointer: false }).catch(
    () => {},
  );
}

/** Brings an app to the front, and sees it arrive. The caller has checked the guards. */
export async function activate(desktop: Desktop, call: Call, app: App): Promise<void> {
  const arrived = async () => (await desktop.state()).frontmostPid === app.pid || undefined;
  const arrives = (timeoutMs: number) => poll(arrived, { timeoutMs, everyMs: 40, signal: call.signal });
  if (await arrived()) return;
  call.delivery.check();
  await desktop.helper("appAction", { pid: app.pid, action: "activate" });
  if (await arrives(800)) return;
  // Launch Services may bring an app forward when the app itself may not.
  if (app.path) {
    await desktop.helper("launch", { path: app.path, arguments: [], documents: [], activate: true });
  }
  if (await arrives(1_200)) return;
  throw new ToolError(
    "focus_lost",
    "macOS did not bring the app to the front. Look for a dialog that holds the focus.",
    { details: [appLine(app)] },
  );
}

export function wait(ms: number): InputStep {
  return { type: "wait", ms };
}

export function clickSteps(
  { x, y }: Point,
  button: MouseButton = "left",
  count = 1,
  holdMs = 20,
): InputStep[] {
  const clicks = Array.from({ length: count }, (_, done): InputStep[] => [
    wait(done ? 40 : REST_MS),
    { type: "down", x, y, button, clicks: done + 1 },
    wait(holdMs),
    { type: "up", x, y, button, clicks: done + 1 },
  ]);
  return [{ type: "move", x, y }, ...clicks.flat()];
}

/** The first small move passes the distance within which apps take a press for a click. */
export function dragSteps(
  from: Point,
  to: Point,
  { holdMs = 0, travelMs = 300, restMs = 0 } = {},
): InputStep[] {
  const moves = 20;
  const distance = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const nudge = Math.min(1, 3 / distance);
  const along = (share: number): InputStep => ({
    type: "move",
    x: from.x + (to.x - from.x) * share,
    y: from.y + (to.y - from.y) * share,
  });
  const eased = (done: number) => nudge + (1 - nudge) * (1 - Math.cos(Math.PI * done / moves)) / 2;
  return [
    along(0),
    wait(REST_MS),
    { type: "down", x: from.x, y: from.y, button: "left", clicks: 1 },
    wait(holdMs),
    along(nudge),
    ...Array.from({ length: moves }, (_, done) => [wait(travelMs / moves), along(eased(done + 1))]).flat(),
    wait(restMs),
    { type: "up", x: to.x, y: to.y, button: "left", clicks: 1 },
  ];
}
