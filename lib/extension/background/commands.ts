// What a server may ask. A command that names a tab runs only if that server controls it.
import { poll, sleep } from "../../core/deadline.ts";
import { api } from "../api.ts";
import { type ArgumentsOf, type Command, COMMANDS, type ResultOf, type Token } from "../protocol.ts";
import { siteOf } from "../site.ts";
import { unlessAsking } from "./access.ts";
import { capture } from "./capture.ts";
import { publish, release, take } from "./control.ts";
import { attach } from "./debugger/attach.ts";
import { attachments } from "./debugger/attachment.ts";
import { runMethod } from "./debugger/methods.ts";
import { Failure } from "./failure.ts";
import { noteInput } from "./focus.ts";
import { ask, askAll, call, childOf, reachAfresh, targetOf, untilEquipped } from "./frames.ts";
import { askFor, BLANK, isGranted, placeOf } from "./grants.ts";
import { followFirstLoad, untilMoved } from "./navigation.ts";
import { tell } from "./outbox.ts";
import { progressOf } from "./progress.ts";
import { controlOf, isStopped, save, session } from "./store.ts";
import { BROWSER, keyOf } from "./tokens.ts";
import { applyRules, canEnforce, guardNewTabs } from "./rules.ts";
import { isInOwnWindow, lastUsed, openTab, replaceTab, resizeTab } from "./windows.ts";

const BAR_MS = 500;

type Handlers = {
  [Name in Command]: (
    args: ArgumentsOf<Name>,
    token: Token,
  ) => Promise<ResultOf<Name> extends null ? unknown : ResultOf<Name>>;
};

export async function run(token: Token, command: Command, given: unknown): Promise<unknown> {
  const args = COMMANDS[command][0].parse(given);
  const server = keyOf(token);
  if (command !== "configure" && command !== "lastUsed" && isStopped(server)) throw new Failure("stopped");
  const requireOwn = () => {
    if ("tab" in args && controlOf(args.tab)?.server !== server) throw new Failure("tab_not_shared");
  };
  requireOwn();
  const work: Promise<unknown> = HANDLERS[command](args as never, token);
  const result = await ("tab" in args ? unlessAsking(args.tab, work) : work);
  // What the browser returns for a command without a result could describe a tab.
  if (COMMANDS[command][1].type === "null") return null;
  // The person may have changed their mind meanwhile.
  requireOwn();
  return result;
}

