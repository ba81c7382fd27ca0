// The Swift helper in swift-helpers/. A test holds its operations and fields to those below.
import type { Point, Rect } from "./geometry.ts";
import type { Nothing } from "./wire.ts";

export interface HelperStatus {
  accessibility: boolean;
  /** Frozen for the life of the helper, and sometimes wrongly false. Only a capture settles it. */
  screenRecording: boolean;
  /** The helper's ancestors, nearest first. */
  lineage: number[];
  /** The process whose permissions the helper has. A client can make that the server itself. */
  responsiblePid?: number;
  system: string;
}

/** Any process, whether or not macOS lists it as an app. */
export interface Program {
  name: string;
  /** Of its app, extension or service bundle if it has one, else of its executable. */
  path: string;
  bundleId?: string;
}

export interface App {
  pid: number;
  name: string;
  bundleId?: string;
  path?: string;
  /** Has a Dock icon. */
  regular: boolean;
  hidden: boolean;
}

export interface Display {
  id: number;
  frame: Rect;
  /** Without the menu bar and the strip kept for the Dock. */
  visibleFrame: Rect;
  scale: number;
}

export interface DesktopState {
  /** The app that keystrokes would reach. */
  frontmostPid?: number;
  /** The screen is locked, or another user's session is showing. */
  locked: boolean;
  secureInput: boolean;
  /** Since any input, the helper's own included. */
  idleSeconds: number;
  /** Absent until this helper has posted an event. */
  secondsSinceOwnInput?: number;
  apps: App[];
  /** The primary display is first. */
  displays: Display[];
}

export interface ScreenWindow {
  /** The CGWindowID. */
  id: number;
  pid: number;
  owner: string;
  /** Needs Screen Recording. */
  title?: string;
  layer: number;
  alpha: number;
  onScreen: boolean;
  frame: Rect;
}

/** What one physical key types in the current layout. Empty for nothing, and for a dead key. */
export interface LayoutKey {
  code: number;
  plain: string;
  shift: string;
  option: string;
  shiftOption: string;
  /** With Command held, where some layouts switch to other letters. */
  command: string;
}

export type MouseButton = "left" | "right" | "middle";

/** `CGScrollPhase`. */
export const SCROLL_PHASE = { mayBegin: 128, began: 1, changed: 2, ended: 4 } as const;

export type InputStep =
  /** A drag while a button is down. */
  | { type: "move"; x: number; y: number }
  /** `clicks` is 2 on the second down and up of a double-click. */
  | { type: "down" | "up"; x: number; y: number; button: MouseButton; clicks: number }
  /** Continuous, in pixels. A positive `dy` moves content down, and a positive `dx` moves it right. */
  | { type: "wheel"; x: number; y: number; dx: number; dy: number; phase?: number }
  /** A modifier's code sends a real `flagsChanged`, and its flag goes on every event until its release. */
  | { type: "keyDown" | "keyUp"; code: number }
  /** A Unicode payload of at most 20 UTF-16 units, which iPhone Mirroring ignores. */
  | { type: "text"; text: string }
  | { type: "wait"; ms: number };

/** Checked before the first step, and again before each `down`, `keyDown` and `text`. */
export interface Preconditions {
  frontmostPid?: number;
  /** A click at each point must reach that window. */
  windows?: { x: number; y: number; windowId: number }[];
  /** The pasteboard's. */
  changeCount?: number;
}

export interface InputResult {
  /** Presses, texts and wheel events that went out. Moves and releases do not count. */
  sent: number;
  /** Why the rest was not sent. Either way, nothing is left held. */
  refused?: "locked" | "frontmost" | "window" | "pasteboard";
}

export interface Encoding {
  format: "png" | "jpeg";
  /** In pixels. An image is never enlarged. */
  maxSide?: number;
  /** The image is made smaller until it fits. */
  maxBytes?: number;
}

export interface EncodedImage {
  base64: string;
  width: number;
  height: number;
}

export interface InstalledApp {
  /** With links resolved. */
  path: string;
  name: string;
  bundleId?: string;
  /** The names in `Contents/Frameworks`. */
  frameworks: string[];
}

/** Nothing is read unless the count still matches and no item has one of the `forbidden` types. */
export interface PasteboardGuard {
  changeCount: number;
  forbidden: string[];
}

export interface HelperProtocol {
  status: { args: Nothing; result: HelperStatus };
  /** Shows the system's own request, which also puts the responsible program on the list in System Settings. */
  requestAccess: { args: { kind: "accessibility" | "screenRecording" }; result: Nothing };
  identify: { args: { pid: number }; result: { program?: Program } };
  desktop: { args: Nothing; result: DesktopState };
  /** Front to back, if `onScreenOnly`. */
  windows: { args: { onScreenOnly: boolean }; result: { windows: ScreenWindow[] } };
  /** The window that a click there would reach, past click-through overlays. */
  windowAt: { args: Point; result: { window?: ScreenWindow } };
  /** `composes`: an input method, as for Chinese or Japanese, takes keys before the app does. */
  layout: { args: Nothing; result: { id: string; composes: boolean; keys: LayoutKey[] } };
  input: {
    args: { steps: InputStep[]; require: Preconditions; restorePointer: boolean };
    result: InputResult;
  };
  /**
   * One capture of a window, or of a display or a `region` of it, in each encoding. `frame` is what it shows.
   * From its first capture until it exits, a helper holds a lock for which the captures of all others wait.
   */
  capture: {
    args: { windowId?: number; displayId?: number; region?: Rect; encodings: Encoding[] };
    result: { frame: Rect; images: EncodedImage[] };
  };

  /** The types of each item. Reads no content. */
  pasteboardTypes: { args: Nothing; result: { changeCount: number; items: string[][] } };
  /** That type of each item that has it, as text, and the first image if an encoding is given. */
  pasteboardRead: {
    args: { guarded: PasteboardGuard; type?: string; image?: Encoding };
    result: { changed: boolean; texts: string[]; image?: EncodedImage };
  };
  /** Copies every item and type aside, inside the helper. */
  pasteboardSave: {
    args: { guarded: PasteboardGuard; maxBytes: number };
    result: { status: "saved" | "changed" | "too_large" | "unreadable" };
  };
  /** Writes text marked transient, and gives the new count. No count means that the old one did not match. */
  pasteboardWrite: {
    args: { changeCount: number; text: string; thisMacOnly: boolean };
    result: { changeCount?: number };
  };
  /**
   * Puts back what was saved, for this Mac only, or clears, if the count matches. Always forgets what was saved.
   * With `afterSeconds` that happens later, even if the helper's input closes first. A save or write calls it off.
   */
  pasteboardRestore: {
    args: { changeCount: number; clear: boolean; afterSeconds?: number };
    result: { status: "restored" | "cleared" | "changed" | "later" | "lost" };
  };

  /** By path, bundle id or name. */
  locateApp: { args: { query: string }; result: { app?: InstalledApp } };
  /** `arguments` reach only an app that is not running yet. */
  launch: {
    args: { path: string; arguments: string[]; documents: string[]; activate: boolean };
    result: { pid: number };
  };
  appAction: {
    args: { pid: number; action: "activate" | "hide" | "unhide" | "terminate" | "forceTerminate" };
    result: Nothing;
  };

  /** A system alert with Don't Allow, Cancel and Allow. It takes itself down after `seconds`. */
  dialogOpen: { args: { title: string; message: string; seconds: number }; result: Nothing };
  dialogAnswer: { args: Nothing; result: { answer: "pending" | "allowed" | "refused" } };
  dialogClose: { args: Nothing; result: Nothing };
}
