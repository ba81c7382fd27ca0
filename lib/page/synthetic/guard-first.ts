import { on } from "../probe/signals.ts";
import { wrap } from "../probe/wrap.ts";
import { NOTICES } from "./notices.ts";

type Registration = [type: string, listener: EventListener, options?: boolean | AddEventListenerOptions];

const INPUT = /^(pointer|mouse|key)|click|contextmenu|beforeinput/;

/**
 * The agent's guard must hear real input before the page does, but an extension's script comes a moment after the
 * page's. So the listeners that would be ahead of it are added again once it is there.
 */
export function yieldToGuard(): void {
  let ahead: Registration[] | undefined = [];
  const isAhead = ([type, , options]: Registration, target: unknown) =>
    ahead && (target ?? globalThis) === globalThis && INPUT.test(type) &&
    (typeof options === "object" ? options?.capture : options);
  wrap(EventTarget.prototype, "addEventListener", (proceed, args, target) => {
    if (isAhead(args as Registration, target)) ahead!.push(args as Registration);
    return proceed();
  });
  wrap(EventTarget.prototype, "removeEventListener", (proceed, args, target) => {
    if (isAhead(args as Registration, target)) {
      ahead = ahead!.filter(([type, listener]) => type !== args[0] || listener !== args[1]);
    }
    return proceed();
  });
  on(globalThis, NOTICES.arrived, () => {
    const moving = ahead ?? [];
    ahead = undefined;
    for (const args of moving) {
      removeEventListener(...args);
      addEventListener(...args);
    }
  });
}
