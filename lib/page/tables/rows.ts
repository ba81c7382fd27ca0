// Finds tables and grids, and lays their cells out in columns.
import { collapse } from "../dom/names.ts";
import { CELL_ROLES, roleOf } from "../dom/roles.ts";
import { childrenOf, closest, contains, isElement, lineage, queryAll, shadowOf } from "../dom/tree.ts";
import { isSeen, lookOf } from "../dom/visibility.ts";
import { elementOf, handleOf, publish } from "../identity/handles.ts";
import type { PageLine } from "../protocol.ts";
import { CellReader, kindOf } from "./cells.ts";

/** By column. A column that no cell covers has no entry. */
export type Cells = (string | undefined)[];

const TABLE_ROLES = new Set(["table", "grid", "treegrid"]);
const MOST_CANDIDATES = 20;
/** Rows that only size the columns come first. */
const SIZING_ROWS = 5;
/** In pixels. */
const SCROLL_BAR = 20;
const LARGEST_GAP = 20;
/** HTML's own limit on `colspan`, and a spreadsheet's on columns. */
const WIDEST = { span: 1_000, table: 16_384 };

const isTable = (element: Element) => TABLE_ROLES.has(roleOf(element));

/** The table that the root is, else those in it, else the one around it. `frames` may hold more. */
export function findTables(root?: number): { handles: number[]; lines: PageLine[]; frames: number[] } {
  const top = root === undefined ? document.documentElement : elementOf(root);
  const shownIn = (selector: string) =>
    queryAll(selector).filter((element) => {
      const look = contains(top, element) && lookOf(element);
      return look && isSeen(look);
    });
  const inside = isTable(top)
    ? [top]
    : shownIn("table,[role~=table],[role~=grid],[role~=treegrid]").filter(isTable);
  const around = closest(top, isTable);
  const found = (inside.length ? inside : around ? [around] : []).slice(0, MOST_CANDIDATES);
  const tables = [...new Set(found.map((table) => neighbourOf(table, "below") ?? table))];
  const lines = tables.length && publish(tables.map((element) => {
    const rows = rowsOf(element);
    const first = rows[0] ? new Layout().place(rows[0], new CellReader()).filter(Boolean).join(" | ") : "";
    const name = collapse(element.getAttribute("aria-label") ?? "");
    return {
      place: element,
      parts: [{ element, role: "table", name, states: [`rows=${rows.length}`], hint: first }],
    };
  }));
  return {
    handles: tables.map((table) => handleOf(table)),
    lines: lines || [],
    frames: isTable(top) ? [] : shownIn("iframe,frame").map((frame) => handleOf(frame)),
  };
}

/** The table's rows that are laid out, with a head first and a foot last. */
export function rowsOf(table: Element): Element[] {
  return [neighbourOf(table, "above") ?? [], table].flat().flatMap(ownRows);
}

function ownRows(table: Element): Element[] {
  const [first] = table instanceof HTMLTableElement ? table.rows : [];
  const rows = first && isRow(first) ? [...(table as HTMLTableElement).rows] : descendants(table, isRow);
  return rows.filter((row, position) =>
    row.checkVisibility({ visibilityProperty: true })
      ? position >= SIZING_ROWS || !isFlat(row)
      : getComputedStyle(row).display === "contents"
  );
}

/** Whether it only gives the columns their widths. */
function isFlat(row: Element): boolean {
  return row instanceof HTMLTableRowElement &&
    [row, ...row.children].every((part) => part.getBoundingClientRect().height < 3);
}

