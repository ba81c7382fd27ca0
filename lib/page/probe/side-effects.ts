// Changes that leave no mutation. The agent is told of each, so that no action gets the credit for the page's own.
import { isActing } from "./causes.ts";
import { signal, SIGNALS } from "./signals.ts";
import { wrap, wrapSetter } from "./wrap.ts";

export function reportSideEffects(): void {
  const reporting = (name: string) => (proceed: () => unknown, _: unknown, self: unknown) => {
    if (isActing()) signal(name, self instanceof Element && self.isConnected ? self : globalThis);
    return proceed();
  };
  const scrolling = reporting(SIGNALS.scrolling);
  for (const owner of [globalThis, Element.prototype]) {
    for (const name of ["scroll", "scrollTo", "scrollBy", "scrollIntoView"]) wrap(owner, name, scrolling);
  }
  for (const name of ["scrollTop", "scrollLeft"]) wrapSetter(Element.prototype, name, scrolling);
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement]) {
    wrapSetter(prototype, "value", reporting(SIGNALS.settingValue));
  }
}
