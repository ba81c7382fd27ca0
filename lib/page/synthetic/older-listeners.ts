// No script can list an element's listeners, but most libraries keep a record of theirs on the element.
const MOST_ELEMENTS = 20_000;
/** `__click` is Svelte's, `$$click` Solid's, `onClick` React's and Vue's, `Clickfalse` Preact's and `click` jQuery's. */
const PRESS = /^(__|\$\$|on)?(click|dblclick|mousedown|pointerdown)(true|false)?$/i;

/** Shows the probe the click listeners that were added before it came. */
export function announceOlderListeners(): void {
  const all = document.getElementsByTagName("*");
  for (let position = 0; position < MOST_ELEMENTS && all[position]; position++) {
    const element = all[position] as HTMLElement;
    // Reading a handler that stands in the markup would compile it.
    const hasHandler = !Element.prototype.hasAttribute.call(element, "onclick") && element.onclick;
    // An empty listener is seen by the probe, and adds nothing.
    if (hasHandler || namesPress(element, 2)) {
      EventTarget.prototype.addEventListener.call(element, "click", null);
    }
  }
}

function namesPress(record: object, depth: number): boolean {
  return Reflect.ownKeys(record).some((key) => {
    const { value } = Object.getOwnPropertyDescriptor(record, key) ?? {};
    if (!value || value instanceof Node) return false;
    if (PRESS.test(String(key))) return true;
    // Only jQuery goes deeper than one level.
    return depth > 0 && typeof value === "object" && (depth > 1 || key === "events") &&
      namesPress(value, depth - 1);
  });
}
