import { REPLY_CHARS } from "../core/arguments.ts";
import { CALL_DEADLINE_MS, MAX_WAIT_MS, within } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import { NOT_DELIVERED, UNKNOWN } from "../core/outcome.ts";
import { type Call, type Effect, type Layer, sendsInput, type Tool } from "../core/tool.ts";
import { requireAllowed, requireNotStopped } from "../policy/gate.ts";
import { LAYER_NAMES } from "../policy/settings.ts";
import { quote, visibleText } from "../view/escape.ts";
import type { Services } from "../view/services.ts";
import { SurfaceQueue } from "./queue.ts";
import { Replies, type Reply } from "./replies.ts";
import { asToolError, failureReport, type Report, reportOf } from "./report.ts";
import { inputSchema, parseArguments } from "./schema.ts";
import { combineSteps, RUN_STEPS, type Step, stepsSchema } from "./steps.ts";
import { openTrace, type Trace } from "./trace.ts";

export interface Caller {
  signal?: AbortSignal;
  progress?(message: string): void;
}

/** A call that passed validation and policy. */
interface Plan {
  tool: Tool;
  surface: string;
  args: Record<string, unknown>;
  effect: Effect;
  waitMs?: number;
}

/** The one way to a tool, for MCP, `noracu call` and `run_steps` alike. */
export class Dispatcher {
  readonly tools: Tool[];
  #entries = new Map<string, { tool: Tool; surface: string }>();
  #queue = new SurfaceQueue();
  #replies: Replies;
  #trace?: Trace;

  constructor(private readonly layers: Layer[], private readonly services: Services) {
    for (const { tools, surface } of layers) {
      for (const tool of tools) this.#entries.set(tool.name, { tool, surface });
    }
    this.tools = [...layers.flatMap((layer) => layer.tools), RUN_STEPS];
    this.#replies = new Replies(services.secrets);
    if (services.settings.trace) this.#trace = openTrace(services.settings.trace);
  }

