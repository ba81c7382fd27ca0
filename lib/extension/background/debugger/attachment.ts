// The debugger's hold on one controlled tab, with its frames in other processes and its workers.
import { api } from "../../api.ts";
import { type EventName, EVENTS } from "../../devtools.ts";
import { Failure } from "../failure.ts";
import { tell } from "../outbox.ts";
import { persistent } from "../store.ts";
import { FrameTree, type Sites } from "./frame-tree.ts";

// deno-lint-ignore no-explicit-any
export type Message = any;

/** The tab, a frame in another process, or a worker. */
export interface Target {
  /** The tab's own has none. */
  sessionId?: string;
  /** Its topmost frame. */
  frame?: string;
  isWorker?: boolean;
  /** The pages' own worlds, by the browser's number. */
  contexts: Map<number, { frame?: string; uniqueId: string; origin: string }>;
  earlyScript?: Promise<{ identifier: string }>;
}

export interface KnownRequest {
  target: Target;
  url: string;
  /** Those of the frame that asked. */
  sites: Sites;
  /** Those that it has been sent to. */
  destinations: Sites;
  /** A service worker can answer with what another site sent. */
  isFromWorker?: boolean;
  hasPostData?: boolean;
}

export interface Verdict {
  hasClosedFrames: boolean;
}

export type EventHandlers = Record<
  string,
  (attachment: Attachment, params: Message, target: Target) => unknown
>;

export const attachments = new Map<number, Attachment>();

/** The browser tells of a sign-in only for a request that it pauses on its way out. */
const DOCUMENTS = ["Request", "Response"].map((requestStage) => ({ resourceType: "Document", requestStage }));

let worldSource: Promise<string> | undefined;

export class Attachment {
  readonly since = Date.now();
  readonly tree = new FrameTree();
  readonly page: Target = { contexts: new Map() };
  readonly targets = new Map<string | undefined, Target>([[undefined, this.page]]);
  readonly requests = new Map<string, KnownRequest>();
  /** What scripts have returned, with the sites where they ran. */
  readonly objects = new Map<string, Sites>();
  /** Commands that each new target gets too. */
  readonly settings = new Map<string, object>();
  /** Those of the frame whose dialog is open. */
  dialog?: Sites;
  /** Headers that were told before their request was. */
  earlyHeaders: { method: EventName; told: { requestId: string } }[] = [];
  /** The HTTP sign-in that the server has been told of. */
  challenge?: { requestId: string; site?: string };
  dragged?: object;
  /** The verdict on the press of a button that is still down. */
  press?: Verdict;
  /** Keeps input in its order. */
  inputQueue: Promise<unknown> = Promise.resolve();

  /** The browser repeats a document's console messages, and those up to `toldUntil` have been told. */
  constructor(readonly tab: number, readonly toldUntil = 0) {}

  send(method: string, params: object = {}, { sessionId }: Target = this.page): Promise<Message> {
    return api.debugger.sendCommand(
      { tabId: this.tab, sessionId },
      method,
      params as Record<string, unknown>,
    );
  }

  /** For a command of the server's. The browser's own messages may quote an address, so only their gist is told. */
  pass(method: string, params: object, target?: Target): Promise<Message> {
    return this.send(method, params, target).catch((error) => {
      if (/not attached|Detached while/.test(String(error))) throw new Failure("no_debugger");
      throw new Failure(/navigated|destroyed|context/i.test(String(error)) ? "gone" : "failed");
    });
  }

  tell(method: EventName, params: Message): void {
    tell(this.tab, { type: "devtools", method, params: EVENTS[method].parse(params) });
  }

  /** A paused target answers no command until it is resumed, and has no earlier events to report. */
  async equip(target: Target, isPaused = false): Promise<void> {
    const send = (method: string, params?: object) => this.send(method, params, target).catch(() => {});
    const source = await earlySource();
    const sent = [...this.settings].map(([method, params]) => send(method, params));
    if (!target.isWorker) {
      sent.push(send("Page.enable"), this.#addEarlyScript(target, source));
      // The page then draws and has the focus, though the person is in another tab or app.
      sent.push(send("Emulation.setFocusEmulationEnabled", { enabled: true }));
      sent.push(send("Fetch.enable", { patterns: DOCUMENTS, handleAuthRequests: true }));
      const reading = this.readFrames(target);
      if (!isPaused) await reading;
      const filter = [{ type: "iframe" }, { type: "worker" }];
      sent.push(
        send("Target.setAutoAttach", {
          autoAttach: true,
          waitForDebuggerOnStart: true,
          flatten: true,
          filter,
        }),
        send("Log.enable"),
      );
    }
    await Promise.all([...sent, send("Runtime.enable"), isPaused && send("Runtime.runIfWaitingForDebugger")]);
  }

  async readFrames(target: Target): Promise<void> {
    const { frameTree } = await this.send("Page.getFrameTree", {}, target).catch(() => ({}));
    if (!frameTree) return;
    if (target === this.page) this.tree.main = target.frame = frameTree.frame.id;
    this.tree.fill(frameTree);
  }

  /** After a change of the grants. */
  async renewEarlyScripts(): Promise<void> {
    const source = await earlySource();
    for (const target of this.targets.values()) if (!target.isWorker) this.#addEarlyScript(target, source);
  }

  async #addEarlyScript(target: Target, source: string): Promise<void> {
    const old = target.earlyScript;
    const added = target.earlyScript = this.send("Page.addScriptToEvaluateOnNewDocument", { source }, target);
    await Promise.allSettled([
      added,
      old?.then((script) => this.send("Page.removeScriptToEvaluateOnNewDocument", script, target)),
    ]);
  }
}

/** The script for the page's world, which runs only where every frame is granted. It calls nothing with the list. */
async function earlySource(): Promise<string> {
  const world = await (worldSource ??= fetch("world.js").then((response) => response.text()));
  const isListed = persistent.sites.map((site) => `site === ${JSON.stringify(site)}`).join(" || ") || "false";
  return `{
    const outer = location.ancestorOrigins;
    let isGranted = true;
    for (let place = 0, site = location.origin === "null" ? origin : location.origin; site; site = outer[place++]) {
      isGranted &&= ${isListed};
    }
    if (isGranted) { ${world} }
  }`;
}
