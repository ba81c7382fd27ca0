// The accessibility engine in jxa/. It reads and touches elements, and decides nothing.
import type { Point, Rect, Size } from "./geometry.ts";
import type { Nothing } from "./wire.ts";

/** Names a live element. It carries the engine's generation, so no other engine can mistake it for its own. */
export type ElementRef = string;

export interface AxNode {
  ref: ElementRef;
  role: string;
  subrole?: string;
  title?: string;
  description?: string;
  help?: string;
  identifier?: string;
  frame?: Rect;
  enabled?: boolean;
  focused?: boolean;
  selected?: boolean;
  expanded?: boolean;
  /** Never read from a secure field. Booleans arrive as 0 and 1. */
  value?: string | number;
  /** The length of a text value that was cut short. */
  length?: number;
  placeholder?: string;
  url?: string;
  min?: number;
  max?: number;
  /** The element that labels this one. */
  labelRef?: ElementRef;
  /** Of a menu item. Modifiers: Shift 1, Option 2, Control 4, no Command 8. */
  shortcut?: { character?: string; virtualKey?: number; glyph?: number; modifiers: number };
  /** The tick or dash beside a menu item. */
  mark?: string;
  /** Of a table, whose children are only its header and visible rows. */
  rowCount?: number;
  /** Of a row: its place in the table, from 0, and its depth in an outline. */
  rowIndex?: number;
  level?: number;
  /** Of a window or sheet: its CGWindowID. */
  windowId?: number;
  /** The process that draws it. Told of a root, and wherever it is not the parent's. */
  pid?: number;
  /** A web page or a part of one that takes typing, although it is no field. */
  editable?: boolean;
  /** Some of its children were not read. */
  cut?: boolean;
  children: AxNode[];
}

export interface AxWindow {
  ref: ElementRef;
  /** The CGWindowID. Finder's desktop has none. */
  id?: number;
  role: string;
  subrole?: string;
  title?: string;
  frame?: Rect;
  minimized?: boolean;
  fullScreen?: boolean;
  /** Whether it is the app's `AXMainWindow`, and its `AXFocusedWindow`. */
  main: boolean;
  focused: boolean;
}

export interface Limits {
  /** Levels below each root. Default: all. */
  depth?: number;
  /** Default 1,200. Each web page has as many again. */
  maxNodes?: number;
}

export interface LookRequest extends Limits {
  pid: number;
  /**
   * - `window`: one window, then the app's open context menus.
   * - `app`: all that the app shows but its menu bar.
   * - `menubar`: the menu bar, then the app's status items.
   * - `none`: only the list of windows and the focus.
   */
  scope: "window" | "app" | "menubar" | "none";
  /** Which window. Default: the focused one, else the main one, else the first. */
  windowId?: number;
  windowRef?: ElementRef;
  /** Any window but these is read too, so that one look shows a window that has just opened. */
  knownWindows?: ElementRef[];
  /** Also takes a look of the scope `window`, in the same round trip. */
  withWindow?: boolean;
  /** A walk that is cut before it meets this element is taken again, with this larger budget. */
  seeking?: { ref: ElementRef; maxNodes: number };
  /** The look is taken again while it shows more spinners than this, for up to `ms`. */
  patience?: { spinners: number; ms: number };
}

export interface Look {
  appRef: ElementRef;
  /** `AXWindows`, with `AXMainWindow` and `AXFocusedWindow`, which some apps leave out of it. */
  windows: AxWindow[];
  /** The element with the keyboard focus, without its children. */
  focus?: AxNode;
  /** Lacks the window when the app has no such window. */
  roots: AxNode[];
  /** The walk stopped at `maxNodes` or ran out of time. */
  cut: boolean;
  /** The budget of `seeking`, if it was needed. */
  maxNodes?: number;
  /** How many elements were read for it, in every walk. */
  cost: number;
  /** This macOS tells no window's id. */
  lacksWindowIds?: boolean;
  /** What `withWindow` asked for. */
  ofWindow?: Look;
}

/** A bar with a value is not counted, since it may be a meter that stays. */
export function spinnersIn(nodes: AxNode[]): number {
  const spins = ({ role, value }: AxNode) => /^AX(Busy|Progress)Indicator$/.test(role) && value === undefined;
  return nodes.reduce((sum, node) => sum + Number(spins(node)) + spinnersIn(node.children), 0);
}

export type AxStep =
  /** The first of these actions that the element offers. */
  | { perform: string[] }
  | { set: string; to: string | number | boolean | Point | Size | { location: number; length: number } };

export interface ActResult {
  /** After `no_answer` and `failed` the step may still have happened. After `unsupported` it has not. */
  status: "done" | "unsupported" | "no_answer" | "failed";
  /** Absent when it was not asked for, or could not be read. */
  after?: Look;
}

export interface Inspection {
  /** Without children, and with its whole value. */
  node: AxNode;
  /** Where the text ends. Notes counts list marks here that its value leaves out. */
  characters?: number;
  actions: string[];
  /** Those of `AXValue`, `AXSelectedText`, `AXFocused`, `AXSelected` and the like that can be written. */
  settable: string[];
}

export interface EngineProtocol {
  status: { args: Nothing; result: { trusted: boolean; windowIds: boolean; actualPids: boolean } };
  look: { args: LookRequest; result: Look };
  read: { args: { ref: ElementRef } & Limits; result: { node: AxNode; cut: boolean } };
  inspect: { args: { ref: ElementRef }; result: Inspection };
  /** Of each element. One that is gone has none. */
  actions: { args: { refs: ElementRef[] }; result: { actions: string[][] } };
  /**
   * `otherwise` takes the step if `ref` does not offer it.
   * With `look`, also reads what followed, `pauseMs` after the step.
   */
  act: {
    args: { ref: ElementRef; otherwise?: ElementRef; step: AxStep; look?: LookRequest; pauseMs?: number };
    result: ActResult;
  };
  /** The element at a point, then its ancestors, without children. Empty when the system cannot say. */
  hit: { args: Point; result: { chain: AxNode[] } };
}
