// Attaches the debugger to controlled tabs, and to no others.
import { within } from "../../../core/deadline.ts";
import { api } from "../../api.ts";
import { equipAll } from "../frames.ts";
import { tell } from "../outbox.ts";
import { progressOf } from "../progress.ts";
import { controlOf, onChange, persistent } from "../store.ts";
import { Attachment, attachments } from "./attachment.ts";
import { hear } from "./events.ts";

/** A page may be hung, or behind a dialog. */
const EQUIP_MS = 1_500;

const attaching = new Map<number, Promise<void>>();

/** `onCancel` is called when the person presses Cancel on the browser's debugging bar. */
export function followDebugger(onCancel: (tab: number) => void): void {
  api.debugger?.onEvent.addListener(({ tabId, sessionId }, method, params) => {
    const attachment = attachments.get(tabId!);
    if (attachment) hear(attachment, method, params, sessionId);
  });
  api.debugger?.onDetach.addListener(({ tabId }, reason) => {
    if (reason === "canceled_by_user") return onCancel(tabId!);
    attachments.delete(tabId!);
    if (controlOf(tabId!)) progressOf(tabId!).detachedAt = Date.now();
    tell(tabId!, { type: "debugger", isAttached: false });
    equipAll(tabId!);
  });
  let granted = "";
  onChange(() => {
    if (granted === (granted = persistent.sites.join())) return;
    for (const attachment of attachments.values()) attachment.renewEarlyScripts();
  });
}

/** The browser refuses where a policy forbids DevTools, or the tab holds another extension's frame. */
export function attach(tab: number): Promise<void> {
  if (!api.debugger || attaching.has(tab) || attachments.has(tab)) {
    return attaching.get(tab) ?? Promise.resolve();
  }
  const work = (async () => {
    // An earlier run of this script may have left it attached.
    await api.debugger.detach({ tabId: tab }).catch(() => {});
    await api.debugger.attach({ tabId: tab }, "1.3");
    if (!controlOf(tab)) return api.debugger.detach({ tabId: tab });
    const attachment = new Attachment(tab, progressOf(tab).detachedAt);
    attachments.set(tab, attachment);
    tell(tab, { type: "debugger", isAttached: true });
    await within(attachment.equip(attachment.page), EQUIP_MS, () => {});
  })().catch(() => {}).finally(() => attaching.delete(tab));
  attaching.set(tab, work);
  return work;
}

export function detach(tab: number): void {
  if (attachments.delete(tab)) api.debugger.detach({ tabId: tab }).catch(() => {});
}
