// Fingerprints for the elements of one reading.
import { type Fingerprint, isSame, type RowAmong, rowKey } from "../../loop/identity.ts";
import type { Node } from "./nodes.ts";
import { areLevel } from "./outline.ts";

/**
 * Where an element's context stood when it was seen: so many steps up, in the text before it, or nowhere. It is
 * kept, because a card is recognized by its neighbours, and they may be gone by the time that it is checked.
 */
export type Shape = number | "lead" | "alone";

const LISTS = ["AXList", "AXGrid"];
const PROGRESS = /[\d.,]+\s*(%|[kMGT]i?B\b)/gi;
const MOST_TEXTS = 64;
const DIALOG_TEXTS = 2;

export class Prints {
  #namesakes: Map<string, Node[]>;
  /** For each group of namesakes, how many of them each ancestor holds. */
  #holders = new Map<string, Map<Node, number>>();
  #twins = new Map<string, Map<string, Node[]>>();
  #texts = new Map<Node, string[]>();
  #leads = new Map<Node, Node | undefined>();
  #sections = new Map<Node, string>();

  constructor(nodes: Node[]) {
    this.#namesakes = Map.groupBy(nodes, kindOf);
  }

  /** The elements that could be the one that was seen. */
  namesakes({ role, name }: Pick<Fingerprint, "role" | "name">): Node[] {
    return this.#namesakes.get(`${role}\n${rowKey([name])}`) ?? [];
  }

  shapeOf(node: Node): Shape {
    const { chain } = node;
    const row = chain.findIndex(({ ax, parent }) =>
      ax.role === "AXRow" || (parent && LISTS.includes(parent.ax.role) && !LISTS.includes(ax.role))
    );
    if (row >= 0) return row;
    if (node.isText || node.isWindowButton || node.closest("AXMenu", "AXMenuBar")) return "alone";
    const isRepeated = this.#namesakes.get(kindOf(node))!.length > 1;
    // A repeated control belongs to the largest block that holds no other like it.
    const card = isRepeated ? chain.findLastIndex((one) => this.#holdersOf(node).get(one) === 1) : 0;
    if (card > 0 && chain[card]!.parent && this.#rowOf(node, card).length) return card;
    const lead = this.#leadOf(node);
    return lead && (isRepeated || areLevel(lead, node)) ? "lead" : "alone";
  }

  of(node: Node, shape: Shape): Fingerprint {
    const row = this.#rowOf(node, shape);
    const kind = kindOf(node);
    if (!this.#twins.has(kind)) {
      const context = (one: Node) => this.#contextOf(one, this.#rowOf(one, this.shapeOf(one)));
      this.#twins.set(kind, Map.groupBy(this.#namesakes.get(kind)!, context));
    }
    const alike = this.#twins.get(kind)!.get(this.#contextOf(node, row)) ?? [];
    return {
      role: roleOf(node),
      name: nameOf(node),
      section: this.#sectionOf(node),
      row,
      twins: alike.length - Number(alike.includes(node)),
      // A table reuses its rows, so twins are told apart only by their place in it.
      tiebreak: String(node.closest("AXRow")?.ax.rowIndex ?? ""),
    };
  }

  /** Whether a live element still is what was seen. The text before Cancel is often a running count. */
  stillMatches(seen: Fingerprint, node: Node, shape: Shape): boolean {
    const now = this.of(node, shape);
    if (isSame(seen, now)) return true;
    const steady = (print: Fingerprint) => ({
      ...print,
      row: print.row.map((text) => text.replace(PROGRESS, "")),
    });
    return shape === "lead" && isSame(steady(seen), steady(now));
  }

  among(node: Node, shape: Shape): RowAmong {
    const row = typeof shape === "number" ? node.chain[shape] : undefined;
    const siblings = row?.parent?.children.filter((one) => one !== row && one.ax.role === row.ax.role) ?? [];
    return { row: this.#rowOf(node, shape), siblings: siblings.map((one) => this.#textsOf(one)) };
  }

  #rowOf(node: Node, shape: Shape): string[] {
    if (shape === "alone") return [];
    if (shape === "lead") return [this.#leadOf(node)?.name ?? ""];
    const row = node.chain[shape];
    // Its own caption is its name, and is judged as that.
    return row ? this.#textsOf(row).filter((text) => !node.isControl || text !== node.name) : [];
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

  #contextOf(node: Node, row: string[]): string {
    return `${this.#sectionOf(node)}\n${rowKey(row)}`;
  }

  #textsOf(node: Node): string[] {
    if (!this.#texts.has(node)) {
      // A card's own description is often all that says what it stands for.
      const own = node.isControl || !node.ownName ? [] : [node.ownName];
      // A menu that has popped up inside it says nothing of what it is.
      const menu = node.closest("AXMenu");
      const controls = node.all().filter((one) =>
        one.isControl && one.name && one.closest("AXMenu") === menu
      );
      const said = [
        ...node.texts(),
        ...own,
        ...controls.filter((one) => one.isToggle).map(({ name }) => name),
      ];
      // Buttons come and go with the pointer, so they count only in a row that has nothing else.
      this.#texts.set(node, (said.length ? said : controls.map(({ name }) => name)).slice(0, MOST_TEXTS));
    }
    return this.#texts.get(node)!;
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

  /** One dialog may follow another in the same elements, and one context menu may serve every row. */
  #sectionOf(node: Node): string {
    const over = node.chain.find((one) => one.isDialog || one.ax.role === "AXMenu");
    if (!over) return "";
    if (!this.#sections.has(over)) {
      const { frame } = over.ax;
      const said = over.isDialog
        ? over.all().filter((one) => one.role === "text" && !one.closest("AXRow", "AXList")).slice(
          0,
          DIALOG_TEXTS,
        )
        : over.chain;
      const place = over.isPopUpMenu ? [`at ${frame?.x},${frame?.y}`] : [];
      this.#sections.set(
        over,
        [...said.map((one) => one.ax.role === "AXWindow" ? "" : one.ownName), ...place].join("\n"),
      );
    }
    return this.#sections.get(over)!;
  }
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

function kindOf(node: Node): string {
  return `${roleOf(node)}\n${rowKey([nameOf(node)])}`;
}
