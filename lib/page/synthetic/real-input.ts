// What the browser would do for the agent's real input outside the page, where it would be in the person's way.
import { watcher } from "../acting/watcher.ts";
import { nextTask } from "../dom/timing.ts";
import { on } from "../probe/signals.ts";
import { linkAround, takeOverNewTab } from "./activation.ts";
import { afterListeners } from "./events.ts";

/** `noteInput` is called for each press and key of the agent's. */
export function listenToRealInput(noteInput: () => void, isActing: () => boolean): void {
  const isAgents = () => !watcher.isInputSynthetic && watcher.action !== undefined;
  for (const name of ["pointerdown", "keydown"]) {
    on(globalThis, name, (event) => event.isTrusted && isAgents() && noteInput());
  }
  const after = (name: string, last: (event: MouseEvent, target: Element) => void) =>
    on<MouseEvent>(globalThis, name, (event) => {
      const [target] = event.composedPath();
      if (!isAgents() || !isActing() || !(target instanceof Element)) return;
      const stopListening = afterListeners(target, event, () => last(event, target));
      nextTask().then(stopListening);
    });
  for (const name of ["click", "auxclick"]) {
    after(name, (event, target) => event.button === 2 || takeOverNewTab(event, linkAround(target)));
  }
  // The browser's own menu would take the keyboard.
  after("contextmenu", (event) => event.preventDefault());
  // On Linux a middle click pastes what the person last selected.
  on(globalThis, "paste", (event) => {
    if (!event.isTrusted || !isAgents() || !isActing()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
}
