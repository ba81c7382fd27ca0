import type { Line } from "../core/content.ts";
import { sleep } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import type { App, DesktopState, ScreenWindow } from "./native/helper-protocol.ts";
import { type AppFacts, type Shield, shieldOf } from "../policy/apps.ts";
import type { Desktop } from "./desktop.ts";

export const DOCK = "com.apple.dock";
/** Levels of the window server. */
export const LAYER = { menuBar: 24, menu: 101 };

const REFUSALS: Record<Shield, string> = {
  prompt: "this is a permission, password or approval prompt. Only the person may answer it.",
  settings: "System Settings takes only semantic steps by element_index, in its sidebar and in panes that " +
    "grant no access. Ask the person to do this step.",
  host: "this app runs noracu, so it gets no input.",
  denied: "this app is in NORACU_DENY_APPS, so it gets no input.",
  phone: "iPhone Mirroring takes input only from the phone_* tools.",
};

/** The person is given this many idle periods to stop, within the call's deadline. */
const PATIENCE = { periods: 2.5, longestS: 30 };

export function appLine(app: AppFacts, lead = ""): Line {
  return { lead, parts: [{ role: "app", name: app.name }] };
}

/** The app that owns a window. Some system prompts are not in the list of apps. */
export function ownerOf(window: ScreenWindow, { apps }: DesktopState): AppFacts {
  return apps.find((app) => app.pid === window.pid) ?? { name: window.owner };
}

export async function shieldFor(
  desktop: Desktop,
  state: DesktopState,
  app: AppFacts,
): Promise<Shield | undefined> {
  return shieldOf(app, await desktop.hosts(state), desktop.settings.denyApps);
}

/** Every route of input passes here. `lifted` names shields that the caller has judged more finely. */
export async function requireOpen(
  desktop: Desktop,
  state: DesktopState,
  app: AppFacts,
  lifted: Shield[] = [],
): Promise<void> {
  if (state.locked) throw lockedError();
  if (desktop.asking) {
    throw new ToolError("dialog_open", "noracu is asking the person something. Wait for that call.");
  }
  const shield = await shieldFor(desktop, state, app);
  if (shield && !lifted.includes(shield)) {
    throw new ToolError("policy_denied", REFUSALS[shield], { details: [appLine(app)] });
  }
}

export function lockedError(): ToolError {
  return new ToolError("policy_denied", "the screen is locked. Only the person may unlock it.");
}

/** The focus guard for keystrokes. It compares processes, and never takes the focus. */
export async function requireFrontmost(desktop: Desktop, state: DesktopState, app: App): Promise<void> {
  // A prompt can take keys without becoming frontmost, and Return would answer it.
  const { windows } = await desktop.helper("windows", { onScreenOnly: true });
  for (
    const window of windows.filter(({ alpha, frame }) => alpha > 0 && frame.width > 100 && frame.height > 50)
  ) {
    const owner = ownerOf(window, state);
    // loginwindow keeps unseen windows, and is frontmost whenever it asks something.
    if (owner.name !== "loginwindow" && await shieldFor(desktop, state, owner) === "prompt") {
      throw new ToolError(
        "policy_denied",
        "a system prompt is showing and could take the keys. The person must answer it.",
        {
          details: [appLine(owner)],
        },
      );
    }
  }
  // A Dock menu takes the keys while another app stays frontmost, and can force-quit or empty the Trash.
  const isDockMenu = (window: ScreenWindow) =>
    window.layer === LAYER.menu && window.alpha > 0 && window.pid !== app.pid &&
    ownerOf(window, state).bundleId?.startsWith(DOCK);
  if (windows.some(isDockMenu)) {
    throw new ToolError(
      "focus_lost",
      "a Dock menu is open and would take the keys. Click an item, or elsewhere.",
    );
  }
  if (state.frontmostPid === app.pid) return;
  const front = state.apps.find(({ pid }) => pid === state.frontmostPid);
  throw new ToolError(
    "focus_lost",
    "the app is not frontmost, so no key was sent. Activate it with mac_app first.",
    {
      details: [appLine(app, "wanted: "), ...(front ? [appLine(front, "frontmost: ")] : [])],
    },
  );
}

/** Waits until the person has left keyboard and pointer alone for long enough, and gives the state by then. */
export async function awaitIdlePerson(desktop: Desktop, call: Call): Promise<DesktopState> {
  const wanted = desktop.settings.userIdleSeconds;
  const end = performance.now() + Math.min(wanted * PATIENCE.periods, PATIENCE.longestS) * 1000;
  while (true) {
    const state = await desktop.state();
    const missingMs = (wanted - desktop.personIdleSeconds) * 1000;
    if (missingMs <= 0) return state;
    if (performance.now() + missingMs > end) {
      throw new ToolError(
        "user_active",
        "the person is using the keyboard or pointer. Try again when they stop.",
      );
    }
    call.progress("waiting for the person to stop");
    await sleep(missingMs + 5, call.signal);
  }
}
