import * as z from "zod";
import { joinPassages, type Line, type Passage } from "../core/content.ts";
import { NOT_DELIVERED, type Outcome } from "../core/delivery.ts";
import type { ToolError } from "../core/errors.ts";
import { defineTool, type Result } from "../core/tool.ts";
import { isVerified, judge } from "../loop/evidence.ts";
import { mergeStep } from "../loop/merge.ts";
import { outcomeLine, type Report } from "./report.ts";

const MOST_UNHEARD_LINES = 30;

export const stepsSchema = z.strictObject({
  steps: z.array(
    z.strictObject({ tool: z.string().max(100), arguments: z.record(z.string(), z.unknown()).optional() }),
  )
    .min(1).max(25),
});

/** Only its declaration: the dispatcher runs the steps, each under its own effect. */
export const RUN_STEPS = defineTool({
  name: "run_steps",
  description:
    "Prefer this whenever you can foresee two or more steps: up to 25 calls in one turn, stopping at the first " +
    "failure. text, label and near reach elements not yet seen, also on later pages.",
  schema: stepsSchema,
  effect: "destructive",
  run: () => Promise.reject(new Error("run_steps has no handler of its own")),
});

/** How one call ended. A failure has no result. */
export interface Step {
  tool: string;
  surface: string;
  result?: Result;
  error?: ToolError;
  outcome?: Outcome;
}

/** One report for a batch. Steps after a failed one were not run and are not in `steps`. */
export function combineSteps(steps: Step[], planned: number): Report {
  const failure = steps.at(-1)?.error;
  const outcomes = steps.flatMap((step) => step.outcome ?? []);
  const head = [
    ...(failure ? [`${failure.code}: step ${steps.length} (${steps.at(-1)!.tool}): ${failure.message}`] : []),
    ...(outcomes.length ? [outcomeLine(overall(outcomes, failure !== undefined))] : []),
    ...stepLines(steps),
    ...(failure && planned > steps.length ? [`not run: ${range(steps.length + 1, planned)}`] : []),
  ];
  // Why a step failed comes first, but what it saw change is newer than what the steps before it saw.
  const details = failure?.details ?? [];
  const isNews = (line: Line, position: number) =>
    line.mark ?? (!line.parts.length && details[position + 1]?.mark);
  const { why = [], news = [] } = Object.groupBy(
    details,
    (line, position) => isNews(line, position) ? "news" : "why",
  );
  const passages = [{ lines: why }, ...passagesOf(steps), { lines: news }];
  const images = steps.flatMap((step) => step.result?.image ?? []);
  // Clients cap the size of a reply, and two full images can pass that cap.
  if (images.length > 1) head.push("only the last screenshot is attached");
  return { head, body: joinPassages(passages), images: images.slice(-1), code: failure?.code };
}

/** The outcomes, events and changes of the steps, without the content that they read. */
export function newsOf(steps: Step[]): Line[] {
  return steps.flatMap(({ tool, outcome, result: { events = [], changes = [], view } = {} }) => {
    const lines = [...events, ...changes, ...view?.lines.slice(0, 1) ?? []].slice(0, MOST_UNHEARD_LINES);
    const wasSent = outcome && outcome.delivery !== "not_delivered";
    const lead = `(the cancelled ${tool}${wasSent ? `: ${outcomeLine(outcome)}` : ""})`;
    return wasSent || lines.length ? [{ lead, parts: [] }, ...lines] : [];
  });
}

/** The weakest claim that holds for the batch as a whole. */
function overall(outcomes: Outcome[], hasFailed: boolean): Outcome {
  const sent = outcomes.filter((outcome) => outcome.delivery !== "not_delivered");
  const retry = sent.some((outcome) => outcome.retry === "unsafe") ? "unsafe" : "safe";
  if (!sent.length) return NOT_DELIVERED;
  if (sent.some((outcome) => outcome.delivery === "unknown")) return { delivery: "unknown", retry };
  return judge({ isGoalMet: !hasFailed && sent.every(isVerified), isRepeatable: retry === "safe" });
}

/** A run of steps that ended alike shares one line. If all did, and have nothing to add, the outcome says it. */
function stepLines(steps: Step[]): string[] {
  const runs: { from: number; to: number; said: string }[] = [];
  for (const [position, { outcome, error, result }] of steps.entries()) {
    const said =
      [outcome?.delivery ?? (error ? "failed" : []), outcome?.note ?? [], result?.notes ?? []].flat().join(
        "; ",
      ) || "done";
    const last = runs.at(-1);
    if (last?.said === said) last.to++;
    else runs.push({ from: position + 1, to: position + 1, said });
  }
  if (runs.length === 1 && runs[0]!.said === steps[0]!.result?.outcome?.delivery) return [];
  return runs.map(({ from, to, said }) => `${range(from, to)}: ${said}`);
}

function range(from: number, to: number): string {
  return from === to ? `step ${from}` : `steps ${from}-${to}`;
}

function passagesOf(steps: Step[]): Passage[] {
  let parts: { surface: string; kind: "events" | "content" | "view" | "changes"; passage: Passage }[] = [];
  for (const [position, { surface, result: { events, changes, view, content } = {} }] of steps.entries()) {
    if (events?.length) parts.push({ surface, kind: "events", passage: { lines: events } });
    if (changes?.length) {
      // An event between two reports, such as an app's new address, does not keep them from being merged.
      const last = parts.findLast(({ kind }) => kind !== "events");
      const earlier = last?.kind === "changes" && last.surface === surface
        ? parts.splice(parts.indexOf(last), 1)[0]!.passage.lines
        : [];
      parts.push({
        surface,
        kind: "changes",
        passage: { lines: position ? mergeStep(earlier, changes) : changes },
      });
    }
    if (view) {
      parts = parts.filter((part) =>
        part.kind === "events" || part.kind === "content" || part.surface !== surface
      );
      parts.push({ surface, kind: "view", passage: view });
    }
    if (content) {
      // A later read supersedes an earlier view, of which only the title line is kept.
      for (const part of parts.filter((part) => part.kind === "view" && part.surface === surface)) {
        part.passage = { lines: part.passage.lines.slice(0, 1) };
      }
      parts.push({ surface, kind: "content", passage: content });
    }
  }
  return parts.map((part) => part.passage);
}
