// Lays a tree out as lines: what stands side by side on the screen shares a line.
import type { Item, Line } from "../../core/content.ts";
import { centreOf } from "../../desktop/native/geometry.ts";
import type { Node } from "./nodes.ts";

export interface Shown extends Item {
  /** Absent for a part that takes no index. */
  node?: Node;
}

export interface NodeLine extends Line<Shown> {
  /** The nodes that the line speaks of. The first is its place. */
  nodes: Node[];
}

const UNSEEN = ["AXScrollBar", "AXSplitter", "AXColumn", "AXRuler", "AXGrowArea", "AXValueIndicator"];
const TABLES = ["AXTable", "AXOutline"];
/** Without frames to go by, this many neighbours share a line. */
const MOST_UNPLACED = 6;

export function outline(roots: Node[], labels: Set<Node>): NodeLine[] {
  const writer = new Writer(labels);
  for (const root of roots) writer.write(root);
  return writer.lines;
}

export function shown(node: Node): Shown {
  return { ...node.item(), node };
}

export function windowItem(title: string | undefined, id: number | undefined, states: string[] = []): Item {
  return { role: "window", name: title, states: [...(id === undefined ? [] : [`id=${id}`]), ...states] };
}

/** Whether the two stand on one line of the screen. Undefined when either has no frame. */
export function areLevel(a: Node, b: Node): boolean | undefined {
  const [first, second] = [a.ax.frame, b.ax.frame];
  if (!first?.height || !second?.height) return undefined;
  return second.x > first.x && Math.abs(centreOf(first).y - centreOf(second).y) <= 8;
}

class Writer {
  lines: NodeLine[] = [];
  /** The line that later parts may join. */
  #open?: NodeLine;

  constructor(private readonly labels: Set<Node>) {}

  write(node: Node): void {
    const { role } = node.ax;
    if (UNSEEN.includes(role) || this.labels.has(node)) return;
    // mac_window does what the other buttons of a title bar do.
    if (node.isWindowButton && node.ax.subrole !== "AXCloseButton") return;
    if (role === "AXWindow" || node.role === "dialog" || node.isPopUpMenu) return this.#surface(node);
    if (role === "AXMenuBarItem") return this.#barMenu(node, [shown(node)]);
    if (role === "AXRow") return this.#row(node);
    if (node.role === "heading") return this.#heading(node);
    if (node.isText) {
      if (node.name && !(node.parent?.isText && node.parent.name.includes(node.name))) {
        this.#add(node, node.name);
      }
      return node.children.forEach((child) => this.write(child));
    }
    if (node.isControl) return this.#control(node);
    if (TABLES.includes(role) || node.ax.editable) this.#whole(node, [shown(node)]);
    else if (node.name && !node.children.length) this.#add(node, shown(node));
    else if (node.name && !isSaidElsewhere(node)) this.#add(node, node.name);
    for (const child of node.children) this.write(child);
  }