/** A head that stays in place is often a table of its own, right above the pane in which the rows scroll. */
function neighbourOf(table: Element, side: "above" | "below"): Element | undefined {
  if (!(table instanceof HTMLTableElement) || isAllHead(table) !== (side === "below")) return undefined;
  const sibling = side === "above" ? "previousElementSibling" : "nextElementSibling";
  const beside = lineage(table).take(3).find((block) => block[sibling])?.[sibling];
  const other = beside instanceof HTMLTableElement ? beside : beside?.querySelector("table");
  if (!other || isAllHead(other) === isAllHead(table)) return undefined;
  const [head, body] = side === "above" ? [other, table] : [table, other];
  const [upper, lower] = [head.getBoundingClientRect(), body.getBoundingClientRect()];
  const hasOwnHead = [...body.tHead?.rows ?? []].some((row) => !isFlat(row));
  const isAligned = Math.abs(upper.left - lower.left) < 3 &&
    Math.abs(upper.width - lower.width) <= SCROLL_BAR;
  const scrolled = lineage(body).filter((block) => !contains(block, head)).reduce(
    (sum, { scrollTop }) => sum + scrollTop,
    0,
  );
  const isSticky = lineage(head).take(3).some((block) => getComputedStyle(block).position === "sticky");
  const isAdjacent = isSticky || Math.abs(lower.top + scrolled - upper.bottom) <= LARGEST_GAP;
  return isAligned && isAdjacent && !hasOwnHead ? other : undefined;
}

function isAllHead({ rows, tHead }: HTMLTableElement): boolean {
  return rows.length > 0 && rows.length === tHead?.rows.length;
}

function isRow(element: Element): boolean {
  return roleOf(element) === "row";
}

function isCell(element: Element): boolean {
  return element instanceof HTMLTableCellElement || CELL_ROLES.has(roleOf(element));
}

/** The outermost elements that pass. A table that only holds a grid's rows is gone through. */
function descendants(parent: Element, test: (element: Element) => boolean, found: Element[] = []): Element[] {
  if (parent.localName === "slot" || shadowOf(parent)) {
    for (const child of childrenOf(parent)) if (isElement(child)) visit(child);
  } else for (let child = parent.firstElementChild; child; child = child.nextElementSibling) visit(child);
  return found;

  function visit(child: Element): void {
    if (test(child)) found.push(child);
    else descendants(child, test, found);
  }
}

export function numberIn(element: Element, attribute: string): number {
  return parseInt(element.getAttribute(attribute) ?? "") || 0;
}

/** Takes rows in order, and repeats a cell in each row and column that it spans. */
export class Layout {
  /** By column, the cell that reaches down from above, and how many more rows it covers. */
  #spans: ({ text: string; left: number } | undefined)[] = [];
  #group?: Element | null;

  place(row: Element, reader: CellReader): Cells {
    // A span ends with its group of rows.
    if (row.parentElement !== this.#group) [this.#spans, this.#group] = [[], row.parentElement];
    const cells: Cells = this.#spans.map((span) => span && span.left-- > 0 ? span.text : undefined);
    const kind = kindOf(row);
    let column = Math.max(0, numberIn(row, "aria-colindex") - 1);
    for (const [position, cell] of descendants(row, isCell).entries()) {
      const text = reader.read(cell, kind, position);
      if (text === undefined) continue;
      const { stated, across, down } = extentOf(cell);
      if (stated) column = stated - 1;
      else while (cells[column] !== undefined) column++;
      for (const end = Math.min(column + across, WIDEST.table); column < end; column++) {
        cells[column] = text;
        if (down > 1) this.#spans[column] = { text, left: down - 1 };
      }
    }
    return cells;
  }
}

function extentOf(cell: Element): { stated: number; across: number; down: number } {
  if (!cell.hasAttributes()) return { stated: 0, across: 1, down: 1 };
  const { colSpan = 1, rowSpan = 1 } = cell as HTMLTableCellElement;
  return {
    stated: Math.max(0, numberIn(cell, "aria-colindex")),
    across: Math.min(Math.max(colSpan, numberIn(cell, "aria-colspan")), WIDEST.span),
    down: Math.max(rowSpan || Infinity, numberIn(cell, "aria-rowspan")),
  };
}
