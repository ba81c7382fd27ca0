// The browser may suspend this script at any time, so all that it must remember is kept in storage.
import { get, set } from "idb-keyval";
import { api } from "../api.ts";
import { randomHex } from "../proof.ts";
import type { Rule } from "../protocol.ts";

export interface Control {
  tab: number;
  server: string;
  /** The site that the person shared it on. Absent for a tab that the agent opened. */
  sharedAt?: string;
  /** The id that the tab had before it was replaced. */
  was?: number;
  /** The agent has run a script of its own in the tab. */
  hasRunScript?: boolean;
}

export interface ServerRecord {
  pid: number;
  label: string;
  rules: Rule[];
  /** The window that was opened for its tabs. */
  window?: number;
}

/**
 * Outlives the browser. It is in the extension's own IndexedDB, because content scripts share a process with their
 * page, and Safari before 27.2 lets them write to `storage.local`.
 */
export const persistent = { profile: "", sites: [] as string[] };

export const session = {
  controls: [] as Control[],
  servers: {} as Record<string, ServerRecord>,
  requests: [] as { site: string; isFrame: boolean }[],
  /** By process, so that closing and launching again does not undo a stop. */
  stopped: [] as number[],
  /** When a window of this profile last got the focus. */
  focusedAt: 0,
};

const listeners: (() => void)[] = [];

export const restored: Promise<void> = (async () => {
  const [kept, current] = await Promise.all([get("lasting"), api.storage.session.get()]);
  // Earlier versions kept it in `storage.local`, which is read this once.
  Object.assign(persistent, kept ?? await api.storage.local.get(["profile", "sites"]));
  Object.assign(session, current);
  if (kept) return;
  persistent.profile ||= randomHex();
  await set("lasting", persistent);
  await api.storage.local.clear();
})();

export function onChange(listener: () => void): void {
  listeners.push(listener);
}

export function announce(): void {
  for (const listener of listeners) listener();
}

export async function save(): Promise<void> {
  announce();
  await Promise.all([set("lasting", persistent), api.storage.session.set(session)]);
}

export function controlOf(tab: number): Control | undefined {
  return session.controls.find((control) => control.tab === tab);
}

export function tabsOf(server: string): number[] {
  return session.controls.filter((control) => control.server === server).map((control) => control.tab);
}

export function isStopped(server: string): boolean {
  return session.stopped.includes(session.servers[server]?.pid ?? 0);
}
