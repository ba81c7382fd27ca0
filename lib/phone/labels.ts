import { heightOf, widthOf } from "../ocr/raster.ts";
import type { Reading } from "../ocr/reader.ts";
import { inRows } from "../ocr/readings.ts";
import { type Fingerprint, isSame, rowKey } from "../view/identity.ts";
import type { Spot } from "./area.ts";
import type { Picture } from "./capture.ts";
import { iconsOf } from "./icons.ts";

export interface Label extends Reading {
  /** The centre of the app icon that it names. */
  icon?: Spot;
  inStatusBar: boolean;
  print: Fingerprint;
}

/** A picture with its text. */
export interface Screen extends Picture {
  labels: Label[];
}

/** How many rows above a label, and how far up, say what it is about: a dialog's question, a card's name. */
const ABOVE = { rows: 2, reach: 0.17 };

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

  return onScreen.map((reading, position) => {
    const icon = icons[position];
    const above = leaders.filter(({ y }) =>
      y < reading.y - reading.height * 1.3 && y > reading.y - ABOVE.reach
    );
    // An app is the same app whatever its neighbours and their badges say.
    const print = icon ? { role: "app", section: "", row: [] } : {
      role: "text",
      section: above.slice(-ABOVE.rows).map(({ text }) => text).join("\n"),
      row: rows[position]!,
    };
    const twins = keys.filter((key) => key === keys[position]).length - 1;
    return {
      ...reading,
      icon,
      inStatusBar: reading.y <= statusBar,
      print: { ...print, name: reading.text, twins, tiebreak: "" },
    };
  });
}

export function isAtSameSpot(a: Reading, b: Reading): boolean {
  return Math.abs(a.y - b.y) < Math.max(a.height, b.height) / 2 &&
    Math.abs(a.x - b.x) < Math.max(a.width, b.width) / 2;
}

/** A title and the back button that it turns into can share their words and nearly their spot, but not their size. */
export function staysPut(seen: Label, now: Label): boolean {
  return seen.text === now.text && isAtSameSpot(seen, now) &&
    Math.abs(seen.width - now.width) < seen.width * 0.15 + 0.005;
}

/** The same words at the same spot, beside and below the same words. */
export function isUnchanged(seen: Label, now: Label): boolean {
  return staysPut(seen, now) && isSame(seen.print, now.print);
}
