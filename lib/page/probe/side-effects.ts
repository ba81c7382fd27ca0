// Changes that leave no mutation. The agent is told when a page makes one by itself, so that no action gets the credit.
import { mayBeAmbient } from "./causes.ts";
import { signal, SIGNALS } from "./signals.ts";
import { wrap, wrapSetter } from "./wrap.ts";

export function reportSideEffects(): void {
  const reporting = (name: string) => (proceed: () => unknown, _: unknown, self: unknown) => {
    if (mayBeAmbient()) signal(name, self instanceof Element && self.isConnected ? self : globalThis);
    return proceed();
  };
  const scrolling = reporting(SIGNALS.ambientScroll);
  for (const owner of [globalThis, Element.prototype]) {
    for (const name of ["scroll", "scrollTo", "scrollBy", "scrollIntoView"]) wrap(owner, name, scrolling);
  }
  for (const name of ["scrollTop", "scrollLeft"]) wrapSetter(Element.prototype, name, scrolling);
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement]) {
    wrapSetter(prototype, "value", reporting(SIGNALS.ambientValue));
  }
}
