import type { Desktop } from "../../desktop/desktop.ts";
import type { AxWindow, Look, LookRequest } from "../../desktop/native/engine-protocol.ts";
import { sameFrame } from "../../desktop/native/geometry.ts";
import type { App } from "../../desktop/native/helper-protocol.ts";
import { Contexts } from "./context.ts";
import { Node } from "./nodes.ts";
import { type NodeLine, outline } from "./outline.ts";

/** What to read of an app. */
export type Extent = Omit<LookRequest, "pid">;

/** For a search, which has to read all that it can. */
export const MOST_NODES = 20_000;

/** One reading of an app. */
export class Snapshot {
  readonly roots: Node[];
  readonly nodes: Node[];
  readonly takenAt = performance.now();
  #byRef: Map<string, Node>;
  #lines?: NodeLine[];
  #contexts = new Map<Node, Contexts>();

  static async take(desktop: Desktop, app: App, request: Extent): Promise<Snapshot> {
    const look = await desktop.look({ ...request, pid: app.pid });
    const { seeking: _seeking, patience: _patience, ...asked } = request;
    const extent = { ...asked, maxNodes: look.maxNodes ?? asked.maxNodes };
    const snapshot = await Snapshot.of(desktop, app, extent, look);
    const matched = !snapshot.window && extent.scope === "window" && extent.windowId !== undefined &&
      snapshot.look.windows.find(({ id }) => id === extent.windowId);
    // The engine does not know an id that came from matching frames.
    return matched && !extent.windowRef
      ? Snapshot.take(desktop, app, { ...extent, windowRef: matched.ref })
      : snapshot;
  }

  /** Where macOS no longer tells a window's id, it is taken from the app's only window with that frame. */
  static async of(desktop: Desktop, app: App, extent: Extent, look: Look): Promise<Snapshot> {
    const unknown = look.windows.filter(({ role, id }) => role === "AXWindow" && id === undefined);
    if (unknown.length && look.lacksWindowIds) {
      const { windows } = await desktop.helper("windows", { onScreenOnly: false });
      for (const window of unknown) {
        const matches = windows.filter(({ pid, frame }) =>
          pid === app.pid && window.frame && sameFrame(frame, window.frame)
        );
        if (matches.length === 1) window.id = matches[0]!.id;
        for (const root of look.roots) if (root.ref === window.ref) root.windowId = window.id;
      }
    }
    return new Snapshot(app, extent, look);
  }

  constructor(readonly app: App, readonly extent: Extent, readonly look: Look) {
    this.roots = look.roots.map((root) => new Node(root));
    this.nodes = this.roots.flatMap((root) => root.all());
    this.#byRef = new Map(this.nodes.map((node) => [node.ax.ref, node]));
    for (const node of this.nodes) {
      node.label = node.ax.labelRef === undefined ? undefined : this.node(node.ax.labelRef);
    }
    // A label that has a label could lead in a circle.
    for (const node of this.nodes.filter(({ label }) => label?.ax.labelRef)) node.label = undefined;
  }

  node(ref: string): Node | undefined {
    return this.#byRef.get(ref);
  }

  /** The window that was asked for, if the app has it. */
  get window(): AxWindow | undefined {
    const { scope, windowId, windowRef } = this.extent;
    const isAsked = ({ ref, id }: AxWindow) =>
      windowRef ? ref === windowRef : windowId === undefined || id === windowId;
    return scope === "window"
      ? this.look.windows.find((one) => one.ref === this.roots[0]?.ax.ref && isAsked(one))
      : undefined;
  }

  /** The element with the keyboard focus, which may lie outside what was read. */
  get focus(): Node | undefined {
    const { focus } = this.look;
    return focus && (this.node(focus.ref) ?? new Node(focus));
  }

  /** The same extent again, with any window that has opened since. */
  get again(): Extent {
    const { window, extent, look } = this;
    const pinned = window && { windowRef: window.ref, windowId: window.id };
    return { ...extent, ...pinned, withWindow: false, knownWindows: look.windows.map(({ ref }) => ref) };
  }

  /** Where an element of this reading is found again: in its own window, if it is in one. */
  homeOf(node: Node): Extent {
    const root = node.chain.at(-1)!;
    const { scope, maxNodes } = this.extent;
    if (root.ax.role === "AXWindow" && root.ax.windowId !== undefined) {
      return { scope: "window", windowId: root.ax.windowId, maxNodes };
    }
    if (root.ax.role === "AXMenu") return { scope: "window", windowId: this.window?.id, maxNodes };
    return { scope: scope === "menubar" ? "menubar" : "app", maxNodes };
  }

  get lines(): NodeLine[] {
    return this.#lines ??= this.linesOf(this.roots);
  }

  linesOf(roots: Node[]): NodeLine[] {
    const isNamedByLabel = ({ label, ax }: Node) => label?.isText && !ax.title && !ax.description;
    return outline(
      roots,
      new Set(this.nodes.filter((node) => node.isControl && isNamedByLabel(node)).map((node) => node.label!)),
    );
  }

  /** Identity is judged within one window, however many were read together. */
  contextsOf(node: Node): Contexts {
    const root = node.chain.at(-1)!;
    if (!this.#contexts.has(root)) this.#contexts.set(root, new Contexts(root.all()));
    return this.#contexts.get(root)!;
  }
}
