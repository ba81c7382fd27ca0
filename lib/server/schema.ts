import * as z from "zod";
// Not through `z.core`, which would bundle every locale of zod's messages.
import { toDotPath } from "zod/v4/core";
import { ToolError } from "../core/errors.ts";
import type { Tool } from "../core/tool.ts";
import { quote, visibleText } from "../view/escape.ts";
import { type JsonSchema, jsonSchemaOf, unwrapped } from "./json-schema.ts";

// Compiling a parser costs more than the few calls of a session could repay. This also holds for the SDK's schemas.
z.config({ jitless: true });

export function inputSchema(tool: Tool): JsonSchema {
  const schema = jsonSchemaOf(tool.schema);
  return { ...schema, required: schema.required ?? [] };
}

/** Checks arguments as a client sent them. Throws `invalid_arguments`, naming the argument but never its value. */
export function parseArguments(tool: Tool, raw: unknown): Record<string, unknown> {
  const parsed = tool.schema.safeParse(coerce(raw ?? {}, tool.schema), { reportInput: true });
  const problem = parsed.success
    ? tool.check?.(parsed.data)
    : parsed.error.issues.slice(0, 4).map((issue) => describeIssue(issue, tool.schema)).join("; ");
  if (problem || !parsed.success) throw new ToolError("invalid_arguments", `${problem}.`);
  return parsed.data;
}

/** Clients send numbers, booleans and arrays as strings, and null or "" for what they leave out. */
function coerce(value: unknown, declared?: z.ZodType): unknown {
  if (!declared) return value;
  const schema = unwrapped(declared);
  const { type, enum: choices, items } = jsonSchemaOf(schema);
  if (type === "string") {
    if (typeof value === "number" || typeof value === "boolean") return String(value);
    const word = typeof value === "string" && value.trim().toLowerCase();
    return choices?.find((choice) => choice.toLowerCase() === word) ?? value;
  }
  const decoded = typeof value === "string" ? decode(value.trim(), { type, items }) : value;
  if (Array.isArray(decoded)) {
    // An index as a view prints it, "[12]", decodes to an array.
    if (type === "integer" && decoded.length === 1) return decoded[0];
    return schema instanceof z.ZodArray
      ? decoded.map((item) => coerce(item, schema.element as z.ZodType))
      : decoded;
  }
  if (!(schema instanceof z.ZodObject) || typeof decoded !== "object" || decoded === null) return decoded;
  const fields = new Map(Object.entries<z.ZodType>(schema.shape));
  const present = Object.entries(decoded).filter(([name, entry]) => !isAbsent(entry, fields.get(name)));
  // Beside a secret, an empty text is one that was left out.
  const hasSecret = present.some(([name]) => name === "secret");
  const meant = present.filter(([name, entry]) =>
    !(hasSecret && entry === "" && (name === "value" || name === "text"))
  );
  return Object.fromEntries(meant.map(([name, entry]) => [name, coerce(entry, fields.get(name))]));
}

/** An empty string is a value wherever it is a valid one, as when a field is to be cleared. */
function isAbsent(value: unknown, field?: z.ZodType): boolean {
  if (value !== "" || !field) return value === null;
  return field.safeParse(undefined).success && !field.safeParse("").success;
}

function decode(text: string, { type, items }: JsonSchema): unknown {
  try {
    return JSON.parse(type === "boolean" ? text.toLowerCase() : text);
  } catch {
    return items?.type === "string" ? [text] : text;
  }
}

function describeIssue(issue: z.core.$ZodIssue, schema: z.ZodObject): string {
  const name = toDotPath(issue.path) || "arguments";
  switch (issue.code) {
    case "unrecognized_keys": {
      const names = issue.keys.slice(0, 4).map((key) => quote(visibleText(key.slice(0, 40)))).join(", ");
      if (issue.path.length) return `unknown argument ${names} in ${name}`;
      return `unknown argument ${names}; this tool takes ${Object.keys(schema.shape).join(", ") || "none"}`;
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
