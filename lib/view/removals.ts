// What has gone from a surface need only be recognizable.
import type { Line } from "../core/content.ts";

const MOST_LINES = 8;
const MOST_PARTS = 8;

/** Cuts each run of removed lines short, and each long one. */
export function withFewRemovals(lines: Line[]): Line[] {
  let run = 0;
  return lines.flatMap((line, position) => {
    run = line.mark === "-" ? run + 1 : 0;
    if (run > MOST_LINES) {
      const isLast = lines[position + 1]?.mark !== "-";
      return isLast ? { mark: "-", lead: `(${run - MOST_LINES} more lines)`, parts: [] } : [];
    }
    if (!run || line.parts.length <= MOST_PARTS) return line;
    return { ...line, parts: [...line.parts.slice(0, 2), { role: "…" }, line.parts.at(-1)!] };
  });
}
