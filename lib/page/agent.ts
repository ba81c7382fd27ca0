// The agent runs in an isolated world, where the page's scripts can neither see it nor replace its built-ins.
import { whileUnsure } from "../loop/registry.ts";
import { listenToDrops } from "./acting/drag.ts";
import { listenToPage } from "./acting/events.ts";
import { listenToDrags } from "./acting/files.ts";
import { listenForCopying, takeCopied } from "./dom/copying.ts";
import { unsaidValues } from "./dom/echoes.ts";
import { flushMutations, observe } from "./dom/mutations.ts";
import { setForeignVersion, takeReview } from "./dom/review.ts";
import { heldValues, learnSecrets, takeInSecrets, takeNewSecrets, trackSecretFields } from "./dom/secrets.ts";
import { adoptClosedRoot, listenToProbe, syncWithProbe, unexplainedHosts } from "./dom/tree.ts";
import { elementOf, registry, Stale } from "./identity/handles.ts";
import { METHODS } from "./methods.ts";
import { AGENT_GLOBAL, type AgentAnswer, type AgentRequest, Refusal } from "./protocol.ts";
import { candidatesFor } from "./reading/excerpt.ts";

type Methods = Record<string, (...args: never[]) => unknown>;

/** These run while the document is still being parsed, when watching each insertion would be costly. */
const WHILE_LOADING = ["about", "untilLoaded", "untilFilled", "untilDrawn"];

/** Puts the agent in place, once. A driver may add methods of its own. */
export function installAgent(extras: Methods = {}): void {
  if (AGENT_GLOBAL in globalThis) return;
  const methods: Methods = { ...METHODS, ...extras };
  const id = crypto.getRandomValues(new Uint32Array(2)).join("");

  async function answer(
    { method, args, document: expected, secrets: told, foreignVersion, isAside }: AgentRequest,
  ): Promise<string> {
    const isReading = !WHILE_LOADING.includes(method);
    const result: Pick<AgentAnswer, "value" | "error"> = {};
    try {
      if (expected !== undefined && expected !== id) {
        throw new Stale(undefined, "the page has been left or reloaded");
      }
      if (told) learnSecrets(told);
      if (foreignVersion !== undefined) setForeignVersion(foreignVersion);
      if (isReading) {
        listen();
        observe(document);
        flushMutations();
        syncWithProbe();
        takeInSecrets();
      }
      // A request checks its element before it does anything, so it can be repeated. JSON has no undefined.
      result.value = await whileUnsure(() =>
        methods[method]!(...args.map((arg) => arg ?? undefined) as never[])
      );
    } catch (thrown) {
      // `document.open()` leaves no root until the page writes one.
      const error = document.documentElement || thrown instanceof Refusal ? thrown : new Refusal(
        "not_actionable",
        "the page has emptied its document. Reload it, or navigate elsewhere.",
      );
      if (!(error instanceof Refusal)) throw error;
      result.error = {
        code: error.code,
        message: error.message,
        lines: error instanceof Stale ? candidatesFor(error) : error.lines,
      };
    }
    if (!isAside) registry.tickers.noteReply();
    const secrets = isReading ? takeNewSecrets() : [];
    return JSON.stringify(
      {
        document: id,
        url: location.href,
        origin,
        secrets,
        copied: isAside ? undefined : takeCopied(),
        ...result,
        held: isReading ? heldValues() : undefined,
        unsaid: unsaidValues(),
        review: isAside ? undefined : takeReview(),
      } satisfies AgentAnswer,
    );
  }

  // `document.open()` drops every listener, and gives the document a new root.
  let root: Element | null | undefined;
  function listen(): void {
    if (root !== undefined && (root === null || root === document.documentElement)) {
      return void (root = document.documentElement);
    }
    root = document.documentElement;
    listenToPage();
    listenToProbe();
    listenToDrags();
    listenToDrops();
    trackSecretFields();
    listenForCopying();
  }

  listen();
  Object.defineProperty(globalThis, AGENT_GLOBAL, {
    value: { answer, elementOf, unexplainedHosts, adoptClosedRoot },
  });
}