  /** Never throws: every failure is a reply. */
  async call(name: string, raw: unknown, caller: Caller = {}): Promise<Reply> {
    const started = performance.now();
    let reply: Reply;
    try {
      reply = name === RUN_STEPS.name
        ? await this.#runSteps(raw, caller)
        : await this.#runOne(name, raw, caller);
    } catch (error) {
      const effect = this.tools.find((tool) => tool.name === name)?.effect;
      const isInput = typeof effect === "string" && sendsInput(effect);
      const failure = asToolError(error);
      const report = failureReport(failure, failure.outcome ?? (isInput ? NOT_DELIVERED : undefined));
      reply = this.#replies.compose(report, REPLY_CHARS.usual);
    }
    this.#record(name, raw, started, reply.isError ? reply.text.split(":", 1)[0] : undefined);
    return reply;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.layers.map((layer) => layer.close()));
  }

  async #runOne(name: string, raw: unknown, caller: Caller): Promise<Reply> {
    const plan = this.#plan(name, raw);
    const { cursor } = plan.args;
    if (typeof cursor === "string") {
      const surface = this.#replies.surfaceOf(cursor) ?? plan.surface;
      const follow = () =>
        within(this.#replies.follow(cursor, maxCharsOf(plan)), CALL_DEADLINE_MS, throwTimeout);
      return this.#queue.run([surface], follow);
    }
    const [{ result, error, outcome }] = await this.#execute([plan], caller) as [Step];
    const report: Report = result ? reportOf(result) : failureReport(error!, outcome);
    return this.#replies.compose(report, maxCharsOf(plan), plan.surface);
  }

  async #runSteps(raw: unknown, caller: Caller): Promise<Reply> {
    const { steps } = stepsSchema.parse(parseArguments(RUN_STEPS, raw));
    const plans = steps.map(({ tool, arguments: args }, position) => {
      try {
        if (tool === RUN_STEPS.name) throw new ToolError("invalid_arguments", "run_steps cannot be a step.");
        const plan = this.#plan(tool, args);
        if (plan.args.cursor) {
          throw new ToolError("invalid_arguments", "follow a cursor in a call of its own.");
        }
        return plan;
      } catch (error) {
        const { code, message } = asToolError(error);
        throw new ToolError(code, `step ${position + 1}: ${message} No step was run.`);
      }
    });
    const done = await this.#execute(plans, caller, true);
    const maxChars = Math.max(...plans.map(maxCharsOf));
    return this.#replies.compose(combineSteps(done, plans.length), maxChars, done.at(-1)?.surface);
  }

  #plan(name: string, raw: unknown): Plan {
    const entry = this.#entries.get(name);
    if (!entry) throw this.#unknownTool(name);
    const { tool } = entry;
    const args = parseArguments(tool, raw);
    const effect = typeof tool.effect === "string" ? tool.effect : tool.effect(args);
    try {
      requireAllowed(effect, this.services.settings);
    } catch (error) {
      const { code, message } = asToolError(error);
      throw new ToolError(code, message, { outcome: sendsInput(effect) ? NOT_DELIVERED : undefined });
    }
    return { ...entry, args, effect, waitMs: tool.waitMs?.(args) };
  }

  #unknownTool(name: string): ToolError {
    const layer = LAYER_NAMES.find((layer) => name.startsWith(`${layer}_`));
    if (!layer || this.services.settings.layers.includes(layer)) {
      return new ToolError("invalid_arguments", `there is no tool ${quote(visibleText(name.slice(0, 60)))}.`);
    }
    return new ToolError(
      "layer_disabled",
      `the ${layer} layer is off. The person can name it in NORACU_LAYERS.`,
    );
  }

  /** Runs plans until one fails. No other call comes between two of them, except during a wait. */
  async #execute(plans: Plan[], caller: Caller, traced = false): Promise<Step[]> {
    const waits = Math.min(MAX_WAIT_MS, plans.reduce((sum, plan) => sum + (plan.waitMs ?? 0), 0));
    const deadline = performance.now() +
      Math.max(CALL_DEADLINE_MS, waits + (plans.length > 1 ? 20_000 : 2_000));
    const steps: Step[] = [];
    const isOver = () => steps.length === plans.length || steps.at(-1)?.error !== undefined;
    const runNext = async () => {
      const plan = plans[steps.length]!;
      const started = performance.now();
      const next = plans[steps.length + 1];
      steps.push(
        await this.#runPlan(plan, caller, deadline, next?.surface === plan.surface && next.tool.reads),
      );
      if (traced) this.#record(plan.tool.name, plan.args, started, steps.at(-1)!.error?.code);
    };
    const nextIsWait = () => plans[steps.length]!.waitMs !== undefined;

    const surfaces = [...new Set(plans.map((plan) => plan.surface))];
    while (!isOver()) {
      if (nextIsWait()) await runNext();
      else {
        const place = steps.length;
        let gaveUp = false;
        let begun = false;
        const turn = this.#queue.run(surfaces, async () => {
          begun = true;
          while (!gaveUp && !isOver() && !nextIsWait()) await runNext();
        });
        await within(turn, deadline - performance.now(), () => begun ? turn : gaveUp = true);
        if (gaveUp) steps.push(failedStep(plans[place]!, timeoutError(), false));
      }
    }
    return steps;
  }

  async #runPlan(plan: Plan, caller: Caller, deadline: number, skipsView?: boolean): Promise<Step> {
    const { settings } = this.services;
    const abort = new AbortController();
    const cancel = () => abort.abort(new ToolError("cancelled", "the client cancelled the call."));
    if (caller.signal?.aborted) cancel();
    caller.signal?.addEventListener("abort", cancel);

    let committed = false;
    const call: Call = {
      signal: abort.signal,
      maxChars: maxCharsOf(plan),
      skipsView,
      progress: (message) => caller.progress?.(message),
      commit() {
        abort.signal.throwIfAborted();
        requireNotStopped(settings);
        committed = true;
      },
    };
    try {
      abort.signal.throwIfAborted();
      if (sendsInput(plan.effect)) requireNotStopped(settings);
      // A cancelled handler is awaited, so that it finishes its gesture before the next call has the surface.
      const result = await within(plan.tool.run(plan.args, call), deadline - performance.now(), throwTimeout);
      return { tool: plan.tool.name, surface: plan.surface, result, outcome: result.outcome };
    } catch (error) {
      abort.abort(error);
      return failedStep(plan, asToolError(error), committed);
    } finally {
      caller.signal?.removeEventListener("abort", cancel);
    }
  }

  #record(name: string, args: unknown, started: number, code?: string): void {
    if (!this.#trace) return;
    const tool = this.tools.find((tool) => tool.name === name);
    const declared = tool ? Object.keys(inputSchema(tool).properties ?? {}) : [];
    this.#trace({ tool: tool?.name ?? "unknown", declared, args, ms: performance.now() - started, code });
  }
}

function failedStep({ tool, surface, effect }: Plan, error: ToolError, committed: boolean): Step {
  const outcome = error.outcome ?? (committed ? UNKNOWN : sendsInput(effect) ? NOT_DELIVERED : undefined);
  return { tool: tool.name, surface, error, outcome };
}

function maxCharsOf({ args }: Plan): number {
  return typeof args.max_chars === "number" ? args.max_chars : REPLY_CHARS.usual;
}

function timeoutError(): ToolError {
  return new ToolError(
    "timeout",
    "the call did not finish in time. Look at the current state before going on.",
  );
}

function throwTimeout(): never {
  throw timeoutError();
}
