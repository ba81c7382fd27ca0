// Follows requests and other promises of the browser's, and tells of an action's requests that fail.
import { AMBIENT, type Cause, enter, finished, inherit, started } from "./causes.ts";
import { on, send, SIGNALS } from "./signals.ts";
import { onConstruct, wrap, wrapAll } from "./wrap.ts";

const PROMISING = {
  Response: "json text blob bytes arrayBuffer formData",
  Blob: "text arrayBuffer bytes",
  Cache: "match put add delete",
  CacheStorage: "open match",
  Clipboard: "write writeText",
  HTMLImageElement: "decode",
  SubtleCrypto: "digest encrypt decrypt sign verify importKey generateKey deriveKey deriveBits",
  Window: "createImageBitmap",
};

export function traceRequests(): void {
  wrap(globalThis, "fetch", (proceed, [resource, options]) => {
    // A request whose answer cannot be read only reports something.
    if (options?.keepalive && options.mode === "no-cors") return proceed();
    const cause = inherit();
    const fail = (status: string) =>
      tellFailure(cause, options?.method ?? resource?.method ?? "GET", resource?.url ?? resource, status);
    return tracePromise(proceed, cause, (response, error) => {
      if (response?.status >= 400) fail(String(response.status));
      else if (!response && error?.name !== "AbortError") fail("no answer");
    });
  });
  wrapAll(PROMISING, (proceed) => tracePromise(proceed, inherit(0)));
  wrap(ReadableStreamDefaultReader.prototype, "read", (proceed) => tracePromise(proceed, inherit()));
  traceXhr();
  traceStorage();
}

/** It uses the promise's own `then`: a page may have put another class in the place of `Promise`. */
function tracePromise(
  proceed: () => Promise<Response>,
  cause: Cause,
  onEnd?: (value: Response, error?: Error) => void,
): Promise<unknown> {
  const promise = proceed();
  started(promise, cause);
  const resume = (value?: Response, error?: Error) => {
    enter(cause);
    onEnd?.(value!, error);
    finished(promise);
  };
  return promise.then((value) => (resume(value), value), (error) => {
    resume(undefined, error);
    throw error;
  });
}

/** The query is left out, since it may hold a credential. */
function tellFailure({ action, trace }: Cause, method: string, address: unknown, status: string): void {
  const url = action > 0 && trace !== "unknown" && URL.parse(String(address), document.baseURI);
  if (!url) return;
  const where = (url.origin === location.origin ? "" : url.origin) + url.pathname;
  send(SIGNALS.failure, `${String(method).toUpperCase()} ${where} ${status}`);
}

function traceXhr(): void {
  const requests = new WeakMap<XMLHttpRequest, { method: string; address: unknown; cause: Cause }>();
  onConstruct("XMLHttpRequest", (request) => {
    for (const name of ["readystatechange", "progress", "load", "error", "timeout"]) {
      on(request, name, () => {
        const { method = "", address, cause = AMBIENT } = requests.get(request) ?? {};
        if (request.readyState > 1) enter(cause);
        if (name === "error" || name === "timeout") tellFailure(cause, method, address, "no answer");
        else if (name === "load" && request.status >= 400) {
          tellFailure(cause, method, address, request.status);
        }
      });
    }
    on(request, "loadend", () => finished(request));
  });
  wrap(XMLHttpRequest.prototype, "open", (proceed, [method, address], request) => {
    requests.set(request, { method, address, cause: AMBIENT });
    return proceed();
  });
  wrap(XMLHttpRequest.prototype, "send", (proceed, _, request) => {
    const cause = inherit();
    requests.set(request, { method: "", address: "", ...requests.get(request), cause });
    const result = proceed();
    if (request.readyState === 1) started(request, cause);
    return result;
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
