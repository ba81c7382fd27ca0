import { isAtSameSpot, type Label } from "../desktop/labels.ts";
import { type Box, heightOf, widthOf } from "../ocr/raster.ts";
import type { Reading } from "../ocr/reader.ts";
import type { Spot } from "./area.ts";
import type { Picture } from "./picture.ts";
import { iconsOf } from "./icons.ts";

export interface PhoneLabel extends Label {
  /** The centre of the app icon that it names. */
  icon?: Spot;
  inStatusBar: boolean;
}

/** A picture with its text. */
export interface Screen extends Picture {
  labels: PhoneLabel[];
}

/** In shares of the screen's short side. Body text is about 0.04 high. */
const HEADING_HEIGHT = 0.048;

export function labelsOf(readings: Reading[], { area, sketch }: Picture): PhoneLabel[] {
  const { screen, statusBar } = area;
  const onScreen = readings.filter(({ y }) => y > screen.top);
  const shortSide = Math.min(widthOf(screen) * sketch.width, heightOf(screen) * sketch.height);
  const icons = iconsOf(onScreen, sketch, shortSide);
  return onScreen.map((reading, position) => {
    const [icon, inStatusBar] = [icons[position], reading.y <= statusBar];
    const isHeading = reading.height * sketch.height > shortSide * HEADING_HEIGHT;
    const kind = icon ? "app" : inStatusBar ? "bar" : isHeading ? "heading" : undefined;
    return { ...reading, icon, inStatusBar, kind };
  });
}

/** The labels of `after` that `before` did not have at their spots. */
export function freshLabels(before: PhoneLabel[], after: PhoneLabel[]): PhoneLabel[] {
  return after.filter((label) =>
    !label.inStatusBar && !before.some((old) => old.text === label.text && isAtSameSpot(old, label))
  );
}

export function boxOf({ x, y, width, height }: Reading): Box {
  return { left: x - width / 2, top: y - height / 2, right: x + width / 2, bottom: y + height / 2 };
}
