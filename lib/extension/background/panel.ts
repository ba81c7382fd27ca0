// Serves the popup, which is the only source of grants.
import { within } from "../../core/deadline.ts";
import { api } from "../api.ts";
import { PANEL_PORT, type PanelAction, type PanelState } from "../panel.ts";
import { siteOf } from "../site.ts";
import { publish, release, sendToRest, stop, take } from "./control.ts";
import { equipAll } from "./frames.ts";
import { decide } from "./grants.ts";
import { progressOf } from "./progress.ts";
import { sockets } from "./outbox.ts";
import { announce, isStopped, onChange, persistent, restored, session, tabsOf } from "./store.ts";

/** Safari does not answer for a tab while it asks the person about its site. */
const TAB_MS = 300;

const popups = new Set<chrome.runtime.Port>();
let trouble: string | undefined;
let refreshes = 0;

export function showTrouble(why?: string): void {
  if (why === trouble) return;
  trouble = why;
  announce();
}

export function servePopups(): void {
  api.runtime.onConnect.addListener((port) => {
    // A content script can open a port too, and it runs in a web page's process.
    if (port.name !== PANEL_PORT || port.sender?.url !== api.runtime.getURL("popup.html")) {
      return port.disconnect();
    }
    popups.add(port);
    port.onDisconnect.addListener(() => popups.delete(port));
    port.onMessage.addListener((action: PanelAction) => restored.then(() => act(action)).catch(refresh));
    refresh();
  });
  onChange(refresh);
  api.tabs.onUpdated.addListener(refresh);
}

async function act(wish: PanelAction): Promise<unknown> {
  switch (wish.action) {
    case "grant":
      await decide(wish.site, true);
      return session.controls.map(({ tab }) => equipAll(tab));
    case "dismiss":
      return decide(wish.site, false);
    case "revoke":
      await decide(wish.site, false);
      return session.controls.map(({ tab }) => sendToRest(tab));
    case "share": {
      const { url } = await api.tabs.get(wish.tab);
      // The tab may have moved on since the popup named its site.
      if (siteOf(url) !== wish.site) return refresh();
      await decide(wish.site, true);
      progressOf(wish.tab).lastGranted = url;
      return take({ tab: wish.tab, server: wish.server, sharedAt: wish.site });
    }
    case "release":
      return release([wish.tab]);
    case "stop":
      return stop(wish.server);
    case "resume":
      session.stopped = session.stopped.filter((pid) => pid !== session.servers[wish.server]?.pid);
      return publish();
  }
}

/** Agents of the same client in the same folder are numbered. */
function labelOf(server: string): string {
  const { label } = session.servers[server]!;
  const place = Object.keys(session.servers).filter((key) => session.servers[key]!.label === label).indexOf(
    server,
  );
  return place ? `${label} (${place + 1})` : label;
}

async function refresh(): Promise<void> {
  if (!popups.size) return;
  await restored;
  const turn = ++refreshes;
  const open = await Promise.all(
    session.controls.map(({ tab }) => within(api.tabs.get(tab).catch(() => {}), TAB_MS, () => {})),
  );
  if (turn !== refreshes) return;
  const state: PanelState = {
    trouble,
    servers: Object.entries(session.servers).filter(([key]) => sockets.has(key)).map(([key]) => ({
      key,
      label: labelOf(key),
      isStopped: isStopped(key),
      tabs: tabsOf(key).map((id) => {
        const { title = "", url } = open.find((tab) => tab?.id === id) ?? {};
        return { id, title, site: siteOf(url) };
      }),
    })),
    requests: session.requests,
    sites: persistent.sites,
    controlled: session.controls.map((control) => control.tab),
  };
  for (const popup of popups) popup.postMessage(state);
}
