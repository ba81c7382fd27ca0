// What the browser tools need of a browser. Everything about a page's content is the page agent's job.
import type { Image } from "../core/content.ts";
import { ToolError } from "../core/errors.ts";
import type { Chord } from "../core/keys.ts";
import type { AgentRequest, Area, Point, Press } from "../page/protocol.ts";
import type { Downloads } from "./downloads.ts";
import type { DialogAnswer, TabState } from "./tab-state.ts";

export interface Driver {
  /** False once the browser has gone, for whatever reason. */
  readonly isOpen: boolean;
  /** What the model should know about this browser, said once. noracu's own words. */
  readonly notes: string[];
  /** For a driver that takes downloads from the browser. */
  readonly downloads?: Downloads;
  /** The tabs that the agent may use, oldest first. */
  tabs(): Promise<Tab[]>;
  openTab(): Promise<Tab>;
  /** The error for a call, if the browser has ended without being asked to. */
  explainEnd?(cause?: unknown): Promise<Error | undefined>;
  close(): Promise<void>;
}

export type HistoryAction = "back" | "forward" | "reload";

/** With neither, the tab is itself again. */
export interface Emulated {
  device?: string;
  colorScheme?: "light" | "dark";
}

export interface Tab {
  /** The driver keeps it current, and the tools wait on it. */
  readonly state: TabState;
  readonly main: Frame;
  readonly input: Input;
  readonly pdfViewer?: PdfViewer;
  /** Answers even when the page is hung. */
  summary(): Promise<{ url: string; title: string }>;
  /** Starts the navigation. When it resolves, `state` shows it as under way or over. */
  navigate(to: URL | HistoryAction): Promise<void>;
  stopLoading(): Promise<void>;
  /** For a page that does not answer: whether the browser is still laying it out, as opposed to its script hanging. */
  isLayingOut(): Promise<boolean>;
  /** `area` is in page coordinates; without one, the viewport is taken as it is. */
  capture(
    options: { format: "jpeg" | "png"; quality: number; area?: Area; scale: number; beyondViewport: boolean },
  ): Promise<Image>;
  /** Runs the script in the page's own world. Resolves to its value as text, or to what it threw. */
  evaluate(js: string): Promise<{ value: string } | { thrown: string }>;
  /** For a driver that must leave the answer in the page before the dialog opens. */
  armDialog?(answer: DialogAnswer): Promise<void>;
  activate(): Promise<void>;
  resize(width: number, height: number): Promise<void>;
  emulate(emulated: Emulated): Promise<void>;
  /** The tab's document as a PDF. */
  print(): Promise<Uint8Array>;
  /** Works on a hung page too, and asks it nothing. */
  close(): Promise<void>;
}

/** The browser's viewer for the PDF at `url`. Each answer is undefined if that cannot be reached. */
export interface PdfViewer {
  file(url: string): Promise<Uint8Array | undefined>;
  text(url: string): Promise<string | undefined>;
  scroll(url: string, by: Point): Promise<{ moved: boolean; percent: number } | undefined>;
}

export interface Frame {
  /** Passes a request to the frame's agent and returns its JSON. Throws `DocumentGone` if it is cut short. */
  ask(request: AgentRequest): Promise<string>;
  /** The frame inside the element with that handle, if it has one. */
  child(handle: number): Promise<Frame | undefined>;
  /** For a driver under which a frame does not get the focus by focusing a field of its own. */
  takeFocus?(): Promise<void>;
  setFiles(handle: number, paths: string[]): Promise<void>;
  /** Shows the agent the closed shadow roots that no script attached, which the probe cannot know of. */
  revealDeclaredRoots?(): Promise<void>;
  /** Throws if the frame's document may not be shown, for a reason that its URL does not give. */
  requireShowable(url: string): void;
}

/** Points are in the tab's viewport. Each method leaves no button or key held, however it ends. */
export interface Input {
  /** Said when input shows no effect, if the way that it was sent may be why. */
  readonly doubt?: string;
  /** Throws if the driver cannot carry these files. */
  requireCarriable?(paths: string[]): void;
  /** For a driver whose input goes to one document: names the frame that has just been readied, and guards it. */
  aim?(frame: Frame): void;
  /** `drift` says how far the target has moved under the press, for a driver whose release has a place of its own. */
  click(point: Point, press: Press, drift?: () => Promise<Point>): Promise<void>;
  move(point: Point): Promise<void>;
  /**
   * The drag begins with a move to `lead`. It then goes to `destination` until that answers the same twice, and drops
   * there. If that throws, the drag is called off.
   */
  drag(from: Point, lead: Point, destination: () => Promise<Point>): Promise<void>;
  wheel(point: Point, delta: Point, times: number): Promise<void>;
  press(chord: Chord): Promise<void>;
  /** Key by key. */
  type(text: string): Promise<void>;
  /** All at once, in place of the selection. */
  insert(text: string): Promise<void>;
  /** Drags files over the point, and drops them only if `isAccepted` then says so. */
  dropFiles(point: Point, paths: string[], isAccepted: () => Promise<boolean>): Promise<boolean>;
}

const MOST_STOPS = 6;

/** The points that a drag goes to, one after the other. */
export async function* stopsOf(destination: () => Promise<Point>): AsyncGenerator<Point> {
  let last: Point | undefined;
  for (let count = 0; count < MOST_STOPS; count++) {
    const next = await destination();
    if (last && Math.hypot(next.x - last.x, next.y - last.y) < 1) return;
    yield last = next;
  }
}

export class DocumentGone extends ToolError {
  constructor() {
    super(
      "element_no_longer_valid",
      "the page has been left or reloaded. Look again and use a current index.",
    );
  }
}

/** Input may itself end the document that it went to. */
export function ignoreIfGone(error: unknown): undefined {
  if (!(error instanceof DocumentGone)) throw error;
}
