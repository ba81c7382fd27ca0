// What moved between two pictures, on a coarse grid that video noise does not disturb.
import type { Box } from "../ocr/raster.ts";
import type { Picture } from "./picture.ts";

/** Cells of the grid, numbered row by row. */
export type Cells = Set<number>;

const COLUMNS = 32;
const ROWS = 64;
const LEAST_MEAN_DIFFERENCE = 4;
const CARET = { columns: 2, rows: 4 };
/** In shades, and in shares of the width. Video noise is fainter, and a caret narrower. */
const STROKE = { contrast: 24, width: 0.013 };

/** Leaves out the status bar, the `ignored` cells and a blinking caret. */
export function differences(a: Picture, b: Picture, ignored: Cells = new Set()): Cells {
  const { width, height, data } = b.sketch;
  const isResized = a.sketch.width !== width || a.sketch.height !== height;
  const sums = new Float32Array(COLUMNS * ROWS).fill(isResized ? Infinity : 0);
  const { safe, statusBar } = b.area;
  for (let y = Math.ceil(statusBar * height); !isResized && y < safe.bottom * height - 1; y++) {
    const row = Math.floor(y * ROWS / height) * COLUMNS;
    for (let x = Math.ceil(safe.left * width); x < safe.right * width - 1; x++) {
      sums[row + Math.floor(x * COLUMNS / width)]! += Math.abs(
        data[y * width + x]! - a.sketch.data[y * width + x]!,
      );
    }
  }
  const least = LEAST_MEAN_DIFFERENCE * data.length / sums.length;
  const cells = [...sums.keys()].filter((cell) => sums[cell]! >= least && (isResized || !ignored.has(cell)));
  const span = (places: number[]) => Math.max(...places) - Math.min(...places) + 1;
  const isCaret = span(cells.map(columnOf)) <= CARET.columns && span(cells.map(rowOf)) <= CARET.rows;
  return new Set(isCaret ? [] : cells);
}

/** Whether more than noise or a caret changed within a box. Either can make OCR read the same text another way. */
export function isRedrawn({ sketch: a }: Picture, { sketch: b }: Picture, box: Box): boolean {
  const { width, height } = b;
  if (a.width !== width || a.height !== height) return true;
  let columns = 0;
  for (let x = Math.floor(box.left * width); x < box.right * width; x++) {
    for (let y = Math.floor(box.top * height); y < box.bottom * height; y++) {
      if (Math.abs(a.data[y * width + x]! - b.data[y * width + x]!) >= STROKE.contrast) {
        columns++;
        break;
      }
    }
  }
  return columns > width * STROKE.width;
}

/** The cells that a box touches. */
export function cellsOf({ left, top, right, bottom }: Box): Cells {
  return new Set(
    Array(COLUMNS * ROWS).keys().filter((cell) =>
      columnOf(cell) + 1 > left * COLUMNS && columnOf(cell) < right * COLUMNS &&
      rowOf(cell) + 1 > top * ROWS && rowOf(cell) < bottom * ROWS
    ),
  );
}

/** Each row's whole span and one cell around it: two pictures catch only part of what moves by itself. */
export function widened(cells: Cells): Cells {
  return new Set(
    Map.groupBy(cells, rowOf).entries().flatMap(([row, inRow]) => {
      const columns = inRow.map(columnOf);
      const [left, right] = [Math.min(...columns) - 1, Math.max(...columns) + 2];
      return cellsOf({
        left: left / COLUMNS,
        top: (row - 1) / ROWS,
        right: right / COLUMNS,
        bottom: (row + 2) / ROWS,
      });
    }),
  );
}

export function shareOfWindow(cells: Cells): number {
  return cells.size / (COLUMNS * ROWS);
}

function columnOf(cell: number): number {
  return cell % COLUMNS;
}

function rowOf(cell: number): number {
  return Math.floor(cell / COLUMNS);
}
