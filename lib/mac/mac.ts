import { LRUCache } from "lru-cache";
import type { Passage } from "../core/content.ts";
import { poll } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { shieldFor } from "../desktop/guards.ts";
import type { App, DesktopState } from "../desktop/native/helper-protocol.ts";
import { flowStep } from "../loop/flow-step.ts";
import { bestFits } from "../loop/match.ts";
import { Unsure, whileUnsure } from "../loop/registry.ts";
import type { Services } from "../loop/services.ts";
import type { Approver } from "../policy/approval.ts";
import { embedsChromium, isNamed } from "../policy/apps.ts";
import { ConcealedPastes } from "./concealed-pastes.ts";
import { Screenshots } from "./screenshots.ts";
import { Elements } from "./view/elements.ts";
import type { Node } from "./view/nodes.ts";
import type { NodeLine } from "./view/outline.ts";
import { type Extent, MOST_NODES, Snapshot } from "./view/snapshot.ts";

/** Electron starts to build its tree two seconds after it is asked. */
const WEB_TREE = { timeoutMs: 3_000, everyMs: 150 };
const MOST_BASELINES = 24;

/** An element that has just been found to be what the model saw. */
export interface FoundElement {
  snapshot: Snapshot;
  node: Node;
}

/** What the Mac tools of one server share. */
export class Mac {
  readonly elements: Elements;
  readonly screenshots: Screenshots;
  /** The app last read or acted on. Keystrokes that name no app go only there. */
  lastApp?: App;
  /** What the model last learned of each window, so that later changes reach it. */
  #baselines = new LRUCache<string, Snapshot>({ max: MOST_BASELINES });
  /** By process id: true while a web app's tree has been asked for, but not yet waited for. */
  #awaitsPage = new Map<number, boolean>();

  constructor(readonly desktop: Desktop, readonly services: Services, readonly approver: Approver) {
    this.elements = new Elements(
      services.indexes,
      new ConcealedPastes(desktop, services.secrets),
      services.namedSecrets,
    );
    this.screenshots = new Screenshots(desktop, services);
  }

  async state(): Promise<DesktopState> {
    const state = await this.desktop.state();
    this.elements.forgetAllBut(state.apps);
    return state;
  }

  /** The running app with that name, bundle id, path or `pid:N`. Default: the frontmost. */
  async app(state: DesktopState, query?: string): Promise<App> {
    const matches = query === undefined
      ? state.apps.filter(({ pid }) => pid === state.frontmostPid)
      : await this.running(state, query);
    if (matches.length === 1) return noted(matches[0]!);
    const listed = (matches.length ? matches : state.apps.filter((app) => app.regular))
      .map(({ name, pid }) => ({ parts: [{ role: "app", name, states: [`pid:${pid}`] }] }));
    throw matches.length
      ? new ToolError("ambiguous_app", "several running apps fit. Name one as pid:N.", { details: listed })
      : new ToolError(
        "app_not_found",
        "no such app is running. Name one of these, or launch it with mac_app.",
        { details: listed },
      );
  }

  async running({ apps }: DesktopState, query: string): Promise<App[]> {
    const pid = /^\s*pid:\s*(\d+)\s*$/i.exec(query)?.[1];
    if (pid) return apps.filter((app) => app.pid === Number(pid));
    let named = apps.filter((app) => isNamed(app, query));
    if (!named.length) {
      // Resolves links. The name of an installed app must not match part of a running app's name.
      const { app: installed } = await this.desktop.helper("locateApp", { query: asLocation(query) });
      if (installed) named = apps.filter((app) => app.path === installed.path);
      else return bestFits(query, apps.filter((app) => app.regular), (app) => app.name);
    }
    // Widgets and extensions carry their app's name.
    return named.some((app) => app.regular) ? named.filter((app) => app.regular) : named;
  }

  /** The app that a keystroke is for. Never just whichever is frontmost. */
  async keyApp(state: DesktopState, query?: string): Promise<App> {
    if (query !== undefined) return await this.app(state, query);
    const app = state.apps.find(({ pid }) => pid === this.lastApp?.pid);
    if (app) return noted(app);
    throw new ToolError(
      "invalid_arguments",
      "app is required, because no running app has been read or acted on yet.",
    );
  }

  see(app: App, extent: Extent = { scope: "window" }): Promise<Snapshot> {
    return Snapshot.take(this.desktop, app, extent);
  }

