import { ToolError } from "../../core/errors.ts";
import type { AgentAnswer, AgentRequest } from "../../page/protocol.ts";
import type { SyntheticMethods } from "../../page/synthetic/methods.ts";
import { DocumentGone, type Frame } from "../driver.ts";
import { readFiles } from "./files.ts";
import { refusal } from "./profile.ts";
import type { BridgeTab } from "./tab.ts";

const INPUT_METHODS = /^(click|press|type|insert)$/;
const FOCUSING_METHODS = /^(focusField|focusToSubmit|setDirectly)$/;

export class BridgeFrame implements Frame {
  /** The document that the tools last prepared, which is the only one that their input is for. */
  #document?: string;

  constructor(
    private readonly tab: BridgeTab,
    private readonly id: number,
    private readonly owner?: { frame: BridgeFrame; handle: number },
  ) {}

  async ask(request: AgentRequest): Promise<string> {
    const { tab } = this;
    this.#document = request.document ?? this.#document;
    await tab.profile.returns();
    // As with any driver, a request waits for the document that is on its way.
    if (!this.id && !request.document) await tab.state.until(() => !tab.state.isNavigating, 60_000);
    if (!this.id) tab.requireLoaded();
    if (FOCUSING_METHODS.test(request.method)) await this.takeFocus();
    if (request.method === "begin" || request.method === "focusField") tab.input.keysGoTo = this;
    const { documents } = tab.state;
    tab.hasHadInput ||= /^(begin|focusField)/.test(request.method);
    const args = { tab: tab.id, frame: this.id, request: JSON.stringify(request) };
    try {
      return await tab.profile.call("ask", { ...args, purpose: purposeOf(request) });
    } catch (error) {
      throw tab.state.documents === documents ? error : new DocumentGone();
    }
  }

  /** Calls one of the methods that the extension's agent has besides. */
  async run<Method extends keyof SyntheticMethods>(
    method: Method,
    ...args: Parameters<SyntheticMethods[Method]>
  ): Promise<Awaited<ReturnType<SyntheticMethods[Method]>>> {
    const document = this.#document;
    const answer: AgentAnswer = JSON.parse(await this.ask({ method, args, document }));
    for (const secret of answer.secrets) this.tab.driver.services.secrets.add(secret);
    // Input that another document turned away must not pass for input that ended its own.
    if (document && answer.document !== document && !INPUT_METHODS.test(method)) throw new DocumentGone();
    if (answer.error) throw new ToolError(answer.error.code, answer.error.message);
    return answer.value as Awaited<ReturnType<SyntheticMethods[Method]>>;
  }

  /** A frame from another site that focuses a field of its own does not take the focus from its parent. */
  async takeFocus(): Promise<void> {
    await this.owner?.frame.takeFocus();
    await this.owner?.frame.run("focusFrame", this.owner.handle);
  }

  /** Throws for a frame that shows something but cannot be entered, so that a screenshot greys it out. */
  async child(handle: number): Promise<BridgeFrame | undefined> {
    const { isOwn, ...place } = await this.run("placeOfFrame", handle);
    const id = await this.tab.profile.call("child", { tab: this.tab.id, frame: this.id, ...place }).catch(
      (error) => {
        if (isOwn) return null;
        throw error;
      },
    );
    if (id === null && !isOwn) throw refusal("unscriptable");
    return id === null ? undefined : new BridgeFrame(this.tab, id, { frame: this, handle });
  }

  async setFiles(handle: number | undefined, paths: string[]): Promise<void> {
    await this.run("setFiles", await readFiles(paths), handle);
  }

  async revealDeclaredRoots(): Promise<void> {
    await this.run("revealRoots");
  }

  requireShowable(url: string): Promise<void> {
    return this.tab.driver.arrivals.requireShowable(url);
  }
}

function purposeOf({ method, args }: AgentRequest): "input" | "look" | "aside" {
  if (INPUT_METHODS.test(method)) return "input";
  // Checking no element is how the tools learn whether a page answers, as they leave it.
  return method === "check" && !(args[0] as unknown[]).length ? "aside" : "look";
}
