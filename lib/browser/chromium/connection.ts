// The DevTools connection, shared with Playwright through its transport interface.
import { EventEmitter } from "node:events";
import type { CDPSession, ConnectOverCDPTransport } from "playwright-core";

interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  // deno-lint-ignore no-explicit-any
  params?: any;
  result?: unknown;
  error?: { message: string };
}

export interface Target {
  targetId: string;
  type: string;
  url?: string;
  openerId?: string;
}

/** Playwright counts its commands from 1. */
const FIRST_ID = 1_000_000_000;

/**
 * Events that only noracu reads. Playwright would keep thousands of requests and console messages alive, with their
 * bodies. Without the network's events it would never see a navigation fail, so it is not told that one began.
 * It would dismiss a dialog.
 */
const OWN_EVENTS =
  /^(Network\.|Fetch\.|Log\.entryAdded|Runtime\.(consoleAPICalled|exceptionThrown|bindingCalled)|Page\.(frameRequestedNavigation|javascriptDialog))/;

/** The commands and events of one target: the browser, a tab, a frame in another process, or a worker. */
export class Session {
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #pending = new Map<number, { method: string } & PromiseWithResolvers<unknown>>();
  #isClosed = false;

  constructor(
    private readonly post: (method: string, params?: object) => number,
    readonly target: Target,
    readonly parent?: Session,
  ) {}

  readonly on = this.#events.on.bind(this.#events) as unknown as CDPSession["on"];
  readonly off = this.#events.off.bind(this.#events) as unknown as CDPSession["off"];

  readonly send = ((method: string, params?: object) => {
    if (this.#isClosed) return Promise.reject(closedError(method));
    const command = { method, ...Promise.withResolvers() };
    this.#pending.set(this.post(method, params), command);
    return command.promise;
  }) as CDPSession["send"];

  receive({ id, method, params, result, error }: Message): void {
    if (method) return void this.#events.emit(method, params);
    const command = this.#pending.get(id!);
    this.#pending.delete(id!);
    if (error) {
      command?.reject(error instanceof Error ? error : new Error(`${command.method}: ${error.message}`));
    } else command?.resolve(result);
  }

  close(): void {
    this.#isClosed = true;
    this.#events.emit("close");
    for (const { method, reject } of this.#pending.values()) reject(closedError(method));
    this.#pending.clear();
  }
}

/**
 * Stands between Playwright and the browser. Playwright attaches to each target, and noracu sends its own commands
 * over the same sessions. They so avoid the stack traces that Playwright records, a third of a short command's time.
 */
export class Connection implements ConnectOverCDPTransport {
  onmessage?: (message: object) => void;
  onclose?: () => void;
  readonly browser: Session;
  /** By session id. The browser's own has none. */
  #sessions = new Map<string | undefined, Session>();
  #onSession?: (session: Session) => void;
  #lastId = FIRST_ID;

  constructor(private readonly transport: ConnectOverCDPTransport) {
    this.browser = this.#add(undefined, { targetId: "", type: "browser" });
    transport.onmessage = (message) => this.#receive(message);
    transport.onclose = () => {
      this.#remove(this.browser);
      this.onclose?.();
    };
  }

  /** Tells of each target's session, parents first. A new target is still paused, so its first events are heard. */
  watchSessions(onSession: (session: Session) => void): void {
    this.#onSession = onSession;
    for (const session of this.#sessions.values()) if (session.parent) onSession(session);
  }

  sessionOf(targetId: string): Session | undefined {
    return this.#sessions.values().find(({ target }) => target.targetId === targetId);
  }

  send(message: Message): void {
    // Playwright's call would lift the limits that noracu sets on bodies.
    if (message.method !== "Network.enable") return this.transport.send(message);
    setImmediate(() => this.onmessage?.({ id: message.id, sessionId: message.sessionId, result: {} }));
  }

  close(): void {
    this.transport.close();
  }

  #receive(message: Message): void {
    const { id = 0, sessionId, method = "", params } = message;
    const session = this.#sessions.get(sessionId);
    if (method || id > FIRST_ID) session?.receive(message);
    if (method === "Target.attachedToTarget" && session && !this.sessionOf(params.targetInfo.targetId)) {
      const attached = this.#add(params.sessionId, params.targetInfo, session);
      this.#onSession?.(attached);
    }
    if (method === "Target.detachedFromTarget") this.#remove(this.#sessions.get(params.sessionId));
    if (id <= FIRST_ID && !OWN_EVENTS.test(method)) this.onmessage?.(message);
  }

  #add(sessionId: string | undefined, target: Target, parent?: Session): Session {
    const post = (method: string, params?: object) => {
      this.transport.send({ id: ++this.#lastId, sessionId, method, params });
      return this.#lastId;
    };
    const session = new Session(post, target, parent);
    this.#sessions.set(sessionId, session);
    return session;
  }

  #remove(gone?: Session): void {
    if (!gone) return;
    gone.close();
    for (const [sessionId, session] of this.#sessions) {
      if (session === gone) this.#sessions.delete(sessionId);
      else if (session.parent === gone) this.#remove(session);
    }
  }
}

function closedError(method: string): Error {
  return new Error(`${method}: the target has been closed`);
}
