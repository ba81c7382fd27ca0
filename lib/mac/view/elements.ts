// Indexes name what the model saw: an element, its window, and what it and its row said at the time.
import type { Line } from "../../core/content.ts";
import { ToolError } from "../../core/errors.ts";
import type { App } from "../../desktop/native/helper-protocol.ts";
import type { Use } from "../../loop/identity.ts";
import type { IndexCounter } from "../../loop/indexes.ts";
import { PolledAuthors } from "../../loop/polling.ts";
import { type Entry, newAuthor, Registry, type Resolution, type Surface } from "../../loop/registry.ts";
import { kindOf, type RowPosition, textOf } from "./context.ts";
import type { NamedSecrets } from "../../policy/named-secrets.ts";
import { REDACTED } from "../../policy/redaction.ts";
import type { ConcealedPastes } from "../concealed-pastes.ts";
import type { Node } from "./nodes.ts";
import { type NodeLine, shown } from "./outline.ts";
import type { Extent, Snapshot } from "./snapshot.ts";

export interface Anchor {
  app: App;
  home: Extent;
  ref: string;
  position: RowPosition;
  kind: string;
}

/** The indexes of one running app. */
interface AppIndexes {
  registry: Registry<Node, Anchor>;
  authors: PolledAuthors;
}

const MOST_CANDIDATES = 8;

export class Elements {
  #apps = new Map<number, AppIndexes>();

  constructor(
    private readonly counter: IndexCounter,
    readonly pastes: ConcealedPastes,
    private readonly namedSecrets: NamedSecrets,
  ) {}

  entry(index: number): Entry<Anchor> {
    const entry = this.#apps.values().map(({ registry }) => registry.entry(index)).find(Boolean);
    if (!entry) throw this.counter.missing(index);
    return entry;
  }

  /** A process id is used again, so an app's indexes must end with it. */
  forgetAllBut(running: App[]): void {
    for (const pid of this.#apps.keys()) {
      if (!running.some((app) => app.pid === pid)) this.#apps.delete(pid);
    }
  }

  /** Lines for a reply. Without `assigning`, an element that the model never saw gets no index. */
  publish(snapshot: Snapshot, lines: NodeLine[], assigning = true): Line[] {
    const { registry, surface } = this.#at(snapshot);
    const published = lines.map(({ mark, lead, parts }) => ({
      mark,
      lead,
      parts: parts.map((part) => {
        if (typeof part === "string") return part;
        const { node, ...item } = part;
        if (node && this.pastes.withholds(snapshot, node)) item.value = REDACTED;
        const names = node?.isSecure ? this.namedSecrets.namesFor({ app: snapshot.app.bundleId ?? "" }) : [];
        if (names.length) item.states = [...item.states ?? [], `secret=${names.join("|")}`];
        const entry = node && (assigning ? registry.show(surface, node) : registry.entryAt(node.ax.ref));
        return { ...item, index: entry?.id };
      }),
    }));
    registry.tickers.noteReply();
    return published;
  }

  /** Whether the index that the node was last shown with still names it. */
  hasIndex(snapshot: Snapshot, node: Node): boolean {
    const { registry, surface } = this.#at(snapshot);
    const entry = registry.entryAt(node.ax.ref);
    return entry !== undefined && registry.resolve(surface, entry).element === node;
  }

  /** Whether the node's index has expired because the node now shows another record. */
  hasLostRecord(snapshot: Snapshot, node: Node): boolean {
    const { registry, surface } = this.#at(snapshot);
    const entry = registry.entryAt(node.ax.ref);
    return Boolean(entry?.context.record.length) &&
      /changed|ended/.test(registry.match(surface, entry!, node));
  }

  /** The element that the entry names, if this reading has it and it still is what the model saw. */
  find(entry: Entry<Anchor>, snapshot: Snapshot): Resolution<Node> {
    const { registry, surface } = this.#at(snapshot);
    return registry.resolve(surface, entry);
  }

