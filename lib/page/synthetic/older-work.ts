// A late probe takes nothing unknown for the action's. So it follows the action's work into more places than an
// early one needs to, and through objects that the page made before it came.
import {
  type Cause,
  causeNow,
  enter,
  enterAction,
  finished,
  inherit,
  isActing,
  isCertain,
  started,
} from "../probe/causes.ts";
import { on, signal, SIGNALS } from "../probe/signals.ts";
import { tracePromise } from "../probe/work.ts";
import { onConstruct, wrap, wrapAll, wrapGetter } from "../probe/wrap.ts";
import { NOTICES } from "./notices.ts";

/** For this long after a source has spoken unasked, its messages are not taken for answers. */
const FEED_MS = 5_000;
/** A message that has not been seen to arrive by then went somewhere else. */
const FLIGHT_MS = 250;
const PROMISING = {
  Blob: "text arrayBuffer bytes",
  Cache: "match put add delete",
  CacheStorage: "open match",
  Clipboard: "write writeText",
  SubtleCrypto: "digest encrypt decrypt sign verify importKey generateKey deriveKey deriveBits",
};

// Taken before the probe wraps it.
const later = setTimeout.bind(globalThis);
const now = Date.now;

export function traceOlderWork(): void {
  traceOlderPorts();
  traceAnswers();
  traceStorage();
  traceEffects();
  wrapAll(PROMISING, (proceed) => tracePromise(proceed, inherit()));
  wrapAll({ History: "back forward go" }, (proceed) => (signal(SIGNALS.traversing), proceed()));
}

/**
 * React draws what a request or a timer changed in a message to itself, on a channel that is too old to listen
 * to. It reads the clock first, though, and the message is then the window's current event.
 */
function traceOlderPorts(): void {
  const flying = new Set<{ cause: Cause }>();
  let last: Event | undefined;
  wrap(MessagePort.prototype, "postMessage", (proceed) => {
    if (isActing()) {
      const post = { cause: inherit(0) };
      flying.add(post);
      later(() => flying.delete(post), FLIGHT_MS);
    }
    return proceed();
  });
  const glimpse = (proceed: () => unknown) => {
    const event = flying.size ? globalThis.event : undefined;
    if (event?.target instanceof MessagePort && event !== last) {
      // Which port a message left by is not known, so any that may be this one must be the action's.
      const posts = [...flying];
      last = event;
      flying.delete(posts[0]!);
      if (!causeNow()) enter((posts.find(({ cause }) => !isCertain(cause)) ?? posts[0]!).cause);
    }
    return proceed();
  };
  wrap(Performance.prototype, "now", glimpse);
  wrapGetter(MessageEvent.prototype, "data", glimpse);
}

/** A socket, a worker or a frame that otherwise keeps quiet answers the action with its next message. */
function traceAnswers(): void {
  const asked = new WeakMap<object, Cause>();
  const spokeAt = new WeakMap<object, number>();
  const heard = new WeakSet<Event>();
  const asking = (
    proceed: () => unknown,
    _: unknown,
    source: object,
  ) => (asked.set(source, inherit()), proceed());
  wrap(WebSocket.prototype, "send", asking);
  wrap(Worker.prototype, "postMessage", asking);

  // Posting to another origin's window cannot be seen, but reaching for that window can.
  const reaching = (proceed: () => unknown) => {
    const other = proceed();
    if (isCertain(causeNow()) && (other !== self || self.length)) signal(NOTICES.reached);
    return other;
  };
  for (const name of ["parent", "frames"]) wrapGetter(globalThis, name, reaching);
  wrapGetter(HTMLIFrameElement.prototype, "contentWindow", reaching);

  wrapGetter(MessageEvent.prototype, "data", (proceed, _, event: MessageEvent) => {
    const isFromWindow = event.target === self;
    const source = isFromWindow ? event.source : event.target;
    if (!event.eventPhase || !source || source instanceof MessagePort || heard.has(event)) return proceed();
    heard.add(event);
    const cause = asked.get(source);
    const isQuiet = now() - (spokeAt.get(source) ?? 0) > FEED_MS;
    asked.delete(source);
    if (isQuiet && cause) enter(cause);
    else if (isQuiet && isFromWindow && isActing() && signal(NOTICES.mayAnswer)) enterAction();
    else if (!cause) spokeAt.set(source, now());
    finished(source);
    return proceed();
  });
}

function traceStorage(): void {
  const follow = (work: EventTarget, steps: string[], ends: string[] = []) => {
    const cause = inherit();
    if (ends.length) started(work, cause);
    for (const name of [...steps, ...ends]) on(work, name, () => enter(cause));
    for (const name of ends) on(work, name, () => finished(work));
    return work;
  };
  onConstruct("FileReader", (reader) => follow(reader, ["load", "error", "loadend"]));
  wrap(IDBFactory.prototype, "open", (proceed) => follow(proceed(), [], ["success", "error", "blocked"]));
  // The events of its requests pass through a transaction.
  wrap(
    IDBDatabase.prototype,
    "transaction",
    (proceed) => follow(proceed(), ["success"], ["complete", "abort"]),
  );
}

/** What the browser finishes later for an element that the action changed. */
function traceEffects(): void {
  for (const name of ["transitionend", "animationend", "toggle", "close"]) {
    on(globalThis, name, (event) => isActing() && signal(SIGNALS.isTouched, event.target!) && enterAction());
  }
  wrap(Element.prototype, "animate", (proceed) => {
    const [animation, cause]: [Animation, Cause] = [proceed(), inherit()];
    if (!isCertain(cause)) return animation;
    on(animation, "finish", () => enter(cause));
    animation.finished.then(() => enter(cause), () => {});
    return animation;
  });
  wrap(Document.prototype, "startViewTransition", (proceed, args) => {
    const [[update], cause] = [args, inherit()];
    if (typeof update === "function") args[0] = () => (enter(cause), update());
    return proceed();
  });
}
