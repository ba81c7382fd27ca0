import { type Cause, causeNow, enter, inherit, isActing, isCertain } from "../probe/causes.ts";
import { wrap, wrapGetter } from "../probe/wrap.ts";

/** A message that has not been seen to arrive by then went somewhere else. */
const FLIGHT_MS = 250;

// Taken before the probe wraps it.
const later = setTimeout.bind(globalThis);

/**
 * React draws what a request or a timer changed in a message to itself, on a channel that is too old to listen
 * to. It reads the clock first, though, and the message is then the window's current event.
 */
export function traceOlderPorts(): void {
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
