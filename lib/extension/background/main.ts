// Listeners are added before any wait, or the browser would not wake this script for them.
import { api } from "../api.ts";
import type { FromPage } from "../protocol.ts";
import { showBadges, stop } from "./control.ts";
import { attach, followDebugger } from "./debugger/attach.ts";
import { followFocus } from "./focus.ts";
import { reach, relay } from "./frames.ts";
import { isGranted, placeOf } from "./grants.ts";
import { followNavigation } from "./navigation.ts";
import { servePopups, showTrouble } from "./panel.ts";
import { followNewTabs } from "./rules.ts";
import { keepConnected } from "./servers.ts";
import { controlOf, onChange, restored, session } from "./store.ts";
import { followTokens } from "./tokens.ts";
import { watchTraffic } from "./traffic.ts";

followNavigation();
followFocus();
followNewTabs();
followDebugger((tab) => restored.then(() => controlOf(tab) && stop(controlOf(tab)!.server)));
servePopups();
onChange(showBadges);

api.runtime.onMessage.addListener(({ events }: FromPage, { tab, frameId = 0, url }) => {
  // The frame may hold another document by now, so the sender's own address is judged as well.
  const site = placeOf(url);
  restored.then(() => reach(tab!.id!, frameId, false))
    .then(() => (!site || isGranted(site)) && relay(tab!.id!, frameId, events)).catch(() => {});
});

// These only wake the script, which then looks for servers.
api.runtime.onStartup.addListener(() => {});
api.alarms.onAlarm.addListener(() => {});
api.alarms.create("wake", { periodInMinutes: 0.5 });

restored.then(async () => {
  watchTraffic();
  showBadges();
  await Promise.all(session.controls.map(({ tab }) => attach(tab)));
  followTokens((tokens) => (showTrouble(), keepConnected(tokens)), showTrouble);
});
