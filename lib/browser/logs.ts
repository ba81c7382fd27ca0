import { capped } from "../core/capped.ts";
import { redactUrls } from "../policy/redaction.ts";

export const LEVELS = ["debug", "info", "warning", "error"] as const;
export type Level = typeof LEVELS[number];

export interface LogEntry {
  level: Level;
  text: string;
}

const MOST_ENTRIES = 1_000;
/** Some requests never report their end. */
const MOST_OPEN_REQUESTS = 2_000;
const LONGEST_URL = 1_000;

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

/** A request's line in the network log, which follows it to its end. */
export class LoggedRequest {
  #entry: LogEntry;
  #started = performance.now();
  #request: string;
  #status?: number;

  constructor(log: Log, method: string, url: string) {
    // A cut could take the `state` that marks a `code` as a credential.
    const shown = url.length > LONGEST_URL && !url.startsWith("data:") ? redactUrls(url) : url;
    this.#request = `${method} ${capped(shown, LONGEST_URL)}`;
    this.#entry = log.add("info", `${this.#request} pending`);
  }

  answered(status: number): void {
    this.#status = status;
    Object.assign(this.#entry, {
      level: status >= 400 ? "error" : "info",
      text: `${this.#request} ${status} loading`,
    });
  }

  ended(failure?: string): void {
    const took = `${Math.round(performance.now() - this.#started)}ms`;
    this.#entry.text = [this.#request, this.#status, failure && `failed ${failure}`, took].filter(Boolean)
      .join(" ");
    if (failure) this.#entry.level = "error";
  }
}

/** Knows the requests under way by the driver's ids. */
export class NetworkLog extends Log {
  #open = new Map<string, LoggedRequest>();

  begin(id: string, method: string, url: string): void {
    this.#open.set(id, new LoggedRequest(this, method, url));
    if (this.#open.size > MOST_OPEN_REQUESTS) this.#open.delete(this.#open.keys().next().value!);
  }

  underWay(id: string): LoggedRequest | undefined {
    return this.#open.get(id);
  }

  end(id: string, failure?: string): void {
    this.#open.get(id)?.ended(failure);
    this.#open.delete(id);
  }
}
