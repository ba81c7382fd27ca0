// Which tabs are under control, and all that follows from it: rules, badges and what the servers are told.
import { api } from "../api.ts";
import { attach, detach } from "./debugger/attach.ts";
import { attachments } from "./debugger/attachment.ts";
import { Failure } from "./failure.ts";
import { deliver, equip, reach } from "./frames.ts";
import { BLANK } from "./grants.ts";
import { report, sockets } from "./outbox.ts";
import { type Control, controlOf, isStopped, save, session, tabsOf } from "./store.ts";
import { forgetProgress } from "./progress.ts";
import { applyRules } from "./rules.ts";
import { watchTraffic } from "./traffic.ts";

export async function take(control: Control): Promise<void> {
  if (controlOf(control.tab)) return;
  if (isStopped(control.server) || !session.servers[control.server]) throw new Failure("stopped");
  session.controls.push(control);
  try {
    await applyRules();
  } catch (error) {
    session.controls = session.controls.filter((other) => other !== control);
    throw error;
  }
  await (control.was === undefined ? publish() : release([control.was]));
  showBadge(control.tab);
  await attach(control.tab);
  reach(control.tab, 0, false).then(equip).catch(() => {});
}

export async function release(tabs: number[]): Promise<void> {
  session.controls = session.controls.filter((control) => !tabs.includes(control.tab));
  tabs.forEach(detach);
  await publish();
  await applyRules();
  for (const tab of tabs) {
    forgetProgress(tab);
    showBadge(tab);
    sendToRest(tab);
  }
}

export function stop(server: string): Promise<void> {
  session.stopped.push(session.servers[server]!.pid);
  return release(tabsOf(server));
}

/** Scripts cannot be taken out of a page, so those out of reach are told to stop capturing and drop an armed answer. */
export async function sendToRest(tab: number): Promise<void> {
  for (const { frameId } of await api.webNavigation.getAllFrames({ tabId: tab }).catch(() => null) ?? []) {
    reach(tab, frameId, false).catch(() => deliver({ tab, frame: frameId, site: "" }, "")).catch(() => {});
  }
}

/** A server that has gone leaves its tabs to the person, but for those that it never used. */
export async function forgetServer(server: string): Promise<void> {
  const tabs = tabsOf(server);
  delete session.servers[server];
  await release(tabs);
  for (const tab of tabs) {
    api.tabs.get(tab).then(({ url }) => url === BLANK ? api.tabs.remove(tab) : undefined).catch(() => {});
  }
}

export function publish(): Promise<void> {
  watchTraffic();
  for (const server of sockets.keys()) {
    const tabs = session.controls.filter((control) => control.server === server)
      .map(({ tab, sharedAt, was }) => ({
        id: tab,
        origin: sharedAt,
        was,
        hasDebugger: attachments.has(tab),
      }));
    if (session.servers[server]) report(server, { tabs, isStopped: isStopped(server) });
  }
  return save();
}

/** The browser clears a tab's badge whenever it navigates. */
export function showBadge(tabId: number): void {
  const isControlled = controlOf(tabId) !== undefined;
  const waiting = requestsText();
  // Null hands the tab back to the badge that all tabs share.
  const text = isControlled ? waiting ? `AI ${waiting}` : "AI" : null as unknown as string;
  api.action.setBadgeText({ tabId, text }).catch(() => {});
  api.action.setTitle({ tabId, title: isControlled ? "noracu: an agent controls this tab" : "noracu" })
    .catch(() => {});
}

export function showBadges(): void {
  api.action.setBadgeText({ text: requestsText() });
  api.action.setBadgeBackgroundColor?.({ color: "#4a43d1" });
  for (const { tab } of session.controls) showBadge(tab);
}

function requestsText(): string {
  return String(session.requests.filter((request) => !request.isFrame).length || "");
}
