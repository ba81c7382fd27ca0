// What browser_logs shows of one request.
import { type Line, textLines } from "../core/content.ts";
import { within } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Result } from "../core/tool.ts";
import { redactBody } from "../policy/traffic.ts";
import type { Redact } from "../view/render.ts";
import type { Body, LogEntry, Message } from "./logs.ts";
import type { Page } from "./page.ts";

const LONGEST_SHOWN_BODY = 20_000;
/** A larger one is not even fetched from the browser. */
const LARGEST_BODY = 2_000_000;
const BODY_PATIENCE_MS = 3_000;

export async function showRequest(page: Page, number: number): Promise<Result> {
  const request = page.state.logs.network.numbered(number);
  if (!request && page.state.logs.network.entries().some((entry) => entry.number === number)) {
    throw noDetails();
  }
  if (!request) {
    throw new ToolError(
      "invalid_arguments",
      `this tab's log has no request ${number}. List them with kind network.`,
    );
  }
  const url = URL.parse(request.url);
  const why = request.refusal ?? (url ? page.reach.whyNotRequest(url, "local") : undefined);
  if (why) throw new ToolError("policy_denied", `that request is not shown: ${why}.`);
  if (!request.sent.headers.size && !request.received.headers.size) throw noDetails();
  await page.collectSecrets();
  const redact = (text: string) => page.state.redact(text, request.entry.held);
  const [sent, received] = await Promise.all([
    messageLines("request", request.sent, redact),
    messageLines("response", request.received, redact),
  ]);
  return {
    content: {
      lines: [{ lead: `#${number} `, parts: [shownEntry(page, request.entry)] }, ...sent, ...received],
    },
  };
}

/** A request's status and time are no echo, and hiding them would give a code such as 200 away. */
export function shownEntry({ state }: Page, { text, held, request }: LogEntry): string {
  const end = request ? text.indexOf(" ", request.method.length + 1) : text.length;
  return state.redact(text.slice(0, end), held) + text.slice(end);
}

function noDetails(): ToolError {
  return new ToolError(
    "not_actionable",
    "the browser gave no headers or bodies for that request. The person's own does so only under Chrome's debugger.",
  );
}

async function messageLines(kind: string, { headers, body }: Message, redact: Redact): Promise<Line[]> {
  const lines = [...headers].map(([name, value]): Line => ({ lead: "  ", parts: [`${name}: ${value}`] }));
  if (lines.length) lines.unshift({ lead: `${kind} headers:`, parts: [] });
  if (!body) return lines;
  const text = await textOf(body);
  if (typeof text !== "string") return [...lines, { lead: `${kind} body: (${text.absent})`, parts: [] }];
  // Redacting comes first, because a cut could leave half a secret.
  const redacted = redactBody(redact(text));
  const shown = redacted.slice(0, LONGEST_SHOWN_BODY);
  const cut = shown === redacted ? "" : ` (the first ${LONGEST_SHOWN_BODY} of ${text.length} characters)`;
  return [
    ...lines,
    { lead: `${kind} body:${cut}`, parts: [] },
    ...textLines(shown).map((line) => ({ ...line, lead: "  " })),
  ];
}

function refusalIn(error: unknown): ToolError | undefined {
  return error instanceof ToolError && error.code === "site_not_granted" ? error : undefined;
}

async function textOf(body: Body): Promise<string | { absent: string }> {
  const tooLarge = (size: number) => ({ absent: `${size} bytes; at most ${LARGEST_BODY} are read` });
  if (body.size > LARGEST_BODY) return tooLarge(body.size);
  const bytes = await within(body.read().catch(refusalIn), BODY_PATIENCE_MS, () => undefined);
  if (bytes instanceof ToolError) return { absent: `not shown: ${bytes.message}` };
  if (!bytes) return { absent: "the browser does not hold it: it is unfinished, old or too large" };
  if (bytes.length > LARGEST_BODY) return tooLarge(bytes.length);
  if (!bytes.length) return { absent: "empty" };
  return bytes.includes(0) ? { absent: `${bytes.length} bytes, not text` } : new TextDecoder().decode(bytes);
}
