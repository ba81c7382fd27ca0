// The iPhone Mirroring app, as accessibility shows it. The phone itself is a video with no tree.
import { ToolError } from "../core/errors.ts";
import type { Desktop } from "../desktop/desktop.ts";
import type { AxNode, AxWindow, Look } from "../desktop/native/engine-protocol.ts";
import type { Rect } from "../desktop/native/geometry.ts";
import type { App, DesktopState } from "../desktop/native/helper-protocol.ts";
import { MIRRORING_ID } from "../policy/apps.ts";

/** Each state that takes no input, with what to do about it. */
export const NOT_LIVE = {
  closed: "iPhone Mirroring is closed. phone_launch opens it.",
  minimized: "iPhone Mirroring is minimized. phone_launch brings it back.",
  paused: "iPhone Mirroring is paused. phone_launch resumes it.",
  waiting: "the iPhone is in use or not connected yet. The person must lock it and keep it near the Mac.",
  setup: "iPhone Mirroring shows its set-up or settings. Only the person may deal with those.",
  authentication: "iPhone Mirroring asks for authentication. Only the person may give it.",
};

export type PhoneWindow = AxWindow & { id: number; frame: Rect };

export interface LiveMirror {
  state: "live";
  app: App;
  window: PhoneWindow;
}

export type Mirror = LiveMirror | {
  state: keyof typeof NOT_LIVE;
  app?: App;
  window?: PhoneWindow;
  /** Of a paused mirror. */
  resume?: AxNode;
  /** What the window says, in the system's language. */
  says?: string[];
};

const WINDOW_BUTTON = /^AX(Close|Minimize|Zoom|FullScreen)Button$/;
/** The toolbar that a hovering pointer reveals lies within this many points of the top. */
const TOOLBAR_DEPTH = 64;

/** Reads without activating anything. Throws `mirror_state_unknown` rather than guess. */
export async function inspectMirror(desktop: Desktop, { apps }: DesktopState): Promise<Mirror> {
  const app = apps.find(({ bundleId }) => bundleId === MIRRORING_ID);
  if (!app) return { state: "closed" };
  const look = await desktop.look({ pid: app.pid, scope: "app", maxNodes: 400 }).catch((cause: ToolError) => {
    throw cause.code === "permission_missing" ? cause : unknownState(cause);
  });
  return classify(app, look);
}

export function requireLive(mirror: Mirror): LiveMirror {
  if (mirror.state === "live") return mirror;
  throw new ToolError("mirror_not_live", NOT_LIVE[mirror.state], { details: saidBy(mirror) });
}

export function saidBy(mirror: Mirror) {
  return mirror.state === "live" ? [] : (mirror.says ?? []).map((text) => ({ parts: [text] }));
}

/** Goes by structure alone, because every word of the app is translated. */
export function classify(app: App, { windows, roots, cut }: Look): Mirror {
  if (cut) throw unknownState();
  if (roots.flatMap(descendants).some(({ subrole }) => subrole === "AXSecureTextField")) {
    return { state: "authentication", app };
  }
  const phones = windows.filter((window) => isPhoneShaped(window, app));
  if (!phones.length) {
    if (windows.some(({ frame }) => !frame)) throw unknownState();
    // The app also keeps thin strips that show nothing.
    return { state: windows.some(({ frame }) => frame!.height > 200) ? "setup" : "closed", app };
  }
  const root = roots.find(({ ref }) => ref === phones[0]!.ref);
  if (phones.length > 1 || !root || phones[0]!.id === undefined) throw unknownState();
  const window = phones[0] as PhoneWindow;
  if (window.minimized) return { state: "minimized", app, window };

  const content = root.children.flatMap((node) => contentOf(node, window));
  const shown = content.filter(({ role }) => role !== "AXGroup");
  if (!shown.length) {
    if (!content.length) throw unknownState();
    return { state: "live", app, window };
  }
  const having = (wanted: string) => shown.filter(({ role }) => role === wanted);
  const [texts, buttons] = [having("AXStaticText"), having("AXButton")];
  const says = texts.map(({ value, title }) => String(value ?? title ?? "")).filter(Boolean);
  const isPaused = texts.length > 0 && buttons.length === 1 && shown.length === texts.length + 1;
  return isPaused
    ? { state: "paused", app, window, says, resume: buttons[0] }
    : { state: "waiting", app, window, says };
}

/** The set-up window is nearly square. The app's settings may be wide, but have a title of their own. */
function isPhoneShaped({ frame, title }: AxWindow, app: App): boolean {
  if (!frame) return false;
  const aspect = frame.height / frame.width;
  return aspect >= 1.6 && aspect < 4 || aspect <= 0.7 && aspect > 0.35 && (!title || title === app.name);
}

/** Every element but the window's own buttons and toolbar. */
function contentOf(node: AxNode, window: PhoneWindow): AxNode[] {
  const isToolbar = node.children.length > 0 && node.children.every(({ role }) => role === "AXButton") &&
    node.children.every(({ frame }) => !frame || frame.y < window.frame.y + TOOLBAR_DEPTH);
  if (isToolbar || WINDOW_BUTTON.test(node.subrole ?? "")) return [];
  return [node, ...node.children.flatMap((child) => contentOf(child, window))];
}

function descendants(node: AxNode): AxNode[] {
  return [node, ...node.children.flatMap(descendants)];
}

function unknownState(cause?: unknown): ToolError {
  const message =
    "the state of iPhone Mirroring cannot be read. Try phone_status again, or ask the person to look.";
  return new ToolError("mirror_state_unknown", message, { cause });
}
