import type { Line } from "../core/content.ts";
import { sleep, within } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Result } from "../core/tool.ts";
import type { SettleOptions } from "../page/acting/settle.ts";
import type { Services } from "../loop/services.ts";
import type { Backdrop } from "../page/dom/colours.ts";
import type { AgentAnswer, AgentRequest, Point } from "../page/protocol.ts";
import type { Reach } from "../policy/reach.ts";
import { namesSecret } from "../policy/secret-words.ts";
import { reportCopied } from "./copying.ts";
import { type ElementRef, leniently, PageDocument } from "./document.ts";
import { DocumentGone, type Frame, type Tab } from "./driver.ts";
import { Repeats } from "./repeats.ts";
import { type Dialog, type DialogAnswer, dialogLines } from "./tab-state.ts";

/** How the latest screenshot's pixels lie on the page. */
export interface Picture {
  scale: number;
  /** In page coordinates. */
  origin: Point;
  isViewport: boolean;
}

/** Longer than any wait of the agent's own, and short enough to answer within 5 s. */
export const HUNG_AFTER_MS = 4_400;
/** For the report, once a batch or a flow has waited longer than that. */
const AFTER_SETTLING_MS = 1_400;
const LOOKS = 3;
const LATE_TARGET_MS = 2_000;
const SEEK_EVERY_MS = 150;
const SCRIPT_WAIT_MS = 3_000;
/** A code editor is driven key by key, which takes a while in a long file. */
export const EDITOR_MS = 25_000;
const EDITOR_METHODS = [
  "readField",
  "findPhrase",
  "selectPhrase",
  "pasteEdit",
  "pasteValue",
  "readPasted",
  "nextKeys",
];
const PING_MS = 300;
export const NAVIGATION_TIMEOUT_MS = 25_000;
const MOST_DOCUMENTS = 500;

/** A tab as the tools see it: its documents, and what the model has been told of it. */
export class Page {
  /** The document and URL that the model last heard of. */
  told?: { document: PageDocument; url: string };
  picture?: Picture;
  /** The call that a dialog interrupted. It goes on when the dialog is answered. */
  suspended?: Promise<Result>;
  isHung = false;
  /** Whether a field's value was read with a secret left out. */
  hasRedactedValue = false;
  readonly repeats = new Repeats();
  /** The other tabs of its browser. */
  neighbours = (): Promise<Page[]> => Promise.resolve([]);
  #documents = new Map<string, PageDocument>();
  #awaitedScript?: number;
  #lateUntil = 0;
  #main?: { document: PageDocument; count: number };

  constructor(readonly id: number, readonly tab: Tab, readonly services: Services, readonly reach: Reach) {
    tab.state.secretsFor = (origin) => services.namedSecrets.namesFor({ origin });
    tab.state.redact = (text, held) => services.secrets.redactEchoes(text, held);
    tab.state.onAnswer = ({ message }, { text }) =>
      text && namesSecret(message) && services.secrets.add(text);
  }

  get state() {
    return this.tab.state;
  }