const HANDLERS: Handlers = {
  async configure({ label, rules }, token) {
    if (!await canEnforce(rules)) throw new Failure("failed", "a network rule is not supported");
    const server = keyOf(token);
    session.servers[server] = { ...session.servers[server], pid: token.pid, label, rules };
    await applyRules();
    await publish();
  },

  lastUsed,

  async open({ toVisit }, token) {
    if (toVisit) requireGranted(toVisit);
    const server = keyOf(token);
    const tab = await openTab(server);
    await take({ tab, server });
    return tab;
  },

  async navigate({ tab, to }) {
    progressOf(tab).steeredAt = Date.now();
    progressOf(tab).isTraversing = to === "back" || to === "forward";
    if (to === "back" || to === "forward") return untilMoved(tab, () => traverse(tab, to));
    const url = requireGranted(to === "reload" ? (await api.tabs.get(tab)).url ?? "" : to);
    if (to === "reload") return untilMoved(tab, () => api.tabs.reload(tab));
    if (BROWSER === "safari" && url === BLANK) return tell(await replaceTab(tab, url), { type: "committed" });
    if (BROWSER !== "safari" || (await api.tabs.get(tab)).url !== BLANK) {
      return untilMoved(tab, () => api.tabs.update(tab, { url }));
    }
    const fresh = await replaceTab(tab, url);
    await unlessAsking(fresh, followFirstLoad(fresh, url));
  },

  async summary({ tab }) {
    const { url, pendingUrl, title = "" } = await api.tabs.get(tab);
    const address = url || pendingUrl || "";
    if (address === BLANK) return { url: "about:blank", title: "" };
    // While it navigates, a tab's title can be that of the place where it is going.
    return isGranted(siteOf(address)) ? { url: address, title: progressOf(tab).pending ? "" : title } : null;
  },

  async ask({ tab, frame, request, purpose }, token) {
    // Real input waits for these rules, which can be put in place while the page gets ready.
    if (purpose === "aim" && attachments.has(tab)) guardNewTabs(keyOf(token)).catch(() => {});
    if (purpose === "input") noteInput(tab);
    if (purpose === "view" && !frame) await untilEquipped(tab);
    await progressOf(tab).picturing;
    return ask(tab, frame, request, purpose !== "aside", purpose === "input");
  },
  attach: ({ tab }) => attach(tab),
  devtools: ({ tab, method, params }) => runMethod(tab, method, params),
  askAll: async ({ tab, request }) => (await progressOf(tab).picturing, askAll(tab, request)),
  child: ({ tab, frame, position, address }) => childOf(tab, frame, position, address),
  capture,

  async evaluate({ tab, program }) {
    const reached = await reachAfresh(tab);
    if (reached.site === BLANK) throw new Failure("unscriptable");
    controlOf(tab)!.hasRunScript = true;
    save();
    const results = await api.scripting.executeScript({
      target: targetOf(reached),
      world: "MAIN",
      injectImmediately: true,
      args: [program, reached.site],
      func: async (program: string, site: string) => {
        try {
          return { value: location.origin === site ? String(await (0, eval)(program)) : "undefined" };
        } catch (error) {
          return { thrown: String(error) };
        }
      },
    }).catch(() => []);
    if (!isGranted(reached.site)) throw new Failure("site_not_granted");
    // There is no result when the script itself left the page.
    return COMMANDS.evaluate[1].safeParse(results[0]?.result).data ?? { value: "undefined" };
  },

  activate: async ({ tab }, token) =>
    await isInOwnWindow(tab, keyOf(token)) && api.tabs.update(tab, { active: true }),

  async resize({ tab, width, height }, token) {
    if (!await isInOwnWindow(tab, keyOf(token))) throw new Failure("own_window");
    // The debugging bar takes its room from the page as it slides in.
    await sleep(Math.max(0, (attachments.get(tab)?.since ?? 0) + BAR_MS - Date.now()));
    const hasResized = async () => {
      const { viewport } = await call(tab, 0, "geometry");
      return (viewport.width === width && viewport.height === height) || undefined;
    };
    // A bar may still have been moving. A window has a least and a greatest size, and the page may be closed to the agent.
    for (let round = 0; round < 2; round++) {
      await resizeTab(tab, width, height);
      if (await poll(hasResized, { timeoutMs: 1_000, everyMs: 25 }).catch(() => true)) return;
    }
  },

  /** A tab that the person shared may hold their work, so it is only handed back. */
  async close({ tab }) {
    const isShared = controlOf(tab)?.sharedAt !== undefined;
    await release([tab]);
    if (!isShared) api.tabs.remove(tab).catch(() => {});
  },
};

/** Returns the address to load. Loading sends the person's cookies, so it needs the grant as reading does. */
function requireGranted(address: string): string {
  const real = address === "about:blank" ? BLANK : address;
  if (!isGranted(placeOf(real))) throw askFor(placeOf(real));
  return real;
}

/** `tabs.goBack` skips history entries without a user gesture, which is all of these. The page's `history` does not. */
async function traverse(tab: number, to: "back" | "forward"): Promise<void> {
  const attachment = attachments.get(tab);
  const history = await attachment?.send("Page.getNavigationHistory").catch(() => {});
  const entry = history?.entries[history.currentIndex + (to === "back" ? -1 : 1)];
  if (history && !entry) throw new Failure("no_history");
  if (isGranted(placeOf(entry?.url))) {
    return attachment!.pass("Page.navigateToHistoryEntry", { entryId: entry.id });
  }
  try {
    await call(tab, 0, "traverse", to === "back" ? -1 : 1);
  } catch (error) {
    if (error instanceof Failure && error.kind === "gone") return;
    // From a page that is closed to the agent, the way back is to the last one that was open to it.
    const { lastGranted } = progressOf(tab);
    if (to === "forward" || !lastGranted) throw new Failure("no_history");
    await api.tabs.update(tab, { url: requireGranted(lastGranted) });
  }
}
