// Listeners are added before any wait, or the browser would not wake this script for them.
import { api } from "../api.ts";
import type { FromPage } from "../protocol.ts";
import { showBadges } from "./control.ts";
import { reach, relay } from "./frames.ts";
import { isGranted, placeOf } from "./grants.ts";
import { followNavigation } from "./navigation.ts";
import { servePopups, showTrouble } from "./panel.ts";
import { keepConnected } from "./servers.ts";
import { onChange, restored } from "./store.ts";
import { followTokens } from "./tokens.ts";
import { watchTraffic } from "./traffic.ts";
import { followFocus } from "./windows.ts";

followNavigation();
followFocus();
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

restored.then(() => {
  watchTraffic();
  showBadges();
  followTokens((tokens) => (showTrouble(), keepConnected(tokens)), showTrouble);
});
