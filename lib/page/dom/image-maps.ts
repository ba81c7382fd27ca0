// The links of an image map have no boxes of their own, and stand elsewhere in the markup than their picture.
import type { Box } from "./boxes.ts";

export function areasOf(image: Element): Element[] {
  const name = image.getAttribute("usemap")?.replace(/^.*?#/, "");
  if (!name) return [];
  const maps = (image.getRootNode() as ParentNode).querySelectorAll("map");
  return [
    ...maps.values().find((map) => map.name === name || map.id === name)?.querySelectorAll("area[href]") ??
      [],
  ];
}

export function imagesOf(area: HTMLAreaElement): Element[] {
  return [...(area.getRootNode() as ParentNode).querySelectorAll("img[usemap]")]
    .filter((image) => areasOf(image).includes(area));
}

/** The bounds of the area's shape where that picture is drawn. */
export function boundsOn(image: Element, { coords, shape }: HTMLAreaElement): Box {
  const box = image.getBoundingClientRect();
  const numbers = coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  if (numbers.length < 3 || /^default$/i.test(shape)) return box;
  const [x, y, radius] = numbers as [number, number, number];
  const corners = /^circ/i.test(shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const along = (axis: number) => corners.filter((_, position) => position % 2 === axis);
  return {
    left: box.left + Math.min(...along(0)),
    top: box.top + Math.min(...along(1)),
    right: box.left + Math.max(...along(0)),
    bottom: box.top + Math.max(...along(1)),
  };
}
