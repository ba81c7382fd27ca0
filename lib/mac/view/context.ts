// What stands around each element of one window, at one reading.
import type { Context, Layout, Row } from "../../loop/identity.ts";
import { type Text, wordingOf } from "../../loop/texts.ts";
import type { Node } from "./nodes.ts";

/**
 * Where an element's row stood when it was seen: so many steps up, in the text before it, or nowhere. It is kept,
 * because a card is recognized by its neighbours, and they may be gone by the time that it is checked.
 */
export type RowPosition = number | "lead" | "none";

const LISTS = ["AXList", "AXGrid"];
const MOST_TEXTS = 64;
/** Below the smallest node budget, so that a longer reading of the window yields the same record. */
const MOST_RECORD_NODES = 600;
const DIALOG_TEXTS = 2;

export class Contexts {
  #namesakes: Map<string, Node[]>;
  /** For each group of namesakes, how many of them each ancestor holds. */
  #holders = new Map<string, Map<Node, number>>();
  #twins = new Map<string, Map<string, Node[]>>();
  #texts = new Map<Node, Text[]>();
  #leads = new Map<Node, Node | undefined>();
  #records = new Map<Node, Text[]>();

  constructor(private readonly nodes: Node[]) {
    this.#namesakes = Map.groupBy(nodes, kindOf);
  }

  ofKind(kind: string): Node[] {
    return this.#namesakes.get(kind) ?? [];
  }

  rowPositionOf(node: Node): RowPosition {
    const { chain } = node;
    const row = chain.findIndex(({ ax, parent }) =>
      ax.role === "AXRow" || (parent && LISTS.includes(parent.ax.role) && !LISTS.includes(ax.role))
    );
    if (row >= 0) return row;
    if (isSelfContained(node) || this.ofKind(kindOf(node)).length < 2) return "none";
    // A repeated control belongs to the largest block that holds no other like it.
    const card = chain.findLastIndex((one) => this.#holdersOf(node).get(one) === 1);
    return card > 0 && chain[card]!.parent && this.#rowTextsOf(node, card).length ? card : "lead";
  }

  of(node: Node, position: RowPosition): Context {
    const row = position === "none" ? undefined : this.#rowOf(node, position);
    const isBound = !row?.texts.length && !isSelfContained(node) && node.isControl;
    return {
      role: roleOf(node),
      // A row's name is its first text, and is judged as that.
      name: { text: node.role === "row" ? "" : nameOf(node), place: node.ax.ref },
      row,
      scope: isBound ? [] : scopeOf(node),
      record: isBound ? this.#recordOf(paneOf(node)) : [],
      isAsked: paneOf(node).isDialog,
    };
  }

  layoutOf(node: Node, position: RowPosition): Omit<Layout, "authorOf"> {
    const nodeOf = ({ place }: Text) => this.nodes.find(({ ax }) => ax.ref === place);
    const block = () => node.chain.slice(1).find((one) => one.all().some(({ isText }) => isText));
    return {
      siblings: () => {
        const others = position === "lead"
          ? this.ofKind(kindOf(node))
          : siblingsOf(node.chain[Number(position) || 0]!);
        return others.filter((other) => !node.chain.includes(other)).map((other) =>
          position === "none"
            ? [other.name]
            : (position === "lead" ? this.#rowTextsOf(other, position) : this.#textsOf(other)).map((
              { text },
            ) => text)
        );
      },
      comesAfterElement: (text) => this.nodes.indexOf(nodeOf(text)!) > this.nodes.indexOf(node),
      isBesideElement: (text) => nodeOf(text)?.chain.includes(block()!) ?? false,
    };
  }

  #rowOf(node: Node, position: Exclude<RowPosition, "none">): Row {
    const texts = this.#rowTextsOf(node, position);
    const kind = kindOf(node);
    if (!this.#twins.has(kind)) {
      const wording = (one: Node) => wordingOf(this.#rowTextsOf(one, this.rowPositionOf(one)));
      this.#twins.set(kind, Map.groupBy(this.ofKind(kind), wording));
    }
    const alike = this.#twins.get(kind)!.get(wordingOf(texts)) ?? [];
    const row = position === "lead" ? undefined : node.chain[position];
    return {
      place: (row ?? node).ax.ref,
      texts,
      listSize: row?.parent?.ax.rowCount ?? row?.parent?.children.length ?? this.ofKind(kind).length,
      twins: alike.length - Number(alike.includes(node)),
      // A table reuses its rows, so twins are told apart only by their place in it.
      tiebreak: String(node.closest("AXRow")?.ax.rowIndex ?? ""),
    };
  }

