// Runs a flow's steps through the dispatcher, and says how each ended.
import { poll } from "../core/deadline.ts";
import type { ErrorCode } from "../core/errors.ts";
import { sendsInput } from "../core/tool.ts";
import { isVerified } from "../loop/evidence.ts";
import { flowStep } from "../loop/flow-step.ts";
import type { Dispatcher } from "../server/dispatcher.ts";
import type { Reply } from "../server/replies.ts";
import type { Step } from "../server/steps.ts";
import { quote, visibleText } from "../view/escape.ts";
import { entersText, type FlowStep, isAtPoint } from "./format.ts";
import type { ReadyStep } from "./prepare.ts";

const USUAL_TIMEOUT_MS = 10_000;
/** Leaves a call the time to answer before its deadline. */
const LONGEST_SETTLE_MS = 30_000;
/** An ambiguity is not among these: waiting until one of two is left would be a guess. */
const TRANSIENT_CODES: ErrorCode[] = [
  "element_not_found",
  "element_no_longer_valid",
  "not_actionable",
  "occluded",
  "app_not_found",
  "expect_not_met",
  "notification_not_found",
];
const NAMING_ARGUMENTS = ["app", "action", "command", "label", "selector", "from_text", "to_text", "near"];

/** One reply for each step that ran. A failure is the last. */
export async function* replay(steps: ReadyStep[], dispatcher: Dispatcher): AsyncGenerator<Reply> {
  for (const [position, step] of steps.entries()) {
    const { written } = step;
    const { reply, ended } = await runStep(step, dispatcher);
    const isWaitedFor = steps[position + 1]?.plan.waitMs !== undefined;
    const fault = reply.isError ? undefined : faultOf(written, ended!, isWaitedFor);
    const title = `step ${position + 1} (${describe(written)})`;
    if (reply.isError || fault) {
      const left = steps.length - position - 1;
      const notRun = left ? [`not run: ${left === 1 ? "the last step" : `the last ${left} steps`}`] : [];
      const text = [`${title} failed: ${fault ? `${fault}\n` : ""}${reply.text}`, ...notRun].join("\n");
      return yield { ...reply, text, isError: true };
    }
    const { content, image, events } = ended!.result!;
    // What was read, saved or downloaded is the flow's result, and so is a failed request. Views and changes are for a model.
    const isWanted = content || image || events?.length;
    yield { ...reply, text: `${title}: ${isWanted ? reply.text : ended!.outcome?.delivery ?? "done"}` };
  }
}

/** Tries again while the target is not there yet, and only if a repeat is known to do no harm. */
async function runStep(
  { written, plan }: ReadyStep,
  dispatcher: Dispatcher,
): Promise<{ reply: Reply; ended?: Step }> {
  const { timeout_ms: timeoutMs = USUAL_TIMEOUT_MS, partial } = written;
  const context = {
    needsWholeNames: !partial,
    needsWholeNear: written.whole_near,
    settleMs: Math.min(timeoutMs, LONGEST_SETTLE_MS),
  };
  let reply!: Reply;
  let ended: Step | undefined;
  const caller = { isFollowedByInput: sendsInput(plan.effect), onEnd: (step: Step) => ended = step };
  await poll(async () => {
    ended = undefined as Step | undefined;
    reply = await flowStep.run(context, () => dispatcher.call(plan.tool.name, plan.args, caller));
    const isTransient = ended?.error && TRANSIENT_CODES.includes(ended.error.code) &&
      ended.outcome?.retry !== "unsafe";
    return isTransient ? undefined : true;
  }, { timeoutMs, everyMs: 200 });
  return { reply, ended };
}

function faultOf(
  { verified, busy }: FlowStep,
  { outcome, result }: Step,
  isWaitedFor: boolean,
): string | undefined {
  if (verified && !isVerified(outcome)) return "it was verified when it was recorded, and now is not.";
  if (outcome?.delivery === "unknown") return "it is not known whether its input arrived.";
  if (result?.isBusy && !busy && !isWaitedFor) {
    return "the work that it started has not ended. Raise its timeout_ms, or put a wait after it.";
  }
}

/** From the file's own words, so that no parameter's value is printed. Text to enter is left out. */
function describe(step: FlowStep): string {
  const { tool, arguments: args = {} } = step;
  const names = entersText(tool) ? NAMING_ARGUMENTS : ["text", ...NAMING_ARGUMENTS];
  const words = names.flatMap((name) =>
    typeof args[name] === "string" ? `${name} ${quote(visibleText(args[name].slice(0, 80)))}` : []
  );
  return [tool, ...words, ...isAtPoint(step) ? ["at a point"] : []].join(" ");
}
