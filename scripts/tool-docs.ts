// Writes docs/tools.md from the tools' own declarations.
import * as z from "zod";
import { browserLayer } from "../lib/browser/layer.ts";
import { DEFAULT_WAIT_MS } from "../lib/browser/wait.ts";
import { REPLY_CHARS } from "../lib/core/arguments.ts";
import type { Tool } from "../lib/core/tool.ts";
import { macLayer } from "../lib/mac/layer.ts";
import { phoneLayer } from "../lib/phone/layer.ts";
import { readSettings } from "../lib/policy/settings.ts";
import type { JsonSchema } from "../lib/server/json-schema.ts";
import { RUN_STEPS } from "../lib/server/steps.ts";
import { createServices } from "../lib/loop/services.ts";

export const TOOLS_DOC = new URL("../docs/tools.md", import.meta.url);

const INTRODUCTION = `# Tools

<!-- Written by \`make docs\`. -->

Each description is the one that the model reads. A tool's effect is one of these, and \`NORACU_READ_ONLY\` allows
only the first two:

- \`observe\` reads a page or the screen.
- \`navigate\` opens, steers or closes noracu's own browser.
- \`private\` reaches the clipboard, notifications or your own browser.
- \`input\` sends input or changes state.
- \`destructive\` can lose work or run code.

## Arguments

Numbers, booleans and arrays may be sent as strings, and an index as \`"[12]"\`. \`null\` means absent, as does
\`""\` where an optional argument cannot be empty. Unknown arguments are refused.

Required arguments are **bold**, and booleans default to false. An argument that is listed only by name is text of up to
2,000 characters, such as a [target](replies.md#targets), or one of these:`;

/** An argument that this many tools declare alike is described once. */
const LEAST_SHARERS = 3;
const PLAIN_TEXT = "text, up to 2,000 characters";

/** The defaults that handlers apply. Keys are `argument`, or `tool.argument`. */
const DEFAULTS: Record<string, string | number> = {
  max_chars: REPLY_CHARS.usual,
  timeout_ms: DEFAULT_WAIT_MS,
  button: "`left`",
  count: 1,
  pages: 1,
  mechanism: "`auto`",
  "browser_launch.browser": "`chromium`",
  "browser_launch.headless": "`NORACU_HEADLESS`",
  "browser_launch.profile": "`persistent`",
  "browser_tabs.action": "`list`",
  "browser_tabs.tab_id": "the current tab",
  "browser_snapshot.scope": "`screen`",
  "browser_find.limit": 10,
  "browser_read.format": "`markdown`",
  "browser_screenshot.format": "`jpeg`",
  "browser_logs.kind": "`console`",
  "browser_logs.level": "`debug`",
  "browser_save.name": "the page's title",
  "browser_click.hold_ms": 0,
  "browser_press_key.repeat": 1,
  "browser_scroll.direction": "`down`",
  "mac_screenshot.display": 1,
  "mac_ax_state.surface": "`window`",
  "mac_find.limit": 20,
  "mac_drag.hold_ms": 150,
  "mac_clipboard_read.format": "`auto`",
  "mac_notifications.action": "`list`",
  "phone_scroll.distance": 0.5,
};

interface Argument extends JsonSchema {
  maximum?: number;
  maxItems?: number;
  minimum?: number;
  minItems?: number;
  maxLength?: number;
  default?: string | number | boolean;
}

export function toolReference(): string {
  const services = createServices(readSettings({}));
  const groups = {
    "Any layer": [RUN_STEPS],
    Browser: browserLayer(services).tools,
    Mac: macLayer(services).tools,
    iPhone: phoneLayer(services).tools,
  };
  const shared = sharedArguments(Object.values(groups).flat());
  const sections = Object.entries(groups).flatMap(([title, tools]) => [
    `## ${title}`,
    ...tools.map((tool) => section(tool, shared)),
  ]);
  const common = [...shared].filter(([, facts]) => facts !== PLAIN_TEXT)
    .map(([name, facts]) => `- \`${name}\`: ${facts}`).join("\n");
  return `${[INTRODUCTION, common, ...sections].join("\n\n")}\n`;
}

