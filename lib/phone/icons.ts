// A name on the Home Screen is not a button, but the square above it is. Labels of tab bars and toolbars are.
import type { Gray } from "../ocr/raster.ts";
import type { Reading } from "../ocr/reader.ts";
import type { Spot } from "./area.ts";

/** In widths of the phone's screen. Icons are 60 to 68 points on screens of 375 to 440. */
const SIDE = { least: 0.125, most: 0.19 };
const TALLEST_NAME = 0.045;
const WIDEST_GAP = 0.04;
const FAINTEST_EDGE = 5;

/** For each reading, the centre of the app icon that it names, if it names one. `screenWidth` is in pixels. */
export function iconsOf(readings: Reading[], image: Gray, screenWidth: number): (Spot | undefined)[] {
  const isName = ({ width, height }: Reading) =>
    height * image.height <= screenWidth * TALLEST_NAME && width * image.width <= screenWidth * 0.27;
  const seen = readings.map((reading) =>
    isName(reading) ? squareAbove(reading, image, screenWidth) : undefined
  );
  const named = readings.flatMap((reading, position) =>
    seen[position] ? [{ ...reading, icon: seen[position] }] : []
  );
  // An icon as light as the wallpaper shows no edge, but it stands in the grid of the others.
  return readings.map((reading, position) => {
    if (seen[position] || !isName(reading)) return seen[position];
    const beside = named.find(({ y, height }) => Math.abs(y - reading.y) < height * 0.4);
    const isInColumn = named.some(({ x }) => Math.abs(x - reading.x) < 0.015);
    return beside && isInColumn ? { x: reading.x, y: beside.icon.y } : undefined;
  });
}

function squareAbove(name: Reading, image: Gray, screenWidth: number): Spot | undefined {
  const nameTop = Math.round((name.y - name.height / 2) * image.height);
  const centre = name.x * image.width;
  for (let side = Math.floor(screenWidth * SIDE.most); side >= screenWidth * SIDE.least; side--) {
    const left = Math.round(centre - side / 2);
    for (let bottom = nameTop - 2; bottom >= nameTop - screenWidth * WIDEST_GAP; bottom--) {
      const top = bottom - side;
      if (top < 3 || left < 3 || left + side > image.width - 3) continue;
      const isSquare = isEdge(image, bottom * image.width + left, 1, image.width, side) &&
        isEdge(image, top * image.width + left, image.width, 1, side) &&
        isEdge(image, top * image.width + left + side, image.width, 1, side) &&
        isEdge(image, top * image.width + left, 1, image.width, side);
      if (isSquare) return { x: name.x, y: (top + side / 2) / image.height };
    }
  }
}

/** Whether the shade jumps across most of the straight middle of a side. */
function isEdge({ data }: Gray, start: number, along: number, across: number, length: number): boolean {
  let [jumps, samples] = [0, 0];
  for (let step = Math.round(length * 0.27); step < length * 0.73; step++, samples++) {
    const at = start + step * along;
    if (Math.abs(data[at + across]! - data[at - across * 2]!) >= FAINTEST_EDGE) jumps++;
  }
  return jumps >= samples * 0.8;
}
