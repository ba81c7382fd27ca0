// Indexes name what the model saw: an element, its window, and what it and its row said at the time.
import type { Line } from "../../core/content.ts";
import { ToolError } from "../../core/errors.ts";
import type { App } from "../../desktop/native/helper-protocol.ts";
import {
  captionContinues,
  type Fingerprint,
  fingerprintKey,
  isSame,
  rowContinues,
  soleMatch,
} from "../../loop/identity.ts";
import { type IndexCounter, IndexTable } from "../../loop/indexes.ts";
import type { Node } from "./nodes.ts";
import { type NodeLine, shown } from "./outline.ts";
import type { Shape } from "./prints.ts";
import type { Extent, Snapshot } from "./snapshot.ts";

export interface Entry {
  app: App;
  home: Extent;
  ref: string;
  shape: Shape;
  print: Fingerprint;
  /** The window's title and the page's address. A rebuilt element counts only while they stay. */
  setting: string;
}

/** The indexes of one running app. */
interface Shelf {
  table: IndexTable<Entry>;
  byRef: Map<string, Entry>;
  byPrint: Map<string, Entry>;
}

const MOST_CANDIDATES = 8;

export class Elements {
  #shelves = new Map<number, Shelf>();

  constructor(private readonly counter: IndexCounter) {}

  entry(index: number): Entry {
    const entry = this.#shelves.values().map(({ table }) => table.handleOf(index)).find(Boolean);
    if (!entry) throw this.counter.missing(index);
    return entry;
  }

  /** A process id is used again, so an app's indexes must end with it. */
  forgetAllBut(running: App[]): void {
    for (const pid of this.#shelves.keys()) {
      if (!running.some((app) => app.pid === pid)) this.#shelves.delete(pid);
    }
  }

  /** Lines for a reply. Without `assigning`, an element that the model never saw gets no index. */
  publish(snapshot: Snapshot, lines: NodeLine[], assigning = true): Line[] {
    const { table } = this.#shelf(snapshot.app);
    return lines.map(({ mark, lead, parts }) => ({
      mark,
      lead,
      parts: parts.map((part) => {
        if (typeof part === "string") return part;
        const { node, ...item } = part;
        const entry = node &&
          (assigning
            ? this.#known(snapshot, node) ?? this.#add(snapshot, node)
            : this.#held(snapshot, node) ?? this.#printed(snapshot, node));
        return { ...item, index: entry && table.indexOf(entry) };
      }),
    }));
  }

  hasIndex(snapshot: Snapshot, node: Node): boolean {
    return this.#known(snapshot, node) !== undefined;
  }

  /** The element that the entry names, if this reading has it and it still is what the model saw. */
  find(entry: Entry, snapshot: Snapshot): Node | undefined {
    const live = snapshot.node(entry.ref);
    if (
      live && isAtHome(entry, snapshot, live) &&
      snapshot.printsOf(live).stillMatches(entry.print, live, entry.shape)
    ) {
      entry.setting = settingOf(live);
      return live;
    }
    // Beyond the end of a cut reading there may be a second match.
    if (snapshot.look.cut) return undefined;
    // A menu that was closed and opened again may be about something else.
    const candidates = this.#namesakes(entry, snapshot)
      .filter((node) => settingOf(node) === entry.setting && !node.chain.some((one) => one.isPopUpMenu));
    const rebuilt = soleMatch(
      entry.print,
      candidates,
      (node) => snapshot.printsOf(node).of(node, entry.shape),
    );
    if (rebuilt) entry.ref = rebuilt.ax.ref;
    return rebuilt;
  }

  /** The refusal for an entry that `find` did not find, with what now stands in its place. */
  stale(index: number, snapshot: Snapshot): ToolError {
    const entry = this.entry(index);
    const candidates = new Set([snapshot.node(entry.ref) ?? [], this.#namesakes(entry, snapshot)].flat());
    return new ToolError(
      "element_no_longer_valid",
      `element ${index} is gone, or it or its row now says something else. Use a current index.`,
      { details: this.publish(snapshot, linesAround(snapshot, [...candidates].slice(0, MOST_CANDIDATES))) },
    );
  }

  /** Lets indexes live through what an action changed in its own row: a quantity, or Play to Pause. */
  carry(before: Snapshot, target: Node, after: Snapshot): void {
    const shape = before.printsOf(target).shapeOf(target);
    const row = typeof shape === "number" ? target.chain[shape]! : undefined;
    for (const old of row?.all() ?? [target]) {
      const entry = this.#held(before, old);
      const node = after.node(old.ax.ref);
      if (!entry || !node) continue;
      const now = after.printsOf(node).of(node, entry.shape);
      const was = before.printsOf(old).among(old, entry.shape);
      const is = after.printsOf(node).among(node, entry.shape);
      const bare = (print: Fingerprint) => ({ ...print, name: "", row: [], twins: 0 });
      const rowStays = String(was.row) === String(is.row) ||
        (is.siblings.length >= was.siblings.length && rowContinues(was, is));
      const nameStays = entry.print.name === now.name || node.role === "row" ||
        (old === target &&
          isNewCaption(entry.print.name, now.name, before.printsOf(old).namesakes(now).length));
      if (!entry.print.twins && isSame(bare(entry.print), bare(now)) && rowStays && nameStays) {
        entry.print = now;
      }
    }
  }

  #shelf({ pid }: App): Shelf {
    if (!this.#shelves.has(pid)) {
      this.#shelves.set(pid, { table: new IndexTable(this.counter), byRef: new Map(), byPrint: new Map() });
    }
    return this.#shelves.get(pid)!;
  }

  /** The entry that this very element has, if it still fits. */
  #held(snapshot: Snapshot, node: Node): Entry | undefined {
    const entry = this.#shelf(snapshot.app).byRef.get(node.ax.ref);
    return entry && snapshot.printsOf(node).stillMatches(entry.print, node, entry.shape) ? entry : undefined;
  }

  /** The latest entry that said just what this element says. */
  #printed(snapshot: Snapshot, node: Node): Entry | undefined {
    const prints = snapshot.printsOf(node);
    const print = prints.of(node, prints.shapeOf(node));
    return print.twins
      ? undefined
      : this.#shelf(snapshot.app).byPrint.get(keyOf(snapshot.homeOf(node), print));
  }

