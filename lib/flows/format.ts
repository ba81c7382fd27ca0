// The file of a flow: its shape, and reading one.
import * as z from "zod";
import { MAX_WAIT_MS } from "../core/deadline.ts";
import { messageOf } from "../core/errors.ts";
import { decodeText } from "../core/text.ts";

const MOST_BYTES = 10 * 2 ** 20;

const stepSchema = z.strictObject({
  tool: z.string().max(100),
  arguments: z.record(z.string(), z.unknown()).optional(),
  /** Its effect was seen when it was recorded, so it must be seen again. */
  verified: z.boolean().optional(),
  /** Its target is a position. */
  point: z.boolean().optional(),
  /** Its target's words may be a part of the element's name. */
  partial: z.boolean().optional(),
  /** Its `near` must be a whole text, such as a cell's. */
  whole_near: z.boolean().optional(),
  /** The surface was still busy after it when it was recorded, so that is no failure. */
  busy: z.boolean().optional(),
  /** Why it cannot be replayed until someone edits it. */
  incomplete: z.string().optional(),
  /** How long to wait for its target, and for the work that it starts. */
  timeout_ms: z.int().min(0).max(MAX_WAIT_MS).optional(),
  comment: z.string().optional(),
});
const flowSchema = z.strictObject({
  version: z.literal(1),
  comment: z.string().optional(),
  steps: z.array(stepSchema),
});

export type FlowStep = z.output<typeof stepSchema>;

/** A file or a parameter that cannot be used. The message begins with the place. */
export class BadFlow extends Error {}

/** Arguments whose numbers mean nothing to another server. */
export const SERVER_BOUND_ARGUMENTS = ["element_index", "from_index", "to_index", "window_id", "cursor"];

/** The `x` of `mac_window` is a destination, not a target. */
export function isAtPoint({ tool, arguments: args = {} }: FlowStep): boolean {
  return tool !== "mac_window" && ["x", "from", "to"].some((name) => args[name] !== undefined);
}

/** Whether the tool's `text` is something to enter, not a target. */
export function entersText(tool: string): boolean {
  return /_(type|paste|dialog)$/.test(tool);
}

export function readFlow(path: string): FlowStep[] {
  let text: string;
  try {
    if (Deno.statSync(path).size > MOST_BYTES) throw new Error("it is larger than 10 MiB");
    text = decodeText(Deno.readFileSync(path), { fatal: true });
  } catch (error) {
    throw new BadFlow(`cannot be read: ${messageOf(error)}`);
  }
  return parseFlow(text);
}

export function parseFlow(text: string): FlowStep[] {
  if (syntaxError(text)) throw new BadFlow(`${placeOfSyntaxError(text)}: this is not valid JSON`);
  const parsed = flowSchema.safeParse(JSON.parse(text), { reportInput: true });
  if (parsed.success) return parsed.data.steps;
  throw new BadFlow(describeIssue(parsed.error.issues[0]!));
}

/** One step a line, so that a person can move, copy and remove them. */
export function formatFlow(steps: FlowStep[]): string {
  const lines = steps.map((step) => `    ${JSON.stringify(step, null, 1).replace(/\n */g, " ")}`);
  return `{\n  "version": 1,\n  "steps": [\n${lines.join(",\n")}\n  ]\n}\n`;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const [, position] = issue.path;
  const isInStep = typeof position === "number";
  const place = isInStep ? `step ${position + 1}: ` : "";
  const name = String(issue.path[isInStep ? 2 : 0] ?? (isInStep ? "a step" : "a flow"));
  if (issue.code === "unrecognized_keys") {
    const known = Object.keys((isInStep ? stepSchema : flowSchema).shape).join(", ");
    return `${place}unknown key ${JSON.stringify(issue.keys[0]!.slice(0, 40))}; ${name} takes ${known}`;
  }
  if (name === "version") return "version must be 1";
  if (name === "timeout_ms") return `${place}timeout_ms must be a whole number from 0 to ${MAX_WAIT_MS}`;
  if (issue.code !== "invalid_type") return `${place}${name} is too long`;
  const type = issue.expected === "record" ? "object" : issue.expected;
  return `${place}${name} ${issue.input === undefined ? "is required" : `must be of type ${type}`}`;
}

function syntaxError(text: string): string | undefined {
  try {
    JSON.parse(text);
  } catch (error) {
    return messageOf(error);
  }
}

/** V8 gives no position for an unexpected token. It is the end of the shortest start of the text that has one. */
function placeOfSyntaxError(text: string): string {
  const stated = / at position (\d+) \(line/.exec(syntaxError(text)!)?.[1];
  let [low, high] = stated ? [Number(stated), Number(stated)] : [0, text.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (syntaxError(text.slice(0, middle + 1))?.startsWith("Unexpected token")) high = middle;
    else low = middle + 1;
  }
  const lines = text.slice(0, low).split("\n");
  return `line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
}
