import {
  AMBIENT,
  type Cause,
  causeOfPush,
  enter,
  finished,
  inherit,
  isLoading,
  noteSend,
  started,
} from "./causes.ts";
import { on } from "./signals.ts";
import { onConstruct, wrap } from "./wrap.ts";

/** A longer timer is more likely a toast's lifetime than a debounce. */
const SHORT_TIMER_MS = 500;

/** Follows timers, requests and messages, so that each task knows its cause and the action knows its end. */
export function traceWork(): void {
  traceMessages();
  traceCallbacks("setTimeout", "clearTimeout", "timer");
  traceCallbacks("setInterval", "clearInterval", "timer");
  traceCallbacks("requestAnimationFrame", "cancelAnimationFrame", "frame");
  traceCallbacks("requestIdleCallback", "cancelIdleCallback", "idle");

  // A request whose answer cannot be read only reports something.
  wrap(
    globalThis,
    "fetch",
    (proceed, [, options]) =>
      options?.keepalive && options.mode === "no-cors" ? proceed() : traceRequest(proceed),
  );
  for (const name of ["json", "text", "blob", "bytes", "arrayBuffer", "formData"]) {
    wrap(Response.prototype, name, (proceed) => tracePromise(proceed, inherit(0)));
  }
  wrap(ReadableStreamDefaultReader.prototype, "read", (proceed) => tracePromise(proceed, inherit()));
  traceXhr();
  // An observer first reports with the next frame, which is when much content loads or fades in.
  let isAwaitingFrame = false;
  wrap(IntersectionObserver.prototype, "observe", (proceed) => {
    if (!isAwaitingFrame) requestAnimationFrame(() => isAwaitingFrame = false);
    isAwaitingFrame = true;
    return proceed();
  });
}

function traceCallbacks(start: string, cancel: string, kind: string): void {
  const repeats = start === "setInterval";
  wrap(globalThis, start, (proceed, args) => {
    const [callback, delay] = args;
    if (typeof callback !== "function") return proceed();
    const waitMs = kind === "timer" ? Number(delay) || 0 : 0;
    let cause = repeats && isLoading() ? AMBIENT : inherit(waitMs > 50 ? 5 : 3);
    args[0] = function (this: unknown, ...given: unknown[]) {
      enter(cause);
      // Only an interval's first run is the action's. After that it is a clock.
      cause = AMBIENT;
      try {
        return callback.apply(this, given);
      } finally {
        finished(kind + id);
      }
    };
    const id = proceed();
    if (waitMs <= SHORT_TIMER_MS && kind !== "idle") started(kind + id, cause);
    return id;
  });
  wrap(globalThis, cancel, (proceed, [id]) => {
    finished(kind + id);
    return proceed();
  });
}

function traceRequest(proceed: () => Promise<unknown>): Promise<unknown> {
  noteSend();
  return tracePromise(proceed, inherit());
}

/** It uses the promise's own `then`: a page may have put another class in the place of `Promise`. */
export function tracePromise(proceed: () => Promise<unknown>, cause: Cause): Promise<unknown> {
  const promise = proceed();
  started(promise, cause);
  const resume = () => {
    enter(cause);
    finished(promise);
  };
  return promise.then((value) => (resume(), value), (error) => {
    resume();
    throw error;
  });
}

function traceXhr(): void {
  const causes = new WeakMap<XMLHttpRequest, Cause>();
  onConstruct("XMLHttpRequest", (request) => {
    for (const name of ["readystatechange", "progress", "load", "error"]) {
      on(request, name, () => request.readyState > 1 && enter(causes.get(request) ?? AMBIENT));
    }
    on(request, "loadend", () => finished(request));
  });
  wrap(XMLHttpRequest.prototype, "send", (proceed, _, request) => {
    noteSend();
    causes.set(request, inherit());
    const result = proceed();
    if (request.readyState === 1) started(request, causes.get(request)!);
    return result;
  });
}

function traceMessages(): void {
  for (const name of ["WebSocket", "EventSource", "Worker", "BroadcastChannel"]) {
    onConstruct(name, (source) => on(source, "message", () => (enter(causeOfPush()), finished(source))));
  }
  // A message may be a request. There is no telling, so its answer is given as long as a short timer.
  const later = setTimeout.bind(globalThis);
  const asking = (proceed: () => unknown, _: unknown, source: unknown) => {
    const cause = isLoading() ? AMBIENT : inherit();
    noteSend();
    started(source, cause);
    if (cause !== AMBIENT) later(() => finished(source), SHORT_TIMER_MS);
    return proceed();
  };
  wrap(WebSocket.prototype, "send", asking);
  wrap(Worker.prototype, "postMessage", asking);

  // Schedulers such as React's continue their work through a channel.
  const posted = new WeakMap<MessagePort, Cause>();
  onConstruct("MessageChannel", ({ port1, port2 }) => {
    on(port1, "message", () => enter(posted.get(port2) ?? AMBIENT));
    on(port2, "message", () => enter(posted.get(port1) ?? AMBIENT));
  });
  wrap(MessagePort.prototype, "postMessage", (proceed, _, port) => {
    posted.set(port, inherit(0));
    return proceed();
  });
}
