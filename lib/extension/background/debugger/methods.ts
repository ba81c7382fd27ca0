// Runs the DevTools commands that a server may send. Each is held to the grants here, after its schema.
import { Evaluated, type Method, METHODS, type ParamsOf } from "../../devtools.ts";
import { Failure } from "../failure.ts";
import { reachAfresh } from "../frames.ts";
import { BLANK } from "../grants.ts";
import { controlOf, save } from "../store.ts";
import { type Attachment, attachments, type Message } from "./attachment.ts";
import { sitesOfContext } from "./events.ts";
import { areGranted, type Sites } from "./frame-tree.ts";
import { sendInput } from "./input.ts";
import { print, screenshot } from "./picture.ts";
import { requestBody, responseBody } from "./requests.ts";
import { answerChallenge } from "./sign-in.ts";

type Handlers = {
  [Name in Method]: (attachment: Attachment, params: ParamsOf<Name>, method: Name) => Promise<Message>;
};

export async function runMethod(tab: number, method: string, given: unknown): Promise<Message> {
  const params = Object.hasOwn(METHODS, method) && METHODS[method as Method].safeParse(given).data;
  if (!params) throw new Failure("failed", "that DevTools command is not allowed");
  const attachment = attachments.get(tab);
  try {
    if (!attachment) throw new Failure("no_debugger");
    return await HANDLERS[method as Method](attachment, params as never, method as never) ?? {};
  } catch (error) {
    // Nothing is held down once the debugger has gone, which the browser may show before it says so.
    const isRelease = "type" in params && /^(mouseReleased|keyUp|dragCancel)$/.test(params.type);
    if (isRelease && error instanceof Failure && error.kind === "no_debugger") return {};
    throw error;
  }
}

const input = (attachment: Attachment, params: object, method: string) =>
  sendInput(attachment, method, params);

/** For a command that reads nothing. */
async function forPage(attachment: Attachment, params: object, method: string): Promise<void> {
  await attachment.pass(method, params);
}

async function forEveryTarget(attachment: Attachment, params: object, method: string): Promise<void> {
  attachment.settings.set(method, params);
  for (const target of attachment.targets.values()) {
    if (target !== attachment.page) attachment.send(method, params, target).catch(() => {});
  }
  await attachment.pass(method, params);
}

const HANDLERS: Handlers = {
  "Input.dispatchMouseEvent": input,
  "Input.dispatchKeyEvent": input,
  "Input.insertText": input,
  "Input.setInterceptDrags": forPage,
  "Input.dispatchDragEvent": (attachment, params, method) =>
    attachment.dragged
      ? sendInput(attachment, method, { ...params, data: attachment.dragged })
      : Promise.reject(new Failure("failed", "nothing is being dragged")),

  "Page.handleJavaScriptDialog": (attachment, params, method) =>
    areGranted(attachment.dialog)
      ? forPage(attachment, params, method)
      : Promise.reject(new Failure("site_not_granted")),
  "Page.captureScreenshot": screenshot,
  "Page.printToPDF": print,
  "Performance.getMetrics": forPage,

  async "Runtime.evaluate"(attachment, params, method) {
    const { tab, page, tree } = attachment;
    if ((await reachAfresh(tab)).site === BLANK) throw new Failure("unscriptable");
    const [id, context] = [...page.contexts].findLast(([, { frame }]) => frame === tree.main) ?? [];
    if (!context) throw new Failure("gone");
    // Unlike a context's number, this id is never that of a later document.
    return runScript(
      attachment,
      method,
      { ...params, uniqueContextId: context.uniqueId },
      sitesOfContext(attachment, page, id!),
    );
  },
  "Runtime.callFunctionOn": (attachment, params, method) =>
    runScript(attachment, method, params, attachment.objects.get(params.objectId)),
  "Runtime.releaseObjectGroup": (
    attachment,
    params,
    method,
  ) => (attachment.objects.clear(), forPage(attachment, params, method)),

  "Fetch.continueWithAuth": answerChallenge,
  "Network.enable": forEveryTarget,
  "Network.configureDurableMessages": forPage,
  "Network.getResponseBody": responseBody,
  "Network.getRequestPostData": requestBody,

  "Emulation.setDeviceMetricsOverride": forPage,
  "Emulation.clearDeviceMetricsOverride": forPage,
  "Emulation.setTouchEmulationEnabled": forPage,
  "Emulation.setUserAgentOverride": forEveryTarget,
  "Emulation.setEmulatedMedia": forEveryTarget,
};

/** A script runs in the page's own world, and so can do what that page can. */
async function runScript(
  attachment: Attachment,
  method: string,
  params: object,
  sites?: Sites,
): Promise<Message> {
  if (!areGranted(sites)) throw new Failure("site_not_granted");
  controlOf(attachment.tab)!.hasRunScript = true;
  save();
  const answer = Evaluated.parse(await attachment.pass(method, params));
  if (!areGranted(sites)) throw new Failure("site_not_granted");
  if (answer.result.objectId) attachment.objects.set(answer.result.objectId, sites!);
  return answer;
}
