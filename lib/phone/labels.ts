import { type Box, heightOf, widthOf } from "../ocr/raster.ts";
import type { Reading } from "../ocr/reader.ts";
import { inRows } from "../ocr/readings.ts";
import { type Fingerprint, rowKey } from "../loop/identity.ts";
import type { Spot } from "./area.ts";
import type { Picture } from "./capture.ts";
import { iconsOf } from "./icons.ts";

export interface Label extends Reading {
  /** The centre of the app icon that it names. */
  icon?: Spot;
  inStatusBar: boolean;
  print: Fingerprint;
  /** The large or centred text over it, which says what the page or the dialog is about. */
  headings: Reading[];
}

/** A picture with its text. */
export interface Screen extends Picture {
  labels: Label[];
}

/** How many rows above a label, and how far up, say what it is about: a dialog's question, a card's name. */
const ABOVE = { rows: 2, reach: 0.17 };
/** Lines that follow each other this closely, in their heights, are one text, and count up to its first. */
const PARAGRAPH = { pitch: 2, mostLines: 8 };
/** In shares of the screen's short side. Body text is about 0.04 high. */
const HEADING = { height: 0.048, offCentre: 0.02 };

export function labelsOf(readings: Reading[], { area, sketch }: Picture): Label[] {
  const { screen, statusBar } = area;
  const onScreen = readings.filter(({ y }) => y > screen.top);
  const body = onScreen.filter(({ y }) => y > statusBar);
  const leaders = inRows(body).map((row) => row[0]!);
  // Wider than a line, to take in both lines of a cell beside its button.
  const rows = onScreen.map((label) =>
    body.filter((other) => Math.abs(other.y - label.y) < Math.max(other.height, label.height) * 1.3).map((
      { text },
    ) => text)
  );
  const keys = onScreen.map(({ text }, position) => rowKey([text, ...rows[position]!]));
  const shortSide = Math.min(widthOf(screen) * sketch.width, heightOf(screen) * sketch.height);
  const icons = iconsOf(onScreen, sketch, shortSide);
  const headings = body.filter(({ x, height }) =>
    height * sketch.height > shortSide * HEADING.height ||
    Math.abs(x - area.centre.x) * sketch.width < shortSide * HEADING.offCentre
  );

  return onScreen.map((reading, position) => {
    const icon = icons[position];
    const isAbove = ({ y }: Reading) => y < reading.y - reading.height * 1.3;
    // An app is the same app whatever its neighbours and their badges say.
    const print = icon ? { role: "app", section: "", row: [] } : {
      role: "text",
      section: sectionOf(reading, leaders.filter(isAbove)),
      row: rows[position]!,
    };
    const twins = keys.filter((key) => key === keys[position]).length - 1;
    return {
      ...reading,
      icon,
      headings: icon ? [] : headings.filter(isAbove),
      inStatusBar: reading.y <= statusBar,
      print: { ...print, name: reading.text, twins, tiebreak: "" },
    };
  });
}

export function isAtSameSpot(a: Reading, b: Reading): boolean {
  return Math.abs(a.y - b.y) < Math.max(a.height, b.height) / 2 &&
    Math.abs(a.x - b.x) < Math.max(a.width, b.width) / 2;
}

/** The labels of `after` that `before` did not have at their spots. */
export function freshLabels(before: Label[], after: Label[]): Label[] {
  return after.filter((label) =>
    !label.inStatusBar && !before.some((old) => old.text === label.text && isAtSameSpot(old, label))
  );
}

export function boxOf({ x, y, width, height }: Reading): Box {
  return { left: x - width / 2, top: y - height / 2, right: x + width / 2, bottom: y + height / 2 };
}

function sectionOf({ y }: Reading, above: Reading[]): string {
  const lines = above.slice(-ABOVE.rows).filter((line) => line.y > y - ABOVE.reach);
  for (const line of above.slice(-PARAGRAPH.mostLines, -ABOVE.rows).toReversed()) {
    if (!lines[0] || lines[0].y - line.y > Math.max(line.height, lines[0].height) * PARAGRAPH.pitch) break;
    lines.unshift(line);
  }
  return lines.map(({ text }) => text).join("\n");
}
