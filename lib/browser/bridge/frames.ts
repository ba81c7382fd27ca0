import { ToolError } from "../../core/errors.ts";
import type { ArgumentsOf } from "../../extension/protocol.ts";
import type { AgentAnswer, AgentRequest } from "../../page/protocol.ts";
import type { SyntheticMethods, ValueOf } from "../../page/synthetic/methods.ts";
import { DocumentGone, type Frame } from "../driver.ts";
import { readFiles } from "./files.ts";
import { refusal } from "./profile.ts";
import type { OwnedTab } from "./owners.ts";

type Purpose = ArgumentsOf<"ask">["purpose"];

export class BridgeFrame implements Frame {
  /** The document that the tools last asked. */
  #document?: string;
  /** The one that an action readied, which is the only one that its input is for. A wait may ask another meanwhile. */
  #readied?: string;

  /** The debugger that the tab had when the tools last asked. */
  devtoolsWhenAsked: OwnedTab["devtools"];

  constructor(
    private readonly tab: OwnedTab,
    readonly id: number,
    private readonly owner?: { frame: BridgeFrame; handle: number },
  ) {}

  async ask(request: AgentRequest): Promise<string> {
    const purpose = purposeOf(request);
    // What kept the debugger out may have gone. Between actions is the time to change over.
    if (purpose === "aim") await this.tab.retryDebugger();
    this.devtoolsWhenAsked = this.tab.devtools;
    this.#document = request.document ?? this.#document;
    return this.#send(request, purpose);
  }

  /** Calls one of the methods that the extension's agent has besides. */
  async run<Method extends keyof SyntheticMethods>(
    method: Method,
    ...args: Parameters<SyntheticMethods[Method]>
  ): Promise<ValueOf<Method>> {
    const document = this.#document;
    const answer = await this.#answerTo({ method, args, document }, "look");
    if (document && answer.document !== document) throw new DocumentGone();
    return unpack<ValueOf<Method>>(answer);
  }

  /** The same for input. One that another document turned away must not pass for one that ended its own. */
  async input<Method extends keyof SyntheticMethods>(
    method: Method,
    ...args: Parameters<SyntheticMethods[Method]>
  ): Promise<ValueOf<Method>> {
    this.tab.hasHadInput = true;
    return unpack<ValueOf<Method>>(await this.#answerTo({ method, args, document: this.#readied }, "input"));
  }

  holdInput(): void {
    this.#readied = this.#document;
  }

  /** A frame from another site that focuses a field of its own does not take the focus from its parent. */
  async takeFocus(): Promise<void> {
    await this.owner?.frame.takeFocus();
    await this.owner?.frame.run("focusFrame", this.owner.handle);
  }

  /** Throws for a frame that shows something but cannot be entered, so that a screenshot greys it out. */
  async child(handle: number): Promise<BridgeFrame | undefined> {
    const { key, isFrame, isOwn, isInPdf, ...place } = await this.run("placeOfFrame", handle);
    if (!isFrame) return undefined;
    const { frameIds } = this.tab;
    const id = frameIds.get(key) ??
      await this.tab.profile.call("child", { tab: this.tab.id, frame: this.id, ...place }).catch(
        (error) => {
          if (isOwn) return null;
          throw error;
        },
      );
    if (id === null && !isOwn && !isInPdf) throw refusal("unscriptable");
    if (id === null) return undefined;
    frameIds.set(key, id);
    return new BridgeFrame(this.tab, id, { frame: this, handle });
  }

  async setFiles(handle: number | undefined, paths: string[]): Promise<void> {
    await this.run("setFiles", await readFiles(paths), handle);
  }

  requireShowable(url: string): void {
    this.tab.driver.arrivals.requireShowable(url);
  }

  async #answerTo(request: AgentRequest, purpose: Purpose): Promise<AgentAnswer> {
    const answer: AgentAnswer = JSON.parse(await this.#send(request, purpose));
    for (const secret of answer.secrets) this.tab.driver.services.secrets.addFound(secret, answer.origin);
    return answer;
  }

  async #send(request: AgentRequest, purpose: Purpose): Promise<string> {
    const { tab } = this;
    await tab.profile.returns();
    // As with any driver, a request waits for the document that is on its way.
    if (!this.id && !request.document) await tab.state.until(() => !tab.state.isNavigating, 60_000);
    if (!this.id) tab.requireLoaded();
    const { documents } = tab.state;
    try {
      const args = { tab: tab.id, frame: this.id, request: JSON.stringify(request), purpose };
      return await tab.profile.call("ask", args);
    } catch (error) {
      if (error instanceof DocumentGone) tab.frameIds.clear();
      throw tab.state.documents === documents ? error : new DocumentGone();
    }
  }
}

function unpack<T>({ error, value }: AgentAnswer): T {
  if (error) throw new ToolError(error.code, error.message);
  return value as T;
}

function purposeOf({ method, args }: AgentRequest): Purpose {
  // Checking no element is how the tools learn whether a page answers, as they leave it.
  if (method === "check" && !(args[0] as unknown[]).length) return "aside";
  if (/^begin(Pointer|Click)$/.test(method)) return "aim";
  return /^(untilDrawn|snapshot)$/.test(method) ? "view" : "look";
}
