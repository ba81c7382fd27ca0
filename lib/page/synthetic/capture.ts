// What only the page's own world can see. Every wrapper leaves the page's call as it was.
import { capped, LONGEST_ENTRY } from "../../core/capped.ts";
import { on } from "../probe/signals.ts";
import { wrap } from "../probe/wrap.ts";
import { NOTICES, tell } from "./notices.ts";

const LEVELS = {
  debug: "debug",
  trace: "debug",
  log: "info",
  info: "info",
  warn: "warning",
  error: "error",
} as const;
/** For the words that say how much was cut. */
const CUT_NOTE = 40;
const LONGEST_URL = 3_000;

function field(value: unknown): string {
  const text = String(value ?? "");
  return text.length > LONGEST_ENTRY ? capped(text, LONGEST_ENTRY - CUT_NOTE) : text;
}

export function captureConsole(): void {
  const log = (level: typeof LEVELS[keyof typeof LEVELS], values: unknown[]) =>
    tell(() => ({ kind: "console", level, text: field(values.map((value) => shown(value, 0)).join(" ")) }));
  for (const [name, level] of Object.entries(LEVELS)) {
    wrap(console, name, (proceed, values) => (log(level, values), proceed()));
  }
  wrap(console, "assert", (proceed, [holds, ...values]) => (holds || log("error", values), proceed()));
  on<ErrorEvent>(globalThis, "error", (event) => {
    if (event.message) tell(() => ({ kind: "error", text: field(event.error ?? event.message) }));
  });
  on<PromiseRejectionEvent>(
    globalThis,
    "unhandledrejection",
    ({ reason }) => tell(() => ({ kind: "error", text: field(reason) })),
  );
}

/** One level deep, and without running a getter. */
function shown(value: unknown, depth: number): string {
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
  if (depth) return Array.isArray(value) ? `Array(${value.length})` : "Object";
  if (Array.isArray(value)) return `[${value.slice(0, 100).map((item) => shown(item, 1)).join(", ")}]`;
  const entries = Object.keys(value).slice(0, 20)
    .map((key) => `${key}: ${shown(Object.getOwnPropertyDescriptor(value, key)?.value, 1)}`);
  return `{${entries.join(", ")}}`;
}

/** A query is left out rather than cut, since a cut could take the `state` that marks a `code` as a credential. */
function shortened({ href, origin, pathname }: URL): string {
  return href.length <= LONGEST_URL
    ? href
    : `${capped(origin + pathname, LONGEST_URL)} (long query left out)`;
}

export function captureRequests(): void {
  const begin = (method: unknown, address: unknown) => {
    const started = performance.now();
    return (status: number) =>
      tell(() => ({
        kind: "network",
        level: status && status < 400 ? "info" : "error",
        text: field(
          `${String(method).toUpperCase()} ${shortened(new URL(String(address), document.baseURI))} ` +
            `${status || "failed"} ${Math.round(performance.now() - started)}ms`,
        ),
      }));
  };
  wrap(globalThis, "fetch", (proceed, [target, options]) => {
    const end = begin(options?.method ?? target?.method ?? "GET", target?.url ?? target);
    return proceed().then((response: Response) => (end(response.status), response), (error: unknown) => {
      end(0);
      throw error;
    });
  });
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  wrap(XMLHttpRequest.prototype, "open", (proceed, args, request) => (opened.set(request, args), proceed()));
  wrap(XMLHttpRequest.prototype, "send", (proceed, _, request) => {
    const [method, address] = opened.get(request) ?? [];
    const end = begin(method, address);
    if (method) request.addEventListener("loadend", () => end(request.status), { once: true });
    return proceed();
  });
}

/** The browser's own dialog opens, unless the agent has an answer armed. */
export function captureDialogs(): void {
  let answer: { accept: boolean; text?: string };
  on<CustomEvent>(globalThis, NOTICES.answer, ({ detail }) => answer = JSON.parse(detail));
  for (const type of ["alert", "confirm", "prompt"] as const) {
    wrap(globalThis, type, (proceed, [message, suggestion]) => {
      const isAnswered = tell(() => ({
        kind: "dialog",
        type,
        message: field(message),
        defaultText: field(suggestion),
      }));
      if (!isAnswered) return proceed();
      if (type === "prompt") return answer.accept ? answer.text ?? String(suggestion ?? "") : null;
      return type === "confirm" ? answer.accept : undefined;
    });
  }
}
