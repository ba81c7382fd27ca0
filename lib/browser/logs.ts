export type LogKind = "console" | "network";

export const LEVELS = ["debug", "info", "warning", "error"] as const;
export type Level = typeof LEVELS[number];

export interface LogEntry {
  level: Level;
  text: string;
}

const MOST_ENTRIES = 1_000;
const LONGEST_ENTRY = 4_096;

/** The latest entries of one kind. */
export class Log {
  #entries: LogEntry[] = [];
  #total = 0;

  /** The entry may be changed later, as a request's is when it ends. */
  add(level: Level, text: string): LogEntry {
    const entry = { level, text: capped(text) };
    this.#entries[this.#total++ % MOST_ENTRIES] = entry;
    return entry;
  }

  get dropped(): number {
    return Math.max(0, this.#total - MOST_ENTRIES);
  }

  /** Oldest first. */
  entries(): LogEntry[] {
    const oldest = this.dropped && this.#total % MOST_ENTRIES;
    return [...this.#entries.slice(oldest), ...this.#entries.slice(0, oldest)];
  }
}

/** The cut drops the last word whole, since half a secret would no longer be recognized. */
export function capped(text: string, longest = LONGEST_ENTRY): string {
  if (text.length <= longest) return text;
  const space = text.lastIndexOf(" ", longest);
  const kept = text.slice(0, space > longest - 200 ? space : longest);
  return `${kept} … (${text.length - kept.length} more characters cut)`;
}
