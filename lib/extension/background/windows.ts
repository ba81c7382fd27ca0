// The agent's window. Nothing here asks about the person's own tabs, since Safari would then ask for their sites.
import { poll } from "../../core/deadline.ts";
import { api } from "../api.ts";
import { take } from "./control.ts";
import { Failure } from "./failure.ts";
import { untilLoaded } from "./frames.ts";
import { BLANK } from "./grants.ts";
import { controlOf, session } from "./store.ts";

const RESIZE_MS = 1_500;

/** A profile with no window comes last. */
export async function lastUsed(): Promise<number> {
  const windows = await api.windows.getAll();
  return windows.some((window) => window.focused) ? Date.now() : windows.length && (session.focusedAt || 1);
}

/** A window of its own lets the agent's tab draw, and leaves the person's tab in front of theirs. */
export async function openTab(server: string, url = BLANK): Promise<number> {
  const record = session.servers[server];
  if (!record) throw new Failure("failed", "the server has sent no rules");
  const beside = record.window === undefined
    ? undefined
    : await api.tabs.create({ windowId: record.window, url }).catch(() => undefined);
  const { id, windowId } = beside ?? (await api.windows.create({ url, focused: false }))!.tabs![0]!;
  record.window = windowId;
  if (url === BLANK) await untilLoaded(id!);
  return id!;
}

/**
 * Safari may give a tab a new id, and erases its history, as it enters or leaves an extension's page. So a new tab
 * takes its place, which is returned. A tab that the person shared is handed back.
 */
export async function replaceTab(tab: number, url: string): Promise<number> {
  const { server, sharedAt } = controlOf(tab)!;
  const fresh = await openTab(server, url);
  await take({ tab: fresh, server, was: tab });
  if (sharedAt === undefined) api.tabs.remove(tab).catch(() => {});
  return fresh;
}

/** Whether the tab's window holds only tabs that this server opened. */
export async function isInOwnWindow(tab: number, server: string): Promise<boolean> {
  const { windowId } = await api.tabs.get(tab);
  const isCandidate = windowId === session.servers[server]?.window ||
    (await api.windows.get(windowId)).type === "popup";
  const isOwn = ({ id }: chrome.tabs.Tab) => controlOf(id!)?.server === server && !controlOf(id!)?.sharedAt;
  return isCandidate && (await api.tabs.query({ windowId })).every(isOwn);
}

/** Sizes the window so that the page has that size. The browser's own parts may change as it does. */
export async function resizeTab(tab: number, width: number, height: number): Promise<void> {
  let inner = (await api.tabs.update(tab, { active: true }))!;
  for (let attempt = 0; attempt < 4 && (inner.width !== width || inner.height !== height); attempt++) {
    const outer = await api.windows.get(inner.windowId);
    await api.windows.update(outer.id!, {
      state: "normal",
      width: width + outer.width! - inner.width!,
      height: height + outer.height! - inner.height!,
    });
    // The tab follows its window late, and a correction made before that would overshoot.
    const resized = await poll(async () => {
      const now = await api.tabs.get(tab);
      return now.width === inner.width && now.height === inner.height ? undefined : now;
    }, { timeoutMs: RESIZE_MS, everyMs: 50 });
    if (!resized) return;
    inner = resized;
  }
}
