// What a text field shows, and whether text has arrived in it.
import { withLineFeeds } from "../core/text.ts";
import { comparable } from "../loop/match.ts";
import type { Goal } from "./action.ts";
import type { Mac } from "./mac.ts";
import type { Node } from "./view/nodes.ts";
import type { Snapshot } from "./view/snapshot.ts";

/** A reading holds only the start of a long text. */
const TELLING_START = 200;
/** Catalyst, and AppKit while it rebuilds a field's editor, show the text some time after they take it. */
const LATE_TEXT_MS = 1_000;

/** Text for a field. */
export interface TextEntry {
  text: string;
  replace?: boolean;
  /** The text has line ends or tabs, which are to be pressed as Return and Tab. */
  pressesKeys?: boolean;
  /** For a named secret: throws unless the focus of that reading may take it. Such text is never pasted. */
  requireFit?(snapshot: Snapshot): void;
}

/**
 * Web pages and Catalyst apps accept a written value and may read it back, although the app never sees it.
 * An element whose ancestors were not read may be in either.
 */
export function ignoresWrites(node: Node): boolean {
  return !node.parent ||
    node.chain.some(({ ax }) => ax.role === "AXWebArea" || ax.subrole === "iOSContentGroup");
}

/** The whole text of a field, of which a reading holds only the start. Undefined if it shows none. */
export async function textIn(mac: Mac, field?: Node): Promise<string | undefined> {
  if (!field || field.isSecure) return undefined;
  if (field.ax.editable) return field.texts().join("\n");
  const { value } = field.ax.length
    ? (await mac.desktop.engine("inspect", { ref: field.ax.ref })).node
    : field.ax;
  return value === undefined ? undefined : withLineFeeds(String(value));
}

/** Whether a field's text changed so that it now holds `text` where it did not, or once more. */
export function gained(text: string, before = "", after = before): boolean {
  const count = (within: string) => within.split(withLineFeeds(text)).length;
  return after !== before && (count(after) > count(before) || after === withLineFeeds(text));
}

/** All the text of a reading, with that of `field` as given. */
function allText({ nodes }: Snapshot, field?: Node, whole = ""): string {
  const others = nodes.filter(({ chain }) =>
    !chain.some(({ ax }) => ax.ref === field?.ax.ref && field.takesText)
  );
  return comparable([whole, ...others.flatMap(({ ax }) => [ax.title, ax.description, ax.value])].join(" "));
}

/** Judges by the text that shows. A secure field shows none, so it is never verified. */
export async function goalOf(
  mac: Mac,
  snapshot: Snapshot,
  field: Node | undefined,
  { text, replace, pressesKeys }: TextEntry,
): Promise<Goal> {
  const before = await textIn(mac, field);
  // A web editor makes paragraphs of lines, and ends with an empty one.
  const plain = (one = "") => field && ignoresWrites(field) ? one.replace(/\s+/g, " ").trim() : one;
  return {
    entersText: true,
    retry: replace && !pressesKeys ? "safe" : "unsafe",
    patienceMs: field?.takesText && !field.isSecure ? LATE_TEXT_MS : 0,
    async shows(after, explains) {
      const now = await textIn(
        mac,
        field && (after.node(field.ax.ref) ?? [after.focus].find((one) => one?.ax.ref === field.ax.ref)),
      );
      const hasGained = gained(text, before, now) ||
        (plain(text) !== "" && gained(plain(text), plain(before), plain(now)));
      if (now !== undefined && (replace ? now === text || plain(now) === plain(text) : hasGained)) {
        // Seeing the text does not prove that the Return after it arrived.
        if (!pressesKeys || now.includes(text)) return true;
      }
      if (!pressesKeys || !explains || field?.isSecure) return false;
      // Return or Tab may have submitted the text. Their effect does not prove that all of the text arrived.
      const [was, is] = [replace ? "" : allText(snapshot, field, before), allText(after, field, now)];
      return text.split(/[\t\n]/).map((part) => comparable(part).slice(0, TELLING_START))
        .every((part) => !part || gained(part, was, is));
    },
  };
}
