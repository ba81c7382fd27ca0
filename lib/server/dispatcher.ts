import { REPLY_CHARS } from "../core/arguments.ts";
import { attempt } from "../core/attempt.ts";
import { joinPassages, type Line } from "../core/content.ts";
import { NOT_DELIVERED } from "../core/delivery.ts";
import { ToolError } from "../core/errors.ts";
import { log } from "../core/log.ts";
import { effectOf, type Layer, sendsInput, type Tool } from "../core/tool.ts";
import type { Services } from "../loop/services.ts";
import { requireAllowed } from "../policy/gate.ts";
import { LAYER_NAMES } from "../policy/settings.ts";
import { quote, visibleText } from "../view/escape.ts";
import { nearestName } from "./nearest-name.ts";
import { Replies, type Reply } from "./replies.ts";
import { asToolError, failureReport, type Report, reportOf } from "./report.ts";
import { type Caller, maxCharsOf, type Plan, Runner } from "./runner.ts";
import { inputSchema, parseArguments } from "./schema.ts";
import { combineSteps, newsOf, RUN_STEPS, type Step, stepsSchema } from "./steps.ts";
import { openTrace, type Trace } from "./trace.ts";

/** The one way to a tool, for MCP, `noracu call` and `run_steps` alike. */
export class Dispatcher {
  readonly tools: Tool[];
  #entries = new Map<string, { tool: Tool; surface: string }>();
  #runner: Runner;
  #replies: Replies;
  #trace?: Trace;
  #undeliveredNews: Line[] = [];

  constructor(private readonly layers: Layer[], private readonly services: Services) {
    for (const { tools, surface } of layers) {
      for (const tool of tools) this.#entries.set(tool.name, { tool, surface });
    }
    this.tools = [...layers.flatMap((layer) => layer.tools), RUN_STEPS];
    this.#runner = new Runner(services.settings);
    this.#replies = new Replies(services.secrets);
    if (services.settings.trace) this.#trace = openTrace(services.settings.trace);
  }

  /** Never throws: every failure is a reply. */
  async call(name: string, raw: unknown, caller: Caller = {}): Promise<Reply> {
    const started = performance.now();
    let reply: Reply;
    try {
      this.services.secrets.knowledge ??= (await import("../policy/knowledge.ts")).KNOWLEDGE;
      reply = name === RUN_STEPS.name
        ? await this.#runSteps(raw, caller)
        : await this.#runOne(name, raw, caller);
    } catch (error) {
      const isInput = this.#isInput(name, raw);
      const failure = asToolError(error);
      logFailure(failure);
      const report = failureReport(failure, isInput ? NOT_DELIVERED : undefined);
      reply = this.#replies.compose(report, REPLY_CHARS.usual);
    }
    this.#record(name, raw, started, reply.isError ? reply.text.split(":", 1)[0] : undefined);
    return reply;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.layers.map((layer) => layer.close()));
  }

  async #runOne(name: string, raw: unknown, caller: Caller): Promise<Reply> {
    const plan = this.plan(name, raw);
    const { cursor } = plan.args;
    if (typeof cursor === "string") {
      const surface = this.#replies.surfaceOf(cursor) ?? plan.surface;
      return this.#runner.inTurn(surface, () => this.#replies.follow(cursor, maxCharsOf(plan)));
    }
    const steps = await this.#runner.run([plan], caller);
    const [{ result, error, outcome }] = steps as [Step];
    caller.onEnd?.(steps[0]!);
    if (error) logFailure(error, name);
    const report = () => result ? reportOf(result) : failureReport(error!, outcome);
    return this.#replies.compose(
      this.#withUndeliveredNews(report, steps, caller),
      maxCharsOf(plan),
      plan.surface,
    );
  }

  async #runSteps(raw: unknown, caller: Caller): Promise<Reply> {
    const { steps } = stepsSchema.parse(parseArguments(RUN_STEPS, raw));
    const plans = steps.map(({ tool, arguments: args }, position) => {
      try {
        if (tool === RUN_STEPS.name) throw new ToolError("invalid_arguments", "run_steps cannot be a step.");
        const plan = this.plan(tool, args);
        if (plan.args.cursor) {
          throw new ToolError("invalid_arguments", "follow a cursor in a call of its own.");
        }
        return plan;
      } catch (error) {
        const { code, message } = asToolError(error);
        throw new ToolError(code, `step ${position + 1}: ${message} No step was run.`);
      }
    });
    const done = await this.#runner.run(
      plans,
      caller,
      ({ tool, args }, { error }, started) => this.#record(tool.name, args, started, error?.code),
    );
    const last = done.at(-1);
    if (last?.error) logFailure(last.error, last.tool);
    const maxChars = Math.max(...plans.map(maxCharsOf));
    return this.#replies.compose(
      this.#withUndeliveredNews(() => combineSteps(done, plans.length), done, caller),
      maxChars,
      last?.surface,
    );
  }

  /** No client reads the reply to a call that it has cancelled, so that call's news leads the next reply. */
  #withUndeliveredNews(makeReport: () => Report, steps: Step[], { signal }: Caller): Report {
    if (signal?.aborted) {
      this.#undeliveredNews.push(...newsOf(steps));
      // Nor may its views count as shown.
      for (const { result } of steps) delete (result?.view ?? result?.content)?.abridged;
    }
    const report = makeReport();
    if (signal?.aborted || !this.#undeliveredNews.length) return report;
    const divider = report.body.lines.length ? [{ lead: "(this call)", parts: [] }] : [];
    return {
      ...report,
      body: joinPassages([{ lines: [...this.#undeliveredNews.splice(0), ...divider] }, report.body]),
    };
  }

  /** Checks a call's arguments and policy, and runs nothing. */
  plan(name: string, raw: unknown): Plan {
    const entry = this.#entries.get(name);
    if (!entry) throw this.#unknownTool(name);
    const { tool } = entry;
    const args = parseArguments(tool, raw);
    const effect = effectOf(tool, args);
    requireAllowed(effect, this.services.settings);
    return { ...entry, args, effect, waitMs: tool.waitMs?.(args) };
  }

  #isInput(name: string, raw: unknown): boolean {
    const tool = this.tools.find((tool) => tool.name === name);
    if (!tool) return false;
    const effect = typeof tool.effect === "string"
      ? tool.effect
      : attempt(() => effectOf(tool, parseArguments(tool, raw)));
    return effect !== undefined && sendsInput(effect);
  }

  #unknownTool(name: string): ToolError {
    const layer = LAYER_NAMES.find((layer) => name.startsWith(`${layer}_`));
    if (!layer || this.services.settings.layers.includes(layer)) {
      const asked = visibleText(name.slice(0, 60));
      const nearest = nearestName(asked, this.tools.map((tool) => tool.name));
      return new ToolError(
        "invalid_arguments",
        `there is no tool ${quote(asked)}. The nearest is ${nearest}.`,
      );
    }
    return new ToolError(
      "layer_disabled",
      `the ${layer} layer is off. The person can name it in NORACU_LAYERS.`,
    );
  }

  #record(name: string, args: unknown, started: number, code?: string): void {
    if (!this.#trace) return;
    const tool = this.tools.find((tool) => tool.name === name);
    const declared = tool ? Object.keys(inputSchema(tool).properties ?? {}) : [];
    this.#trace({ tool: tool?.name ?? "unknown", declared, args, ms: performance.now() - started, code });
  }
}

function logFailure(error: ToolError, tool = "a call"): void {
  log(`${tool} failed with ${error.code}`, error);
}
