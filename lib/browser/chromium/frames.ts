import { assetPath } from "../../core/assets.ts";
import { messageOf } from "../../core/errors.ts";
import { AGENT_GLOBAL, type AgentRequest } from "../../page/protocol.ts";
import { DocumentGone, type Frame } from "../driver.ts";
import type { Connection, Session } from "./connection.ts";

export const WORLD = "noracu";
/** The agent that was addressed no longer exists, and so did nothing. */
const NOT_THERE = /Cannot find context|Could not find object|Invalid remote object id/;
const CUT_SHORT =
  /context was destroyed|navigated or closed|has been closed|No frame for given id|Promise was collected|Session with given id/;

let agentSource: string | undefined;

/** The frames of one tab. Frames from other sites live in other processes, each behind a session of its own. */
export class Frames {
  #frames = new Map<string, ChromiumFrame>();

  constructor(readonly connection: Connection, readonly requireShowable: (url: string) => void) {}

  /** Puts the agent into each new document before the page's own scripts, so that its listeners come first. */
  static async equip(session: Session): Promise<void> {
    agentSource ??= Deno.readTextFileSync(assetPath("page-agent.js"));
    await Promise.all([
      session.send("Page.enable"),
      session.send("Page.addScriptToEvaluateOnNewDocument", { source: agentSource, worldName: WORLD }),
    ]);
  }

  frame(id: string, parentSession: Session): ChromiumFrame {
    let frame = this.#frames.get(id);
    if (!frame) this.#frames.set(id, frame = new ChromiumFrame(id, parentSession, this));
    return frame;
  }

  keepOnly(id: string): void {
    for (const other of this.#frames.keys()) if (other !== id) this.#frames.delete(other);
  }
}

interface Binding {
  session: Session;
  contextId: number;
  /** The agent. Unlike a context's number, this id is never reused by a later document. */
  objectId: string;
}

export class ChromiumFrame implements Frame {
  #binding?: Promise<Binding>;

  constructor(
    private readonly id: string,
    private readonly parentSession: Session,
    private readonly frames: Frames,
  ) {}

  /** Saves the next request a failed attempt. */
  forgetDocument(): void {
    this.#binding = undefined;
  }

  async ask(request: AgentRequest): Promise<string> {
    const { result } = await this.#call(
      "function (request) { return this.answer(JSON.parse(request)); }",
      JSON.stringify(request),
    );
    return result.value;
  }

  requireShowable(url: string): void {
    this.frames.requireShowable(url);
  }

  child(handle: number): Promise<Frame | undefined> {
    return this.#withElement(handle, async (session, objectId) => {
      const { frameId } = (await session.send("DOM.describeNode", { objectId })).node;
      return frameId === undefined ? undefined : this.frames.frame(frameId, session);
    });
  }

  async setFiles(handle: number, files: string[]): Promise<void> {
    await this.#withElement(
      handle,
      (session, objectId) => session.send("DOM.setFileInputFiles", { objectId, files }),
    );
  }

  async revealDeclaredRoots(): Promise<void> {
    const { session, result } = await this.#call(
      "function () { const all = this.unexplainedHosts(); return all.length ? all : 0; }",
    );
    if (!result.objectId) return;
    const { contextId, objectId: agent } = await this.#binding!;
    const hosts = await session.send("Runtime.getProperties", {
      objectId: result.objectId,
      ownProperties: true,
    });
    await Promise.allSettled(
      hosts.result.filter(({ value }) => value?.subtype === "node").map(async ({ value }) => {
        const { node } = await session.send("DOM.describeNode", { objectId: value!.objectId, pierce: true });
        const root = node.shadowRoots?.find(({ shadowRootType }) => shadowRootType === "closed");
        if (!root) return;
        const { object } = await session.send("DOM.resolveNode", {
          backendNodeId: root.backendNodeId,
          executionContextId: contextId,
        });
        const functionDeclaration = "function (root) { this.adoptClosedRoot(root); }";
        await session.send("Runtime.callFunctionOn", {
          objectId: agent,
          functionDeclaration,
          arguments: [{ objectId: object.objectId }],
        });
      }),
    );
  }

  async #withElement<T>(
    handle: number,
    work: (session: Session, objectId: string) => Promise<T>,
  ): Promise<T> {
    const { session, result } = await this.#call(
      "function (handle) { return this.elementOf(handle); }",
      handle,
    );
    const objectId = result.objectId!;
    return work(session, objectId).finally(() =>
      session.send("Runtime.releaseObject", { objectId }).catch(() => {})
    );
  }

  async #call(functionDeclaration: string, value?: unknown) {
    for (let attempt = 1;; attempt++) {
      const binding = this.#binding ??= this.#bind();
      try {
        const { session, objectId } = await binding;
        const { result, exceptionDetails } = await session.send("Runtime.callFunctionOn", {
          objectId,
          functionDeclaration,
          arguments: [{ value }],
          awaitPromise: true,
        });
        if (!exceptionDetails) return { session, result };
        throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
      } catch (error) {
        if (this.#binding === binding) this.#binding = undefined;
        if (NOT_THERE.test(messageOf(error)) && attempt < 4) continue;
        throw NOT_THERE.test(messageOf(error)) || CUT_SHORT.test(messageOf(error))
          ? new DocumentGone()
          : error;
      }
    }
  }

  async #bind(): Promise<Binding> {
    const enter = async (session: Session) => {
      const { executionContextId } = await session.send("Page.createIsolatedWorld", {
        frameId: this.id,
        worldName: WORLD,
      });
      return { session, contextId: executionContextId };
    };
    const { session, contextId } = await enter(this.parentSession).catch((error) => {
      const remote = this.frames.connection.sessionOf(this.id);
      if (!remote) throw error;
      return enter(remote);
    });
    const agentFrom = async (source: string) => {
      const [{ result }, again] = await Promise.all([
        session.send("Runtime.evaluate", { expression: `${source};globalThis.${AGENT_GLOBAL}`, contextId }),
        enter(session),
      ]);
      // Had the frame moved to another process meanwhile, that number could be a page's own world.
      if (again.contextId !== contextId) throw new Error("Cannot find context");
      return result.objectId;
    };
    // A document that was there before the session has no agent yet.
    const objectId = await agentFrom("") ?? await agentFrom(agentSource!);
    if (!objectId) throw new Error("Cannot find context");
    return { session, contextId, objectId };
  }
}