  /** `see` for a tool that reads. An app builds the tree of its web page only once it has been asked for it. */
  async read(state: DesktopState, app: App, extent: Extent): Promise<Snapshot> {
    let snapshot = await this.see(app, extent);
    if (!this.#awaitsPage.has(app.pid)) await this.#askForPage(state, snapshot);
    if (!this.#awaitsPage.get(app.pid) || extent.scope === "menubar" || !snapshot.roots.length) {
      return snapshot;
    }
    const hasPage = ({ nodes }: Snapshot) =>
      nodes.some((node) => node.closest("AXWebArea") && (node.isText || node.isControl)) || undefined;
    if (!hasPage(snapshot)) await poll(async () => hasPage(snapshot = await this.see(app, extent)), WEB_TREE);
    this.#awaitsPage.set(app.pid, false);
    return snapshot;
  }

  /** Any reading switches on the basic tree of Chromium. Electron's full one takes a write, which may be forbidden. */
  async #askForPage(state: DesktopState, { app, look, nodes }: Snapshot): Promise<void> {
    const mayWrite = !this.services.settings.readOnly && !await shieldFor(this.desktop, state, app);
    const step = { set: "AXManualAccessibility", to: true };
    const asked = mayWrite ? await this.desktop.engine("act", { ref: look.appRef, step }) : undefined;
    // An app that is still starting may not answer, and is asked again next time.
    if (asked?.status === "no_answer") return;
    const installed = app.path && (await this.desktop.helper("locateApp", { query: app.path })).app;
    this.#awaitsPage.set(
      app.pid,
      asked?.status === "done" || Boolean(installed && embedsChromium(installed)) ||
        nodes.some(({ ax }) => ax.role === "AXWebArea"),
    );
  }

  /** Reads the element's window afresh, and finds it there. Call `state` first, which drops apps that have quit. */
  async locate(index: number): Promise<FoundElement> {
    const found = await this.peek(index);
    this.lastApp = noted(found.snapshot.app);
    return found;
  }

  /** `locate` for a wait. That runs beside other calls, so it must not change the app that keys go to. */
  peek(index: number): Promise<FoundElement> {
    const entry = this.elements.entry(index);
    const { app, home: extent, ref } = entry.anchor;
    // An item of the menu bar does its work in the window, which is where its effect is then sought.
    const home = { ...extent, withWindow: extent.scope === "menubar" && entry.context.role === "menuitem" };
    const seeking = home.maxNodes === MOST_NODES ? undefined : { ref, maxNodes: MOST_NODES };
    return whileUnsure(async (isLast) => {
      let snapshot = await this.see(app, { ...home, seeking });
      let found = this.elements.find(entry, snapshot);
      // The element's text has changed, and the original may now lie beyond the end of a truncated reading.
      if (!found.element && !found.isUnsure && snapshot.look.cut && snapshot.extent.maxNodes !== MOST_NODES) {
        snapshot = await this.see(app, { ...home, maxNodes: MOST_NODES });
        found = this.elements.find(entry, snapshot);
      }
      if (found.element) return { snapshot, node: found.element };
      throw found.isUnsure && !isLast ? new Unsure() : this.elements.stale(index, snapshot);
    });
  }

  /** The lines of a reading, and for one that was cut, a way to read on. `choose` picks from each reading. */
  passage(snapshot: Snapshot, choose = (one: Snapshot) => one.lines, sent = new Set<string>()): Passage {
    const keyOf = ({ nodes: [node], lead }: NodeLine) => `${node!.ax.ref} ${lead}`;
    const lines = choose(snapshot).filter((line) => !sent.has(keyOf(line)));
    const budget = snapshot.extent.maxNodes ?? snapshot.nodes.length;
    if (!snapshot.look.cut) return { lines: this.elements.publish(snapshot, lines) };
    if (budget >= MOST_NODES || (sent.size && lines.length <= 1)) {
      return {
        lines: [...this.elements.publish(snapshot, lines), {
          lead: "(the rest is too large to read)",
          parts: [],
        }],
      };
    }
    // The last line before each cut may have been cut in the middle.
    const unfinished = snapshot.nodes.filter(({ ax }) => ax.cut)
      .map((cut) => lines.findLast(({ nodes: [node] }) => node!.chain.includes(cut)));
    const whole = lines.filter((line) => !unfinished.includes(line));
    const pull = async () => {
      const larger = await this.see(snapshot.app, {
        ...snapshot.again,
        knownWindows: undefined,
        maxNodes: Math.min(MOST_NODES, budget * 4),
      });
      if (larger.look.appRef !== snapshot.look.appRef) {
        throw new ToolError("cursor_expired", "that reading is too old. Read again.");
      }
      return this.passage(larger, choose, new Set([...sent, ...whole.map(keyOf)]));
    };
    return {
      lines: this.elements.publish(snapshot, whole),
      rest: { about: "more elements, not read yet", pull },
    };
  }

  /** Shows a whole reading, which later changes are then told against. */
  view(snapshot: Snapshot): Passage {
    this.remember(snapshot);
    return this.passage(snapshot);
  }

  baselineOf(snapshot: Snapshot): Snapshot | undefined {
    return this.#baselines.get(baselineKey(snapshot));
  }

  remember(snapshot: Snapshot): void {
    this.lastApp = snapshot.app;
    this.#baselines.set(baselineKey(snapshot), snapshot);
  }
}

/** An app's name, bundle id or path, as the helper looks it up. */
export function asLocation(query: string): string {
  const plain = query.trim().replace(/^~(?=\/)/, () => Deno.env.get("HOME") ?? "~").replace(/(?<=.)\/+$/, "");
  return plain.startsWith("/") ? plain : plain.replace(/\.app$/i, "");
}

/** A flow names the app of each step, whichever way the call came to it. */
function noted(app: App): App {
  flowStep.getStore()?.recording?.noteApp(app.name);
  return app;
}

function baselineKey({ app, extent, window }: Snapshot): string {
  return `${app.pid} ${extent.scope} ${window?.id ?? window?.ref}`;
}
