// The browser may suspend this script at any time, so all that it must remember is kept in storage.
import { api } from "../api.ts";
import { randomHex } from "../proof.ts";
import type { Rule } from "../protocol.ts";

export interface Control {
  tab: number;
  server: string;
  /** The site that the person shared it on. Absent for a tab that the agent opened. */
  sharedAt?: string;
}

export interface ServerRecord {
  pid: number;
  label: string;
  rules: Rule[];
  /** The window that was opened for its tabs. */
  window?: number;
}

/** Outlives the browser. */
export const lasting = { profile: "", sites: [] as string[] };

export const session = {
  controls: [] as Control[],
  servers: {} as Record<string, ServerRecord>,
  requests: [] as { site: string; isFrame: boolean }[],
  /** By process, so that closing and launching again does not undo a stop. */
  stopped: [] as number[],
};

const listeners: (() => void)[] = [];

export const restored: Promise<void> = (async () => {
  const [kept, current] = await Promise.all([api.storage.local.get(), api.storage.session.get()]);
  Object.assign(lasting, kept);
  Object.assign(session, current);
  if (!lasting.profile) await api.storage.local.set({ profile: lasting.profile = randomHex() });
})();

// Content scripts share a process with their page, and could otherwise write grants.
api.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" }).catch(() => {});

export function onChange(listener: () => void): void {
  listeners.push(listener);
}

export function announce(): void {
  for (const listener of listeners) listener();
}

export async function save(): Promise<void> {
  announce();
  await Promise.all([api.storage.local.set(lasting), api.storage.session.set(session)]);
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