  /** Its own entry, or the entry of the element that it was rebuilt from. */
  #known(snapshot: Snapshot, node: Node): Entry | undefined {
    const shelf = this.#shelf(snapshot.app);
    const held = this.#held(snapshot, node);
    if (held) {
      Object.assign(held, { ref: node.ax.ref, home: snapshot.homeOf(node), setting: settingOf(node) });
      return held;
    }
    const earlier = this.#printed(snapshot, node);
    if (!earlier || this.find(earlier, snapshot) !== node) return undefined;
    shelf.byRef.set(node.ax.ref, earlier);
    return earlier;
  }

  #add(snapshot: Snapshot, node: Node): Entry {
    const prints = snapshot.printsOf(node);
    const shape = prints.shapeOf(node);
    const { app } = snapshot;
    const entry = {
      app,
      home: snapshot.homeOf(node),
      ref: node.ax.ref,
      shape,
      print: prints.of(node, shape),
      setting: settingOf(node),
    };
    this.#shelf(app).byRef.set(entry.ref, entry);
    this.#shelf(app).byPrint.set(keyOf(entry.home, entry.print), entry);
    return entry;
  }

  #namesakes(entry: Entry, snapshot: Snapshot): Node[] {
    return snapshot.roots.filter((root) => isAtHome(entry, snapshot, root))
      .flatMap((root) => snapshot.printsOf(root).namesakes(entry.print));
  }
}

/**
 * The line of each node, on which the node itself has an index even if it is plain text.
 * Unless `exactly`, the control or row that a text names stands for it.
 */
export function linesAround(snapshot: Snapshot, nodes: Node[], exactly = false): NodeLine[] {
  const lineOf = new Map(
    snapshot.lines.toReversed().flatMap((line) => line.nodes.map((node) => [node, line] as const)),
  );
  const lines = new Map<unknown, NodeLine>();
  for (const node of nodes) {
    const source = node.chain.filter((one) => one === node || one.isControl).map((one) => lineOf.get(one))
      .find(Boolean);
    const line = lines.get(source) ??
      {
        lead: source?.lead === "## " ? undefined : source?.lead,
        parts: [...source?.parts ?? []],
        nodes: [node],
      };
    const holds = (one?: Node) =>
      one === node ||
      (!exactly &&
        ((one?.isControl && node.chain.includes(one)) || (one?.role === "row" && one.name === node.name)));
    if (!line.parts.some((part) => typeof part !== "string" && holds(part.node))) {
      const position = line.parts.indexOf(node.name);
      line.parts.splice(position < 0 ? line.parts.length : position, 1, shown(node));
    }
    lines.set(source ?? node, line);
  }
  return [...lines.values()];
}

/** "Play" to "Pause" is one control. "Delete Ann" to "Delete Bob" is not, nor is a neighbour's caption. */
function isNewCaption(before: string, after: string, earlierNamesakes: number): boolean {
  return !earlierNamesakes &&
    captionContinues(before, after);
}

function isAtHome({ home }: Entry, snapshot: Snapshot, node: Node): boolean {
  const now = snapshot.homeOf(node);
  return now.scope === home.scope && (home.windowId === undefined || now.windowId === home.windowId);
}

function settingOf(node: Node): string {
  return `${node.closest("AXWindow")?.ax.title ?? ""}\n${node.closest("AXWebArea")?.ax.url ?? ""}`;
}

function keyOf({ scope, windowId }: Extent, print: Fingerprint): string {
  return `${scope} ${windowId}\n${fingerprintKey(print)}`;
}
