// Writes docs/tools.md from the tools' own declarations.
import * as z from "zod";
import { browserLayer } from "../lib/browser/layer.ts";
import type { Tool } from "../lib/core/tool.ts";
import { macLayer } from "../lib/mac/layer.ts";
import { phoneLayer } from "../lib/phone/layer.ts";
import { readSettings } from "../lib/policy/settings.ts";
import type { JsonSchema } from "../lib/server/json-schema.ts";
import { RUN_STEPS } from "../lib/server/steps.ts";
import { createServices } from "../lib/loop/services.ts";

export const TOOLS_DOC = new URL("../docs/tools.md", import.meta.url);

const INTRODUCTION = `# Tools

<!-- \`make docs\` writes this page from the tools' declarations. -->

Each description is the one that the model reads. \`NORACU_LAYERS\` decides which groups are listed; see
[settings](settings.md). Failures are explained in [troubleshooting](troubleshooting.md).

Numbers, booleans and arrays may be sent as strings, and an index as \`"[12]"\`. \`null\` means absent, and so does
\`""\` for an optional argument that cannot be empty. An unknown argument is refused.

- \`element_index\` is the \`N\` of \`[N] role "name"\` in a reply. It stays valid while that element and its row stay the same.
- \`max_chars\` bounds the reply. One that was cut ends in \`more: cursor=…\`; pass that as \`cursor\` for the rest.

Every tool has an effect:

- \`observe\` reads a page or the screen.
- \`navigate\` opens, steers or closes noracu's own browser.
- \`private\` reaches beyond the screen: the clipboard, notifications, your own browser.
- \`input\` sends input or changes state.
- \`destructive\` is input that can lose work or run code.

\`NORACU_READ_ONLY\` allows only the first two.`;

interface Argument extends JsonSchema {
  maximum?: number;
  maxItems?: number;
  minimum?: number;
  minItems?: number;
  maxLength?: number;
  default?: unknown;
}

export function toolReference(): string {
  const services = createServices(readSettings({}));
  const groups = {
    "Any layer": [RUN_STEPS],
    Browser: browserLayer(services).tools,
    Mac: macLayer(services).tools,
    iPhone: phoneLayer(services).tools,
  };
  const sections = Object.entries(groups).flatMap(([title, tools]) => [`## ${title}`, ...tools.map(section)]);
  return `${[INTRODUCTION, ...sections].join("\n\n")}\n`;
}

function section(tool: Tool): string {
  const isFixed = typeof tool.effect === "string" && tool !== RUN_STEPS;
  const rows = argumentLines(z.toJSONSchema(tool.schema, { io: "input" }) as Argument, "");
  return [
    `### ${tool.name}`,
    plain(tool.description),
    `Effect: ${isFixed ? `\`${tool.effect}\`` : "depends on the arguments"}.`,
    rows.join("\n") || "No arguments.",
  ].join("\n\n");
}

function argumentLines({ properties = {}, required = [] }: Argument, indent: string): string[] {
  return Object.entries<Argument>(properties).flatMap(([name, argument]) => {
    const facts = [
      ...required.includes(name) ? ["required"] : [],
      kindOf(argument),
      ...argument.default === undefined ? [] : [`default \`${argument.default}\``],
    ];
    const description = argument.description ? `: ${plain(argument.description)}` : "";
    return [
      `${indent}- \`${name}\` (${facts.join("; ")})${description}`,
      ...argumentLines(argument.items ?? argument, `${indent}  `),
    ];
  });
}

function kindOf(
  { type, enum: choices, items, minimum, maximum, minItems, maxItems, maxLength }: Argument,
): string {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(", ");
  if (items) return `array${range(minItems, maxItems, " items")}, each ${kindOf(items)}`;
  return `${type}${range(minimum, maximum)}${range(undefined, maxLength, " characters")}`;
}

function range(least?: number, most?: number, unit = ""): string {
  // zod gives every integer the bounds of a safe one.
  const [from, to] = [least, most].map((bound) =>
    Math.abs(bound ?? Infinity) < Number.MAX_SAFE_INTEGER ? bound!.toLocaleString("en-US") : undefined
  );
  if (from && to) return `, ${from === to ? to : `${from} to ${to}`}${unit}`;
  return from ? `, from ${from}${unit}` : to ? `, up to ${to}${unit}` : "";
}

/** Descriptions are plain text, which Markdown must not take for tags or emphasis. */
function plain(text: string): string {
  return text.replace(/[<*]/g, (mark) => `\\${mark}`);
}

if (import.meta.main) Deno.writeTextFileSync(TOOLS_DOC, toolReference());
