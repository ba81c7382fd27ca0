import type { Report, TabEvent } from "../protocol.ts";
import { controlOf } from "./store.ts";

/** The servers that have proved their token, by key. */
export const sockets = new Map<string, WebSocket>();

export function report(server: string, message: Report): void {
  sockets.get(server)?.send(JSON.stringify(message));
}

/** Tells the server that controls the tab, if one does. */
export function tell(tab: number, event: TabEvent): void {
  const control = controlOf(tab);
  if (control) report(control.server, { tab, event });
}
