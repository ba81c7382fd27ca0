// What must hold of the Mirroring window, the focus and the person before the phone gets input.
import { poll } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { awaitIdlePerson, requireFrontmost, requireOpen } from "../desktop/guards.ts";
import { activate } from "../desktop/input.ts";
import { sameFrame } from "../desktop/native/geometry.ts";
import type { DesktopState } from "../desktop/native/helper-protocol.ts";
import { NARROWEST } from "./capture.ts";
import { inspectMirror, type LiveMirror, requireLive } from "./mirror.ts";

/** The mirror, if it is live and policy lets it have input. */
export async function openMirror(desktop: Desktop, state: DesktopState): Promise<LiveMirror> {
  const mirror = requireLive(await inspectMirror(desktop, state));
  await requireOpen(desktop, state, mirror.app, ["phone"]);
  return mirror;
}

/** Takes the focus, once the person is idle. */
export async function bringForward(desktop: Desktop, call: Call): Promise<void> {
  const { app, window } = await openMirror(desktop, await awaitIdlePerson(desktop, call));
  await activate(desktop, call, app);
  // With the app's settings in front, keys would go to them. Raising is no input to the phone.
  if (!window.main) await desktop.act({ ...call }, { ref: window.ref, step: { set: "AXMain", to: true } });
  const hasArrived = async () => {
    const now = await inspectMirror(desktop, await desktop.state());
    return now.state !== "live" || await isReadable(desktop, now) || undefined;
  };
  await poll(hasArrived, { timeoutMs: 2_000, everyMs: 80, signal: call.signal });
}

/** The mirror, if it is still live and has the keyboard. It never takes the focus back. */
export async function focusedMirror(desktop: Desktop): Promise<LiveMirror> {
  const state = await desktop.state();
  const mirror = await openMirror(desktop, state);
  if (state.frontmostPid !== mirror.app.pid || !mirror.window.main) {
    throw new ToolError(
      "focus_lost",
      "another window took the focus from the phone. Look again before going on.",
    );
  }
  await requireFrontmost(desktop, state, mirror.app);
  if (desktop.personIdleSeconds < desktop.settings.userIdleSeconds) {
    throw new ToolError("user_active", "the person took the keyboard or pointer. Look again when they stop.");
  }
  return mirror;
}

/** Whether the window is showing at its full size: not hidden, on another Space, or parked by Stage Manager. */
export async function isReadable(desktop: Desktop, { window }: LiveMirror): Promise<boolean> {
  const { windows } = await desktop.helper("windows", { onScreenOnly: true });
  return windows.some(({ id, frame }) =>
    id === window.id && frame.width >= NARROWEST && sameFrame(frame, window.frame)
  );
}
