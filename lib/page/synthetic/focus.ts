// Moves the focus as a press or Tab would.
import { childrenOf, closest, focusedElement, isElement, matches, queryAll, shadowOf } from "../dom/tree.ts";
import { on } from "../probe/signals.ts";

const FOCUSABLE =
  "a[href],area[href],button,input,select,textarea,summary,iframe,audio[controls],video[controls]," +
  "[tabindex],[contenteditable]:not([contenteditable=false])";

/** Fields that were typed in since their last change event, and the values that Enter has announced. */
const edited = new WeakSet<EventTarget>();
const announced = new WeakMap<EventTarget, string>();

/**
 * A browser sends no focus events in a window that is in the background, where the agent's usually is, and
 * forms validate on them. This replaces `focus` and `blur` for the agent's world only.
 */
export function listenToFocus(): void {
  const { focus, blur } = HTMLElement.prototype;
  HTMLElement.prototype.focus = function (options) {
    withFocusEvents(() => focus.call(this, options));
  };
  HTMLElement.prototype.blur = function () {
    withFocusEvents(() => blur.call(this));
  };
  on(globalThis, "change", (event) => {
    const field = event.composedPath()[0] as HTMLInputElement;
    edited.delete(field);
    if (!event.isTrusted) return;
    // The browser does not know that Enter has already announced this value.
    if (announced.has(field) && announced.get(field) === field.value) event.stopImmediatePropagation();
    announced.delete(field);
  });
}

function withFocusEvents(move: () => void): void {
  const from = focusedElement();
  let wasTold = false;
  const notice = () => wasTold = true;
  for (const name of ["focus", "blur"]) addEventListener(name, notice, true);
  move();
  for (const name of ["focus", "blur"]) removeEventListener(name, notice, true);
  const to = focusedElement();
  if (wasTold || from === to || document.hasFocus()) return;
  const tell = (target: Element | undefined, relatedTarget: Element | undefined, names: string[]) =>
    names.forEach((name, bubbles) =>
      target?.dispatchEvent(new FocusEvent(name, { relatedTarget, bubbles: bubbles > 0, composed: true }))
    );
  if (from) announceChange(from);
  tell(from, to, ["blur", "focusout"]);
  tell(to, from, ["focus", "focusin"]);
}

export function noteEdit(field: Element): void {
  edited.add(field);
}

export function announceChange(field: Element): void {
  if (!edited.has(field) || !("value" in field)) return;
  announced.set(field, String(field.value));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

function isFocusable(element: Element): element is HTMLElement {
  return matches(element, FOCUSABLE) && !matches(element, ":disabled") &&
    element.checkVisibility({ visibilityProperty: true }) &&
    !closest(element, (one) => one.hasAttribute("inert"));
}

/** Where Tab goes on from, after a press on something that takes no focus. */
let startingPoint: Element | undefined;

export function focusAt(hit: Element): HTMLElement | undefined {
  const target = closest(hit, isFocusable) as HTMLElement | undefined;
  startingPoint = hit;
  if (target) target.focus({ preventScroll: true });
  else (focusedElement() as HTMLElement | undefined)?.blur();
  return target;
}

/** Moves to the next stop of the document. At its end it starts over, having no browser controls to go to. */
export function moveFocus(step: 1 | -1): void {
  const from = focusedElement() ?? (startingPoint?.isConnected ? startingPoint : undefined);
  const all: HTMLElement[] = [];
  const visit = (element: Element) => {
    if (element === from || (isFocusable(element) && isStop(element))) all.push(element as HTMLElement);
    for (const child of childrenOf(element)) if (isElement(child)) visit(child);
  };
  visit(queryAll("dialog:modal").at(-1) ?? document.documentElement);
  const rank = ({ tabIndex }: HTMLElement) => tabIndex > 0 ? tabIndex : 1e6;
  const stops = all.sort((a, b) => rank(a) - rank(b));
  const position = stops.indexOf(from as HTMLElement);
  const next = stops.at(position < 0 ? Math.min(step, 0) : (position + step) % stops.length);
  next?.focus();
  if (next instanceof HTMLInputElement && next === focusedElement()) next.select();
}

function isStop(element: HTMLElement): boolean {
  if (Number(element.getAttribute("tabindex")) < 0 || shadowOf(element)?.delegatesFocus) return false;
  if (!(element instanceof HTMLInputElement) || element.type !== "radio") return true;
  const group = radiosWith(element);
  return element === (group.find((radio) => radio.checked) ?? group[0]);
}

export function radiosWith(radio: HTMLInputElement): HTMLInputElement[] {
  return [
    ...(radio.getRootNode() as Document).querySelectorAll<HTMLInputElement>("input[type=radio]:enabled"),
  ]
    .filter((other) =>
      other === radio || (radio.name && other.name === radio.name && other.form === radio.form)
    );
}