  #rowTextsOf(node: Node, position: RowPosition): Text[] {
    const source = position === "none"
      ? undefined
      : position === "lead"
      ? this.#leadOf(node)
      : node.chain[position];
    return source ? this.#textsOf(source) : [];
  }

  /** The text that stands before a control, past any controls between them. */
  #leadOf(node: Node): Node | undefined {
    if (!this.#leads.has(node)) {
      let lead: Node | undefined;
      for (const sibling of node.parent?.children ?? []) {
        this.#leads.set(sibling, lead);
        if (!sibling.isControl) lead = sibling.isText ? sibling : undefined;
      }
    }
    return this.#leads.get(node);
  }

  #textsOf(node: Node): Text[] {
    if (!this.#texts.has(node)) this.#texts.set(node, textsIn(node, () => false).slice(0, MOST_TEXTS));
    return this.#texts.get(node)!;
  }

  /** Of a table or a list, only the selection is what a toolbar acts on. */
  #recordOf(pane: Node): Text[] {
    if (!this.#records.has(pane)) {
      const read = new Set(pane.all().slice(0, MOST_RECORD_NODES));
      const isLeftOut = (one: Node) => !read.has(one) || (one.ax.role === "AXRow" && !one.ax.selected);
      const texts = textsIn(pane, isLeftOut).filter(({ kind }) => kind !== "caption");
      this.#records.set(pane, [...addressOf(pane), ...texts]);
    }
    return this.#records.get(pane)!;
  }

  #holdersOf(node: Node): Map<Node, number> {
    const kind = kindOf(node);
    if (!this.#holders.has(kind)) {
      const counts = new Map<Node, number>();
      for (const holder of this.#namesakes.get(kind)!.flatMap(({ chain }) => chain)) {
        counts.set(holder, (counts.get(holder) ?? 0) + 1);
      }
      this.#holders.set(kind, counts);
    }
    return this.#holders.get(kind)!;
  }
}

/** What a node itself says, as identity reads it. */
export function textOf(node: Node): Text {
  const { ref: place, role, value } = node.ax;
  // A document's title gains a suffix when it is edited, and an inbox's when mail comes.
  if (role === "AXWindow") return { text: node.ownName.replace(/ [-–—] .*/, ""), place, kind: "heading" };
  if (node.isTextInput && !node.isCellField) {
    return { text: node.isSecure || role === "AXTextArea" ? "" : String(value ?? ""), place, kind: "value" };
  }
  if (node.isCellField) return { text: node.isSecure ? "" : String(value ?? ""), place };
  const isTitle = node.role === "link" || node.isToggle;
  const kind = node.chain.some(({ role }) => role === "heading")
    ? "heading"
    : node.isControl && !isTitle
    ? "caption"
    : undefined;
  return { text: node.isControl ? node.name : node.role === "img" ? "" : node.ownName, place, kind };
}

/** A menu or a dialog that has opened inside a block says nothing of what that block is. */
function textsIn(node: Node, isLeftOut: (one: Node) => boolean): Text[] {
  const own = textOf(node);
  const inner = (node.isControl || node.isText) && own.text
    ? []
    : node.children.filter((child) => child.ax.role !== "AXMenu" && !child.isDialog && !isLeftOut(child));
  return [...own.text ? [own] : [], ...inner.flatMap((child) => textsIn(child, isLeftOut))];
}

function isSelfContained(node: Node): boolean {
  return node.isText || node.isWindowButton || node.role === "tab" ||
    node.closest("AXMenu", "AXMenuBar") !== undefined;
}

function paneOf(node: Node): Node {
  return node.chain.find((one) => one.isDialog || one.ax.role === "AXWebArea") ?? node.chain.at(-1)!;
}

function addressOf(node: Node): Text[] {
  const { url, ref } = node.closest("AXWebArea")?.ax ?? {};
  return url ? [{ text: url, place: `${ref} address`, kind: "address" }] : [];
}

/** One dialog may follow another in the same elements, and one context menu may serve every row. */
function scopeOf(node: Node): Text[] {
  const over = node.chain.find((one) => one.isDialog || one.ax.role === "AXMenu");
  if (over?.isDialog) {
    return textsIn(over, ({ ax }) => ax.role === "AXRow").filter(({ kind }) => !kind).slice(0, DIALOG_TEXTS);
  }
  if (!over) {
    return node.isWindowButton
      ? []
      : [...addressOf(node), ...node.closest("AXWindow") ? [textOf(node.closest("AXWindow")!)] : []];
  }
  const { frame, ref } = over.ax;
  const path = over.chain.filter(({ ax }) => ax.role !== "AXWindow").map(({ ownName }) => ownName);
  const text = [...path, ...over.isPopUpMenu ? [`at ${frame?.x},${frame?.y}`] : []].join("\n");
  return [{ text, place: `${ref} menu`, kind: "address" }];
}

function siblingsOf(node: Node): Node[] {
  return node.parent?.children.filter(({ ax }) => ax.role === node.ax.role) ?? [];
}

/** A cell's field is shown as text until it is edited, and stays the same element. */
function roleOf(node: Node): string {
  return node.isCellField ? "cell" : node.role;
}

/** An icon is known by its help text, and a cell by its column. */
function nameOf(node: Node): string {
  if (!node.isCellField) return node.name || (node.clue ?? "");
  return String(node.closest("AXRow")!.children.findIndex((cell) => node.chain.includes(cell)));
}

export function kindOf(node: Node): string {
  return `${roleOf(node)}\n${nameOf(node)}`;
}
