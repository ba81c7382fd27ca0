// What a text field shows.
import { withLineFeeds } from "../desktop/keyboard.ts";
import type { Mac } from "./mac.ts";
import type { Node } from "./view/nodes.ts";

/** The whole text of a field, of which a reading holds only the start. Undefined if it shows none. */
export async function textIn(mac: Mac, field?: Node): Promise<string | undefined> {
  if (!field || field.isSecure) return undefined;
  const { value } = field.ax.length
    ? (await mac.desktop.engine("inspect", { ref: field.ax.ref })).node
    : field.ax;
  return typeof value === "string" ? withLineFeeds(value) : undefined;
}

/** Whether a field's text changed so that it now holds `text` where it did not, or once more. */
export function gained(text: string, before = "", after = before): boolean {
  const count = (within: string) => within.split(withLineFeeds(text)).length;
  return after !== before && (count(after) > count(before) || after === withLineFeeds(text));
}