  /** The refusal for an entry that `find` did not find, with what now stands in its place. */
  stale(index: number, snapshot: Snapshot): ToolError {
    const { anchor, context } = this.entry(index);
    const live = snapshot.node(anchor.ref);
    const candidates = new Set([live ?? [], namesakesOf(anchor, snapshot)].flat());
    const seen = new Set(context.record.map(({ text }) => text));
    const record = live && context.record.length
      ? snapshot.contextsOf(live).of(live, anchor.position).record
      : [];
    const news = record.filter(({ text }) => !seen.has(text)).flatMap(({ place }) =>
      snapshot.node(String(place)) ?? []
    );
    const lines = snapshot.lines.filter(({ nodes }) =>
      nodes.some((node) => news.includes(node)) && !nodes.includes(live!)
    );
    return new ToolError(
      "element_no_longer_valid",
      `element ${index} is gone, or it, its row or its record now says something else. Use a current index.`,
      {
        details: this.publish(snapshot, [
          ...lines.slice(0, MOST_CANDIDATES),
          ...linesAround(snapshot, [...candidates].slice(0, MOST_CANDIDATES)),
        ]),
      },
    );
  }

  /** Records what an action on `target` changed, so that indexes live through what is harmless. */
  noteAction(
    before: Snapshot,
    after: Snapshot,
    changed: Node[],
    action: { target?: Node; use: Use; isReported: boolean },
  ): void {
    const { registry, authors, surface } = this.#at(before);
    const author = newAuthor(action.isReported);
    const { target, use } = action;
    if (target && before.node(target.ax.ref) === target) {
      const position = before.contextsOf(target).rowPositionOf(target);
      registry.noteTarget(
        surface,
        author,
        target,
        use,
        typeof position === "number" ? target.chain[position]!.all() : [],
      );
    }
    authors.note(author, changed.map(textOf));
    registry.followAction(this.#at(after).surface);
  }

  #at(snapshot: Snapshot): AppIndexes & { surface: Surface<Node, Anchor> } {
    const { pid } = snapshot.app;
    if (!this.#apps.has(pid)) {
      this.#apps.set(pid, {
        registry: new Registry(() => this.counter.next()),
        authors: new PolledAuthors(),
      });
    }
    const indexes = this.#apps.get(pid)!;
    return { ...indexes, surface: surfaceOf(snapshot, indexes.authors) };
  }
}

function surfaceOf(snapshot: Snapshot, { authorOf }: PolledAuthors): Surface<Node, Anchor> {
  return {
    placeOf: ({ ax }) => ax.ref,
    anchorOf: (node, earlier) => ({
      app: snapshot.app,
      home: snapshot.homeOf(node),
      ref: node.ax.ref,
      position: earlier?.position ?? snapshot.contextsOf(node).rowPositionOf(node),
      kind: kindOf(node),
    }),
    elementAt(anchor) {
      const node = snapshot.node(anchor.ref);
      return node && isAtHome(anchor, snapshot, node) ? node : undefined;
    },
    contextOf: (node, { position }) => snapshot.contextsOf(node).of(node, position),
    layoutOf: (node, { position }) => ({ ...snapshot.contextsOf(node).layoutOf(node, position), authorOf }),
    // Beyond the end of a cut reading there may be a second match, and a menu that was opened again may be about something else.
    candidatesFor: ({ anchor }) =>
      snapshot.look.cut
        ? []
        : namesakesOf(anchor, snapshot).filter((node) => !node.chain.some((one) => one.isPopUpMenu)),
  };
}

function namesakesOf(anchor: Anchor, snapshot: Snapshot): Node[] {
  return snapshot.roots.filter((root) => isAtHome(anchor, snapshot, root))
    .flatMap((root) => snapshot.contextsOf(root).ofKind(anchor.kind));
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

function isAtHome({ home }: Anchor, snapshot: Snapshot, node: Node): boolean {
  const now = snapshot.homeOf(node);
  return now.scope === home.scope && (home.windowId === undefined || now.windowId === home.windowId);
}
