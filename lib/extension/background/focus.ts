// Where the person is, and how they get back there when the agent's input opens a tab or a window over it.
import { api } from "../api.ts";
import { type Focus, progressOf } from "./progress.ts";
import { restored, session } from "./store.ts";

let now: Focus = { fronts: new Map() };

export function followFocus(): void {
  api.windows.onFocusChanged.addListener(async (window) => {
    const isElsewhere = window === api.windows.WINDOW_ID_NONE;
    now = { ...now, window: isElsewhere ? undefined : window };
    await restored;
    if (!isElsewhere) await api.storage.session.set({ focusedAt: session.focusedAt = Date.now() });
  });
  // Only real input opens anything, and Safari would ask the person about each of these tabs.
  if (!api.debugger) return;
  const noteFront = ({ windowId, tabId }: { windowId: number; tabId: number }) =>
    now = { ...now, fronts: new Map(now.fronts).set(windowId, tabId) };
  api.tabs.onActivated.addListener(noteFront);
  api.windows.getAll({ populate: true }).then((windows) => {
    now = { ...now, window: windows.find((window) => window.focused)?.id };
    for (const { active, id, windowId } of windows.flatMap((window) => window.tabs!)) {
      if (active) noteFront({ windowId, tabId: id! });
    }
  });
}

export function noteInput(tab: number): void {
  Object.assign(progressOf(tab), { inputAt: Date.now(), focus: now });
}

/** The browser brings a new tab forward, and no call prevents that. */
export async function restoreFocus(opened: number, { window, fronts }: Focus): Promise<void> {
  const { windowId } = await api.tabs.get(opened);
  const front = fronts.get(windowId);
  if (front !== undefined && front !== opened) await api.tabs.update(front, { active: true });
  if (windowId === window || !(await api.windows.get(windowId)).focused) return;
  await (window === undefined
    ? api.windows.update(windowId, { focused: false })
    : api.windows.update(window, { focused: true }));
}
