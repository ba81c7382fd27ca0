// HTTP sign-in. The agent answers only for a granted page that it is loading. The browser asks the person for any other.
import type { ParamsOf } from "../../devtools.ts";
import { siteOf } from "../../site.ts";
import { Failure } from "../failure.ts";
import { isGranted } from "../grants.ts";
import { progressOf } from "../progress.ts";
import type { Attachment, EventHandlers } from "./attachment.ts";

/** A load that is challenged later than this after the agent's last step is the person's. */
const AGENTS_MS = 25_000;

export const SIGN_IN_EVENTS: EventHandlers = {
  "Fetch.authRequired"(attachment, params, target) {
    const { requestId, frameId, authChallenge: { origin, source } } = params;
    const { inputAt = 0, steeredAt = 0 } = progressOf(attachment.tab);
    const isAgents = Date.now() - Math.max(inputAt, steeredAt) < AGENTS_MS;
    if (isAgents && frameId === attachment.tree.main && source !== "Proxy" && isGranted(siteOf(origin))) {
      attachment.challenge = { requestId, site: siteOf(origin) };
      return attachment.tell("Fetch.authRequired", params);
    }
    const authChallengeResponse = { response: "Default" };
    attachment.send("Fetch.continueWithAuth", { requestId, authChallengeResponse }, target).catch(() => {});
  },
};

export async function answerChallenge(
  attachment: Attachment,
  params: ParamsOf<"Fetch.continueWithAuth">,
): Promise<void> {
  const { requestId, site } = attachment.challenge ?? {};
  if (requestId !== params.requestId || !isGranted(site)) throw new Failure("site_not_granted");
  progressOf(attachment.tab).steeredAt = Date.now();
  await attachment.pass("Fetch.continueWithAuth", params);
}
