import { capped } from "../core/capped.ts";

export type LogKind = "console" | "network";

export const LEVELS = ["debug", "info", "warning", "error"] as const;
export type Level = typeof LEVELS[number];

export interface LogEntry {
  level: Level;
  text: string;
}

const MOST_ENTRIES = 1_000;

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