  /** The main frame's current document. */
  async document(): Promise<PageDocument> {
    if (this.#main?.count === this.state.documents) return this.#main.document;
    const count = this.state.documents;
    const document = await this.documentIn(this.tab.main);
    if (document !== this.#main?.document) {
      for (const other of this.#documents.values()) if (other !== document) this.forget(other);
      this.picture = undefined;
    }
    this.#main = { document, count };
    return document;
  }

  async documentIn(frame: Frame, owner?: ElementRef, backdrop?: Backdrop): Promise<PageDocument> {
    const { document: id, url, origin } = await this.send(frame, { method: "about", args: [backdrop] });
    const known = this.#documents.get(id);
    const document = known ?? new PageDocument(this, frame, id);
    Object.assign(document, { url, origin, owner });
    // Last in the map is last used.
    this.#documents.delete(id);
    this.#documents.set(id, document);
    if (this.#documents.size > MOST_DOCUMENTS) this.forget(this.frameDocuments()[0]!);
    return document;
  }

  /** The documents of frames that have been read, least recently first. */
  frameDocuments(): PageDocument[] {
    return [...this.#documents.values()].filter((document) => document.owner);
  }

  forget(document: PageDocument): void {
    this.#documents.delete(document.id);
    if (this.#main?.document === document) this.#main = undefined;
  }

  elementAt(index: number): ElementRef | undefined {
    for (const document of this.#documents.values()) {
      const handle = document.indexes.handleOf(index);
      if (handle !== undefined) return { document, handle };
    }
  }

  /** Runs a reading on the current document, again if the page moves on meanwhile. */
  async read<T>(reading: (document: PageDocument) => Promise<T>): Promise<T> {
    for (let attempt = 1;; attempt++) {
      try {
        return await reading(await this.document());
      } catch (error) {
        if (!(error instanceof DocumentGone) || attempt === 5) throw error;
      }
    }
  }

  /** Runs the reading behind a cursor. */
  async readOn<T>(reading: () => Promise<T>): Promise<T> {
    if (this.state.dialog) throw dialogOpen(this.state.dialog);
    try {
      return await reading();
    } catch (error) {
      throw error instanceof DocumentGone
        ? new ToolError("cursor_expired", "that page has been left. Read again without a cursor.")
        : error;
    }
  }

  /** Every answer from a page comes through here, so none from a refused place is ever used. */
  async send(frame: Frame, request: AgentRequest): Promise<AgentAnswer> {
    const isMain = frame === this.tab.main;
    const { limitMs: settleMs = 0 } = request.method === "settle" ? request.args[0] as SettleOptions : {};
    const limitMs = EDITOR_METHODS.includes(request.method)
      ? EDITOR_MS
      : Math.max(HUNG_AFTER_MS, settleMs + AFTER_SETTLING_MS);
    const json = await this.watch(frame.ask(request), isMain, limitMs);
    const answer: AgentAnswer = JSON.parse(json);
    const { secrets } = this.services;
    for (const secret of answer.secrets) secrets.addFound(secret, answer.origin);
    const own = answer.review ? json.slice(0, json.lastIndexOf(',"joined":')) : json;
    secrets.noticeFormats(own.replace(/\\./g, " "), answer.origin);
    if (answer.held) this.state.held.note(answer.document, answer.held);
    if (isMain) this.state.held.unsaid = answer.unsaid;
    frame.requireShowable(answer.url);
    if (answer.url.startsWith("chrome-error:")) throw navigationFailed(this.state.arrival.error);
    const why = this.reach.whyNotPage(new URL(answer.url), !isMain);
    if (why) throw new ToolError("policy_denied", `this page is not shown: ${why}. Navigate elsewhere.`);
    if (answer.copied !== undefined) reportCopied(answer.copied, this.state, secrets);
    return answer;
  }

  /** Fails as soon as it is clear that the page will not finish `work`. A dialog or a navigation is no hang. */
  async watch<T>(work: Promise<T>, isMain = true, limitMs = HUNG_AFTER_MS): Promise<T> {
    const { state } = this;
    const finished = work.then((value) => ({ value }), (error) => {
      if (!state.ending) throw error;
    });
    // One look could fall on a script between two long layouts, so the page is looked at several times.
    let looks = 0;
    while (!state.ending) {
      const isExcused = () => state.ending || state.dialog || state.isNavigating;
      const result = await within(state.unless(isExcused, finished), limitMs / LOOKS, () => "late" as const);
      if (result === "late") {
        if (await this.#shareDialog()) continue;
        looks = isMain && await this.tab.isLayingOut() ? 0 : looks + 1;
        if (looks < LOOKS) continue;
        this.isHung ||= isMain;
        throw new ToolError(
          "page_unresponsive",
          "the page does not answer. Try again, or navigate to replace it.",
        );
      }
      looks = 0;
      const resumed = result ?? await state.unless(() => !state.dialog || state.ending, finished) ??
        await within(
          state.unless(() => !state.isNavigating || state.ending || state.dialog, finished),
          NAVIGATION_TIMEOUT_MS,
          stillLoading,
        );
      if (!resumed) continue;
      if (isMain) this.isHung = false;
      return resumed.value;
    }
    throw state.ending === "crashed"
      ? new ToolError("page_crashed", "the tab crashed. The next call gets a new one.")
      : new ToolError("element_no_longer_valid", "the tab has been closed.");
  }

  /** Call as a step ends that more input follows. */
  expectNextStep(): void {
    this.#lateUntil = performance.now() + LATE_TARGET_MS;
  }

  /** What an earlier step of a batch opened may come by work that cannot be traced, so it is sought a little longer. */
  async seek<T>(find: () => Promise<T>): Promise<T> {
    while (true) {
      try {
        return await find();
      } catch (error) {
        const isMissing = error instanceof ToolError && error.code === "element_not_found";
        if (!isMissing || performance.now() > this.#lateUntil) throw error;
      }
      await sleep(SEEK_EVERY_MS);
    }
  }

  /** Whether they have. A script that never comes is waited for only once. */
  untilScriptsLoaded(signal: AbortSignal): Promise<boolean> {
    const { state } = this;
    const isNew = this.#awaitedScript !== state.scriptsLoadingSince;
    this.#awaitedScript = state.scriptsLoadingSince;
    return state.until(() => state.scriptsLoadingSince === undefined, isNew ? SCRIPT_WAIT_MS : 0, signal);
  }

  /** A dialog in a pop-up also stops the tab that opened it, if they share a process. It then counts as this tab's too. */
  async #shareDialog(): Promise<boolean> {
    const owner = (await this.neighbours()).find((other) => other !== this && other.state.dialog)?.state;
    const { dialog } = owner ?? {};
    const answers = () => this.tab.main.ask({ method: "about", args: [] }).then(() => true, () => true);
    if (!dialog || await within(answers(), PING_MS, () => false)) return false;
    const shared = {
      ...dialog,
      answer: (answer: DialogAnswer) => (owner!.update({ dialog: undefined }), dialog.answer(answer)),
    };
    this.state.update({ dialog: shared });
    owner!.unless(() => !owner!.dialog, new Promise(() => {})).then(() => {
      if (this.state.dialog === shared) this.state.update({ dialog: undefined });
    });
    return true;
  }

  /** The tab's title or address, as a reply may show it. */
  shown(text: string): string {
    return this.state.redact(text, this.state.held.unsaid);
  }

  /** Call before the page gets it. */
  expectSecret(value: string): void {
    this.services.secrets.add(value);
    this.state.held.expect(value.trim());
  }

  /** Learns what the page's secret fields hold, before something is shown that could repeat it. */
  async collectSecrets(): Promise<void> {
    if (this.state.dialog || this.state.isNavigating) return;
    const collect = (document: PageDocument) => leniently(document.ask("check", []));
    await Promise.all([leniently(this.document().then(collect)), ...this.frameDocuments().map(collect)]);
  }

  /** A line that says where the tab is, unless the model knows. */
  locationNews(): Line[] {
    const document = this.#main?.document;
    if (!document || (this.told?.document === document && this.told.url === document.url)) return [];
    const isNew = this.told?.document !== document;
    this.told = { document, url: document.url };
    return isNew && document.url === "about:blank"
      ? []
      : [{ lead: isNew ? "new page: " : "url: ", parts: [this.shown(document.url)] }];
  }
}

export function dialogOpen(dialog: Dialog): ToolError {
  return new ToolError("dialog_open", "a dialog blocks the page. Answer it with browser_dialog.", {
    details: dialogLines(dialog),
  });
}

export function navigationFailed(error?: string): ToolError {
  const cause = /^net::[A-Z_\d]+$/.test(error ?? "") ? ` (${error})` : "";
  const advice = cause.includes("ERR_CERT_")
    ? "Its certificate is invalid. If the person trusts that host, they can name it in NORACU_INSECURE_HOSTS"
    : cause.includes("ERR_INVALID_AUTH")
    ? "It asks for an HTTP sign-in. Reload it to get the dialog"
    : "Check the address, or go back";
  return new ToolError("navigation_failed", `the page did not load${cause}. ${advice}.`);
}

function stillLoading(): never {
  throw new ToolError("timeout", "the tab is still waiting for a server. Wait, or navigate elsewhere.");
}