  #surface(node: Node): void {
    const item = node.ax.role === "AXWindow" ? windowItem(node.ax.title, node.ax.windowId) : node.item();
    this.#whole(node, [item], "## ");
    const sheets = node.children.filter((child) => child.ax.role === "AXSheet");
    for (const sheet of sheets) this.write(sheet);
    if (sheets.length) this.lines.push({ lead: "(behind it)", parts: [], nodes: [node] });
    this.#open = undefined;
    for (const child of node.children) if (!sheets.includes(child)) this.write(child);
    this.#open = undefined;
  }

  #heading(node: Node): void {
    const controls = node.all().filter((one) => one.isControl);
    const said = node.name && !controls.some(({ name }) => name === node.name) ? [node.name] : [];
    if (said.length || controls.length) {
      this.#whole(node, [...said, ...controls.map(shown)], "## ").nodes.push(...controls);
    }
  }

  #control(node: Node): void {
    if (node.role === "menuitem" && !node.name) return;
    const previous = this.#open?.parts.at(-1);
    // Web pages show a label as text, and also give it to the control as its name.
    if (previous === node.name) this.#open!.parts.pop();
    this.#add(node, shown(node));
    const visit = (child: Node) => {
      if (child.role === "dialog" || child.isPopUpMenu || child.role === "list") this.write(child);
      // A page's closed pop-up holds its chosen item, which its value has said.
      else if (child.role === "menuitem" && child.name === node.ax.value) return;
      else if (child.isControl) child.name && this.write(child);
      else child.children.forEach(visit);
    };
    node.children.forEach(visit);
  }

  /** One line for a menu of the menu bar, then one for each of its submenus. */
  #barMenu(node: Node, start: (string | Shown)[]): void {
    const items = node.children.flatMap((menu) => menu.children).filter((item) => item.name);
    // The Apple menu is the same in every app, and needs approval.
    const listed = isAppleMenu(node) && !node.ax.selected ? [] : items;
    this.#whole(node, [...start, ...listed.map(shown)]).nodes.push(...listed);
    for (const item of listed.filter(({ children }) => children[0]?.children.length)) {
      this.#barMenu(item, [`${item.path.join(" > ")}:`]);
    }
  }

  #row(row: Node): void {
    const line = this.#whole(row, [shown(row)], "  ".repeat(Math.min(row.ax.level ?? 0, 12)));
    const overlays: Node[] = [];
    let unsaidName: string | undefined = row.name;
    const partsOf = (node: Node): (string | Shown)[] => {
      // A page's tree puts a row's children inside it.
      if (node.role === "row" && node.parent!.closest("AXRow", "AXTable") === row) {
        return overlays.push(node), [];
      }
      line.nodes.push(node);
      overlays.push(...node.children.filter((child) => child.role === "dialog" || child.isPopUpMenu));
      if (node.isControl) return [shown(node)];
      const inner = node.children.filter((child) => !overlays.includes(child)).flatMap(partsOf);
      if ((inner.length && !node.isText) || !node.name) return inner;
      const within = inner.filter((part) => typeof part !== "string" || !node.name.includes(part));
      if (node.name !== unsaidName) return [node.name, ...within];
      unsaidName = undefined;
      return within;
    };
    for (const [position, cell] of row.children.entries()) {
      if (cell.role === "dialog" || cell.isPopUpMenu) overlays.push(cell);
      else line.parts.push(...(position ? ["|"] : []), ...partsOf(cell));
    }
    while (line.parts.at(-1) === "|") line.parts.pop();
    for (const overlay of overlays) this.write(overlay);
  }

  #whole(node: Node, parts: (string | Shown)[], lead?: string): NodeLine {
    this.#open = undefined;
    this.lines.push({ lead: lead || undefined, parts, nodes: [node] });
    return this.lines.at(-1)!;
  }

  #add(node: Node, part: string | Shown): void {
    const line = this.#open;
    const last = line?.nodes.at(-1);
    const joins = line && last &&
      (areLevel(last, node) ?? (last.parent === node.parent && line.nodes.length < MOST_UNPLACED));
    if (!joins) return void (this.#open = this.#whole(node, [part]));
    // Two texts on a line would run together.
    if (typeof part === "string" && typeof line.parts.at(-1) === "string" && !node.closest("AXWebArea")) {
      line.parts.push("|");
    }
    line.parts.push(part);
    line.nodes.push(node);
  }
}

/** A group's name often repeats its content, and a page's name its window's title. */
function isSaidElsewhere(node: Node): boolean {
  return node.name === node.closest("AXWindow")?.name ||
    node.texts().some((text) => node.name.includes(text));
}

/** Its title is "Apple" in every language. The first status item, in a bar of its own, is not it. */
export function isAppleMenu({ ax, parent }: Node): boolean {
  const isFirst = parent?.children[0]?.ax.ref === ax.ref && parent.children.length > 1 && !parent.parent &&
    ax.subrole !== "AXMenuExtra";
  return ax.role === "AXMenuBarItem" && (ax.title === "Apple" || isFirst);
}
