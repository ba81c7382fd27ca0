import { LRUCache } from "lru-cache";
import { capped } from "../core/capped.ts";
import { redactUrls } from "../policy/redaction.ts";
import { redactHeader } from "../policy/traffic.ts";

export const LEVELS = ["debug", "info", "warning", "error"] as const;
export type Level = typeof LEVELS[number];

export interface LogEntry {
  level: Level;
  text: string;
  /** Counts from 1 in its log. */
  number: number;
  request?: LoggedRequest;
  /** What the tab's secret fields held at the time. */
  held: ReadonlySet<string>;
}

export interface RequestStart {
  method: string;
  url: string;
  /** `code` is a script or a style sheet. */
  kind?: "document" | "code";
}

/** A body that the browser holds. */
export interface Body {
  /** In bytes as sent, or 0 while unknown. */
  size: number;
  read(): Promise<Uint8Array>;
}

const MOST_ENTRIES = 1_000;
/** Some requests never report their end. */
const MOST_OPEN_REQUESTS = 2_000;
/** The network process tells its headers apart from the page's events, so before a request's start or after its end. */
export const MOST_OUT_OF_ORDER = 100;
const LONGEST_URL = 1_000;
/** Of a longer one, only the origin is kept. */
const LONGEST_KEPT_URL = 8_000;
const HEADER_CHARS = { each: 1_000, all: 6_000 };

/** The latest entries of one kind. */
export class Log {
  #entries: LogEntry[] = [];
  #total = 0;

  constructor(private readonly held: () => ReadonlySet<string>) {}

  /** The entry may be changed later, as a request's is when it ends. */
  add(level: Level, text: string): LogEntry {
    const entry = { level, text: capped(text), number: this.#total + 1, held: this.held() };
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

/** A request or its response. Credentials in headers are never stored. */
export class Message {
  readonly headers = new Map<string, string>();
  body?: Body;
  #room = HEADER_CHARS.all;

  addHeaders(headers: Record<string, string>): void {
    for (const [given, value] of Object.entries(headers)) {
      const name = given.toLowerCase();
      if (this.headers.has(name) || name.startsWith(":") || name.length > this.#room) continue;
      // A copy, since a slice would keep the whole of a long value alive.
      const kept = structuredClone(shortened(redactHeader(name, value), HEADER_CHARS.each));
      this.headers.set(name, kept);
      this.#room -= name.length + kept.length;
    }
  }
}

/** A request's line in the network log, which follows it to its end, and what the driver knows of it. */
export class LoggedRequest {
  readonly entry: LogEntry;
  readonly url: string;
  readonly sent = new Message();
  readonly received = new Message();
  /** Why its headers and bodies may not be shown. */
  refusal?: string;
  readonly method: string;
  readonly isDocument: boolean;
  readonly startedAt = performance.now();
  #request: string;
  #status?: number;

  constructor(log: Log, { method, url, kind }: RequestStart) {
    this.method = method;
    this.isDocument = kind === "document";
    this.url = url.length > LONGEST_KEPT_URL ? URL.parse(url)?.origin ?? "" : url;
    this.#request = `${method} ${structuredClone(shortened(url, LONGEST_URL))}`;
    this.entry = Object.assign(log.add("info", `${this.#request} pending`), { request: this });
  }

  answered(status: number): void {
    this.#status = status;
    Object.assign(this.entry, {
      level: status >= 400 ? "error" : "info",
      text: `${this.#request} ${status} loading`,
    });
  }

  ended(failure?: string): void {
    const took = `${Math.round(performance.now() - this.startedAt)}ms`;
    this.entry.text = [this.#request, this.#status, failure && `failed ${failure}`, took].filter(Boolean)
      .join(" ");
    if (failure) this.entry.level = "error";
  }
}

/** Knows the requests under way by the driver's ids. */
export class NetworkLog extends Log {
  #open = new LRUCache<string, LoggedRequest>({ max: MOST_OPEN_REQUESTS });
  #ended = new LRUCache<string, LoggedRequest>({ max: MOST_OUT_OF_ORDER });

  begin(id: string, start: RequestStart): void {
    this.#open.set(id, new LoggedRequest(this, start));
  }

  underWay(id: string): LoggedRequest | undefined {
    return this.#open.get(id);
  }

  /** Also one that has only just ended. */
  recent(id: string): LoggedRequest | undefined {
    return this.#open.get(id) ?? this.#ended.get(id);
  }

  numbered(number: number): LoggedRequest | undefined {
    return this.entries().find((entry) => entry.number === number)?.request;
  }

  latestDocument(url: string): LoggedRequest | undefined {
    const asked = url.split("#")[0];
    return this.entries().findLast(({ request }) =>
      request?.isDocument && request.url.split("#")[0] === asked
    )?.request;
  }

  end(id: string, failure?: string): void {
    const request = this.#open.get(id);
    request?.ended(failure);
    if (request) this.#ended.set(id, request);
    this.#open.delete(id);
  }
}

/** Redacts before it cuts, since a cut could take the `state` that marks a `code` as a credential. */
function shortened(text: string, longest: number): string {
  return text.length > longest ? capped(redactUrls(text), longest) : text;
}