function schemaOf(tool: Tool): Argument {
  return z.toJSONSchema(tool.schema, { io: "input" }) as Argument;
}

/** For each name that many tools use, the facts that most of them give it. */
function sharedArguments(tools: Tool[]): Map<string, string> {
  const uses = tools.flatMap((tool) =>
    Object.entries<Argument>(schemaOf(tool).properties ?? {})
      .map(([name, argument]): [string, string] => [name, factsOf(tool, name, argument)])
  );
  const alike = [...Map.groupBy(uses, String).values()].filter(({ length }) => length >= LEAST_SHARERS);
  return new Map(alike.sort((a, b) => a.length - b.length).map(([use]) => use!).sort(byName));
}

function byName([a]: [string, string], [b]: [string, string]): number {
  return a.localeCompare(b, "en");
}

function section(tool: Tool, shared: Map<string, string>): string {
  const isFixed = typeof tool.effect === "string" && tool !== RUN_STEPS;
  return [
    `### ${tool.name}`,
    `${plain(tool.description)} Effect: ${isFixed ? `\`${tool.effect}\`` : "depends on the call"}.`,
    argumentLines(tool, schemaOf(tool), shared).join("\n"),
  ].filter(Boolean).join("\n\n");
}

/** One line for the arguments that need only a name, then one for each of the others. */
function argumentLines(
  tool: Tool,
  { properties = {}, required = [] }: Argument,
  shared: Map<string, string>,
): string[] {
  const [named, lines]: [string[], string[]] = [[], []];
  for (const [name, argument] of Object.entries<Argument>(properties)) {
    const title = required.includes(name) ? `**\`${name}\`**` : `\`${name}\``;
    const facts = factsOf(tool, name, argument);
    const inner = argumentLines(tool, argument.items ?? argument, shared).map((line) => `  ${line}`);
    if (facts === (shared.get(name) ?? PLAIN_TEXT)) named.push(title);
    else lines.push(`- ${title}: ${facts}`, ...inner);
  }
  return named.length ? [`- ${named.join(", ")}`, ...lines] : lines;
}

function factsOf(tool: Tool, name: string, argument: Argument): string {
  const usual = argument.default ?? DEFAULTS[`${tool.name}.${name}`] ?? DEFAULTS[name];
  return [
    kindOf(argument),
    ...usual === undefined ? [] : [`default: ${usual.toLocaleString("en-US")}`],
    ...argument.description ? [plain(argument.description)] : [],
  ].join("; ");
}

function kindOf(argument: Argument): string {
  const { type, enum: choices, items, minItems, maxItems } = argument;
  if (choices) return choices.map((choice) => `\`${choice}\``).join(", ");
  if (items) return `array of ${range(minItems, maxItems)} ${items.type}s${boundsOf(items)}`;
  return `${type === "string" ? "text" : type}${boundsOf(argument)}`;
}

function boundsOf({ minimum, maximum, maxLength }: Argument): string {
  const bounds = maxLength ? `${range(undefined, maxLength)} characters` : range(minimum, maximum);
  return bounds && `, ${bounds}`;
}

function range(least?: number, most?: number): string {
  // zod gives every integer the bounds of a safe one.
  const [from, to] = [least, most].map((bound) =>
    Math.abs(bound ?? Infinity) < Number.MAX_SAFE_INTEGER ? bound!.toLocaleString("en-US") : undefined
  );
  if (from && to) return from === to ? to : `${from} to ${to}`;
  return from ? `from ${from}` : to ? `up to ${to}` : "";
}

/** Descriptions are plain text, which Markdown must not take for tags or emphasis. */
function plain(text: string): string {
  return text.replace(/[<*]/g, (mark) => `\\${mark}`);
}

if (import.meta.main) Deno.writeTextFileSync(TOOLS_DOC, toolReference());
