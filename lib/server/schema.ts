import * as z from "zod";
import { ToolError } from "../core/errors.ts";
import type { Tool } from "../core/tool.ts";
import { quote, visibleText } from "../view/escape.ts";

export interface JsonSchema {
  type?: string;
  description?: string;
  enum?: string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  minLength?: number;
  maximum?: number;
  maxItems?: number;
}

const converted = new WeakMap<Tool, JsonSchema>();

function fullSchema(tool: Tool): JsonSchema {
  if (!converted.has(tool)) converted.set(tool, z.toJSONSchema(tool.schema, { io: "input" }) as JsonSchema);
  return converted.get(tool)!;
}

/** The schema as clients get it: only keywords that every model API accepts and that help a model choose. */
export function inputSchema(tool: Tool): JsonSchema {
  const schema = essentials(fullSchema(tool));
  return { ...schema, required: schema.required ?? [] };
}

function essentials(
  { type, description, enum: choices, properties, required, items }: JsonSchema,
): JsonSchema {
  return {
    type,
    description,
    enum: choices,
    items: items && essentials(items),
    properties: properties && mapValues(properties, essentials),
    required,
  };
}

/** Checks arguments as a client sent them. Throws `invalid_arguments`, naming the argument but never its value. */
export function parseArguments(tool: Tool, raw: unknown): Record<string, unknown> {
  const schema = fullSchema(tool);
  const parsed = tool.schema.safeParse(coerce(raw ?? {}, schema), { reportInput: true });
  const problem = parsed.success
    ? tool.check?.(parsed.data)
    : parsed.error.issues.slice(0, 4).map((issue) => describeIssue(issue, schema)).join("; ");
  if (problem || !parsed.success) throw new ToolError("invalid_arguments", `${problem}.`);
  return parsed.data;
}

/** Clients send numbers, booleans and arrays as strings, and null or "" for what they leave out. */
function coerce(value: unknown, schema: JsonSchema = {}): unknown {
  if (schema.type === "string") {
    if (typeof value === "number" || typeof value === "boolean") return String(value);
    const word = typeof value === "string" && value.trim().toLowerCase();
    return schema.enum?.find((choice) => choice.toLowerCase() === word) ?? value;
  }
  const decoded = typeof value === "string" && schema.type ? decode(value.trim(), schema) : value;
  // An index as a view prints it, "[12]", decodes to an array.
  if (schema.type === "integer" && Array.isArray(decoded) && decoded.length === 1) return decoded[0];
  if (Array.isArray(decoded)) return decoded.map((item) => coerce(item, schema.items));
  if (!schema.properties || typeof decoded !== "object" || decoded === null) return decoded;
  const present = Object.entries(decoded).filter(([name, entry]) => !isAbsent(name, entry, schema));
  return Object.fromEntries(present.map(([name, entry]) => [name, coerce(entry, schema.properties![name])]));
}

/** An empty string is a value wherever it is a valid one, as when a field is to be cleared. */
function isAbsent(name: string, value: unknown, { properties, required }: JsonSchema): boolean {
  if (value !== "") return value === null;
  const { type, minLength, enum: choices } = properties?.[name] ?? {};
  return type !== undefined && !required?.includes(name) &&
    Boolean(type !== "string" || minLength || choices);
}

function decode(text: string, { type, items }: JsonSchema): unknown {
  try {
    return JSON.parse(type === "boolean" ? text.toLowerCase() : text);
  } catch {
    return items?.type === "string" ? [text] : text;
  }
}

function describeIssue(issue: z.core.$ZodIssue, schema: JsonSchema): string {
  const name = z.core.toDotPath(issue.path) || "arguments";
  switch (issue.code) {
    case "unrecognized_keys": {
      const names = issue.keys.slice(0, 4).map((key) => quote(visibleText(key.slice(0, 40)))).join(", ");
      if (issue.path.length) return `unknown argument ${names} in ${name}`;
      return `unknown argument ${names}; this tool takes ${
        Object.keys(schema.properties ?? {}).join(", ") || "none"
      }`;
    }
    case "invalid_type":
      if (issue.input === undefined) return `${name} is required`;
      return `${name} must be ${
        { int: "a whole number", record: "an object" }[issue.expected as string] ??
          `of type ${issue.expected}`
      }`;
    case "invalid_value":
      return `${name} must be one of ${issue.values.join(", ")}`;
    case "too_big":
      return `${name} must be at most ${issue.maximum}${unitOf(issue.origin)}`;
    case "too_small":
      return `${name} must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}${
        unitOf(issue.origin)
      }`;
    default:
      return `${name} ${issue.message}`;
  }
}

function unitOf(origin: string): string {
  return { string: " characters", array: " items" }[origin] ?? "";
}

function mapValues<T, U>(record: Record<string, T>, change: (value: T) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
}
