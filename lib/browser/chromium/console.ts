// Carries console messages and uncaught errors into a tab's state.
import type { Level } from "../logs.ts";
import type { TabState } from "../tab-state.ts";
import type { Session } from "./connection.ts";

/** The part of the protocol's RemoteObject that says how a value prints. */
interface Value {
  type: string;
  subtype?: string;
  value?: unknown;
  description?: string;
  preview?: { overflow: boolean; properties: { name: string; value?: string }[] };
}

const LEVELS: Record<string, Level> = {
  error: "error",
  assert: "error",
  warning: "warning",
  debug: "debug",
  verbose: "debug",
  trace: "debug",
};

export function followConsole(session: Session, state: TabState): void {
  const log = (kind: string, text: string) => state.log("console", LEVELS[kind] ?? "info", text);
  session.on("Runtime.consoleAPICalled", ({ type, args }) => log(type, args.map(printed).join(" ")));
  // The browser's own messages. A worker's also come from its session.
  session.on("Log.entryAdded", ({ entry }) => entry.source === "worker" || log(entry.level, entry.text));
  session.on("Runtime.exceptionThrown", ({ exceptionDetails: { exception, text } }) => {
    state.reportError(
      exception ? printed(exception).split(/\n {4}at /, 1)[0]! : text.replace(/^Uncaught /, ""),
    );
  });
}

function printed(object: Value): string {
  const { type, subtype, description, preview } = object;
  if ("value" in object) return String(object.value);
  const isArray = subtype === "array";
  if (!preview || !(isArray || description === "Object")) return description ?? type;
  const items = preview.properties.map(({ name, value }) => isArray ? value : `${name}: ${value}`);
  const inside = [...items, ...(preview.overflow ? ["…"] : [])].join(", ");
  return isArray ? `[${inside}]` : `{${inside}}`;
}
