// One profile of the person's browser. It outlasts its connections, which end whenever its script is suspended.
// @ts-types="@types/ws"
import type { WebSocket } from "ws";
import { attempt } from "../../core/attempt.ts";
import { textLines } from "../../core/content.ts";
import { within } from "../../core/deadline.ts";
import { type ErrorCode, ToolError } from "../../core/errors.ts";
import {
  type ArgumentsOf,
  type Command,
  COMMANDS,
  type FailureKind,
  type Greeting,
  Report,
  type ResultOf,
} from "../../extension/protocol.ts";
import { DocumentGone } from "../driver.ts";

export const CONNECT_MS = 10_000;
const ASK_FOR_GRANT = "Ask them to allow it in the noracu extension's popup, then try again.";

export const NO_DEBUGGER =
  "Chrome keeps its debugger out of this tab, because of a policy, a PDF or another extension's frame";

const REFUSALS: Record<Exclude<FailureKind, "gone">, [ErrorCode, string]> = {
  site_not_granted: ["site_not_granted", `the person has not granted that site. ${ASK_FOR_GRANT}`],
  tab_not_shared: [
    "site_not_granted",
    "the person has taken that tab back. They can share it in the extension's popup.",
  ],
  stopped: ["stopped", "the person stopped this agent in the noracu extension. Only they can resume it."],
  asking: [
    "site_not_granted",
    "Safari is asking the person whether the extension may see that site. Ask them to answer it, then try again.",
  ],
  unscriptable: [
    "site_not_granted",
    "the browser keeps extensions out of this page. Navigate elsewhere, or ask the person to check the extension's site access.",
  ],
  no_history: ["navigation_failed", "there is no page to go to that way."],
  own_window: ["not_actionable", "that window holds the person's own tabs, so its size is left alone."],
  capture_failed: [
    "capture_failed",
    "the tab was not on show. Try again, or ask the person to uncover its window.",
  ],
  no_debugger: [
    "not_actionable",
    `${NO_DEBUGGER}, and that needs it. Use noracu's Chromium, or try again on another page.`,
  ],
  no_real_input: [
    "not_actionable",
    "a frame that is not granted has come into the page, so the input was stopped.",
  ],
  withheld: ["site_not_granted", "it is from a site that is not granted, or from a service worker."],
  unprintable: [
    "site_not_granted",
    "the page holds a frame that is not granted, and a PDF would show it. Save it as png or markdown.",
  ],
  unmaskable: [
    "site_not_granted",
    "the page holds a frame that is not granted, and this browser cannot grey it. Read the page instead.",
  ],
  failed: ["internal_error", "the extension could not do that."],
};

/** The extension's refusal. */
export class Refused extends ToolError {
  constructor(readonly kind: Exclude<FailureKind, "gone">, detail: string) {
    super(...REFUSALS[kind], { details: detail ? textLines(detail) : [] });
  }
}

export function refusal(kind: FailureKind, detail = ""): ToolError {
  return kind === "gone" ? new DocumentGone() : new Refused(kind, detail);
}

export type News = Exclude<Report, { id: number }>;

export class Profile {
  isStopped = false;
  #socket?: WebSocket;
  #back = Promise.withResolvers<void>();
  #pending = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;

  constructor(readonly greeting: Greeting, private readonly onNews: (news: News) => void) {}

  get isConnected(): boolean {
    return this.#socket !== undefined;
  }

  /** Resolves when that connection ends. */
  connect(socket: WebSocket): Promise<void> {
    this.#disconnect();
    this.#socket = socket;
    this.#back.resolve();
    socket.on("message", (data) => {
      const report = attempt(() => Report.parse(JSON.parse(String(data))));
      if (!report) socket.terminate();
      else if (!("id" in report)) this.onNews(report);
      else if ("failure" in report) {
        this.#pending.get(report.id)?.reject(refusal(report.failure, report.detail));
      } else this.#pending.get(report.id)?.resolve(report.result);
    });
    return new Promise((resolve) =>
      socket.on("close", () => {
        if (this.#socket === socket) this.#disconnect();
        resolve();
      })
    );
  }

  /** Whether it is connected, or comes back in time. */
  returns(): Promise<boolean> {
    return within(this.#back.promise.then(() => true), CONNECT_MS, () => false);
  }

  /** A command that was under way when the connection ended is never sent again. */
  async call<Name extends Command>(command: Name, args: ArgumentsOf<Name>): Promise<ResultOf<Name>> {
    if (!this.#socket) {
      throw new ToolError("bridge_not_connected", "the extension is not connected just now. Try again.");
    }
    const [id, answer] = [++this.#lastId, Promise.withResolvers<unknown>()];
    this.#pending.set(id, answer);
    this.#socket.send(JSON.stringify({ id, command, args }));
    const result = await answer.promise.finally(() => this.#pending.delete(id));
    return COMMANDS[command][1].parse(result) as ResultOf<Name>;
  }

  #disconnect(): void {
    if (!this.#socket) return;
    this.#socket.terminate();
    this.#socket = undefined;
    this.#back = Promise.withResolvers();
    const error = new ToolError(
      "bridge_not_connected",
      "the extension's connection ended midway. Look again.",
    );
    for (const { reject } of this.#pending.values()) reject(error);
  }
}
