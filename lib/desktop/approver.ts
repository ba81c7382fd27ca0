import { poll } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import type { Approver } from "../policy/approval.ts";
import { visibleText } from "../view/escape.ts";
import type { Desktop } from "./desktop.ts";

const ANSWER_WITHIN_S = 30;
const LONGEST_QUESTION = 1_500;

/** Asks in a system alert. A second question while one is showing is refused, so that none is swapped unseen. */
export function nativeApprover(desktop: Desktop, seconds = ANSWER_WITHIN_S): Approver {
  return {
    async ask(question, signal) {
      // The person must see all that they allow.
      if (desktop.asking || question.length > LONGEST_QUESTION) return false;
      desktop.asking = true;
      try {
        await desktop.helper("dialogOpen", {
          title: "noracu needs your approval",
          message: visibleText(question),
          seconds,
        });
        const answer = await poll(async () => {
          const { answer } = await desktop.helper("dialogAnswer", {});
          return answer === "pending" ? undefined : answer;
        }, { timeoutMs: seconds * 1000, everyMs: 100, signal });
        return answer === "allowed";
      } catch {
        signal.throwIfAborted();
        return false;
      } finally {
        await desktop.helper("dialogClose", {}).catch(() => {});
        desktop.asking = false;
      }
    },
  };
}

/** Something that only the person can allow. */
export interface Risk {
  /** noracu's own words, after "this can". */
  does: string;
  /** For the person, after "asks to". It may quote the app. */
  action: string;
}

/** A model can set `force` itself, so `force` only puts the question to the person. */
export async function requireApproval(
  { desktop, approver }: { desktop: Desktop; approver: Approver },
  call: Call,
  { does, action }: Risk,
  force = false,
): Promise<void> {
  if (!force) throw new ToolError("policy_denied", `this can ${does}. Pass force to ask the person.`);
  if (desktop.settings.unattended) return;
  call.progress("waiting for the person's approval");
  if (
    !await approver.ask(`An AI client asks to ${action.replace(/\s+/g, " ")}. This can ${does}.`, call.signal)
  ) {
    throw new ToolError("not_approved", "the person did not approve. Do not try another way; ask them.");
  }
}
