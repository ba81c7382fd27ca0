// Checks a whole flow, with its parameters, before any step runs.
import { ToolError } from "../core/errors.ts";
import type { Dispatcher } from "../server/dispatcher.ts";
import type { Plan } from "../server/runner.ts";
import { BadFlow, type FlowStep, SERVER_BOUND_ARGUMENTS } from "./format.ts";
import { fillIn, mapStrings, parametersIn, type Path } from "./parameters.ts";

export interface ReadyStep {
  /** As the file has it, so without the values of parameters. */
  written: FlowStep;
  plan: Plan;
}

export function prepare(steps: FlowStep[], values: Map<string, string>, dispatcher: Dispatcher): ReadyStep[] {
  const firstUses = new Map<string, number>();
  eachStep(steps, (step, position) =>
    mapStrings(step.arguments, (text) => {
      for (const name of parametersIn(text)) if (!firstUses.has(name)) firstUses.set(name, position);
      return text;
    }));
  const missing = [...firstUses].filter(([name]) => !values.has(name));
  if (missing.length) {
    throw new BadFlow(
      missing.map(([name, position]) => `step ${position + 1} needs ${name}=<value>`).join("; "),
    );
  }
  // A value that goes nowhere would let the flow run on the data that it was recorded with.
  const unused = values.keys().find((name) => !firstUses.has(name));
  if (unused) throw new BadFlow(`no step has the parameter \${${unused}}`);
  return eachStep(steps, (written) => ({ written, plan: planOf(written, values, dispatcher) }));
}

function planOf(step: FlowStep, values: Map<string, string>, dispatcher: Dispatcher): Plan {
  if (step.incomplete !== undefined) {
    throw new BadFlow(`it is marked incomplete (${step.incomplete}). Edit it, and remove the mark`);
  }
  if (step.tool === "run_steps") throw new BadFlow("run_steps cannot be a step. List its steps instead");
  const filled: Path[] = [];
  const args = mapStrings(step.arguments, (text, path) => {
    if (parametersIn(text).length) filled.push(path);
    return fillIn(text, String(path.at(-1)), values);
  });
  const plan = dispatcher.plan(step.tool, args);

  // The dispatcher reads JSON in a string as a list or a number, and an empty target as none.
  for (const path of filled) {
    const value = path.reduce<unknown>((outer, key) => (outer as Record<string, unknown>)?.[key], plan.args);
    if (value === undefined || (path.at(-1) === "near" && !String(value).trim())) {
      throw new BadFlow(`${path.join(".")} is empty once its parameter is put in`);
    }
    if (typeof value !== "string") {
      throw new BadFlow(`${path.join(".")} is no text, so it takes no parameter`);
    }
  }
  const bound = [plan.args, plan.args.fields ?? []].flat().flatMap((target) => Object.keys(target))
    .find((name) => SERVER_BOUND_ARGUMENTS.includes(name));
  if (bound) {
    throw new BadFlow(`${bound} does not outlast the server that gave it. Name the target in words`);
  }
  return plan;
}

/** Puts the step's number on a failure. A policy refusal is not an error in the file, so it keeps its code. */
function eachStep<T>(steps: FlowStep[], work: (step: FlowStep, position: number) => T): T[] {
  return steps.map((step, position) => {
    try {
      return work(step, position);
    } catch (error) {
      if (!(error instanceof BadFlow || error instanceof ToolError)) throw error;
      const message = `step ${position + 1}: ${error.message.replace(/\.$/, "")}`;
      throw error instanceof ToolError && error.code !== "invalid_arguments"
        ? new ToolError(error.code, `${message}. No step was run.`)
        : new BadFlow(message);
    }
  });
}
