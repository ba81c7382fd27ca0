// `NORACU_RECORD`: keeps each successful call that acts, navigates or waits as a step.
import { log } from "../core/log.ts";
import { type Call, effectOf, type Layer, type Result, type Tool, withNotes } from "../core/tool.ts";
import { flowStep } from "../loop/flow-step.ts";
import type { Secrets } from "../policy/secrets.ts";
import { type Draft, StepDraft } from "./draft.ts";
import { FlowFile } from "./flow-file.ts";
import { withoutSecrets } from "./typed-secrets.ts";

/** The same layers, whose calls also go to the file. */
export function recorded(layers: Layer[], path: string, secrets: Secrets): Layer[] {
  const file = new FlowFile(path);
  const drafts: Draft[] = [];

  async function run(tool: Tool, args: Record<string, unknown>, call: Call): Promise<Result> {
    if (!isKept(tool, args)) return tool.run(args, call);
    const recording = new StepDraft(tool, args);
    const result = await flowStep.run({ recording }, () => tool.run(args, call));
    const draft = recording.finish(result);
    drafts.push(draft);
    const notes = draft.step.incomplete ? [`recorded as incomplete: ${draft.step.incomplete}`] : [];
    try {
      // All of it is written anew, because a value may only now have turned out to be a secret.
      file.write(withoutSecrets(drafts, secrets));
    } catch (error) {
      // The call has already acted, so its reply must still go out.
      log("cannot write the flow", error);
      notes.push("the file in NORACU_RECORD cannot be written, so it lacks this step");
    }
    return withNotes(result, notes);
  }

  return layers.map((layer) => ({
    ...layer,
    tools: layer.tools.map((tool) => ({ ...tool, run: (args, call) => run(tool, args, call) })),
  }));
}

function isKept(tool: Tool, args: Record<string, unknown>): boolean {
  // A wait for an index cannot be kept, and the next step waits for its own target.
  if (tool.waitMs) return args.element_index === undefined;
  const effect = effectOf(tool, args);
  // Of private calls, only connecting to the person's browser is kept: it decides where later steps go.
  return effect === "private" ? tool.worstEffect === "navigate" : effect !== "observe";
}
